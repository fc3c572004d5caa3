"""Proposing edits and new files."""

import os
from dataclasses import replace

from sfiles.access.gate import Checked, Gate
from sfiles.actions.model.call import Call, Reply
from sfiles.actions.model.replacing import names_many, replace_everywhere
from sfiles.actions.model.submitting import Proposals
from sfiles.base.display import one_line
from sfiles.base.encoding import NotText
from sfiles.base.refusal import Refusal
from sfiles.base.settings import Settings
from sfiles.changes.diff import diff_of
from sfiles.changes.drafts import ShowsLines, decoded_text, draft_edit, locate, passage_finder
from sfiles.changes.hints import nearest_lines
from sfiles.changes.in_use import require_closed
from sfiles.changes.kinds import NewFile
from sfiles.changes.metadata import is_read_only
from sfiles.changes.passages import with_newlines
from sfiles.changes.proposal import text_proposal
from sfiles.changes.seen import Seen
from sfiles.changes.trees import require_vacant
from sfiles.changes.versions import Passage, Version
from sfiles.changes.warnings import link_warnings, new_file_warnings
from sfiles.changes.workspace import LARGEST_EDITABLE
from sfiles.documents.writing.names import MADE_FROM_TEXT, require_makeable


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
    on_waiting: bool = False,  # for the plain tools, which worked from `waiting_text`
    whole_words: bool = False,  # as it always is for several files
) -> Reply:
    if old_text == new_text:
        raise Refusal(
            "old_text and new_text are the same.",
            f"Call read_file with path={one_line(path)} to see the text as it is now.",
        )
    if names_many(gate, path) or (whole_words and not editable(proposals, path).is_document):
        if not replace_all:
            raise Refusal(
                f"{one_line(path)} is a folder or a glob, not a file.",
                "Send one file, or replace_all=true to change every file there.",
            )
        must_read = is_app and settings.read_before_edit and not call.is_fixed
        return replace_everywhere(call, proposals, seen, path, old_text, new_text, must_read)
    with proposals.lock:
        file = gate.check(gate.locate(path), write=True)
        call = call.meaning(
            file.path, with_newlines(old_text), with_newlines(new_text), replace_all
        )
        if repeated := proposals.repeat_of(call):
            return repeated
        require_editable(proposals, file)
        must_read = is_app and settings.read_before_edit and _is_unread(seen, file)
        call = _with_file_warnings(call, seen, file)
        if (version := _version_of(proposals, file)).is_document:
            from sfiles.actions.model import documents

            if must_read:
                seen.note(file)
                raise _unread(file, nearest_lines(documents.shown_text(version), old_text))
            passage = Passage(old_text, new_text, replace_all, whole_words)
            return documents.edit_document(call, proposals, version, passage)
        find = passage_finder(old_text, new_text)
        found = locate(proposals.staging, file, find, on_waiting=on_waiting or replace_all)
        if replace_all and not found.places:
            found = locate(proposals.staging, file, find, on_waiting=False)
        try:
            if must_read:
                raise _unread(file, found.excerpt(old_text))
            draft = draft_edit(found, old_text, replace_all)
        except ShowsLines:
            seen.note(file)
            raise
        return proposals.submit(call, draft)


def propose_cells(
    call: Call,
    seen: Seen,
    proposals: Proposals,
    settings: Settings,
    is_app: bool,
    *,
    path: str,
    cells: str,
) -> Reply:
    from sfiles.actions.model import documents

    with proposals.lock:
        if repeated := proposals.repeat_of(call):
            return repeated
        version = editable(proposals, path)
        if is_app and settings.read_before_edit and _is_unread(seen, version.file):
            file, text = waiting_text(proposals, path)
            seen.note(file)
            raise _unread(file, nearest_lines(text, cells))
        call = _with_file_warnings(call, seen, version.file)
        return documents.change_cells(call, proposals, version, cells)


def propose_new_file(
    call: Call, gate: Gate, seen: Seen, proposals: Proposals, *, path: str, content: str
) -> Reply:
    data = content.encode("utf-8")
    file = gate.destination(path)
    same = call.meaning(file.path, content)
    if path.rstrip().endswith(("/", "\\")) or file.path.is_dir():
        raise Refusal(f"{file} is a folder's path.", "Add the file's name to it.")
    require_makeable(file.path)
    if len(data) > LARGEST_EDITABLE:
        raise Refusal("The content is over 50 MB.", "Send less.")
    if os.path.lexists(file.path):
        if repeated := proposals.repeat_of(same):
            return repeated
        raise Refusal(f"{file} already exists.", "Use propose_edit to change it, or a new name.")
    require_vacant(file)
    if file.path.suffix.lower() in MADE_FROM_TEXT:
        from sfiles.actions.model import documents

        return documents.new_document(same, proposals, file, content)
    try:
        draft = text_proposal(NewFile(file.path, data), [diff_of(b"", data)])
    except NotText:
        raise Refusal("The content is not text.", "Use copy_files for other files.") from None
    warnings = (
        *new_file_warnings(file.path, content),
        *_duplicate_warning(call, gate, seen, file, content),
    )
    return proposals.submit(same, replace(draft, warnings=warnings))


def editable(proposals: Proposals, typed: str) -> Version:
    """A file to be changed, as the waiting changes leave it."""
    file = proposals.gate.check(proposals.gate.locate(typed), write=True)
    require_editable(proposals, file)
    return _version_of(proposals, file)


def waiting_text(proposals: Proposals, typed: str) -> tuple[Checked, str]:
    """A file to be edited, and its text as the waiting changes leave it."""
    version = editable(proposals, typed)
    if version.is_document:
        from sfiles.actions.model import documents

        return version.file, documents.shown_text(version)
    return version.file, decoded_text(version.file, version.data).text


def require_editable(proposals: Proposals, file: Checked) -> None:
    if os.path.lexists(file.path):
        file.open().close()
        require_closed(file.path)
        if is_read_only(file.path):
            raise Refusal(f"{file} is read-only.", "Ask the user to make it writable.")
    elif file.rule.missing or proposals.staging.as_waiting(file.path)[0] is None:
        proposals.require_not_pending(file)
        missing = proposals.gate.missing(file)
        raise Refusal(missing.reason, f"{missing.next_step} (propose_new_file makes a new one.)")


def _version_of(proposals: Proposals, file: Checked) -> Version:
    data, parents = proposals.staging.as_waiting(file.path)
    return Version(file, data or b"", parents)


def _unread(file: Checked, excerpt: str) -> Refusal:
    return ShowsLines(
        f"You have not read {file}.", f"Check your edit against this, then send it:\n{excerpt}"
    )


def _has_text(file: Checked) -> bool:
    return file.path.exists() and file.path.stat().st_size > 0


def _is_unread(seen: Seen, file: Checked) -> bool:
    return _has_text(file) and file.path not in seen


def _with_file_warnings(call: Call, seen: Seen, file: Checked) -> Call:
    is_outdated = _has_text(file) and seen.is_outdated(file)
    changed = ["The file has changed since the model read it."] if is_outdated else []
    return replace(call, warnings=(*call.warnings, *changed, *link_warnings(file.path)))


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
