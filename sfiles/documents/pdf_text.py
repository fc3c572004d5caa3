"""The text on one page of a PDF.

Most pages are plain lines, one under the other, and pdfium's text is right as it comes. Finding
where each word stands costs several times as much, so only the other pages get that.
"""

import cmath
import ctypes
import heapq
import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, islice, pairwise
from typing import Any, NamedTuple

from pypdfium2 import raw

from sfiles.documents import marks
from sfiles.documents.layout import WIDEST_SPACE, Columns, Earlier, Word, laid_out

# pdfium puts one of these in place of a hyphen at a line's end, and leaves out the break.
_HYPHEN = "\ufffe\x02"
_LINE = re.compile(rf"\S[^\r\n{_HYPHEN}]*(?<=\S)[{_HYPHEN}]?|\S")
_WORD = re.compile(r"(\S+) ?")
_SPACE = re.compile(r"\s+")
_INNER_DIGIT = re.compile(r"(?<=.)\d(?=\D+$)")
_SPACE_IN_PROSE = re.compile(r"(?<=[a-zа-яα-ω]) (?=[a-zа-яα-ω])")
_USUAL_SPACE = 0.28
_LINES_SAMPLED = 3
_LINE_HEIGHT = 1.15
# The level of a letter that does not run the page's way, as in a watermark or a margin's note.
_ASKEW = math.inf


class Box(NamedTuple):
    """As for a `Word`."""

    left: float
    right: float
    level: float
    height: float


def page_text(letters: Any, runs: int, rules: list[Box], earlier: Earlier) -> tuple[str, Columns]:
    """`runs` counts the pieces that the text was drawn in. `rules` may strike some of it out."""
    page = _Page(letters, rules)
    lines = [found.span() for found in _LINE.finditer(page.text)]
    columns: Columns = []
    if runs <= len(lines) and page.is_plain(lines):
        text = marks.settled("\n".join(page.text[start:end] for start, end in lines))
    else:
        words = [list(page.words(*line)) for line in lines]
        upright = [[word for word in line if word.level != _ASKEW] for line in words]
        askew = ("".join(word.text for word in line if word.level == _ASKEW) for line in words)
        text, columns = laid_out(upright, earlier)
        text = "\n".join(filter(None, [text, *(marks.settled(line).strip() for line in askew)]))
    return text.replace("\ufffe", "-").replace("\x02", "-"), columns


