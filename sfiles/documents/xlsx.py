"""Excel workbooks, read cell by cell so that the cost follows the content.

The libraries either fill in every empty cell, or drop the formats, addresses or hidden rows.
"""

import datetime
import io
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from sfiles.documents import marks
from sfiles.documents.archive import Archive, attribute, is_on, link_id, namespace, tag
from sfiles.documents.document import Document, File, damaged
from sfiles.documents.marks import Look
from sfiles.documents.number_formats import BUILT_IN, number_cell
from sfiles.documents.sheets import (
    COLUMNS,
    Cell,
    Row,
    Sheet,
    column_index,
    document_of,
    fault_cell,
    moment_cell,
    require_few,
    struck,
    text_cell,
    truth_cell,
)

_TRUE = ("1", "true")
_DIGITS = "0123456789"
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
# A printed page's place, font, colour, size or number.
_PRINT_CODE = re.compile(r'(?:Page )?&P|&(?:"[^"]*"|K\w{6}|\d+|[A-Za-z])')
_STALE = "Formulas show their saved values, which this file marks as not worked out yet."


def read(file: File) -> Document:
    return document_of(sheets(file))


def sheets(file: File) -> list[Sheet]:
    return list(_Book(file).sheets())


class _Book:
    def __init__(self, file: File) -> None:
        self._name = file.name
        self._archive = archive = Archive(file)
        self._main = archive.main_part("xl/workbook.xml")
        self._root = archive.xml(self._main)
        if tag(self._root) != "workbook":
            raise damaged(file.name)
        self._x = namespace(self._root)
        self._from_1904 = attribute(self._root.find("{*}workbookPr"), "date1904") in _TRUE
        self._is_stale = attribute(self._root.find("{*}calcPr"), "fullCalcOnLoad") in _TRUE
        self._styles = dict(_styles(archive.xml(name)) if (name := self._part("styles")) else ())
        self._strings: list[Cell] = []
        if name := self._part("sharedStrings"):
            self._strings = [_rich_text(e) for e in _streamed(archive.read(name)) if tag(e) == "si"]
        self._cells = 0

    def sheets(self) -> Iterator[Sheet]:
        links = self._archive.links(self._main)
        for entry in self._root.iterfind("{*}sheets/{*}sheet"):
            sheet = Sheet(entry.get("name", ""), hidden=entry.get("state", "visible") != "visible")
            if (link := links.get(link_id(entry))) and link.target:
                self._fill(sheet, self._archive.read(link.target))
                self._add_extras(sheet, link.target)
                yield sheet

    def _part(self, kind: str) -> str | None:
        usual = [name for name in [f"xl/{kind}.xml"] if name in self._archive.names]
        return next(iter(self._archive.linked(self._main, kind) or usual), None)

    def _fill(self, sheet: Sheet, data: bytes) -> None:
        self._cells += data.count(b"v>") // 2 + data.count(b"is>") // 2
        require_few(self._name, self._cells)
        if self._is_stale and re.search(rb"[<:]f[ >]", data):
            sheet.notes.append(_STALE)
        number = 0
        for element in _streamed(data):
            match tag(element):
                case "row":
                    number = int(element.get("r", number + 1))
                    if cells := dict(self._row(element)):
                        sheet.rows.append(Row(number, cells, element.get("hidden") in _TRUE))
                case "col" if element.get("hidden") in _TRUE:
                    first, last = int(element.get("min", 1)), int(element.get("max", 0))
                    sheet.hidden_columns.update(range(first - 1, min(last, COLUMNS)))
                case "oddHeader" | "oddFooter":
                    if text := marks.cell(_PRINT_CODE.sub(" ", element.text or "")):
                        sheet.drawings.append(f"printed {tag(element)[3:].lower()}: {text}")
                case "mergeCell":
                    sheet.merged.append(element.get("ref", ""))

    def _row(self, row: Element) -> Iterator[tuple[int, Cell]]:
        column = -1
        for element in row:
            address = element.get("r")
            column = column_index(address.rstrip(_DIGITS)) if address else column + 1
            code, is_struck = self._styles.get(element.get("s", "0"), ("", False))
            if len(element) and (cell := self._cell(element, code)) and cell.shown:
                yield column, struck(cell) if is_struck else cell

    def _cell(self, element: Element, code: str) -> Cell | None:
        kind, value = element.get("t", "n"), element.findtext(f"{self._x}v")
        if kind == "inlineStr" and (text := element.find(f"{self._x}is")) is not None:
            return _rich_text(text)
        if not value:
            formula = element.findtext(f"{self._x}f")
            is_unsaved = formula is not None and (kind != "str" or value is None)
            return fault_cell(f"[formula ={formula}, no saved value]") if is_unsaved else None
        match kind:
            case "n":
                return number_cell(float(value), code, self._from_1904)
            case "s":
                return self._strings[int(value)]
            case "b":
                return truth_cell(value in _TRUE)
            case "e":
                return fault_cell(value)
            case "d":
                return moment_cell(datetime.datetime.fromisoformat(value).replace(tzinfo=None))
        return text_cell(_unescaped(value))

    def _add_extras(self, sheet: Sheet, name: str) -> None:
        archive = self._archive
        for part in archive.linked(name, "comments"):
            for comment in archive.xml(part).iterfind(".//{*}comment"):
                letters = (address := comment.get("ref", "A1")).rstrip(_DIGITS)
                place = int(address.removeprefix(letters)), column_index(letters)
                sheet.comments[place] = "".join(_rich_text(text).shown for text in comment)
        for part in archive.linked(name, "drawing"):
            sheet.drawings += _drawings(archive.xml(part))


