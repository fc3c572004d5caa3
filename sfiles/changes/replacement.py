"""A change that was worked out from a name or a line, as the two texts of an ordinary edit."""

from dataclasses import dataclass

from sfiles.base.refusal import Refusal

CALL_NOW = "Do not talk to the user yet. Return the JSON function call for it, and no words."
_QUESTIONS = {
    "edit_file": "which line must change, and to what?",
    "set_value": "what is the full name of the one that is meant?",
    "add_line": "which line does it go before or after?",
    "remove_line": "which whole line must go?",
}


def next_call(tool: str) -> str:
    """The wording is measured: told only to try again, a small model passes that on to the user."""
    return f"Step 2 of 2: {_QUESTIONS[tool]} {CALL_NOW.replace(' it,', f' {tool},')}"


class Unclear(Refusal):
    """No one place fits. `near` is the text whose lines are best shown for a call to `tool`."""

    def __init__(self, reason: str, near: str, tool: str = "edit_file") -> None:
        super().__init__(reason, next_call(tool))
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
