"""What the user is shown of a fill: its questions, its warnings and its pages."""

import io

import pytest
from PIL import Image

from sfiles.base.refusal import Refusal
from sfiles.forms.filling import fill
from sfiles.forms.picture import draw
from sfiles.forms.reading import read
from tests.forms.making import HEIGHT, READ_ONLY, REQUIRED, WIDTH, Sheet, sample_form, string


def labels(sheet, answers):
    return [change.label for change in fill(sheet.pdf(), answers).changes]


def ask(sheet, name, x, y):
    sheet.radio(name, {"0": (x, y), "1": (x + 45, y)})
    sheet.print(x + 13, y + 1, "No")
    sheet.print(x + 58, y + 1, "Yes")


def script(event, code):
    return f"/AA << /{event} << /S /JavaScript /JS {string(code)} >> >>"


def test_each_answer_in_a_row_stands_under_its_own_question():
    sheet = Sheet()
    for x, question in ((20, "Wages?"), (210, "Pension?"), (400, "Rent?")):
        sheet.print(x, 301, question)
        ask(sheet, question, x + 55, 300)
    assert labels(sheet, {1: "x", 4: "x", 6: "x"}) == ["Wages? No", "Pension? Yes", "Rent? Yes"]


def test_questions_may_stand_above_their_answers():
    sheet = Sheet()
    for x, question in ((20, "Married?"), (300, "Any children?")):
        sheet.print(x, 320, question)
        ask(sheet, question, x, 300)
    assert labels(sheet, {2: "x", 3: "x"}) == ["Married? Yes", "Any children? No"]


def test_a_question_asked_twice_is_told_apart():
    sheet = Sheet()
    for y, tooltip in ((300, "Your home. Town."), (270, "Your work. Town."), (240, ""), (210, "")):
        sheet.print(40, y + 4, "Town" if tooltip else "Year")
        sheet.field(f"f{y}", 80, y, more=f"/TU {string(tooltip)}")
    assert labels(sheet, {2: "a", 4: "b"}) == ["Town (Your work.)", "Year (2 of 2 on page 1)"]


def test_a_guess_is_called_unsure():
    sheet = Sheet()
    sheet.print(40, 380, "Claim for travel costs")
    ask(sheet, "q", 300, 200)
    sheet.field("Text7", 40, 100)
    assert labels(sheet, {2: "x", 3: "a"}) == ["Yes (label unsure)", "No label (label unsure)"]


@pytest.mark.parametrize(
    ("code", "shown", "right", "wrong"),
    [
        ('AFDate_FormatEx("dd.mm.yyyy");', "dd.mm.yyyy", "29.02.2024", "2024-02-29"),
        ('AFDate_FormatEx("mm/dd/yyyy");', "mm/dd/yyyy", "12/31/2024", "31/12/2024"),
        ("AFDate_Format(0)", "m/d", "2/29", "2/30"),
        ("AFTime_Format(0)", "HH:MM", "23:59", "noon"),
        ('AFNumber_Format(2, 2, 0, 0, "", true);', "number like 0,00", "1.234,50", "1234.50"),
        ('AFNumber_Format(2, 0, 0, 0, "", true);', "number like 0.00", "-1234.5", "12,50"),
        ('AFNumber_Format(0, 0, 0, 0, "", true);', "whole number", "1,200", "12.5"),
        ("AFSpecial_Format(2);", "7 or 10 digits", "(555) 123-4567", "12345"),
        ('AFSpecial_KeystrokeEx("AA-99");', "like AA-99", "xy12", "12-xy"),
    ],
)
def test_an_answer_that_breaks_the_format_is_warned_of(code, shown, right, wrong):
    sheet = Sheet()
    sheet.print(40, 304, "Value")
    sheet.field("a", 80, 300, more=script("F", code))
    assert f"[#1 text {shown}]" in read(sheet.pdf(), "").text
    assert fill(sheet.pdf(), {1: right}).warnings == ()
    assert fill(sheet.pdf(), {1: wrong}).warnings == (
        f'Not in the form\'s format: #1 (Value) wants {shown}, not "{wrong}".',
    )


def test_a_printed_date_format_counts_unless_the_field_holds_a_part():
    sheet = Sheet()
    for y, more in ((300, ""), (270, "/MaxLen 2")):
        sheet.print(40, y + 4, "Geboren (TT.MM.JJJJ)")
        sheet.field(f"f{y}", 160, y, more=more)
    assert fill(sheet.pdf(), {1: "14.03.1990", 2: "14"}).warnings == ()
    assert "wants TT.MM.JJJJ" in fill(sheet.pdf(), {1: "03/14/1990"}).warnings[0]


def test_required_fields_are_named_until_they_are_answered():
    sheet = Sheet()
    for y, name in ((300, "Name"), (270, "Town"), (240, "Remark")):
        sheet.print(40, y + 4, name)
        sheet.field(name, 90, y, flags=0 if name == "Remark" else REQUIRED)
    first = fill(sheet.pdf(), {1: "Ada"})
    assert first.warnings == ("Required, but still empty: #2 (Town).",)
    assert fill(first.pdf, {2: "Bath"}).warnings == ()


@pytest.mark.parametrize(
    ("xfa", "code"),
    [
        ("if (this.rawValue) flat.access = 'open'; stamp.access = 'readOnly';", ""),
        ("", 'this.getField("flat").readonly = false; this.getField("stamp").readonly = true;'),
        ("", 'var f = getField("flat"), s = getField("stamp"); f.readonly = !event.value;'),
    ],
)
def test_a_field_that_a_script_unlocks_can_be_filled_and_filled_again(xfa, code):
    sheet = Sheet(form=f"/XFA [(template) {string(xfa)}]")
    sheet.field("box", 40, 330, more=script("V", code))
    sheet.field("flat", 40, 300, flags=READ_ONLY)
    sheet.field("stamp", 40, 270, flags=READ_ONLY)
    copy = fill(sheet.pdf(), {2: "4b"}).pdf
    assert [(change.old, change.new) for change in fill(copy, {2: "5"}).changes] == [("4b", "5")]
    with pytest.raises(Refusal, match="read-only"):
        fill(copy, {3: "x"})


def test_the_picture_shows_the_answer_framed_on_its_page():
    [(number, png)] = draw(fill(sample_form(), {9: "WWWW"}).pdf, (9,))
    page = Image.open(io.BytesIO(png)).convert("RGB")
    scale = page.width / WIDTH
    place = [round(at * scale) for at in (36, HEIGHT - 370, 244, HEIGHT - 282)]
    colours = {colour for _, colour in page.crop(place).getcolors(10**6)}
    assert number == 2
    assert {(0xE8, 0x59, 0x0C), (0, 0, 0)} <= colours
