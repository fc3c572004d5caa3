"""What copies, moves and deletions share: a list of everything that they would touch, hashed."""

import os
import stat
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from sfiles.access.gate import Checked, Gate, is_placeholder
from sfiles.access.paths import folded, is_link, within
from sfiles.access.secrets import is_secret
from sfiles.base.display import counted, show_path, show_size
from sfiles.base.records import stored
from sfiles.base.refusal import Refusal, why
from sfiles.changes.change import Change, Pair, Shown, nothing_left
from sfiles.changes.metadata import is_read_only
from sfiles.changes.steps import FOLDER, Content, Stale, content_at
from sfiles.changes.workspace import Sides, Workspace

MOST_FILES = 20_000
MOST_BYTES = 2 * 10**9


@stored("Entry", "source content modified_ns target")
@dataclass(frozen=True)
class Entry:
    """One file, folder or link of a tree. `target` is where it goes, unless it is deleted."""

    source: Path
    content: Content
    modified_ns: int
    target: Path | None = None

    @property
    def path(self) -> Path:
        return self.target or self.source

    @property
    def size(self) -> str:
        return show_size(self.content.size) if self.content.kind == "file" else self.content.kind


@dataclass(frozen=True)
class TreeChange(Change):
    entries: tuple[Entry, ...]  # folders before what they hold

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(e.path for e in self.entries if e.content != FOLDER) or (self.path,)

    @cached_property
    def touches(self) -> frozenset[Path]:
        return frozenset(entry.path for entry in self.entries)

    @property
    def extent(self) -> str:
        sizes = [entry.content.size for entry in self.entries if entry.content != FOLDER]
        return f"{counted(len(sizes), 'file')}, {show_size(sum(sizes))}"


@dataclass(frozen=True)
class Transfer(TreeChange):
    tops: tuple[Path, ...]  # the sources that were named

    @property
    def sources(self) -> tuple[Path, ...]:
        return self.tops

    def show(self, sides: Sequence[Sides]) -> Shown:
        return Shown(pairs=tuple(Pair(e.source, e.path, e.size) for e in self.entries))

    def without(self, paths: Collection[Path]) -> "Transfer":
        """Takes sources or targets. A folder goes whole or not at all."""
        gone = {e.source for e in self.entries if e.source in paths or e.path in paths}
        if not gone.issubset(self.tops):
            raise Refusal("A file cannot be left out of its folder.", "Leave the folder out.")
        if not (tops := tuple(top for top in self.tops if top not in gone)):
            raise nothing_left()
        kept = (e for e in self.entries if gone.isdisjoint((e.source, *e.source.parents)))
        return replace(self, entries=tuple(kept), tops=tops)


def entries_of(pairs: Sequence[tuple[Path, Path | None]]) -> tuple[Entry, ...]:
    require_within_limits(source for source, _ in pairs)
    entries = []
    for source, target in pairs:
        try:
            modified, content = os.lstat(source).st_mtime_ns, content_at(source)
        except OSError as error:
            raise _unreadable(source, error) from error
        if content:
            entries.append(Entry(source, content, modified, target))
    return tuple(entries)


def left_out_notes(left_out: Sequence[Path]) -> tuple[str, ...]:
    if not left_out:
        return ()
    names = ", ".join(map(show_path, left_out[:8])) + (", …" if len(left_out) > 8 else "")
    return (f"Left out as secret, closed, read-only or linked ({len(left_out)}): {names}",)


def require_same_tree(workspace: Workspace, entries: Sequence[Entry]) -> None:
    """Goes by the disk, so what the same task has staged in the tree does not count against it."""
    if not workspace.exists(source := entries[0].source):
        raise Stale(f"{show_path(source)} is gone")
    top = workspace.check(source)
    for entry in entries:
        workspace.expect(entry.source, entry.content, entry.modified_ns)
    paths = removable(workspace.gate, top) if workspace.is_thorough else walk(source)
    if set(paths) != {entry.source for entry in entries}:
        raise Stale(f"files have come or gone in {top}")


def removable(gate: Gate, top: Checked) -> list[Path]:
    """Everything under `top`, provided that all of it may leave its place."""
    ask = "Ask the user to do it by hand."
    if any(within(rule.path, top.path) for rule in gate.rules.all):
        raise Refusal(f"{top} is or holds a folder that has a rule of its own.", ask)
    require_within_limits(walk(top.path))
    paths = list(walk(top.path))
    for path in paths:
        status = os.lstat(path)
        if is_link(status) and not is_secret(path):
            continue
        try:
            gate.check(path, write=True)
        except Refusal as refusal:
            raise Refusal(f"{top} holds what must stay: {refusal.reason}", ask) from None
        if not is_ordinary(status) or is_read_only(path):
            raise Refusal(f"{show_path(path)} is read-only, special or only in the cloud.", ask)
    return paths


def require_vacant(target: Checked) -> None:
    if os.path.lexists(target.path):
        raise Refusal(f"{target} already exists, and is never replaced.", "Send another name.")
    if blocker := next((p for p in target.path.parents if os.path.isfile(p)), None):
        raise Refusal(f"{show_path(blocker)} is a file, not a folder.", "Send another path.")
    if any(len(os.fsencode(part)) > 255 for part in target.path.parts):
        raise Refusal("That name is too long.", "Send a shorter one.")


def walk(top: Path, skip: frozenset[str] = frozenset()) -> Iterator[Path]:
    """Folders before what they hold. Links are not followed."""
    pending = [top]
    while pending:
        yield (path := pending.pop())
        try:
            status = os.lstat(path)
            if stat.S_ISDIR(status.st_mode) and not is_link(status):
                skipped = path != top and folded(path.name) in skip
                pending += [] if skipped else sorted(path.iterdir(), reverse=True)
        except OSError as error:
            raise _unreadable(path, error) from error


def require_within_limits(paths: Iterable[Path]) -> None:
    """Looks at sizes only, so that a huge tree is refused before anything is hashed."""
    count = size = 0
    for status in map(os.lstat, paths):
        if not stat.S_ISDIR(status.st_mode):
            count, size = count + 1, size + status.st_size
        if count > MOST_FILES or size > MOST_BYTES:
            raise Refusal(
                f"That is more than {MOST_FILES:,} files or {MOST_BYTES // 10**9} GB.",
                "Send a smaller part, or ask the user to do it by hand.",
            )


def is_ordinary(status: os.stat_result) -> bool:
    regular = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
    return regular and not is_placeholder(status)


def _unreadable(path: Path, error: OSError) -> Refusal:
    return Refusal(f"{show_path(path)} cannot be read: {why(error)}.", "Tell the user.")
