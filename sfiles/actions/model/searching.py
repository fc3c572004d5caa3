"""`find_files` searches names, and `search_in_files` what is inside."""

import os
import re
from dataclasses import replace
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.access.paths import within
from sfiles.access.typed import tidy
from sfiles.actions.attachments import Attachments
from sfiles.actions.model.call import Call, Reply, fitting, whole_number
from sfiles.actions.model.search import reply_with
from sfiles.base.display import one_line, show_path, show_time
from sfiles.base.locations import real
from sfiles.base.refusal import Refusal
from sfiles.changes.seen import Seen
from sfiles.index.names import Found, NameIndex
from sfiles.reading.wording import joined
from sfiles.search import exact
from sfiles.search.answer import answer
from sfiles.search.query import Query
from sfiles.search.texts import TextIndex

_MOST_HITS = 30
_FRAME = 80
_GLOB = re.compile(r"\*|\?\S")


def find_files(
    call: Call,
    gate: Gate,
    index: NameIndex,
    texts: TextIndex,
    seen: Seen,
    *,
    query: str,
    folder: str = "",
) -> Reply:
    inside = _folder_to_search(gate, folder) if folder else None
    found = index.find(query, inside, _MOST_HITS)
    if (found.corrected or not found.hits) and not _GLOB.search(query):
        # A word that is really in a file comes before a guess at a misspelt name.
        granted = [r for r in gate.roots() if not inside or within(r.path, inside)]
        granted += filter(None, [inside and gate.passes(inside)])
        best = answer(texts, granted, query, call.room // 2 if found.hits else call.room - _FRAME)
        if not best.is_empty:
            names = _names(found, call.room // 3) if found.hits else ""
            text = joined("No name matches all of that. These granted files fit best:", best.text)
            return reply_with(replace(best, text=joined(text, names)), gate, seen)
        if granted and not found.hits:
            return Reply(joined(_names(found, call.room), best.text))
    return Reply(_names(found, call.room))


def _names(found: Found, room: int) -> str:
    head = []
    if found.building:
        head.append("The index is still building, so more may turn up.")
    if found.corrected:
        head.append(f'No exact match; corrected to "{one_line(found.corrected)}".')
    if not found.hits:
        head.append("No name matches.")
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
    shown = list(fitting(head + lines, room - len(more) - 1))
    if found.more or len(shown) < len(head + lines):
        shown.append(more)
    return "\n".join(shown)


def search_in_files(
    call: Call,
    gate: Gate,
    attachments: Attachments,
    texts: TextIndex,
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
    query = Query(
        text=text,
        glob=glob,
        regex=regex,
        match_case=match_case,
        around=whole_number("around", around),
        page=max(1, whole_number("page", page)),
    )
    return reply_with(exact.search(texts, folders, query, call.room), gate, seen)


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
