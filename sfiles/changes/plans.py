"""From a proposal to the steps that make it, and from those to the steps that undo it."""

import os
from collections.abc import Sequence
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.base.display import show_path
from sfiles.base.refusal import Refusal
from sfiles.changes.edits import LARGEST_EDITABLE, spliced
from sfiles.changes.proposal import (
    Change,
    Copy,
    Delete,
    Edit,
    Entry,
    FormFill,
    Move,
    NewFile,
    Proposal,
)
from sfiles.changes.steps import (
    FOLDER,
    Put,
    Rename,
    Stale,
    Step,
    content_at,
    content_of,
    digest_of,
    missing_folders,
)
from sfiles.changes.trees import removable


def recheck(gate: Gate, path: Path, *, write: bool = True, like: Path | None = None) -> Checked:
    """The gate again, now: grants change, and a folder can be swapped for a link."""
    try:
        checked = gate.check(path, write=write, like=like)
    except Refusal as refusal:
        raise Stale(refusal.reason.rstrip(".")) from None
    if checked.path != path:
        raise Stale(f"{show_path(path)} now leads somewhere else")
    if checked.rule.missing:
        raise Stale(f"{show_path(checked.rule.path)} is missing")
    return checked


def target_of(gate: Gate, proposal: Proposal) -> Checked:
    """Whether a name is a secret's can depend on its content, wherever that is just now."""
    change, like = proposal.change, None
    if isinstance(change, Copy | Move | Delete) and not os.path.lexists(proposal.path):
        top = change.entries[0]
        like = top.source.parent if top.content == FOLDER else proposal.backup or top.source
    return recheck(gate, proposal.path, like=like if like and like.exists() else None)


def bytes_now(file: Checked) -> bytes | None:
    return file.read_bytes(LARGEST_EDITABLE) if os.path.lexists(file.path) else None


def bytes_after(before: bytes | None, change: Change) -> bytes:
    """What a change to one file's content makes of it. None is no file."""
    if isinstance(change, Edit):
        if before is None:
            raise Stale("the file is gone")
        return spliced(before, change)
    if not isinstance(change, NewFile | FormFill):
        raise Stale("it is not a change to one file's content")
    replaces = change.replaces if isinstance(change, FormFill) else ""
    if ("" if before is None else digest_of(before)) != replaces:
        raise Stale("the filled copy has changed" if replaces else "that file now exists")
    return change.content


def plan(gate: Gate, proposal: Proposal) -> list[Step]:
    target, change = target_of(gate, proposal), proposal.change
    path = proposal.path  # as spelled: on Windows the gate gives the letter case now on disk
    if isinstance(change, Edit | NewFile | FormFill):
        before = bytes_now(target)
        after = bytes_after(before, change)
        was = None if before is None else content_of(before)
        return [*missing_folders(path), Put(path, was, content_of(after), after)]
    if isinstance(change, Copy):
        return _creations(gate, change.entries)
    if isinstance(change, Delete):
        _require_same_tree(gate, change.entries)
        return _removals(change.entries)
    if isinstance(change, Move):
        _require_same_tree(gate, change.entries)
        source = change.sources[0]
        landing = next(folder for folder in path.parents if folder.exists())
        if landing.stat().st_dev == source.parent.stat().st_dev:
            return [*missing_folders(path), Rename(source, path)]
        return _creations(gate, change.entries) + _removals(change.entries)
    return [*missing_folders(path), Put(path, None, FOLDER)]


def reverse(gate: Gate, proposal: Proposal) -> list[Step]:
    """Raises Stale rather than touch later work. A folder that has gained files stays."""
    target_of(gate, proposal)
    if isinstance(proposal.change, Move):
        recheck(gate, proposal.change.sources[0], like=proposal.path)
    steps: list[Step] = []
    leaving: set[Path] = set()
    for step in (step.reversed() for step in reversed(proposal.steps)):
        if isinstance(step, Rename):
            _require_as_moved(gate, proposal)
            leaving.add(step.source)
        elif step.after is None:
            if not os.path.lexists(step.path):
                continue
            if step.before == FOLDER and not leaving.issuperset(step.path.iterdir()):
                if proposal.kind == "folder" and step.path == proposal.path:
                    raise Stale(f"{show_path(step.path)} is no longer empty")
                continue
            leaving.add(step.path)
        elif step.after == FOLDER and content_at(step.path) == FOLDER:
            continue
        elif isinstance(step.source, Path) and not step.source.exists():
            raise Refusal(f"The backup of {show_path(step.path)} has been deleted.")
        steps.append(step)
    restored = [s.path for s in steps if isinstance(s, Rename) or (s.after and not s.before)]
    return [*(missing_folders(restored[0]) if restored else ()), *steps]


def _creations(gate: Gate, entries: Sequence[Entry]) -> list[Step]:
    steps: dict[Path, Step] = {}
    for entry in entries:
        assert entry.target is not None
        if entry.content.kind != "link":
            recheck(gate, entry.source, write=False)
            recheck(gate, entry.target, like=entry.source)
        if entry.target.parent not in steps:
            steps |= {step.path: step for step in missing_folders(entry.target)}
        source = entry.source if entry.content.kind == "file" else None
        steps[entry.target] = Put(entry.target, None, entry.content, source)
    return list(steps.values())


def _removals(entries: Sequence[Entry]) -> list[Step]:
    return [Put(entry.source, entry.content, None) for entry in reversed(entries)]


def _require_same_tree(gate: Gate, entries: Sequence[Entry]) -> None:
    _require_tree(gate, {entry.source: entry for entry in entries})


def _require_as_moved(gate: Gate, proposal: Proposal) -> None:
    assert isinstance(proposal.change, Move)
    _require_tree(gate, {entry.target: entry for entry in proposal.change.entries if entry.target})


def _require_tree(gate: Gate, expected: dict[Path, Entry]) -> None:
    top = recheck(gate, next(iter(expected)))
    if not os.path.lexists(top.path):
        raise Stale(f"{top} is gone")
    if set(removable(gate, top)) != expected.keys():
        raise Stale(f"files have come or gone in {top}")
    for path, entry in expected.items():
        if content_at(path) != entry.content:
            raise Stale(f"{show_path(path)} has changed")
