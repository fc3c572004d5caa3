"""Spreadsheets. A formula shows the value that was saved with it."""

import datetime
import io
import re
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from sfiles.base.display import counted
from sfiles.documents.archive import ZIP, unzipped
from sfiles.documents.document import Document, File, damaged, locked
from sfiles.documents.sheets import Cell, Row, Sheet, parts_of

_NO_VALUE = re.compile(rb'<c [^>]*t="e"|</f>(?:<v ?/>|<v></v>)?</c>')


def read(file: File) -> Document:
    blanks = _cells_without_value(file)
    note = f"{counted(blanks, 'cell')} shown empty: each holds an error or an unsaved formula."
    return Document(parts_of(sheets(file)), [note] if blanks else [])


def sheets(file: File) -> list[Sheet]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        return [Sheet(name, _rows(book.get_sheet_by_name(name))) for name in names]
    except PasswordError:
        raise locked(file.name) from None
    except CalamineError:
        raise damaged(file.name) from None


def _rows(sheet: Any) -> list[Row]:
    top, left = sheet.start or (0, 0)
    rows = (
        Row(number, {at: _cell(value) for at, value in enumerate(values, left) if value != ""})
        for number, values in enumerate(sheet.to_python(), top + 1)
    )
    return [row for row in rows if row.cells]


def _cells_without_value(file: File) -> int:
    """calamine gives these as empty, and a model should not take them for that."""
    if not file.data.startswith(ZIP):
        return 0
    archive = unzipped(file)
    names = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
    return sum(len(_NO_VALUE.findall(archive.read(name))) for name in names)


def _cell(value: Any) -> Cell:
    if isinstance(value, bool):
        return Cell(value, str(value).upper())
    if isinstance(value, int | float):
        return Cell(float(value), f"{value:.15g}")
    if isinstance(value, datetime.date):
        moment = datetime.datetime.fromisoformat(value.isoformat())
        return Cell(moment, moment.isoformat(" ", "seconds").removesuffix(" 00:00:00"))
    return Cell(value, " ".join(str(value).splitlines()))
