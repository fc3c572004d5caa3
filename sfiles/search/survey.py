"""Which files a search covers. Nothing here has passed the gate yet."""

from __future__ import annotations

import errno
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import folded, is_real_folder, within
from sfiles.access.secrets import SECRET_FOLDERS
from sfiles.base.refusal import why
from sfiles.base.skipped import SKIPPED_FOLDERS, is_bundle, is_placeholder

if TYPE_CHECKING:
    from sfiles.search.ignoring import Walk

HAS_CLOUD_FILES = sys.platform in ("win32", "darwin")

# A file's two times and its size, which differ whenever it may have changed. Plain tuples, by
# plain strings for the absolute paths: a search makes one of each for every file.
Stamp = tuple[int, int, int]
Files = dict[str, Stamp]


class File(NamedTuple):
    path: str
    stamp: Stamp

    @property
    def size(self) -> int:
        return self.stamp[2]


@dataclass
class Survey:
    """`unopened` says why. `walks` lets ripgrep go over the same ground."""

    files: Files = field(default_factory=dict)
    unopened: dict[str, str] = field(default_factory=dict)
    walks: list[Walk] = field(default_factory=list)
    complete: bool = True


def survey(gate: Gate, folders: Iterable[Checked], deadline: float, glob: str = "") -> Survey:
    """A grant inside a denied folder is walked by itself. So are notes, which git may ignore."""
    from sfiles.search.file_filter import FileFilter
    from sfiles.search.ripgrep import OutOfTime

    folders, wanted, whole = list(folders), FileFilter(glob), Survey()
    roots = gate.roots() if any(rule.access == "deny" for rule in gate.rules.all) else []
    roots += filter(None, (gate.passes(rule.path) for rule in gate.rules.granted if rule.memory))
    inner = [root for root in roots if any(within(root.path, folder.path) for folder in folders)]
    for folder in dict.fromkeys([*folders, *inner]):
        if not folder.path.is_dir():
            _add_named_file(whole, folder.path)
            continue
        try:
            _add_folder(whole, gate, folder, wanted.inside(folder.path), deadline)
        except OutOfTime:
            whole.complete = False
    return whole


def _stamp(entry: os.DirEntry[str]) -> Stamp:
    try:
        status = entry.stat(follow_symlinks=False)
    except OSError:
        return 0, 0, 0
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _add_named_file(found: Survey, path: Path) -> None:
    for entry in _entries(found.unopened, str(path.parent)):
        if entry.name == path.name or (
            folded(entry.name) == folded(path.name) and _is(entry, path)
        ):
            found.files[entry.path] = _stamp(entry)


def _is(entry: os.DirEntry[str], path: Path) -> bool:
    with suppress(OSError):
        return os.path.samefile(entry, path)
    return False


def _add_folder(
    found: Survey, gate: Gate, folder: Checked, admits: Callable[[str], bool], deadline: float
) -> None:
    """A link is passed over: what it leads to is searched under its own name, or not at all."""
    from sfiles.search.ignoring import IGNORE_FILES, Walk
    from sfiles.search.ripgrep import OutOfTime

    files: dict[str, os.DirEntry[str]] = {}
    unopened: dict[str, str] = {}
    closed = gate.closed_inside(folder.path)
    closed_names = {folded(place.name) for place in closed}
    waiting, ignore_files, cloud = [str(folder.path)], [], []
    while waiting:
        if time.monotonic() > deadline:
            raise OutOfTime
        for entry in _entries(unopened, waiting.pop()):
            if entry.name in IGNORE_FILES:
                ignore_files.append(Path(entry.path))
            if HAS_CLOUD_FILES and _is_in_the_cloud(entry):
                unopened[entry.path] = "only in the cloud"
                cloud.append(Path(entry.path))
            elif entry.is_file(follow_symlinks=False):
                files[entry.path] = entry
            elif is_real_folder(entry):
                name = folded(entry.name)
                is_closed = name in closed_names and gate.hides(Path(entry.path))
                is_skipped = entry.name in SKIPPED_FOLDERS or is_bundle(entry.path)
                if not (is_closed or is_skipped or name in SECRET_FOLDERS):
                    waiting.append(entry.path)
            elif not (entry.is_symlink() or entry.is_dir()):
                unopened[entry.path] = "pipe or device"
    walk = Walk(folder.rule.path, folder.path, tuple(closed), tuple(cloud))
    for path in walk.ignored(tuple(files), ignore_files, deadline):
        del files[path]
    # An entry is let go at once, as it keeps all that the system said of its file.
    found.files |= {path: _stamp(files.pop(path)) for path in list(filter(admits, files))}
    found.unopened |= {path: reason for path, reason in unopened.items() if admits(path)}
    found.walks.append(walk)


def _entries(unopened: dict[str, str], folder: str) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            yield from entries
    except OSError as error:
        is_blocked = error.errno == errno.EPERM  # by macOS's privacy settings
        unopened[folder] = why(error) if is_blocked else "could not be read"


def _is_in_the_cloud(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):
        return is_placeholder(entry.stat(follow_symlinks=False))
    return False
