"""Apply, reject, keep and undo. Each returns a sentence or refuses.

Each takes one number, or several from one task, and decides all of them or none.
"""

from collections.abc import Sequence
from dataclasses import replace
from threading import RLock
from typing import Protocol

from sfiles.actions.applying import Applier
from sfiles.actions.model.submitting import Proposals
from sfiles.base.refusal import Refusal
from sfiles.changes.proposal import Proposal, State, described, name_of, show_ranges
from sfiles.changes.queue import Queue


class Uses(Protocol):
    lock: RLock
    queue: Queue
    applier: Applier
    proposals: Proposals


def apply(parts: Uses, *numbers: int) -> str:
    with parts.lock:
        proposals = _in_state(parts, numbers, "waiting")
        return parts.applier.announce(parts.proposals.applier_of(proposals[0]).apply(proposals))


def reject(parts: Uses, *numbers: int, because: str = "") -> str:
    with parts.lock:
        proposals = [replace(p, remark=because) for p in _in_state(parts, numbers, "waiting")]
        news = f"{name_of(proposals)} was rejected" + (f": {because}" if because else "")
        ending = "" if news.endswith((".", "!", "?")) else "."
        parts.applier.settle(proposals, "rejected", news + ending)
        return parts.applier.announce(f"Rejected {described(proposals)}.")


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
        kept = described(fresh)
        return parts.applier.announce(f"{kept[0].upper()}{kept[1:]} is waiting again.")


def undo(parts: Uses, *numbers: int) -> str:
    with parts.lock:
        proposals = _in_state(parts, numbers, "applied")
        return parts.applier.announce(parts.proposals.applier_of(proposals[0]).undo(proposals))


def _in_state(parts: Uses, numbers: Sequence[int], state: State) -> list[Proposal]:
    proposals = [parts.queue.in_state(number, state) for number in sorted(set(numbers))]
    if len({proposal.task for proposal in proposals}) != 1:
        raise Refusal(f"{show_ranges(numbers)} are not one task.")
    return proposals
