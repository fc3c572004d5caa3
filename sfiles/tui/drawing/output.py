"""A run's output as a page, with the colours that the program gave it, and then its failures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rich.text import Text

from sfiles.base.display import counted, one_line, show_path
from sfiles.checks.output import Output
from sfiles.checks.runs import Run
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.text import fitted, styled


@dataclass
class Place:
    """Where the user is in one run's output."""

    sought: str = ""
    line: int = -1  # of the last match or failure gone to
    column: int = 0


class OutputPage(Page):
    """Lines keep their indexes as older ones are dropped, so a paused pager stays in place."""

    def __init__(self, run: Run, output: Output, place: Place) -> None:
        title = f"{run.command.name} in {show_path(run.command.folder)}"
        super().__init__(title, identity=output, follows=True)
        self.run, self._output, self._place = run, output, place
        self._end = output.dropped + len(output)
        self._failed_at = {failure.at for failure in run.failures}
        if run.failures:
            heading = (f" {counted(run.failure_count, 'failure')}", "strong")
            self.lines = [Text(), styled(heading, ("  ] goes to the next", "muted"))]
            self.lines += [styled((" ✗ ", "bad"), failure.title) for failure in run.failures]

    @property
    def span(self) -> range:
        return range(self._output.dropped, self._end + len(self.lines))

    def rows(self, index: int, width: int) -> Sequence[Text]:
        if index >= self._end:
            return super().rows(index - self._end, width)
        line, place = self._output.line(index - self._output.dropped), self._place
        row = _row(line, place.sought, place.column, width - 1)
        if index == place.line:
            return [fitted(styled(("▸", "key"), row), width, "selected")]
        return [styled(("✗" if index in self._failed_at else " ", "bad"), row)]

    def note(self, above: int, below: int) -> str:
        notes = []
        if self._output.dropped:
            notes.append(f"first {self._output.dropped:,} lines dropped")
        if self._place.column:
            notes.append(f"from column {self._place.column + 1}")
        if self.run.running or below:
            notes.append(super().note(above, below))
        else:
            notes.append(self.run.summary().removeprefix(one_line(self.title)).strip())
        return ", ".join(notes)

    def matches(self) -> list[int]:
        output, sought = self._output, self._place.sought.lower()
        return [output.dropped + n for n in range(len(output)) if sought in output.plain(n).lower()]

    def widest(self, lines: range) -> int:
        output = self._output
        own = (index - output.dropped for index in lines if output.dropped <= index < self._end)
        return max((len(output.plain(index).expandtabs(8)) for index in own), default=0)


@lru_cache(maxsize=256)
def _row(line: str, sought: str, column: int, width: int) -> Text:
    """Never wrapped, so that tables and carets stay lined up."""
    text = Text.from_ansi(line) if "\x1b" in line else Text(line)
    text.expand_tabs(8)
    if sought:
        text.highlight_regex(f"(?i){re.escape(sought)}", "warn.badge")
    if column:
        text = text[column:]
    if text.cell_len > width:
        text.truncate(width - 1, overflow="crop", pad=True)
        text.append(">", "key")
    return text
