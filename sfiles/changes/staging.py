"""The waiting changes, staged: what they leave, which are stale, and which are in another's way."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sfiles.access.gate import Gate
from sfiles.base.locations import real
from sfiles.base.refusal import Refusal, reason_of
from sfiles.changes.change import Change, Phase
from sfiles.changes.proposal import Proposal, in_staging_order
from sfiles.changes.queue import Queue
from sfiles.changes.steps import Stale, digest_of_steps
from sfiles.changes.workspace import Sides, Workspace, are_unchanged

_KEPT_WORKSPACES = 8
_MOST_RIVALS = 5
_MAKE_CONTENT = (Phase.COPIES, Phase.CONTENTS)
_DRAFT = 2**62  # stands for the number that a draft does not have yet


class _Verdict(NamedTuple):
    inputs: object
    signatures: dict[Path, object]
    fault: str


class Staging:
    """Recent workspaces are kept and added to, so a hundredth proposal costs what a first does."""

    def __init__(self, gate: Gate, queue: Queue) -> None:
        self.gate = gate
        self._queue = queue
        self._lock = threading.Lock()
        self._kept: dict[tuple[int, ...], Workspace] = {}  # the least recently used first
        self._verdicts: dict[int, _Verdict] = {}

    def after(self, proposals: Sequence[Proposal]) -> Workspace:
        """The caller's own workspace with these staged. Those that do not fit are in `faults`."""
        return self._staged(proposals).fork()

    def staged(self, proposal: Proposal) -> Workspace:
        """With its parents. The steps and sides are its own. Raises Stale."""
        workspace = self._staged([*self.parents_of(proposal), proposal])
        if fault := workspace.faults.get(proposal.number):
            raise Stale(fault)
        return workspace

    def as_waiting(self, path: Path) -> tuple[bytes | None, tuple[int, ...]]:
        """A file's bytes as the waiting changes leave them, and the numbers of those changes."""
        workspace = self.after(waiting := self.writing(path))
        staged = tuple(p.number for p in waiting if p.number not in workspace.faults)
        return workspace.read(path), staged

    def writing(self, *paths: Path) -> list[Proposal]:
        """The waiting changes to these files' content, with those that they build on."""
        touching = self._touching(frozenset(paths))
        return self.with_parents([p for p in touching if p.change.phase in _MAKE_CONTENT])

    def with_parents(self, proposals: Iterable[Proposal]) -> list[Proposal]:
        numbers = set[int]().union(*((p.number, *p.parents) for p in proposals))
        return in_staging_order(p for p in self._queue.waiting if p.number in numbers)

    def parents_of(self, proposal: Proposal) -> list[Proposal]:
        """Those that still wait."""
        numbers = set(proposal.parents)
        return [other for other in self._queue.waiting if other.number in numbers]

    def why_stale(self, proposal: Proposal) -> str:
        """Empty if it could be applied now, or once its parents are. Apply looks closer still."""
        if fault := self.why_orphaned(proposal):
            return fault
        parents = self.parents_of(proposal)
        inputs = self.gate.rules.all, real(proposal.path), [parent.number for parent in parents]
        known = self._verdicts.get(proposal.number)
        if not (known and known.inputs == inputs and are_unchanged(known.signatures)):
            if len(self._verdicts) > 2 * len(self._queue.waiting):
                self._verdicts.clear()
            workspace = self._staged([*parents, proposal])
            fault = workspace.faults.get(proposal.number, "")
            known = self._verdicts[proposal.number] = _Verdict(inputs, workspace.signatures, fault)
        return known.fault

    def why_orphaned(self, proposal: Proposal) -> str:
        for number in proposal.parents:
            if (state := self._queue.state_of(number)) not in ("waiting", "applied"):
                how = "amended" if state == "replaced" else state
                return f"it builds on #{number}, which was {how}"
        return ""

    def examined(self, draft: Proposal) -> Proposal:
        """The draft with its outcome, and the waiting changes that it overlaps."""
        trial = replace(draft, number=_DRAFT)
        alone = _with(self._staged(self.parents_of(trial)), trial)
        if _DRAFT in alone.faults:
            return draft
        parents = set(draft.parents)
        rivals = [p for p in self._touching(draft.change.touches) if p.number not in parents]
        if len(rivals) > _MOST_RIVALS:  # Staged together, they show which are worth a closer look.
            together = _with(self._staged(self.with_parents([*rivals, trial])), trial)
            if _DRAFT not in together.faults:
                rivals = [rival for rival in rivals if rival.number in together.written_over]
        overlaps = (rival.number for rival in rivals if self._overlap(rival, trial))
        outcome = digest_of_steps(alone.steps)
        return replace(draft, outcome=outcome, overlaps=tuple(islice(overlaps, _MOST_RIVALS)))

    def sides_of_draft(self, change: Change, parents: tuple[int, ...]) -> list[Sides]:
        """There are none if it does not fit."""
        trial = Proposal(change, parents=parents, number=_DRAFT)
        return _with(self._staged(self.parents_of(trial)), trial).sides

    def overlaps(self) -> dict[int, tuple[int, ...]]:
        """For each waiting proposal, the waiting ones that it overlaps, earlier or later."""
        found: dict[int, tuple[int, ...]] = {p.number: () for p in self._queue.waiting}
        for later in self._queue.waiting:
            for earlier in later.overlaps:
                if earlier in found and later.number in found:
                    found[earlier] += (later.number,)
                    found[later.number] += (earlier,)
        return found

    def _overlap(self, rival: Proposal, draft: Proposal) -> bool:
        """Whether applying one would make the other stale."""
        if self.why_stale(rival):
            return False
        first, second = in_staging_order([rival, draft])
        is_ordered = rival.task == draft.task and first.change.phase != second.change.phase
        orders = [(first, second)] if is_ordered else [(first, second), (second, first)]
        parents = [p for p in self.with_parents([rival, draft]) if p.number != rival.number]
        base = self._staged(parents)
        return any(other.number in _with(_with(base, one), other).faults for one, other in orders)

    def _touching(self, paths: frozenset[Path]) -> list[Proposal]:
        touching = (p for p in self._queue.changes if not paths.isdisjoint(p.change.touches))
        return [proposal for proposal in touching if not self.why_orphaned(proposal)]

    def _staged(self, proposals: Sequence[Proposal]) -> Workspace:
        """Shared between threads, so it must only be looked at or forked."""
        numbers = tuple(proposal.number for proposal in proposals)
        with self._lock:
            starts = [known for known in self._kept if numbers[: len(known)] == known]
            start = max(starts, key=len, default=())
            workspace = self._kept.get(start)
        if not (workspace and workspace.is_current()):
            start, workspace = (), Workspace(self.gate, thorough=False)
        for proposal in proposals[len(start) :]:
            workspace = _with(workspace, proposal)
        if numbers:
            with self._lock:
                self._kept.pop(numbers, None)
                self._kept = dict([*self._kept.items(), (numbers, workspace)][-_KEPT_WORKSPACES:])
        return workspace


def stage(workspace: Workspace, proposal: Proposal) -> None:
    if proposal.lost:
        raise Stale(f"its stored content cannot be read: {proposal.lost}")
    proposal.change.stage(workspace)


def _with(base: Workspace, proposal: Proposal) -> Workspace:
    """`base` with one more change staged, or else with the reason why it does not fit."""
    workspace = base.fork(proposal.number)
    try:
        for number in base.faults.keys() & proposal.parents:
            raise Stale(base.faults[number])
        stage(workspace, proposal)
    except (Refusal, OSError) as fault:
        reason = reason_of(fault).rstrip(".")
        signatures, workspace = workspace.signatures, base.fork()
        workspace.signatures, workspace.faults = signatures, base.faults | {proposal.number: reason}
    return workspace
