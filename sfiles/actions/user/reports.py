"""`status`, `pending` and `history`, as text."""

import json
from collections.abc import Iterator
from typing import Protocol

from sfiles.actions import views
from sfiles.base.display import counted, one_line, show_path, show_size, show_time
from sfiles.base.events import Clock
from sfiles.base.locations import DataFolder
from sfiles.changes.backups import Backups
from sfiles.changes.preview import Preview
from sfiles.changes.proposal import show_ranges
from sfiles.changes.queue import summary_of
from sfiles.index.names import NameIndex

_MOST_LISTED = 20
_WIDEST_PADDED = 30
_MOST_HISTORY = 100


class Uses(views.Uses, Protocol):
    data: DataFolder
    index: NameIndex
    backups: Backups
    clock: Clock
    is_app: bool


def status_json(parts: Uses) -> str:
    view, index = views.view(parts), parts.index.progress()
    automatic = view.auto and {**vars(view.auto), "folder": str(view.auto.folder)}
    rest = json.dumps(
        {
            "running": parts.is_app,
            "folders": [
                {**vars(folder.rule), "path": str(folder.rule.path), "missing": folder.missing}
                for folder in view.folders
            ],
            "waiting": [
                summary_of(w.proposal) | {"stale": bool(w.stale), "warnings": w.proposal.warnings}
                for w in view.waiting
            ],
            "index": {"state": index.state, "names": index.names},
            "autoapply": automatic,
            "requests": [str(request.folder) for request in view.requests if request.folder],
            "backup_bytes": parts.backups.size,
        }
    )
    return f'{rest[:-1]}, "applied": {parts.queue.applied_as_json()}}}'


def status(parts: Uses) -> str:
    view, index = views.view(parts), parts.index.progress()
    waiting = []
    for task in view.tasks:
        rows = [f"{w.proposal}{' STALE' if w.stale else ''}" for w in task.waiting]
        heading = _heading(task)
        waiting += [heading, *(f"  {row}" for row in rows)] if heading else rows
    if len(waiting) > _MOST_LISTED:
        waiting[_MOST_LISTED:] = [f"and more: {len(view.waiting)} in all"]
    sections = {
        "Folders": [describe_folder(folder) for folder in view.folders],
        "Requests": [one_line(request.text) for request in view.requests],
        "Waiting": waiting,
        "Recent": [f"{proposal} {proposal.state}" for proposal in parts.queue.decided(5)],
    }
    lines = [
        f"sfiles is running at {view.connection.url}" if parts.is_app else "sfiles is not running."
    ]
    for title, rows in sections.items():
        if rows or title != "Requests":
            lines += [f"{title}:" if rows else f"{title}: none", *(f"  {row}" for row in rows)]
    lines += [
        f"Auto-apply: {view.auto.describe(parts.clock()) if view.auto else 'off'}",
        f"Index: {index.state}, {counted(index.names, 'name')}",
        f"Backups: {show_size(parts.backups.size)} in {show_path(parts.backups.folder)}",
    ]
    return "\n".join(lines)


def describe_folder(folder: views.Folder) -> str:
    rule = folder.rule
    marks = {
        "trusted": rule.trusted,
        "commits": rule.commit,
        "memory": rule.memory,
        "missing": folder.missing,
    }
    marks |= {f"check {name}": True for name in rule.named_checks}
    words = ", ".join([rule.access, *(mark for mark, applies in marks.items() if applies)])
    return f"{'  ' * folder.depth}{show_path(rule.path)} ({words}) {one_line(rule.note)}".rstrip()


def pending(parts: Uses) -> str:
    blocks = []
    for task in views.view(parts).tasks:
        previews = (views.preview(parts, waiting.proposal.number) for waiting in task.waiting)
        blocks += [_heading(task), *("\n".join(preview_lines(shown)) for shown in previews)]
    return "\n\n".join(filter(None, blocks)) or "Nothing is waiting."


def _heading(task: views.Task) -> str:
    """A lone proposal with no reason needs none."""
    if not task.why and len(task.waiting) == 1:
        return ""
    extent = f" ({task.extent})" if task.extent else ""
    why = f'. The model says: "{task.why}"' if task.why else ""
    return f"Task {task.number}{extent}{why}"


def cautions(shown: Preview) -> Iterator[tuple[str, str]]:
    """What stands above a diff, each with its weight: stale, warning or note."""
    proposal = shown.proposal
    if shown.stale:
        yield "stale", f"Stale: {shown.stale}."
    if proposal.remark:
        is_waiting = proposal.state == "waiting"
        yield "warning", f"{'The last try failed' if is_waiting else 'Reason'}: {proposal.remark}"
    if not proposal.can_be_undone:
        yield "warning", "This runs with your rights, and cannot be undone."
    yield from (("warning", f"Warning: {warning}") for warning in proposal.warnings)
    if shown.waits_for:
        yield "note", f"Builds on {show_ranges(shown.waits_for)}: apply that first."
    if shown.overlaps:
        overlaps = show_ranges(shown.overlaps)
        yield "warning", f"Overlaps {overlaps}: applying one can make the other stale."
    yield from (("note", note) for note in proposal.notes)


def history(parts: Uses) -> str:
    lines = []
    for proposal in reversed(decided := parts.queue.decided(_MOST_HISTORY)):
        lines.append(f"{show_time(proposal.decided_at)} {proposal.state:8} {proposal}")
        if proposal.backup:
            lines.append(f"    backup: {show_path(proposal.backup)}")
    if len(decided) == _MOST_HISTORY:
        lines.insert(0, f"Earlier changes are in {show_path(parts.data / 'changes.md')}")
    return "\n".join(lines) or "Nothing has been changed yet."


def preview_lines(preview: Preview) -> Iterator[str]:
    proposal, shown = preview.proposal, preview.shown
    yield str(proposal)
    yield from (f"! {one_line(text)}" for _, text in cautions(preview))
    yield from _aligned([list(map(one_line, row)) for row in shown.table])
    for source, target, size in shown.pairs:
        yield f"  {show_path(source)} -> {show_path(target)} ({size})"
    yield from (f"  {line}" for line in shown.text.split("\n") if shown.text)
    for path, diff in shown.diffs:
        if path != proposal.path:
            yield f"=== {show_path(path)}"
        yield diff.unified()


def _aligned(table: list[list[str]]) -> Iterator[str]:
    """Pads the columns before the last two. A row of one cell is a heading."""
    widths = [min(_WIDEST_PADDED, max(map(len, column))) for column in zip(*table, strict=True)]
    for row in table:
        cells = [*map(str.ljust, row[:-2], widths), *row[-2:]]
        yield "  " + (" | ".join(cells) if any(row[1:]) else row[0])
