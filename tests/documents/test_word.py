import sys

import pytest

from sfiles.documents.document import Unreadable
from sfiles.documents.formats import extract
from tests.reading.samples import OFFICE, zipped

SPACES = (
    f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:m="{OFFICE}/officeDocument/2006/math"'
)
CLAUSES = (
    '<w:abstractNum w:abstractNumId="0">'
    '<w:lvl w:ilvl="0"><w:start w:val="7"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/>'
    '</w:lvl><w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="decimal"/>'
    '<w:lvlText w:val="%1.%2"/></w:lvl></w:abstractNum>'
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
)


def word(*blocks):
    parts = {"document": f"<w:body>{''.join(blocks)}</w:body>", "numbering": CLAUSES}
    data = zipped({f"word/{n}.xml": f"<w:{n} {SPACES}>{x}</w:{n}>" for n, x in parts.items()})
    return extract("a.docx", data)


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs):
    return f"<w:p>{''.join(runs)}</w:p>"


def clause(depth, content, mark=""):
    number = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>'
    return paragraph(f"<w:pPr>{number}<w:rPr>{mark}</w:rPr></w:pPr>", content)


def row(*cells):
    """Each cell is its text and how many columns it spans."""
    each = (
        f'<w:tc><w:tcPr><w:gridSpan w:val="{span}"/></w:tcPr>{paragraph(run(text))}</w:tc>'
        for text, span in cells
    )
    return f"<w:tr>{''.join(each)}</w:tr>"


def test_clauses_keep_their_numbers_and_a_removed_one_takes_none():
    removed = clause(1, "<w:del><w:r><w:delText>Old</w:delText></w:r></w:del>", "<w:del/>")
    read = word(clause(0, run("Rent")), clause(1, run("Due")), removed, clause(1, run("Late")))
    assert read.text.split() == ["7.", "Rent", "7.1", "Due", "7.2", "Late"]
    assert read.notes == ["Tracked changes are shown as accepted."]


def test_a_fraction_is_not_fused():
    half = "<m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den>"
    read = word(paragraph(run("Add "), f"<m:oMath><m:f>{half}</m:f></m:oMath>", run(" cup")))
    assert read.text == r"Add $\frac{1}{2}$ cup"


@pytest.mark.parametrize(
    ("text", "look", "shown"),
    [
        ("40", "<w:strike/>", "~~40~~"),
        ("40", "<w:dstrike/>", "~~40~~"),
        ("40", '<w:strike w:val="0"/>', "40"),
        ("-3", '<w:vertAlign w:val="superscript"/>', "⁻³"),
        ("3", '<w:position w:val="8"/>', "³"),
        ("2024", '<w:position w:val="8"/>', "2024"),
        ("m", '<w:rFonts w:ascii="Symbol"/>', "μ"),
        ("unseen", "<w:vanish/>", ""),
    ],
)
def test_how_a_run_looks(text, look, shown):
    assert word(paragraph(run("Price "), run(text, look), run(" 35"))).text == f"Price {shown} 35"


def test_merged_cells_and_repeating_rows_keep_their_columns():
    heading, refund = row(("Item", 1), ("Debit", 1), ("Credit", 1)), row(("Refund", 2), ("70", 1))
    repeating = f"<w:sdt><w:sdtContent>{row(('Tea', 1), ('3', 1), ('', 1))}</w:sdtContent></w:sdt>"
    text = word(f"<w:tbl>{heading}{refund}{repeating}</w:tbl>").text
    assert text == "Item | Debit | Credit\nRefund |  | 70\nTea | 3 |"


def test_what_the_library_would_drop_is_kept_or_marked():
    ruby = f"<w:ruby><w:rt>{run('とう')}</w:rt><w:rubyBase>{run('東')}</w:rubyBase></w:ruby>"
    read = word(paragraph(f"<w:r>{ruby}<w:drawing/></w:r>"), "<w:altChunk/>")
    assert read.text == "東[picture]\n[embedded document, left out]"


def test_rich_text():
    source = (
        rb"{\rtf1{\fonttbl{\f0 Arial;}{\f1 Symbol;}}{\header Top}{\strike 40} 35, 10{\super 3}, "
        rb"5 {\f1 m}g, {\deleted thirty}sixty{\v unseen} caf\'e9\par}"
    )
    text = extract("a.rtf", source).text
    assert text == "~~40~~ 35, 10³, 5 μg, sixty café\n--- header ---\nTop"


def test_millions_of_paragraphs_are_refused():
    with pytest.raises(Unreadable, match="too big to read: the limit is 1,000,000"):
        word("<w:p/>" * 3_000_000)


def test_a_system_without_the_library_says_so(monkeypatch):
    for module in ("docx", "anydoc_text"):
        monkeypatch.delitem(sys.modules, f"sfiles.documents.{module}", raising=False)
    monkeypatch.setitem(sys.modules, "anydoc", None)
    with pytest.raises(Unreadable, match="no build for this system"):
        word(paragraph(run("x")))
