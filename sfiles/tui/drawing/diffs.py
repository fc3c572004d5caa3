"""A diff as a page: syntax in the ink, the change in the background, changed words stronger."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, takewhile, zip_longest
from pathlib import PurePath
from typing import Any, NamedTuple

from rich.text import Span, Text

from sfiles.base.display import hidden_characters, visible
from sfiles.changes.diff import CONTEXT, Diff, Opcode
from sfiles.changes.headings import headings_of
from sfiles.tui.drawing import folding, syntax
from sfiles.tui.drawing.pages import Part
from sfiles.tui.drawing.text import cuts_between_words, fitted, path_line, spread, styled

OLD, NEW = 0, 1
_SIGNS, _BACKGROUNDS, _INKS = "-+", ("removed", "added"), ("bad", "good")
_ENDS = {"\r\n": "␍␊", "\n": "␊", "\r": "␍", "": " (no line end)"}
_ODD_SPACE = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u2800\u3164]")
_PARTNER_REACH = 8
_MOST_KEPT = 500
_LONGEST_COMPARED = 10_000  # characters; a longer line is paired by its place, not its likeness


class _Line(NamedTuple):
    """Indexes into the file before and after. With neither, it heads the hunk."""

    hunk: int
    code: Opcode
    old: int | None
    new: int | None


class _Rows(Sequence[Text]):
    """A minified file is one line of thousands of rows, so each is made when asked for."""

    def __init__(self, length: int, make: Callable[[int], Text]) -> None:
        self._length, self._make = length, make
        self._made: dict[int, Text] = {}

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, part: Any) -> Any:
        if part >= self._length:
            raise IndexError(part)
        if part not in self._made:
            self._made[part] = self._make(part)
        return self._made[part]


class DiffPage(Part):
    def __init__(self, diff: Diff, file_name: str, side_by_side: bool, label: str = "") -> None:
        """With a `label`, it is one file of several, and each hunk's heading says which."""
        super().__init__()
        self._diff, self._sides = diff, (diff.before, diff.after)
        self._file_name, self._label = file_name, label
        self._is_split = side_by_side and bool(diff.before)
        self._digits = len(str(max(len(diff.before), len(diff.after), 10)))
        ends = Counter(map(_end_of, (diff.before or diff.after)[:1000]))
        self._usual_end = max(("\n", "\r\n", "\r"), key=ends.__getitem__)
        self._colours: list[dict[int, list[Span]]] = [{}, {}]
        self._names = [""] * len(diff.hunks)
        self._has_headings = len(diff.hunks) > 1 or bool(label)
        self.widen(CONTEXT)

    @property
    def span(self) -> range:
        return range(len(self._body))

    def name_of(self, stop: int) -> str:
        return self._names[stop]

    def change_in(self, stop: int) -> int:
        return next(n for n in self.span[self.stops[stop] :] if not self._body[n].code.same)

    def widen(self, context: int) -> None:
        self._context = context
        self._kept: dict[tuple[int, int], Sequence[Text]] = {}
        self._hidden = range(0)
        self._body: list[_Line] = []
        self.stops = []
        for number, hunk in enumerate(_with_context(self._diff, context)):
            self.stops.append(len(self._body))
            if self._has_headings:
                self._body.append(_Line(number, hunk[0], None, None))
            for code in hunk:
                self._body += (_Line(number, code, *pair) for pair in self._pairs(code))
        self.is_coloured = False  # Last, as a thread may be colouring the lines that were there.

    def colour(self) -> None:
        """Blocks. Until it is done, the page shows without syntax colours or function names."""
        self.is_coloured = True
        if body := self._body:
            if self._diff.before:
                self._names = headings_of(PurePath(self._file_name), self._diff)
            self._colours = [
                self._colours_of(OLD, {line.old for line in body if line.old is not None}),
                self._colours_of(NEW, {line.new for line in body if line.new is not None}),
            ]
            self._kept = {}

    def fit(self, width: int, height: int) -> None:
        """In a low window the first lines of context give way, so that the change itself shows."""
        start = 1 if self._has_headings else 0
        change = sum(1 for _ in takewhile(lambda line: line.code.same, self._body))
        self._hidden = range(start, start)
        while self._context == CONTEXT and self._hidden.stop < change:
            if sum(len(self.rows(index, width)) for index in self.span[: change + 2]) <= height:
                break
            self._hidden = range(start, self._hidden.stop + 1)

    def rows(self, index: int, width: int) -> Sequence[Text]:
        if index in self._hidden:
            return []
        line, kept = self._body[index], self._kept
        if line.old is None and line.new is None:
            return [self._heading(line, width)]
        if (index, width) not in kept:
            if len(kept) > _MOST_KEPT:
                kept.clear()
            kept[index, width] = (self._split if self._is_split else self._unified)(line, width)
        return kept[index, width]

    def _colours_of(self, side: int, shown: set[int]) -> dict[int, list[Span]]:
        """Those of the lines above are worked out too, but a task of many files keeps none."""
        lines = self._sides[side][: max(shown, default=-1) + 1]
        colours = syntax.colours(self._file_name, [_spelled(line) for line in lines])
        return {index: spans for index, spans in enumerate(colours) if index in shown}

    def _pairs(self, code: Opcode) -> list[tuple[int | None, int | None]]:
        old, new = range(code.old_from, code.old_to), range(code.new_from, code.new_to)
        if code.same or self._is_split:
            return list(zip_longest(old, new))
        return [*((index, None) for index in old), *((None, index) for index in new)]

    def _heading(self, line: _Line, width: int) -> Text:
        mark, style = ("▸ ", "key") if line.hunk == self.marked else ("  ", "muted")
        name = styled("  ", (self._names[line.hunk], "syntax.function"))
        place = f"hunk {line.hunk + 1} of {len(self.stops)}"
        if not self._label:
            return fitted(styled((mark + place, style), name), width, "band")
        right = styled((f"{place} " if len(self.stops) > 1 else "", "muted"))
        file = path_line(self._label, width - right.cell_len - min(name.cell_len, width // 3) - 3)
        file.stylize("strong")
        return fitted(spread(styled((mark, style), file, name), right, width), width, "band")

    def _unified(self, line: _Line, width: int) -> Sequence[Text]:
        numbers = [line.old, line.new] if self._sides[OLD] else [line.new]
        return self._wrapped(line, OLD if line.new is None else NEW, numbers, width)

    def _split(self, line: _Line, width: int) -> Sequence[Text]:
        left = (width - 1) // 2
        widths = left, width - 1 - left
        halves = [
            [] if index is None else self._wrapped(line, side, [index], widths[side])
            for side, index in enumerate((line.old, line.new))
        ]

        def row(part: int) -> Text:
            old, new = (
                half[part] if part < len(half) else Text(" " * room)
                for half, room in zip(halves, widths, strict=True)
            )
            return styled(old, ("│", "faint"), new)

        return _Rows(max(map(len, halves)), row)

    def _wrapped(
        self, line: _Line, side: int, numbers: list[int | None], width: int
    ) -> Sequence[Text]:
        sign, ink, background = " ", "faint", ""
        if not line.code.same:
            sign, ink, background = _SIGNS[side], _INKS[side], _BACKGROUNDS[side]
        gutter = " " + "".join(f"{'' if n is None else n + 1:>{self._digits}} " for n in numbers)
        text = self._text(line, side)
        edges = cuts_between_words(text.plain, width - len(gutter) - 2)

        def row(part: int) -> Text:
            margin = f"{'↪ ':>{len(gutter)}}" if part else gutter
            piece = text[edges[part] : edges[part + 1]] if len(edges) > 2 else text
            return fitted(styled((f"{margin}{sign} ", ink), piece), width, background)

        return _Rows(len(edges) - 1, row)

    def _text(self, line: _Line, side: int) -> Text:
        index = line.new if side else line.old
        assert index is not None
        raw, coloured = self._sides[side][index], self._colours[side]
        text = Text(_spelled(raw), spans=list(coloured.get(index, ())))
        end = _end_of(raw)
        shows_end = end != self._usual_end
        changed = [] if line.code.same else [(0, len(text))]
        if not line.code.same:
            _show_spaces(text, raw)
            if (partner := self._partner(line.code, side, index)) is not None:
                shows_end |= end != _end_of(partner)
                old, new = (partner, raw) if side else (raw, partner)
                changed = syntax.changed_words(_spelled(old), _spelled(new))[side]
                for start, stop in changed:
                    text.stylize(f"{_BACKGROUNDS[side]}.word", start, stop)
        text = folding.folded(text, changed, self._context)
        if hidden := hidden_characters(raw.removesuffix(end)):
            text.highlight_words(hidden, "warn.badge")
        if shows_end and (end or not line.code.same):
            text.append(_ENDS[end], "warn" if end else "muted")
        return text

    def _partner(self, code: Opcode, side: int, index: int) -> str | None:
        """The line on the other side that this one most resembles, if any does."""
        own = self._sides[side][index]
        ranges = range(code.old_from, code.old_to), range(code.new_from, code.new_to)
        place = index - ranges[side].start
        near = ranges[1 - side][max(0, place - _PARTNER_REACH) : place + _PARTNER_REACH]
        lines = [self._sides[1 - side][other] for other in near]
        if not lines:
            return None
        if max(map(len, [own, *lines])) > _LONGEST_COMPARED:
            others = ranges[1 - side]
            return self._sides[1 - side][others[place]] if place < len(others) else None
        from rapidfuzz.fuzz import ratio

        score, best = max((ratio(own.strip(), other.strip()), other) for other in lines)
        return best if score >= 55 or len(ranges[OLD]) == len(ranges[NEW]) == 1 else None


def _with_context(diff: Diff, context: int) -> Iterator[list[Opcode]]:
    """The same hunks whatever the context, as a key leaves one out by its number."""
    changes = [hunk[1:] if hunk[0].same else hunk for hunk in diff.hunks]
    changes = [hunk[:-1] if hunk[-1].same else hunk for hunk in changes]
    shown_to = 0
    for hunk, following in pairwise([*changes, []]):
        first, last = hunk[0], hunk[-1]
        above = min(context, first.old_from - shown_to)
        room = (following[0].old_from - last.old_to) // 2 if following else len(diff.before)
        below = min(context, room, len(diff.before) - last.old_to)
        shown_to = last.old_to + below
        lead = Opcode(
            True, first.old_from - above, first.old_from, first.new_from - above, first.new_from
        )
        yield [lead, *hunk, Opcode(True, last.old_to, shown_to, last.new_to, last.new_to + below)]


def _end_of(line: str) -> str:
    return next(end for end in _ENDS if line.endswith(end))


def _spelled(line: str, tab: str = "    ") -> str:
    return visible(line.removesuffix(_end_of(line))).replace("\t", tab).replace("\n", "␊")


def _show_spaces(text: Text, raw: str) -> None:
    """Each mark takes the place of one character, so the spans still fit."""
    marked = _ODD_SPACE.sub("␣", _spelled(raw, "→   "))
    marked = marked.rstrip(" ").ljust(len(marked), "·")
    if marked != text.plain:
        spaces = text.plain
        text.plain = marked
        for mark in re.finditer("[→␣·]", marked[: syntax.LONGEST_COLOURED_LINE]):
            if spaces[mark.start()] != mark[0]:
                text.stylize("warn" if mark[0] == "␣" else "faint", *mark.span())
