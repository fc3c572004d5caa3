"""Taking part of a change. The result gets a new number, as a number names fixed content."""

import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from threading import RLock
from typing import Protocol

from sfiles.actions.applying import Applier, stale_refusal
from sfiles.actions.user.deciding import in_state
from sfiles.base.display import show_path
from sfiles.base.encoding import NotText
from sfiles.base.events import Events
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.base.store import Store
from sfiles.changes.edits import edit_between, without_hunks
from sfiles.changes.preview import Previews, diff_of
from sfiles.changes.proposal import NewFile, Proposal
from sfiles.changes.queue import Queue
from sfiles.changes.steps import Stale
from sfiles.changes.warnings import parse_warnings


class Uses(Protocol):
    lock: RLock
    data: DataFolder
    store: Store
    queue: Queue
    previews: Previews
    applier: Applier
    events: Events


@dataclass(frozen=True)
class Scratch:
    """A copy of the proposed text, and the command that opens it in the user's editor."""

    number: int
    file: Path
    command: list[str]
    before: bytes | None
    after: bytes


def open_scratch(parts: Uses, number: int) -> Scratch:
    before, after = _sides(parts, number)
    editor = _editor()
    (parts.data / "scratch").mkdir(exist_ok=True)
    file = Path(tempfile.mkdtemp(dir=parts.data / "scratch"), parts.queue.get(number).path.name)
    file.write_bytes(after)
    return Scratch(number, file, [*editor, str(file)], before, after)


def close_scratch(parts: Uses, scratch: Scratch, exit_status: int) -> Proposal:
    """The amended proposal. If there can be none, the user's typing is kept and pointed to."""
    edited = scratch.file.read_bytes() if scratch.file.exists() else scratch.after
    if edited == scratch.after:
        shutil.rmtree(scratch.file.parent, ignore_errors=True)
        raise Refusal(f"Nothing was edited, so #{scratch.number} stays as it was.")
    try:
        if exit_status:
            raise Refusal(f"The editor ended with status {exit_status}.")
        amended = _amend(parts, scratch.number, scratch.before, edited)
    except Refusal as refusal:
        raise Refusal(refusal.reason, f"Your text is in {show_path(scratch.file)}") from None
    shutil.rmtree(scratch.file.parent, ignore_errors=True)
    return amended


def leave_out(parts: Uses, number: int, hunks: Collection[int]) -> Proposal:
    """`hunks` count from 0 in the preview's diff."""
    with parts.lock:
        before, after = _sides(parts, number)
        return _amend(parts, number, before, without_hunks(before or b"", after, hunks))


def _sides(parts: Uses, number: int) -> tuple[bytes | None, bytes]:
    proposal = in_state(parts.queue, number, "waiting")
    if proposal.kind not in ("edit", "new"):
        raise Refusal("Only an edit or a new file can be amended.")
    try:
        return parts.previews.sides(proposal)
    except Stale as stale:
        raise stale_refusal(proposal, stale) from None


def _amend(parts: Uses, number: int, before: bytes | None, after: bytes) -> Proposal:
    if after == (before or b""):
        raise Refusal(f"Nothing would be left of #{number}.", "Reject it instead.")
    with parts.lock, parts.store.transaction():
        original = in_state(parts.queue, number, "waiting")
        try:
            change = NewFile(after) if before is None else edit_between(before, after)
            diff = diff_of(before or b"", after)
        except NotText:
            raise Refusal("The result is not text.") from None
        amended = parts.queue.add(
            Proposal(
                original.path,
                change,
                diff.extent,
                tuple(parse_warnings(original.path, "".join(diff.before), "".join(diff.after))),
                notes=(f"Your version of #{number}.",),
                parents=original.parents,
                amends=number,
            )
        )
        message = f"The user amended #{number}; their version waits as #{amended.number}."
        parts.applier.settle(original, "replaced", message)
    parts.events.publish("proposal", f"Amended #{number} as {amended}")
    return amended


def _editor() -> list[str]:
    on_windows = sys.platform == "win32"
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    chosen = chosen or ("notepad" if on_windows else shutil.which("nano") or "vi")
    try:
        words = [chosen] if shutil.which(chosen) else shlex.split(chosen, posix=not on_windows)
    except ValueError:
        words = []
    if not words or not (program := shutil.which(words[0].strip('"'))):
        raise Refusal(f"The editor {chosen} was not found.", "Set VISUAL or EDITOR.")
    return [program, *(word.strip('"') if on_windows else word for word in words[1:])]
