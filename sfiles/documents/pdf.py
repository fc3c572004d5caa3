"""A PDF's pages as text, and as pictures."""

import ctypes
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, BinaryIO

import pypdfium2 as pdfium
from pypdfium2 import raw

from sfiles.documents import marks
from sfiles.documents.document import Document, File, Part, damaged, locked
from sfiles.documents.image import LONGEST_SIDE, SCAN_SIDE, encoded, for_recognition
from sfiles.documents.layout import Columns
from sfiles.documents.ocr import RECOGNISED, scan_part
from sfiles.documents.pdf_annotations import annotations, remarks
from sfiles.documents.pdf_text import Box, page_text

# A page number does not make a page of text, nor does a stamp on a page-sized picture.
_FEWEST_LETTERS = 30
_LONGEST_STAMP = 600
_SCAN_SHARE, _PICTURE_SHARE = 0.4, 0.02
_THICKEST_RULE = 3
_MOST_PAGES_BACK = 30
# A font that does not say which letters it draws gives its own codes, and these for its spaces.
_NO_LETTER = re.compile("[\0-\x08\x0b-\x1f\ufffd]")
_GARBLED = "[some text above is garbled: its font does not say which letters it draws]"


@dataclass
class _Drawn:
    """What is on a page. `pictures` is the share of it that they cover.

    `is_recognised` says that it is a scan over which a scanner has laid its text, unseen.
    """

    texts: int = 0
    others: int = 0
    pictures: float = 0
    is_recognised: bool = False
    rules: list[Box] = field(default_factory=list)


def read(file: File) -> Document:
    with opened(file.name, file.data) as pdf:
        pages = Pages(pdf)
        return Document([pages.part(n, file.deadline) for n in range(1, len(pdf) + 1)], notes(pdf))


@contextmanager
def opened(name: str, content: bytes | BinaryIO) -> Iterator[Any]:
    try:
        with closing(pdfium.PdfDocument(content)) as pdf:
            if pdf.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                pdf.init_forms()  # or a picture would lack the answers
            yield pdf
    except pdfium.PdfiumError as error:
        raise locked(name) if "password" in str(error).lower() else damaged(name) from None


def notes(pdf: Any) -> list[str]:
    names = [pdf.get_attachment(index).get_name() for index in range(pdf.count_attachments())]
    return [f"Attached files are left out: {', '.join(names)}."] if names else []


class Pages:
    """Remembers each page's columns, as a table may go on over the next without its heading."""

    def __init__(self, pdf: Any) -> None:
        self._pdf = pdf
        self._columns: dict[int, Columns] = {0: []}

    def part(self, number: int, deadline: float) -> Part:
        place = f"page {number}"
        text, said, drawn = self._read(number, _MOST_PAGES_BACK)
        text, garbled = _NO_LETTER.subn(" ", text)
        if garbled > max(5, len(text) / 12):
            return scan_part(
                place, "\n".join(said), partial(self._scan, number, with_typed=True), deadline
            )
        typed = "\n".join(filter(None, [text, _GARBLED if garbled > 20 else "", *said]))
        if drawn.is_recognised and text:
            return Part(place, typed, RECOGNISED, is_scan=True)
        if _is_scan(drawn, len(text)):
            return scan_part(place, typed, partial(self._scan, number, with_typed=False), deadline)
        has_picture = drawn.pictures > _PICTURE_SHARE
        return Part(place, f"{typed}\n{marks.picture()}" if has_picture else typed)

    def _read(self, number: int, pages_back: int) -> tuple[str, list[str], _Drawn]:
        def earlier() -> Columns:
            if number - 1 not in self._columns and pages_back:
                self._read(number - 1, pages_back - 1)
            return self._columns.get(number - 1, [])

        with closing(self._pdf[number - 1]) as page, closing(page.get_textpage()) as letters:
            drawn = _drawn(page)
            said, struck = remarks(self._pdf, page, letters)
            rules = drawn.rules + struck
            text, self._columns[number] = page_text(letters, drawn.texts, rules, earlier)
        return text, said, drawn

    def _scan(self, number: int, with_typed: bool) -> bytes:
        """Typed text that is known already is left off, as it may lie across the scan's own."""
        with closing(self._pdf[number - 1]) as page:
            for each in () if with_typed else page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
                raw.FPDFTextObj_SetTextRenderMode(each, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
            scale = min(4, SCAN_SIDE / max(page.get_size()))
            bitmap = page.render(scale, draw_annots=False, may_draw_forms=False, grayscale=True)
            return for_recognition(bitmap.to_pil())


def is_form(pdf: Any) -> bool:
    """Many a plain PDF declares a form with no fields in it."""
    if pdf.get_formtype() != raw.FORMTYPE_ACRO_FORM:
        return bool(pdf.get_formtype())
    for index in range(min(len(pdf), 100)):
        with closing(pdf[index]) as page:
            if raw.FPDF_ANNOT_WIDGET in [kind for kind, _ in annotations(page)]:
                return True
    return False


def picture(pdf: Any, number: int) -> bytes:
    with closing(pdf[number - 1]) as page:
        scale = min(3, (LONGEST_SIDE - 1) / max(page.get_size()))
        return encoded(page.render(scale=scale).to_pil())


def _is_scan(drawn: _Drawn, letters: int) -> bool:
    if not letters:
        return bool(drawn.pictures or drawn.others)
    if letters < _FEWEST_LETTERS:
        return bool(drawn.pictures)
    return letters < _LONGEST_STAMP and drawn.pictures > _SCAN_SHARE


def _drawn(page: Any) -> _Drawn:
    drawn = _Drawn()
    width, height = page.get_size()
    unmoved = pdfium.PdfMatrix()
    for index in range(raw.FPDFPage_CountObjects(page.raw)):
        _note(drawn, raw.FPDFPage_GetObject(page.raw, index), unmoved)
    drawn.pictures /= max(1, width * height)
    if drawn.pictures > _SCAN_SHARE:
        modes = map(raw.FPDFTextObj_GetTextRenderMode, page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
        drawn.is_recognised = raw.FPDF_TEXTRENDERMODE_INVISIBLE in modes
    return drawn


def _note(drawn: _Drawn, item: Any, placing: Any) -> None:
    """Through pdfium's own calls: its Python objects would double the time that a page takes."""
    kind = raw.FPDFPageObj_GetType(item)
    if kind == raw.FPDF_PAGEOBJ_TEXT:
        drawn.texts += 1
    elif kind == raw.FPDF_PAGEOBJ_FORM:
        raw.FPDFPageObj_GetMatrix(item, matrix := raw.FS_MATRIX())
        inner = pdfium.PdfMatrix.from_raw(matrix).multiply(placing)
        for index in range(raw.FPDFFormObj_CountObjects(item)):
            _note(drawn, raw.FPDFFormObj_GetObject(item, index), inner)
    else:
        raw.FPDFPageObj_GetBounds(item, *(sides := [ctypes.c_float() for _ in range(4)]))
        left, bottom, right, top = placing.on_rect(*(side.value for side in sides))
        drawn.others += 1
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            drawn.pictures += (right - left) * (top - bottom)
        elif top - bottom < _THICKEST_RULE < right - left:
            drawn.rules.append(Box(left, right, -(top + bottom) / 2, top - bottom))
