"""What every kind of change can do. The kinds themselves are in `kinds/`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import ClassVar, NamedTuple

from sfiles.base.display import show_path
from sfiles.base.refusal import Refusal
from sfiles.changes.diff import Diff
from sfiles.changes.workspace import Sides, Workspace


class Phase(IntEnum):
    """The order within a task: a copy takes its sources as they were, a move as they end up."""

    FOLDERS = 1
    COPIES = 2
    CONTENTS = 3
    REMOVALS = 4


class FileDiff(NamedTuple):
    path: Path
    diff: Diff


class Pair(NamedTuple):
    source: Path
    target: Path
    size: str


class Shown(NamedTuple):
    """Whichever parts are not empty. None of it is cleaned for the screen."""

    diffs: tuple[FileDiff, ...] = ()
    pairs: tuple[Pair, ...] = ()
    table: tuple[tuple[str, ...], ...] = ()  # the first row is its heading
    compares: bool = False  # the table's last two columns are old and new values
    text: str = ""


@dataclass(frozen=True)
class Proposed:
    """All that the queue knows of a change or a run."""

    kind: ClassVar[str]  # a label for people, and for `status --json`
    path: Path  # what is changed or made; for several files, the folder that holds them

    @property
    def paths(self) -> tuple[Path, ...]:
        """Each file that is changed, made or deleted."""
        return (self.path,)

    @property
    def sources(self) -> tuple[Path, ...]:
        """What it takes from."""
        return ()

    @property
    def can_be_undone(self) -> bool:
        return True

    @property
    def fine_print(self) -> str:
        """What a question about it must show in full, beyond its one line."""
        return ""

    @property
    def particulars(self) -> dict[str, object]:
        """Its own keys in `status --json`."""
        return {"sources": list(map(str, self.sources))} if self.sources else {}

    @property
    def subject(self) -> str:
        return show_path(self.path)

    def show(self, sides: Sequence[Sides]) -> Shown:
        """`sides` are the files that staging wrote, or none if it no longer fits."""
        raise NotImplementedError

    def pictures(self) -> list[tuple[int, bytes]]:
        """The number and a PNG of each page that it changes. Slow: call it in a thread."""
        return []


class Change(Proposed):
    phase: ClassVar[Phase] = Phase.CONTENTS
    is_text: ClassVar[bool] = False  # the user can retype it, through `amended`

    def stage(self, workspace: Workspace) -> None:
        """Raises Stale if it does not fit."""
        raise NotImplementedError

    @cached_property
    def touches(self) -> frozenset[Path]:
        """Where it could get in another change's way."""
        return frozenset(self.paths)

    @property
    def why_it_waits(self) -> str:
        """Empty if auto-apply may make it."""
        return "this kind of change always waits"

    @property
    def extent(self) -> str:
        """Its size, unless that is counted in lines."""
        return ""

    @property
    def new_values(self) -> Sequence[tuple[str, ...]]:
        """The address, row heading, column heading, old and new value of each cell that changes."""
        return ()

    def is_made(self, workspace: Workspace) -> bool:
        """Whether its result still stands, so that the same call again needs no new proposal."""
        return False

    def verify(self, written: bytes) -> None:
        """A last look at a file that it wrote. A Refusal takes the change back."""

    def amended(self, sides: Sides) -> "Change":
        """The same change, with the user's own text for one file."""
        raise NotImplementedError

    def without(self, paths: Collection[Path]) -> "Change":
        """The same change, leaving out some of its files."""
        raise Refusal("No file can be left out of this change.", "Apply it or reject it.")


def nothing_left() -> Refusal:
    return Refusal("Nothing would be left of it.", "Reject it instead.")
