import io

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pypdf import PdfReader

from sfiles.base.refusal import Refusal
from sfiles.forms import fonts, shaping
from sfiles.forms.filling import fill
from sfiles.forms.reading import compare, read
from sfiles.forms.results import FieldChange
from tests.forms.making import COMBO, EDITABLE, Sheet, encrypted, sample_form

FORM = sample_form()


def stored(pdf):
    return {name: f.get("/V") for name, f in PdfReader(io.BytesIO(pdf)).get_fields().items()}


def test_every_kind_of_field_stores_what_a_viewer_expects():
    answers = {1: "Ada", 2: "12345", 3: "x", 5: "on", 6: "France", 7: "greek, English", 9: "a\nb"}
    filled = fill(FORM, answers)
    assert stored(filled.pdf) == {
        "name": "Ada",
        "postcode": "12345",
        "married": "/Ja",
        "news": "/Wanted",
        "country": "FR",
        "languages": ["English", "Greek"],
        "office": "A-17",
        "remarks": "a\nb",
    }
    assert not filled.warnings
    compare(filled.pdf, filled.values)


@pytest.mark.parametrize("text", ["þÿ", "ï»¿x", "a\xadb\xa0c", "(a\\b", "€ł", "😀", "/Off"])
def test_text_comes_back_as_it_went_in(text):
    filled = fill(FORM, {1: text})
    assert stored(filled.pdf)["name"] == text
    compare(filled.pdf, filled.values)


def test_a_later_fill_keeps_changes_and_clears():
    first = fill(FORM, {1: "Ada", 2: "12345", 3: "yes", 6: "Japan"})
    second = fill(first.pdf, {1: "Ada", 2: "", 4: "no", 6: ""})
    assert second.changes == (
        FieldChange(2, "Postcode", "12345", ""),
        FieldChange(3, "Married: yes", "on", "off"),
        FieldChange(4, "Married: no", "off", "on"),
        FieldChange(6, "Country", "Japan", ""),
    )
    text = read(second.pdf, "").text
    assert 'Name [#1 text = "Ada"]\nPostcode [#2 text max 5]\nMarried [#3 ○] yes [#4 ●] no' in text


def test_clearing_one_option_leaves_the_other_on():
    assert stored(fill(fill(FORM, {3: "on"}).pdf, {4: "off"}).pdf)["married"] == "/Ja"


def test_refilling_does_not_grow_the_copy_or_keep_old_answers():
    copy = first = fill(FORM, {1: "Confidential"}).pdf
    for round_ in range(8):
        copy = fill(copy, {1: f"Answer {round_}"}).pdf
    assert len(copy) < len(first) + 300
    assert b"Confidential" in first
    assert b"Confidential" not in copy


def test_the_same_answers_give_the_same_bytes():
    assert fill(FORM, {1: "Ада"}).pdf == fill(FORM, {1: "Ада"}).pdf


def test_every_bad_answer_is_named_with_what_it_accepts():
    answers = {1: "a\nb", 2: "123456", 3: "on", 4: "on", 5: "maybe", 6: "Peru", 7: "Greek, Thai"}
    with pytest.raises(Refusal) as refusal:
        fill(FORM, answers | {8: "x", 9: "a\x07", 40: "x", 41: "x"})
    assert refusal.value.reason.splitlines()[1:] == [
        "#1 (Name) takes one line of text.",
        "#2 (Postcode) takes at most 5 characters, not 6.",
        "#3 (yes) cannot be on together with #4: mark only one.",
        "#4 (no) cannot be on together with #3: mark only one.",
        "#5 (Send me news) takes on or off.",
        "#6 (Country) takes one of: Germany|France|Japan.",
        "#7 (Languages) takes any of: English|Hindi|Greek.",
        "#8 (Office use) is read-only: leave it out, and tell the user if it needs an answer.",
        "#9 (Remarks) holds U+0007, which no font on this computer can draw: write it another way.",
        "Each of #40, #41 does not exist: the numbers run from 1 to 9.",
    ]


def test_a_number_picks_the_one_choice_that_it_begins():
    sheet = Sheet()
    sheet.choice("a", 40, 300, ["05", "50", "1. School", "2.5 mm", "3 red", "3 blue"])
    pdf = sheet.pdf()
    assert [stored(fill(pdf, {1: n}).pdf)["a"] for n in "51"] == ["05", "1. School"]
    for unclear in "23":
        with pytest.raises(Refusal, match="takes one of"):
            fill(pdf, {1: unclear})


def test_a_number_too_long_only_by_its_separators_is_told_so():
    with pytest.raises(Refusal, match="not 6: leave out spaces and separators"):
        fill(FORM, {2: "12-345"})


def test_another_options_label_points_to_its_number():
    sheet = Sheet()
    sheet.radio("size", {"Small": (40, 300), "Large": (40, 280)})
    with pytest.raises(Refusal, match='send "2: on"'):
        fill(sheet.pdf(), {1: "large"})


