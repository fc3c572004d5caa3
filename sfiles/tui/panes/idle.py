"""What Waiting shows while nothing waits: the set-up steps, and then how the work goes."""

from collections import deque
from collections.abc import Sequence

from rich.text import Text

from sfiles.actions import views
from sfiles.base.events import Event
from sfiles.changes.proposal import Proposal, total_extent
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.text import clickable, fitted, hint, path_line, spread, styled, wrapped
from sfiles.tui.panes import activity
from sfiles.tui.panes.history import state_of
from sfiles.tui.panes.listed import extent_of, quoted
from sfiles.tui.ui import Ui
from sfiles.tui.work import Feed

_MOST_LISTED = 20


class Idle:
    def __init__(self, ui: Ui) -> None:
        self._ui = ui
        self._calls: deque[Event] = deque(maxlen=_MOST_LISTED)
        self._changes: Sequence[Sequence[Proposal]] = ()
        self._is_behind = True
        self._feed = Feed(ui.work, lambda: views.decisions(ui.ctx, _MOST_LISTED), self._show)

    def hear(self, event: Event) -> None:
        if event.text and event.topic in ("call", "refusal", "run"):
            activity.note(self._calls, event)
        elif event.topic in ("decision", "proposal"):
            self._is_behind = True

    def page(self) -> Page:
        if self._is_behind and self._ui.first_frame.is_set():
            self._is_behind = False
            self._feed.poke()
        view, (width, height) = self._ui.view, self._ui.pager.size
        is_granted = any(folder.rule.access != "deny" for folder in view.folders)
        is_connected = bool(view.connection.client or self._changes)  # or was, before a restart
        lines = [styled((view.folders_fault, "bad"))] if view.folders_fault else []
        for advice in view.connection.advice:
            rows = wrapped(styled(advice), width - 2)
            lines += (fitted(styled(" ", row), width, "warn.band") for row in rows)
        if is_granted and is_connected:
            room = height - len(lines) - 4
            lines += self._doing(width, room - min(len(self._changes), room // 2))
        else:
            lines += _steps(is_granted, is_connected)
        lines += self._latest(width, height - len(lines) - 2)
        return Page("Nothing is waiting" if is_granted and is_connected else "Next step", lines)

    def _doing(self, width: int, most: int) -> list[Text]:
        lines = [Text(), styled(("  What the model is doing", "strong"))]
        for event in list(self._calls)[-max(most, 1) :]:
            lines.append(
                fitted(styled(" ", activity.margin_of(event), activity.text_of(event)), width - 1)
            )
        if not self._calls:
            ask = ("Nothing yet. Ask it for a change: that shows here, and ", "muted")
            lines.append(styled("  ", ask, ("a", "key"), (" applies it.", "muted")))
            lines.append(styled("  ", hint("p", "shows the system prompt that helps it.")))
        return lines

    def _latest(self, width: int, most: int) -> list[Text]:
        if not self._changes or most < 1:
            return []
        heading, more = styled(("  Latest changes", "strong")), styled(hint("5", "History"), " ")
        lines = [Text(), spread(heading, clickable(more, "5"), width)]
        return lines + [self._decision(parts, width) for parts in self._changes[:most]]

    def _decision(self, parts: Sequence[Proposal], width: int) -> Text:
        first = parts[0]
        right = styled(extent_of(total_extent(parts)), " ", state_of(first), " ")
        if len(parts) > 1:
            left = styled(
                (f"  Task {first.task} ", "strong"), quoted(first.why) if first.why else ""
            )
            return spread(left, right, width)
        lead = styled((f"  #{first.number} ", "strong"), (f"{first.kind:<4} ", "muted"))
        path = path_line(
            self._ui.short_path(first.path), width - lead.cell_len - right.cell_len - 1
        )
        return spread(styled(lead, path), right, width)

    def _show(self, changes: Sequence[Sequence[Proposal]]) -> None:
        self._changes = changes


def _steps(is_granted: bool, is_connected: bool) -> list[Text]:
    steps = [
        (is_granted, "Grant a folder", ("Press ", "g", ". Nothing is readable until then.")),
        (is_connected, "Connect LM Studio", ("Run ", "sfiles connect", " in another window.")),
        (False, "Ask the model for a change", ("It shows here, and ", "a", " applies it.")),
    ]
    lines = [Text()]
    for number, (is_done, step, (before, word, after)) in enumerate(steps, 1):
        if is_done:
            lines.append(styled(("  ✓ ", "good"), (step, "muted")))
        else:
            lines.append(styled((f"  {number} ", "info"), (step, "strong")))
            lines.append(styled("    ", (before, "muted"), (word, "key"), (after, "muted")))
    return lines
