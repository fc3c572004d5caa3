"""What can be proposed, and the life of a proposal. A number names fixed content."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

from sfiles.base.display import show_path
from sfiles.base.records import stored
from sfiles.changes.steps import Content, Step

Kind = Literal["edit", "new", "copy", "form", "run", "move", "delete", "folder"]
State = Literal["waiting", "applied", "ran", "rejected", "undone", "replaced"]

MOVES: dict[State, tuple[State, ...]] = {
    "waiting": ("applied", "ran", "rejected", "replaced"),
    "applied": ("undone",),
    "rejected": ("waiting",),
    "undone": ("waiting",),
    "ran": (),
    "replaced": (),
}


@stored
@dataclass(frozen=True)
class Splice:
    at: int
    removed: bytes
    added: bytes
    cuts_word: bool = False


@stored
@dataclass(frozen=True)
class Edit:
    """The offsets hold for the file whose digest is `base`; in any other they are found anew."""

    kind: ClassVar[Kind] = "edit"
    splices: tuple[Splice, ...]
    base: str
    encoding: str
    has_carriage_returns: bool
    everywhere: bool = False
    can_move: bool = True  # false if only a line number told its passage from another


@stored
@dataclass(frozen=True)
class NewFile:
    kind: ClassVar[Kind] = "new"
    content: bytes


@stored
@dataclass(frozen=True)
class FormFill:
    """`replaces` is the digest of the earlier filled copy that this one adds to, if any."""

    kind: ClassVar[Kind] = "form"
    form: Path
    content: bytes
    replaces: str
    answers: tuple[tuple[str, str, str], ...]
    values: tuple[tuple[int, str], ...]


@stored
@dataclass(frozen=True)
class Entry:
    """One file, folder or link of a tree. `target` is where it goes, unless it is deleted."""

    source: Path
    content: Content
    modified_ns: int
    target: Path | None = None


@stored
@dataclass(frozen=True)
class Copy:
    kind: ClassVar[Kind] = "copy"
    sources: tuple[Path, ...]
    entries: tuple[Entry, ...]


@stored
@dataclass(frozen=True)
class Move:
    kind: ClassVar[Kind] = "move"
    entries: tuple[Entry, ...]

    @property
    def sources(self) -> tuple[Path, ...]:
        return (self.entries[0].source,)


@stored
@dataclass(frozen=True)
class Delete:
    kind: ClassVar[Kind] = "delete"
    entries: tuple[Entry, ...]


@stored
@dataclass(frozen=True)
class NewFolder:
    kind: ClassVar[Kind] = "folder"


@stored
@dataclass(frozen=True)
class Launch:
    """A run. What `command` and `receipt` hold is the business of whoever carries it out."""

    kind: ClassVar[Kind] = "run"
    name: str
    shown: str
    command: object
    line: str = ""  # for a command line that the model wrote, not one that a project declares
    is_undoable: bool = False
    receipt: object = None


Change = Edit | NewFile | FormFill | Copy | Move | Delete | NewFolder | Launch


@stored
@dataclass(frozen=True)
class Proposal:
    path: Path
    change: Change
    extent: str = ""  # such as "+2 -1" or "3 files, 12 kB"
    warnings: tuple[str, ...] = ()  # each one stops auto-apply
    notes: tuple[str, ...] = ()  # repairs, and what was left out
    parents: tuple[int, ...] = ()  # proposals that must be applied first
    request: str = ""  # a digest of the call, by which a repeat is known
    amends: int | None = None
    number: int = 0
    state: State = "waiting"
    proposed_at: float = 0.0
    decided_at: float = 0.0
    remark: str = ""  # why it was rejected, or why the last try to apply it failed
    steps: tuple[Step, ...] = ()  # as carried out, with their backups
    backup: Path | None = None

    @property
    def kind(self) -> Kind:
        return self.change.kind

    @property
    def can_be_undone(self) -> bool:
        return not isinstance(self.change, Launch) or self.change.is_undoable

    @property
    def subject(self) -> str:
        if isinstance(self.change, Launch):
            return f"{self.change.name} in {show_path(self.path)}"
        if isinstance(self.change, Move):
            return f"{show_path(self.change.sources[0])} to {show_path(self.path)}"
        return show_path(self.path)

    def __str__(self) -> str:
        extent = f" ({self.extent})" if self.extent else ""
        return f"#{self.number} {self.kind} {self.subject}{extent}"
