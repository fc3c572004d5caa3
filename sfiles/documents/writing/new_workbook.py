"""A new workbook from CSV. Each cell is given its type, and none is ever a formula."""

import io
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from itertools import zip_longest

import xlsxwriter

from sfiles.base.refusal import Refusal
from sfiles.documents import dates, numbers
from sfiles.documents.delimited import dialect_of, records
from sfiles.documents.sheets import COLUMNS
from sfiles.documents.writing.addresses import LAST_ROW
from sfiles.documents.writing.cell_values import Typed, date_code, number_code

_WIDEST = 60


def from_csv(text: str) -> tuple[bytes, list[str]]:
    """The workbook, and warnings."""
    rows = _rows(text)
    if len(rows) > LAST_ROW or max(map(len, rows), default=0) > COLUMNS:
        raise Refusal("That is more than a sheet can hold.", "Save it as .csv.")
    packed, unsure = io.BytesIO(), list[str]()
    book = xlsxwriter.Workbook(packed, {"in_memory": True})
    book.set_properties({"created": datetime(2000, 1, 1)})  # the same text gives the same bytes
    sheet, style = book.add_worksheet(), cache(lambda **looks: book.add_format(looks))
    has_headings = len(rows) > 1 and not any(map(numbers.is_number, rows[0][:1] + rows[0][-1:]))
    for column, texts in enumerate(zip_longest(*rows, fillvalue="")):
        cells = _typed_column(texts, unsure)
        for row, (value, code) in enumerate(cells):
            look = style(num_format=code or "General")
            if has_headings and row == 0:
                side = "left" if isinstance(cells[1].value, str) else "right"
                look = style(num_format=code or "General", bold=True, align=side)
            if isinstance(value, datetime):
                sheet.write_datetime(row, column, value, look)
            elif isinstance(value, float):
                sheet.write_number(row, column, value, look)
            elif value and sheet.write_string(row, column, value, look):
                raise Refusal(f"A cell in row {row + 1} is too long for a sheet.", "Send less.")
        sheet.set_column(column, column, min(_WIDEST, max(10, *map(len, texts)) + 3))
    if has_headings:
        sheet.freeze_panes(1, 0)
    book.close()
    warning = f"Kept as text, as each can be read in two ways: {', '.join(unsure[:5])}."
    return packed.getvalue(), [warning] if unsure else []


def _rows(text: str) -> list[list[str]]:
    text = text.removeprefix("\ufeff").strip("\r\n")
    rows = [[field.strip() for field in each.fields] for each in records(text, dialect_of(text))]
    if all(line.startswith("|") for line in text.splitlines()):  # a Markdown table
        return [row[1:-1] for row in rows if "".join(row).strip("-:")]
    return rows


def _typed_column(texts: Sequence[str], unsure: list[str]) -> list[Typed]:
    """A column is read one way throughout. Beside 00501, 10001 is a code too."""
    marks, orders = numbers.decimal_marks(texts) or {"."}, dates.date_orders(texts)
    mark = marks.pop() if len(marks) == 1 else None
    order = orders.pop() if len(orders) == 1 else None
    code_lengths = {len(text) for text in texts if numbers.is_code(text)}
    column = []
    for text in texts:
        if numbers.is_code(text) or (text.isdigit() and len(text) in code_lengths):
            column.append(Typed(text, "@"))
        elif (date := dates.read_date(text, order)) and date.year > 1900:
            column.append(Typed(date, date_code(date)))
        elif number := numbers.read_number(text, mark):
            column.append(Typed(number.value, number_code(number, text)))
        else:
            if not date and (numbers.is_number(text) or dates.readings(text)):
                unsure.append(text)
            # Marked as text, it does not turn into a formula when someone edits it.
            column.append(Typed(text, "@" if text.startswith(("=", "+", "-", "@")) else ""))
    return column
