"""A spreadsheet's cells, whatever its format, and their text."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sfiles.documents.document import Part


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
    """Empty rows are absent. `merged` holds ranges such as "A1:C1"."""

    name: str
    rows: list[Row] = field(default_factory=list)
    hidden: bool = False
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[str] = field(default_factory=list)


def column_name(index: int) -> str:
    return (column_name(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def parts_of(sheets: Sequence[Sheet]) -> list[Part]:
    return [_part(sheet) for sheet in sheets if sheet.rows]


def _part(sheet: Sheet) -> Part:
    first = min(min(row.cells) for row in sheet.rows)
    last = max(max(row.cells) for row in sheet.rows)
    lines = []
    for number, cells, _ in sheet.rows:
        shown = (cells[at].shown if at in cells else "" for at in range(first, max(cells) + 1))
        lines.append(f"row {number}: {' | '.join(shown)}")
    about = f", columns {column_name(first)} to {column_name(last)}"
    return Part(f"sheet {sheet.name}", "\n".join(lines), about)
