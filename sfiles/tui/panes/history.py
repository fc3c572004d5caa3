"""Past decisions, newest first, each with its diff."""

from rich.text import Text

from sfiles.actions import views
from sfiles.base.events import Event
from sfiles.base.refusal import Refusal
from sfiles.changes.proposal import MOVES, Proposal, total_extent
from sfiles.changes.queue import describe_state
from sfiles.tui import commands
from sfiles.tui.choice import Choice
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.text import styled
from sfiles.tui.keys import key
from sfiles.tui.panes.listed import Listed, extent_of, rows_of
from sfiles.tui.panes.proposals import ProposalPane
from sfiles.tui.ui import Ui
from sfiles.tui.work import Feed

_MOST_LISTED = 200
_STATES = {"applied": "good", "ran": "good", "rejected": "bad", "undone": "warn"}


class History(ProposalPane):
    name = "History"
    empty = "Nothing has been decided yet"

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._feed = Feed(ui.work, lambda: views.decisions(ui.ctx, _MOST_LISTED), self._show)
        self._is_behind = True
        self._starts_at_top = True

    def hear(self, event: Event) -> None:
        if event.topic in ("decision", "proposal"):
            self._is_behind = True
            self._starts_at_top = self._starts_at_top or not self.is_open
        if self.menu.display:
            self.poll()

    def poll(self) -> None:
        if self._is_behind:
            self._is_behind = False
            self._feed.hear()

    def row(self, item: Listed, width: int) -> Text:
        proposal = item.proposal
        state = state_of(proposal)
        if width > 50:
            state = styled(extent_of(total_extent(item.proposals)), " ", state)
        return self.describe(item, state, proposal.decided_at, width)

    def nothing(self) -> Page:
        text = "Applied, rejected and undone changes show here, with their diffs."
        return Page(self.name, [Text(), styled("  ", (text, "muted"))])

    def applied(self) -> Choice:
        if (item := self.on_screen()).proposal.state != "applied":
            raise Refusal(f"{item.name} {describe_state(item.proposal.state)}.")
        return item.choice

    def dropped(self) -> Choice:
        if "waiting" not in MOVES[(item := self.on_screen()).proposal.state]:
            raise Refusal("Only a rejected or undone change can be brought back.")
        return item.choice

    @key("u", "Undo", "Undo the change or the task on screen", aim=applied, footer=True)
    def undo(self, choice: Choice) -> None:
        commands.decide(self.ui, "undo", choice)

    @key("b", "Bring back", "Make a rejected or undone change wait again", aim=dropped, footer=True)
    def bring_back(self, choice: Choice) -> None:
        commands.decide(self.ui, "keep", choice)

    def _show(self, decisions: list[tuple[Proposal, ...]]) -> None:
        rows: list[Listed] = []
        for parts in decisions:
            versions = [part.decided_at for part in parts]
            rows += rows_of(f"Task of #{parts[0].number}", parts, versions)
        self.fill(rows)
        if self._starts_at_top:
            self.menu.cursor, self._starts_at_top = 0, False


def state_of(proposal: Proposal) -> Text:
    return styled((f"{proposal.state:>8}", _STATES.get(proposal.state, "muted")))
