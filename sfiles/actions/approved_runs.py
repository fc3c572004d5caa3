"""What deciding means for a run: starting its command, or installing a plugin and undoing that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sfiles.access.gate import Gate
from sfiles.actions.applying import Applier, stale_refusal
from sfiles.actions.running import Launcher
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.changes.proposal import Launch, Proposal
from sfiles.checks.runs import Run
from sfiles.lmstudio.plugins import Installed, install, undo_install


@dataclass(eq=False, repr=False)
class RunApplier:
    """Answers for a run as `Applier` does for a change. A run is always a task of its own."""

    data: DataFolder
    gate: Gate
    launcher: Launcher
    applier: Applier

    def why_stale(self, proposal: Proposal) -> str:
        try:
            self.launcher.require_still_declared(_launch_of(proposal))
        except Refusal as refusal:
            return refusal.reason.rstrip(".")
        return ""

    def apply(self, proposals: Sequence[Proposal]) -> str:
        (proposal,) = proposals
        try:
            command = self.launcher.require_still_declared(_launch_of(proposal))
        except Refusal as refusal:
            raise stale_refusal(proposals, refusal) from None
        if not command.argv:
            return self._install(proposal)
        self.launcher.start(command)
        self.applier.settle(proposals, "ran", f"#{proposal.number} was approved and started.")
        return f"Started {proposal}."

    def undo(self, proposals: Sequence[Proposal]) -> str:
        (proposal,) = proposals
        receipt = _launch_of(proposal).receipt
        assert isinstance(receipt, Installed)
        undo_install(receipt, self.data)
        self.applier.settle(proposals, "undone", f"#{proposal.number} was undone.")
        return f"Undid {proposal}. Restart the plugin in LM Studio."

    def run_of(self, proposal: Proposal) -> Run | None:
        """A run starts just before its approval is recorded."""
        if proposal.state != "ran":
            return None
        command = _launch_of(proposal).command
        same = (run for run in self.launcher.runner.runs() if run.command == command)
        return next((run for run in same if run.started <= proposal.decided_at), None)

    def _install(self, proposal: Proposal) -> str:
        try:
            receipt = install(self.gate.check(proposal.path), self.gate, self.data)
        except Refusal as fault:
            failure = f"#{proposal.number} failed, and the installed plugin is as it was: {fault}"
            self.applier.settle([proposal], "ran", failure)
            self.applier.announce("")
            raise Refusal(failure) from None
        installed = replace(proposal, proposed=replace(_launch_of(proposal), receipt=receipt))
        message = f"#{proposal.number} was applied. {receipt.summary()}"
        self.applier.settle([installed], "applied", message, [receipt.kept_in(self.data)])
        return message


def _launch_of(proposal: Proposal) -> Launch:
    assert isinstance(proposal.proposed, Launch)
    return proposal.proposed
