"""Making a filled copy of a PDF form, or adding to one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sfiles.base.records import stored
from sfiles.changes.change import Change, Shown
from sfiles.changes.proposal import Proposal
from sfiles.changes.workspace import Sides, Workspace


@stored("FormFill", "path form content replaces answers values")
@dataclass(frozen=True)
class FormFill(Change):
    """`replaces` is the digest of the earlier filled copy that this one adds to, if any."""

    kind = "form"
    form: Path
    content: bytes
    replaces: str
    answers: tuple[tuple[str, str, str], ...]
    values: tuple[tuple[int, str], ...]

    def stage(self, workspace: Workspace) -> None:
        workspace.replace(self.path, self.replaces, self.content)

    def show(self, sides: Sequence[Sides]) -> Shown:
        return Shown(table=(("Field", "Old value", "New value"), *self.answers), compares=True)

    def pictures(self) -> list[tuple[int, bytes]]:
        from sfiles.forms import api

        return api.pictures(self.content, (number for number, _ in self.values))

    def verify(self, written: bytes) -> None:
        from sfiles.forms import api

        api.verify(written, self.values)


def form_behind(content: bytes, proposals: Iterable[Proposal]) -> Path | None:
    """The form, if one of these proposals is the fill that gives exactly this content."""
    fills = (p.proposed for p in proposals if isinstance(p.proposed, FormFill))
    return next((fill.form for fill in fills if fill.content == content), None)
