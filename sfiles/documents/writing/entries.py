"""What is asked of a sheet, from `name: value` lines to the cells that they mean."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from sfiles.base.display import counted, one_line
from sfiles.base.refusal import Refusal
from sfiles.documents.numbers import is_number
from sfiles.documents.writing.addresses import LAST_ROW, Position
from sfiles.documents.writing.grid import Grid, Target, find_cell, on_sheet

NEW_ROW = "+"
MOST_CELLS = 10_000
_LINE = re.compile(r"\s*(?:[-*] +)?([^:=]+?)\s*[:=](.*)")
_NEXT_ADDRESS = re.compile(r"(?:[,;]|\\n) *(?=(?:[^,;:!]+!)?[A-Z]{1,3}\d+ *[:=])")
_HOW = "Send one change a line, such as B3: 75, or +: a | b | c for a new row."


class Entry(NamedTuple):
    """`name` is what `find_cell` takes, or + for a new row. Words after it may name a sheet."""

    name: str
    value: str


class Write(NamedTuple):
    target: Target
    text: str
    is_in_new_row: bool = False


def entries_in(cells: str) -> list[Entry]:
    with suppress(ValueError, RecursionError):
        named = json.loads(cells, parse_int=str, parse_float=str)
        if named and isinstance(named, dict):
            return [Entry(name.strip(), _from_json(value)) for name, value in named.items()]
    entries = []
    for line in filter(str.strip, cells.splitlines()):
        first, *others = _NEXT_ADDRESS.split(line)
        is_run_together = others and is_number(re.split("[:=]", first)[-1])
        for each in [first, *others] if is_run_together else [line]:
            if not (found := _LINE.fullmatch(each)):
                raise Refusal(f'"{one_line(each[:60])}" names no cell.', _HOW)
            if re.match(r"[A-Za-z]{1,3}\d+ *[:=]", found[2]) and found[1][-1].isdigit():
                raise Refusal(f'"{one_line(each[:60])}" names a range of cells.', _HOW)
            entries.append(Entry(found[1], found[2].strip()))
    if not entries:
        raise Refusal("cells is empty.", _HOW)
    return entries


def _from_json(value: object) -> str:
    if isinstance(value, list):
        return " | ".join(map(_from_json, value))
    return "" if value is None else str(value).strip()


def writes_for(grids: Sequence[Grid], entries: Sequence[Entry]) -> list[Write]:
    writes: dict[Target, Write] = {}
    last_rows = {grid: grid.last_row for grid in grids}
    for name, value in entries:
        meant, bare = on_sheet(grids, name)
        if bare.startswith(NEW_ROW):
            grid = _hinted(meant, bare)
            last_rows[grid] += 1
            asked = list(_new_row(grid, last_rows[grid], value))
        else:
            asked = [Write(find_cell(grids, name), value)]
        for write in asked:
            if writes.setdefault(write.target, write).text != write.text:
                raise Refusal(f"{write.target} is given two values.", "Send one.")
            grid, position = write.target
            last_rows[grid] = max(last_rows[grid], position.row)
        if len(writes) > MOST_CELLS:
            raise Refusal(f"That is over {MOST_CELLS:,} cells.", "Send fewer at a time.")
    return list(writes.values())


def _hinted(grids: Sequence[Grid], hint: str) -> Grid:
    named = [grid for grid in grids if re.search(rf"(?i)(?<!\w){re.escape(grid.name)}(?!\w)", hint)]
    return max(named, key=lambda grid: len(grid.name), default=grids[0])


def _new_row(grid: Grid, number: int, text: str) -> Iterator[Write]:
    width = grid.last_column - grid.first_column + 1
    values = _values(re.sub(r"^row \d+:", "", text.strip()), width)
    is_pair = len(values) == 2 and is_number(values[1]) and not is_number(values[0])
    if is_pair and "|" not in text and len(grid.amount_columns) == 1:  # Gas, 40
        values[1:1] = [""] * (min(grid.amount_columns) - grid.first_column - 1)
    if number > LAST_ROW and grid.name:
        raise Refusal("The sheet has no room for another row.", "Tell the user.")
    if len(values) > width > 0:
        raise Refusal(
            f"The new row has {len(values)} cells, and the table {counted(width, 'column')}.",
            "Put a | between each two cells.",
        )
    for column, value in enumerate(values + [""] * (width - len(values)), grid.first_column):
        yield Write(Target(grid, Position(number, column)), value, is_in_new_row=True)


def _values(text: str, width: int) -> list[str]:
    if "|" in text:
        is_markdown = text.startswith("|") and text.endswith("|") and text.count("|") > width
        return [value.strip() for value in (text[1:-1] if is_markdown else text).split("|")]
    if width == 1:
        return [text]
    if (pair := re.fullmatch(r"([^,;\t:]+): (.+)", text)) and is_number(pair[2]):
        return list(pair.groups())
    separator = next((each for each in "\t;" if each in text), ",")
    if separator == "," and ", " in text and '"' not in text:  # so that 1,200 stays whole
        return [value.strip() for value in text.split(", ")]
    values = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    return [value.strip() for value in values]
