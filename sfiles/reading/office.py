"""Word documents and spreadsheets as lines of text."""

import datetime
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from sfiles.access.gate import Checked
from sfiles.base.display import counted
from sfiles.base.refusal import Refusal
from sfiles.reading.kinds import OLD_OFFICE

_LARGEST_XML = 300 * 10**6
_WORD_BODY = re.compile(r"word/document\d*\.xml")
_WORD_EXTRAS = re.compile(r"word/(header|footer|footnotes|endnotes|comments)\d*\.xml")
_NO_VALUE = re.compile(rb'<c [^>]*t="e"|</f>(?:<v ?/>|<v></v>)?</c>')
_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Formatting, tracked removals, and the second copy of a text box that is kept for older readers.
_NOT_TEXT = {"pPr", "rPr", "del", "moveFrom", "Fallback", "rt"}


def word_lines(file: Checked) -> list[str]:
    """The body as it reads with tracked changes accepted, then headers, notes and comments."""
    with _opened(file) as opened:
        if opened.read(4) == OLD_OFFICE:
            raise Refusal(
                f"{file} is in Word's old format, or locked with a password.",
                "Ask the user to save it as an unlocked .docx or PDF.",
            )
        archive = zipfile.ZipFile(opened)
        names = sorted(archive.namelist())
        body = next(filter(_WORD_BODY.fullmatch, names), "word/document.xml")
        lines = list(_paragraphs(ElementTree.fromstring(archive.read(body))))
        for part in filter(None, map(_WORD_EXTRAS.fullmatch, names)):
            if extra := list(_paragraphs(ElementTree.fromstring(archive.read(part[0])))):
                lines += [f"--- {part[1]} ---", *extra]
        return lines


def sheet_lines(file: Checked, heading: str) -> list[str]:
    """A formula shows the value that was saved with it."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

    lines: list[str] = []
    with _opened(file) as opened:
        try:
            book = CalamineWorkbook.from_filelike(opened)
            for about in book.sheets_metadata:
                if about.typ != SheetTypeEnum.WorkSheet:
                    continue
                sheet = book.get_sheet_by_name(about.name)
                if not (sheet.start and sheet.end):
                    continue
                columns = f"{_column(sheet.start[1])} to {_column(sheet.end[1])}"
                lines.append(f"{heading}{about.name}, columns {columns} ---")
                for number, row in enumerate(sheet.to_python(), sheet.start[0] + 1):
                    cells = [_cell(value) for value in row]
                    while cells and not cells[-1]:
                        cells.pop()
                    if cells:
                        lines.append(f"row {number}: {' | '.join(cells)}")
        except PasswordError:
            raise Refusal(
                f"{file} is locked with a password.", "Ask the user for an unlocked copy."
            ) from None
        except CalamineError:
            raise Refusal(
                f"{file} is damaged, or its cells lie too far apart to be read.",
                "Ask the user to save it as CSV.",
            ) from None
        if blanks := _cells_without_value(opened):
            note = "an error or a formula with no saved value"
            lines.insert(0, f"({counted(blanks, 'cell')} shown empty here: each holds {note})")
    return lines


def _cells_without_value(opened: BinaryIO) -> int:
    """calamine gives these as empty, and a model should not take them for that."""
    if not zipfile.is_zipfile(opened):
        return 0
    archive = zipfile.ZipFile(opened)
    sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
    return sum(len(_NO_VALUE.findall(archive.read(name))) for name in sheets)


@contextmanager
def _opened(file: Checked) -> Iterator[BinaryIO]:
    try:
        with file.open() as opened:
            if zipfile.is_zipfile(opened):
                parts = zipfile.ZipFile(opened).infolist()
                if sum(p.file_size for p in parts if p.filename.endswith(".xml")) > _LARGEST_XML:
                    raise Refusal(
                        f"{file} is too big to unpack.", "Ask the user to save it as text or CSV."
                    )
            opened.seek(0)
            yield opened
    except (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, KeyError, EOFError, OSError):
        raise Refusal(f"{file} is damaged.", "Ask the user for another copy.") from None


def _name(element: Element) -> str:
    """Without its namespace, which differs between Word's ordinary and strict formats."""
    return element.tag.rpartition("}")[2]


def _paragraphs(parent: Element) -> Iterator[str]:
    for child in parent:
        if _name(child) == "p":
            if text := _run_text(child).strip():
                yield _marker(child) + text
        elif _name(child) == "tr":
            cells = (cell for cell in child if _name(cell) in ("tc", "sdt"))
            texts = [" ".join(_paragraphs(cell)).replace("\n", " ") for cell in cells]
            if any(texts):
                yield " | ".join(texts)
        elif _name(child) not in _NOT_TEXT:
            yield from _paragraphs(child)


def _run_text(element: Element) -> str:
    name = _name(element)
    if name in _NOT_TEXT:
        return ""
    if name == "t":
        return element.text or ""
    inner = "".join(map(_run_text, element))
    return f"\n{inner}\n" if name == "p" else _SIGNS.get(name, inner)


def _marker(paragraph: Element) -> str:
    """Markdown's signs for a heading and a list item."""
    style = paragraph.find("{*}pPr/{*}pStyle")
    named = "".join(style.attrib.values()) if style is not None else ""
    if heading := re.fullmatch(r"Heading([1-6])|Title", named):
        return "#" * int(heading[1] or 1) + " "
    is_item = paragraph.find("{*}pPr/{*}numPr") is not None
    return "- " if is_item or named.startswith(("ListBullet", "ListNumber")) else ""


def _column(index: int) -> str:
    return (_column(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # a spreadsheet's own precision, so 0.1 + 0.2 shows as 0.3
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return " ".join(str(value).splitlines())
