"""Changes a notebook's cells, by replacing only the JSON of each source that changes."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from sfiles.base.encoding import decode
from sfiles.base.refusal import Refusal
from sfiles.documents.formats import extract
from sfiles.documents.writing.splicing import Splice, spliced_text

_BETWEEN = re.compile(r"[\s,:]*")
_HEADING = re.compile(r"^--- (?:cell \d+.*|output) ---$", re.MULTILINE)


class _Source(NamedTuple):
    """A cell's text, where it is shown, and where its JSON lies."""

    text: str
    shown_at: int
    start: int
    end: int


def code_in(data: bytes) -> tuple[str, list[str]]:
    """The suffix that a file in the notebook's language has, and the text of each cell of code."""
    notebook = json.loads(decode(data).text)
    suffix = notebook.get("metadata", {}).get("language_info", {}).get("file_extension", ".py")
    cells = (cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    return str(suffix), ["".join(cell.get("source", "")) for cell in cells]


class Notebook:
    warnings = ()

    def __init__(self, name: str, data: bytes) -> None:
        parts = extract(name, data).parts
        self._name, self._file = name, decode(data)
        raw = self._file.text
        self.text, self._sources = "", []
        cells = _values(raw, _member(raw, raw.index("{"), "cells")[0])
        for part, (cell, _) in zip(parts, cells, strict=True):
            start, end = _member(raw, cell, "source")
            source = "".join(json.loads(raw[start:end]))
            self.text += f"{part.heading}\n"
            self._sources.append(_Source(source, len(self.text), start, end))
            self.text += _ended(source)
            output = part.text.splitlines()[len(source.splitlines()) :]
            self.text += "".join(f"{line}\n" for line in output)

    def is_likely(self, splice: Splice) -> bool:
        """A cell's output often repeats its words."""
        return self._source_of(self._trimmed(splice)) is not None

    def edited(self, splices: Sequence[Splice]) -> tuple[bytes, str]:
        """The file, and its text as it was read back."""
        by_source: dict[_Source, list[Splice]] = defaultdict(list)
        for splice in map(self._trimmed, splices):
            if not (source := self._source_of(splice)) or _HEADING.search(splice.text):
                raise Refusal(
                    "Only the text inside one cell can be changed, not its heading or output.",
                    "Send lines of one cell as old_text.",
                )
            start, end = splice.start - source.shown_at, splice.end - source.shown_at
            by_source[source].append(Splice(start, end, splice.text))
        rewritten = []
        for source, inside in by_source.items():
            text = spliced_text(_ended(source.text), inside)
            text = text if source.text.endswith("\n") else text.removesuffix("\n")
            rewritten.append(Splice(source.start, source.end, self._json_of(text, source)))
        encoding = self._file.encoding
        data = encoding.mark + encoding.encode(spliced_text(self._file.text, rewritten))
        return data, Notebook(self._name, data).text

    def _trimmed(self, splice: Splice) -> Splice:
        """Without the lines at its two ends that stay, which may be headings or output."""
        if self.text.startswith("\n", splice.end):
            splice = Splice(splice.start, splice.end + 1, splice.text + "\n")
        old = self.text[splice.start : splice.end].splitlines(keepends=True)
        new = splice.text.splitlines(keepends=True)
        head = sum(takewhile(bool, map(eq, old, new)))
        tail = sum(takewhile(bool, map(eq, reversed(old[head:]), reversed(new[head:]))))
        start = splice.start + len("".join(old[:head]))
        end = splice.end - len("".join(old[len(old) - tail :]))
        trimmed = Splice(start, end, "".join(new[head : len(new) - tail]))
        if start == end and self._sources and not self._source_of(trimmed):
            # Lines that are added above the first heading or under an output join that cell.
            ends = [s.shown_at + len(_ended(s.text)) for s in self._sources if s.shown_at <= start]
            start = max(ends, default=self._sources[0].shown_at)
            return Splice(start, start, trimmed.text)
        return trimmed

    def _source_of(self, splice: Splice) -> _Source | None:
        for source in self._sources:
            end = source.shown_at + len(_ended(source.text))
            if source.shown_at <= splice.start and splice.end <= end:
                return source
        return None

    def _json_of(self, text: str, source: _Source) -> str:
        """As the file has it: one string or a list of lines, indented or not, escaped or not."""
        raw = self._file.text
        old = raw[source.start : source.end]
        is_ascii = self._file.encoding.name != "utf-8" or (raw.isascii() and "\\u" in raw)
        if old.startswith('"'):
            return json.dumps(text, ensure_ascii=is_ascii)
        spans = list(_values(old, 0))
        written = {json.loads(old[start:end]): old[start:end] for start, end in spans}
        lines = [
            written.get(line) or json.dumps(line, ensure_ascii=is_ascii)
            for line in re.findall(r"[^\n]*\n|[^\n]+", text)
        ]
        if not lines or not spans:
            return f"[{', '.join(lines)}]"
        opening, closing = old[: spans[0][0]], old[spans[-1][1] :]
        between = old[spans[0][1] : spans[1][0]] if spans[1:] else f",{opening[1:]}"
        return opening + between.join(lines) + closing


def _ended(source: str) -> str:
    """As it is shown, a cell's last line has a line end."""
    return source if source.endswith("\n") or not source else f"{source}\n"


def _values(raw: str, start: int) -> Iterator[tuple[int, int]]:
    """Where each item of the list at `start` lies; for an object, each key and each value."""
    decoder, position = json.JSONDecoder(), start + 1
    while (gap := _BETWEEN.match(raw, position)) and raw[gap.end()] not in "]}":
        _, position = decoder.raw_decode(raw, gap.end())
        yield gap.end(), position


def _member(raw: str, start: int, name: str) -> tuple[int, int]:
    spans = list(_values(raw, start))
    keys = (json.loads(raw[first:last]) for first, last in spans[::2])
    return dict(zip(keys, spans[1::2], strict=True))[name]