def _streamed(data: bytes) -> Iterator[Element]:
    """Each element as it ends. Rows and strings are then emptied, as there may be millions."""
    for _, element in ElementTree.iterparse(io.BytesIO(data)):
        if element.tag.endswith(("}row", "}si", "}col", "}mergeCell", "}oddHeader", "}oddFooter")):
            yield element
            element.clear()


def _styles(root: Element) -> Iterator[tuple[str, tuple[str, bool]]]:
    """By a cell's `s`, its format code and whether it is struck out."""
    own = root.iterfind("{*}numFmts/{*}numFmt")
    codes = BUILT_IN | {int(each.get("numFmtId", 0)): each.get("formatCode", "") for each in own}
    fonts = enumerate(root.iterfind("{*}fonts/{*}font"))
    struck_fonts = {str(index) for index, font in fonts if is_on(font.find("{*}strike"))}
    for index, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        code = codes.get(int(style.get("numFmtId", 0)), "")
        yield str(index), (code, style.get("fontId") in struck_fonts)


def _rich_text(element: Element) -> Cell:
    plain = marked = ""
    for child in element:
        if tag(child) == "t":
            return text_cell(_unescaped(child.text or ""))
        if tag(child) == "r":
            text = _unescaped(child.findtext("{*}t", ""))
            height = attribute(child.find("{*}rPr/{*}vertAlign"), "val")
            look = Look(
                struck=is_on(child.find("{*}rPr/{*}strike")),
                raised=height == "superscript",
                lowered=height == "subscript",
                font=attribute(child.find("{*}rPr/{*}rFont"), "val"),
            )
            plain += text
            marked += marks.marked(text, look)
    return text_cell(plain, marked)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


def _drawings(root: Element) -> Iterator[str]:
    for element in root.iter():
        if tag(element) == "pic":
            yield marks.picture(attribute(element.find(".//{*}cNvPr"), "descr"))
        elif tag(element) == "chart":
            yield "[chart]"
        elif tag(element) == "txBody":
            lines = ("".join(t.text or "" for t in line.iterfind(".//{*}t")) for line in element)
            if text := marks.cell(" ".join(lines)):
                yield f"text box: {text}"
