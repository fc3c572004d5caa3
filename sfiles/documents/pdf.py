"""A PDF's pages as text, and as pictures."""

import ctypes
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
from sfiles.documents.ocr import scan_part
from sfiles.documents.pdf_annotations import annotations, remarks
from sfiles.documents.pdf_text import Box, page_text

# A page number does not make a page of text, nor does a stamp on a page-sized picture.
_FEWEST_LETTERS = 30
_LONGEST_STAMP = 600
_SCAN_SHARE, _PICTURE_SHARE = 0.4, 0.02
_THICKEST_RULE = 3


@dataclass
class _Drawn:
    """What is on a page. `pictures` is the share of it that they cover."""

    texts: int = 0
    others: int = 0
    pictures: float = 0
    rules: list[Box] = field(default_factory=list)


def read(file: File) -> Document:
    with opened(file.name, file.data) as pdf:
        return Document(
            [page_part(pdf, n, file.deadline) for n in range(1, len(pdf) + 1)], notes(pdf)
        )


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


def page_part(pdf: Any, number: int, deadline: float) -> Part:
    place = f"page {number}"
    with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as letters:
        drawn = _drawn(page)
        said, struck = remarks(pdf, page, letters)
        text = page_text(letters, drawn.texts, drawn.rules + struck)
    typed = "\n".join(filter(None, [text, *said]))
    if _is_scan(drawn, len(text)):
        return scan_part(place, typed, partial(_scan, pdf, number), deadline)
    return Part(place, f"{typed}\n{marks.picture()}" if drawn.pictures > _PICTURE_SHARE else typed)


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


def _scan(pdf: Any, number: int) -> bytes:
    """Without the typed text, which is known already and may lie across the scan's own."""
    with closing(pdf[number - 1]) as page:
        for each in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
            raw.FPDFTextObj_SetTextRenderMode(each, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        scale = min(4, SCAN_SIDE / max(page.get_size()))
        bitmap = page.render(scale=scale, draw_annots=False, may_draw_forms=False, grayscale=True)
        return for_recognition(bitmap.to_pil())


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
