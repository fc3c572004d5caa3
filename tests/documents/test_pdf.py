import io

import pytest
from PIL import Image, ImageDraw, ImageFont
from pypdf import PdfWriter
from pypdf.annotations import Text

from sfiles.cli import doctor
from sfiles.documents import ocr
from sfiles.documents.formats import extract
from sfiles.documents.pdf import Pages, opened
from tests.needs import need
from tests.reading.samples import pdf

GREY_PAGE = "q 595 0 0 842 0 0 cm BI /W 1/H 1/BPC 8/CS/G ID a EI Q "


def at(x, y, text, size=10):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET " if text else ""


def table(*rows):
    places = (50, 150, 300, 400)
    return "".join(
        at(x, 700 - 14 * n, cell)
        for n, row in enumerate(rows)
        for x, cell in zip(places, row, strict=True)
    )


def text_of(*pages):
    return "\n".join(part.text for part in extract("a.pdf", pdf(*pages), recognise=False).parts)


def test_a_table_keeps_its_columns_on_pages_without_its_heading():
    first = table(("Date", "Text", "Debit", "Credit"), ("1 May", "Rent", "950.00", ""))
    credit = table(("2 May", "Pay", "", "70.00"))
    both = table(("3 May", "Tea", "3.00", ""), ("4 May", "Gift", "", "9.00"))
    assert text_of(first, credit, both).splitlines()[1:] == [
        *("1 May | Rent | 950.00 |", "2 May | Pay |  | 70.00"),
        *("3 May | Tea | 3.00 |", "4 May | Gift |  | 9.00"),
    ]
    with opened("a.pdf", pdf(first, credit, credit)) as book:
        assert Pages(book).part(3, 0).text == "2 May | Pay |  | 70.00"


def test_cells_that_nearly_touch_stay_apart():
    tight = at(50, 700, "Item") + at(150, 700, "Debit") + at(177.5, 700, "Credit")
    tight += at(50, 686, "Paid back") + at(177.5, 686, "70")
    assert text_of(tight) == "Item | Debit | Credit\nPaid back |  | 70"


def test_justified_prose_is_not_a_table():
    assert text_of("20 Tw " + at(50, 700, "widely spaced words")) == "widely spaced words"


def test_raised_lowered_and_struck_text():
    power = "BT /F 10 Tf 50 700 Td (10) Tj /F 6 Tf 4 Ts (3) Tj /F 10 Tf 0 Ts ( H) Tj "
    power += "/F 6 Tf -1 Ts (2) Tj /F 10 Tf 0 Ts (O) Tj ET "
    price = at(50, 680, "40 35 each") + "50 683 m 61 683 l S 64 678.5 m 75 678.5 l S"
    assert text_of(power + price) == "10³ H₂O\n~~40~~ 35 each"


def test_a_watermark_stays_out_of_the_lines_that_it_crosses():
    lines = at(50, 700, "The rent is due monthly") + at(50, 686, "and is paid by transfer")
    mark = "BT /F 30 Tf .7 .7 -.7 .7 170 686 Tm (VOID) Tj ET "
    assert text_of(mark + lines) == "The rent is due monthly\nand is paid by transfer\nVOID"


def test_answers_and_notes_are_read():
    writer = PdfWriter(io.BytesIO(pdf(["Name"], form=True)))
    writer.update_page_form_field_values(writer.pages[0], {"name": "Ada"})
    writer.add_annotation(0, Text(rect=(9, 90, 29, 110), text="Check this"))
    writer.write(filled := io.BytesIO())
    assert "[answer] name: Ada\n[note] Check this" in extract("a.pdf", filled.getvalue()).text


def test_a_file_that_only_forbids_changes_is_read():
    writer = PdfWriter(io.BytesIO(pdf(["open to all"])))
    writer.encrypt("", "owner")
    writer.write(guarded := io.BytesIO())
    assert "open to all" in extract("a.pdf", guarded.getvalue()).text


def test_a_scanners_own_text_is_used_and_called_recognised():
    text = extract("a.pdf", pdf(GREY_PAGE + "3 Tr " + at(50, 700, "Paid in full"))).text
    assert text == "--- page 1: scanned, recognised text ---\nPaid in full"


def test_a_scan_under_a_typed_stamp_is_recognised():
    need("tesseract")
    scan = Image.new("L", (600, 850), "white")
    words = "The boiler was serviced for 482.50 pounds"
    ImageDraw.Draw(scan).text((40, 200), words, font=ImageFont.load_default(22))
    drawn = (
        f"q 595 0 0 842 0 0 cm BI /W 600/H 850/BPC 8/CS/G/F/AHx ID {scan.tobytes().hex()}> EI Q "
    )
    stamp = "RECEIVED 12 March 2026 by the accounts office"
    text = extract("a.pdf", pdf(drawn + at(50, 800, stamp))).text
    assert text == f"--- page 1: scanned, recognised text ---\n{stamp}\n{words}"


def test_without_tesseract_a_scan_is_called_a_picture(monkeypatch, data):
    monkeypatch.setattr(ocr, "tesseract", lambda: None)
    assert extract("a.pdf", pdf(None)).text == "--- page 1: a picture, not read (no tesseract) ---"
    with pytest.raises(doctor._Note, match=r"Install it with `.*(?i:tesseract)"):
        doctor._scans(data)
