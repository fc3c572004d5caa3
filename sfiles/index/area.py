"""What one query searches."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sfiles.index.table import Part, Span, Table

# A folder's path, and a name in it.
Entry = tuple[bytes, bytes]


@dataclass(frozen=True)
class Section:
    """The stretch of one table that is searched, and the granted stretches within it."""

    table: Table
    whole: Span
    granted: list[Span]

    def grants(self, offset: int) -> bool:
        return bisect_right(self._granted_edges, offset) % 2 == 1

    @cached_property
    def _granted_edges(self) -> list[int]:
        return [self.table.starts[edge] for span in self.granted for edge in span]


@dataclass(frozen=True)
class SearchArea:
    parts: Sequence[Part]
    granted: tuple[bytes, ...]
    folder: bytes | None
    _words: dict[str, bool] = field(default_factory=dict)

    @cached_property
    def layers(self) -> list[list[Section]]:
        """The ordinary folders, then the clutter."""
        layers = zip(*self.parts, strict=True)
        return [[self._section(table) for table in tables if table.folders] for tables in layers]

    def has_word(self, word: str) -> bool:
        """Whether some name holds it whole."""
        if word not in self._words:
            known = (table.vocabulary.get(len(word), "") for part in self.parts for table in part)
            self._words[word] = any(word in alike for alike in known)
        return self._words[word]

    def _section(self, table: Table) -> Section:
        first, last = table.span(self.folder) if self.folder else (0, len(table.folders))
        granted: list[Span] = []
        reached = first
        for start, end in sorted(map(table.span, self.granted)):
            if (start := max(start, reached)) < (end := min(end, last)):
                granted.append((start, end))
                reached = end
        return Section(table, (first, last), granted)
