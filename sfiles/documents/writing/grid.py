"""A sheet's cells as a person finds them: by address, or by their row and column headings."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from sfiles.base.display import one_line, shortened
from sfiles.base.refusal import Refusal
from sfiles.base.words import shared_words
from sfiles.documents.numbers import is_number
from sfiles.documents.sheets import Cell, Fault, Sheet
from sfiles.documents.table import header_index
from sfiles.documents.writing.addresses import Position, position_of

_YEAR = re.compile(r"(?:19|20)\d\d")
_LINKING_WORDS = {"for", "in", "of", "the", "s", "row", "column"}
_IDLE_WORDS = {"amount", "budget", "cell", "cost", "expense", "monthly", "my", "price", "value"}
_MOST_LISTED = 12
_TOP = 50  # rows, within which the headings stand


class Grid:
    """A CSV file is one sheet with no name."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.name = sheet, sheet.name
        self.rows = {row.number: row.cells for row in sheet.rows}
        self.last_row = max(self.rows, default=0)
        self.first_column = min((min(cells) for cells in self.rows.values()), default=0) + 1
        self.last_column = max((max(cells) for cells in self.rows.values()), default=-1) + 1

    def cell(self, position: Position) -> Cell | None:
        return self.rows.get(position.row, {}).get(position.column - 1)

    def shown(self, position: Position) -> str:
        return cell.shown if (cell := self.cell(position)) else ""

    def column(self, column: int) -> list[str]:
        return [cells[column - 1].shown for cells in self.rows.values() if column - 1 in cells]

    @cached_property
    def amount_columns(self) -> set[int]:
        rows = self.rows.values()
        return {at + 1 for cells in rows for at, cell in cells.items() if _is_amount(cell)}

    def row_heading(self, position: Position) -> str:
        """The row's first text, or else its first cell."""
        cells = self.rows.get(position.row, {})
        before = [cell for column, cell in cells.items() if column < position.column - 1]
        return next((cell.shown for cell in [*filter(_is_text, before), *before]), "")

    def column_heading(self, position: Position) -> str:
        if headers := self.headers[: bisect_left(self.headers, position.row)]:
            return self.shown(Position(headers[-1], position.column))
        # With no row of headings, a text at the top of a column of amounts is one.
        top = Position(next(iter(self.rows), 0), position.column)
        cell, heading = self.cell(position), self.cell(top)
        return heading.shown if cell and heading and _is_amount(cell) and _is_text(heading) else ""

    @cached_property
    def headers(self) -> list[int]:
        """The row of headings, then any row without amounts that starts a later table."""
        numbers = list(self.rows)
        top = [[cell.shown for cell in self.rows[number].values()] for number in numbers[:_TOP]]
        if (first := header_index(top)) is None:
            return []
        headers = [numbers[first]]
        has_amounts = {n: any(map(_is_amount, cells.values())) for n, cells in self.rows.items()}
        for number, following in pairwise(numbers[first + 1 :]):
            is_wider = len(self.rows[number]) > max(1, len(self.rows.get(number - 1, {})))
            is_apart = is_wider and not has_amounts.get(number - 1)
            if is_apart and has_amounts[following] and not has_amounts[number]:
                headers.append(number)
        return headers


class Target(NamedTuple):
    grid: Grid
    position: Position

    def __str__(self) -> str:
        return f"{self.grid.name}!{self.position}".removeprefix("!")

    @property
    def label(self) -> str:
        headings = self.grid.row_heading(self.position), self.grid.column_heading(self.position)
        return " ".join(filter(None, headings))

    def is_called(self, name: str) -> bool:
        return set(_words(name)) <= set(_words(self.label))


def on_sheet(grids: Sequence[Grid], name: str) -> tuple[Sequence[Grid], str]:
    """Splits `Costs!B3`. With no sheet named, all are meant, the hidden ones last."""
    sheet, mark, rest = name.rpartition("!")
    if not mark or not rest.strip() or not grids[0].name:
        return sorted(grids, key=lambda grid: grid.sheet.hidden), (rest.strip() or name)
    wanted = sheet.strip().strip("'\"").replace("''", "'").casefold()
    if not (named := [grid for grid in grids if grid.name.strip().casefold() == wanted]):
        names = _listed([grid.name for grid in grids])
        raise Refusal(f'There is no sheet "{one_line(sheet)}".', f"The sheets are: {names}.")
    return named, rest.strip()


