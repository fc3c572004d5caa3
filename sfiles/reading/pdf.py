"""A PDF's text by pages, with pictures of the pages that have none."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import groupby
from typing import Any

import pypdfium2 as pdfium

from sfiles.access.gate import Checked
from sfiles.base.pages import parse_pages
from sfiles.base.refusal import Refusal
from sfiles.reading.lines import blocks_of
from sfiles.reading.paging import PAGE_LINES, Reading, Source, Wanted, page
from sfiles.reading.pictures import LONGEST_SIDE, MAY_BE_UNSEEN, encoded

MOST_PAGES = 20
MOST_PICTURES = 5
_MOST_FILTERED = 1000
# A scanner's stamp or a page number does not make a page of text.
_FEWEST_LETTERS = 30
_FRAME = 450


def read_pdf(file: Checked, name: str, wanted: Wanted, pages: str, budget: int) -> Reading:
    with _opened(file) as pdf:
        asked = parse_pages(pages, len(pdf))
        if wanted.containing:
            taken = asked[:_MOST_FILTERED]
            wanted = replace(wanted, containing=" ".join(wanted.containing.split()) or " ")
            texts = {number: _unbroken(_text(pdf, number), wanted.containing) for number in taken}
            lines = [f"(page {n}) {line}" for n in taken for line in texts[n].splitlines()]
            scans: list[int] = []
            notices = ["To read around a line, send its page as pages, with no lines."]
            if not all(texts.values()):
                notices.insert(0, "Pages with no text, such as scans, were not searched.")
        else:
            taken = asked[-MOST_PAGES:] if wanted.tail else asked[:MOST_PAGES]
            taken, lines, scans = _gathered(pdf, taken, budget if wanted == Wanted() else None)
            notices = [f"Scanned pages come as pictures. {MAY_BE_UNSEEN}"] if scans else []
        if _is_form(pdf):
            notices.insert(0, "This is a form: call read_form for its fields and answers.")
        rest = [number for number in asked if number > taken[-1]]
        rest = rest or list(range(taken[-1] + 1, len(pdf) + 1))
        source = Source(
            f"{name} (PDF, page{'s' * (len(taken) > 1)} {_spelled(taken)} of {len(pdf)})",
            lambda: blocks_of("\n".join(lines)),
            notices,
            resend=f'pages="{_spelled(taken)}", ',
            afterwards=f'More: call read_file with pages="{_spelled(rest)}".' if rest else "",
        )
        text = page(source, wanted, budget)
        return Reading(text, tuple(_picture(pdf, n) for n in scans if _heading(n, True) in text))


def page_texts(file: Checked) -> dict[int, str]:
    with _opened(file) as pdf:
        return {number: _text(pdf, number) for number in range(1, len(pdf) + 1)}


@contextmanager
def _opened(file: Checked) -> Iterator[Any]:
    try:
        with file.open() as opened, closing(pdfium.PdfDocument(opened)) as pdf:
            if pdf.get_formtype() == pdfium.raw.FORMTYPE_ACRO_FORM:
                pdf.init_forms()  # or a picture would lack the answers
            yield pdf
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise Refusal(
                f"{file} is locked with a password.", "Ask the user for an unlocked copy."
            ) from None
        raise Refusal(f"{file} is a damaged PDF.", "Ask the user for another copy.") from None


def _gathered(
    pdf: Any, numbers: list[int], budget: int | None
) -> tuple[list[int], list[str], list[int]]:
    """The pages taken, their lines, and which are scans. With a budget, as many as fit whole."""
    taken: list[int] = []
    lines: list[str] = []
    scans: list[int] = []
    for number in numbers:
        text = _text(pdf, number)
        is_scan = _is_scan(pdf, number, text)
        longer = [*lines, _heading(number, is_scan), *text.splitlines()]
        size = _FRAME + sum(len(line) + 5 for line in longer)
        overflows = budget and (size > budget or len(longer) > PAGE_LINES)
        if taken and (overflows or len(scans) + is_scan > MOST_PICTURES):
            break
        lines = longer
        taken.append(number)
        scans += [number] * is_scan
    return taken, lines, scans


def _heading(number: int, is_scan: bool) -> str:
    return f"--- page {number}{': scanned' * is_scan} ---"


def _text(pdf: Any, number: int) -> str:
    with closing(pdf[number - 1]) as sheet:
        text: str = sheet.get_textpage().get_text_range()
    # pdfium puts one of these in place of a hyphen at a line's end.
    lines = text.replace("\ufffe", "").replace("\x02", "").splitlines()
    return "\n".join(line.rstrip() for line in lines if line.strip())


def _unbroken(text: str, phrase: str) -> str:
    """A PDF breaks its lines anywhere, so those that part the phrase are joined."""
    pattern = r"(?i)" + r"\s+".join(map(re.escape, phrase.split()))
    return re.sub(pattern, lambda found: " ".join(found[0].split()), text)


def _is_scan(pdf: Any, number: int, text: str) -> bool:
    if len(text) >= _FEWEST_LETTERS:
        return False
    with closing(pdf[number - 1]) as sheet:
        kinds = (item.type for item in sheet.get_objects())
        return any(not text or kind == pdfium.raw.FPDF_PAGEOBJ_IMAGE for kind in kinds)


def _is_form(pdf: Any) -> bool:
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


def _picture(pdf: Any, number: int) -> bytes:
    with closing(pdf[number - 1]) as sheet:
        scale = min(3, (LONGEST_SIDE - 1) / max(sheet.get_size()))
        return encoded(sheet.render(scale=scale).to_pil())


def _spelled(numbers: list[int]) -> str:
    """`1-3,7`, as parse_pages reads it."""
    runs = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    spans = ([number for _, number in run] for _, run in runs)
    return ",".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans)
