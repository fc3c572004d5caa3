"""Each call, refusal and decision, as it happens."""

import time
from collections import deque
from collections.abc import Sequence
from itertools import islice

from rich.text import Text

from sfiles.actions.user.grammar import Command
from sfiles.base.display import shortened
from sfiles.base.events import Event
from sfiles.tui import commands
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.text import styled, wrapped
from sfiles.tui.keys import key
from sfiles.tui.panes.pane import Pane
from sfiles.tui.ui import Ui

_MOST_KEPT = 2000
_MOST_IN_SIDEBAR = 20
_LONGEST = 4000
_MARKS = {
    "call": ("·", "muted"),
    "refusal": ("✗", "bad"),
    "proposal": ("+", "info"),
    "decision": ("✓", "good"),
    "run": ("»", "special"),
    "notice": ("!", "warn"),
}


class _Log(Page):
    def __init__(self) -> None:
        super().__init__("Activity", identity="activity", follows=True)
        self.events: deque[Event] = deque(maxlen=_MOST_KEPT)
        self.count = 0

    @property
    def span(self) -> range:
        return range(self.count - len(self.events), self.count)

    def rows(self, index: int, width: int) -> Sequence[Text]:
        event = self.events[index - self.count]
        margin = margin_of(event)
        rows = wrapped(text_of(event), width - margin.cell_len - 1)
        return [styled(" " * margin.cell_len if n else margin, row) for n, row in enumerate(rows)]


class Activity(Pane[Event]):
    name = "Activity"
    empty = "Nothing has happened yet"
    has_selection = False

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._log = _Log()
        self._unseen_refusals = 0

    def hear(self, event: Event) -> None:
        if event.text:
            self._log.count += note(self._log.events, event)
            if event.topic == "refusal":
                self._unseen_refusals += 1
            self.menu.items = list(islice(reversed(self._log.events), _MOST_IN_SIDEBAR))

    def badge(self) -> tuple[str, str]:
        return f"✗{self._unseen_refusals}" if self._unseen_refusals else "", "bad"

    def row(self, item: Event, width: int) -> Text:
        return styled(_mark(item), " ", text_of(item))

    def page(self) -> Page:
        self._unseen_refusals = 0
        return self._log

    @key(
        "c",
        "Clear fingerprints",
        "Forget the fingerprints of what the model was shown; asks first",
        pace="alone",
        footer=True,
    )
    def clear_fingerprints(self) -> None:
        commands.submit(self.ui, [Command("privacy")])


def note(events: deque[Event], event: Event) -> int:
    """Returns how many it added: a refusal takes the place of the call that it answers."""
    if event.topic == "refusal" and events and event.text.startswith(f"{events[-1].text}: "):
        events[-1] = event
        return 0
    events.append(event)
    return 1


def margin_of(event: Event) -> Text:
    moment = time.strftime(" %H:%M:%S ", time.localtime(event.time))
    return styled((moment, "faint"), _mark(event), " ")


def _mark(event: Event) -> tuple[str, str]:
    return _MARKS.get(event.topic, ("•", "warn"))


def text_of(event: Event) -> Text:
    text = styled((shortened(event.text, _LONGEST), "bad" if event.topic == "refusal" else ""))
    if event.topic == "call":
        text.highlight_regex(r" .*", "muted")
    return text
