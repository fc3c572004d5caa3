"""Proposing edits and new files."""

import os
from contextlib import suppress
from dataclasses import replace

from sfiles.access.gate import Checked, Gate
from sfiles.actions.model.call import Call, Reply
from sfiles.actions.model.submitting import Proposals, already_waiting
from sfiles.base.display import one_line
from sfiles.base.encoding import NotText
from sfiles.base.refusal import Refusal
from sfiles.base.settings import Settings
from sfiles.changes.drafts import ShowsLines, draft_edit, locate
from sfiles.changes.edits import LARGEST_EDITABLE, is_made, spliced
from sfiles.changes.metadata import is_read_only
from sfiles.changes.passages import with_newlines
from sfiles.changes.plans import bytes_now
from sfiles.changes.preview import diff_of
from sfiles.changes.proposal import Edit, NewFile, Proposal
from sfiles.changes.seen import Seen
from sfiles.changes.steps import Stale
from sfiles.changes.trees import require_vacant
from sfiles.changes.warnings import new_file_warnings

_DOCUMENTS = (".pdf", ".docx", ".xlsx", ".pptx", ".png", ".jpg", ".jpeg", ".gif", ".zip")


def propose_edit(
    call: Call,
    gate: Gate,
    seen: Seen,
    proposals: Proposals,
    settings: Settings,
    is_app: bool,
    *,
    path: str,
    old_text: str,
    new_text: str,
    replace_all: bool = False,
) -> Reply:
    if old_text == new_text:
        raise Refusal(
            "old_text and new_text are the same.",
            f"Call read_file with path={one_line(path)} to see the text as it is now.",
        )
    with proposals.lock:
        file = gate.check(gate.locate(path), write=True)
        call = call.meaning(
            file.path, with_newlines(old_text), with_newlines(new_text), replace_all
        )
        if repeated := proposals.repeat_of(call):
            return repeated
        waiting = [
            p for p in proposals.queue.waiting if p.path == file.path and p.kind in ("edit", "new")
        ]
        if (data := _editable_bytes(gate, proposals, file, waiting)) and (
            earlier := proposals.recently(call, "applied")
        ):
            assert isinstance(earlier.change, Edit)
            if earlier.path == file.path and is_made(data, earlier.change):
                return Reply(f"Proposal #{earlier.number} has already made this change. Go on.")
        found = locate(file, data, waiting, old_text, new_text)
        try:
            if data and file.path not in seen and settings.read_before_edit and is_app:
                raise ShowsLines(
                    f"You have not read {file}.",
                    f"Check your edit against this, then send it:\n{found.excerpt(old_text)}",
                )
            draft = draft_edit(file, found, old_text, replace_all)
        except ShowsLines:
            seen.note(file)
            raise
        warnings = (*draft.warnings, *_file_warnings(seen, file)) if data else draft.warnings
        return _submit_edit(call, proposals, replace(draft, warnings=warnings), found.data, waiting)


def propose_new_file(
    call: Call, gate: Gate, seen: Seen, proposals: Proposals, *, path: str, content: str
) -> Reply:
    data = content.encode("utf-8")
    file = gate.destination(path)
    same = call.meaning(file.path, content)
    if path.rstrip().endswith(("/", "\\")) or file.path.is_dir():
        raise Refusal(f"{file} is a folder's path.", "Add the file's name to it.")
    if file.path.suffix.lower() in _DOCUMENTS:
        raise Refusal(f"Only text can be written, not {file.path.suffix}.", "Use .md or .txt.")
    if len(data) > LARGEST_EDITABLE:
        raise Refusal("The content is over 50 MB.", "Send less.")
    if os.path.lexists(file.path):
        if (earlier := proposals.recently(same, "applied")) and bytes_now(file) == data:
            return Reply(f"Proposal #{earlier.number} has already made this file. Go on.")
        raise Refusal(f"{file} already exists.", "Use propose_edit to change it, or a new name.")
    require_vacant(file)
    try:
        extent = diff_of(b"", data).extent
    except NotText:
        raise Refusal("The content is not text.", "Use copy_files for other files.") from None
    warnings = (
        *new_file_warnings(file.path, content),
        *_duplicate_warning(call, gate, seen, file, content),
    )
    return proposals.submit(same, Proposal(file.path, NewFile(data), extent, warnings))


def _editable_bytes(
    gate: Gate, proposals: Proposals, file: Checked, waiting: list[Proposal]
) -> bytes | None:
    if (data := bytes_now(file)) is None and not waiting:
        proposals.require_not_pending(file)
        missing = gate.missing(file)
        raise Refusal(missing.reason, f"{missing.next_step} (propose_new_file makes a new one.)")
    if data is not None and is_read_only(file.path):
        raise Refusal(f"{file} is read-only.", "Ask the user to make it writable.")
    return data


def _file_warnings(seen: Seen, file: Checked) -> list[str]:
    signs = {
        "The file has changed since the model read it.": seen.is_outdated(file),
        "The file has hard links: it is written in place, so all its names change.": (
            file.path.stat().st_nlink > 1
        ),
    }
    return [warning for warning, applies in signs.items() if applies]


def _submit_edit(
    call: Call, proposals: Proposals, draft: Proposal, data: bytes, waiting: list[Proposal]
) -> Reply:
    """A waiting edit of the same bytes may have the same result, or stand in this one's way."""
    assert isinstance(draft.change, Edit)
    after, remark = spliced(data, draft.change), ""
    for other in waiting:
        if other.number in draft.parents or (theirs := _after(data, other)) is None:
            continue
        if theirs == after and not proposals.why_stale(other):
            return already_waiting(other)
        if not remark and _after(after, other) is None:
            remark = f"It overlaps #{other.number}, so only one of them can be applied."
    return proposals.submit(call, draft, remark)


def _after(data: bytes, proposal: Proposal) -> bytes | None:
    """None unless it is an edit that fits."""
    with suppress(Stale):
        return spliced(data, proposal.change) if isinstance(proposal.change, Edit) else None
    return None


def _duplicate_warning(
    call: Call, gate: Gate, seen: Seen, file: Checked, content: str
) -> list[str]:
    if not (retyped := seen.retyped(gate, content)):
        return []
    original, is_exact = retyped
    copy = f"Call copy_files with source={original} and destination={file}"
    if is_exact:
        raise Refusal(f"This is a retyped copy of {original}.", f"{copy}.")
    if not call.was_refused:
        raise Refusal(
            f"This is nearly a copy of {original}, and retyping loses details.",
            f"{copy}, then propose_edit. If you do mean this text, send it again.",
        )
    return [f"It is a retyped near-copy of {original}: details may have been lost."]
