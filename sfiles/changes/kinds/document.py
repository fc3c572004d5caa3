"""Writing a document or a sheet whole. Each keeps its review, as read back from the new bytes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sfiles.base.display import counted
from sfiles.base.records import stored
from sfiles.changes.change import Change, FileDiff, Shown
from sfiles.changes.diff import diff_of
from sfiles.changes.workspace import Sides, Workspace

_HEADINGS = ("Cell", "Row", "Column", "Old", "New")
_RECALCULATED = ("Recalculated:", "", "", "", "")


@dataclass(frozen=True)
class _Written(Change):
    """`replaces` is the digest of the file that it was worked out from, or empty for a new one."""

    kind = "edit"
    content: bytes
    replaces: str
    everywhere: bool = field(default=False, kw_only=True)

    @property
    def why_it_waits(self) -> str:
        return "replace_all always waits" if self.everywhere else ""

    def stage(self, workspace: Workspace) -> None:
        workspace.replace(self.path, self.replaces, self.content)

    def is_made(self, workspace: Workspace) -> bool:
        return workspace.read(self.path) == self.content


@stored("DocumentEdit", "path content replaces text_before text_after everywhere")
@dataclass(frozen=True)
class DocumentEdit(_Written):
    """The texts are UTF-8, as long bytes are stored once and outside the database."""

    text_before: bytes
    text_after: bytes

    def show(self, sides: Sequence[Sides]) -> Shown:
        return Shown((FileDiff(self.path, diff_of(self.text_before, self.text_after, "utf-8")),))


@stored("NewDocument", "path content replaces text_before text_after everywhere")
class NewDocument(DocumentEdit):
    kind = "new"


@stored("CellEdit", "path content replaces written moved everywhere")
@dataclass(frozen=True)
class CellEdit(_Written):
    """Rows of the review: the cells that were asked for, and the formulas' values that follow."""

    written: tuple[tuple[str, ...], ...]
    moved: tuple[tuple[str, ...], ...]

    @property
    def extent(self) -> str:
        return counted(len(self.written), "cell")

    @property
    def new_values(self) -> Sequence[tuple[str, ...]]:
        return (*self.written, *self.moved)

    def show(self, sides: Sequence[Sides]) -> Shown:
        moved = (_RECALCULATED, *self.moved) if self.moved else ()
        return Shown(table=(_HEADINGS, *self.written, *moved), compares=True)
