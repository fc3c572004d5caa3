"""Apply, reject, keep and undo. Each returns a sentence or refuses.

Each takes one number, or several from one task, and decides all of them or none.
"""

from collections.abc import Sequence
from dataclasses import replace
from threading import RLock
from typing import Protocol

from sfiles.access.gate import Gate
from sfiles.actions.applying import Applier, stale_refusal
from sfiles.actions.running import Launcher
from sfiles.base.events import Events
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.changes.changelog import Changelog
from sfiles.changes.proposal import Launch, Proposal, State, name_of, show_ranges, total_extent
from sfiles.changes.queue import Queue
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


def apply(parts: Uses, *numbers: int) -> str:
    with parts.lock:
        proposals = _in_state(parts, numbers, "waiting")
        if launch := proposals[0].launch:
            return _announce(parts, _launch(parts, proposals[0], launch))
        commit = parts.applier.apply(proposals)
        return _announce(parts, f"Applied {_described(proposals)}. {commit}")


def reject(parts: Uses, *numbers: int, because: str = "") -> str:
    with parts.lock:
        proposals = [replace(p, remark=because) for p in _in_state(parts, numbers, "waiting")]
        news = f"{name_of(proposals)} was rejected" + (f": {because}" if because else "")
        ending = "" if news.endswith((".", "!", "?")) else "."
        parts.applier.settle(proposals, "rejected", news + ending)
        return _announce(parts, f"Rejected {_described(proposals)}.")


def keep(parts: Uses, *numbers: int) -> str:
    with parts.lock:
        proposals = [parts.queue.get(number) for number in numbers]
        fresh = [
            replace(proposal, remark="", steps=(), backup=None, is_automatic=False)
            for proposal in proposals
            if proposal.state != "waiting"
        ]
        if not fresh:
            return f"{name_of(proposals)} stays waiting."
        parts.queue.require_room(len(fresh))
        parts.applier.settle(fresh, "waiting", f"{name_of(fresh)} is waiting again.")
        described = _described(fresh)
        return _announce(parts, f"{described[0].upper()}{described[1:]} is waiting again.")


def undo(parts: Uses, *numbers: int) -> str:
    with parts.lock:
        proposals = _in_state(parts, numbers, "applied")
        if launch := proposals[0].launch:
            assert isinstance(launch.receipt, Installed)
            undo_install(launch.receipt, parts.data)
            parts.applier.settle(proposals, "undone", f"{name_of(proposals)} was undone.")
            return _announce(parts, f"Undid {proposals[0]}. Restart the plugin in LM Studio.")
        commit = parts.applier.undo(proposals)
        return _announce(parts, f"Undid {_described(proposals)}. {commit}")


def _in_state(parts: Uses, numbers: Sequence[int], state: State) -> list[Proposal]:
    proposals = [parts.queue.in_state(number, state) for number in sorted(set(numbers))]
    if len({proposal.task for proposal in proposals}) != 1:
        raise Refusal(f"{show_ranges(numbers)} are not one task.")
    return proposals


def _described(proposals: Sequence[Proposal]) -> str:
    if len(proposals) == 1:
        return str(proposals[0])
    numbers = show_ranges(proposal.number for proposal in proposals)
    return f"task {proposals[0].task} ({numbers}; {total_extent(proposals)})"


def _launch(parts: Uses, proposal: Proposal, launch: Launch) -> str:
    try:
        command = parts.launcher.require_still_declared(launch)
    except Refusal as refusal:
        raise stale_refusal([proposal], refusal) from None
    if command.argv:
        parts.launcher.start(command)
        message = f"#{proposal.number} was approved and started."
        parts.applier.settle([proposal], "ran", message)
        return f"Started {proposal}."
    try:
        receipt = install(parts.gate.check(proposal.path), parts.gate, parts.data)
    except Refusal as refusal:
        failure = f"#{proposal.number} failed, and the installed plugin is as it was: {refusal}"
        parts.applier.settle([proposal], "ran", failure)
        _announce(parts, "")
        raise Refusal(failure) from None
    installed = replace(proposal, proposed=replace(launch, receipt=receipt))
    message = f"#{proposal.number} was applied. {receipt.summary()}"
    parts.applier.settle([installed], "applied", message, [receipt.kept_in(parts.data)])
    return message


def _announce(parts: Uses, sentence: str) -> str:
    parts.changelog.flush()
    parts.events.publish("decision", sentence.strip())
    return sentence.strip()
