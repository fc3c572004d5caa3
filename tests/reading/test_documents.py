import io
import json
import re
import subprocess
import sys

import pytest
from PIL import Image
from pypdf import PdfWriter

from sfiles.base.refusal import Refusal
from sfiles.documents import ocr
from sfiles.documents.archive import OLD_OFFICE
from sfiles.reading.documents import TABLE_NOTICE, format_for, read_document
from sfiles.reading.paging import Wanted, media_type
from tests.reading.samples import docx, image, numbered, paragraph, pdf, xlsx


@pytest.fixture
def show(gate, put, monkeypatch):
    """What the child process does, without the wait for one or for tesseract."""
    monkeypatch.setattr(ocr, "tesseract", lambda: None)

    def show(name, content, budget=8000, lines="", containing="", pages=""):
        file = gate.check(put(name, content))
        kind = format_for(file)
        reading = read_document(file, kind, Wanted.parse(lines, containing), pages, budget)
        assert len(reading.text) <= budget
        return reading

    return show


def test_readers_are_imported_only_when_used():
    code = "import sys, sfiles.reading.files, sfiles.search.exact; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert "sfiles.reading.documents" in loaded
    assert not {"PIL", "pypdfium2", "python_calamine", "charset_normalizer"} & set(loaded)


def test_a_pdf_is_read_in_a_child_process(put, read):
    reading = read(put("a.pdf", pdf(["one"], ["two"], ["three"])), pages="1,3")
    assert reading.text == (
        "~/code/shop/a.pdf (PDF, pages 1,3 of 3): lines 1-4 of 4\n"
        "1|--- page 1 ---\n2|one\n3|--- page 3 ---\n4|three"
    )


def test_at_most_20_pages_a_call(show):
    book = pdf(*([f"text {number}"] for number in range(1, 31)))
    text = show("a.pdf", book, pages="1-30").text
    assert "text 20" in text and "text 21" not in text
    assert text.endswith('More: call read_file with pages="21-30".')
    assert "(page 27) text 27" in show("a.pdf", book, containing="TEXT 27").text
    assert "text 30" in show("a.pdf", book, lines="last 1").text


@pytest.mark.parametrize("budget", [300, 900, 8000])
def test_following_the_replies_reads_a_whole_pdf(show, budget):
    pages = [[f"row {page}.{row}" for row in range(30)] for page in range(5)]
    book, seen, more = pdf(*pages, form=True), [], {"pages": ""}
    while more:
        text = show("a.pdf", book, budget, **more).text
        seen += re.findall(r"row [\d.]+", text)
        more = dict(re.findall(r'(\w+)="(.*?)"', text.splitlines()[-1]))
    assert seen == [row for page in pages for row in page]


def test_a_form_points_to_read_form(show):
    assert "read_form" in show("a.pdf", pdf(["Name"], form=True)).text


def test_scanned_pages_come_as_at_most_five_pictures(show):
    reading = show("a.pdf", pdf(["cover"], *[None] * 6))
    sizes = [Image.open(io.BytesIO(picture)).size for picture in reading.pictures]
    assert [1900 < max(size) <= 2000 for size in sizes] == [True] * 5
    assert "Some hosts do not show" in reading.text
    assert reading.text.endswith('pages="7".')


