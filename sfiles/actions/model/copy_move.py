"""Proposing copies, moves, deletions and folders."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import folded, within
from sfiles.access.typed import tidy
from sfiles.actions.attachments import Attachments
from sfiles.actions.model.call import Call, Reply
from sfiles.actions.model.patterns import Match, NoMatch, has_wildcard, matches_of
from sfiles.actions.model.submitting import Proposals
from sfiles.base.display import counted, one_line, show_numbers
from sfiles.base.refusal import Refusal
from sfiles.base.settings import Settings
from sfiles.changes import trees
from sfiles.changes.change import Phase
from sfiles.changes.kinds import NewFolder
from sfiles.changes.kinds.copy import draft_copy
from sfiles.changes.kinds.delete import draft_delete
from sfiles.changes.kinds.move import draft_move
from sfiles.changes.proposal import Proposal

_MOVES = re.compile(r"(?i)\b(?:mov|renam|put|tid|sort|organi)")
# Not the end of `2024.01` or `Dr. Who`.
_EXTENSION = re.compile(r"\.[0-9]?[A-Za-z][A-Za-z0-9]*$")


def copy_files(
    call: Call,
    gate: Gate,
    attachments: Attachments,
    proposals: Proposals,
    settings: Settings,
    *,
    source: str,
    destination: str,
) -> Reply:
    if repeated := proposals.repeat_of(call):
        return repeated
    left_out: list[Path] = []
    matches = _sources(source, lambda line: _to_copy(gate, attachments, line, left_out))
    first = matches[0].file
    target = gate.destination(destination, like=first.path)
    is_one = len(matches) == 1 and (not has_wildcard(source) or bool(target.path.suffix))
    if is_one and not _means_folder(proposals, target, destination):
        pairs = [(first, target.path)]
    else:
        pairs = [(match.file, target.path / match.name) for match in matches]
    remark = "The original stays. Moving needs the user's setting tools.reorganize."
    draft = _with_notice(proposals, draft_copy(gate, pairs, target.path, left_out))
    is_plain_copy = settings.reorganize or (call.reason and not _MOVES.search(call.reason))
    return proposals.submit(call, draft, "" if is_plain_copy else remark)


def propose_move(
    call: Call, gate: Gate, proposals: Proposals, *, source: str, destination: str
) -> Reply:
    if repeated := proposals.repeat_of(call):
        return repeated
    left_out: list[Path] = []
    matches = _sources(source, lambda line: _to_move(gate, line, left_out))
    first = matches[0].file
    target = gate.destination(destination, like=first.path)
    is_one = len(matches) == 1 and not matches[0].is_globbed
    notes = []
    if is_one and (recased := _recased(first.path, target.path, tidy(destination).name)):
        pairs = [(first, recased)]
    elif _is_new_name(matches, target.path, is_one) and not _means_folder(
        proposals, target, destination
    ):
        if len(matches) > 1:
            raise Refusal(f"{len(matches)} files cannot all be {target}.", "Send a folder.")
        pairs = [(first, target.path)]
    else:
        wanted = matches if is_one else _still_to_move(proposals, matches, target)
        pairs = [(match.file, target.path / match.name) for match in wanted]
        if skipped := len(matches) - len(wanted):
            notes.append(f"Skips {counted(skipped, 'item')} already there or waiting to be moved.")
    draft = draft_move(gate, pairs, target.path, left_out)
    draft = replace(draft, notes=(*draft.notes, *notes))
    return proposals.submit(call, _with_notice(proposals, draft))


def propose_delete(call: Call, gate: Gate, proposals: Proposals, *, path: str) -> Reply:
    doomed = _itself(gate, path)
    return proposals.repeat_of(call) or proposals.submit(call, draft_delete(gate, doomed))


def propose_folder(call: Call, gate: Gate, proposals: Proposals, *, path: str) -> Reply:
    folder = gate.destination(path)
    trees.require_vacant(folder)
    return proposals.submit(call, Proposal(NewFolder(folder.path)))


def _itself(gate: Gate, typed: str) -> Checked:
    """The gate follows links, so moving or deleting one would hit what it points to."""
    checked = gate.existing(typed, write=True)
    if gate.locate(typed).is_symlink():
        raise Refusal(
            f"{one_line(typed)} is a link to {checked}.", "Ask the user to do it by hand."
        )
    return checked


def _means_folder(proposals: Proposals, target: Checked, typed: str) -> bool:
    if target.path.is_dir() or typed.strip(" \"'").endswith(("/", "\\")):
        return True
    return proposals.will_be_folder(target.path)


def _with_notice(proposals: Proposals, draft: Proposal) -> Proposal:
    """A copy or move names its sources' bytes as they are now."""
    tops = set(draft.change.sources)
    changing = [
        proposal.number
        for proposal in proposals.queue.changes
        if any(not tops.isdisjoint((path, *path.parents)) for path in proposal.paths)
    ]
    numbers = show_numbers(changing[:10])
    note = f"It leaves out waiting {numbers}, and goes stale if that comes first."
    if draft.change.phase == Phase.REMOVALS:
        note = f"Waiting {numbers} changes what it moves: they fit only if applied as one task."
    return replace(draft, notes=(*draft.notes, note)) if changing else draft


