"""From changed lines of the shown text to steps on paragraphs and table rows."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, zip_longest

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from sfiles.base.display import counted, one_line
from sfiles.base.refusal import Refusal
from sfiles.documents.writing.layout import OBJECT_MARK, Layout, Line
from sfiles.documents.writing.paragraphs import (
    NOT_TEXT,
    Add,
    AddRow,
    Paragraph,
    Remove,
    RemoveRow,
    Replace,
    Step,
    Stretch,
    cannot_change,
)
from sfiles.documents.writing.splicing import Splice, whole_lines
from sfiles.documents.writing.words import replacements, stretches_of

_COUNTER = re.compile(r"\d+|\b(?:[a-zA-Z]|[ivxlc]+|[IVXLC]+)\b")
_SPACED_BAR = re.compile(r"(?<!\S)\|(?!\S)")


def steps_for(layout: Layout, splices: Sequence[Splice]) -> list[Step]:
    steps: list[Step] = []
    dropped: list[Line] = []
    for start, end, written in whole_lines(layout.shown, splices):
        number = layout.line_at(start) - 1
        old = layout.lines[number + 1 : layout.line_at(end) + 1]
        for line, text in _paired(old, list(filter(str.strip, written.split("\n")))):
            if line is not None:
                number += 1
            if line and text is not None:
                steps += _changed(layout, line, text) if text != line.text else []
            elif line:
                dropped.append(line)
            elif text:
                steps.append(_added(layout, number, text))
    return [*steps, *_removed(layout, dropped)]


def added_after(layout: Layout, last: Paragraph, text: str) -> list[Step]:
    """At the end of the body. Lines that are like a table that ends it become its rows."""
    held = (number for number, line in enumerate(layout.lines) if last in line.paragraphs)
    number = max(held, default=-1)
    return [
        _added(layout, number, line) if number >= 0 else Add(last, True, None, stretches_of(line))
        for line in filter(str.strip, text.split("\n"))
    ]


def pattern_of(prefix: str) -> str:
    """Fits the prefixes of the same list and level: `4.1 ` fits `4.2 `."""
    return r"[ ]*" + r"(?:\d+|[a-zA-Z]|[ivxlc]+|[IVXLC]+)".join(
        map(re.escape, _COUNTER.split(prefix.lstrip(" ")))
    )


def _paired(old: list[Line], new: list[str]) -> Iterator[tuple[Line | None, str | None]]:
    """Each old line with what it becomes. None stands for a line that is added or removed."""
    blocks = Levenshtein.opcodes([line.text for line in old], new).as_list()
    for is_same, group in groupby(blocks, lambda block: block[0] == "equal"):
        spans = list(group)
        lines, texts = old[spans[0][1] : spans[-1][2]], new[spans[0][3] : spans[-1][4]]
        if is_same or len(lines) == len(texts):
            yield from zip(lines, texts, strict=True)
        elif len(lines) < len(texts):
            places = _likest([line.text for line in lines], texts)
            partners = dict(zip(places, lines, strict=True))
            yield from ((partners.get(at), text) for at, text in enumerate(texts))
        else:
            kept = dict(zip(_likest(texts, [line.text for line in lines]), texts, strict=True))
            yield from ((line, kept.get(at)) for at, line in enumerate(lines))


def _likest(few: list[str], many: list[str]) -> Iterator[int]:
    """For each of the few, in order, which of the many it is most like."""
    start = 0
    for index, text in enumerate(few):
        room = range(start, len(many) - len(few) + index + 1)
        start = max(room, key=lambda at: fuzz.ratio(text, many[at])) + 1
        yield start - 1


def _changed(layout: Layout, line: Line, text: str) -> Iterator[Step]:
    letters = layout.letters(_of_paragraphs(line))
    if not line.is_row:
        skipped = len(line.prefix)
        if line.prefix and (prefix := re.match(pattern_of(line.prefix), text)):
            text = text[prefix.end() :]
        elif line.prefix and text.endswith(line.text[skipped:]):
            return  # only the prefix differs
        yield from replacements(line.text[skipped:], letters[skipped:], text)
        return
    row, old, new = line.paragraphs[0].row, cells_in(line.text), cells_in(text)
    if len(new) < len(old) or len(new) > max(len(old), len(row)):
        raise _wrong_width(len(old), len(new))
    for column, (was, now) in enumerate(zip_longest(old, new, fillvalue=Splice(0, 0, ""))):
        if was.text:
            yield from replacements(was.text, letters[was.start : was.end], now.text)
        elif now.text:
            if column >= len(row) or not (empty := row[column]):
                raise cannot_change("a cell that is merged with its neighbour")
            yield Replace(empty, len(empty.text), len(empty.text), None, stretches_of(now.text))


def cells_in(row: str) -> list[Splice]:
    """Each cell's text and place. A bar with no space around it is text, unless all are so."""
    bars = [bar.start() for bar in _SPACED_BAR.finditer(row)]
    bars = bars or [at for at, letter in enumerate(row) if letter == "|"]
    cells = []
    for before, after in pairwise([-1, *bars, len(row)]):
        text = row[before + 1 : after]
        start = after - len(text.lstrip())
        cells.append(Splice(start, start + len(text.strip()), text.strip()))
    return cells


