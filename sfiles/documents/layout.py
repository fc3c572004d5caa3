"""Words with their positions on a page, to lines in which a table's columns stay apart."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from sfiles.documents import marks

# Distances are in heights of a line.
WIDEST_SPACE = 0.7
_WIDEST_STRETCHED_SPACE = 2
_SAME_ROW = 0.5
_MOST_LINES_BETWEEN_ROWS = 2
_MOST_COLUMNS = 40
_AMOUNT = re.compile(r"\W*\d[\d\W]*")
_BULLET = re.compile(r"(?:[^\w\s]|\d{1,2}[.)]|\(?[a-z]\)) ?")
_SENTENCE_END = re.compile(r"\S \S*[a-z)][.?!] ?$")


class Word(NamedTuple):
    """`text` ends with the space that follows it, if one does. `level` is the baseline's depth."""

    text: str
    left: float
    right: float
    level: float
    height: float
    starts_cell: bool = False


@dataclass
class _Cell:
    """Words that stand together. `order` is their line's turn in the drawing of the page."""

    text: str
    left: float
    right: float
    level: float
    height: float
    order: int


_Row = list[_Cell]
# The left and right edge of each.
Columns = list[tuple[float, float]]
# Gives those of the page before, for a table that goes on without its heading.
Earlier = Callable[[], Columns]


def laid_out(lines: Sequence[Sequence[Word]], earlier: Earlier = list) -> tuple[str, Columns]:
    """`lines` come in the order that they were drawn. The columns are the last wide table's."""
    cells = [cell for order, line in enumerate(lines) if line for cell in _cells(line, order)]
    rows = _rows(sorted(cells, key=lambda cell: cell.level))
    if _is_in_columns(rows):
        rows = _rows(cells)
    written: list[str] = []
    last: Columns = []
    for table in _tables(rows):
        columns = _columns(table)
        if columns and _lacks_heading(table) and _fits(table, before := last or earlier()):
            columns = before if len(before) >= len(columns) else columns
        written += _lines(table, columns)
        last = columns if len(columns) > 2 else last
    text = marks.settled("\n".join(written))
    return "\n".join(line.rstrip() for line in text.splitlines()), last


def _cells(line: Sequence[Word], order: int) -> Iterator[_Cell]:
    gaps = [max(b.left - a.right, a.left - b.right) for a, b in pairwise(line)]
    widest = _widest_space(line, gaps)
    cell = _Cell(*line[0][:5], order)
    for word, gap in zip(line[1:], gaps, strict=True):
        height = max(cell.height, word.height)
        is_far = gap > widest * height and not _is_between_sentences(cell, word, gap / height)
        if is_far or word.starts_cell or abs(word.level - cell.level) > 0.8 * height:
            yield cell
            cell = _Cell(*word[:5], order)
        else:
            _extend(cell, word, gap)
    yield cell


def _widest_space(line: Sequence[Word], gaps: list[float]) -> float:
    """Justified text has wide spaces too, but all alike."""
    if len(gaps) < 2 or max(gaps) > 1.3 * min(gaps):
        return WIDEST_SPACE
    if any(_AMOUNT.fullmatch(word.text) for word in line):
        return WIDEST_SPACE
    if max(gaps) < 1.02 * min(gaps) and all(w.text.islower() and len(w.text) > 2 for w in line[1:]):
        return math.inf
    return _WIDEST_STRETCHED_SPACE if len(gaps) > 2 else WIDEST_SPACE


def _is_between_sentences(before: _Cell, after: Word, width: float) -> bool:
    """Justified text gives a full stop more room than a space."""
    return width < 1.4 and after.text[:1].isupper() and bool(_SENTENCE_END.search(before.text))


def _extend(cell: _Cell, word: Word | _Cell, gap: float) -> None:
    text, rise = word.text, (cell.level - word.level) / cell.height
    is_small = word.height < 0.9 * cell.height
    is_close = gap < 0.15 * cell.height
    is_script = 0.4 * cell.height < word.height <= cell.height and len(text) < 12
    if is_script and ((is_small and rise > 0.15) or (is_close and rise > 0.22)):
        text = text.join(marks.RAISED)
    elif is_script and is_small and is_close and rise < -0.05:
        text = text.join(marks.LOWERED)
    elif not is_small:
        if cell.height < 0.9 * word.height and rise < -0.2 and len(cell.text) < 4:
            cell.text = cell.text.join(marks.RAISED)  # a footnote's number
        cell.level, cell.height = word.level, word.height
    is_apart = not is_close and not cell.text.rstrip(marks.ENDS).endswith(" ")
    cell.text += " " + text if is_apart else text
    cell.left, cell.right = min(cell.left, word.left), max(cell.right, word.right)


