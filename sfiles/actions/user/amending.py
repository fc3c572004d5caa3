"""Taking part of a change. The result gets a new number, as a number names fixed content."""

import shutil
import tempfile
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from sfiles.actions.applying import stale_refusal
from sfiles.actions.user import deciding
from sfiles.actions.user.opening import editor
from sfiles.base.display import shortened, show_path
from sfiles.base.encoding import NotText, detect
from sfiles.base.events import Events
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.base.store import Store
from sfiles.changes.change import Change
from sfiles.changes.edits import without_hunks
from sfiles.changes.proposal import Proposal, text_proposal
from sfiles.changes.staging import Staging
from sfiles.changes.steps import Stale
from sfiles.changes.warnings import parse_warnings
from sfiles.changes.workspace import Sides


class Uses(deciding.Uses, Protocol):
    data: DataFolder
    store: Store
    events: Events
    staging: Staging


@dataclass(frozen=True)
class Scratch:
    """A copy of the proposed text, and the command that opens it in the user's editor."""

    number: int
    file: Path
    command: list[str]
    sides: Sides


def open_scratch(parts: Uses, number: int, path: Path | None = None) -> Scratch:
    """`path` picks the file, if the proposal has several."""
    sides, command = _sides(parts, number, path), editor()
    (parts.data / "scratch").mkdir(exist_ok=True)
    file = Path(tempfile.mkdtemp(dir=parts.data / "scratch"), sides.path.name)
    file.write_bytes(sides.after)
    return Scratch(number, file, [*command, str(file)], sides)


def close_scratch(parts: Uses, scratch: Scratch, exit_status: int) -> Proposal:
    """The amended proposal. If there can be none, the user's typing is kept and pointed to."""
    edited = scratch.file.read_bytes() if scratch.file.exists() else scratch.sides.after
    if edited == scratch.sides.after:
        shutil.rmtree(scratch.file.parent, ignore_errors=True)
        raise Refusal(f"Nothing was edited, so #{scratch.number} stays as it was.")
    try:
        if exit_status:
            raise Refusal(f"The editor ended with status {exit_status}.")
        amended = _retype(parts, scratch.number, scratch.sides._replace(after=edited))
    except Refusal as refusal:
        raise Refusal(refusal.reason, f"Your text is in {show_path(scratch.file)}") from None
    shutil.rmtree(scratch.file.parent, ignore_errors=True)
    return amended


def leave_out(
    parts: Uses, number: int, hunks: Collection[int], path: Path | None = None
) -> Proposal:
    """`hunks` count from 0 in that file's diff."""
    with parts.lock:
        sides = _sides(parts, number, path)
        after = without_hunks(sides.before or b"", sides.after, hunks)
        return _retype(parts, number, sides._replace(after=after))


def leave_out_files(parts: Uses, number: int, paths: Collection[Path]) -> Proposal:
    with parts.lock:
        original = _waiting_change(parts, number)
        if (change := original.change.without(paths)) == original.change:
            raise Refusal(f"#{number} has no such file.")
        note = f"Left out: {shortened(', '.join(map(show_path, paths)), 400)}"
        return _amend(parts, original, change, note)


def leave_file_out(parts: Uses, number: int, path: Path) -> str:
    """A part of a task that has no other file is rejected."""
    with parts.lock:
        if _waiting_change(parts, number).paths == (path,):
            return deciding.reject(parts, number)
        amended = leave_out_files(parts, number, [path])
        return f"Left out {path.name}. The rest of #{number} waits as #{amended.number}."


def _waiting_change(parts: Uses, number: int) -> Proposal:
    if (proposal := parts.queue.in_state(number, "waiting")).launch:
        raise Refusal("A run cannot be amended.")
    return proposal


def _sides(parts: Uses, number: int, path: Path | None) -> Sides:
    proposal = _waiting_change(parts, number)
    try:
        written = parts.staging.staged(proposal).sides
    except Stale as stale:
        raise stale_refusal([proposal], stale) from None
    chosen = [sides for sides in written if sides.path == (path or proposal.path)]
    if not (chosen and proposal.change.is_text):
        raise Refusal("Only the text of one edited or new file can be amended.")
    return chosen[0]


def _retype(parts: Uses, number: int, sides: Sides) -> Proposal:
    with parts.lock:
        original = _waiting_change(parts, number)
        try:
            change = original.change.amended(sides)
            detect(sides.after)
        except NotText:
            raise Refusal("The result is not text.") from None
        return _amend(parts, original, change)


def _amend(parts: Uses, original: Proposal, change: Change, *notes: str) -> Proposal:
    number, draft = original.number, Proposal(change, change.extent)
    if not change.extent:
        diffs = change.show(parts.staging.sides_of_draft(change, original.parents)).diffs
        texts = ((path, "".join(diff.before), "".join(diff.after)) for path, diff in diffs)
        warnings = tuple(warning for text in texts for warning in parse_warnings(*text))
        draft = replace(text_proposal(change, [diff for _, diff in diffs]), warnings=warnings)
    draft = replace(
        draft,
        notes=(f"Your version of #{number}.", *notes),
        parents=original.parents,
        overlaps=original.overlaps,
        amends=number,
        task=original.task,
        why=original.why,
    )
    with parts.store.transaction():
        amended = parts.queue.add(draft)
        news = f"The user amended #{number}; their version waits as #{amended.number}."
        parts.applier.settle([original], "replaced", news)
    parts.events.publish("proposal", f"Amended #{number} as {amended}")
    return amended
