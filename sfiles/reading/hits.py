"""The second half of a search: the candidates that pass the gate are read, in a fixed order."""

import os
import stat
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.base.encoding import NotText, detect_file
from sfiles.base.isolated import run_isolated
from sfiles.base.refusal import Refusal
from sfiles.base.skipped import is_placeholder
from sfiles.reading.documents import searchable_texts
from sfiles.reading.kinds import DOCUMENT_SUFFIXES
from sfiles.reading.lines import Block, Line, as_text, blocks, blocks_of, every_line, matching
from sfiles.reading.query import Query
from sfiles.reading.ripgrep import OutOfTime, regex_lines

_BATCH_CHARACTERS = 2 * 10**6
_BATCH_BLOCKS = 48
_BATCH_DOCUMENTS = 12
_BATCH_SECONDS = 6
# Documents stop this many seconds early, so that what was got from them can still be matched.
_RESERVE = 1


@dataclass(frozen=True, eq=False)
class Text:
    """A file's text, or that of one `page` of it. `blocks` starts afresh at each call."""

    path: Path
    blocks: Callable[[], Iterator[Block]]
    page: str = ""


Hit = tuple[Text, Line]


@dataclass
class Finder:
    gate: Gate
    query: Query
    deadline: float
    skipped: dict[str, set[Path]] = field(default_factory=lambda: defaultdict(set))

    def hits(self, files: Iterable[Path], documents: Iterable[Path], most: int) -> Iterator[Hit]:
        """Lazy: documents are slow, and are opened only once the plain files have run out."""
        for texts, query in (
            (self._plain(files), self.query),
            (self._documents(documents), self.query.for_documents()),
        ):
            previous = None
            for text, line in self._matches(texts, query, most):
                if previous != (text, line.number):  # a very long line is in several blocks
                    previous = (text, line.number)
                    yield text, line.trimmed(2000)

    def neighbours(self, text: Text, numbers: set[int]) -> Iterator[Line]:
        last = max(numbers)
        for block in text.blocks():
            if block.number > last or time.monotonic() > self.deadline + 5:
                return
            if any(block.number <= number <= block.last for number in numbers):
                lines = (line for line in every_line(block) if not line.column)
                yield from (line.trimmed(2000) for line in lines if line.number in numbers)

    def note_unopened(self, paths: Iterable[Path]) -> None:
        for file in self._passed(paths):
            try:
                status = os.lstat(file.path)
            except OSError:
                continue
            if is_placeholder(status):
                self.skipped["only in the cloud"].add(file.path)
            elif stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode):
                self.skipped["could not be read"].add(file.path)
            else:
                self.skipped["pipe or device"].add(file.path)

    def _passed(self, paths: Iterable[Path]) -> Iterator[Checked]:
        """A link is passed over: what it leads to is searched under its own name, or not at all."""
        for path in paths:
            self._mind_the_time()
            if not os.path.islink(path) and (file := self.gate.passes(path)):
                yield file

    def _matches(self, texts: Iterable[Text], query: Query, most: int) -> Iterator[Hit]:
        pieces = ((text, block) for text in texts for block in text.blocks())
        if query.regex:
            for batch in _batches(pieces):
                found = regex_lines(query, [b for _, b in batch], 2 * most, self.deadline)
                yield from ((batch[index][0], line) for index, line in found)
            return
        for text, block in pieces:
            self._mind_the_time()
            for line in matching(block, query.needle, query.match_case):
                yield text, line

    def _plain(self, paths: Iterable[Path]) -> Iterator[Text]:
        return (Text(file.path, partial(self._read, file)) for file in self._passed(paths))

    def _read(self, file: Checked) -> Iterator[Block]:
        try:
            with file.open() as opened:
                yield from blocks(as_text(opened, detect_file(opened)))
        except NotText:
            if file.path.suffix.lower() in DOCUMENT_SUFFIXES:
                self.skipped["could not be read"].add(file.path)
        except (Refusal, OSError):
            self.note_unopened([file.path])

    def _documents(self, paths: Iterable[Path]) -> Iterator[Text]:
        files = iter(list(self._passed(paths)))
        while batch := list(islice(files, _BATCH_DOCUMENTS)):
            for file, pages in zip(batch, self._extracted(batch), strict=True):
                if pages is None:
                    yield Text(file.path, partial(self._read, file))
                elif not pages:
                    late = time.monotonic() > self.deadline - _RESERVE
                    self.skipped["no time left" if late else "could not be read"].add(file.path)
                for page, text in (pages or {}).items():
                    yield Text(file.path, partial(blocks_of, text), page)

    def _extracted(self, files: Sequence[Checked]) -> list[dict[str, str] | None]:
        """When a batch hangs or crashes, each of its files gets a turn alone."""
        seconds = min(_BATCH_SECONDS, self.deadline - time.monotonic() - _RESERVE)
        try:
            if seconds > 0:
                return run_isolated(seconds, searchable_texts, files)
        except Refusal:
            if len(files) > 1:
                return [pages for file in files for pages in self._extracted([file])]
        return [{} for _ in files]

    def _mind_the_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime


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
