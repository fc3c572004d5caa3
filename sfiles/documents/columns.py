"""What a table's columns hold: numbers, dates or text, each read in the column's own style."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from itertools import islice
from typing import Literal

from sfiles.documents.dates import Order, date_orders, read_date
from sfiles.documents.dates import readings as date_readings
from sfiles.documents.numbers import Mark, Number, decimal_marks, is_code, is_number, read_number

# Text as it stands in the file, or what a spreadsheet already knows to be a number or a date.
Entry = str | Number | datetime
Kind = Literal["number", "date", "text"]

_FITS_ANY_KIND = {"", "-", "–", "—", "?", "n/a", "na", "null", "none", "nan", "total"}
_DATE_HEADING = re.compile(r"(?i)^date$|[ _]date$|datum$|^fecha")
_SERIAL_DAY, _DAY_ZERO = re.compile(r"[2-6][0-9]{4}"), datetime(1899, 12, 30)
_SAMPLE = 500


@dataclass
class Column:
    """An empty cell is None, and a date is ISO text. `unread` are the cells, by row, that do not
    fit the kind and so are None too. `doubt` says what was assumed, if anything."""

    name: str
    kind: Kind
    values: list[float | str | None]
    unread: dict[int, str] = field(default_factory=dict)
    units: set[str] = field(default_factory=set)
    places: int = 0
    doubt: str = ""


class Style:
    """How the whole table writes numbers and dates, for a column that does not show its own."""

    def __init__(self, columns: Sequence[Sequence[Entry]], separator: str) -> None:
        self._texts = {cell for each in columns for cell in _sample(each) if isinstance(cell, str)}
        # Spreadsheets save with semicolons where the comma is the decimal mark.
        self.likely_mark: Mark = "," if separator == ";" else "."
        has_dollars = any("$" in text for text in self._texts)
        self.likely_order: Order = "month first" if has_dollars else "day first"

    @cached_property
    def marks(self) -> set[Mark]:
        return decimal_marks(self._texts)

    @cached_property
    def orders(self) -> set[Order]:
        return date_orders(self._texts)


def kind_of(cells: Sequence[Entry]) -> Kind:
    """By two cells in three, so that a stray word does not turn amounts into text."""
    sample = [cell for cell in _sample(cells) if is_telling(cell)]

    def are_mostly(fits: Callable[[Entry], bool]) -> bool:
        return bool(sample) and 3 * sum(map(fits, sample)) >= 2 * len(sample)

    if are_mostly(holds_number):
        has_codes = any(isinstance(cell, str) and is_code(cell) for cell in cells)
        return "text" if has_codes else "number"
    return "date" if are_mostly(holds_date) else "text"


def is_telling(cell: Entry) -> bool:
    """Whether it says anything of its column's kind."""
    return text_of(cell).lower() not in _FITS_ANY_KIND


def holds_number(cell: Entry) -> bool:
    return is_number(cell) if isinstance(cell, str) else isinstance(cell, Number)


def holds_date(cell: Entry) -> bool:
    return bool(date_readings(cell)) if isinstance(cell, str) else isinstance(cell, datetime)


def text_of(cell: Entry) -> str:
    if isinstance(cell, Number):
        return f"{cell.value:.15g}"
    return cell if isinstance(cell, str) else str(cell).removesuffix(" 00:00:00")


def read_column(name: str, cells: Sequence[Entry], rows: Sequence[int], style: Style) -> Column:
    if _DATE_HEADING.search(name) and (days := _serial_days(cells)):
        doubt = "its numbers were read as a spreadsheet's count of days."
        return Column(name, "date", days, doubt=doubt)
    column = Column(name, kind_of(cells), [])
    if column.kind == "text":
        texts = list(map(text_of, cells))
        respelled = _respellings(column, texts)
        column.values = [respelled.get(text, text) or None for text in texts]
        return column
    read = _read_numbers if column.kind == "number" else _read_dates
    meanings = read(column, list(dict.fromkeys(cells)), style)
    column.values = [meanings.get(cell) for cell in cells]
    column.unread = {
        row: text_of(cell)
        for row, cell in zip(rows, cells, strict=True)
        if cell and cell not in meanings
    }
    return column


