"""The changes that wait for a key."""

import asyncio
from functools import partial

from rich.text import Text

from sfiles.actions.views import View
from sfiles.base.events import Event
from sfiles.base.refusal import Refusal
from sfiles.changes.proposal import Proposal
from sfiles.tui import commands
from sfiles.tui.choice import Choice
from sfiles.tui.dialogs.basic import Prompt
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.review import Stop
from sfiles.tui.drawing.text import styled
from sfiles.tui.keys import key
from sfiles.tui.panes.idle import Idle
from sfiles.tui.panes.proposals import Listed, ProposalPane, extent_of
from sfiles.tui.ui import Ui

_DOING = {"Apply": "applying…", "Reject": "rejecting…"}


class Waiting(ProposalPane):
    name = "Waiting"
    empty = "Nothing is waiting"

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._idle = Idle(ui)
        self._picked: set[int] = set()
        self._decided: dict[int, str] = {}  # by keys that are not yet known to be meant

    def show(self, view: View) -> None:
        self._picked &= {waiting.proposal.number for waiting in view.waiting}
        self.fill(
            [
                Listed((w.proposal,), w.version, (w.proposal.number,) if w.stale else ())
                for w in view.waiting
            ]
        )

    def hear(self, event: Event) -> None:
        self._idle.hear(event)

    def badge(self) -> tuple[str, str]:
        return str(len(self.ui.view.waiting) or ""), "warn"

    def row(self, item: Listed, width: int) -> Text:
        proposal = item.proposal
        if doing := self._doing(item):
            state = styled((doing, "info"))
        elif item.stale:
            state = styled(("stale", "bad"))
        elif not proposal.can_be_undone:
            state = styled(("cannot be undone" if width > 50 else "no undo", "warn"))
        else:
            state = styled(("! " if proposal.warnings else "", "warn"), extent_of(proposal.extent))
        box = Text()
        if self._picked:
            box = styled(
                ("● ", "key") if self._picked >= set(item.choice.numbers) else ("○ ", "faint")
            )
        return styled(box, self.describe(item, state, proposal.proposed_at, width - box.cell_len))

    def nothing(self) -> Page:
        return self._idle.page()

    def dismiss(self) -> None:
        self._picked.clear()

    @property
    def is_decided_here(self) -> bool:
        item = self.menu.selected
        return bool(item and not self._decided.keys().isdisjoint(item.choice.numbers))

    def move_on(self, label: str) -> Listed:
        """Marks the selected row as being decided, and selects the next one that is not."""
        item = self.chosen()
        self._decided |= dict.fromkeys(item.choice.numbers, _DOING[label])
        will_ask = self._picked or (label == "Apply" and not item.proposal.can_be_undone)
        later = (row for row in self.menu.items[self.menu.cursor :] if not self._doing(row))
        if not will_ask and (following := next(later, None)):
            self.menu.select(following.name)
        return item

    def settle(self, item: Listed) -> None:
        for number in item.choice.numbers:
            self._decided.pop(number, None)

    def come_back_to(self, item: Listed) -> None:
        self._decided.clear()
        self.menu.select(item.name)

    def choice(self) -> Choice:
        if self._picked:
            return Choice(tuple(sorted(self._picked)), is_picked=True)
        return self.on_screen().choice

    def listed(self) -> Choice:
        changes = (waiting.proposal for waiting in self.ui.view.waiting)
        if not (numbers := tuple(change.number for change in changes if not change.launch)):
            raise Refusal("No change to a file is waiting.")
        return Choice(numbers, is_picked=True)

    def marked(self) -> Stop:
        self.on_screen()
        stop = self.review().stop
        assert stop
        return stop

    def marked_hunk(self) -> Stop:
        if len((stop := self.marked()).section.part.stops) < 2:
            raise Refusal(
                f"#{stop.section.number} has only one hunk.", "Reject it, or edit it with e."
            )
        return stop

    @key(
        "a",
        "Apply",
        "Apply the change or the task on screen; a run asks first",
        aim=choice,
        footer=True,
        in_series=True,
    )
    def apply(self, choice: Choice) -> None:
        commands.decide(self.ui, "apply", choice)

    @key("r", "Reject", "Reject it", aim=choice, footer=True, in_series=True)
    def reject(self, choice: Choice) -> None:
        commands.decide(self.ui, "reject", choice)

    @key("R", "Reject with note", "Reject it, and tell the model why", aim=choice, footer=True)
    def reject_with_note(self, choice: Choice) -> None:
        reject = partial(commands.decide, self.ui, "reject", choice)
        self.ui.open(Prompt(self.ui, f"Reject {choice}: tell the model why", reject))

    @key(
        "space",
        "Select",
        "Select it, so that a and r take several; Esc clears",
        pace="instant",
        aim=ProposalPane.chosen,
        footer=True,
    )
    def pick(self, item: Listed) -> None:
        numbers = set(item.choice.numbers)
        self._picked = self._picked - numbers if self._picked >= numbers else self._picked | numbers
        self.menu.move(1)

    @key("e", "Edit", "Edit it in $VISUAL or $EDITOR", aim=marked, footer=True)
    def edit(self, stop: Stop) -> None:
        from sfiles.actions.user import amending

        async def in_editor(scratch: amending.Scratch) -> None:
            with self.ui.host.lend_terminal():
                editor = await asyncio.create_subprocess_exec(*scratch.command)
                try:
                    status = await editor.wait()
                except asyncio.CancelledError:  # The app is ending, and the terminal with it.
                    editor.terminate()
                    await editor.wait()
                    raise
            self.ui.act(amending.close_scratch, scratch, status, then=self._amended)

        spawn = self.ui.work.spawn
        self.ui.act(
            amending.open_scratch, stop.section.number, then=lambda s: spawn(partial(in_editor, s))
        )

    @key("x", "Drop hunk", "Leave the marked hunk out", aim=marked_hunk, footer=True)
    def leave_out(self, stop: Stop) -> None:
        from sfiles.actions.user import amending

        self.ui.act(amending.leave_out, stop.section.number, [stop.hunk], then=self._amended)

    @key(
        "A",
        "Apply all",
        "Apply every change listed, but no run; asks first",
        pace="alone",
        aim=listed,
        footer=True,
    )
    def apply_all(self, choice: Choice) -> None:
        commands.decide(self.ui, "apply", choice)

    def _doing(self, item: Listed) -> str:
        numbers = item.choice.numbers
        return self._decided[numbers[0]] if self._decided.keys() >= set(numbers) else ""

    def _amended(self, proposal: Proposal) -> None:
        self.menu.select(f"#{proposal.number}")
        self.ui.say(f"Your version of #{proposal.amends} waits as #{proposal.number}.", "good")
