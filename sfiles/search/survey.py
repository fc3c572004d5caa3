"""Which files a search covers. Nothing here has passed the gate yet."""

from __future__ import annotations

import errno
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import folded, is_real_folder, within
from sfiles.access.secrets import SECRET_FOLDERS
from sfiles.base.refusal import why
from sfiles.base.skipped import SKIPPED_FOLDERS, is_bundle, is_placeholder

if TYPE_CHECKING:
    from sfiles.search.ignoring import Walk

HAS_CLOUD_FILES = sys.platform in ("win32", "darwin")

File = os.DirEntry[str]  # which remembers its size and times
# By absolute path. Strings, as a search handles every one and a Path is slow to make.
Files = dict[str, File]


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
            found = _walked(gate, folder, deadline)
        except OutOfTime:
            whole.complete = False
            continue
        if glob:
            start = len(os.path.join(folder.path, ""))
            for path in [*found.files, *found.unopened]:
                if not wanted.admits(folder.path, path[start:].replace(os.sep, "/")):
                    found.files.pop(path, None)
                    found.unopened.pop(path, None)
        whole.files |= found.files
        whole.unopened |= found.unopened
        whole.walks += found.walks
    return whole


def version_of(file: File) -> int:
    """Differs whenever the file may have changed."""
    try:
        status = file.stat(follow_symlinks=False)
    except OSError:
        return 0
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size))


def size_of(file: File) -> int:
    try:
        return file.stat(follow_symlinks=False).st_size
    except OSError:
        return 0


def _add_named_file(found: Survey, path: Path) -> None:
    for entry in _entries(found, str(path.parent)):
        if entry.name == path.name or (
            folded(entry.name) == folded(path.name) and _is(entry, path)
        ):
            found.files[entry.path] = entry


def _is(entry: File, path: Path) -> bool:
    with suppress(OSError):
        return os.path.samefile(entry, path)
    return False


def _walked(gate: Gate, folder: Checked, deadline: float) -> Survey:
    """A link is passed over: what it leads to is searched under its own name, or not at all."""
    from sfiles.search.ignoring import IGNORE_FILES, Walk
    from sfiles.search.ripgrep import OutOfTime

    found, closed = Survey(), gate.closed_inside(folder.path)
    closed_names = {folded(place.name) for place in closed}
    waiting, ignore_files, cloud = [str(folder.path)], [], []
    while waiting:
        if time.monotonic() > deadline:
            raise OutOfTime
        for entry in _entries(found, waiting.pop()):
            if entry.name in IGNORE_FILES:
                ignore_files.append(Path(entry.path))
            if HAS_CLOUD_FILES and _is_in_the_cloud(entry):
                found.unopened[entry.path] = "only in the cloud"
                cloud.append(Path(entry.path))
            elif entry.is_file(follow_symlinks=False):
                found.files[entry.path] = entry
            elif is_real_folder(entry):
                name = folded(entry.name)
                is_closed = name in closed_names and gate.hides(Path(entry.path))
                is_skipped = entry.name in SKIPPED_FOLDERS or is_bundle(entry.path)
                if not (is_closed or is_skipped or name in SECRET_FOLDERS):
                    waiting.append(entry.path)
            elif not (entry.is_symlink() or entry.is_dir()):
                found.unopened[entry.path] = "pipe or device"
    walk = Walk(folder.rule.path, folder.path, tuple(closed), tuple(cloud))
    for path in walk.ignored(tuple(found.files), ignore_files, deadline):
        del found.files[path]
    found.walks.append(walk)
    return found


def _entries(found: Survey, folder: str) -> Iterator[File]:
    try:
        with os.scandir(folder) as entries:
            yield from entries
    except OSError as error:
        is_blocked = error.errno == errno.EPERM  # by macOS's privacy settings
        found.unopened[folder] = why(error) if is_blocked else "could not be read"


def _is_in_the_cloud(entry: File) -> bool:
    with suppress(OSError):
        return is_placeholder(entry.stat(follow_symlinks=False))
    return False
