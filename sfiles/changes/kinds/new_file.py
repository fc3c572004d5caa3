"""Making a text file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sfiles.base.records import stored
from sfiles.changes.change import Change, FileDiff, Shown, nothing_left
from sfiles.changes.diff import diff_of
from sfiles.changes.workspace import Sides, Workspace


@stored("NewFile", "path content")
@dataclass(frozen=True)
class NewFile(Change):
    kind = "new"
    is_text = True
    content: bytes

    @property
    def why_it_waits(self) -> str:
        return ""

    def stage(self, workspace: Workspace) -> None:
        workspace.replace(self.path, "", self.content)

    def is_made(self, workspace: Workspace) -> bool:
        return workspace.read(self.path) == self.content

    def show(self, sides: Sequence[Sides]) -> Shown:
        return Shown((FileDiff(self.path, diff_of(b"", self.content)),))

    def amended(self, sides: Sides) -> "NewFile":
        if not sides.after:
            raise nothing_left()
        return replace(self, content=sides.after)
