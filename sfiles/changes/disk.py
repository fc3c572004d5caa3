"""Carries out one step. A kill at any moment leaves the old content, the new, or a known mix."""

import errno
import io
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from sfiles.base.display import show_path
from sfiles.base.durable import retry_while_held, sync
from sfiles.base.locations import real
from sfiles.base.records import stored
from sfiles.changes.diff import shared_start
from sfiles.changes.metadata import copy_metadata, is_read_only
from sfiles.changes.steps import (
    Content,
    Put,
    Rename,
    Stale,
    Step,
    content_at,
    is_named,
    is_recasing,
)


@stored("Traces", "scratch_name in_place")
@dataclass(frozen=True)
class Traces:
    """What a step may leave behind, recorded beforehand so that recovery knows it as ours."""

    scratch_name: str  # of the file that is written beside the target
    in_place: Path  # exists once a write in place has begun

    def halfway(self, step: Rename) -> Path:
        return step.path.with_name(f"{self.scratch_name}.renaming")

    def copy_of(self, content: Content) -> Path:
        """Holds the bytes that are being written in place, by which a torn file is known."""
        return self.in_place.with_name(f"{self.in_place.name}.{content.digest}")

    def clear(self, contents: Iterable[Content]) -> None:
        self.in_place.unlink(missing_ok=True)
        for content in contents:
            self.copy_of(content).unlink(missing_ok=True)


def require_unchanged(step: Step) -> None:
    _require_same_folder(step.path)
    if isinstance(step, Rename):
        _require_same_folder(step.source)
        if not os.path.lexists(step.source):
            raise Stale(f"{show_path(step.source)} is gone")
        if os.path.lexists(step.path) and not is_recasing(step.source, step.path):
            raise Stale(f"{show_path(step.path)} now exists")
    elif (found := content_at(step.path)) != step.before:
        what = "now exists" if not step.before else "has changed" if found else "is gone"
        raise Stale(f"{show_path(step.path)} {what}")


def carry_out(step: Step, traces: Traces) -> None:
    if isinstance(step, Put) and step.after and step.after.kind == "file":
        _write(step, traces)
    else:
        retry_while_held(lambda: _change_name(step, traces))


def _change_name(step: Step, traces: Traces) -> None:
    """A step that writes no bytes."""
    require_unchanged(step)
    if isinstance(step, Rename):
        step.source.rename(step.path)
        if not is_named(step.path):  # Some file systems ignore a change of letter case alone.
            step.source.rename(traces.halfway(step)).rename(step.path)
    elif step.after is None:
        remove(step.path)
    elif step.after.kind == "link":
        step.path.symlink_to(step.after.digest)
    else:  # Its owner must be able to fill it, even if the original is read-only.
        step.path.mkdir(step.after.mode | 0o700)


def copy_durably(source: Path | bytes, target: Path, expected: Content) -> None:
    """Makes the new file `target`, syncs it and reads it back."""
    # A copy of a private file must not be readable by others even for a moment.
    mode = 0o666 if isinstance(source, bytes) else 0o600
    with (
        _opened(source) as reader,
        open(target, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as writer,
    ):
        shutil.copyfileobj(reader, writer)
        writer.flush()
        sync(writer.fileno())
    if content_at(target) != expected:
        if isinstance(source, Path) and content_at(source) != expected:
            raise Stale(f"{show_path(source)} has changed")
        raise OSError(errno.EIO, "what was written did not read back the same")


def clone(source: Path, target: Path, expected: Content) -> None:
    copy_durably(source, target, expected)
    with suppress(OSError):  # Some disks, such as FAT ones, have no modes to keep.
        copy_metadata(source, target)
    with suppress(OSError):  # Last, since on Windows writing a stream moves the time.
        status = source.stat()
        os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))


def write_in_place(source: Path | bytes, path: Path) -> None:
    with _opened(source) as reader, path.open("r+b") as writer:
        shutil.copyfileobj(reader, writer)
        writer.truncate()
        writer.flush()
        sync(writer.fileno())


def is_torn(step: Put, traces: Traces) -> bool:
    """Whether the file is a start of one version laid over the other, as a cut-off write leaves."""
    if not (traces.in_place.exists() and step.backup and step.after and step.path.is_file()):
        return False
    written = traces.copy_of(step.after) if step.source is None else step.source
    if isinstance(written, Path) and not written.exists():
        return False
    with _opened(written) as source:
        found, old, new = step.path.read_bytes(), step.backup.read_bytes(), source.read()
    longest = max(len(old), len(new))
    # Putting the old version back can be cut off too, so there may be three stretches.
    position = 0
    for version in (old, new, old):
        position += shared_start(found[position:], version[position:])
    return position == len(found) and min(len(old), len(new)) <= len(found) <= longest


def remove(path: Path) -> None:
    status = os.lstat(path)
    if stat.S_ISDIR(status.st_mode):
        path.rmdir()
        return
    if sys.platform == "win32" and stat.S_ISREG(status.st_mode):
        path.chmod(stat.S_IWRITE)
    path.unlink()


def sync_folder(folder: Path) -> None:
    """Makes a rename outlast a power cut. Windows and some network disks cannot do it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


def _write(step: Put, traces: Traces) -> None:
    scratch = step.path.with_name(traces.scratch_name)
    assert step.source is not None and step.after is not None
    _require_same_folder(step.path)
    try:
        if step.before:
            _replace(step, step.source, step.after, traces)
            return
        if isinstance(step.source, Path):
            clone(step.source, scratch, step.after)
        else:
            copy_durably(step.source, scratch, step.after)
        try:  # Unlike a rename, a link fails if the name has just been taken.
            (os.rename if sys.platform == "win32" else os.link)(scratch, step.path)
        except OSError:
            _unless_changed(step, lambda: scratch.rename(step.path))
    finally:
        if os.path.lexists(scratch):
            retry_while_held(lambda: remove(scratch))


def _unless_changed(step: Put, action: Callable[[], object]) -> None:
    """Checked before each try, since whoever holds the file may be writing to it."""

    def attempt() -> None:
        require_unchanged(step)
        action()

    retry_while_held(attempt)


def _replace(step: Put, source: Path | bytes, after: Content, traces: Traces) -> None:
    scratch = step.path.with_name(traces.scratch_name)
    if is_read_only(step.path):
        raise PermissionError(errno.EACCES, "the file is read-only")
    # A new file under the old name would lose the other names, or an owner that we cannot give.
    swappable = step.path.stat().st_nlink == 1
    if swappable:
        scratch.touch(0o600, exist_ok=False)
        write_in_place(source, scratch)
        if content_at(scratch) != after:
            raise OSError(errno.EIO, "what was written did not read back the same")
        swappable = copy_metadata(step.path, scratch)
    elif isinstance(source, Path) and content_at(source) != after:
        raise Stale(f"{show_path(source)} has changed")
    if not swappable and isinstance(source, bytes):
        traces.copy_of(after).unlink(missing_ok=True)
        copy_durably(source, traces.copy_of(after), after)

    def overwrite() -> None:
        traces.in_place.touch()
        sync_folder(traces.in_place.parent)
        write_in_place(source, step.path)

    _unless_changed(step, partial(os.replace, scratch, step.path) if swappable else overwrite)


def _opened(source: Path | bytes) -> BinaryIO:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    if not stat.S_ISREG(os.lstat(source).st_mode):
        raise Stale(f"{show_path(source)} is no longer an ordinary file")
    return source.open("rb")


def _require_same_folder(path: Path) -> None:
    if real(path.parent) != path.parent:
        raise Stale(f"{show_path(path.parent)} has become a link")
