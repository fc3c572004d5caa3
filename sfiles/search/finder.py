"""The second half of an exact search: the candidates that pass the gate are read and matched."""

import io
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.base.encoding import NotText, detect_file
from sfiles.base.refusal import Refusal
from sfiles.reading.lines import Block, Line, as_text, blocks, blocks_of, every_line, matching
from sfiles.search.candidates import Candidates
from sfiles.search.extraction import Passage
from sfiles.search.query import Query
from sfiles.search.ripgrep import OutOfTime, regex_lines
from sfiles.search.store import TextStore

_BATCH_CHARACTERS = 8 * 10**6
_BATCH_BLOCKS = 1000
_LONGEST_KEPT = 2000
_READ_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False)
class Text:
    """A file's text, or that of one `place` in it. `blocks` starts afresh at each call."""

    path: str
    blocks: Callable[[], Iterator[Block]]
    place: str = ""
    position: int = 0


Hit = tuple[Text, Line]


@dataclass
class Finder:
    gate: Gate
    store: TextStore
    query: Query
    deadline: float
    candidates: Candidates = field(default_factory=Candidates)

    def hits(self, paths: Iterable[str], most: int) -> Iterator[list[Hit]]:
        """For each of these files that has any, its first `most` matching lines."""
        enough: set[str] = set()
        pieces = (piece for path in paths for piece in self._pieces(path, enough))
        for path, hits in groupby(self._matches(pieces), lambda hit: hit[0].path):
            kept: dict[tuple[int, int], Hit] = {}  # a very long line is in several blocks
            for text, line in hits:
                kept.setdefault((text.position, line.number), (text, line.trimmed(_LONGEST_KEPT)))
                if len(kept) == most:
                    enough.add(path)
                    break
            yield list(kept.values())

    def neighbours(self, text: Text, numbers: set[int]) -> Iterator[Line]:
        last = max(numbers)
        for block in text.blocks():
            if block.number > last or time.monotonic() > self.deadline + 5:
                return
            if any(block.number <= number <= block.last for number in numbers):
                lines = (line for line in every_line(block) if not line.column)
                yield from (line.trimmed(_LONGEST_KEPT) for line in lines if line.number in numbers)

    def _pieces(self, path: str, enough: set[str]) -> Iterator[tuple[Text, Block]]:
        if not (file := self.gate.passes(Path(path))):
            return
        texts: Iterable[Text] = [Text(path, partial(self._read, file))]
        if ids := self.candidates.documents.get(path):
            texts = (
                Text(path, partial(_blocks_in, passage), passage.place, position)
                for position, passage in enumerate(self.store.passages(ids))
            )
        for text in texts:
            for block in text.blocks():
                if time.monotonic() > self.deadline:
                    raise OutOfTime
                yield text, block
                if path in enough:
                    return

    def _matches(self, pieces: Iterable[tuple[Text, Block]]) -> Iterator[Hit]:
        query = self.query
        if query.regex:
            for batch in _batches(pieces):
                found = regex_lines(query, [block for _, block in batch], self.deadline)
                yield from ((batch[index][0], line) for index, line in found)
            return
        for text, block in pieces:
            is_document = text.path in self.candidates.documents
            for line in matching(block, query.needle, query.match_case, any_gaps=is_document):
                yield text, line

    def _read(self, file: Checked) -> Iterator[Block]:
        try:
            with file.open() as opened:
                start = opened.read(_READ_AT_ONCE)  # as it is gone through twice
                source = io.BytesIO(start) if len(start) < _READ_AT_ONCE else opened
                yield from blocks(as_text(source, detect_file(source)))
        except NotText:
            pass
        except (Refusal, OSError):
            self.candidates.gaps[str(file.path)] = "could not be read"


def _blocks_in(passage: Passage) -> Iterator[Block]:
    shift = passage.first - 1
    for block in blocks_of(passage.text):
        yield block._replace(number=block.number + shift, last=block.last + shift)


def _batches(pieces: Iterable[tuple[Text, Block]]) -> Iterator[list[tuple[Text, Block]]]:
    batch, size = [], 0
    for text, block in pieces:
        batch.append((text, block))
        size += len(block.text)
        if size > _BATCH_CHARACTERS or len(batch) == _BATCH_BLOCKS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