def find_cell(grids: Sequence[Grid], name: str) -> Target:
    """`name` is an address, a row's heading, or a row's and a column's."""
    grids, name = on_sheet(grids, name)
    position = position_of(re.sub(r"(?i)^cell +", "", name))
    if position and position.column <= grids[0].last_column + 1:
        return Target(grids[0], position)
    found = [target for grid in grids for target in _labelled(grid, _words(name))]
    if position and not found:  # else it is a heading that looks like an address, such as Q1
        return Target(grids[0], position)
    found = found or [target for grid in grids for target in _partly_labelled(grid, name)]
    found = [target for target in found if not target.grid.sheet.hidden] or found
    if not found:
        raise _unknown(grids[0], name)
    return only_cell(found, name)


def only_cell(found: Sequence[Target], name: str) -> Target:
    if len(found) > 1:
        choices = _listed([f"{target} ({target.label})".removesuffix(" ()") for target in found])
        raise Refusal(
            f'"{one_line(name[:80])}" fits {len(found)} cells: {choices}.',
            "Call set_value with the address of one as name.",
        )
    return found[0]


def _labelled(grid: Grid, words: list[str]) -> Iterator[Target]:
    for number, cells in grid.rows.items():
        for at, cell in cells.items():
            is_heading = _is_text(cell) or at == next(iter(cells))
            if not is_heading or (rest := _without(words, _words(cell.shown))) is None:
                continue
            columns = range(grid.first_column, grid.last_column + 1)
            others = [Position(number, column) for column in columns if column != at + 1]
            if rest:
                fitting = [p for p in others if _words(grid.column_heading(p)) == rest]
            elif number in grid.headers and (len(cells) > 2 or at != next(iter(cells))):
                fitting = [Position(below, at + 1) for below in grid.rows if below > number]
            else:
                fitting = _values_after(grid, Position(number, at + 1), others)
            yield from (Target(grid, position) for position in fitting)
            break


def _partly_labelled(grid: Grid, name: str) -> Iterator[Target]:
    """`insurance cost` for Car insurance. Each telling word must be in one of the two headings."""
    asked = [word for word in _words(name) if word not in _IDLE_WORDS]
    for number, cells in grid.rows.items():
        at = next((at for at, cell in cells.items() if _is_text(cell)), None)
        if at is None or not (in_row := shared_words(asked, _words(cells[at].shown))):
            continue
        after = [Position(number, column) for column in range(at + 2, grid.last_column + 1)]
        if rest := [word for word in asked if word not in in_row]:
            after = [
                p for p in after if shared_words(rest, _words(grid.column_heading(p))) == {*rest}
            ]
        elif after:
            after = _values_after(grid, Position(number, at + 1), after)
        is_data = len(cells) > 1 and number not in grid.headers
        yield from (Target(grid, position) for position in after if is_data)


def _values_after(grid: Grid, heading: Position, others: list[Position]) -> list[Position]:
    """What a row's heading alone means: its amounts, else its texts, else the cell beside it."""
    after = {p: cell for p in others if p > heading and (cell := grid.cell(p))}
    amounts = [position for position, cell in after.items() if _is_amount(cell)]
    return amounts or list(after) or [Position(heading.row, heading.column + 1)]


def _without(words: list[str], heading: list[str]) -> list[str] | None:
    """The rest of the words, if they start or end with the heading."""
    if heading and words[: len(heading)] == heading:
        return words[len(heading) :]
    if heading and words[-len(heading) :] == heading:
        return words[: -len(heading)]
    return None


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.casefold())
    return [word for word in words if word not in _LINKING_WORDS] or words


def _unknown(grid: Grid, name: str) -> Refusal:
    ends = (Position(number, grid.last_column + 1) for number in grid.rows)
    rows = [grid.row_heading(end) for end in ends if end.row not in grid.headers]
    columns = [cell.shown for number in grid.headers[:1] for cell in grid.rows[number].values()]
    return Refusal(
        f'No cell is called "{one_line(name[:80])}".',
        "Send an address such as B3, or a row's and a column's heading."
        f" Rows: {_listed(rows)}. Columns: {_listed(columns) or 'no headings'}.",
    )


def _listed(names: list[str]) -> str:
    shown = [shortened(one_line(name), 60) for name in names[:_MOST_LISTED]]
    return ", ".join([*shown, "…"] if len(names) > _MOST_LISTED else shown)


def _is_text(cell: Cell) -> bool:
    return isinstance(cell.value, str) and not _is_amount(cell)


def _is_amount(cell: Cell) -> bool:
    if isinstance(cell.value, str) and not isinstance(cell.value, Fault):
        return is_number(cell.value) and not _YEAR.fullmatch(cell.value)
    return isinstance(cell.value, float | Fault) and not _YEAR.fullmatch(cell.shown)