def _respellings(column: Column, texts: list[str]) -> dict[str, str]:
    """`KÖHLER`, `Köhler.` and a `Köhler` typed on a Mac must not each get a total of their own."""
    first: dict[str, str] = {}
    found = {}
    for text in filter(None, dict.fromkeys(texts)):
        key = unicodedata.normalize("NFKC", text).lower()
        usual = first.setdefault(key.removesuffix(".") or key, text)
        if usual.encode(errors="replace").lower() != text.encode(errors="replace").lower():
            found[text] = usual  # SQLite itself ignores only the case of ASCII letters.
    for text, usual in islice(found.items(), 1):
        column.doubt = f'spellings such as "{text[:40]}" and "{usual[:40]}" count as one.'
    return found


def _serial_days(cells: Sequence[Entry]) -> list[float | str | None]:
    """Dates that lost their format: 45292 is 1 January 2024. Empty unless all are such."""
    if not any(cells) or not all(_SERIAL_DAY.fullmatch(text_of(cell)) for cell in cells if cell):
        return []
    return [text_of(_DAY_ZERO + timedelta(int(text_of(cell)))) if cell else None for cell in cells]


def _read_numbers(column: Column, cells: list[Entry], style: Style) -> dict[Entry, float]:
    texts = [cell for cell in cells if isinstance(cell, str)]
    found: dict[Entry, Number | None] = {text: read_number(text) for text in texts}
    if unclear := [text for text in texts if not found[text] and is_number(text)]:
        own = decimal_marks(texts)
        marks = own or style.marks
        if len(own) < 2:  # In a column that uses both marks, these stay unread.
            mark = next(iter(marks)) if len(marks) == 1 else style.likely_mark
            found |= {text: read_number(text, mark) for text in unclear}
            if len(marks) != 1 and (example := found[unclear[0]]):
                column.doubt = (
                    f"{unclear[0]} is ambiguous, as nothing in the file shows the decimal mark."
                    f' "{mark}" was assumed, which makes it {text_of(example)}.'
                )
    found |= {cell: cell for cell in cells if isinstance(cell, Number)}
    numbers = {cell: number for cell, number in found.items() if number}
    column.units = {number.unit for number in numbers.values()}
    column.places = max((number.places for number in numbers.values()), default=0)
    return {cell: number.value for cell, number in numbers.items()}


def _read_dates(column: Column, cells: list[Entry], style: Style) -> dict[Entry, str]:
    texts = [cell for cell in cells if isinstance(cell, str)]
    found: dict[Entry, datetime | None] = {text: read_date(text) for text in texts}
    if unclear := [text for text in texts if not found[text] and holds_date(text)]:
        own = date_orders(texts)
        orders = own or style.orders
        if len(own) < 2:
            order = next(iter(orders)) if len(orders) == 1 else style.likely_order
            found |= {text: read_date(text, order) for text in unclear}
            if len(orders) != 1 and (example := found[unclear[0]]):
                column.doubt = (
                    f"{unclear[0]} is ambiguous, as nothing in the file shows whether day or month"
                    f" comes first. {order.capitalize()} was assumed: {text_of(example)}."
                )
    found |= {cell: cell for cell in cells if isinstance(cell, datetime)}
    dates = {cell: date.isoformat(" ", "seconds") for cell, date in found.items() if date}
    if all(date.endswith("00:00:00") for date in dates.values()):
        return {cell: date[:10] for cell, date in dates.items()}
    return dates


def _sample(cells: Sequence[Entry]) -> list[Entry]:
    filled = [cell for cell in cells if cell]
    return filled[:: len(filled) // _SAMPLE + 1]
