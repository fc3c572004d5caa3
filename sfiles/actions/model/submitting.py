"""Puts a draft in the queue, applies it if auto-apply may, and words the reply."""

from dataclasses import replace

from sfiles.access.gate import Checked
from sfiles.access.paths import within
from sfiles.actions import applying, auto, tool_groups, views
from sfiles.actions.context import Context
from sfiles.actions.model.call import Call, Reply
from sfiles.base.display import show_numbers
from sfiles.base.refusal import Refusal
from sfiles.changes.autoapply import why_it_must_wait
from sfiles.changes.proposal import Proposal
from sfiles.checks.makefile import included_by_make

_RECENT = 20
_WAIT = "Call list_proposals with wait=true to hear the decision, or go on."


def repeat_of(call: Call) -> Reply | None:
    """The answer to a call that was made before and still waits."""
    for proposal in call.ctx.queue.waiting:
        if proposal.request == call.digest and not views.why_stale(call.ctx, proposal):
            return already_waiting(proposal)
    return None


def recently(call: Call, state: str) -> Proposal | None:
    """The proposal that this same call made a short while ago, if it ended in `state`."""
    decided = call.ctx.queue.decided(_RECENT)
    return next((p for p in decided if p.request == call.digest and p.state == state), None)


def require_not_pending(ctx: Context, missing: Checked) -> None:
    """Explains a path that is missing only because the change that makes it still waits."""
    for proposal in ctx.queue.waiting:
        if proposal.kind not in ("run", "delete", "edit") and within(missing.path, proposal.path):
            raise Refusal(
                f"{missing} is not made yet: #{proposal.number} still waits for the user.",
                "Call list_proposals with wait=true, then send this again.",
            )


def submit(call: Call, draft: Proposal, remark: str = "") -> Reply:
    ctx = call.ctx
    with ctx.lock:
        for other in ctx.queue.waiting:
            is_same = (other.path, other.change) == (draft.path, draft.change)
            if is_same and not views.why_stale(ctx, other):
                return already_waiting(other)
        ctx.queue.require_room()
        warnings = draft.warnings
        if draft.kind != "run" and (rejected := _decided_before(call, draft, "rejected")):
            warnings += (f"The user rejected this same change as #{rejected.number}.",)
        proposal = ctx.queue.add(replace(draft, request=call.digest, warnings=warnings))
        outcome = _auto_apply(call, proposal)
        if is_waiting := any(other.number == proposal.number for other in ctx.queue.waiting):
            ctx.events.publish("proposal", f"Proposed {proposal}")
    lines = [f"Proposal {proposal}.", *proposal.notes, remark]
    lines += [f"It builds on {show_numbers(proposal.parents)}."] * bool(proposal.parents)
    lines += [f"Warning: {warning}" for warning in proposal.warnings]
    lines += [outcome, f"Not done yet: it waits for the user. {_WAIT}" if is_waiting else ""]
    return Reply("\n".join(filter(None, lines)))


def _decided_before(call: Call, draft: Proposal, state: str) -> Proposal | None:
    decided = [p for p in call.ctx.queue.decided(_RECENT) if p.state == state]
    same_call = (p for p in decided if p.request == call.digest)
    same_change = (p for p in decided if (p.path, p.change) == (draft.path, draft.change))
    return next(same_call, None) or next(same_change, None)


def already_waiting(proposal: Proposal) -> Reply:
    return Reply(f"Proposal #{proposal.number} is this same one and still waits. {_WAIT}")


def _auto_apply(call: Call, proposal: Proposal) -> str:
    ctx = call.ctx
    if proposal.kind == "run" or not (automatic := auto.covering(ctx, proposal.path)):
        return ""
    grant = next(root for root in ctx.gate.rules.roots if within(proposal.path, root))
    if undone := _decided_before(call, proposal, "undone"):
        return f"Auto-apply left it: the user undid this same change as #{undone.number}."
    included = [name for p in tool_groups.projects(ctx) for name in included_by_make(ctx.gate, p)]
    if reason := why_it_must_wait(proposal, grant, included):
        return f"Auto-apply left it: {reason}."
    try:
        made, commit = applying.make(ctx, proposal, tell=False)
    except Refusal as refusal:
        return f"Auto-apply left it: {refusal.reason}"
    auto.keep(ctx, replace(automatic, used=automatic.used + 1))
    ctx.events.publish("decision", f"Auto-applied {made}. {commit}".strip())
    return "It was applied at once, as auto-apply is on."
