"""`search_in_files`: one page of matching lines."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from math import log2
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import within
from sfiles.base.display import counted, one_line, shortened
from sfiles.base.refusal import Refusal
from sfiles.reading.candidates import Candidates, find_candidates
from sfiles.reading.file_filter import FileFilter
from sfiles.reading.hits import Finder, Hit, Text
from sfiles.reading.kinds import DOCUMENT_SUFFIXES
from sfiles.reading.lines import Line
from sfiles.reading.query import Query
from sfiles.reading.ripgrep import OutOfTime, regex_lines
from sfiles.reading.wording import joined, literal_advice, notices_within, quoted, short_path

__all__ = ["Hits", "Query", "search"]

SECONDS = 25.0
_MOST_AROUND = 10
_WIDTHS = (400, 300, 200, 150, 120, 100, 80, 60, 45, 30)
_UNFINISHED = (
    "The search did not finish, so matches may be missing. Send a smaller folder or a glob."
)


@dataclass(frozen=True)
class Hits:
    text: str
    files: tuple[Path, ...] = ()


def search(gate: Gate, folders: Sequence[Checked], query: Query, budget: int) -> Hits:
    query.check()
    around = max(0, min(query.around, _MOST_AROUND))
    size = max(1, _page_size(budget) // (1 + around))
    before = (min(max(1, query.page), 10**6) - 1) * size
    finder = Finder(gate, query, time.monotonic() + SECONDS)
    hits: list[Hit] = []
    seen, complete = 0, True
    try:
        found = _candidates(finder, folders)
        complete = all(candidates.complete for candidates in found.values())
        finder.note_unopened(_paths(found, "unopened"))
        every = finder.hits(_paths(found, "texts"), _paths(found, "documents"), before + size + 1)
        for seen, hit in enumerate(islice(every, before + size + 1), 1):
            if before < seen <= before + size:
                hits.append(hit)
    except OutOfTime:
        complete = False
    notices = [] if complete else [_UNFINISHED]
    notices += [_skip_notice(why, paths) for why, paths in sorted(finder.skipped.items())]
    told = notices_within(notices, budget // 3)
    if not seen:
        if query.regex:
            regex_lines(query, [], 1, time.monotonic() + 2)  # a bad one is refused even so
        return Hits(shortened(_nothing(query, told), budget))
    if not hits:
        raise Refusal(
            f"There is no page {query.page}. {told}".strip(),
            f"The last is page={-(-seen // size)}.",
        )
    more = seen > before + size
    words = quoted(query.text, max(12, budget // 40))
    if before or more:
        heading = f"Matches {before + 1}-{before + len(hits)}{'' if more else f' of {seen}'}"
    else:
        heading = counted(seen, "matching line")
    closing = f"More: repeat the call with page={before // size + 2}." if more else ""
    top = joined(f"{heading} for {words}", told)
    body = _body(finder, hits, around, budget - len(joined(top, closing)) - 1)
    return Hits(joined(top, body, closing), tuple(dict.fromkeys(text.path for text, _ in hits)))


def _page_size(budget: int) -> int:
    """In wide steps, so that news, which trims the budget, does not shift the next page.

    The usual settings (2,000, 4,000, 8,000, 16,000) each lie in the middle of a step.
    """
    return min(240, int(30 * 2 ** (log2(budget / 5500) // 1)))


def _candidates(finder: Finder, folders: Sequence[Checked]) -> dict[Path, Candidates]:
    """Keyed by folder. A grant inside a denied folder gets a run of its own."""
    gate, glob = finder.gate, FileFilter(finder.query.glob)
    inner = [root for root in gate.roots() if any(within(root.path, f.path) for f in folders)]
    found: dict[Path, Candidates] = {}
    for folder in dict.fromkeys([*folders, *inner]):
        if folder.path.is_dir():
            # Some of the time is kept for reading what was found.
            deadline = finder.deadline - SECONDS / 5
            found[folder.path] = find_candidates(gate, folder, finder.query, glob, deadline)
        elif folder.path.suffix.lower() in DOCUMENT_SUFFIXES:
            found[folder.path] = Candidates(documents=[""])
        else:
            found[folder.path] = Candidates(texts=[""])
    return found


def _paths(found: dict[Path, Candidates], kind: str) -> Iterator[Path]:
    seen = set()
    for folder, candidates in found.items():
        for name in getattr(candidates, kind):
            if (path := folder / name) not in seen:
                seen.add(path)
                yield path


def _skip_notice(why: str, paths: set[Path]) -> str:
    names = ", ".join(shortened(one_line(path.name), 30) for path in sorted(paths)[:3])
    return f"Skipped {counted(len(paths), 'file')} ({why}): {names}{', …' * (len(paths) > 3)}"


def _nothing(query: Query, notices: str) -> str:
    advice = "Try without match_case." if query.match_case else "Try one shorter word."
    if query.glob:
        advice = f"Try without the glob {quoted(query.glob, 24)}."
    if not query.regex:
        advice = literal_advice(query.text) or advice
    skips = "Ignored, binary and secret files are not searched."
    return joined(f"No matches for {quoted(query.text)}.", notices, f"{advice} {skips}")


def _body(finder: Finder, hits: list[Hit], around: int, room: int) -> str:
    """Every hit of the page is shown. To fit, lines are cut shorter, and then context goes."""
    groups = [(text, [line for _, line in run]) for text, run in groupby(hits, lambda hit: hit[0])]
    nearby = [
        list(finder.neighbours(text, _near(lines, around))) if around else []
        for text, lines in groups
    ]
    for reach in range(around, -1, -1):
        for width in _WIDTHS:
            rows: list[str] = []
            for (text, lines), others in zip(groups, nearby, strict=True):
                near = _near(lines, reach)
                rows += _rows(text, lines, [x for x in others if x.number in near], width)
            if len(body := joined(*rows)) <= room:
                return body
    return shortened(body, room)


def _near(lines: list[Line], reach: int) -> set[int]:
    return {line.number + step for line in lines for step in range(-reach, reach + 1)}


def _rows(text: Text, hits: list[Line], context: list[Line], width: int) -> Iterator[str]:
    """A PDF's lines are named by their page, which is what read_file takes."""
    yield short_path(text.path, 2 * width) + (f" ({text.page})" if text.page else "")
    for number, line in sorted({line.number: line for line in context + hits}.items()):
        # read_file counts a page's heading as its first line.
        yield f"{number + bool(text.page)}|{line.shown(width)}"
