"""Proposing copies, moves, deletions and folders."""

import os
import re
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from sfiles.access.gate import READ_ONLY_FOLDERS, Checked, Gate
from sfiles.access.paths import folded, within
from sfiles.access.typed import names_in, tidy
from sfiles.actions.attachments import Attachments
from sfiles.actions.model.call import Call, Reply
from sfiles.actions.model.submitting import Proposals
from sfiles.base.display import one_line, show_numbers
from sfiles.base.globs import expand
from sfiles.base.refusal import Refusal
from sfiles.base.settings import Settings
from sfiles.changes import trees
from sfiles.changes.kinds import NewFolder
from sfiles.changes.kinds.copy import draft_copy
from sfiles.changes.kinds.delete import draft_delete
from sfiles.changes.kinds.move import draft_move
from sfiles.changes.proposal import Proposal

_MAGIC = re.compile(r"[*?\[{]")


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
    typed = [line for line in source.splitlines() if line.strip()]
    left_out: list[Path] = []
    matches = [match for line in typed for match in _matches(gate, attachments, line, left_out)]
    if not matches:
        raise Refusal("source is empty.", "Send a path or a glob.")
    first = matches[0][0]
    target = gate.destination(destination, like=first.path)
    is_one = len(matches) == 1 and (not _MAGIC.search(typed[0]) or bool(target.path.suffix))
    if is_one and not _means_folder(proposals, target, destination):
        pairs, made = [(first, target.path)], target.path
    else:
        pairs = [(file, target.path / name) for file, name in matches]
        made = pairs[0][1] if len(pairs) == 1 else target.path
    remark = "The original stays. Moving needs the user's setting tools.reorganize."
    draft = draft_copy(gate, pairs, made, left_out)
    draft = _with_notice(proposals, draft)
    return proposals.submit(call, draft, "" if settings.reorganize else remark)


def propose_move(
    call: Call, gate: Gate, proposals: Proposals, *, source: str, destination: str
) -> Reply:
    if repeated := proposals.repeat_of(call):
        return repeated
    moved = _itself(gate, source)
    target = gate.destination(destination, like=moved.path)
    name = tidy(destination).name
    is_twin = target.path.parent == moved.path.parent and folded(name) == folded(moved.path.name)
    if is_twin and name != moved.path.name and name not in os.listdir(moved.path.parent):
        path = moved.path.with_name(name)
    else:
        if _means_folder(proposals, target, destination):
            target = gate.check(target.path / moved.path.name, write=True, like=moved.path)
        if within(path := target.path, moved.path):
            raise Refusal(f"{moved} cannot be moved into itself.", "Send another destination.")
        trees.require_vacant(target)
    return proposals.submit(
        call, _with_notice(proposals, draft_move(gate, [(moved, path)], path, []))
    )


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
    note = (
        f"It leaves out waiting {show_numbers(changing[:10])}, and goes stale if that comes first."
    )
    return replace(draft, notes=(*draft.notes, note)) if changing else draft


def _matches(
    gate: Gate, attachments: Attachments, typed: str, left_out: list[Path]
) -> list[tuple[Checked, Path]]:
    """Each file or folder that one line of `source` names, with its name in the destination."""
    try:
        found, origin = attachments.open_named(typed)
        named = found.path if origin else gate.locate(typed)
        return [(found, Path(named.name if named.is_symlink() else found.path.name))]
    except Refusal:
        if not _MAGIC.search(typed):
            raise
    parts = tidy(typed).parts
    fixed = next(index for index, part in enumerate(parts) if _MAGIC.search(part))
    base, pattern = gate.folder(str(Path(*parts[:fixed]))).path, parts[fixed:]
    # A folder may really be called `[id]`.
    while pattern[1:] and (inner := gate.passes(base / pattern[0])) and inner.path.is_dir():
        base, pattern = inner.path, pattern[1:]
    matches: dict[Path, Checked] = {}
    fitting = expand("/".join(pattern), base, partial(_open_names, gate))
    for path in islice(fitting, trees.MOST_FILES + 1):
        if any(folder in matches for folder in path.parents) or gate.hides(path):
            continue
        if file := gate.passes(path):
            matches[path] = file
        else:
            left_out.append(path)
    if not matches:
        raise Refusal(f"Nothing matches {one_line(typed)}.", "Call list_folder to see the names.")
    return [(file, path.relative_to(base)) for path, file in matches.items()]


def _open_names(gate: Gate, folder: Path) -> list[str]:
    """None from a link or a closed folder."""
    if folder.is_symlink() or not folder.is_dir() or not gate.passes(folder):
        return []
    return [name for name in names_in(folder) if name not in READ_ONLY_FOLDERS]
