"""A run's output as a page, with the colours that the program gave it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rich.text import Text

from sfiles.checks.output import Output
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.text import cuts, styled


class OutputPage(Page):
    """Lines keep their indexes as older ones are dropped, so a paused pager stays in place."""

    def __init__(self, title: str, output: Output, sought: str, ending: str) -> None:
        """`ending` says how the run ended, if it has."""
        super().__init__(title, identity=output, follows=True)
        self._output, self._sought, self._ending = output, sought, ending

    @property
    def span(self) -> range:
        return range(self._output.dropped, self._output.dropped + len(self._output))

    def rows(self, index: int, width: int) -> Sequence[Text]:
        return _rows(self._output.line(index - self._output.dropped), self._sought, width)

    def note(self, above: int, below: int) -> str:
        dropped = f"first {self._output.dropped:,} lines dropped, " if self._output.dropped else ""
        return dropped + (
            self._ending if self._ending and not below else super().note(above, below)
        )

    def matches(self) -> list[int]:
        output, sought = self._output, self._sought.lower()
        return [output.dropped + n for n in range(len(output)) if sought in output.plain(n).lower()]


@lru_cache(maxsize=256)
def _rows(line: str, sought: str, width: int) -> Sequence[Text]:
    text = Text.from_ansi(line) if "\x1b" in line else Text(line)
    text.expand_tabs(8)
    if sought:
        text.highlight_regex(f"(?i){re.escape(sought)}", "warn.badge")
    return [styled(" ", row) for row in text.divide(cuts(text.plain, width - 1)[1:-1])]
