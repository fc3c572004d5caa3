"""Changes cells in a workbook or a CSV file, reads them back, and lists what is different."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePath

from sfiles.base.refusal import Refusal
from sfiles.documents import delimited
from sfiles.documents.formats import sheets_of
from sfiles.documents.sheets import Cell
from sfiles.documents.writing.addresses import Position
from sfiles.documents.writing.cell_values import Formula, Typed
from sfiles.documents.writing.csv_file import CsvFile, csv_warnings
from sfiles.documents.writing.entries import Entry, Write, writes_for
from sfiles.documents.writing.grid import Grid, Target
from sfiles.documents.writing.workbook import require_modest
from sfiles.documents.writing.xlsx import WrittenWorkbook

Table = tuple[tuple[str, ...], ...]
_MOST_TOTALS = 200


@dataclass(frozen=True)
class ChangedCells:
    """Each row of `written` and `moved` has an address, two headings, and the old and new value."""

    data: bytes
    written: Table
    moved: Table
    warnings: tuple[str, ...]


def with_cells(name: str, data: bytes, entries: Sequence[Entry], now: datetime) -> ChangedCells:
    """`now` is for formulas such as TODAY()."""
    is_csv = PurePath(name).suffix.lower() in delimited.SUFFIXES

    def grids_of(content: bytes) -> dict[str, Grid]:
        sheets = [CsvFile(content).sheet()] if is_csv else sheets_of(name, content)
        return {sheet.name: Grid(sheet) for sheet in sheets}

    require_modest(data)
    before = grids_of(data)
    writes = writes_for(list(before.values()), entries)
    if is_csv:
        values = {write.target: Typed(write.text) for write in writes}
        result, formulas, warnings = CsvFile(data).written(writes), {}, list(csv_warnings(writes))
    else:
        book = WrittenWorkbook(data, writes, now)
        result, values, formulas = book.data, book.values, book.old_formulas
        warnings = book.warnings
    after, written = grids_of(result), []
    for target, (value, _) in values.items():
        grid = after[target.grid.name]
        old, new = target.grid.cell(target.position), grid.cell(target.position)
        if not _reads_as(new, value):
            raise Refusal(f"{target} would not read as asked after that change.", "Tell the user.")
        formula = value if isinstance(value, Formula) else None
        if old != new or formulas.get(target) != formula:
            sides = _shown(old, formulas.get(target)), _shown(new, formula)
            written.append((*_place(Target(grid, target.position)), *sides))
            warnings += _warnings(target, formulas.get(target), value)
    warnings += (doubt for write in writes if not is_csv and (doubt := _doubtful_point(write)))
    if not written:
        raise Refusal("Those cells already hold those values, waiting changes included.", "Go on.")
    moved = list(_moved(before, after, writes))
    if len(moved) > _MOST_TOTALS:
        moved[_MOST_TOTALS:] = [(f"{len(moved) - _MOST_TOTALS:,} more", "", "", "", "")]
    return ChangedCells(result, tuple(written), tuple(moved), tuple(warnings))


def _reads_as(cell: Cell | None, value: object) -> bool:
    if isinstance(value, Formula):
        return True
    if cell is None or isinstance(value, str):
        return (cell.value if cell else "") == value
    if isinstance(value, float) and isinstance(cell.value, float):
        return math.isclose(value, cell.value)
    return not isinstance(cell.value, str) and (cell.value == value or type(value) is not datetime)


def _moved(
    before: dict[str, Grid], after: dict[str, Grid], writes: Sequence[Write]
) -> Iterator[tuple[str, ...]]:
    written = {write.target for write in writes}
    for name, old in before.items():
        new = after[name]
        for number, cells in new.rows.items():
            for at in cells if cells != old.rows.get(number) else ():
                position = Position(number, at + 1)
                sides = old.shown(position), new.shown(position)
                if sides[0] != sides[1] and Target(old, position) not in written:
                    yield *_place(Target(new, position)), *sides


def _place(target: Target) -> tuple[str, str, str]:
    grid, position = target
    return str(target), grid.row_heading(position), grid.column_heading(position)


def _shown(cell: Cell | None, formula: str | None) -> str:
    shown = cell.shown if cell else ""
    if formula is None or f"={formula}" in shown:
        return shown
    return f"{shown} (={formula})".lstrip()


def _doubtful_point(write: Write) -> str:
    """In much of the world, 1.300 is thirteen hundred."""
    (grid, position), text, _ = write
    old = grid.cell(position)
    is_large = old and isinstance(old.value, float) and abs(old.value) >= 100
    if is_large and re.fullmatch(r"\D*[1-9]\d?\.\d{3}\D*", text):
        return f"The point in {text} is read as a decimal point."
    return ""


def _warnings(target: Target, old_formula: str | None, value: object) -> Iterator[str]:
    if old_formula is not None:
        yield f"It overwrites the formula in {target}: ={old_formula}"
    if isinstance(value, Formula):
        yield f"It writes a formula in {target}: ={value}"
    elif value and isinstance(value, str):
        old = target.grid.cell(target.position)
        if old and isinstance(old.value, float | datetime):
            yield f"{target} becomes text, which formulas do not count."
        elif old and "\n" in str(old.value).strip() and "\n" not in value:
            yield f"{target} loses its line breaks."
