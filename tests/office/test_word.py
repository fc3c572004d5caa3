"""Edits of Word and RTF documents: what changes, and what must not."""

import pytest

from sfiles.base.refusal import Refusal
from sfiles.documents.formats import extract
from sfiles.documents.writing import rtf
from sfiles.documents.writing.new_word import from_markdown
from sfiles.documents.writing.prose import Prose
from sfiles.documents.writing.splicing import Splice
from sfiles.documents.writing.word import WordEditor
from tests.office.making import (
    BODY,
    changed_parts,
    docx,
    field,
    paragraph,
    run,
    texts_in,
    xml_of,
)

BOLD = "<w:b/>"
TABLE = "| Item | Cost | Note |\n|-|-|-|\n| Tea | 3 | |\n| Jam | 4 | red |"
TRACKED = (
    '<w:del w:id="1" w:author="A"><w:r><w:delText>thirty</w:delText></w:r></w:del>'
    f'<w:ins w:id="2" w:author="A">{run("sixty")}</w:ins>'
)


def opened(data):
    if data.startswith(b"{"):
        return Prose("a.rtf", data, rtf.RtfEditor)
    return Prose("a.docx", data, WordEditor)


def text_of(data):
    return opened(data).text


def edited(data, old, new):
    document = opened(data)
    start = document.text.rindex(old)
    return document.edited([Splice(start, start + len(old), new)])[0]


def test_a_passage_split_over_runs_takes_the_look_of_what_it_replaces():
    before = docx(
        paragraph("Due on ", run("3 Ma", BOLD), run("rch", BOLD), " at", run(" noon", "<w:i/>"))
    )
    after = edited(before, "on 3 March at noon", "by 14 <A&B> at noon")
    assert text_of(after) == "Due by 14 <A&B> at noon"
    assert texts_in(after, BOLD) == "14 &lt;A&amp;B&gt;"
    assert texts_in(after, "<w:i/>") == " noon"
    assert changed_parts(before, after) == {BODY}


def test_of_equal_paragraphs_only_the_one_meant_changes():
    first = paragraph(run("Same", BOLD))
    after = edited(docx(first, paragraph("Same")), "Same", "Other")
    assert first in xml_of(after) and text_of(after) == "Same\nOther"


@pytest.mark.parametrize(
    ("markdown", "old", "new", "expected"),
    [
        ("One\n\nTwo", "One", "One\n\nMore", "One\nMore\nTwo"),
        ("One\n\nTwo", "One", "First\nOne", "First\nOne\nTwo"),
        ("One\n\nTwo\n\nThree", "Two\n", "", "One\nThree"),
        ("One\n\nTwo", "One\nTwo", "One and two", "One and two"),
        ("One", "One", "", ""),
        ("1. Tea\n2. Jam", "1. Tea\n2. Jam", "1. Tea\n2. Egg\n3. Jam", "1. Tea\n2. Egg\n3. Jam"),
        ("1. Tea\n2. Jam", "1. Tea", "1. Tea\n2. Egg", "1. Tea\n2. Egg\n3. Jam"),
        ("1. Tea\n2. Jam", "1. Tea\n", "", "1. Jam"),
        ("# A\n\nText", "Text", "Text\n# B\nMore", "# A\nText\n# B\nMore"),
        ("Ann\nElm Road\nLeeds", "Ann", "Ann\nFlat 2", "Ann\nFlat 2\nElm Road\nLeeds"),
        ("Ann\nElm Road\nLeeds", "Elm Road\n", "", "Ann\nLeeds"),
        ("Ann\nElm Road\nLeeds", "\nLeeds", "", "Ann\nElm Road"),
        ("Pay ~~900~~ 950", "~~900~~ 950", "~~950~~ 990", "Pay ~~950~~ 990"),
        ("[Shop](https://a.org) now", "Shop", "Buy", "Buy <https://a.org> now"),
    ],
)
def test_paragraphs_lists_and_lines(markdown, old, new, expected):
    assert text_of(edited(from_markdown(markdown), old, new)) == expected


@pytest.mark.parametrize(
    ("old", "new", "rows"),
    [
        ("Tea | 3", "Tea | 5", ["Tea | 5 |", "Jam | 4 | red"]),
        ("Tea | 3 |", "Tea | 3 | green", ["Tea | 3 | green", "Jam | 4 | red"]),
        ("Jam | 4 | red", "Jam | red | 4", ["Tea | 3 |", "Jam | red | 4"]),
        ("red", "red\nEgg | 1", ["Tea | 3 |", "Jam | 4 | red", "Egg | 1 |"]),
        ("Tea | 3 |\n", "", ["Jam | 4 | red"]),
    ],
)
def test_tables(old, new, rows):
    after = edited(from_markdown(TABLE), old, new)
    assert text_of(after).split("\n")[1:] == rows
    assert xml_of(after).count("<w:tc>") == 3 * (len(rows) + 1)


def test_a_line_within_a_table_needs_its_cells():
    with pytest.raises(Refusal, match="between each two cells"):
        edited(from_markdown(TABLE), "Note", "Note\nEgg")


def test_a_new_paragraph_looks_like_body_text_and_is_spaced_like_its_neighbours():
    body = paragraph(run("Text", '<w:sz w:val="28"/>'), shape='<w:jc w:val="both"/>')
    after, _ = opened(docx(paragraph("Dear Ann"), "<w:p/>", body)).extended("PS")
    assert texts_in(after, '"28"') == "TextPS"
    assert xml_of(after).count('"both"') == xml_of(after).count("<w:p/>") == 2


