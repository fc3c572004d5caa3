"""Excel's binary workbooks, through calamine, which gives the values alone."""

import datetime
import io
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from sfiles.documents.archive import Archive
from sfiles.documents.document import Document, File, damaged
from sfiles.documents.number_formats import number_cell
from sfiles.documents.sheets import (
    Cell,
    Row,
    Sheet,
    document_of,
    moment_cell,
    text_cell,
    truth_cell,
)

_NOTE = "From .xlsb, number formats, errors, comments and which rows are hidden are left out."


def read(file: File) -> Document:
    return document_of(sheets(file))


def sheets(file: File) -> list[Sheet]:
    Archive(file)  # for its limits
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        return [
            Sheet(
                each.name,
                _rows(book.get_sheet_by_name(each.name)),
                hidden=each.visible != SheetVisibleEnum.Visible,
                notes=[_NOTE],
            )
            for each in book.sheets_metadata
            if each.typ == SheetTypeEnum.WorkSheet
        ]
    except CalamineError:
        raise damaged(file.name) from None


def _rows(sheet: Any) -> list[Row]:
    top, left = sheet.start or (0, 0)
    rows = (
        Row(number, {at: _cell(value) for at, value in enumerate(values, left) if value != ""})
        for number, values in enumerate(sheet.to_python(), top + 1)
    )
    return [row for row in rows if row.cells]


def _cell(value: Any) -> Cell:
    if isinstance(value, bool):
        return truth_cell(value)
    if isinstance(value, int | float):
        return number_cell(float(value), "")
    if isinstance(value, datetime.date):
        return moment_cell(datetime.datetime.fromisoformat(value.isoformat()))
    return text_cell(value) if isinstance(value, str) else Cell(value, str(value))
