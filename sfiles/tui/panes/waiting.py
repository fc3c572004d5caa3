"""The changes that wait for a key."""

from collections.abc import Iterator, Sequence
from functools import partial

from rich.text import Text

from sfiles.actions import views
from sfiles.base.events import Event
from sfiles.base.refusal import Refusal
from sfiles.changes.proposal import Proposal, show_ranges, total_extent
from sfiles.tui import commands
from sfiles.tui.choice import Choice
from sfiles.tui.dialogs.basic import Prompt
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.review import Stop
from sfiles.tui.drawing.text import styled
from sfiles.tui.keys import key
from sfiles.tui.panes.idle import Idle
from sfiles.tui.panes.listed import Listed, extent_of, rows_of
from sfiles.tui.panes.proposals import ProposalPane
from sfiles.tui.ui import Ui

_DOING = {"Apply": "applying…", "Reject": "rejecting…"}


class Waiting(ProposalPane):
    name = "Waiting"
    empty = "Nothing is waiting"

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._idle = Idle(ui)
        self._waiting: dict[int, views.Waiting] = {}
        self._picked: set[int] = set()
        self._decided: dict[int, str] = {}  # by keys that are not yet known to be meant

    def show(self, view: views.View) -> None:
        self._waiting = {waiting.proposal.number: waiting for waiting in view.waiting}
        self._picked &= self._waiting.keys()
        before, onward = self.menu.selected, self.menu.items[self.menu.cursor :]
        self.fill([row for task in view.tasks for row in _rows_of(task)])
        if not (before and (after := self.menu.selected)):
            return
        if after.identity != before.identity:
            self._select_first_of(onward)
        elif after.numbers != before.numbers and self.is_open:
            self.ui.host.note_shift("selection")

    def hear(self, event: Event) -> None:
        self._idle.hear(event)

    def badge(self) -> tuple[str, str]:
        return str(len(self.ui.view.waiting) or ""), "warn"

    def row(self, item: Listed, width: int) -> Text:
        box = Text()
        if self._picked:
            box = styled(("● ", "key") if self._picked >= set(item.numbers) else ("○ ", "faint"))
        state, moment = self._state(item, is_roomy=width > 50), item.proposals[-1].proposed_at
        return styled(box, self.describe(item, state, moment, width - box.cell_len))

    def nothing(self) -> Page:
        return self._idle.page()

    def dismiss(self) -> None:
        self._picked.clear()

    @property
    def is_decided_here(self) -> bool:
        item = self.menu.selected
        return bool(item and not self._decided.keys().isdisjoint(item.numbers))

    def move_on(self, label: str) -> Listed:
        """Marks the selected row as being decided, and selects the next one that is not."""
        item = self.chosen()
        self._decided |= dict.fromkeys(item.numbers, _DOING[label])
        will_ask = self._picked or (label == "Apply" and not item.proposal.can_be_undone)
        later = (row for row in self.menu.items[self.menu.cursor :] if not self._doing(row))
        if not will_ask and (following := next(later, None)):
            self.menu.select(following.identity)
        return item

    def settle(self, item: Listed) -> None:
        for number in item.numbers:
            self._decided.pop(number, None)

    def come_back_to(self, item: Listed) -> None:
        self._decided.clear()
        self.menu.select(item.identity)

    def choice(self) -> Choice:
        if self._picked:
            return self._several(self._picked)
        return self.on_screen().choice

    def listed(self) -> Choice:
        changes = self._waiting.keys() & {change.number for change in self.ui.ctx.queue.changes}
        if not changes:
            raise Refusal("No change to a file is waiting.")
        return self._several(changes)

    def heading(self) -> Listed:
        if not (item := self.chosen()).branch:
            raise Refusal(f"{item.name} is not a part of a larger task.")
        return next(row for row in self.menu.items if row.task == item.proposal.task)

    def marked(self) -> Stop:
        self.on_screen()
        stop = self.review().stop
        assert stop
        return stop

    def marked_text(self) -> Stop:
        if not self._waiting[(stop := self.marked()).number].proposal.change.is_text:
            raise Refusal("Only the text of an edited or new file can be amended.")
        return stop

    def marked_hunk(self) -> Stop:
        if (stop := self.marked_text()).is_whole_file:
            if self.review().has_several_files:
                raise Refusal(f"{stop.path.name} has only one hunk.", "X leaves the file out.")
            raise Refusal(f"#{stop.number} has only one hunk.", "Reject it, or edit it with e.")
        return stop

    def marked_file(self) -> Stop:
        stop = self.marked()
        if not self.review().has_several_files:
            raise Refusal(f"{self.chosen().name} has only one file.", "Reject it instead.")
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

    @key(
        "t",
        "Whole task",
        "Go from a part to its whole task",
        pace="instant",
        aim=heading,
        footer=True,
    )
    def whole_task(self, heading: Listed) -> None:
        self.menu.select(heading.identity)

    @key("X", "Skip file", "Leave the marked file out", aim=marked_file, footer=True)
    def leave_file_out(self, stop: Stop) -> None:
        from sfiles.actions.user import amending

        self.keep_place()
        self.ui.act(amending.leave_file_out, stop.number, stop.path)

    @key(
        "space",
        "Select",
        "Select it, so that a and r take several; Esc clears",
        pace="instant",
        aim=ProposalPane.chosen,
        footer=True,
    )
    def pick(self, item: Listed) -> None:
        numbers = set(item.numbers)
        self._picked = self._picked - numbers if self._picked >= numbers else self._picked | numbers
        self.menu.move(1)

    @key("R", "Reject with note", "Reject it, and tell the model why", aim=choice, footer=True)
    def reject_with_note(self, choice: Choice) -> None:
        reject = partial(commands.decide, self.ui, "reject", choice)
        self.ui.open(Prompt(self.ui, f"Reject {choice}: tell the model why", reject))

    @key("e", "Edit", "Edit the proposed text in $VISUAL or $EDITOR", aim=marked_text, footer=True)
    def edit(self, stop: Stop) -> None:
        from sfiles.actions.user import amending

        async def in_editor(scratch: amending.Scratch) -> None:
            status = await self.run_editor(scratch.command)
            self.keep_place()
            self.ui.act(amending.close_scratch, scratch, status, then=self._amended)

        def begin(scratch: amending.Scratch) -> None:
            self.ui.work.spawn(partial(in_editor, scratch))

        self.ui.act(amending.open_scratch, stop.number, stop.path, then=begin)

    @key("x", "Drop hunk", "Leave the marked hunk out", aim=marked_hunk, footer=True)
    def leave_out(self, stop: Stop) -> None:
        from sfiles.actions.user import amending

        self.keep_place()
        self.ui.act(amending.leave_out, stop.number, [stop.hunk], stop.path, then=self._amended)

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

    def _several(self, numbers: set[int]) -> Choice:
        """A task with a reason that is taken whole goes all or nothing here too."""
        picks = {number: Choice((number,)) for number in sorted(numbers)}
        for row in self.menu.items:
            if row.task and row.proposal.why and numbers.issuperset(row.numbers):
                picks = {
                    number: pick for number, pick in picks.items() if number not in row.numbers
                }
                picks[row.numbers[0]] = row.choice
        return Choice(tuple(sorted(numbers)), picks=tuple(picks[first] for first in sorted(picks)))

    def _doing(self, item: Listed) -> str:
        numbers = item.numbers
        return self._decided[numbers[0]] if self._decided.keys() >= set(numbers) else ""

    def _state(self, item: Listed, *, is_roomy: bool) -> Text:
        parts = [self._waiting[number] for number in item.numbers]
        if doing := self._doing(item):
            return styled((doing, "info"))
        if stale := [part.proposal.number for part in parts if part.stale]:
            which = f"#{stale[0]} " if len(stale) == 1 else f"{len(stale)} "
            return styled((f"{which if item.task else ''}stale", "bad"))
        if not item.proposal.can_be_undone:
            return styled(("cannot be undone" if is_roomy else "no undo", "warn"))
        mark = "! " if any(part.proposal.warnings for part in parts) else ""
        if overlaps := {number for part in parts for number in part.overlaps}:
            named = f" {show_ranges(overlaps)}" if is_roomy and len(overlaps) < 3 else ""
            mark += f"overlaps{named} "
        return styled((mark, "warn"), extent_of(total_extent(item.proposals)))

    def _select_first_of(self, rows: Sequence[Listed]) -> None:
        """For when the selected row has gone, perhaps with the heading of its task."""
        now = {waiting.proposal.amends: number for number, waiting in self._waiting.items()}
        now |= {number: number for number in self._waiting}
        for row in rows:
            if number := next((now[number] for number in row.numbers if number in now), None):
                holders = [each for each in self.menu.items if number in each.numbers]
                self.menu.select(holders[0 if row.task else -1].identity)
                return

    def _amended(self, proposal: Proposal) -> None:
        self.ui.say(f"Your version of #{proposal.amends} waits as #{proposal.number}.", "good")


def _rows_of(task: views.Task) -> Iterator[Listed]:
    proposals = [waiting.proposal for waiting in task.waiting]
    return rows_of(f"Task {task.number}", proposals, [waiting.version for waiting in task.waiting])