def test_a_locked_pdf(show):
    writer = PdfWriter(io.BytesIO(pdf(["private"])))
    writer.encrypt("word")
    writer.write(locked := io.BytesIO())
    with pytest.raises(Refusal, match="password"):
        show("a.pdf", locked.getvalue())


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", b"%PDF-1.4 and no more", "damaged"),
        ("a.docx", docx(paragraph("x"))[:60], "damaged"),
        ("a.docx", docx("<p>"), "damaged"),
        ("a.xlsx", docx(""), "damaged"),
        ("a.png", image((50, 50))[:40], "damaged"),
        ("a.doc", OLD_OFFICE + bytes(600), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_documents_are_explained(show, name, content, reason):
    with pytest.raises(Refusal, match=reason):
        show(name, content)


def test_a_word_document(show):
    cells = "".join(f"<tc>{paragraph(text)}</tc>" for text in ("Tea", "3 €"))
    body = (
        '<p><pPr><pStyle val="Heading2"/></pPr><r><t>Prices</t></r></p>'
        "<p><pPr><numPr/><tabs><tab/></tabs></pPr><r><t>Sp</t></r><r><t>lit</t><tab/></r>"
        "<del><r><delText>old</delText><br/></r></del><ins><r><t>new</t></r></ins></p>"
        f"<tbl><tr>{cells}</tr></tbl>"
    )
    text = show("a.docx", docx(body, footnotes=paragraph("With tax"))).text
    assert list(numbered(text).values()) == [
        *("## Prices", "- Split\tnew", "Tea | 3 €", "--- footnotes ---", "With tax")
    ]


def test_a_long_word_document_pages_and_loses_nothing(show):
    long = docx(paragraph("word " * 3000 + "last") + paragraph("next"))
    assert 'lines="4"' in show("a.docx", long).text
    assert "last" in show("a.docx", long, lines="8").text


def test_a_spreadsheet_with_dates_and_formulas(show):
    sales = (
        '<row r="2"><c r="B2" t="inlineStr"><is><t>Tea</t></is></c><c r="C2" s="1"><v>45292</v></c>'
        '<c r="D2" s="2"><v>45292.5</v></c><c r="F2"><f>0.1+0.2</f><v>0.30000000000000004</v></c>'
        '</row><row r="4"><c r="B4"><v>12</v></c><c r="C4" t="b"><v>1</v></c></row>'
    )
    text = show("a.xlsx", xlsx(Sales=sales, Costs='<row r="1"><c r="A1"><v>5</v></c></row>')).text
    assert text.splitlines()[1:] == [
        "Sheets: Sales at line 1, Costs at line 4.",
        TABLE_NOTICE,
        "1|--- sheet Sales, columns B to F ---",
        "2|row 2: Tea | 2024-01-01 | 2024-01-01 12:00:00 |  | 0.3",
        "3|row 4: 12 | TRUE",
        "4|--- sheet Costs, columns A to A ---",
        "5|row 1: 5",
    ]


def test_a_csv_file_points_to_query_table(put, read):
    assert "query_table" in read(put("a.csv", "a,b\n1,2\n")).text


def test_cells_without_a_value_are_owned_up_to(show):
    cells = '<c r="A1"><v>1</v></c><c r="B1"><f>A1</f><v/></c><c r="C1" t="e"><v>#N/A</v></c>'
    text = show("a.xlsx", xlsx(Sums=f'<row r="1">{cells}</row>')).text
    assert "row 1: 1 | [formula =A1, no saved value] | #N/A" in text


def test_a_notebook(show):
    outputs = [
        {"output_type": "stream", "text": ["2\n"]},
        {"output_type": "display_data", "data": {"image/png": "AAAA" * 999}},
        {"output_type": "error", "ename": "KeyError", "evalue": "\x1b[31m'x'"},
    ]
    cells = [{"cell_type": "code", "source": ["a = 1\n", "a + 1"], "outputs": outputs}]
    text = show("a.ipynb", json.dumps({"cells": cells}).encode()).text
    assert list(numbered(text).values()) == [
        *("--- cell 1: code ---", "a = 1", "a + 1"),
        *("--- output ---", "2", "[image/png]", "KeyError: 'x'"),
    ]


@pytest.mark.parametrize("name", ["merged.ipynb", "export.xls", "empty.pdf"])
def test_text_under_a_documents_name_is_text(put, read, name):
    assert "1|<<<<<<< HEAD" in read(put(name, "<<<<<<< HEAD\n")).text


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("PNG", "RGBA"), ("PNG", "I;16"), ("JPEG", "CMYK"), ("GIF", "P"), ("WEBP", "RGB")],
)
def test_an_image_is_described_and_scaled_down(show, kind, mode):
    reading = show(f"a.{kind}", image((3000, 300), kind, mode), budget=300)
    picture = Image.open(io.BytesIO(reading.pictures[0]))
    assert f"{kind} image, 3000x300 pixels" in reading.text
    assert picture.size == (2000, 200)
    assert media_type(reading.pictures[0]) == picture.get_format_mimetype()


def test_a_photograph_is_turned_upright_and_loses_its_metadata(show):
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "Artist"
    (picture,) = show("a.jpg", image((40, 20), "JPEG", exif=exif)).pictures
    assert Image.open(io.BytesIO(picture)).size == (20, 40)
    assert b"Artist" not in picture


def test_containing_finds_a_phrase_that_a_pdf_breaks(put, read):
    path = put("a.pdf", pdf(["one"], ["your Social", "security number", "end"]))
    text = read(path, containing="social security").text
    assert list(numbered(text).values()) == ["(page 2) your Social security number"]


@pytest.mark.parametrize("phrase", ["third-party", "successors"])
def test_containing_finds_a_word_that_a_hyphen_parts(show, phrase):
    book = pdf(["any third-", "party and suc-", "cessors"])
    assert "1 line containing" in show("a.pdf", book, containing=phrase).text


def test_a_line_beyond_the_pages_read_points_to_the_rest(put, read):
    with pytest.raises(Refusal, match=r'pages 1-20 of 21\) has 40 lines.*pages="21"'):
        read(put("a.pdf", pdf(*[["text"]] * 21)), lines="41")
