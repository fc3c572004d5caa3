"""Making an empty folder."""

from collections.abc import Sequence

from sfiles.base.records import stored
from sfiles.changes.change import Change, Phase, Shown
from sfiles.changes.steps import FOLDER
from sfiles.changes.workspace import Sides, Workspace


@stored("NewFolder", "path")
class NewFolder(Change):
    kind = "folder"
    phase = Phase.FOLDERS

    def stage(self, workspace: Workspace) -> None:
        workspace.create(self.path, FOLDER)

    def show(self, sides: Sequence[Sides]) -> Shown:
        return Shown(text="Makes an empty folder.")
