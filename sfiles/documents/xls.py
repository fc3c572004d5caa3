"""Excel's old format, through xlrd, which gives each cell's format and each row's state."""

import io
import struct
from collections.abc import Iterator

import xlrd
from xlrd.biffh import XLRDError
from xlrd.compdoc import CompDocError

from sfiles.documents import marks
from sfiles.documents.document import Document, File, damaged, locked
from sfiles.documents.marks import Look
from sfiles.documents.number_formats import BUILT_IN, number_cell
from sfiles.documents.sheets import (
    Cell,
    Row,
    Sheet,
    document_of,
    fault_cell,
    range_name,
    struck,
    text_cell,
    truth_cell,
)

_RAISED, _LOWERED = 1, 2
_NOTE = "Any charts, pictures and text boxes in this old format are left out."


def read(file: File) -> Document:
    return document_of(sheets(file))


def sheets(file: File) -> list[Sheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=file.data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except (XLRDError, CompDocError, struct.error, AssertionError) as error:
        raise locked(file.name) if "encrypted" in str(error) else damaged(file.name) from None
    return [_sheet(book, sheet) for sheet in book.sheets()]


def _sheet(book: xlrd.Book, sheet: xlrd.sheet.Sheet) -> Sheet:
    hidden = {at for at, row in sheet.rowinfo_map.items() if row.hidden}
    rows = (Row(at + 1, dict(_cells(book, sheet, at)), at in hidden) for at in range(sheet.nrows))
    return Sheet(
        sheet.name,
        [row for row in rows if row.cells],
        hidden=bool(sheet.visibility),
        hidden_columns={at for at, column in sheet.colinfo_map.items() if column.hidden},
        merged=[
            range_name(top + 1, left, bottom - top, right - left)
            for top, bottom, left, right in sheet.merged_cells
        ],
        comments={(row + 1, at): note.text for (row, at), note in sheet.cell_note_map.items()},
        notes=[_NOTE],
    )


def _cells(book: xlrd.Book, sheet: xlrd.sheet.Sheet, row: int) -> Iterator[tuple[int, Cell]]:
    for column, (kind, value) in enumerate(
        zip(sheet.row_types(row), sheet.row_values(row), strict=True)
    ):
        if value == "":
            continue
        style = book.xf_list[sheet.cell_xf_index(row, column)]
        if kind == xlrd.XL_CELL_TEXT:
            runs = [(0, style.font_index), *sheet.rich_text_runlist_map.get((row, column), ())]
            cell = text_cell(str(value), _marked(book, str(value), runs))
        elif kind == xlrd.XL_CELL_BOOLEAN:
            cell = truth_cell(bool(value))
        elif kind == xlrd.XL_CELL_ERROR:
            cell = fault_cell(xlrd.error_text_from_code.get(int(value), "#ERROR"))
        else:
            own = book.format_map.get(style.format_key)
            code = (own and own.format_str) or BUILT_IN.get(style.format_key, "")
            cell = number_cell(float(value), code, bool(book.datemode))
            if book.font_list[style.font_index].struck_out:
                cell = struck(cell)
        if cell.shown:
            yield column, cell


def _marked(book: xlrd.Book, text: str, runs: list[tuple[int, int]]) -> str:
    """`runs` say where each font starts."""
    ends = [start for start, _ in runs[1:]] + [len(text)]
    marked = ""
    for (start, index), end in zip(runs, ends, strict=True):
        font = book.font_list[index]
        height = font.escapement
        look = Look(bool(font.struck_out), height == _RAISED, height == _LOWERED, font=font.name)
        marked += marks.marked(text[start:end], look)
    return marked
