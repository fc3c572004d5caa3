import pytest

from sfiles.forms.reading import read
from tests.forms.making import PASSWORD, PUSH, REQUIRED, Sheet, sample_form, string


def lines(sheet):
    return read(sheet.pdf(), "").text.split("\n")[1:]


def test_every_kind_of_field_is_marked():
    reading = read(sample_form(), "")
    assert reading.field_count == 9
    assert reading.text.split("\n") == [
        "--- Page 1 of 2 ---",
        "Library card application",
        "Name [#1 text]",
        "Postcode [#2 text max 5]",
        "Married [#3 ○] yes [#4 ○] no",
        "[#5 ○] Send me news",
        "Country [#6 choice one of: Germany|France|Japan]",
        "Languages [#7 list any of: English|Hindi|Greek]",
        'Office use [#8 text read-only = "A-17"]',
        "--- Page 2 of 2 ---",
        "Remarks [#9 text multiline]",
    ]


@pytest.mark.parametrize("rise", [19, -10], ids=["above", "below"])
def test_labels_above_or_below_move_to_their_markers(rise):
    sheet = Sheet()
    for at, label in enumerate(["Given", "Family", "Street", "Town"]):
        x, y = 40 + at % 2 * 200, 300 - at // 2 * 29
        sheet.print(x, y + rise, label)
        sheet.field(f"f{at}", x, y)
    assert lines(sheet) == ["Given [#1 text] Family [#2 text]", "Street [#3 text] Town [#4 text]"]


def test_table_cells_carry_their_column_heading():
    sheet = Sheet()
    for x, heading in ((40, "Child"), (200, "Born")):
        sheet.print(x, 320, heading)
        for row in range(2):
            sheet.field(f"f{x}_{row}", x, 300 - 16 * row)
    assert lines(sheet) == ["Child [#1 text] Born [#2 text]", '[#3 text "Child"] [#4 text "Born"]']


def test_columns_are_read_one_after_the_other():
    sheet = Sheet()
    for x, side, pitch in ((40, "Left", 30), (320, "Right", 37)):
        for row in range(6):
            sheet.print(x, 350 - pitch * row, f"{side} {row}")
            sheet.field(f"{side}{row}", x + 50, 346 - pitch * row)
    assert lines(sheet) == [
        f"{side} {row} [#{first + row} text]"
        for side, first in (("Left", 1), ("Right", 7))
        for row in range(6)
    ]


def test_blanks_in_prose_lose_their_underscores():
    sheet = Sheet()
    sheet.print(40, 300, "I, __________, live in ..................... today.")
    sheet.field("a", 50, 302, 54)
    sheet.field("b", 140, 302, 55)
    assert lines(sheet) == ["I, [#1 text] , live in [#2 text] today."]


def test_a_right_to_left_row_is_read_from_the_right():
    sheet = Sheet()
    hebrew = "1 begincodespacerange <00> <ff> endcodespacerange "
    hebrew += "1 beginbfrange <61> <7a> <05d0> endbfrange"
    mapping = sheet.stream(f"begincmap {hebrew} endcmap")
    sheet.font = sheet.add(f"<< /Subtype /Type1 /BaseFont /Helvetica /ToUnicode {mapping} >>")
    sheet.print(500, 300, "cba")
    sheet.field("first", 340, 296)
    sheet.print(280, 300, "fed")
    sheet.field("second", 120, 296)
    assert lines(sheet) == ["אבג [#1 text] דהו [#2 text]"]


def test_a_turned_page_is_read_as_it_is_shown():
    sheet = Sheet(page="/Rotate 90")
    for x, label in ((100, "Upper"), (140, "Lower")):
        sheet.content.append(f"BT /Helv 10 Tf 0 1 -1 0 {x} 40 Tm ({label}) Tj ET")
        sheet.field(label, x - 12, 80, 16, 150, more="/MK << /R 90 >>")
    assert lines(sheet) == ["Upper [#1 text]", "Lower [#2 text]"]


def test_a_field_without_a_label_carries_its_tooltip():
    sheet = Sheet()
    date = '/AA << /F << /JS (AFDate_FormatEx\\("dd.mm.yyyy"\\);) >> /C << /JS (sum) >> >>'
    sheet.field("f1", 40, 300, flags=REQUIRED, more=f"/TU {string('Día [x]')} {date}")
    sheet.field("Secret", 40, 200, flags=PASSWORD, more="/V (hunter2)")
    reading = read(sheet.pdf(), "")
    assert '[#1 text required dd.mm.yyyy "Día (x)"]\n[#2 text "Secret" = "***"]' in reading.text
    assert "sums do not run" in reading.notes[0]
    assert "no readable text" in reading.notes[1]


