"""Replacing passages in one text file or in many."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sfiles.base.display import show_path
from sfiles.base.encoding import Encoding
from sfiles.base.records import stored
from sfiles.changes.change import Change, FileDiff, Shown, nothing_left
from sfiles.changes.diff import Diff, diff_of
from sfiles.changes.edits import Patch, edit_between, is_made, placed
from sfiles.changes.steps import Stale
from sfiles.changes.workspace import Sides, Workspace


@stored("Edit", "path patches")
@dataclass(frozen=True)
class Edit(Change):
    kind = "edit"
    is_text = True
    patches: tuple[tuple[Path, Patch], ...]

    @classmethod
    def of(cls, patches: Mapping[Path, Patch]) -> "Edit":
        if not patches:
            raise nothing_left()
        try:
            top = os.path.commonpath(list(patches))
        except ValueError:  # They are on several drives.
            top = next(iter(patches)).anchor
        return cls(Path(top), tuple(patches.items()))

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(path for path, _ in self.patches)

    @property
    def why_it_waits(self) -> str:
        is_everywhere = any(patch.everywhere for _, patch in self.patches)
        return "replace_all always waits" if is_everywhere else ""

    def stage(self, workspace: Workspace) -> None:
        for path, patch in self.patches:
            data = workspace.read(path)
            try:
                if data is None:
                    raise Stale("the file is gone")
                workspace.splice(path, placed(data, patch))
            except Stale as stale:
                if path == self.path:
                    raise
                raise Stale(f"in {show_path(path)}, {stale.reason}") from None

    def is_made(self, workspace: Workspace) -> bool:
        return all(is_made(workspace.read(path) or b"", patch) for path, patch in self.patches)

    def show(self, sides: Sequence[Sides]) -> Shown:
        patches = dict(self.patches)
        diffs = [
            FileDiff(path, diff_of(before or b"", after, patches[path].encoding))
            for path, before, after in sides
        ]
        return Shown(tuple(diffs or (FileDiff(path, _passage(p)) for path, p in self.patches)))

    def amended(self, sides: Sides) -> "Edit":
        if sides.after == sides.before:
            return self.without([sides.path])
        patch = edit_between(sides.before or b"", sides.after)
        return Edit.of(dict(self.patches) | {sides.path: patch})

    def without(self, paths: Collection[Path]) -> "Edit":
        return Edit.of({path: patch for path, patch in self.patches if path not in paths})


def _passage(patch: Patch) -> Diff:
    """All that can be shown once the file has moved on."""
    first = patch.splices[0]
    return Diff.of(first.removed, first.added, Encoding(patch.encoding))
