"""A PDF's pages as text, and as pictures."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, BinaryIO

import pypdfium2 as pdfium

from sfiles.documents.document import Document, File, Part, damaged, locked
from sfiles.documents.image import LONGEST_SIDE, encoded

# A scanner's stamp or a page number does not make a page of text.
_FEWEST_LETTERS = 30


def read(file: File) -> Document:
    with opened(file.name, file.data) as pdf:
        return Document([page_part(pdf, number) for number in range(1, len(pdf) + 1)])


@contextmanager
def opened(name: str, content: bytes | BinaryIO) -> Iterator[Any]:
    try:
        with closing(pdfium.PdfDocument(content)) as pdf:
            if pdf.get_formtype() == pdfium.raw.FORMTYPE_ACRO_FORM:
                pdf.init_forms()  # or a picture would lack the answers
            yield pdf
    except pdfium.PdfiumError as error:
        raise locked(name) if "password" in str(error).lower() else damaged(name) from None


def page_part(pdf: Any, number: int) -> Part:
    text = _text(pdf, number)
    is_scan = _is_scan(pdf, number, text)
    return Part(f"page {number}", text, ": scanned" if is_scan else "", is_scan)


def _text(pdf: Any, number: int) -> str:
    with closing(pdf[number - 1]) as sheet:
        text: str = sheet.get_textpage().get_text_range()
    # pdfium puts one of these in place of a hyphen at a line's end.
    lines = text.replace("\ufffe", "").replace("\x02", "").splitlines()
    return "\n".join(line.rstrip() for line in lines if line.strip())


def _is_scan(pdf: Any, number: int, text: str) -> bool:
    if len(text) >= _FEWEST_LETTERS:
        return False
    with closing(pdf[number - 1]) as sheet:
        kinds = (item.type for item in sheet.get_objects())
        return any(not text or kind == pdfium.raw.FPDF_PAGEOBJ_IMAGE for kind in kinds)


def is_form(pdf: Any) -> bool:
    """Many a plain PDF declares a form with no fields in it."""
    if pdf.get_formtype() != pdfium.raw.FORMTYPE_ACRO_FORM:
        return bool(pdf.get_formtype())
    for index in range(min(len(pdf), 100)):
        with closing(pdf[index]) as sheet:
            for place in range(pdfium.raw.FPDFPage_GetAnnotCount(sheet)):
                annotation = pdfium.raw.FPDFPage_GetAnnot(sheet, place)
                subtype = pdfium.raw.FPDFAnnot_GetSubtype(annotation)
                pdfium.raw.FPDFPage_CloseAnnot(annotation)
                if subtype == pdfium.raw.FPDF_ANNOT_WIDGET:
                    return True
    return False


def picture(pdf: Any, number: int) -> bytes:
    with closing(pdf[number - 1]) as sheet:
        scale = min(3, (LONGEST_SIDE - 1) / max(sheet.get_size()))
        return encoded(sheet.render(scale=scale).to_pil())
