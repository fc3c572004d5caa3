"""Puts a draft in the queue, applies it if auto-apply may, and words the reply."""

from dataclasses import dataclass, replace
from threading import RLock

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import within
from sfiles.actions.applying import Applier
from sfiles.actions.auto import AutoSwitch
from sfiles.actions.model.call import Call, Reply
from sfiles.actions.running import Launcher
from sfiles.actions.tool_groups import granted_projects
from sfiles.base.display import show_numbers
from sfiles.base.events import Events
from sfiles.base.refusal import Refusal
from sfiles.changes.autoapply import why_it_must_wait
from sfiles.changes.preview import Previews
from sfiles.changes.proposal import Proposal
from sfiles.changes.queue import Queue
from sfiles.checks.makefile import included_by_make

_RECENT = 20
_WAIT = "Success. Tell the user that the change is ready for them to approve."


@dataclass(frozen=True)
class Proposals:
    lock: RLock
    gate: Gate
    queue: Queue
    previews: Previews
    launcher: Launcher
    applier: Applier
    auto: AutoSwitch
    events: Events

    def why_stale(self, proposal: Proposal) -> str:
        if (reason := self.previews.why_stale(proposal)) or proposal.kind != "run":
            return reason
        try:
            self.launcher.require_still_declared(proposal)
        except Refusal as refusal:
            return refusal.reason.rstrip(".")
        return ""

    def repeat_of(self, call: Call) -> Reply | None:
        """The answer to a call that was made before and still waits."""
        for proposal in self.queue.waiting:
            if proposal.request == call.digest and not self.why_stale(proposal):
                return already_waiting(proposal)
        return None

    def recently(self, call: Call, state: str) -> Proposal | None:
        """The proposal that this same call made a short while ago, if it ended in `state`."""
        decided = self.queue.decided(_RECENT)
        return next((p for p in decided if p.request == call.digest and p.state == state), None)

    def require_not_pending(self, missing: Checked) -> None:
        """Explains a path that is missing only because the change that makes it still waits."""
        for proposal in self.queue.waiting:
            if proposal.kind not in ("run", "delete", "edit") and within(
                missing.path, proposal.path
            ):
                raise Refusal(
                    f"{missing} is not made yet: #{proposal.number} still waits for the user.",
                    "Call list_proposals with wait=true, then send this again.",
                )

    def submit(self, call: Call, draft: Proposal, remark: str = "") -> Reply:
        with self.lock:
            for other in self.queue.waiting:
                is_same = (other.path, other.change) == (draft.path, draft.change)
                if is_same and not self.why_stale(other):
                    return already_waiting(other)
            self.queue.require_room()
            warnings = draft.warnings + call.warnings
            draft = replace(draft, notes=call.notes + draft.notes)
            if draft.kind != "run" and (rejected := self._decided_before(call, draft, "rejected")):
                warnings += (f"The user rejected this same change as #{rejected.number}.",)
            proposal = self.queue.add(replace(draft, request=call.digest, warnings=warnings))
            outcome = self._auto_apply(call, proposal)
            if is_waiting := any(other.number == proposal.number for other in self.queue.waiting):
                self.events.publish("proposal", f"Proposed {proposal}")
        lines = [f"Proposal {proposal}.", *proposal.notes, remark]
        if proposal.parents:
            lines.append(f"It builds on {show_numbers(proposal.parents)}.")
        lines += [f"Warning: {warning}" for warning in proposal.warnings]
        lines += [outcome, _WAIT if is_waiting else ""]
        return Reply("\n".join(filter(None, lines)))

    def _decided_before(self, call: Call, draft: Proposal, state: str) -> Proposal | None:
        decided = [p for p in self.queue.decided(_RECENT) if p.state == state]
        same_call = (p for p in decided if p.request == call.digest)
        same_change = (p for p in decided if (p.path, p.change) == (draft.path, draft.change))
        return next(same_call, None) or next(same_change, None)

    def _auto_apply(self, call: Call, proposal: Proposal) -> str:
        if proposal.kind == "run" or not (automatic := self.auto.covering(proposal.path)):
            return ""
        grant = next(root for root in self.gate.rules.roots if within(proposal.path, root))
        if undone := self._decided_before(call, proposal, "undone"):
            return f"Auto-apply left it: the user undid this same change as #{undone.number}."
        included = [
            name for p in granted_projects(self.gate) for name in included_by_make(self.gate, p)
        ]
        if reason := call.hold or why_it_must_wait(proposal, grant, included):
            return f"Auto-apply left it: {reason}."
        try:
            made, commit = self.applier.make(proposal, tell=False)
        except Refusal as refusal:
            return f"Auto-apply left it: {refusal.reason}"
        self.auto.keep(replace(automatic, used=automatic.used + 1))
        self.events.publish("decision", f"Auto-applied {made}. {commit}".strip())
        return "It was applied at once, as auto-apply is on."


def already_waiting(proposal: Proposal) -> Reply:
    return Reply(f"Proposal #{proposal.number} is this same one and still waits. {_WAIT}")
