"""Stages the reverse of the steps that were carried out. It never overwrites later work."""

import os
from contextlib import suppress
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.base.display import show_path
from sfiles.base.encoding import NotText
from sfiles.base.refusal import Refusal
from sfiles.changes.change import Phase
from sfiles.changes.merge import reverted
from sfiles.changes.proposal import Proposal
from sfiles.changes.staging import stage
from sfiles.changes.steps import FOLDER, Put, Rename, Stale, content_of, digest_of_tree
from sfiles.changes.trees import removable
from sfiles.changes.workspace import Sides, Workspace


def stage_undo(workspace: Workspace, proposal: Proposal) -> None:
    """A folder that has gained files stays."""
    sides: dict[Path, Sides] = {}
    for step in reversed(proposal.steps):
        if isinstance(step, Rename):
            _move_back(workspace, step)
        elif step.before is None:
            _remove(workspace, step)
        elif step.after is None:
            if not (step.before == FOLDER == workspace.content(step.path)):
                workspace.create(step.path, step.before, step.backup and _backup(step))
                workspace.lay_backup(step)
        else:
            if workspace.read(step.path) is None:
                raise Stale(f"{show_path(step.path)} is gone")
            before = _backup(step).read_bytes()
            if content_of(before) != step.before:
                raise Refusal(f"The backup of {show_path(step.path)} has been changed.")
            if workspace.content(step.path) != step.after:
                sides = sides or _sides_by_path(workspace.gate, proposal)
                before = _around_later_work(workspace, step, sides.get(step.path))
            workspace.write(step.path, before)
    if not workspace.steps and workspace.content(proposal.path) == FOLDER:
        raise Stale(f"{show_path(proposal.path)} is no longer empty")


def sides_as_applied(gate: Gate, proposal: Proposal) -> list[Sides]:
    """Stages it once more, on its own backups."""
    if proposal.change.phase != Phase.CONTENTS:
        return []
    workspace = Workspace(gate, thorough=False)
    for step in proposal.steps:
        if isinstance(step, Put):
            workspace.lay_backup(step)
    stage(workspace, proposal)
    return workspace.sides


def _sides_by_path(gate: Gate, proposal: Proposal) -> dict[Path, Sides]:
    with suppress(Refusal, OSError):
        return {sides.path: sides for sides in sides_as_applied(gate, proposal)}
    return {}


def _around_later_work(workspace: Workspace, step: Put, sides: Sides | None) -> bytes:
    if sides and content_of(sides.after) == step.after:
        with suppress(NotText):
            return reverted(sides, workspace.read(step.path) or b"")
    raise Stale(f"{show_path(step.path)} has changed")


def _remove(workspace: Workspace, step: Put) -> None:
    if not (step.after and step.after.kind == "link"):
        is_there = workspace.exists(step.path)
        workspace.check(step.path, like=None if is_there else Path(step.path.anchor))
    if (found := workspace.content(step.path)) is None:
        return
    if found != step.after:
        raise Stale(f"{show_path(step.path)} has changed")
    if found != FOLDER or not workspace.children(step.path):
        workspace.remove(step.path)


def _move_back(workspace: Workspace, step: Rename) -> None:
    if not workspace.exists(step.path):
        raise Stale(f"{show_path(step.path)} is gone")
    top = workspace.check(step.path)
    if os.path.lexists(step.path):
        removable(workspace.gate, top)
    if digest_of_tree(list(workspace.tree(step.path))) != step.holds:
        raise Stale(f"{top} has changed")
    workspace.rename(step.path, step.source)


def _backup(step: Put) -> Path:
    if not (step.backup and step.backup.exists()):
        raise Refusal(f"The backup of {show_path(step.path)} has been deleted.")
    return step.backup
