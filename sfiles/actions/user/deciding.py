"""Apply, reject, keep and undo. Each takes a number, and returns a sentence or refuses."""

from dataclasses import replace

from sfiles.actions import applying, running
from sfiles.actions.context import Context
from sfiles.base.display import show_path
from sfiles.base.refusal import Refusal, why
from sfiles.changes.plans import reverse
from sfiles.changes.proposal import Launch, Proposal, State
from sfiles.changes.queue import describe_state
from sfiles.changes.steps import Stale
from sfiles.lmstudio.plugins import Installed, install, undo_install


def apply(ctx: Context, number: int) -> str:
    with ctx.lock:
        proposal = in_state(ctx, number, "waiting")
        if isinstance(proposal.change, Launch):
            return _announce(ctx, _launch(ctx, proposal, proposal.change))
        made, commit = applying.make(ctx, proposal, tell=True)
        return _announce(ctx, f"Applied {made}. {commit}")


def reject(ctx: Context, number: int, because: str = "") -> str:
    with ctx.lock:
        proposal = replace(in_state(ctx, number, "waiting"), remark=because)
        message = f"#{number} was rejected: {because}" if because else f"#{number} was rejected"
        ending = "" if message.endswith((".", "!", "?")) else "."
        applying.settle(ctx, proposal, "rejected", message + ending)
        return _announce(ctx, f"Rejected {proposal}.")


def keep(ctx: Context, number: int) -> str:
    with ctx.lock:
        if (proposal := ctx.queue.get(number)).state == "waiting":
            return f"#{number} stays waiting."
        ctx.queue.require_room()
        fresh = replace(proposal, remark="", steps=(), backup=None)
        applying.settle(ctx, fresh, "waiting", f"#{number} is waiting again.")
        return _announce(ctx, f"{proposal} is waiting again.")


def undo(ctx: Context, number: int) -> str:
    message = f"#{number} was undone."
    with ctx.lock:
        proposal = in_state(ctx, number, "applied")
        if isinstance(proposal.change, Launch):
            assert isinstance(proposal.change.receipt, Installed)
            undo_install(proposal.change.receipt, ctx.data)
            applying.settle(ctx, proposal, "undone", message)
            return _announce(ctx, f"Undid {proposal}. Restart the plugin in LM Studio.")
        try:
            steps = reverse(ctx.gate, proposal)
            _, commit = applying.perform(ctx, proposal, "undone", steps, message)
        except Stale as stale:
            raise Refusal(f"#{number} was not undone: {stale}.", _way_back(ctx, proposal)) from None
        except (Refusal, OSError) as fault:
            reason = f"{why(fault)}." if isinstance(fault, OSError) else fault.reason
            raise Refusal(f"#{number} was not undone: {reason}", "Nothing was changed.") from None
        return _announce(ctx, f"Undid {proposal}. {commit}")


def in_state(ctx: Context, number: int, state: State) -> Proposal:
    if (proposal := ctx.queue.get(number)).state != state:
        raise Refusal(f"#{number} {describe_state(proposal.state)}.")
    return proposal


def _launch(ctx: Context, proposal: Proposal, launch: Launch) -> str:
    try:
        command = running.require_still_declared(ctx, proposal)
    except Refusal as refusal:
        raise applying.stale_refusal(proposal, refusal) from None
    if command.argv:
        running.start(ctx, command)
        message = f"#{proposal.number} was approved and started."
        applying.settle(ctx, proposal, "ran", message)
        return f"Started {proposal}."
    try:
        receipt = install(ctx.gate.check(proposal.path), ctx.gate, ctx.data)
    except Refusal as refusal:
        failure = f"#{proposal.number} failed, and the installed plugin is as it was: {refusal}"
        applying.settle(ctx, proposal, "ran", failure)
        _announce(ctx, "")
        raise Refusal(failure) from None
    installed = replace(proposal, change=replace(launch, receipt=receipt))
    message = f"#{proposal.number} was applied. {receipt.summary()}"
    applying.settle(ctx, installed, "applied", message, receipt.kept_in(ctx.data))
    return message


def _way_back(ctx: Context, proposal: Proposal) -> str:
    latest = ctx.queue.applied_to(proposal.path)[:1]
    later = "".join(f" Undo #{p.number} first." for p in latest if p.number != proposal.number)
    backup = f" The earlier version is in {show_path(proposal.backup)}" if proposal.backup else ""
    return f"Nothing was changed.{later}{backup}"


def _announce(ctx: Context, sentence: str) -> str:
    ctx.changelog.flush()
    ctx.events.publish("decision", sentence.strip())
    return sentence.strip()
