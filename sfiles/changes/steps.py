"""A change is a plan of steps, each of which says what it expects to find and can be reversed."""

import hashlib
import os
import stat
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from sfiles.access.paths import is_link
from sfiles.base.records import stored
from sfiles.base.refusal import Refusal


class Stale(Refusal):
    """The disk no longer holds what the proposal was made for."""


@stored
@dataclass(frozen=True)
class Content:
    """What stands at a path. `digest` is a file's SHA-256, or a link's target."""

    kind: Literal["file", "folder", "link", "other"]
    digest: str = ""
    size: int = field(default=0, compare=False)
    mode: int = field(default=0o777, compare=False)


FOLDER = Content("folder")


@stored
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


@stored
@dataclass(frozen=True)
class Rename:
    source: Path
    path: Path

    def reversed(self) -> "Rename":
        return Rename(self.path, self.source)


Step = Put | Rename


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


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
    return os.path.lexists(path) and path.name in os.listdir(path.parent)


def missing_folders(path: Path) -> list[Put]:
    """The steps that make the folders above `path`."""
    missing = [folder for folder in path.parents if not os.path.lexists(folder)]
    return [Put(folder, None, FOLDER) for folder in reversed(missing)]