def _sources(source: str, find: Callable[[str], list[Match]]) -> list[Match]:
    """`*.jpg` and `*.png` are both sent without knowing which there are, so one may fit nothing."""
    matches, fault = [], Refusal("source is empty.", "Send a path or a glob.")
    for line in filter(str.strip, dict.fromkeys(source.splitlines())):
        try:
            matches += find(line)
        except NoMatch as none:
            fault = none
    if not matches:
        raise fault
    return matches


def _to_copy(gate: Gate, attachments: Attachments, typed: str, left_out: list[Path]) -> list[Match]:
    try:
        found, origin = attachments.open_named(typed)
        named = found.path if origin else gate.locate(typed)
        return [Match(found, named, Path(named.name if named.is_symlink() else found.path.name))]
    except Refusal:
        if not has_wildcard(typed):
            raise
    return matches_of(gate, typed, left_out)


def _to_move(gate: Gate, typed: str, left_out: list[Path]) -> list[Match]:
    try:
        found = _itself(gate, typed)
        return [Match(found, found.path, Path(found.path.name))]
    except Refusal:
        if not has_wildcard(typed):
            raise
    movable, fault = [], Refusal(f"{one_line(typed)} matches only links.", "Tell the user.")
    for match in matches_of(gate, typed, left_out):
        try:
            if match.named == match.file.path and trees.removable(gate, match.file):
                movable.append(match)
                continue
        except Refusal as refusal:
            fault = refusal
        left_out.append(match.named)
    if not movable:
        raise fault
    return movable


def _recased(source: Path, target: Path, name: str) -> Path | None:
    """The new path, if only the name's letter case is to change."""
    is_twin = target.parent == source.parent and folded(name) == folded(source.name)
    if is_twin and name != source.name and name not in os.listdir(source.parent):
        return source.with_name(name)
    return None


def _is_new_name(matches: list[Match], target: Path, is_named_outright: bool) -> bool:
    """With no extension it is a folder to move into, unless what is renamed has none either."""
    first = matches[0].file.path
    if is_named_outright and (first.is_dir() or not first.suffix):
        return True
    if target.suffix and any(match.name.suffix == target.suffix for match in matches):
        return True
    return len(matches) == 1 and bool(_EXTENSION.search(target.name))


def _still_to_move(proposals: Proposals, matches: list[Match], folder: Checked) -> list[Match]:
    """`*` after `*.pdf` means the rest. If that leaves nothing, the model has changed its mind."""
    outside = [
        match
        for match in dict.fromkeys(matches)
        if not within(folder.path, match.named)
        and not (folder.path / match.name == match.named or _was_swept_up(match, folder.path))
    ]
    if not outside:
        raise Refusal(f"All of that is already in {folder}, or holds it.", "Tell the user.")
    removals = [p for p in proposals.queue.changes if p.change.phase == Phase.REMOVALS]
    taken = {path for p in removals if not proposals.why_stale(p) for path in p.change.touches}
    return [
        match for match in outside if not (match.is_globbed and match.named in taken)
    ] or outside


def _was_swept_up(match: Match, folder: Path) -> bool:
    """As `**/*.pdf` also fits the files that are already below `pdf/`."""
    return len(match.name.parts) > 1 and within(match.named, folder)
