"""`search`: one short reply that shows the files which best fit some words."""

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from sfiles.access.gate import Checked
from sfiles.access.typed import loosely
from sfiles.base.display import shortened
from sfiles.reading.wording import joined, notices_within, quoted, short_path
from sfiles.search.excerpts import excerpt
from sfiles.search.gaps import UNFINISHED, gap_notices, gaps_in
from sfiles.search.question import Question
from sfiles.search.ranking import Ranked, rank
from sfiles.search.store import Entry
from sfiles.search.survey import survey
from sfiles.search.texts import TextIndex

_LONGEST = 2200
_SURVEY_SECONDS = 15
_MOST_SHOWN, _MOST_NAMED, _MOST_LISTED = 3, 6, 25
# Shares of the best file's score that earn another a showing, and a mention.
_SHOWN, _NAMED = 0.6, 0.25
_LEAST_ROOM = 200
_SMALL_PARTS = 6
_TOO_LONG = "very long: search it for one word in quotes"


@dataclass(frozen=True)
class Hits:
    """`files` are those whose text the reply shows."""

    text: str
    files: tuple[Path, ...] = ()
    is_empty: bool = False


def answer(
    texts: TextIndex,
    folders: Sequence[Checked],
    words: str,
    budget: int,
    *,
    hint: str = "",
    glob: str = "",
) -> Hits:
    found = survey(texts.gate, folders, time.monotonic() + _SURVEY_SECONDS, glob)
    known = texts.catch_up(found.files)
    ranked = rank(texts, known, Question(words), _hinted(known, hint))
    room = min(budget, _LONGEST)
    long = [path for path, entry in known.items() if entry and entry.kind == "long"]
    gaps = found.unopened | gaps_in(known) | dict.fromkeys(long, _TOO_LONG)
    notices = ([] if found.complete else [UNFINISHED]) + gap_notices(texts.gate, gaps)
    told = notices_within(notices, room // 5)
    if not ranked:
        where = "No file that could be read" if told else "No file"
        said = joined(f"{where} has the words {quoted(words, 60)}.", told)
        return Hits(shortened(joined(said, _few_files(texts, known)), room), is_empty=True)
    return _shown(texts, ranked, told, room)


def _hinted(known: Mapping[str, Entry | None], hint: str) -> list[str]:
    """The files of that name, with or without its suffix."""
    if not (name := loosely(PureWindowsPath(hint.strip(" \"'")).name)):
        return []
    names = ((path, loosely(os.path.basename(path))) for path in known)
    return [path for path, own in names if name in (own, own.rpartition(".")[0])][:_MOST_SHOWN]


def _shown(texts: TextIndex, ranked: list[Ranked], told: str, room: int) -> Hits:
    best = ranked[0]
    # A file that has a word which the best one lacks may hold the other half of the answer.
    rivals = [
        each
        for each in ranked[1:]
        if each.score >= best.score * (_SHOWN if each.words <= best.words else _NAMED * 1.6)
    ]
    chosen = [best, *rivals][:_MOST_SHOWN]
    others = [r for r in ranked if r not in chosen and r.score >= _NAMED * best.score]
    left = room - len(joined(_also(others, room // 5), told)) - 2
    sections, files = [], []
    for count, each in enumerate(chosen):
        share = left if each is chosen[-1] else left * 2 // 3 if count == 0 else left // 2
        if count and share < _LEAST_ROOM:
            continue
        heading, body = _section(texts, each, share)
        sections.append(joined(heading, body))
        files += [each.file.path] if body else []
        left -= len(sections[-1]) + 2
    text = "\n\n".join(filter(None, [*sections, joined(_also(others, room // 5), told)]))
    return Hits(shortened(text, room), tuple(files))


def _section(texts: TextIndex, ranked: Ranked, room: int) -> tuple[str, str]:
    """A small file is shown without line numbers, which a model would copy into an edit."""
    name = short_path(ranked.file.path, max(30, room // 4))
    room -= len(name) + 25
    ids = texts.store.passage_ids(ranked.entry) if ranked.entry else []
    start = list(texts.store.passages(ids[:_SMALL_PARTS]))
    if not start:
        return f"{name} has a fitting name, and no text to show.", ""
    is_placed = len(ids) > 1 or "recognised" in start[0].place
    whole = "\n".join(
        joined(f"({p.place})" if is_placed and p.place else "", p.text) for p in start
    )
    if not whole.strip():
        return f"{name} is empty.", ""
    is_all_read = ranked.entry is not None and ranked.entry.kind != "scans"
    if len(whole) <= room and len(ids) <= _SMALL_PARTS and is_all_read:
        return f"{name}, whole file:", whole.strip("\n")
    if lines := excerpt(ranked.fits, room):
        return f"{name}, best lines:", lines
    return f"{name} begins:", shortened(whole, max(1, min(room, 600)))


def _also(others: list[Ranked], room: int) -> str:
    names = [short_path(each.file.path, 60) for each in others[:_MOST_NAMED]]
    while names and len(", ".join(names)) > room - 40:
        names.pop()
    more = ", and more" if len(names) < len(others) else ""
    return f"Other files that match: {', '.join(names)}{more}" if names else ""


def _few_files(texts: TextIndex, known: Mapping[str, Entry | None]) -> str:
    paths = [path for path, entry in known.items() if not entry or entry.kind != "closed"]
    if len(paths) > _MOST_LISTED:
        return "Search again with other words that the file would use."
    files = filter(None, map(texts.gate.passes, map(Path, sorted(paths))))
    names = [short_path(file.path, 80) for file in files]
    return joined("The user's files are:", *names) if names else "The granted folders are empty."