class _Page:
    def __init__(self, letters: Any, rules: list[Box]) -> None:
        self._letters = letters.raw
        self._rect = raw.FS_RECTF()
        count = letters.count_chars()
        self.text: str = letters.get_text_range()
        if len(self.text) != count:  # so that an index means the same here as to pdfium
            codes = (raw.FPDFText_GetUnicode(self._letters, index) for index in range(count))
            self.text = "".join(chr(code) if 0 < code <= 0x10FFFF else " " for code in codes)
        self._levels: dict[tuple[float, float], tuple[float, float]] = {}
        samples = (self._placing(self._letter_from(count * n // 4)) for n in (1, 2, 3))
        turns = sorted(round(cmath.phase(along) / (math.pi / 2)) % 4 for _, along, _ in samples)
        self._turns = turns[1]
        self._rules = sorted(rules, key=_level) if not self._turns else []

    def is_plain(self, lines: list[tuple[int, int]]) -> bool:
        if self._turns or raw.FPDFText_CountRects(self._letters, 0, -1) != len(lines):
            return False
        inks = list(self._inks(len(lines)))
        if any(b.level - a.level < b.height / 2 for a, b in pairwise(inks)):
            return False
        if self._rules and any(self._crossing(ink, 0.2, 0.8) for ink in inks):
            return False
        # If any line has a wide gap, it is one of those with the most room for their letters.
        sizes = [
            (i.right - i.left, end - start) for i, (start, end) in zip(inks, lines, strict=True)
        ]
        usual = min((width / count for width, count in sizes if count > 20), default=0)
        room = zip((width - usual * count for width, count in sizes), lines, strict=True)
        return not any(self._has_gap(*line) for _, line in heapq.nlargest(_LINES_SAMPLED, room))

    def _inks(self, count: int) -> Iterator[Box]:
        """The box around each run's ink, with its lower edge as the level."""
        left, top, right, bottom = sides = [ctypes.c_double() for _ in range(4)]
        for index in range(count):
            raw.FPDFText_GetRect(self._letters, index, *sides)
            yield Box(left.value, right.value, -bottom.value, top.value - bottom.value)

    def _has_gap(self, start: int, end: int) -> bool:
        widest, rect = WIDEST_SPACE * self._box(start).height, self._rect
        for space in _SPACE.finditer(self.text, start, end):
            raw.FPDFText_GetLooseCharBox(self._letters, space.start() - 1, rect)
            right = rect.right
            raw.FPDFText_GetLooseCharBox(self._letters, space.end(), rect)
            if rect.left - right > widest:
                return True
        return False

    def words(self, start: int, end: int) -> Iterator[Word]:
        right = math.inf
        for found in _WORD.finditer(self.text, start, end):
            first = self._box(found.start())
            starts_cell = first.left - right > _USUAL_SPACE * first.height and self._is_jump(found)
            last = self._box(found.end(1) - 1)
            box = _around(first, last)
            right = box.right
            # A raised or lowered digit may be inside its word, as in H₂O or "m².".
            if not found[1].isalpha() and (inner := _INNER_DIGIT.search(found[1])):
                last = self._box(found.start() + inner.start())
            if _ASKEW in (first.level, last.level):
                yield Word(found[0], *box._replace(level=_ASKEW))
            elif abs(last.level - first.level) > 0.3 or (self._rules and self._crossing(box)):
                yield from self._pieces(found)
            else:
                yield Word(found[0], *box, starts_cell)

    def _is_jump(self, word: re.Match[str]) -> bool:
        """In a tight table, cells differ from words only in that no space is typed between them."""
        return self._types_spaces and raw.FPDFText_IsGenerated(self._letters, word.start() - 1) == 1

    @cached_property
    def _types_spaces(self) -> bool:
        spaces = [found.start() for found in islice(_SPACE_IN_PROSE.finditer(self.text), 200)]
        jumps = sum(raw.FPDFText_IsGenerated(self._letters, index) for index in spaces)
        return jumps <= len(spaces) / 20

    def _pieces(self, word: re.Match[str]) -> Iterator[Word]:
        """A word of which a part is raised, lowered or struck out."""
        letters = [(index, self._box(index)) for index in range(*word.span(1))]
        looks = groupby(letters, lambda each: (round(each[1].level, 1), self._is_struck(each[1])))
        for (_, is_struck), run in looks:
            indexes, boxes = zip(*run, strict=True)
            end = word.end() if indexes[-1] + 1 == word.end(1) else indexes[-1] + 1
            text = self.text[indexes[0] : end]
            yield Word(
                text.join(marks.STRUCK) if is_struck else text, *_around(boxes[0], boxes[-1])
            )

    def _is_struck(self, letter: Box) -> bool:
        centre = (letter.left + letter.right) / 2
        return any(rule.left < centre < rule.right for rule in self._crossing(letter))

    def _crossing(self, box: Box, low: float = 0.1, high: float = 0.4) -> list[Box]:
        """The rules through the middle of a box: not an underline, and not a table's border."""
        first = bisect_left(self._rules, box.level - high * box.height, key=_level)
        last = bisect_right(self._rules, box.level - low * box.height, key=_level)
        return [r for r in self._rules[first:last] if r.left < box.right and box.left < r.right]

    def _letter_from(self, index: int) -> int:
        found = _WORD.search(self.text, index)
        return found.start() if found else 0

    def _box(self, index: int) -> Box:
        """Turned so that the page's text runs from left to right."""
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._letters, index, rect)
        left, right, top, bottom = rect.left, rect.right, -rect.top, -rect.bottom
        for _ in range(self._turns):
            left, right, top, bottom = top, bottom, -right, -left
        if (top, bottom) not in self._levels:
            self._levels[top, bottom] = self._level_and_height(index, bottom - top or 1)
        return Box(left, right, *self._levels[top, bottom])

    def _level_and_height(self, index: int, drawn: float) -> tuple[float, float]:
        """From the baseline and the font's size, as in some fonts a letter's box hugs its ink."""
        origin, along, scale = self._placing(index)
        turn = (-1j) ** self._turns
        if abs(cmath.phase(along * turn)) > 0.2:
            return _ASKEW, drawn
        height = _LINE_HEIGHT * scale * raw.FPDFText_GetFontSize(self._letters, index)
        # A font that draws its own letters may give any size.
        return (origin * turn).imag, height if 0.3 * drawn < height < 20 * drawn else drawn

    def _placing(self, index: int) -> tuple[complex, complex, float]:
        """Where a letter's run starts, which way it goes, and how much it is enlarged."""
        raw.FPDFText_GetMatrix(self._letters, index, to := raw.FS_MATRIX())
        along = complex(to.a, -to.b) or 1
        return complex(to.e, -to.f), along, abs(to.a * to.d - to.b * to.c) / abs(along)


def _around(first: Box, last: Box) -> Box:
    return Box(min(first.left, last.left), max(first.right, last.right), first.level, first.height)


def _level(box: Box) -> float:
    return box.level
