"""`find_files` searches names, and `search_in_files` what is inside."""

import os
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.access.typed import tidy
from sfiles.actions.attachments import Attachments
from sfiles.actions.model.call import Call, Reply, fitting, whole_number
from sfiles.base.display import one_line, show_path, show_time
from sfiles.base.locations import real
from sfiles.base.refusal import Refusal
from sfiles.changes.seen import Seen
from sfiles.index.names import NameIndex
from sfiles.reading import search

_MOST_HITS = 30


def find_files(call: Call, gate: Gate, index: NameIndex, *, query: str, folder: str = "") -> Reply:
    found = index.find(query, _folder_to_search(gate, folder) if folder else None, _MOST_HITS)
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
    if found.more or len(shown) < len(head + lines):
        shown.append(more)
    return Reply("\n".join(shown))


def search_in_files(
    call: Call,
    gate: Gate,
    attachments: Attachments,
    seen: Seen,
    *,
    text: str,
    folder: str = "",
    glob: str = "",
    regex: bool = False,
    match_case: bool = False,
    around: str = "0",
    page: str = "1",
) -> Reply:
    if not (folders := [attachments.open_named(folder)[0]] if folder else gate.roots()):
        raise gate.nothing_granted()
    query = search.Query(
        text=text,
        glob=glob,
        regex=regex,
        match_case=match_case,
        around=whole_number("around", around),
        page=max(1, whole_number("page", page)),
    )
    hits = search.search(gate, folders, query, call.room)
    for file in filter(None, map(gate.passes, hits.files)):
        seen.note(file)
    return Reply(hits.text, is_private=bool(hits.files))


def _folder_to_search(gate: Gate, typed: str) -> Path:
    """Names can be found outside the grants too, so a bare name may be in the home folder."""
    if (path := tidy(typed)).is_absolute():
        # A closed folder gets the same answer, so that its name gives nothing away.
        if not os.path.isdir(folder := real(gate.locate(typed))) or gate.hides(folder):
            raise Refusal(f"There is no folder {show_path(path)} to search.", "Send no folder.")
        return folder
    try:
        return gate.folder(typed).path
    except Refusal:
        if os.path.isdir(at_home := real(Path.home() / path)) and not gate.hides(at_home):
            return at_home
        raise
