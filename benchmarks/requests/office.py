"""Small Word and Excel files for the requests, made and read without sfiles' own code."""

import io
import re
import zipfile
from datetime import datetime
from html import escape, unescape

import xlsxwriter
from python_calamine import CalamineWorkbook

_FORMATS = "http://schemas.openxmlformats.org"
_WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
_PACKAGE = {
    "[Content_Types].xml": f'<Types xmlns="{_FORMATS}/package/2006/content-types">'
    '<Default Extension="rels"'
    ' ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Override PartName="/word/document.xml" ContentType="{_WORD_TYPE}"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_FORMATS}/package/2006/relationships">'
    f'<Relationship Id="r1" Type="{_FORMATS}/officeDocument/2006/relationships/officeDocument"'
    ' Target="word/document.xml"/></Relationships>',
}


def saved(name: str, text: str) -> bytes:
    """A line is a paragraph, or a row with commas between its cells. The bytes never vary."""
    file = io.BytesIO()
    if name.endswith(".docx"):
        _write_letter(file, text.splitlines())
    else:
        _write_sheet(file, [line.split(",") for line in text.splitlines()])
    return file.getvalue()


def text_of(name: str, data: bytes) -> str:
    if name.endswith(".docx"):
        body = zipfile.ZipFile(io.BytesIO(data)).read("word/document.xml").decode("utf-8")
        return unescape(re.sub("<.*?>", "", body.replace("</w:p>", "\n"))).lstrip()
    rows = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0).to_python()
    return "".join(",".join(str(c).removesuffix(".0") for c in row) + "\n" for row in rows)


def _write_letter(file: io.BytesIO, paragraphs: list[str]) -> None:
    def runs(paragraph: str) -> str:
        """Word splits a sentence wherever it likes."""
        pieces = re.findall(".{1,11}", paragraph)
        return "".join(f'<w:r><w:t xml:space="preserve">{escape(p)}</w:t></w:r>' for p in pieces)

    body = "".join(f"<w:p>{runs(paragraph)}</w:p>" for paragraph in paragraphs)
    document = (
        f'<w:document xmlns:w="{_FORMATS}/wordprocessingml/2006/main">'
        f"<w:body>{body}</w:body></w:document>"
    )
    with zipfile.ZipFile(file, "w") as package:
        for part, xml in (_PACKAGE | {"word/document.xml": document}).items():
            package.writestr(zipfile.ZipInfo(part), xml)


def _write_sheet(file: io.BytesIO, rows: list[list[str]]) -> None:
    with xlsxwriter.Workbook(file, {"in_memory": True, "strings_to_numbers": True}) as book:
        book.set_properties({"created": datetime(2026, 1, 1)})
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
