"""A change that was worked out from a name or a line, as the two texts of an ordinary edit."""

from dataclasses import dataclass

from sfiles.base.refusal import Refusal


class Unclear(Refusal):
    """No one place fits. `near` is the text whose lines are best shown for the next call."""

    def __init__(self, reason: str, next_step: str, near: str = "") -> None:
        super().__init__(reason, next_step)
        self.near = near


class AlreadySo(Exception):
    """The file already is as the call asks. The message says how."""


@dataclass(frozen=True)
class Replacement:
    old: str
    new: str
    note: str = ""
    warning: str = ""


def replacing(
    text: str, start: int, end: int, new: str, note: str = "", warning: str = ""
) -> Replacement:
    """Widens the span to whole lines, and then until it stands only once in `text`."""
    first, last, reach = start, end, 0
    while True:
        first = text.rfind("\n", 0, max(0, first - reach)) + 1
        if reach or first == last or text[last - 1] != "\n":
            line_end = text.find("\n", last + reach)
            last = len(text) if line_end < 0 else line_end
        old = text[first:last]
        if old == text or (old.strip() and text.find(old, text.find(old) + 1) < 0):
            return Replacement(old, text[first:start] + new + text[end:last], note, warning)
        reach = reach * 2 + 1
