"""A change is a plan of steps, each of which says what it expects to find and can be reversed."""

import hashlib
import json
import os
import stat
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from sfiles.access.paths import is_link
from sfiles.base.records import stored
from sfiles.base.refusal import Refusal


class Stale(Refusal):
    """The disk no longer holds what the proposal was made for."""


@stored("Content", "kind digest size mode")
@dataclass(frozen=True)
class Content:
    """What stands at a path. `digest` is a file's SHA-256, or a link's target."""

    kind: Literal["file", "folder", "link", "other"]
    digest: str = ""
    size: int = field(default=0, compare=False)
    mode: int = field(default=0o777, compare=False)


FOLDER = Content("folder")


@stored("Put", "path before after source backup")
@dataclass(frozen=True)
class Put:
    """Takes `path` from `before` to `after`; None is nothing there.

    `source` holds the bytes of `after`, and `backup` those of `before`.
    """

    path: Path
    before: Content | None
    after: Content | None
    source: Path | bytes | None = None
    backup: Path | None = None

    def reversed(self) -> "Put":
        return Put(self.path, self.after, self.before, self.backup)


@stored("Rename", "source path holds")
@dataclass(frozen=True)
class Rename:
    source: Path
    path: Path
    holds: str = ""  # a digest of the names and contents that move

    def reversed(self) -> "Rename":
        return Rename(self.path, self.source, self.holds)


Step = Put | Rename


@stored("Splice", "at removed added cuts_word")
@dataclass(frozen=True)
class Splice:
    at: int
    removed: bytes
    added: bytes
    cuts_word: bool = False


def with_splices(data: bytes, splices: Sequence[Splice]) -> bytes:
    pieces, position = [], 0
    for splice in splices:
        if splice.at < position:
            raise Stale("its passages now overlap")
        pieces += [data[position : splice.at], splice.added]
        position = splice.at + len(splice.removed)
    return b"".join([*pieces, data[position:]])


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_of_tree(tree: Sequence[tuple[Path, Content]]) -> str:
    """The same wherever the tree stands. Its top comes first."""
    depth = len(tree[0][0].parts) if tree else 0
    rows = sorted((path.parts[depth:], content.kind, content.digest) for path, content in tree)
    return digest_of(json.dumps(rows).encode("ascii"))


def digest_of_steps(steps: Sequence[Step]) -> str:
    """The same for two plans that find and leave the same, wherever their bytes come from."""
    effects = (
        (step.path, step.before, step.after) if isinstance(step, Put) else step for step in steps
    )
    return digest_of(ascii(list(effects)).encode("ascii"))


def content_of(data: bytes) -> Content:
    return Content("file", digest_of(data), len(data))


def content_at(path: Path) -> Content | None:
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    if is_link(status):
        return Content("link", os.readlink(path))
    if stat.S_ISDIR(status.st_mode):
        return Content("folder", mode=stat.S_IMODE(status.st_mode))
    if not stat.S_ISREG(status.st_mode):
        return Content("other")
    with path.open("rb") as file:
        return Content("file", hashlib.file_digest(file, "sha256").hexdigest(), status.st_size)


def is_named(path: Path) -> bool:
    """Whether something has exactly this name, even where the file system ignores case."""
    if not os.path.lexists(path):
        return False
    case_counts = not os.path.lexists(path.with_name(path.name.swapcase()))
    return case_counts or path.name in os.listdir(path.parent)


def is_recasing(source: Path, target: Path) -> bool:
    """Whether `target` seems to exist only because the file system ignores letter case."""
    if source.parent != target.parent or not (source.exists() and target.exists()):
        return False
    return source.samefile(target) and not is_named(target)
