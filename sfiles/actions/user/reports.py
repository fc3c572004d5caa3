"""`status`, `pending` and `history`, as text."""

import json
from collections.abc import Iterator

from sfiles.actions import views
from sfiles.actions.context import Context
from sfiles.base.display import counted, one_line, show_numbers, show_path, show_size, show_time
from sfiles.changes.preview import Preview
from sfiles.changes.queue import summary_of

_MOST_LISTED = 20
_MOST_HISTORY = 100


def status_json(ctx: Context) -> str:
    view, index = views.view(ctx), ctx.index.progress()
    automatic = view.auto and {**vars(view.auto), "folder": str(view.auto.folder)}
    rest = json.dumps(
        {
            "running": ctx.is_app,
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
            "backup_bytes": ctx.backups.size,
        }
    )
    return f'{rest[:-1]}, "applied": {ctx.queue.applied_as_json()}}}'


def status(ctx: Context) -> str:
    view, index = views.view(ctx), ctx.index.progress()
    waiting = [f"{w.proposal}{' STALE' if w.stale else ''}" for w in view.waiting]
    if len(waiting) > _MOST_LISTED:
        waiting[_MOST_LISTED:] = [f"and {len(waiting) - _MOST_LISTED} more"]
    sections = {
        "Folders": [describe_folder(folder) for folder in view.folders],
        "Requests": [one_line(request.text) for request in view.requests],
        "Waiting": waiting,
        "Recent": [f"{proposal} {proposal.state}" for proposal in ctx.queue.decided(5)],
    }
    lines = [
        f"sfiles is running at {view.connection.url}" if ctx.is_app else "sfiles is not running."
    ]
    for title, rows in sections.items():
        if rows or title != "Requests":
            lines += [f"{title}:" if rows else f"{title}: none", *(f"  {row}" for row in rows)]
    lines += [
        f"Auto-apply: {view.auto.describe(ctx.clock()) if view.auto else 'off'}",
        f"Index: {index.state}, {counted(index.names, 'name')}",
        f"Backups: {show_size(ctx.backups.size)} in {show_path(ctx.backups.folder)}",
    ]
    return "\n".join(lines)


def describe_folder(folder: views.Folder) -> str:
    rule = folder.rule
    marks = {"trusted": rule.trusted, "commits": rule.commit, "missing": folder.missing}
    words = ", ".join([rule.access, *(mark for mark, applies in marks.items() if applies)])
    return f"{'  ' * folder.depth}{show_path(rule.path)} ({words}) {one_line(rule.note)}".rstrip()


def pending(ctx: Context) -> str:
    previews = (views.preview(ctx, proposal.number) for proposal in ctx.queue.waiting)
    return (
        "\n\n".join("\n".join(preview_lines(shown)) for shown in previews) or "Nothing is waiting."
    )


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
        yield "note", f"Builds on {show_numbers(shown.waits_for)}: apply that first."
    yield from (("note", note) for note in proposal.notes)


def history(ctx: Context) -> str:
    lines = []
    for proposal in reversed(decided := ctx.queue.decided(_MOST_HISTORY)):
        lines.append(f"{show_time(proposal.decided_at)} {proposal.state:8} {proposal}")
        if proposal.backup:
            lines.append(f"    backup: {show_path(proposal.backup)}")
    if len(decided) == _MOST_HISTORY:
        lines.insert(0, f"Earlier changes are in {show_path(ctx.data / 'changes.md')}")
    return "\n".join(lines) or "Nothing has been changed yet."


def preview_lines(shown: Preview) -> Iterator[str]:
    yield str(shown.proposal)
    yield from (f"! {one_line(text)}" for _, text in cautions(shown))
    yield from ("  " + " | ".join(map(one_line, row)) for row in shown.table)
    yield from (f"  {line}" for line in shown.text.split("\n") if shown.text)
    if shown.diff:
        yield shown.diff.unified()