def test_removing_a_paragraph_keeps_its_section_and_bookmarks():
    marked = paragraph('<w:bookmarkStart w:id="1" w:name="b"/>', "Two")
    before = docx(paragraph("One", shape="<w:sectPr/>"), marked, paragraph("Three"))
    after = edited(before, "One\nTwo\n", "")
    assert text_of(after) == "Three"
    assert "<w:sectPr/>" in xml_of(after) and "bookmarkStart" in xml_of(after)


def test_repeated_headers_change_together_and_a_footnote_keeps_its_mark():
    note = paragraph("<w:r><w:footnoteRef/></w:r>", "See page 4")
    before = docx(
        paragraph("Deposit", '<w:r><w:footnoteReference w:id="2"/></w:r>', " is held"),
        header1=paragraph("Draft"),
        header2=paragraph("Draft"),
        footnotes=f'<w:footnote w:id="2">{note}</w:footnote>',
    )
    headers = {"word/header1.xml", "word/header2.xml"}
    assert changed_parts(before, edited(before, "Draft", "Final")) == headers
    assert changed_parts(before, edited(before, "page 4", "page 5")) == {"word/footnotes.xml"}
    assert "Bond[^1] was held" in text_of(edited(before, "Deposit[^1] is", "Bond[^1] was"))
    with pytest.raises(Refusal, match="note"):
        edited(before, "Deposit[^1]", "Deposit")


def test_raised_digits_and_tick_boxes():
    box = (
        '<w:sdt xmlns:b="http://schemas.microsoft.com/office/word/2010/wordml"><w:sdtPr>'
        '<b:checkbox><b:checked b:val="0"/></b:checkbox></w:sdtPr>'
        f"<w:sdtContent>{run('☐')}</w:sdtContent></w:sdt>"
    )
    before = docx(paragraph(box, " 10", run("6", '<w:vertAlign w:val="superscript"/>')))
    after = edited(edited(before, "☐ 10⁶", "☒ 10⁷"), "⁷", "⁷ cells")
    assert text_of(after) == "☒ 10⁷ cells"
    assert texts_in(after, "superscript") == "7" and 'b:val="1"' in xml_of(after)


@pytest.mark.parametrize(
    ("middle", "old", "new", "reason"),
    [
        (TRACKED, "sixty days", "ninety days", "tracked change"),
        (field("DATE", "May"), "In May", "In June", "field"),
    ],
)
def test_what_is_not_plain_text_is_refused_but_can_be_passed_over(middle, old, new, reason):
    before = docx(paragraph("In ", middle, " days"))
    with pytest.raises(Refusal, match=reason):
        edited(before, old, new)
    shown = text_of(before)
    after = edited(before, shown, shown.replace("In", "For").replace("days", "weeks"))
    assert middle in xml_of(after) and text_of(after).endswith("weeks")


def test_a_character_that_xml_cannot_hold_is_refused():
    with pytest.raises(Refusal, match="cannot hold"):
        edited(from_markdown("One"), "One", "O\x01ne")


def test_a_new_document_keeps_what_only_looks_like_markdown():
    markdown = "# Plan\n\nsnake_case 2*3*4 <b> **bold** *it*\n\n3. c\n   - d\n\n[x](file.exe)"
    data = from_markdown(markdown)
    assert text_of(data) == "# Plan\nsnake_case 2*3*4 <b> bold it\n3. c\n  - d\nx (file.exe)"
    assert (texts_in(data, BOLD), texts_in(data, "<w:i/>")) == ("bold", "it")
    assert data == from_markdown(markdown)


RTF = (
    rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}\pard Caf\'e9 {\b Ari}{\b al} \u8364?5\par"
    b"\n"
    rb"\pard\qc\i\'abEnd\par}"
)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Arial", "Zoë {日本} \\ 😀"),
        ("Café Arial €5", "Thé Arial £6"),
        ("«End", "The end"),
        ("End", "End\nMore"),
        ("Café Arial €5\n", ""),
    ],
)
def test_rtf_stays_valid(old, new):
    after = edited(RTF, old, new)
    assert after.isascii() and rb"{\f0 Arial;}" in after
    assert after.count(b"{") == after.count(b"}")
    assert text_of(after) == text_of(RTF).replace(old, new)


def test_new_rtf_is_made_from_text_or_source():
    assert extract("a.rtf", rtf.from_text("Grüße {1}\nTwo")).text == "Grüße {1}\nTwo"
    assert extract("a.rtf", rtf.from_text(r"{\rtf1 Grüße\par}")).text == "Grüße"
    with pytest.raises(Refusal, match="braces"):
        rtf.from_text(r"{\rtf1 {open}")


def test_rtf_headers_that_repeat_change_together_and_a_table_can_be_followed():
    table = rb"\trowd\cellx900\cellx1800\pard\intbl a\cell b\cell\row"
    header = rb"{\header\pard Draft\par}"
    before = rb"{\rtf1" + header + rb"\pard One\sect" + header + table + b"}"
    assert edited(before, "Draft", "Final") == before.replace(b"Draft", b"Final")
    assert "a | b\nEnd\n" in text_of(edited(before, "a | b", "a | b\nEnd"))
