"""What a pager shows. A page lays out only the lines that it is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rich.cells import cell_len
from rich.text import Text

from sfiles.base.display import counted, one_line
from sfiles.tui.drawing.text import fitted, styled, wrapped


@dataclass(eq=False)
class Page:
    """Lines of prose. The pager keeps its place for as long as `identity` stays the same."""

    title: str = ""
    lines: Sequence[Text] = field(default_factory=list)
    identity: object = None
    follows: bool = False
    tone: str = ""  # the border's: warn or bad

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


class ChangePage(Page):
    """A proposal: its cautions are the page's lines."""

    def note(self, above: int, below: int) -> str:
        if below:
            return f"↓ {counted(below, 'more line')}: PgDn"
        return "end of change" if above else "whole change shown"


class TablePage(ChangePage):
    """The first row is the heading. Cells wrap, so that nothing is cut."""

    def __init__(self, table: Sequence[Sequence[str]], styles: Sequence[str]) -> None:
        super().__init__()
        self._table = [[one_line(cell) for cell in row] for row in table]
        self._styles = styles
        self._wanted = [max(map(cell_len, column)) for column in zip(*self._table, strict=True)]

    @property
    def span(self) -> range:
        return range(len(self.lines) + len(self._table))

    def rows(self, index: int, width: int) -> Sequence[Text]:
        if (number := index - len(self.lines)) < 0:
            return super().rows(index, width)
        widths = self._widths(width)
        cells = [
            wrapped(styled((cell, style if number else "strong")), room)
            for cell, style, room in zip(self._table[number], self._styles, widths, strict=False)
        ]
        rows = []
        for part in range(max(map(len, cells))):
            pieces = (cell[part] if part < len(cell) else Text() for cell in cells)
            row = styled(" ", Text("  ").join(map(fitted, pieces, widths)))
            rows.append(fitted(row, width, "" if number else "band"))
        return rows

    def _widths(self, width: int) -> list[int]:
        """Narrow columns get what they want, and the others share the rest."""
        widths, left = list(self._wanted), width - 2 * len(self._wanted)
        for done, column in enumerate(sorted(range(len(widths)), key=widths.__getitem__)):
            widths[column] = max(2, min(widths[column], left // (len(widths) - done)))
            left -= widths[column]
        return widths
