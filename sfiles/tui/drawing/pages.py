"""What a pager shows. A page lays out only the lines that it is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rich.cells import cell_len
from rich.text import Text

from sfiles.base.display import counted, one_line
from sfiles.tui.drawing.text import cuts, fitted, path_line, spread, styled, wrapped


@dataclass(eq=False)
class Page:
    """Lines of prose. The pager keeps its place for as long as `identity` stays the same."""

    title: str = ""
    lines: Sequence[Text] = field(default_factory=list)
    identity: object = None
    follows: bool = False
    tone: str = ""  # the border's: warn or bad
    opens_at: int = 0

    @property
    def span(self) -> range:
        """The indexes that `rows` takes."""
        return range(len(self.lines))

    def fit(self, width: int, height: int) -> None:
        """Called before each paint."""

    def rows(self, index: int, width: int) -> Sequence[Text]:
        line = self.lines[index]
        if band := str(line.style):  # A line with a style of its own is a band across the page.
            return [fitted(styled(" ", row), width, band) for row in wrapped(line, width - 2)]
        return wrapped(line, width)

    def note(self, above: int, below: int) -> str:
        """For the border, given how many lines are out of sight."""
        if self.follows:
            return "paused: End follows" if below else "following"
        return f"↓ {counted(below, 'more line')}" if below else ""


def banded(line: Text, style: str) -> Text:
    line.style = style
    return line


class Part(Page):
    """A piece of a review. Its stops are the places that a key can mark, such as hunks."""

    stops: Sequence[int] = ()
    marked: int | None = None
    is_coloured = True

    def name_of(self, stop: int) -> str:
        return ""

    def change_in(self, stop: int) -> int:
        """The first line from that stop on that is not mere context."""
        return self.stops[stop]

    def widen(self, context: int) -> None:
        pass

    def colour(self) -> None:
        """Blocks."""


class Heading(Part):
    """Stands over what has no hunks to head it."""

    def __init__(self, text: str, *, is_stop: bool = False) -> None:
        super().__init__(lines=[styled((text, "strong"))])
        self.stops = [0] if is_stop else []

    def rows(self, index: int, width: int) -> Sequence[Text]:
        mark = ("  " if self.marked is None else "▸ ", "key")
        return [
            fitted(styled(mark, row), width, "band") for row in wrapped(self.lines[0], width - 2)
        ]


class PairsPage(Part):
    """Where each file goes. Paths wrap, so that nothing is cut."""

    def __init__(self, pairs: Sequence[tuple[str, str, str]]) -> None:
        """Each has a source, a destination and a size."""
        super().__init__()
        self._pairs = pairs
        self._widest = [max(map(cell_len, column)) for column in zip(*pairs, strict=True)]
        self.stops = self.span

    @property
    def span(self) -> range:
        return range(len(self._pairs))

    def rows(self, index: int, width: int) -> Sequence[Text]:
        source, target, size = self._pairs[index]
        mark = ("▸ " if index == self.marked else "  ", "key")
        right = styled((f"{size} ", "muted"))
        start, end = path_line(source, len(source) * 2), path_line(target, len(target) * 2)
        end.stylize_before("good")
        if sum(self._widest) + 7 <= width:
            row = styled(mark, fitted(start, self._widest[0]), (" → ", "info"), end)
            return [spread(row, right, width)]
        first, *more = _cut(start, width - 3)
        rows = [styled(mark, first), *(styled("  ", row) for row in more)]
        if rows[0].cell_len + right.cell_len < width:
            rows[0] = spread(rows[0], right, width)
        for number, row in enumerate(_cut(end, width - 5)):
            rows.append(styled(("    " if number else "  → ", "info"), row))
        return rows


def _cut(line: Text, width: int) -> list[Text]:
    return list(line.divide(cuts(line.plain, width)[1:-1]))


class TablePage(Part):
    """The first row is the heading. Cells wrap, so that nothing is cut."""

    def __init__(self, table: Sequence[Sequence[str]], compares: bool) -> None:
        """If it `compares`, its last two columns hold the old and the new value."""
        super().__init__()
        self._table = [[one_line(cell) for cell in row] for row in table]
        self._wanted = [max(map(cell_len, column)) for column in zip(*self._table, strict=True)]
        last = ["bad", "good"] if compares else ["muted"]
        self._styles = [""] * (len(self._wanted) - len(last)) + last

    @property
    def span(self) -> range:
        return range(len(self._table))

    def rows(self, index: int, width: int) -> Sequence[Text]:
        widths = self._widths(width)
        cells = [
            wrapped(styled((cell, style if index else "strong")), room)
            for cell, style, room in zip(self._table[index], self._styles, widths, strict=False)
        ]
        rows = []
        for part in range(max(map(len, cells))):
            pieces = (cell[part] if part < len(cell) else Text() for cell in cells)
            row = styled(" ", Text("  ").join(map(fitted, pieces, widths)))
            rows.append(fitted(row, width, "" if index else "band"))
        return rows

    def _widths(self, width: int) -> list[int]:
        """Narrow columns get what they want, and the others share the rest."""
        widths, left = list(self._wanted), width - 2 * len(self._wanted)
        for done, column in enumerate(sorted(range(len(widths)), key=widths.__getitem__)):
            widths[column] = max(2, min(widths[column], left // (len(widths) - done)))
            left -= widths[column]
        return widths
