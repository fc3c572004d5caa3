"""`find_files` searches names, and `search_in_files` what is inside."""

import os
import re
from dataclasses import replace
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.access.paths import within
from sfiles.access.typed import tidy
from sfiles.actions.attachments import Attachments
from sfiles.actions.model.call import Call, Reply, whole_number
from sfiles.actions.model.search import MOST_NAMES, name_list, named_in_question, reply_with
from sfiles.base.display import show_path
from sfiles.base.locations import real
from sfiles.base.refusal import Refusal
from sfiles.changes.seen import Seen
from sfiles.index.names import NameIndex
from sfiles.reading.wording import joined
from sfiles.search import exact
from sfiles.search.answer import answer
from sfiles.search.query import Query
from sfiles.search.texts import TextIndex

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
    found = index.find(query, inside, MOST_NAMES)
    if (found.hits and not found.corrected) or _GLOB.search(query):
        return Reply(name_list(found, call.room))
    if not found.hits:
        found = named_in_question(index, query, inside, MOST_NAMES)
    granted = [root for root in gate.roots() if not inside or within(root.path, inside)]
    if inside and (checked := gate.passes(inside)):
        granted = [checked]
    # A word that is really in a file comes before a guess at a name.
    best = answer(texts, granted, query, call.room // 2)
    names = name_list(found, call.room // 3)
    if best.is_empty:
        return Reply(joined(names, best.text if granted and not found.hits else ""))
    heading = "No name has all of that. These granted files fit best:"
    names = joined("By name:", names) if any(not hit.granted for hit in found.hits) else ""
    return reply_with(replace(best, text=joined(heading, best.text, names)), gate, seen)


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
