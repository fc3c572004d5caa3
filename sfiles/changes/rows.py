"""The lines of a CSV file as rows: writing a new one, and finding those with a value."""

import csv
import io
import re
from itertools import islice

from sfiles.changes.setting_lines import FILLED_LINE
from sfiles.documents import delimited


def as_row(text: str, added: str) -> tuple[str, str]:
    """`Dana, age 41` becomes `Dana,41`. Also gives a warning if it does not fit the columns."""
    separator = delimited.dialect_of(text).separator
    top = (line[0] for line in islice(FILLED_LINE.finditer(text), 6))
    headings = max(csv.reader(top, delimiter=separator), key=len)
    if len(headings) < 2:
        return added, ""
    # Beside the file's own separator, a comma is part of a value.
    others = "" if separator != "," and separator in added else ",|;\t"
    for used in (separator, *others):
        cells = next(csv.reader([added], delimiter=used, skipinitialspace=True), [])
        if cells[len(headings) :] == [""]:  # It ends with a separator.
            added, cells = added.rstrip().removesuffix(used), cells[:-1]
        if len(cells) == len(headings):
            break
    else:
        return added, f"The new row does not have the file's {len(headings)} columns."
    plain = [_without(name, cell.strip()) for name, cell in zip(headings, cells, strict=True)]
    warning = ""
    if formula := next(filter(delimited.is_formula, plain), ""):
        warning = f"A cell starts with {formula[0]}, so a spreadsheet would run it as a formula."
    is_spaced_alike = f"{separator} " not in added or f"{separator} " in text
    if used == separator and plain == cells and is_spaced_alike:
        return added, warning
    csv.writer(row := io.StringIO(), delimiter=separator, lineterminator="").writerow(plain)
    return row.getvalue(), warning


def rows_with_cell(text: str, rows: list[re.Match[str]], value: str) -> list[re.Match[str]]:
    """Those in which the value is a whole cell, and not a word in a remark."""
    separator, value = delimited.dialect_of(text).separator, value.strip().casefold()
    split = ((row, next(csv.reader([row[0]], delimiter=separator))) for row in rows)
    return [row for row, cells in split if value in (cell.strip().casefold() for cell in cells)]


def _without(heading: str, cell: str) -> str:
    """`Room 4` may be a value under `Room`, but `age 41` and `Name: Dana` are not."""
    name = re.escape(heading.strip())
    return re.sub(rf"^(?:(?i:{name}) ?[:=] ?|{name.lower()} (?=\d))(?=.)", "", cell)
