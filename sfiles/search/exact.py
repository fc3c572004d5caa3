"""`search_in_files`: one page of matching lines. The first also names the other matching files."""

import os
import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, islice
from math import log2
from pathlib import Path

from sfiles.access.gate import Checked
from sfiles.base.display import counted, one_line, shortened
from sfiles.base.refusal import Refusal
from sfiles.reading.lines import Line
from sfiles.reading.wording import joined, literal_advice, notices_within, quoted, short_path
from sfiles.search.answer import Hits, answer
from sfiles.search.finder import Finder, Hit, Text
from sfiles.search.gaps import UNFINISHED, gap_notices
from sfiles.search.query import Query
from sfiles.search.ripgrep import OutOfTime, regex_lines
from sfiles.search.tally import Tally
from sfiles.search.texts import TextIndex

SECONDS = 25.0
_MOST_AROUND = 10
_WIDTHS = (400, 300, 200, 150, 120, 100, 80, 60, 45, 30)


def search(texts: TextIndex, folders: Sequence[Checked], query: Query, budget: int) -> Hits:
    query.check()
    if query.regex:
        list(regex_lines(query, [], time.monotonic() + 5))  # which refuses a bad one
    around = max(0, min(query.around, _MOST_AROUND))
    size = max(1, _page_size(budget) // (1 + around))
    before = (min(max(1, query.page), 10**6) - 1) * size
    finder = Finder(texts.gate, texts.store, query, time.monotonic() + SECONDS)
    tally, every = Tally(), list[Hit]()
    try:
        tally.count(finder, texts, folders)
        every.extend(islice(tally.in_order(finder, before + size + 1), before + size + 1))
    except OutOfTime:
        tally.complete = False
        every = every or tally.first_shares()
    notices = [] if tally.complete else [f"{UNFINISHED} Send a smaller folder or a glob."]
    told = notices_within(notices + gap_notices(texts.gate, finder.candidates.gaps), budget // 3)
    if not every:
        closest = _closest(texts, folders, query, budget) if tally.complete else None
        return closest or Hits(shortened(_nothing(query, told), budget), is_empty=True)
    if not (hits := every[before : before + size]):
        raise Refusal(
            f"There is no page {query.page}. {told}".strip(),
            f"The last is page={-(-len(every) // size)}.",
        )
    is_paged = bool(before or len(every) > size)
    heading = counted(len(every), "matching line")
    if is_paged:
        heading = f"Matches {before + 1}-{before + len(hits)}{tally.of_all}"
    top = joined(f"{heading} for {quoted(query.text, max(12, budget // 40))}", told)
    shown = list(dict.fromkeys(text.path for text, _ in hits))
    bottom = "" if before else _others(tally, shown, budget * 9 // 20)
    if len(every) > before + size:
        bottom = joined(bottom, f"More: repeat the call with page={before // size + 2}.")
    counts = {file.path: file.count for file in tally.files if is_paged or len(file.hits) > 1}
    body = _body(finder, hits, counts, around, budget - len(joined(top, bottom)) - 1)
    return Hits(joined(top, body, bottom), tuple(map(Path, shown)))


def _page_size(budget: int) -> int:
    """In wide steps, so that news, which trims the budget, does not shift the next page.

    The usual settings (2,000, 4,000, 8,000, 16,000) each lie in the middle of a step.
    """
    return min(240, int(30 * 2 ** (log2(budget / 5500) // 1)))


def _closest(
    texts: TextIndex, folders: Sequence[Checked], query: Query, budget: int
) -> Hits | None:
    """Several plain words need not stand together."""
    is_exact = query.match_case or query.page > 1 or literal_advice(query.text)
    if is_exact or not query.is_several_words:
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


def _others(tally: Tally, shown: list[str], room: int) -> str:
    """A folder is named once, so that more files fit."""
    files = [file for file in tally.files if file.path not in shown]
    uncounted = len(set(tally.later).difference(shown))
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
