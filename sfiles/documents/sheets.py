"""A spreadsheet's cells, whatever its format, and their text."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from sfiles.base.display import shortened
from sfiles.documents import marks
from sfiles.documents.document import Document, Part, too_big

COLUMNS = 16384
MOST_CELLS = 2 * 10**6
# After a longer gap a cell is given its address: nobody counts that many bars right.
_LONGEST_GAP = 4


class Fault(str):
    """In place of a value: an error such as #DIV/0!, or a formula that was saved without one."""


Value = str | float | bool | datetime.datetime | datetime.time | datetime.timedelta


class Cell(NamedTuple):
    value: Value
    shown: str


class Row(NamedTuple):
    """Rows count from 1 and columns from 0. Empty cells are absent."""

    number: int
    cells: dict[int, Cell]
    hidden: bool = False


@dataclass
class Sheet:
    """Empty rows are absent. `merged` holds ranges such as "A1:C1".

    `comments` are by row and column, and `drawings` are marks for charts, pictures and text boxes.
    """

    name: str
    rows: list[Row] = field(default_factory=list)
    hidden: bool = False
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[str] = field(default_factory=list)
    comments: dict[tuple[int, int], str] = field(default_factory=dict)
    drawings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def column_name(index: int) -> str:
    return (column_name(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


@cache
def column_index(letters: str) -> int:
    index = 0
    for letter in letters.upper():
        index = index * 26 + ord(letter) - ord("A") + 1
    return index - 1


def range_name(top: int, left: int, rows: int, columns: int) -> str:
    return f"{column_name(left)}{top}:{column_name(left + columns - 1)}{top + rows - 1}"


def text_cell(text: str, marked: str = "") -> Cell:
    """`marked` is the same text with its struck and raised runs."""
    return Cell(text, marks.cell(marks.settled(marked or text)))


def truth_cell(truth: bool) -> Cell:
    return Cell(truth, str(truth).upper())


def fault_cell(text: str) -> Cell:
    return Cell(Fault(text), text)


def moment_cell(moment: datetime.datetime) -> Cell:
    return Cell(moment, moment.isoformat(" ", "seconds").removesuffix(" 00:00:00"))


def struck(cell: Cell) -> Cell:
    return cell if "~~" in cell.shown else Cell(cell.value, f"~~{cell.shown}~~")


def require_few(name: str, cells: int) -> None:
    if cells > MOST_CELLS:
        raise too_big(name, f"{MOST_CELLS:,} cells")


def document_of(sheets: Sequence[Sheet]) -> Document:
    parts = [_part(sheet) for sheet in sheets]
    notes = dict.fromkeys(note for sheet in sheets for note in sheet.notes)
    return Document([part for part in parts if part.text], list(notes))


def _part(sheet: Sheet) -> Part:
    about = ", hidden" if sheet.hidden else ""
    first = min((min(row.cells) for row in sheet.rows), default=0)
    if sheet.rows:
        last = max(max(row.cells) for row in sheet.rows)
        about += f", columns {column_name(first)} to {column_name(last)}"
        if hidden := sorted(at for at in sheet.hidden_columns if first <= at <= last):
            about += f" ({shortened(', '.join(map(column_name, hidden)), 200)} hidden)"
    lines = [(row.number, _line(row, first)) for row in sheet.rows]
    for (number, column), text in sorted(sheet.comments.items()):
        lines.append((number, f"comment on {column_name(column)}{number}: {marks.cell(text)}"))
    lines.sort(key=lambda line: line[0])
    merged = [f"merged: {shortened(' '.join(sheet.merged), 400)}"] if sheet.merged else []
    text = "\n".join([*(line for _, line in lines), *merged, *sheet.drawings])
    return Part(f"sheet {sheet.name}", text, about)


def _line(row: Row, first: int) -> str:
    label = f"row {row.number} (hidden)" if row.hidden else f"row {row.number}"
    return f"{label}: {' | '.join(_shown(row, first))}"


def _shown(row: Row, expected: int) -> Iterator[str]:
    for column, cell in sorted(row.cells.items()):
        if column - expected > _LONGEST_GAP:
            yield f"{column_name(column)}{row.number}: {cell.shown}"
        else:
            yield from [""] * (column - expected)
            yield cell.shown
        expected = column + 1
