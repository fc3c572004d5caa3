"""What a proposal would do, or did, for a person to look at."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.base.app_files import signature
from sfiles.base.display import show_path, show_size
from sfiles.base.encoding import Encoding, detect
from sfiles.base.refusal import Refusal, why
from sfiles.changes.diff import Diff
from sfiles.changes.plans import bytes_after, bytes_now, recheck, target_of
from sfiles.changes.proposal import (
    Copy,
    Delete,
    Edit,
    Entry,
    FormFill,
    Launch,
    Move,
    NewFile,
    Proposal,
)
from sfiles.changes.queue import Queue
from sfiles.changes.steps import Stale, content_at


@dataclass(frozen=True)
class Preview:
    """Has a diff, or a table whose first row is its heading, or a text. None of it is cleaned."""

    proposal: Proposal
    stale: str = ""
    waits_for: tuple[int, ...] = ()
    diff: Diff | None = None
    table: tuple[tuple[str, ...], ...] = ()
    text: str = ""


class Previews:
    def __init__(self, gate: Gate, queue: Queue) -> None:
        self._gate = gate
        self._queue = queue
        self._verdicts: dict[int, tuple[object, str]] = {}

    def of(self, proposal: Proposal) -> Preview:
        preview, change = Preview(proposal), proposal.change
        if proposal.state == "waiting":
            waits_for = tuple(parent.number for parent in self._waiting_parents(proposal))
            preview = Preview(proposal, self.why_stale(proposal), waits_for)
        if isinstance(change, Edit | NewFile):
            return replace(preview, diff=self._diff(proposal, change))
        if isinstance(change, FormFill):
            return replace(preview, table=(("Field", "Old value", "New value"), *change.answers))
        if isinstance(change, Copy | Move | Delete):
            return replace(preview, table=_listing(proposal, change))
        text = change.shown if isinstance(change, Launch) else "Makes an empty folder."
        return replace(preview, text=text)

    def why_stale(self, proposal: Proposal) -> str:
        """Empty if it could be applied now, or once its parents are. Apply looks closer still."""
        try:
            self.require_parents_alive(proposal)
            if isinstance(proposal.change, Launch):
                recheck(self._gate, proposal.path, write=False)
                return ""
            target_of(self._gate, proposal)
            if isinstance(proposal.change, Edit | NewFile | FormFill):
                return self._content_verdict(proposal)
            _require_tree_looks_same(proposal)
        except Refusal as refusal:
            return refusal.reason.rstrip(".")
        except OSError as error:
            return why(error)
        return ""

    def require_parents_alive(self, proposal: Proposal) -> None:
        for number in proposal.parents:
            if (state := self._queue.state_of(number)) not in ("waiting", "applied"):
                how = "amended" if state == "replaced" else state
                raise Stale(f"it builds on #{number}, which was {how}")

    def sides(self, proposal: Proposal) -> tuple[bytes | None, bytes]:
        """A waiting change's file before and after it, once its parents are applied."""
        before = bytes_now(target_of(self._gate, proposal))
        for parent in self._waiting_parents(proposal):
            before = bytes_after(before, parent.change)
        return before, bytes_after(before, proposal.change)

    def _waiting_parents(self, proposal: Proposal) -> list[Proposal]:
        return [other for other in self._queue.waiting if other.number in proposal.parents]

    def _content_verdict(self, proposal: Proposal) -> str:
        """Remembered while the file stays the same, as every refresh of the screen asks."""
        key = signature(proposal.path), [p.number for p in self._waiting_parents(proposal)]
        known_key, verdict = self._verdicts.get(proposal.number, (None, ""))
        if known_key != key:
            try:
                self.sides(proposal)
                verdict = ""
            except Stale as stale:
                verdict = stale.reason
            if len(self._verdicts) > 2 * len(self._queue.waiting):
                self._verdicts.clear()
            self._verdicts[proposal.number] = key, verdict
        return verdict

    def _diff(self, proposal: Proposal, change: Edit | NewFile) -> Diff:
        if isinstance(change, NewFile):
            return diff_of(b"", change.content)
        try:
            if proposal.backup and proposal.state != "waiting":
                before = proposal.backup.read_bytes()
                return diff_of(before, bytes_after(before, change), change.encoding)
            found, after = self.sides(proposal)
            return diff_of(found or b"", after, change.encoding)
        except (Refusal, OSError):  # The file has moved on, so only the passage can be shown.
            first = change.splices[0]
            return Diff.of(first.removed, first.added, Encoding(change.encoding))


def diff_of(before: bytes, after: bytes, encoding_name: str = "") -> Diff:
    encoding = detect(before or after)
    # An ASCII file says nothing of how the new text was encoded.
    name = encoding_name if encoding_name and not encoding.mark else encoding.name
    return Diff.of(before, after, Encoding(name, encoding.mark))


def _require_tree_looks_same(proposal: Proposal) -> None:
    change = proposal.change
    entries = change.entries if isinstance(change, Copy | Move | Delete) else ()
    for entry in entries:
        if not os.path.lexists(entry.source):
            raise Stale(f"{show_path(entry.source)} is gone")
        touched = os.lstat(entry.source).st_mtime_ns != entry.modified_ns
        if touched and content_at(entry.source) != entry.content:
            raise Stale(f"{show_path(entry.source)} has changed")
        target = entry.target
        if target and os.path.lexists(target) and not _is_same(target, entry.source):
            raise Stale(f"{show_path(target)} now exists")
    if not entries and os.path.lexists(proposal.path):
        raise Stale(f"{show_path(proposal.path)} now exists")


def _is_same(first: Path, second: Path) -> bool:
    return os.path.samestat(os.lstat(first), os.lstat(second))


def _listing(proposal: Proposal, change: Copy | Move | Delete) -> tuple[tuple[str, ...], ...]:
    def size(entry: Entry) -> str:
        return show_size(entry.content.size) if entry.content.kind == "file" else entry.content.kind

    if isinstance(change, Delete):
        return (("Deletes", "Size"), *((show_path(e.source), size(e)) for e in change.entries))
    rows = [
        (
            show_path(entry.source),
            entry.target.relative_to(proposal.path.parent).as_posix(),
            size(entry),
        )
        for entry in change.entries
        if entry.target
    ]
    return (("From", "To", "Size"), *rows)
