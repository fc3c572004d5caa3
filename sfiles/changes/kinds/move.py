"""Moving and renaming files and folders."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.base.display import counted, show_path
from sfiles.base.records import stored
from sfiles.base.refusal import Refusal
from sfiles.changes import trees
from sfiles.changes.change import Phase
from sfiles.changes.proposal import Proposal
from sfiles.changes.steps import is_recasing
from sfiles.changes.workspace import Workspace


@stored("Move", "path entries tops")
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
    tops, targets = {source.path for source, _ in pairs}, set()
    for source, target in pairs:
        if not is_recasing(source.path, target):
            if source.path == target:
                raise Refusal(f"{source} is already there.", "Tell the user.")
            if source.path in target.parents:
                raise Refusal(f"{source} cannot be moved into itself.", "Send another destination.")
            trees.require_vacant(gate.check(target, write=True, like=source.path))
        if target in targets:
            raise Refusal(f"Two sources are named {target.name}.", "Move them in separate calls.")
        if not tops.isdisjoint(source.path.parents):
            raise Refusal(f"{source} is inside another source.", "Send only one of the two.")
        targets.add(target)
    moved = [
        (path, target / path.relative_to(source.path))
        for source, target in pairs
        for path in trees.removable(gate, source)
    ]
    for path, target in moved:
        gate.check(target, write=True, like=path)
    made = pairs[0][1] if len(pairs) == 1 else destination
    change = Move(made, trees.entries_of(moved), tuple(source.path for source, _ in pairs))
    return Proposal(change, change.extent, notes=trees.left_out_notes(left_out))
