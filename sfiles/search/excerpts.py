"""The lines of one file that best fit some words, with a little of what is around them."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from sfiles.reading.lines import Line
from sfiles.search.extraction import Passage
from sfiles.search.question import Fit, Question
from sfiles.search.tokens import plain

_MOST_LINES = 12
_WIDTH = 400
# A line that scores under this share of the best is not worth a small model's attention.
_WORTHWHILE = 0.5
_SECTION = re.compile(r"#{1,6} \S|\[[^\]]+\]\s*$")
_FURTHEST_HEADING = 60
_CELLS = re.compile(r"[,;\t|]")


def best_lines(text: str, words: str, room: int) -> str:
    """Numbered, and in the text's order. Empty if none of the words is in it."""
    question, passage = Question(words), Passage("", 1, text)
    folded = plain(text)
    # Within one file, a word that is on many lines says little about where to look.
    for term in question.terms:
        count = sum(1 for _ in term.occurrences(folded))
        term.weight /= 1 + math.log(max(1, count))
    return excerpt([(passage, question.fit(text))], room)


def excerpt(fits: Sequence[tuple[Passage, Fit]], room: int) -> str:
    """The best lines are taken first, and then as much around them as there is room for."""
    texts = [passage.text.split("\n") for passage, _ in fits]
    scored = [(s, at, row) for at, (_, fit) in enumerate(fits) for row, s in fit.lines.items()]
    scored.sort(key=lambda each: (-each[0], each[1:]))
    good = takewhile(lambda each: each[0] >= _WORTHWHILE * scored[0][0], scored[:_MOST_LINES])
    best = [(at, row) for _, at, row in good]
    wanted = [(at, near) for at, row in best[:1] for near in (row, *_context(texts[at], row))]
    wanted += best[1:]
    wanted += [(at, near) for at, row in best[1:4] for near in _context(texts[at], row)]
    shown: dict[tuple[int, int], str] = {}
    for at, row in dict.fromkeys(wanted):
        passage, fit = fits[at]
        line = Line(passage.first + row, texts[at][row], fit.columns.get(row, 0))
        more = shown | {(at, row): f"{line.number}|{line.shown(max(30, min(_WIDTH, room // 2)))}"}
        if len(_laid_out(fits, more)) <= room:
            shown = more
    return _laid_out(fits, shown)


def _context(lines: list[str], row: int) -> Iterator[int]:
    """What gives a line its meaning: a table's first row, or its neighbours and its heading."""
    cells = len(_CELLS.findall(lines[row]))
    for top in range(min(row + 1, 3)):
        if cells and [len(_CELLS.findall(line)) for line in lines[top : top + 4]] == [cells] * 4:
            yield top
            return
    above = range(row - 1, max(-1, row - _FURTHEST_HEADING), -1)
    below = [near for near in range(row + 1, min(len(lines), row + 4)) if lines[near].strip()]
    yield from below[:1]
    yield from [near for near in above[:2] if lines[near].strip()][:1]
    yield from [near for near in above if _SECTION.match(lines[near])][:1]
    yield from below[1:2]


def _laid_out(fits: Sequence[tuple[Passage, Fit]], shown: dict[tuple[int, int], str]) -> str:
    rows, place = [], ""
    for (at, _), text in sorted(shown.items()):
        if fits[at][0].place != place:
            place = fits[at][0].place
            rows.append(f"({place or 'body'})")
        rows.append(text)
    return "\n".join(rows)
