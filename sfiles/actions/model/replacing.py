"""`propose_edit` over folders and globs: one proposal for every file that holds the text."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import within
from sfiles.actions.model.call import Call, Reply
from sfiles.actions.model.patterns import has_wildcard, split_glob
from sfiles.actions.model.submitting import Proposals
from sfiles.base.display import one_line, shortened, show_path
from sfiles.base.globs import fits
from sfiles.base.refusal import Refusal
from sfiles.changes.metadata import is_read_only
from sfiles.changes.replace_all import draft_replacement
from sfiles.changes.seen import Seen
from sfiles.changes.trees import left_out_notes
from sfiles.documents.writing.names import MADE_FROM_TEXT
from sfiles.search.candidates import texts_that_may_hold
from sfiles.search.ripgrep import OutOfTime
from sfiles.search.survey import survey

_SECONDS = 25.0
_DOCUMENTS = (*MADE_FROM_TEXT, ".ipynb")
_SEND_LESS = "Send a smaller folder, or a glob such as src/**/*.py."


@dataclass(frozen=True)
class _Scope:
    top: Checked
    glob: str = ""

    def holds(self, path: Path) -> bool:
        if not within(path, self.top.path):
            return False
        return not self.glob or fits(self.glob, path.parts[len(self.top.path.parts) :])


def names_many(gate: Gate, typed: str) -> bool:
    """Whether a `path` is several lines, a folder or a glob, rather than one file."""
    if "\n" in typed.strip():
        return True
    try:
        return gate.existing(typed).path.is_dir()
    except Refusal:
        return has_wildcard(typed) or typed.strip() == "."


def replace_everywhere(
    call: Call, proposals: Proposals, seen: Seen, typed: str, old: str, new: str, must_read: bool
) -> Reply:
    gate = proposals.gate
    if not old.strip():
        raise Refusal("old_text is empty.", "Send the word or text to replace.")
    if repeated := proposals.repeat_of(call):
        return repeated
    scopes = [scope for line in typed.splitlines() if line.strip() for scope in _scopes(gate, line)]
    paths = {path for scope in scopes for path in _may_hold(gate, scope, old)}
    paths.update(
        path
        for proposal in proposals.queue.changes
        for path in proposal.paths
        if proposal.change.is_text and any(scope.holds(path) for scope in scopes)
    )
    documents = {path for path in paths if path.suffix.lower() in _DOCUMENTS}
    files, left_out = _changeable(gate, paths - documents)
    notes = [*left_out_notes(left_out), *_documents_note(gate, documents)]
    if not (draft := draft_replacement(proposals.staging, files, old, new)):
        raise Refusal(
            f"No file that can be changed in {shortened(one_line(typed), 80)} has"
            f" {shortened(one_line(old), 80)} as a whole word.",
            " ".join([*notes, "Check its spelling and capitals."]),
        )
    changed = [file for file in files if file.path in draft.change.touches]
    names = shortened(", ".join(_below(file.path, draft.path) for file in changed), 300)
    if must_read and not any(file.path in seen for file in changed):
        for file in changed:
            seen.note(file)
        raise Refusal(
            f"You have not searched for this text. {draft.notes[0]}",
            f"If these are the files you mean, send it again: {names}",
        )
    draft = replace(draft, notes=(*draft.notes, *notes))
    # Shown the names, a small model goes on to edit each file again.
    is_listed = len(changed) > 1 and not call.is_fixed
    return proposals.submit(call, draft, f"Files: {names}" if is_listed else "")


def _scopes(gate: Gate, typed: str) -> list[_Scope]:
    """`.`, and a glob that names no folder, mean every grant that allows changes."""
    base, glob = ".", ""
    if typed.strip() != ".":
        try:
            return [_Scope(gate.existing(typed, write=True))]
        except Refusal:
            if not has_wildcard(typed):
                raise
        base, glob = split_glob(gate, typed)
    if base != ".":
        return [_Scope(gate.existing(base, write=True), glob)]
    writable = (gate.passes(rule.path) for rule in gate.rules.granted if rule.access == "write")
    glob = f"**/{glob}" if glob and "/" not in glob else glob
    if not (scopes := [_Scope(top, glob) for top in writable if top and top.path.is_dir()]):
        raise Refusal("No granted folder allows changes.", "Ask the user to grant one.")
    return scopes


def _may_hold(gate: Gate, scope: _Scope, text: str) -> Iterator[Path]:
    """As a search would find them, so never a secret or ignored file."""
    if not scope.top.path.is_dir():
        yield scope.top.path
        return
    deadline = time.monotonic() + _SECONDS
    found = survey(gate, [scope.top], deadline)
    try:
        if not found.complete:
            raise OutOfTime
        paths = texts_that_may_hold(found, max(text.splitlines(), key=len).strip()[:200], deadline)
    except OutOfTime:
        raise Refusal(f"{scope.top} is too large to go through.", _SEND_LESS) from None
    paths += [path for path in found.files if path.lower().endswith(_DOCUMENTS)]
    yield from filter(scope.holds, map(Path, paths))


def _documents_note(gate: Gate, documents: set[Path]) -> list[str]:
    if not (names := sorted(one_line(path.name) for path in documents if gate.passes(path))):
        return []
    return [f"Not looked in, as a document needs its own call: {shortened(', '.join(names), 150)}"]


def _changeable(gate: Gate, paths: set[Path]) -> tuple[list[Checked], list[Path]]:
    """Also those that the model may read but not change. The rest it does not hear of."""
    files, left_out = [], []
    for path in sorted(paths):
        if not (file := gate.passes(path)) or file.path != path:
            continue
        if _may_change(gate, path):
            files.append(file)
        else:
            left_out.append(path)
    return files, left_out


def _may_change(gate: Gate, path: Path) -> bool:
    try:
        gate.check(path, write=True)
    except Refusal:
        return False
    return not (path.exists() and is_read_only(path))


def _below(path: Path, folder: Path) -> str:
    return show_path(path).removeprefix(f"{show_path(folder)}/")
