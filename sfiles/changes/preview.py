"""What a proposal would do, or did, for a person to look at."""

from contextlib import suppress
from typing import NamedTuple

from sfiles.base.refusal import Refusal
from sfiles.changes.change import Shown
from sfiles.changes.proposal import Proposal
from sfiles.changes.staging import Staging
from sfiles.changes.undo import sides_as_applied
from sfiles.changes.workspace import Sides


class Preview(NamedTuple):
    proposal: Proposal
    shown: Shown
    stale: str = ""
    waits_for: tuple[int, ...] = ()
    overlaps: tuple[int, ...] = ()


def preview_of(staging: Staging, proposal: Proposal, stale: str = "") -> Preview:
    shown = proposal.proposed.show(sides_of(staging, proposal))
    if proposal.state != "waiting":
        return Preview(proposal, shown)
    waits_for = tuple(parent.number for parent in staging.parents_of(proposal))
    return Preview(proposal, shown, stale, waits_for, staging.overlaps().get(proposal.number, ()))


def sides_of(staging: Staging, proposal: Proposal) -> list[Sides]:
    """Each file that it writes, before and after. There are none if the files have moved on."""
    with suppress(Refusal, OSError):
        if proposal.steps:
            return sides_as_applied(staging.gate, proposal)
        if proposal.paths:
            return staging.staged(proposal).sides
    return []