def _rows(cells: list[_Cell]) -> list[_Row]:
    rows: list[_Row] = []
    for cell in cells:
        last = rows[-1][-1] if rows else None
        if last and abs(cell.level - rows[-1][0].level) < _SAME_ROW * max(cell.height, last.height):
            rows[-1].append(cell)
        else:
            rows.append([cell])
    return [sorted(row, key=lambda cell: cell.left) for row in rows]


def _is_in_columns(rows: list[_Row]) -> bool:
    """Whether what stands side by side is prose, and not a table drawn column by column."""
    apart = [row for row in rows if any(abs(a.order - b.order) > 5 for a, b in pairwise(row))]
    prose = [
        row
        for row in apart
        if any(len(cell.text) > 25 for cell in row)
        and not any(_AMOUNT.fullmatch(cell.text) for cell in row)
    ]
    return len(prose) > max(2, len(apart) / 2)


def _tables(rows: list[_Row]) -> Iterator[list[_Row]]:
    """Runs of rows with several cells, with the wrapped lines among them. Other rows come alone."""
    table: list[_Row] = []
    between: list[_Row] = []
    for row in map(_joined, rows):
        if len(row) > 1:
            table += [*between, row]
            between = []
            continue
        between.append(row)
        is_wrapped = table and row[0].left > table[-1][0].right
        if not table or (len(between) > _MOST_LINES_BETWEEN_ROWS and not is_wrapped):
            yield from [table, *([each] for each in between)]
            table, between = [], []
    yield from [table, *([each] for each in between)]


def _joined(row: _Row) -> _Row:
    """What was drawn apart may still stand together, as a raised digit or a bullet does."""
    cells = row[:1]
    for cell in row[1:]:
        gap = cell.left - cells[-1].right
        is_item = len(row) == 2 and gap < 3 * cell.height and _BULLET.fullmatch(row[0].text)
        if is_item or (gap < 0.4 * cell.height and cell.order != cells[-1].order):
            _extend(cells[-1], cell, gap)
        else:
            cells.append(cell)
    return cells


def _lacks_heading(table: list[_Row]) -> bool:
    return any(_AMOUNT.fullmatch(cell.text) for cell in table[0][1:])


def _fits(table: list[_Row], columns: Columns) -> bool:
    """Whether each cell stands in one of the columns, and no two of a row in the same."""
    for row in (row for row in table if len(row) > 1):
        places = [_under(columns, cell) for cell in row]
        if any(len(at) != 1 for at in places) or len({at[0] for at in places}) < len(row):
            return False
    return True


def _lines(table: list[_Row], columns: Columns) -> Iterator[str]:
    # A form's boxes make many columns, and no row comes near to filling them.
    is_scattered = len(columns) > min(_MOST_COLUMNS, max([10, *(1.4 * len(row) for row in table)]))
    for row in table:
        is_heading = len(row) == 1 and (not columns or row[0].left < columns[0][1])
        if is_heading or is_scattered:
            yield " | ".join(cell.text.strip() for cell in row)
            continue
        texts = [""] * len(columns)
        for cell in row:
            at = (_under(columns, cell) or [_nearest(columns, cell.left, cell.right)])[0]
            texts[at] = f"{texts[at]} {cell.text}"
        yield " | ".join(map(marks.cell, texts))


def _columns(table: list[_Row]) -> Columns:
    """The fullest rows set the columns, so that a cell which spans two cannot fuse them."""
    columns: Columns = []
    rows = [row for row in table if len(row) > 1]
    for row in sorted(rows, key=len, reverse=True):
        for cell in row:
            under = _under(columns, cell)
            if not under:
                columns = sorted([*columns, (cell.left, cell.right)])
            elif len(under) == 1:
                left, right = columns[under[0]]
                columns[under[0]] = min(left, cell.left), max(right, cell.right)
        if len(columns) > _MOST_COLUMNS:
            return columns
    return _under_headings(columns, rows) if len(rows) > 1 else columns


def _under_headings(columns: Columns, rows: list[_Row]) -> Columns:
    """A heading set to the left and its figures set to the right are one column."""
    heading = max((row for row in rows[:12] if not _lacks_heading([row])), key=len, default=[])
    headed = {at for cell in heading for at in _under(columns, cell)}
    others = (cell for row in rows if row is not heading for cell in row)
    filled = {at for cell in others for at in _under(columns, cell)}
    merged: Columns = []
    for at, (left, right) in enumerate(columns):
        if at not in headed and at - 1 in headed - filled:
            left = merged.pop()[0]
        merged.append((left, right))
    return merged


def _under(columns: Columns, cell: _Cell) -> list[int]:
    return [
        at for at, (left, right) in enumerate(columns) if left <= cell.right and cell.left <= right
    ]


def _nearest(columns: Columns, left: float, right: float) -> int:
    distances = [max(start - right, left - end) for start, end in columns]
    return distances.index(min(distances))
