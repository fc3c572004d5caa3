"""`search_in_files`: one page of matching lines. The first also names the other matching files."""

import os
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from math import log2
from pathlib import Path

from sfiles.access.gate import Checked
from sfiles.base.display import counted, one_line, shortened
from sfiles.base.patterns import UNSPACED
from sfiles.base.refusal import Refusal
from sfiles.reading.lines import Line
from sfiles.reading.wording import joined, literal_advice, notices_within, quoted, short_path
from sfiles.search.answer import Hits, answer
from sfiles.search.candidates import files_defining, find_candidates
from sfiles.search.definitions import defines, name_in
from sfiles.search.finder import Finder, Hit, Text
from sfiles.search.gaps import UNFINISHED, gap_notices
from sfiles.search.query import Query
from sfiles.search.ripgrep import OutOfTime, regex_lines
from sfiles.search.survey import survey
from sfiles.search.texts import TextIndex

SECONDS = 25.0
_MOST_AROUND = 10
_WIDTHS = (400, 300, 200, 150, 120, 100, 80, 60, 45, 30)
# About as many files as a first page can name are counted, each up to so many lines.
_MOST_FILES, _MOST_LINES = 200, 1000
# Counting a word that is on more pages than this would mean reading a whole library.
_MOST_PAGES, _MOST_BOOKS = 1500, 40
# Each file gets this many lines before any gets more, so that none buries the others.
_FIRST_SHARE = 3
_SEVERAL_WORDS = re.compile(rf"\w\W*\s\W*\w|[{UNSPACED}]{{5}}")


@dataclass(frozen=True)
class _Counted:
    """A file's first hits, definitions before the others."""

    path: str
    hits: list[Hit]
    is_whole: bool
    defines: bool

    @property
    def count(self) -> str:
        return f"{len(self.hits):,}{'' if self.is_whole else '+'}"


