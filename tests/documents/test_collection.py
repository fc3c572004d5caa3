"""Files that other programs saved. They are not the project's, so these skip without them."""

import io
from functools import cache
from pathlib import Path

import pytest
from PIL import Image

from sfiles.documents.document import Unreadable
from sfiles.documents.formats import SUFFIXES, extract
from tests.needs import need

FOLDER = Path(__file__).parents[3] / "shared" / "documents"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="no collection of documents")


@cache
def document(name):
    return extract(name, (FOLDER / name).read_bytes(), recognise=False)


def missing(name, *wanted):
    return [each for each in wanted if each not in document(name).text]


@pytest.mark.parametrize("kind", ["docx", "doc", "odt", "rtf"])
def test_a_lease(kind):
    name = f"made/tricky.{kind}"
    assert not missing(
        name,
        *("~~900~~ 950", "~~70~~ 75", "Notice is sixty days", "10⁶ of H₂O", "5 μg"),
        *("☒ Pets", "☐ Smoking", "4. Payment", "4.1 Due", "(a) by", "4.2 Late", "5. Ending"),
        "Wide |  | Total\nTall | b1 | c1\n | b2 | c2\na|3 |  | c3",
        *("Deposit[^1]", "[^1] FOOTNOTETEXT", "HEADERTEXT", "FOOTERTEXT", "COMMENTTEXT"),
        *("[picture]", "snake_case 2*3 costs $5 [x]"),
    )
    # The RTF does not hold the old boxes' states.
    boxes = ["state unknown] OldTicked"] if kind == "rtf" else ["☒ OldTicked", "☐ OldEmpty"]
    assert not missing(name, *boxes)
    assert missing(name, "HIDDENTEXT", "thirty") == ["HIDDENTEXT", "thirty"]
    assert "hidden text" in " ".join(document(name).notes).lower()


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_workbook(kind):
    assert not missing(
        f"made/tricky.{kind}",
        *("sheet Data, columns A to B", "row 2: f1 | $1,234.50", "02134", "37:30", "7.5%"),
        *("#DIV/0!", "comment on A2: CELLCOMMENT", "row 14 (hidden)", "sheet Secret, hidden"),
    )


@pytest.mark.parametrize("kind", ["plain", "ruled", "by-column", "hard"])
def test_debits_and_credits_stay_apart(kind):
    lines = document(f"made/bank-{kind}.pdf").text.splitlines()
    rows = [[cell.strip() for cell in line.split("|")] for line in lines if line.count("|") == 4]
    credits = {row[3] for row in rows} - {"", "Credit"}
    assert credits == ({"77.77"} if kind == "hard" else {"2,400.00", "8.20"})
    assert ("17.35" if kind == "hard" else "950.00") in {row[2] for row in rows}


SHOWN = {
    "made/tricky.pptx": ["slide 2", "notes: SPEAKERNOTE", " | TABLECELL", "GROUPED", "4711"],
    "made/tricky.eml": ["Subject: Grüße", "Zoë", "~~900~~", "attachment März.pdf", "Salary"],
    "made/tricky.html": ["~~900~~ 950, 10⁶", "A | B\n | b1"],
    "made/macro.xlsm": ["row 2: 10"],
    "comments.docx": ["Ouch[comment 1]", "Michael Williamson: A tachyon"],
    "endnotes.docx": ["Ouch[^end1]", "tachyon"],
    "eng_spa_mult.epub": ["All human beings"],
    "eng_spa_mult.ppt": ["slide 2", "notes: This is a slide note."],
    "example-list-items-multiple.docx": ["2) This is", "b) The quick", "ii) Trying"],
    "fake-email-attachment.msg": ["Subject: Fake email", "Hey this is a fake attachment!"],
    "multi-column-2p.pdf": ["de\nfacto method. In this work", "practice²,", "arXiv:2004.04906v3"],
    "rotated-page-90.pdf": ["Hello World Test Text\nSecond line"],
    "strikethrough.docx": ["~~Today's Special: Salmon~~ Sold out"],
    "text-box.docx": ["Datum plane"],
}


@pytest.mark.parametrize("name", SHOWN)
def test_what_a_file_shows(name):
    assert not missing(name, *SHOWN[name])


def test_every_other_file_has_text_or_is_locked():
    names = {path.name for path in FOLDER.iterdir() if path.suffix in SUFFIXES}
    assert not [name for name in names - {"password_protected.xlsx"} if not document(name).text]
    with pytest.raises(Unreadable, match="locked"):
        document("password_protected.xlsx")


@pytest.mark.parametrize(("name", "top"), [("scan-poor.jpg", 130), ("scan-upside-down.png", 2050)])
def test_a_scan(name, top):
    """Only its first lines, as a whole page takes seconds."""
    need("tesseract")
    Image.open(FOLDER / "made" / name).crop((0, top, 1654, top + 160)).save(
        strip := io.BytesIO(), "PNG"
    )
    text = extract(name, strip.getvalue()).text
    assert "recognised text" in text and "The tenant shall pay the rent of $1,234.50" in text
