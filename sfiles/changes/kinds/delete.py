"""Deleting a file or a folder."""

from collections.abc import Sequence

from sfiles.access.gate import Checked, Gate
from sfiles.base.display import show_path
from sfiles.base.records import stored
from sfiles.changes import trees
from sfiles.changes.change import Phase, Shown
from sfiles.changes.proposal import Proposal
from sfiles.changes.steps import Stale
from sfiles.changes.workspace import Sides, Workspace


@stored("Delete", "path entries")
class Delete(trees.TreeChange):
    kind = "delete"
    phase = Phase.REMOVALS

    def stage(self, workspace: Workspace) -> None:
        trees.require_same_tree(workspace, self.entries)
        doomed = [path for path, _ in workspace.tree(self.path)]
        if not self.touches.issuperset(doomed):
            raise Stale(f"another change puts files into {show_path(self.path)}")
        for path in reversed(doomed):
            workspace.remove(path)

    def show(self, sides: Sequence[Sides]) -> Shown:
        rows = ((show_path(entry.source), entry.size) for entry in self.entries)
        return Shown(table=(("Deletes", "Size"), *rows))


def draft_delete(gate: Gate, doomed: Checked) -> Proposal:
    entries = trees.entries_of([(path, None) for path in trees.removable(gate, doomed)])
    change = Delete(doomed.path, entries)
    return Proposal(change, change.extent)
