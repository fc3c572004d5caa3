"""Cell addresses such as B3 and areas such as A1:D9. Rows and columns count from 1."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sfiles.documents.sheets import COLUMNS, column_index, column_name

LAST_ROW = 1_048_576
_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?([1-9][0-9]{0,6})")
# Quoted text, quoted sheet names and table columns come first, to be passed over.
_REFERENCE = re.compile(
    r""""[^"]*"|'[^']*'|\[[^\]]*\]|(?<![\w.$])"""
    r"(\$?[A-Z]{1,3}\$?\d+|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)(?![\w.(!\[])"
)


class Position(NamedTuple):
    row: int
    column: int

    def __str__(self) -> str:
        return f"{column_name(self.column - 1)}{self.row}"


class Area(NamedTuple):
    first: Position
    last: Position

    @classmethod
    def around(cls, positions: Sequence[Position]) -> "Area":
        rows, columns = zip(*positions, strict=True)
        return cls(Position(min(rows), min(columns)), Position(max(rows), max(columns)))

    def holds(self, position: Position) -> bool:
        return (
            self.first.row <= position.row <= self.last.row
            and self.first.column <= position.column <= self.last.column
        )

    def __str__(self) -> str:
        return f"{self.first}:{self.last}"


def position_of(address: str) -> Position | None:
    if not (found := _ADDRESS.fullmatch(address.upper())):
        return None
    row, column = int(found[2]), column_index(found[1]) + 1
    return Position(row, column) if row <= LAST_ROW and column <= COLUMNS else None


def area_of(reference: str) -> Area | None:
    start, _, end = reference.partition(":")
    first, last = position_of(start), position_of(end or start)
    return Area(first, last) if first and last else None


def copied(formula: str, source: Position, target: Position) -> str:
    """The formula as it would read if it were copied from one cell to the other."""

    def moved(part: re.Match[str]) -> str:
        if part[0].startswith("$"):
            return part[0]
        if part[0].isdigit():
            return str(int(part[0]) + target.row - source.row)
        return column_name(column_index(part[0]) + target.column - source.column)

    return _REFERENCE.sub(
        lambda found: re.sub(r"\$?(?:[A-Z]+|\d+)", moved, found[0]) if found[1] else found[0],
        formula,
    )