def test_only_what_a_person_could_fill_gets_a_number():
    sheet = Sheet()
    sheet.field("hidden", 40, 350, more="/F 2")
    sheet.field("outside", 900, 350)
    sheet.field("print", 40, 320, kind="Btn", flags=PUSH)
    sheet.field("seal", 40, 250, kind="Sig")
    sheet.print(40, 200, "See [#7 text]")
    sheet.field("real", 110, 196)
    assert lines(sheet) == ["[signature]", "See [ #7 text] [#1 text]"]


def test_a_field_on_several_pages_has_one_number():
    sheet = Sheet()
    for page in range(2):
        sheet.print(40, 300, "Name")
        sheet.field("name", 80, 296)
        if not page:
            sheet.new_page()
    pdf = sheet.pdf()
    assert read(pdf, "").text.endswith("(A copy of page 1, with the same fields.)")
    assert read(pdf, "2").text.endswith("Name [#1 text]")


def test_lines_stay_short_and_long_lists_are_said_once():
    sheet = Sheet()
    for row in range(20):
        sheet.print(40, 380 - 11 * row, "The applicant declares that all of this is true and whole")
    for y in (100, 50):
        sheet.choice(f"c{y}", 40, y, [f"Country {n}" for n in range(200)])
    *prose, first, second = lines(sheet)
    assert max(map(len, [*prose, first])) < 400
    assert " ".join(prose).count("applicant") == 20
    assert first.endswith("more]")
    assert "the choices of field 1" in second


def test_captions_under_a_stack_are_not_taken_by_the_next_row():
    sheet = Sheet()
    sheet.print(40, 304, "Employee:")
    for row, captions in enumerate([("name", "given"), ("number", "street"), ("code", "town")]):
        for x, caption in zip((100, 300), captions, strict=True):
            sheet.field(f"f{x}_{row}", x, 300 - 23 * row, height=13)
            sheet.print(x + 2, 291 - 23 * row, caption, 7)
    assert lines(sheet) == [
        'Employee: [#1 text "name"] given [#2 text]',
        "number [#3 text] street [#4 text]",
        "code [#5 text] town [#6 text]",
    ]


def test_a_new_label_does_not_continue_the_line_before():
    sheet = Sheet()
    sheet.print(40, 300, "I have lived here since")
    sheet.field("f1", 160, 299, height=12)
    sheet.print(40, 288, "Full name:")
    sheet.field("f2", 40, 270, 110, 12)
    assert lines(sheet) == ["I have lived here since [#1 text]", "Full name: [#2 text]"]


def test_a_label_wraps_beside_a_box_and_a_tall_field():
    sheet = Sheet()
    sheet.print(40, 300, "Income from")
    sheet.print(40, 288, "renting?")
    sheet.checkbox("f1", 140, 299)
    sheet.print(154, 300, "Yes:")
    sheet.field("f2", 180, 284, 80, 26)
    sheet.print(220, 277, "per month", 6)
    assert lines(sheet) == ['Income from renting? [#1 ○] Yes: [#2 text "per month"]']


def test_a_note_in_brackets_stays_with_what_is_above_it():
    sheet = Sheet()
    sheet.print(40, 330, "Relation")
    sheet.print(40, 320, "(such as son)", 7)
    sheet.field("f1", 40, 300)
    sheet.print(40, 200, "(year)", 7)
    sheet.field("f2", 40, 180)
    sheet.print(40, 168, "Surname")
    assert lines(sheet) == ["Relation (such as son) [#1 text]", "(year)", "Surname [#2 text]"]


def test_fields_without_labels_can_be_told_apart():
    sheet = Sheet()
    sheet.radio("Small or Large", {"Small": (40, 350), "Large": (200, 350)})
    sheet.field("Home City", 40, 300, more="/TU (City)")
    sheet.field("Home Country", 200, 300, more="/TU (City)")
    assert lines(sheet) == [
        '[#1 ○ "Small or Large: Small"] [#2 ○ "Small or Large: Large"]',
        '[#3 text "City"] [#4 text "Home Country (City?)"]',
    ]


def test_a_digit_printed_in_a_box_stays_with_it():
    sheet = Sheet()
    for x, digit, tooltip in ((40, "1", "Speaking"), (100, "2", "Reading")):
        sheet.field(f"f{x}", x, 300, 60, 16, kind="Btn", more=f"/TU ({tooltip}) {sheet.mark('On')}")
        sheet.print(x + 27, 303, digit)
    assert lines(sheet) == ['1 [#1 ○ "Speaking"] 2 [#2 ○ "Reading"]']
