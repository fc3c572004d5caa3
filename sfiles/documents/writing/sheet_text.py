"""Turns an edit of a workbook's shown text into the cells that it means."""

import re
from collections.abc import Iterator, Sequence

from sfiles.base.refusal import Refusal
from sfiles.documents.formats import sheets_of
from sfiles.documents.numbers import is_number, readings
from sfiles.documents.sheets import Cell, document_of
from sfiles.documents.writing.addresses import Position, position_of
from sfiles.documents.writing.entries import NEW_ROW, Entry
from sfiles.documents.writing.grid import Grid, Target, only_cell
from sfiles.documents.writing.lines import cells_in
from sfiles.documents.writing.splicing import Splice, whole_lines
from sfiles.documents.writing.workbook import Workbook, require_modest

_ROW = re.compile(r"row (\d+)(?: \([^)]*\))?: ?(.*)")
_ADDRESS = re.compile(r"(?:[^!]+!)?[A-Z]{1,3}[1-9]\d*")
_NAMED = re.compile(r"(.+?) *(?:[:=|;\t]|(?<!\d),|,(?!\d)| (?=\S*\d\S*$)) *(.+)")


class SheetText:
    def __init__(self, name: str, data: bytes) -> None:
        require_modest(data)
        sheets = sheets_of(name, data)
        self._book = Workbook(data)
        self._grids = {f"sheet {sheet.name}": Grid(sheet) for sheet in sheets}
        parts = document_of(sheets).parts
        self.text = "\n".join(line for part in parts for line in part.lines())
        self._places = [part.place for part in parts for _ in part.lines()]

    def by_value(self, old: str, new: str, everywhere: bool) -> list[Entry]:
        """For an `old` that is a cell's value, words within a cell, or an address."""
        old, new = old.strip(), new.strip()
        found = {target: new for target, cell in self._cells() if _holds(cell, old)}
        if not is_number(old):
            is_name = _ADDRESS.fullmatch(old) if not found else is_number(new) and not everywhere
            if is_name and (not found or all(map(_is_row_heading, found))):
                return [Entry(old, new)]  # as in Rent, 950
            if everywhere or not found:
                found = dict(self._within_cells(old, new)) | found
        targets = self._typed_in(list(found))
        if targets and not everywhere:
            targets = [only_cell(targets, old)]
        return [Entry(str(target), found[target]) for target in targets]

    def by_name(self, old: str, new: str) -> list[Entry]:
        """For texts that a model made up without reading, such as `Rent: 900` and `Rent: 950`."""
        was, now = _NAMED.fullmatch(old.strip()), _NAMED.fullmatch(new.strip())
        if not (was and now and was[1] == now[1]) or re.search(r"\||, |,\D", now[2]):
            return []
        holding = (target for target, cell in self._cells() if _holds(cell, was[2]))
        found = [target for target in holding if target.is_called(was[1])]
        return [Entry(str(found[0]) if len(found) == 1 else was[1], now[2])]

    def by_splices(self, splices: Sequence[Splice]) -> list[Entry]:
        """For shown rows with some of their cells changed."""
        entries: list[Entry] = []
        for start, end, text in whole_lines(self.text, splices):
            grid = self._grids.get(self._places[self.text.count("\n", 0, start)])
            old, new = self.text[start:end].split("\n"), text.split("\n")
            gone = [line for line in old if line not in new]
            added = [line for line in new if line not in old and line.strip()]
            if not grid or not all(map(_ROW.fullmatch, gone)) or any(map(_is_heading, old[1:])):
                raise Refusal("Only cells can be changed.", "Call set_value, with B3 as name.")
            entries += _row_entries(grid, gone, added)
        return entries

    def _cells(self) -> Iterator[tuple[Target, Cell]]:
        for grid in self._grids.values():
            for number, cells in grid.rows.items():
                for at, cell in cells.items():
                    yield Target(grid, Position(number, at + 1)), cell

    def _within_cells(self, old: str, new: str) -> Iterator[tuple[Target, str]]:
        """In the cell's own text, whose line breaks are not shown. It stays text."""
        words = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)")
        for target, (value, _) in self._cells() if old else ():
            if isinstance(value, str) and value != old and words.search(value):
                yield target, "'" + words.sub(lambda _: new, value)

    def _typed_in(self, targets: list[Target]) -> list[Target]:
        """A total that shows the same value is not meant, unless nothing else does."""

        def is_formula(target: Target) -> bool:
            cell = self._book.sheet(target.grid.name).cell(target.position)
            return bool(cell and cell.find("f"))

        return [target for target in targets if not is_formula(target)] or targets


def _holds(cell: Cell, text: str) -> bool:
    if isinstance(cell.value, float) and (number := readings(text).get(".")):
        return cell.value == number.value or cell.shown == text
    return cell.shown == text


def _is_row_heading(target: Target) -> bool:
    cells = list(target.grid.rows[target.position.row].items())
    is_first = cells[0][0] == target.position.column - 1 and isinstance(cells[0][1].value, str)
    return is_first and any(isinstance(cell.value, float) for _, cell in cells)


def _is_heading(line: str) -> bool:
    return line.startswith("--- ")


def _row_entries(grid: Grid, gone: list[str], added: list[str]) -> Iterator[Entry]:
    old = {int(row[1]): row[2] for row in map(_ROW.fullmatch, gone) if row}
    new = dict.fromkeys(old, "")
    for line in added:
        row = _ROW.fullmatch(line)
        number = int(row[1]) if row else 0
        is_free = number in old or (number < grid.last_row and number not in grid.rows)
        if row and is_free and not new.get(number):
            new[number] = row[2]
        elif not row and len(gone) == len(added) == 1:  # the row's number was left out
            new[next(iter(old))] = line
        else:
            yield Entry(f"{grid.name}!{NEW_ROW}", line)
    for number, text in new.items():
        was, now = (dict(_by_column(grid, number, row)) for row in (old.get(number, ""), text))
        for column in was | now:
            if was.get(column, "") != now.get(column, ""):
                yield Entry(str(Target(grid, Position(number, column))), now.get(column, ""))


def _by_column(grid: Grid, number: int, row: str) -> Iterator[tuple[int, str]]:
    """After a long gap, a cell is shown with its address."""
    column = grid.first_column
    for cell in cells_in(row):
        address, colon, text = cell.text.partition(": ")
        if colon and (position := position_of(address)) and position.row == number:
            column = max(column, position.column)
        else:
            text = cell.text
        yield column, text
        column += 1
