"""The disk, with a layer of staged changes over it. Staging gives the steps, and writes nothing."""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from sfiles.access.gate import Checked, Gate
from sfiles.base.app_files import signature
from sfiles.base.display import show_path
from sfiles.base.refusal import Refusal
from sfiles.changes.steps import (
    FOLDER,
    Content,
    Put,
    Rename,
    Splice,
    Stale,
    Step,
    content_at,
    content_of,
    digest_of_tree,
    is_recasing,
    with_splices,
)

LARGEST_EDITABLE = 50 * 10**6


class Sides(NamedTuple):
    """One file before and after a change. None is no file."""

    path: Path
    before: bytes | None
    after: bytes


class _Stretch(NamedTuple):
    start: int
    end: int
    author: int


class _Staged(NamedTuple):
    content: Content | None
    data: bytes | Path | None = None  # a file's bytes, or where on the disk they are now
    stretches: tuple[_Stretch, ...] = ()  # which proposal wrote which of the bytes
    is_backup: bool = False  # no grant covers `data`, so it is read without the gate


class Workspace:
    """One that is not `thorough` is for looking: it trusts times, and spot-checks large trees."""

    def __init__(self, gate: Gate, *, thorough: bool) -> None:
        self.gate = gate
        self.is_thorough = thorough
        self._rules = gate.rules.all
        self._layer: dict[Path, dict[str, _Staged]] = {}  # by folder, then by name
        self._disk: dict[Path, Content | None] = {}
        self.signatures: dict[Path, object] = {}  # of everything that was read from the disk
        self.faults: dict[int, str] = {}  # why proposals could not be staged
        self._begin(0)

    def fork(self, author: int = 0) -> "Workspace":
        """A workspace for one more proposal to stage itself on. This one stays as it is."""
        fork = copy(self)
        fork._layer = {folder: dict(names) for folder, names in self._layer.items()}
        fork._disk, fork.signatures = dict(self._disk), dict(self.signatures)
        fork._begin(author)
        return fork

    def _begin(self, author: int) -> None:
        self._author = author
        self.steps: list[Step] = []
        self.sides: list[Sides] = []
        self.written_over: set[int] = set()  # the earlier authors whose bytes were replaced

    def is_current(self) -> bool:
        return self._rules == self.gate.rules.all and are_unchanged(self.signatures)

    def check(self, path: Path, *, write: bool = True, like: Path | None = None) -> Checked:
        """The gate again, now: grants change, and a folder can be swapped for a link."""
        staged = self._staged(path)
        if staged and isinstance(staged.data, Path):
            like = like or staged.data
        try:
            checked = self.gate.check(path, write=write, like=like)
        except Refusal as refusal:
            raise Stale(refusal.reason.rstrip(".")) from None
        if checked.path != path:
            raise Stale(f"{show_path(path)} now leads somewhere else")
        if checked.rule.missing:
            self._look_at(checked.rule.path)
            raise Stale(f"{show_path(checked.rule.path)} is missing")
        return checked

    def exists(self, path: Path) -> bool:
        if staged := self._staged(path):
            return staged.content is not None
        self._look_at(path)
        return os.path.lexists(path)

    def content(self, path: Path) -> Content | None:
        staged = self._staged(path)
        return staged.content if staged else self.content_on_disk(path)

    def content_on_disk(self, path: Path) -> Content | None:
        if path not in self._disk:
            self._look_at(path)
            self._disk[path] = content_at(path)
        return self._disk[path]

    def expect(self, path: Path, content: Content, modified_ns: int) -> None:
        """The disk must still hold what a copy, move or deletion was proposed for."""
        self._look_at(path)
        if not os.path.lexists(path):
            raise Stale(f"{show_path(path)} is gone")
        if not self.is_thorough and os.lstat(path).st_mtime_ns == modified_ns:
            self._disk[path] = content
        if self.content_on_disk(path) != content:
            raise Stale(f"{show_path(path)} has changed")

    def read(self, path: Path) -> bytes | None:
        if staged := self._staged(path):
            if not isinstance(staged.data, Path):
                return staged.data
            if staged.is_backup:
                return staged.data.read_bytes()
            return self.check(staged.data, write=False).read_bytes(LARGEST_EDITABLE)
        is_there = self.exists(path)
        file = self.check(path)
        data = file.read_bytes(LARGEST_EDITABLE) if is_there else None
        self.lay(path, None if data is None else content_of(data), data)
        return data

    def children(self, folder: Path) -> list[Path]:
        self._look_at(folder)
        names = {*self._layer.get(folder, ()), *(os.listdir(folder) if folder.is_dir() else ())}
        return [folder / name for name in sorted(names) if self.exists(folder / name)]

    def tree(self, top: Path) -> Iterator[tuple[Path, Content]]:
        """Folders before what they hold."""
        pending = [top]
        while pending:
            if content := self.content(path := pending.pop()):
                yield path, content
                if content == FOLDER:
                    pending += reversed(self.children(path))

    def lay(self, path: Path, content: Content | None, data: bytes | Path | None = None) -> None:
        """Takes this to be what stands at `path`, with no step to make it so."""
        self._put(path, _Staged(content, data))

    def lay_backup(self, step: Put) -> None:
        """Takes what stood there before the step to stand there again."""
        self._put(step.path, _Staged(step.before, step.backup, is_backup=True))

    def write(self, path: Path, data: bytes) -> None:
        earlier = self._stretches(path)
        self.written_over.update(stretch.author for stretch in earlier)
        self._write(path, data, [_Stretch(0, len(data), self._author)])

    def replace(self, path: Path, digest: str, data: bytes) -> None:
        """Writes over the file that has this digest or, with no digest, makes a new one."""
        if not digest and self.exists(path):
            raise Stale(f"{show_path(path)} now exists")
        self.read(path)
        if digest and not ((found := self.content(path)) and found.digest == digest):
            raise Stale(f"{show_path(path)} has changed")
        self.write(path, data)

    def splice(self, path: Path, splices: Sequence[Splice]) -> None:
        """Like `write`, but remembers which bytes are whose."""
        starts = [splice.at for splice in splices]
        ends = [splice.at + len(splice.removed) for splice in splices]
        shifts = [0, *accumulate(len(splice.added) - len(splice.removed) for splice in splices)]
        stretches = [
            _Stretch(start + shifts[index], end + shifts[index + 1], self._author)
            for index, (start, end) in enumerate(zip(starts, ends, strict=True))
        ]
        for start, end, author in self._stretches(path):
            first, last = bisect_right(ends, start), bisect_left(starts, end)
            if first < last:
                self.written_over.add(author)
                start, end = min(start, starts[first]), max(end, ends[last - 1])
            stretches.append(_Stretch(start + shifts[first], end + shifts[last], author))
        self._write(path, with_splices(self.read(path) or b"", splices), stretches)

    def create(self, path: Path, content: Content, source: Path | None = None) -> None:
        """A folder, a link, or a file with the bytes that `source` has."""
        if content.kind != "link" and (self.is_thorough or not self._staged(path.parent)):
            self.check(path, like=Path(path.anchor) if content == FOLDER else source)
        if self.exists(path):
            raise Stale(f"{show_path(path)} now exists")
        self._make_folders_for(path)
        source = source if content.kind == "file" else None
        self.steps.append(Put(path, None, content, source))
        self.lay(path, content, source)

    def remove(self, path: Path) -> None:
        self.steps.append(Put(path, self.content(path), None))
        self.lay(path, None)

    def rename(self, source: Path, target: Path) -> None:
        self.check(target, like=source if os.path.lexists(source) else None)
        if self.exists(target) and not is_recasing(source, target):
            raise Stale(f"{show_path(target)} now exists")
        self._make_folders_for(target)
        tree = list(self.tree(source))
        self.steps.append(Rename(source, target, digest_of_tree(tree)))
        for path, content in tree:
            staged = self._staged(path) or _Staged(content, path)
            self.lay(path, None)
            self._put(target / path.relative_to(source), staged)

    def _write(self, path: Path, data: bytes, stretches: Sequence[_Stretch]) -> None:
        before, was, content = self.read(path), self.content(path), content_of(data)
        if before is None:
            self._make_folders_for(path)
        self.steps.append(Put(path, was, content, data))
        self.sides.append(Sides(path, before, data))
        self._put(path, _Staged(content, data, tuple(stretches)))

    def _make_folders_for(self, path: Path) -> None:
        if not self.exists(path.parent):
            self._make_folders_for(path.parent)
            self.steps.append(Put(path.parent, None, FOLDER))
            self.lay(path.parent, FOLDER)

    def _staged(self, path: Path) -> _Staged | None:
        return self._layer.get(path.parent, {}).get(path.name)

    def _stretches(self, path: Path) -> tuple[_Stretch, ...]:
        staged = self._staged(path)
        return staged.stretches if staged else ()

    def _put(self, path: Path, staged: _Staged) -> None:
        self._layer.setdefault(path.parent, {})[path.name] = staged

    def _look_at(self, path: Path) -> None:
        if path not in self.signatures:
            self.signatures[path] = signature(path)


def are_unchanged(signatures: dict[Path, object]) -> bool:
    return all(signature(path) == known for path, known in signatures.items())
