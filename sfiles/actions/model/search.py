"""`search`: names and contents at once. Quotes, slashes and stars reach the other searches."""

import re
from dataclasses import replace
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.actions.model.about import best_line, pointer, totals_of
from sfiles.actions.model.call import Call, Forward, Reply, fitting, whole_number
from sfiles.base.common_words import telling_words
from sfiles.base.display import one_line, show_path, show_time
from sfiles.changes.seen import Seen
from sfiles.index.hits import Found
from sfiles.index.names import NameIndex
from sfiles.reading.documents import format_for
from sfiles.reading.small_files import small_text
from sfiles.reading.wording import NOW_ANSWER, joined
from sfiles.search import exact
from sfiles.search.answer import Hits, answer
from sfiles.search.query import Query
from sfiles.search.texts import TextIndex

MOST_NAMES = 30
_MOST_NAMES_ELSEWHERE, _NAMES_ROOM = 8, 800
_LONGEST_TOTALS = 1000
_GLOB = re.compile(r"(?:[^\s*]|, )*\*(?:\S|(?<=,) )*")
_REGEX = re.compile(r"/(.+)/[gim]{0,3}", re.DOTALL)
_QUOTED = re.compile(r'["“„]([^"“”]*[^"“”\s][^"“”]*)["”“]')
_OTHER_FORMS = 'search also takes "exact text", /a regex/ or *.pdf.'


def search(
    call: Call,
    gate: Gate,
    index: NameIndex,
    texts: TextIndex,
    seen: Seen,
    *,
    words: str,
    hint: str = "",
    page: str = "1",
) -> Reply | Forward:
    words = words.strip()
    if regex := _REGEX.fullmatch(words):
        return Forward(call, "search_in_files", {"text": regex[1], "regex": True, "page": page})
    if _GLOB.fullmatch(words):
        return Forward(call, "find_files", {"query": words})
    folders = gate.roots()
    if folders and (quoted := _QUOTED.fullmatch(words)):
        query = Query(quoted[1], page=max(1, whole_number("page", page)))
        if not (hits := exact.search(texts, folders, query, call.room)).is_empty:
            return reply_with(hits, gate, seen)
    room = call.room - len(NOW_ANSWER) - 2
    hits = answer(texts, folders, words, room, hint=hint)
    if not hits.is_empty:
        text = _with_help(hits, gate, words, room - len(hits.text) - 1)
        return reply_with(replace(hits, text=f"{text}\n\n{NOW_ANSWER}"), gate, seen)
    found = named_in_question(index, words, None, _MOST_NAMES_ELSEWHERE)
    if not (folders or found.hits):
        raise gate.nothing_granted()
    names = name_list(found, _NAMES_ROOM) if found.hits else ""
    lines = [hits.text, names and joined("Files with a name like that:", names), _OTHER_FORMS]
    return Reply(joined(*fitting(lines, call.room + 1)))


def _with_help(hits: Hits, gate: Gate, words: str, room: int) -> str:
    """With what `read_file` would add, if one file is shown whole."""
    is_whole = len(hits.files) == 1 and ", whole file:\n" in hits.text
    if not (is_whole and (file := gate.passes(hits.files[0]))):
        return hits.text
    totals = totals_of(file, min(room, _LONGEST_TOTALS)) if room > _LONGEST_TOTALS // 2 else ""
    if totals:
        return joined(best_line(totals, words, room - len(totals)), hits.text, totals)
    text = None if format_for(file) else small_text(file, len(hits.text))
    return joined(pointer(text or "", words, room), hits.text)


def reply_with(hits: Hits, gate: Gate, seen: Seen) -> Reply:
    """A file whose text is shown counts as read."""
    for file in filter(None, map(gate.passes, hits.files)):
        seen.note(file)
    return Reply(hits.text, is_private=bool(hits.files))


def named_in_question(index: NameIndex, words: str, inside: Path | None, most: int) -> Found:
    return index.find(telling_words(words) or words, inside, most)


def name_list(found: Found, room: int) -> str:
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
