"""What one query searches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sfiles.index.table import Part, Span, Table

# A folder's path, and a name in it.
Entry = tuple[bytes, bytes]


@dataclass(frozen=True)
class Zone:
    """The stretch of one table that is searched, and the granted stretches within it."""

    table: Table
    whole: Span
    granted: list[Span]


@dataclass(frozen=True)
class Ground:
    parts: Sequence[Part]
    granted: tuple[bytes, ...]
    folder: bytes | None

    def layers(self) -> Iterator[list[Zone]]:
        """The ordinary folders, then the clutter."""
        for tables in zip(*self.parts, strict=True):
            yield [self._zone(table) for table in tables if table.folders]

    def _zone(self, table: Table) -> Zone:
        first, last = table.span(self.folder) if self.folder else (0, len(table.folders))
        granted: list[Span] = []
        reached = first
        for start, end in sorted(map(table.span, self.granted)):
            if (start := max(start, reached)) < (end := min(end, last)):
                granted.append((start, end))
                reached = end
        return Zone(table, (first, last), granted)