def test_a_label_before_its_box_names_that_box():
    sheet = Sheet()
    sheet.print(40, 301, "Yes")
    sheet.print(85, 301, "No")
    sheet.print(125, 301, "(5)")
    sheet.radio("agree", {"0": (62, 300), "1": (102, 300)})
    assert fill(sheet.pdf(), {2: "no"}).changes == (FieldChange(2, "No", "off", "on"),)


def test_an_editable_choice_takes_other_text_and_a_long_one_its_listed_beginning():
    sheet = Sheet()
    sheet.choice("free", 40, 300, ["a"], flags=COMBO | EDITABLE)
    sheet.choice("long", 40, 200, [f"{n} {'a long reason ' * 9}." for n in range(5)])
    pdf = sheet.pdf()
    listed = read(pdf, "").text.split("|")[2]
    assert listed.endswith("…")
    values = stored(fill(pdf, {1: "other", 2: listed}).pdf)
    assert values == {"free": "other", "long": f"2 {'a long reason ' * 9}."}


def test_without_system_fonts_the_bundled_one_serves_or_the_answer_is_refused(monkeypatch, home):
    (home / "broken.ttf").write_bytes(b"no font")
    (home / "empty.otf").touch()
    monkeypatch.setattr(fonts, "font_folders", lambda: [home, home / "absent"])
    assert fill(FORM, {1: "Łódź Иван Ελένη مرحبا"}).changes
    with pytest.raises(Refusal, match=r"#1 .* U\+5C71, which no font"):
        fill(FORM, {1: "山"})


def test_what_a_fill_would_break_is_removed_and_said():
    form = sample_form(form="/XFA [(a) (b)]", catalog="/Perms << /UR3 << >> >>")
    filled = fill(encrypted(form, ""), {1: "Ada"})
    copy = PdfReader(io.BytesIO(filled.pdf))
    assert not copy.is_encrypted
    assert "/Perms" not in copy.root_object
    assert "/XFA" not in copy.root_object["/AcroForm"]
    assert "XFA" in filled.warnings[0]
    assert "encrypted" in filled.warnings[1]


def test_an_export_value_in_a_legacy_encoding_keeps_its_bytes():
    sheet = Sheet()
    sheet.checkbox("agree", 40, 300, "#82#CD#82#A2")
    filled = fill(sheet.pdf(), {1: "on"})
    assert b"/V /#82#CD#82#A2" in filled.pdf
    compare(filled.pdf, filled.values)


def test_a_filled_field_stays_editable():
    sheet = Sheet()
    sheet.field("name", 40, 300, more="/DA (/ 12 Tf 0 g) /RV (<p>old</p>)")
    widget = PdfReader(io.BytesIO(fill(sheet.pdf(), {1: "Ада"}).pdf)).pages[0]["/Annots"][0]
    assert (widget["/FT"], widget["/Ff"], widget["/DA"]) == ("/Tx", 0, "/Helv 12 Tf 0 g")
    assert "/RV" not in widget.get_object()


def make_font(path, weight):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((0, 700))
    pen.lineTo((weight, 700))
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "a"])
    builder.setupCharacterMap({ord("あ"): "a"})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "a": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (0, 0), "a": (1000, 0)})
    builder.setupHorizontalHeader()
    builder.setupOS2(usWeightClass=weight, fsType=0)
    builder.setupPost()
    builder.save(path)


@pytest.mark.parametrize(
    "weights",
    [
        {"ヒラギノ角ゴシック W0": 100, "ヒラギノ角ゴシック W4": 400, "ヒラギノ角ゴシック W3": 300},
        {"YuGothB": 700, "YuGothR": 400, "YuGothM": 500},
    ],
)
def test_japanese_answers_get_a_regular_weight(monkeypatch, home, weights):
    for name, weight in weights.items():
        make_font(home / f"{name}.ttf", weight)
    monkeypatch.setattr(fonts, "font_folders", lambda: [home])
    assert weights[fonts.Fonts("あ").covering("あ").path.stem] == 400


def test_without_harfbuzz_plain_scripts_are_drawn_and_joined_ones_refused(monkeypatch):
    def glyphs():
        shaped = shaping.Shaper(fonts.Fonts("")).shape("Łódź Жук", False)
        return [(glyph.id, glyph.text, round(glyph.advance, -2)) for glyph in shaped]

    usual = glyphs()
    monkeypatch.setattr(shaping, "HAS_HARFBUZZ", False)
    assert glyphs() == usual
    assert stored(fill(FORM, {1: "Łódź"}).pdf)["name"] == "Łódź"
    with pytest.raises(Refusal, match="cannot be drawn on Windows on ARM"):
        fill(FORM, {1: "محمد"})
