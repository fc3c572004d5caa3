"""Copying files and folders."""

import os
from collections.abc import Sequence
from pathlib import Path

from sfiles.access.gate import READ_ONLY_FOLDERS, Checked, Gate
from sfiles.access.paths import within
from sfiles.base.records import stored
from sfiles.base.refusal import Refusal
from sfiles.changes import trees
from sfiles.changes.change import Phase
from sfiles.changes.proposal import Proposal
from sfiles.changes.workspace import Workspace


@stored("Copy", "path entries tops")
class Copy(trees.Transfer):
    kind = "copy"
    phase = Phase.COPIES

    @property
    def why_it_waits(self) -> str:
        return ""

    def stage(self, workspace: Workspace) -> None:
        for entry in self.entries:
            if workspace.is_thorough:
                workspace.check(entry.source, write=False)
            workspace.expect(entry.source, entry.content, entry.modified_ns)
            workspace.create(entry.path, entry.content, entry.source)


def draft_copy(
    gate: Gate, pairs: Sequence[tuple[Checked, Path]], destination: Path, left_out: list[Path]
) -> Proposal:
    """Each pair is a source and the path of its copy. What cannot be copied joins `left_out`."""
    from sfiles.documents.writing.names import require_no_conversion

    found: dict[Path, Path] = {}
    for source, target in pairs:
        trees.require_vacant(gate.check(target, write=True, like=source.path))
        require_no_conversion(source.path, target)
        if within(target, source.path):
            raise Refusal(f"{source} cannot be copied into itself.", "Send another destination.")
        if target in found:
            raise Refusal(f"Two sources are named {target.name}.", "Copy them in separate calls.")
        trees.require_within_limits(trees.walk(source.path, READ_ONLY_FOLDERS))
        if not source.path.is_dir():
            source.open().close()
        found |= _copyable(gate, source.path, target, left_out)
    entries = trees.entries_of([(source, target) for target, source in found.items()])
    made = pairs[0][1] if len(pairs) == 1 else destination
    change = Copy(made, entries, tuple(source.path for source, _ in pairs))
    return Proposal(change, change.extent, notes=trees.left_out_notes(left_out))


def _copyable(gate: Gate, top: Path, target: Path, left_out: list[Path]) -> dict[Path, Path]:
    """Sources by their targets. A link to an allowed file is copied as that file."""
    found = {target: top}
    for path in trees.walk(top, READ_ONLY_FOLDERS):
        copy = target / path.relative_to(top)
        if path == top or copy.parent not in found or gate.hides(path):
            continue
        try:
            source = gate.check(path).path
            gate.check(copy, write=True, like=source)
            usable = trees.is_ordinary(os.lstat(source)) and (source == path or source.is_file())
        except (Refusal, OSError):
            usable = False
        if usable:
            found[copy] = source
        else:
            left_out.append(path)
    return found
