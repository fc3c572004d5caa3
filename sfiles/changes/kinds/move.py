"""Moving and renaming files and folders."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.base.display import counted, show_path
from sfiles.base.records import stored
from sfiles.changes import trees
from sfiles.changes.change import Phase
from sfiles.changes.proposal import Proposal
from sfiles.changes.workspace import Workspace
from sfiles.documents.writing.names import require_no_conversion


@stored("Move", "path entries tops")
@dataclass(frozen=True)
class Move(trees.Transfer):
    kind = "move"
    phase = Phase.REMOVALS

    @property
    def subject(self) -> str:
        count = len(self.sources)
        moved = show_path(self.sources[0]) if count == 1 else counted(count, "item")
        return f"{moved} to {show_path(self.path)}"

    @cached_property
    def touches(self) -> frozenset[Path]:
        return frozenset(path for entry in self.entries for path in (entry.source, entry.path))

    def stage(self, workspace: Workspace) -> None:
        tops = set(self.tops)
        starts = [index for index, entry in enumerate(self.entries) if entry.source in tops]
        for start, end in zip(starts, [*starts[1:], None], strict=True):
            trees.require_same_tree(workspace, self.entries[start:end])
            _move(workspace, self.entries[start].source, self.entries[start].path)


def _move(workspace: Workspace, source: Path, target: Path) -> None:
    landing = next(folder for folder in target.parents if folder.exists())
    if landing.stat().st_dev == source.parent.stat().st_dev:
        workspace.rename(source, target)
        return
    tree = list(workspace.tree(source))
    for path, content in tree:
        workspace.create(target / path.relative_to(source), content, path)
    for path, _ in reversed(tree):
        workspace.remove(path)


def draft_move(
    gate: Gate, pairs: Sequence[tuple[Checked, Path]], destination: Path, left_out: list[Path]
) -> Proposal:
    """Each pair is a source and its new path."""
    moved = [
        (path, target / path.relative_to(source.path))
        for source, target in pairs
        for path in trees.removable(gate, source)
    ]
    for path, target in moved:
        gate.check(target, write=True, like=path)
        require_no_conversion(path, target)
    change = Move(destination, trees.entries_of(moved), tuple(source.path for source, _ in pairs))
    return Proposal(change, change.extent, notes=trees.left_out_notes(left_out))
