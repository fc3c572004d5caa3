"""Apply, reject, keep and undo. Each takes a number, and returns a sentence or refuses."""

from dataclasses import replace
from threading import RLock
from typing import Protocol

from sfiles.access.gate import Gate
from sfiles.actions.applying import Applier, stale_refusal
from sfiles.actions.running import Launcher
from sfiles.base.display import show_path
from sfiles.base.events import Events
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal, why
from sfiles.changes.changelog import Changelog
from sfiles.changes.plans import reverse
from sfiles.changes.proposal import Launch, Proposal, State
from sfiles.changes.queue import Queue, describe_state
from sfiles.changes.steps import Stale
from sfiles.lmstudio.plugins import Installed, install, undo_install


class Uses(Protocol):
    lock: RLock
    data: DataFolder
    gate: Gate
    queue: Queue
    applier: Applier
    launcher: Launcher
    changelog: Changelog
    events: Events


def apply(parts: Uses, number: int) -> str:
    with parts.lock:
        proposal = in_state(parts.queue, number, "waiting")
        if isinstance(proposal.change, Launch):
            return _announce(parts, _launch(parts, proposal, proposal.change))
        made, commit = parts.applier.make(proposal, tell=True)
        return _announce(parts, f"Applied {made}. {commit}")


def reject(parts: Uses, number: int, because: str = "") -> str:
    with parts.lock:
        proposal = replace(in_state(parts.queue, number, "waiting"), remark=because)
        message = f"#{number} was rejected: {because}" if because else f"#{number} was rejected"
        ending = "" if message.endswith((".", "!", "?")) else "."
        parts.applier.settle(proposal, "rejected", message + ending)
        return _announce(parts, f"Rejected {proposal}.")


def keep(parts: Uses, number: int) -> str:
    with parts.lock:
        if (proposal := parts.queue.get(number)).state == "waiting":
            return f"#{number} stays waiting."
        parts.queue.require_room()
        fresh = replace(proposal, remark="", steps=(), backup=None)
        parts.applier.settle(fresh, "waiting", f"#{number} is waiting again.")
        return _announce(parts, f"{proposal} is waiting again.")


def undo(parts: Uses, number: int) -> str:
    message = f"#{number} was undone."
    with parts.lock:
        proposal = in_state(parts.queue, number, "applied")
        if isinstance(proposal.change, Launch):
            assert isinstance(proposal.change.receipt, Installed)
            undo_install(proposal.change.receipt, parts.data)
            parts.applier.settle(proposal, "undone", message)
            return _announce(parts, f"Undid {proposal}. Restart the plugin in LM Studio.")
        try:
            steps = reverse(parts.gate, proposal)
            _, commit = parts.applier.perform(proposal, "undone", steps, message)
        except Stale as stale:
            raise Refusal(
                f"#{number} was not undone: {stale}.", _way_back(parts, proposal)
            ) from None
        except (Refusal, OSError) as fault:
            reason = f"{why(fault)}." if isinstance(fault, OSError) else fault.reason
            raise Refusal(f"#{number} was not undone: {reason}", "Nothing was changed.") from None
        return _announce(parts, f"Undid {proposal}. {commit}")


def in_state(queue: Queue, number: int, state: State) -> Proposal:
    if (proposal := queue.get(number)).state != state:
        raise Refusal(f"#{number} {describe_state(proposal.state)}.")
    return proposal


def _launch(parts: Uses, proposal: Proposal, launch: Launch) -> str:
    try:
        command = parts.launcher.require_still_declared(proposal)
    except Refusal as refusal:
        raise stale_refusal(proposal, refusal) from None
    if command.argv:
        parts.launcher.start(command)
        message = f"#{proposal.number} was approved and started."
        parts.applier.settle(proposal, "ran", message)
        return f"Started {proposal}."
    try:
        receipt = install(parts.gate.check(proposal.path), parts.gate, parts.data)
    except Refusal as refusal:
        failure = f"#{proposal.number} failed, and the installed plugin is as it was: {refusal}"
        parts.applier.settle(proposal, "ran", failure)
        _announce(parts, "")
        raise Refusal(failure) from None
    installed = replace(proposal, change=replace(launch, receipt=receipt))
    message = f"#{proposal.number} was applied. {receipt.summary()}"
    parts.applier.settle(installed, "applied", message, receipt.kept_in(parts.data))
    return message


def _way_back(parts: Uses, proposal: Proposal) -> str:
    latest = parts.queue.applied_to(proposal.path)[:1]
    later = "".join(f" Undo #{p.number} first." for p in latest if p.number != proposal.number)
    backup = f" The earlier version is in {show_path(proposal.backup)}" if proposal.backup else ""
    return f"Nothing was changed.{later}{backup}"


def _announce(parts: Uses, sentence: str) -> str:
    parts.changelog.flush()
    parts.events.publish("decision", sentence.strip())
    return sentence.strip()
