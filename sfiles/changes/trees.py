"""Drafts copies, moves and deletions: lists and hashes everything that they would touch."""

import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from sfiles.access.gate import READ_ONLY_FOLDERS, Checked, Gate, is_placeholder
from sfiles.access.paths import folded, is_link, within
from sfiles.access.secrets import is_secret
from sfiles.base.display import counted, show_path, show_size
from sfiles.base.refusal import Refusal, why
from sfiles.changes.metadata import is_read_only
from sfiles.changes.proposal import Copy, Delete, Entry, Move, Proposal
from sfiles.changes.steps import content_at

MOST_FILES = 20_000
MOST_BYTES = 2 * 10**9


def draft_copy(
    gate: Gate, pairs: Sequence[tuple[Checked, Path]], destination: Path, left_out: list[Path]
) -> Proposal:
    """Each pair is a source and the path of its copy. What cannot be copied joins `left_out`."""
    found: dict[Path, Path] = {}
    for source, target in pairs:
        require_vacant(gate.check(target, write=True, like=source.path))
        if within(target, source.path):
            raise Refusal(f"{source} cannot be copied into itself.", "Send another destination.")
        if target in found:
            raise Refusal(f"Two sources are named {target.name}.", "Copy them in separate calls.")
        require_within_limits(source.path, skip=READ_ONLY_FOLDERS)
        if not source.path.is_dir():
            source.open().close()
        found |= _copyable(gate, source.path, target, left_out)
    entries = _entries([(source, target) for target, source in found.items()])
    names = ", ".join(map(show_path, left_out[:8])) + (", …" if len(left_out) > 8 else "")
    note = f"Left out as secret, closed, read-only or linked ({len(left_out)}): {names}"
    change = Copy(tuple(source.path for source, _ in pairs), entries)
    return Proposal(destination, change, _extent(entries), notes=(note,) if left_out else ())


def draft_move(gate: Gate, source: Checked, target: Path) -> Proposal:
    paths = removable(gate, source)
    pairs = [(path, target / path.relative_to(source.path)) for path in paths]
    for path, moved in pairs:
        gate.check(moved, write=True, like=path)
    entries = _entries(pairs)
    return Proposal(target, Move(entries), _extent(entries))


def draft_delete(gate: Gate, doomed: Checked) -> Proposal:
    entries = _entries([(path, None) for path in removable(gate, doomed)])
    return Proposal(doomed.path, Delete(entries), _extent(entries))


def removable(gate: Gate, top: Checked) -> list[Path]:
    """Everything under `top`, provided that all of it may leave its place."""
    ask = "Ask the user to do it by hand."
    if any(within(rule.path, top.path) for rule in gate.rules.all):
        raise Refusal(f"{top} is or holds a folder that has a rule of its own.", ask)
    require_within_limits(top.path)
    paths = list(walk(top.path))
    for path in paths:
        status = os.lstat(path)
        if is_link(status) and not is_secret(path):
            continue
        try:
            gate.check(path, write=True)
        except Refusal as refusal:
            raise Refusal(f"{top} holds what must stay: {refusal.reason}", ask) from None
        if not _is_ordinary(status) or is_read_only(path):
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


def require_within_limits(top: Path, skip: frozenset[str] = frozenset()) -> None:
    """Looks at sizes only, so that a huge tree is refused before anything is hashed."""
    _require_few_and_small(walk(top, skip))


def _require_few_and_small(paths: Iterator[Path]) -> None:
    count = size = 0
    for status in map(os.lstat, paths):
        if not stat.S_ISDIR(status.st_mode):
            count, size = count + 1, size + status.st_size
        if count > MOST_FILES or size > MOST_BYTES:
            raise Refusal(
                f"That is more than {MOST_FILES:,} files or {MOST_BYTES // 10**9} GB.",
                "Send a smaller part, or ask the user to do it by hand.",
            )


def _copyable(gate: Gate, top: Path, target: Path, left_out: list[Path]) -> dict[Path, Path]:
    """Sources by their targets. A link to an allowed file is copied as that file."""
    found = {target: top}
    for path in walk(top, READ_ONLY_FOLDERS):
        copy = target / path.relative_to(top)
        if path == top or copy.parent not in found or gate.hides(path):
            continue
        try:
            source = gate.check(path).path
            gate.check(copy, write=True, like=source)
            usable = _is_ordinary(os.lstat(source)) and (source == path or source.is_file())
        except (Refusal, OSError):
            usable = False
        if usable:
            found[copy] = source
        else:
            left_out.append(path)
    return found


def _entries(pairs: Sequence[tuple[Path, Path | None]]) -> tuple[Entry, ...]:
    _require_few_and_small(source for source, _ in pairs)
    entries = []
    for source, target in pairs:
        try:
            modified, content = os.lstat(source).st_mtime_ns, content_at(source)
        except OSError as error:
            raise _unreadable(source, error) from error
        if content:
            entries.append(Entry(source, content, modified, target))
    return tuple(entries)


def _is_ordinary(status: os.stat_result) -> bool:
    regular = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
    return regular and not is_placeholder(status)


def _extent(entries: tuple[Entry, ...]) -> str:
    files = [entry.content for entry in entries if entry.content.kind != "folder"]
    return f"{counted(len(files), 'file')}, {show_size(sum(file.size for file in files))}"


def _unreadable(path: Path, error: OSError) -> Refusal:
    return Refusal(f"{show_path(path)} cannot be read: {why(error)}.", "Tell the user.")
