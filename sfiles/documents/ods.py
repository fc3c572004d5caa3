"""OpenDocument spreadsheets, which keep each cell's text as it is shown."""

import datetime
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from sfiles.documents import marks
from sfiles.documents.archive import attribute, tag
from sfiles.documents.document import Document, File
from sfiles.documents.marks import Look
from sfiles.documents.number_formats import SIGN, number_cell
from sfiles.documents.opendocument import OpenDocument, repeats
from sfiles.documents.sheets import (
    COLUMNS,
    Cell,
    Row,
    Sheet,
    document_of,
    fault_cell,
    moment_cell,
    range_name,
    require_few,
    struck,
    text_cell,
)

_DURATION = re.compile(r"(-?)PT(\d+)H(\d+)M([\d.]+)S")


def read(file: File) -> Document:
    return document_of(sheets(file))


def sheets(file: File) -> list[Sheet]:
    book = _Book(file)
    return [book.sheet(table) for table in book.body.iterfind("{*}table")]


class _Book(OpenDocument):
    def __init__(self, file: File) -> None:
        super().__init__(file)
        self._name = file.name
        self._cell_count = 0

    def sheet(self, table: Element) -> Sheet:
        is_hidden = self.setting(attribute(table, "style-name"), "display") == "false"
        sheet = Sheet(attribute(table, "name"), hidden=is_hidden)
        styles: list[str] = []
        for column in table.iterfind(".//{*}table-column"):
            span = range(len(styles), min(len(styles) + repeats(column, "columns"), COLUMNS))
            styles += [attribute(column, "default-cell-style-name")] * len(span)
            if _is_hidden(column):
                sheet.hidden_columns.update(span)
        number = 1
        for row in table.iterfind(".//{*}table-row"):
            times = repeats(row, "rows")
            if cells := dict(self._cells(row, number, sheet, styles)):
                self._count(len(cells) * (times - 1))
                sheet.rows += (Row(number + more, cells, _is_hidden(row)) for more in range(times))
            number += times
        for shape in table.iterfind(".//{*}frame"), table.iterfind(".//{*}custom-shape"):
            sheet.drawings += filter(None, (self._drawing(each) for each in shape))
        return sheet

    def _cells(
        self, row: Element, number: int, sheet: Sheet, styles: list[str]
    ) -> Iterator[tuple[int, Cell]]:
        column = 0
        for element in row:
            settings = {key.rpartition("}")[2]: value for key, value in element.items()}
            times = int(settings.get("number-columns-repeated", 1))
            down, across = (
                int(settings.get(f"number-{x}-spanned", 1)) for x in ("rows", "columns")
            )
            if (down, across) != (1, 1):
                sheet.merged.append(range_name(number, column, down, across))
            if (comment := element.find("{*}annotation")) is not None:
                sheet.comments[number, column] = marks.settled(" ".join(self.lines(comment)))
            text = "\n".join(self.paragraph(each) for each in element if tag(each) == "p")
            if (cell := _cell(settings, text)).shown:
                self._count(times)
                usual = styles[column] if column < len(styles) else ""
                if self.look(settings.get("style-name", usual), Look()).struck:
                    cell = struck(cell)
                yield from ((column + more, cell) for more in range(times))
            column += times

    def _drawing(self, shape: Element) -> str:
        """A chart's figures are in the cells already."""
        text = marks.cell(marks.settled(self.shape(shape)))
        if text.startswith("["):
            return "[chart]" if text.startswith("[chart]") else text
        return text and f"text box: {text}"

    def _count(self, cells: int) -> None:
        self._cell_count += cells
        require_few(self._name, self._cell_count)


def _is_hidden(line: Element) -> bool:
    return attribute(line, "visibility", "visible") != "visible"


def _cell(settings: dict[str, str], marked: str) -> Cell:
    shown = marks.cell(marks.settled(marked))
    if settings.get("value-type") == "error":
        return fault_cell(shown)
    if "date-value" in settings:
        moment = datetime.datetime.fromisoformat(settings["date-value"])
        return moment_cell(moment.replace(tzinfo=None))
    if span := _DURATION.fullmatch(settings.get("time-value", "")):
        days = (int(span[2]) + int(span[3]) / 60 + float(span[4]) / 3600) / 24
        cell = number_cell(-days if span[1] else days, "h:mm:ss" if days < 1 else "[h]:mm:ss")
        return Cell(cell.value, shown or cell.shown)
    if "boolean-value" in settings:
        return Cell(settings["boolean-value"] == "true", shown or settings["boolean-value"])
    if "value" in settings:
        value, shown = float(settings["value"]), shown or settings["value"]
        # A negative number may be told by its colour alone.
        return Cell(value, f"-{shown}" if value < 0 and not SIGN.search(shown) else shown)
    return text_cell(marks.unmarked(marked), marked)
