"""A proposal and its life. A number names fixed content."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sfiles.base.display import counted, show_numbers, show_path
from sfiles.base.records import stored
from sfiles.changes.change import Change, Proposed, Shown
from sfiles.changes.diff import Diff
from sfiles.changes.steps import Step
from sfiles.changes.workspace import Sides

State = Literal["waiting", "applied", "ran", "rejected", "undone", "replaced", "withdrawn"]

MOVES: dict[State, tuple[State, ...]] = {
    "waiting": ("applied", "ran", "rejected", "replaced", "withdrawn"),
    "applied": ("undone",),
    "rejected": ("waiting",),
    "undone": ("waiting",),
    "withdrawn": ("waiting",),
    "ran": (),
    "replaced": (),
}


@stored("Launch", "path name shown command line is_undoable receipt")
@dataclass(frozen=True)
class Launch(Proposed):
    """A run. What `command` and `receipt` hold is the business of whoever carries it out."""

    kind = "run"
    name: str
    shown: str
    command: object
    line: str = ""  # for a command line that the model wrote, not one that a project declares
    is_undoable: bool = False
    receipt: object = None

    @property
    def paths(self) -> tuple[Path, ...]:
        return ()

    @property
    def sources(self) -> tuple[Path, ...]:
        return (self.path,)

    @property
    def can_be_undone(self) -> bool:
        return self.is_undoable

    @property
    def fine_print(self) -> str:
        return self.shown

    @property
    def subject(self) -> str:
        return f"{self.name} in {show_path(self.path)}"

    @property
    def particulars(self) -> dict[str, object]:
        return {"command": self.shown}

    def show(self, sides: Sequence[Sides]) -> Shown:
        return Shown(text=self.shown)


@stored(
    "Proposal",
    "change extent warnings notes parents added removed hold why request outcome overlaps amends"
    " number task state proposed_at decided_at is_automatic with_task remark steps backup lost",
    change="proposed",
)
@dataclass(frozen=True)
class Proposal:
    proposed: Change | Launch
    extent: str = ""  # such as "+2 -1" or "3 files, 12 kB"
    warnings: tuple[str, ...] = ()  # each one stops auto-apply
    notes: tuple[str, ...] = ()  # repairs, and what was left out
    parents: tuple[int, ...] = ()  # proposals that must be applied first, and theirs
    added: int = 0  # lines
    removed: int = 0
    hold: str = ""  # why auto-apply must leave it, though there is no sign of a mistake
    why: str = ""  # the model's words
    request: str = ""  # a digest of the call, by which a repeat is known
    outcome: str = ""  # a digest of its steps when it was proposed, likewise
    overlaps: tuple[int, ...] = ()  # earlier proposals that are in its way
    amends: int | None = None
    number: int = 0
    task: int = 0
    state: State = "waiting"
    proposed_at: float = 0.0
    decided_at: float = 0.0
    is_automatic: bool = False  # auto-apply made it
    with_task: bool = False  # it was applied as one with others, and a bare undo takes them all
    remark: str = ""  # why it was rejected, or why the last try to apply it failed
    steps: tuple[Step, ...] = ()  # as carried out, with their backups
    backup: Path | None = None
    lost: str = ""  # why its large contents could not be loaded

    @property
    def launch(self) -> Launch | None:
        return self.proposed if isinstance(self.proposed, Launch) else None

    @property
    def change(self) -> Change:
        """Only for a proposal that is not a run."""
        assert isinstance(self.proposed, Change)
        return self.proposed

    @property
    def kind(self) -> str:
        return self.proposed.kind

    @property
    def path(self) -> Path:
        return self.proposed.path

    @property
    def paths(self) -> tuple[Path, ...]:
        return self.proposed.paths

    @property
    def subject(self) -> str:
        return self.proposed.subject

    @property
    def can_be_undone(self) -> bool:
        return self.proposed.can_be_undone

    def is_same_as(self, other: "Proposal") -> bool:
        return self.proposed == other.proposed or bool(
            self.outcome and self.outcome == other.outcome
        )

    def __str__(self) -> str:
        extent = f" ({self.extent})" if self.extent else ""
        return f"#{self.number} {self.kind} {self.subject}{extent}"


def text_proposal(change: Change, diffs: Sequence[Diff]) -> Proposal:
    """A draft whose extent is counted in lines."""
    added, removed = sum(diff.added for diff in diffs), sum(diff.removed for diff in diffs)
    extent = _extent(len(change.paths), added, removed) or "empty"
    return Proposal(change, extent, added=added, removed=removed)


def total_extent(proposals: Sequence[Proposal]) -> str:
    if len(proposals) == 1:
        return proposals[0].extent
    files = len({path for proposal in proposals for path in proposal.paths})
    added, removed = sum(p.added for p in proposals), sum(p.removed for p in proposals)
    return _extent(files, added, removed) or counted(files, "file")


def in_staging_order(proposals: Iterable[Proposal]) -> list[Proposal]:
    return sorted(proposals, key=lambda proposal: (proposal.change.phase, proposal.number))


def name_of(proposals: Sequence[Proposal]) -> str:
    """Of one proposal, or of several from one task."""
    numbers = show_ranges(proposal.number for proposal in proposals)
    return f"Task {proposals[0].task} ({numbers})" if len(proposals) > 1 else numbers


def described(proposals: Sequence[Proposal]) -> str:
    """As `name_of`, with what is changed and how much."""
    if len(proposals) == 1:
        return str(proposals[0])
    numbers = show_ranges(proposal.number for proposal in proposals)
    return f"task {proposals[0].task} ({numbers}; {total_extent(proposals)})"


def show_ranges(numbers: Iterable[int]) -> str:
    """`#1, #2, #5 to #90`."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ", ".join(
        f"#{run[0]} to #{run[-1]}" if len(run) > 4 else show_numbers(run) for run in runs
    )


def _extent(files: int, added: int, removed: int) -> str:
    lines = " ".join(f"{sign}{count}" for sign, count in (("+", added), ("-", removed)) if count)
    return f"{counted(files, 'file')}, {lines}" if files > 1 and lines else lines