def _added(layout: Layout, number: int, text: str) -> Step:
    """A line after line `number`, or before the next if a part's heading stands there."""
    lines = layout.lines
    around = [at for at in (number, number + 1) if 0 <= at < len(lines) and lines[at].paragraphs]
    if not around:
        raise Refusal("Text cannot be added there.", "Add it beside a line of text.")
    for at in around:
        if lines[at].is_row and "|" in text:
            return _added_row(lines[at].paragraphs[0], at == number, text)
    line, is_after = lines[around[0]], around[0] == number
    paragraph = line.paragraphs[0]
    if len(around) == 2 and paragraph in lines[number + 1].paragraphs:
        # Between two lines of one paragraph, as in an address.
        last = [letter for letter in layout.letters(line) if letter][-1:]
        if last and not last[0].paragraph.letters()[last[0].at].lock:
            broken = [Stretch("\n"), *stretches_of(text)]
            return Replace(last[0].paragraph, last[0].at + 1, last[0].at + 1, last[0].at, broken)
    like, text = _like(layout, around[0], text)
    return Add(paragraph, is_after, like, stretches_of(text))


def _added_row(beside: Paragraph, is_after: bool, text: str) -> AddRow:
    cells = [cell.text for cell in cells_in(text)]
    if len(cells) == len(beside.row) + 2 and not cells[0] and not cells[-1]:  # Markdown's edges
        cells = cells[1:-1]
    if len(cells) > len(beside.row):
        raise _wrong_width(len(beside.row), len(cells))
    return AddRow(beside, is_after, [stretches_of(cell) for cell in cells])


def _like(layout: Layout, number: int, text: str) -> tuple[Paragraph | None, str]:
    """The nearest paragraph of the kind that `text` is, and the text without its prefix."""
    nearest = sorted(enumerate(layout.lines), key=lambda each: abs(each[0] - number))
    lines = [line for _, line in nearest if line.paragraphs and not line.is_row]
    fitting = [
        (line, prefix)
        for line in lines
        if line.prefix and (prefix := re.match(pattern_of(line.prefix), text))
        if not re.match(OBJECT_MARK, line.prefix)
    ]
    if not fitting:
        return next((line.paragraphs[0] for line in lines if not line.prefix), None), text
    line, prefix = min(fitting, key=lambda each: abs(_indent(each[0].text) - _indent(text)))
    if not lines[0].prefix and prefix.re.match(lines[0].text):  # here, numbers are typed
        return lines[0].paragraphs[0], text
    return line.paragraphs[0], text[prefix.end() :]


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip(" "))


def _removed(layout: Layout, lines: list[Line]) -> Iterator[Step]:
    gone: dict[Paragraph, set[int]] = defaultdict(set)
    for line in filter(lambda line: line.text.strip(), lines):
        letters = layout.letters(_of_paragraphs(line))
        if line.is_row:
            yield RemoveRow(line.paragraphs[0])
            continue
        for paragraph in line.paragraphs:
            gone[paragraph] |= {each.at for each in letters if each and each.paragraph is paragraph}
    for paragraph, places in gone.items():
        text = paragraph.text
        kept = "".join(letter for at, letter in enumerate(text) if at not in places)
        if not kept.replace(NOT_TEXT, "").strip():
            yield Remove(paragraph)
            continue
        for start, end in _with_their_breaks(text, places):
            if lock := next((p.lock for p in paragraph.letters()[start:end] if p.lock), ""):
                raise cannot_change(lock)
            yield Replace(paragraph, start, end, start, ())


def _with_their_breaks(text: str, places: set[int]) -> Iterator[tuple[int, int]]:
    """The spans to delete when some of a paragraph's lines go."""
    left = "".join("\0" if at in places else letter for at, letter in enumerate(text))
    for span in re.finditer(r"\n[\0\s]*\0\s*\Z|\0[\0 \t]*\n?", left):
        yield span.span()


def _of_paragraphs(line: Line) -> Line:
    if not line.paragraphs:
        raise cannot_change(f'"{one_line(line.text[:60])}", which is not the document\'s own text')
    return line


def _wrong_width(width: int, sent: int) -> Refusal:
    return Refusal(
        f"That table row has {counted(width, 'cell')}, and the new text has {sent}.",
        "Keep a | between each two cells.",
    )