def search(texts: TextIndex, folders: Sequence[Checked], query: Query, budget: int) -> Hits:
    query.check()
    if query.regex:
        list(regex_lines(query, [], time.monotonic() + 5))  # which refuses a bad one
    around = max(0, min(query.around, _MOST_AROUND))
    size = max(1, _page_size(budget) // (1 + around))
    before = (min(max(1, query.page), 10**6) - 1) * size
    finder = Finder(texts.gate, texts.store, query, time.monotonic() + SECONDS)
    files: list[_Counted] = []
    later: list[str] = []
    every: list[Hit] = []
    try:
        complete, later = _count(finder, texts, folders, files)
        every.extend(islice(_in_order(finder, files, later, before + size + 1), before + size + 1))
    except OutOfTime:
        complete = False
        every = every or [hit for file in files for hit in file.hits[:_FIRST_SHARE]]
    notices = [] if complete else [f"{UNFINISHED} Send a smaller folder or a glob."]
    told = notices_within(notices + gap_notices(texts.gate, finder.candidates.gaps), budget // 3)
    if not every:
        closest = _closest(texts, folders, query, budget) if complete else None
        return closest or Hits(shortened(_nothing(query, told), budget), is_empty=True)
    if not (hits := every[before : before + size]):
        raise Refusal(
            f"There is no page {query.page}. {told}".strip(),
            f"The last is page={-(-len(every) // size)}.",
        )
    shown = dict.fromkeys(text.path for text, _ in hits)
    heading, closing, others = counted(len(every), "matching line"), "", ""
    if is_paged := bool(before or len(every) > size):
        heading = f"Matches {before + 1}-{before + len(hits)}"
        if complete and not later and all(file.is_whole for file in files):
            heading += f" of {sum(len(file.hits) for file in files):,}"
    if len(every) > before + size:
        closing = f"More: repeat the call with page={before // size + 2}."
    if not before:
        others = _others([f for f in files if f.path not in shown], len(later), budget * 9 // 20)
    top = joined(f"{heading} for {quoted(query.text, max(12, budget // 40))}", told)
    counts = {f.path: f.count for f in files if is_paged or len(f.hits) > 1}
    body = _body(finder, hits, counts, around, budget - len(joined(top, others, closing)) - 1)
    return Hits(joined(top, body, others, closing), tuple(map(Path, shown)))


def _page_size(budget: int) -> int:
    """In wide steps, so that news, which trims the budget, does not shift the next page.

    The usual settings (2,000, 4,000, 8,000, 16,000) each lie in the middle of a step.
    """
    return min(240, int(30 * 2 ** (log2(budget / 5500) // 1)))


def _count(
    finder: Finder, texts: TextIndex, folders: Sequence[Checked], files: list[_Counted]
) -> tuple[bool, list[str]]:
    """Fills `files`. Returns whether every folder was walked, and the candidates left over."""
    query = finder.query
    deadline = finder.deadline - SECONDS / 5  # some of the time is kept for reading
    found = survey(finder.gate, folders, deadline, query.glob)
    finder.candidates = candidates = find_candidates(texts, found, query, deadline)
    name = "" if query.regex else name_in(query.text)
    if name and len(candidates.texts) > _MOST_FILES:
        defining = files_defining(found, name, deadline)
        candidates.texts.sort(key=lambda path: path not in defining)
    documents = list(candidates.documents)
    is_library = not query.regex and sum(map(len, candidates.documents.values())) > _MOST_PAGES
    if is_library:
        documents.sort(key=lambda path: -len(candidates.documents[path]))
    later: list[str] = []
    for paths, most_files, most in (
        (candidates.texts, _MOST_FILES, _MOST_LINES),
        (documents, *((_MOST_BOOKS, _FIRST_SHARE) if is_library else (_MOST_FILES, _MOST_LINES))),
    ):
        for count, hits in enumerate(islice(finder.hits(paths, most), most_files), 1):
            path = hits[0][0].path
            definitions = [
                hit for hit in hits if paths is not documents and defines(hit[1].text, name)
            ]
            ordered = list(dict.fromkeys(definitions + hits))
            files.append(_Counted(path, ordered, len(hits) < most, bool(definitions)))
            if count == most_files:
                later += paths[paths.index(path) + 1 :]
    by_count = not query.regex and bool(_SEVERAL_WORDS.search(query.text))
    files.sort(key=lambda file: (not file.defines, -len(file.hits) if by_count else 0))
    return found.complete, later


def _in_order(finder: Finder, files: list[_Counted], later: list[str], most: int) -> Iterator[Hit]:
    """The same order for every page."""
    for file in files:
        yield from file.hits[:_FIRST_SHARE]
    for file in files:
        yield from file.hits[_FIRST_SHARE:]
        if not file.is_whole:
            for hits in finder.hits([file.path], most):
                yield from hits[len(file.hits) :]
    for hits in finder.hits(later, most):
        yield from hits


def _closest(
    texts: TextIndex, folders: Sequence[Checked], query: Query, budget: int
) -> Hits | None:
    """Several plain words need not stand together."""
    is_exact = query.regex or query.match_case or query.page > 1 or literal_advice(query.text)
    if is_exact or not _SEVERAL_WORDS.search(query.text):
        return None
    heading = f"No line has exactly {quoted(query.text)}. These files have some of the words:"
    best = answer(texts, folders, query.text, budget - len(heading) - 1, glob=query.glob)
    return Hits(joined(heading, best.text), best.files) if best.files else None


def _nothing(query: Query, notices: str) -> str:
    advice = "Try without match_case." if query.match_case else "Try one shorter word."
    if query.glob:
        advice = f"Try without the glob {quoted(query.glob, 24)}."
    if not query.regex:
        advice = literal_advice(query.text) or advice
    where = " in the files that were searched" if notices else ""
    skips = "Ignored, binary and secret files are not searched."
    return joined(f"No matches for {quoted(query.text)}{where}.", notices, f"{advice} {skips}")


def _others(files: list[_Counted], uncounted: int, room: int) -> str:
    """A folder is named once, so that more files fit."""
    heading = "Other files, with their counts:"
    by_folder: dict[str, list[str]] = defaultdict(list)
    room -= len(heading) + 60
    for file in files:
        folder, name = os.path.split(file.path)
        said = f"{one_line(name)} ({file.count})"
        room -= len(said) + 2 + (0 if folder in by_folder else len(_folder(folder)) + 2)
        if room < 0:
            break
        by_folder[folder].append(said)
    rows = [f"{_folder(folder)} {', '.join(names)}" for folder, names in by_folder.items()]
    if left := len(files) - sum(map(len, by_folder.values())) + uncounted:
        rows.append(f"And {'up to ' if uncounted else ''}{counted(left, 'more file')}.")
    return joined(heading if by_folder else "", *rows)


def _folder(path: str) -> str:
    return f"{short_path(Path(path), 200)}/:"


def _body(finder: Finder, hits: list[Hit], counts: dict[str, str], around: int, room: int) -> str:
    """Every hit of the page is shown. To fit, lines are cut shorter, and then context goes."""
    order = {path: at for at, path in enumerate(dict.fromkeys(text.path for text, _ in hits))}
    hits = sorted(hits, key=lambda hit: (order[hit[0].path], hit[0].position))
    runs = (list(run) for _, run in groupby(hits, lambda hit: (hit[0].path, hit[0].position)))
    groups = [(run[0][0], [line for _, line in run]) for run in runs]
    nearby = [
        list(finder.neighbours(text, _near(lines, around))) if around else []
        for text, lines in groups
    ]
    for reach in range(around, -1, -1):
        for width in _WIDTHS:
            rows: list[str] = []
            untold = dict(counts)
            for (text, lines), others in zip(groups, nearby, strict=True):
                near = _near(lines, reach)
                rows.append(_heading(text, untold.pop(text.path, ""), width))
                shown = {x.number: x for x in others if x.number in near}
                shown |= {line.number: line for line in lines}
                rows += (f"{number}|{line.shown(width)}" for number, line in sorted(shown.items()))
            if len(body := joined(*rows)) <= room:
                return body
    return shortened(body, room)


def _near(lines: list[Line], reach: int) -> set[int]:
    return {line.number + step for line in lines for step in range(-reach, reach + 1)}


def _heading(text: Text, count: str, width: int) -> str:
    """A PDF's lines are numbered within their page, as read_file takes them."""
    matches = f"{count} {'match' if count == '1' else 'matches'}" if count else ""
    if matches and text.place:
        matches += " in the file"
    facts = "; ".join(filter(None, [text.place, matches]))
    return short_path(Path(text.path), 2 * width) + (f" ({facts})" if facts else "")
