"""Finding, listing, reading and searching."""

import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

from sfiles.access.gate import Checked, Missing
from sfiles.access.rules import Rule
from sfiles.access.typed import tidy
from sfiles.actions import attachments
from sfiles.actions.context import Context
from sfiles.actions.model.call import Call, Reply
from sfiles.actions.model.submitting import require_not_pending
from sfiles.base.display import one_line, shortened, show_numbers, show_path, show_time
from sfiles.base.locations import real
from sfiles.base.refusal import Refusal
from sfiles.reading import files, listing, search

_MOST_HITS = 30


def find_files(call: Call, query: str, folder: str = "") -> Reply:
    ctx = call.ctx
    found = ctx.index.find(query, _folder_to_search(ctx, folder) if folder else None, _MOST_HITS)
    head = []
    if found.building:
        head.append("The index is still building, so more may turn up.")
    if found.corrected:
        head.append(f'No exact match; corrected to "{one_line(found.corrected)}".')
    if not found.hits:
        head.append(
            "No name matches (hidden folders are not indexed). Try fewer words, or search_in_files."
        )
    if any(not hit.granted for hit in found.hits):
        head.append("To open one that is not granted, ask the user to grant its folder.")
    lines = [
        show_path(hit.path)
        + ("/" if hit.is_folder else "")
        + (f"  {show_time(hit.modified)}" if hit.modified else "")
        + ("" if hit.granted else " (not granted)")
        for hit in found.hits
    ]
    more = "More match: add a word or send folder."
    shown = list(fitting(head + lines, call.room - len(more) - 1))
    return Reply("\n".join(shown + [more] * (found.more or len(shown) < len(head + lines))))


def list_folder(call: Call, path: str = "") -> Reply:
    ctx = call.ctx
    if not path or (path.strip() in (".", "./", "/", "~") and len(ctx.gate.roots()) != 1):
        return Reply(_overview(ctx, call.room))
    folder, origin = attachments.open_named(ctx, "." if path.strip() == "/" else path)
    return Reply(origin + listing.list_folder(ctx.gate, folder, call.room - len(origin)))


def read_file(
    call: Call, path: str, lines: str = "", containing: str = "", pages: str = ""
) -> Reply:
    ctx = call.ctx
    try:
        file, origin = attachments.open_named(ctx, path)
    except Missing:
        require_not_pending(ctx, ctx.gate.check(ctx.gate.locate(path, to_read=True)))
        raise
    if numbers := _waiting_for(ctx, file):
        origin += f"Waiting changes are not in this text: {numbers}.\n"
    reading = files.read_file(file, call.room - len(origin), lines, containing, pages)
    ctx.seen.note(file)
    return Reply(origin + reading.text, is_private=True, pictures=reading.pictures)


def search_in_files(
    call: Call,
    text: str,
    folder: str = "",
    glob: str = "",
    regex: bool = False,
    match_case: bool = False,
    around: str = "0",
    page: str = "1",
) -> Reply:
    ctx = call.ctx
    if not (folders := [attachments.open_named(ctx, folder)[0]] if folder else ctx.gate.roots()):
        raise ctx.gate.nothing_granted()
    query = search.Query(
        text=text,
        glob=glob,
        regex=regex,
        match_case=match_case,
        around=whole_number("around", around),
        page=max(1, whole_number("page", page)),
    )
    hits = search.search(ctx.gate, folders, query, call.room)
    for file in filter(None, map(ctx.gate.passes, hits.files)):
        ctx.seen.note(file)
    return Reply(hits.text, is_private=bool(hits.files))


def whole_number(name: str, text: str) -> int:
    if not (found := re.fullmatch(r"\s*([0-9]{1,9})\s*", text)):
        raise Refusal(f"{name} must be a whole number.", f'Send {name}="2", for example.')
    return int(found[1])


def fitting(lines: list[str], room: int) -> Iterator[str]:
    for line in lines:
        if (room := room - len(line) - 1) < 0:
            return
        yield line


def _folder_to_search(ctx: Context, typed: str) -> Path:
    """Names can be found outside the grants too, so a bare name may be in the home folder."""
    if (path := tidy(typed)).is_absolute():
        # A closed folder gets the same answer, so that its name gives nothing away.
        if not os.path.isdir(folder := real(ctx.gate.locate(typed))) or ctx.gate.hides(folder):
            raise Refusal(f"There is no folder {show_path(path)} to search.", "Send no folder.")
        return folder
    try:
        return ctx.gate.folder(typed).path
    except Refusal:
        if os.path.isdir(at_home := real(Path.home() / path)) and not ctx.gate.hides(at_home):
            return at_home
        raise


def _waiting_for(ctx: Context, file: Checked) -> str:
    return show_numbers([p.number for p in ctx.queue.waiting if p.path == file.path][:10])


def _overview(ctx: Context, room: int) -> str:
    head = [time.strftime("Now: %A %Y-%m-%d %H:%M", time.localtime(ctx.clock()))]
    if attached := ", ".join(attachments.names(ctx)):
        head.append(f"Attached in the chat (use the name as path): {one_line(attached)}")
    rules = ctx.gate.rules.granted
    head += (
        ["Granted folders:", *map(_describe, rules)] if rules else [str(ctx.gate.nothing_granted())]
    )
    text, roots = "\n".join(head), ctx.gate.roots()
    # The overview is a model's first call, so it stays small even when there is room.
    share = (min(room, 4000) - len(text)) // max(1, len(roots))
    for root in roots:
        heading = f"\n\nIn {root}:\n"
        if share - len(heading) >= 120:
            text += heading + listing.outline(ctx.gate, root, share - len(heading))
    return text


def _describe(rule: Rule) -> str:
    access = (
        "missing" if rule.missing else "read-only" if rule.access == "read" else "read, propose"
    )
    note = f" The user's note: {shortened(one_line(rule.note), 400)}" if rule.note else ""
    return f"{show_path(rule.path)} ({access}){note}"
