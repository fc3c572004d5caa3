"""Puts a draft in the queue, applies it if it is a note or auto-apply may, and words the reply."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import within
from sfiles.actions.applying import Applier
from sfiles.actions.approved_runs import RunApplier
from sfiles.actions.auto import AutoSwitch
from sfiles.actions.memory import FULL, Memory
from sfiles.actions.tool_groups import granted_projects
from sfiles.base.display import one_line, shortened, show_numbers
from sfiles.base.events import Events
from sfiles.base.refusal import Refusal
from sfiles.changes.autoapply import why_it_must_wait
from sfiles.changes.proposal import Launch, Proposal, State, show_ranges
from sfiles.changes.queue import Queue
from sfiles.changes.staging import Staging
from sfiles.changes.steps import FOLDER

if TYPE_CHECKING:
    from sfiles.actions.model.call import Call, Reply

_RECENT = 20
_LONGEST_WHY = 200
_PATIENCE_SECONDS = 3.0
WAIT = "Success. Tell the user that the change is ready for them to approve."


@dataclass(eq=False, repr=False)
class Proposals:
    gate: Gate
    queue: Queue
    staging: Staging
    applier: Applier
    runs: RunApplier
    auto: AutoSwitch
    memory: Memory
    events: Events
    # Held while drafting. It is not the applier's lock, which a long copy holds for minutes.
    lock: RLock = field(default_factory=RLock)

    def applier_of(self, proposal: Proposal) -> Applier | RunApplier:
        return self.runs if proposal.launch else self.applier

    def why_stale(self, proposal: Proposal) -> str:
        return self.applier_of(proposal).why_stale(proposal)

    def repeat_of(self, call: Call) -> Reply | None:
        """The answer to a call that was made before and still waits, or has just been applied."""
        from sfiles.actions.model.call import Reply

        for proposal in self.queue.waiting:
            if proposal.request == call.digest and not self.why_stale(proposal):
                return already_waiting(proposal)
        for proposal in self.queue.decided(_RECENT):
            is_repeat = proposal.request == call.digest and proposal.state == "applied"
            if is_repeat and proposal.change.is_made(self.staging.after([])):
                return Reply(f"Proposal #{proposal.number} has already made this change. Go on.")
        return None

    def require_not_pending(self, missing: Checked) -> None:
        """Explains a path that is missing only because the change that makes it still waits."""
        for proposal in self.queue.changes:
            if missing.path in proposal.change.touches and not self.why_stale(proposal):
                raise Refusal(
                    f"{missing} is not made yet: #{proposal.number} still waits for the user.",
                    "Call list_proposals with wait=true, then send this again.",
                )

    def will_be_folder(self, path: Path) -> bool:
        return any(
            path in proposal.path.parents
            or (path == proposal.path and self.staging.after([proposal]).content(path) == FOLDER)
            for proposal in self.queue.changes
        )

    def submit(self, call: Call, draft: Proposal, remark: str = "") -> Reply:
        with self.lock:
            self.queue.require_room()
            draft = self._examined(_as_called(call, draft))
            if twin := self._waiting_twin(draft):
                return already_waiting(twin)
            proposal = self.queue.add(draft)
        outcome = self._save_note(proposal) or self._auto_apply(proposal)
        return self._reply(proposal, remark, outcome)

    def ask_to_run(self, call: Call, launch: Launch, remark: str = "") -> Reply:
        with self.lock:
            self.queue.require_room()
            draft = _as_called(call, Proposal(launch))
            if twin := self._waiting_twin(draft):
                return already_waiting(twin)
            return self._reply(self.queue.add(draft), remark)

    def withdraw(self, numbers: list[int]) -> str:
        with self._deciding():
            proposals = [self.queue.in_state(number, "waiting") for number in numbers]
            if own := [proposal.number for proposal in proposals if proposal.amends]:
                raise Refusal(f"{show_numbers(own)} is the user's own version.", "Leave it.")
            self.applier.settle(proposals, "withdrawn", "")
        self.events.publish("proposal", f"The model withdrew {show_ranges(numbers)}.")
        return f"Withdrew {show_ranges(numbers)}."

    @contextmanager
    def _deciding(self) -> Iterator[None]:
        """The model's side never waits long for a change that is being made."""
        if not self.applier.lock.acquire(timeout=_PATIENCE_SECONDS):
            raise Refusal("Another change is being made just now.", "Try again in a minute.")
        try:
            yield
        finally:
            self.applier.lock.release()

    def _waiting_twin(self, draft: Proposal) -> Proposal | None:
        same = (other for other in self.queue.waiting if other.is_same_as(draft))
        return next((other for other in same if not self.why_stale(other)), None)

    def _reply(self, proposal: Proposal, remark: str, outcome: str = "") -> Reply:
        from sfiles.actions.model.call import Reply

        if is_waiting := self.queue.state_of(proposal.number) == "waiting":
            self.events.publish("proposal", f"Proposed {proposal}")
        return Reply(proposal_reply(proposal, remark, outcome, is_waiting))

    def _examined(self, draft: Proposal) -> Proposal:
        draft = self.staging.examined(replace(draft, task=self.queue.task_to_join(draft.why)))
        if rejected := self._decided_before(draft, "rejected"):
            warning = f"The user rejected this same change as #{rejected.number}."
            return replace(draft, warnings=(*draft.warnings, warning))
        return draft

    def _decided_before(self, draft: Proposal, state: State) -> Proposal | None:
        decided = (p for p in self.queue.decided(_RECENT) if p.state == state)
        return next((p for p in decided if p.request == draft.request or p.is_same_as(draft)), None)

    def _save_note(self, proposal: Proposal) -> str:
        """Empty unless all that it does is write notes in the memory folder."""
        if not proposal.change.is_text or not self.memory.folder():
            return ""
        try:
            steps = self.staging.staged(proposal).steps
            if not (folder := self.memory.holding(steps)):
                return ""
            with self._deciding():
                if reason := self._why_it_must_wait(proposal, folder):
                    return f"It is not saved yet: {reason}."
                if not self.memory.has_room_for(steps):
                    return f"It is not saved yet: {FULL}."
                commit = self._apply_at_once(proposal)
        except Refusal as refusal:
            return f"It is not saved yet: {refusal.reason}"
        self.events.publish("decision", f"Saved in memory: {proposal}. {commit}".strip())
        return "It is now saved in your memory, and needs no approval."

    def _apply_at_once(self, proposal: Proposal) -> str:
        proposal = self.queue.in_state(proposal.number, "waiting")
        return self.applier.make([replace(proposal, is_automatic=True)])

    def _auto_apply(self, proposal: Proposal) -> str:
        if not self.auto.covering(proposal.path):
            return ""
        grant = next(root for root in self.gate.rules.roots if within(proposal.path, root))
        try:
            if reason := self._why_it_must_wait(proposal, grant):
                return f"Auto-apply left it: {reason}."
            with self._deciding():
                if not self.auto.covering(proposal.path):
                    return ""
                commit = self._apply_at_once(proposal)
                self.auto.count_one()
        except Refusal as refusal:
            return f"Auto-apply left it: {refusal.reason}"
        self.events.publish("decision", f"Auto-applied {proposal}. {commit}".strip())
        return "It was applied at once, as auto-apply is on."

    def _why_it_must_wait(self, proposal: Proposal, grant: Path) -> str:
        from sfiles.checks.makefile import included_by_make

        if undone := self._decided_before(proposal, "undone"):
            return f"the user undid this same change as #{undone.number}"
        included = [
            name for p in granted_projects(self.gate) for name in included_by_make(self.gate, p)
        ]
        return why_it_must_wait(proposal, self.staging.staged(proposal).steps, grant, included)


def _as_called(call: Call, draft: Proposal) -> Proposal:
    return replace(
        draft,
        request=call.digest,
        why=shortened(one_line(" ".join(call.why.split())), _LONGEST_WHY),
        notes=call.notes + draft.notes,
        warnings=draft.warnings + call.warnings,
        hold=call.hold,
    )


def proposal_reply(proposal: Proposal, remark: str, outcome: str, is_waiting: bool) -> str:
    lines = [f"Proposal {proposal}.", *proposal.notes, remark]
    if proposal.parents:
        lines.append(f"It builds on {show_ranges(proposal.parents)}.")
    if proposal.overlaps:
        lines.append(
            f"It overlaps {show_numbers(proposal.overlaps)}: applying one can make the other stale."
            f" Only if this replaces #{proposal.overlaps[0]},"
            f' call list_proposals with withdraw="{proposal.overlaps[0]}".'
        )
    lines += [f"Warning: {warning}" for warning in proposal.warnings]
    lines += [outcome, WAIT if is_waiting else ""]
    return "\n".join(filter(None, lines))


def already_waiting(proposal: Proposal) -> Reply:
    from sfiles.actions.model.call import Reply

    return Reply(f"Proposal #{proposal.number} is this same one and still waits. {WAIT}")
