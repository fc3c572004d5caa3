"""What pdfium and poppler show of a filled form."""

import subprocess

import pytest
from PIL import ImageChops, ImageDraw, ImageFilter, ImageFont
from PIL.Image import new

from sfiles.forms.direction import is_right_to_left
from sfiles.forms.filling import fill
from sfiles.forms.fonts import BUNDLED, Fonts
from sfiles.forms.shaping import Shaper
from tests.forms.making import MULTI_SELECT, Sheet, sample_form
from tests.needs import need

FORM = sample_form()
NAME, POSTCODE, REMARKS = (110, 336, 200, 16), (110, 306, 100, 16), (40, 286, 200, 80)
SCRIPTS = ["Zażółć", "Иван", "Ελένη", "山田太郎", "한국어", "مرحبا", "שלום", "नमस्ते", "தமிழ்"]


def need_font_for(text):
    if Fonts(text).missing(text):
        pytest.skip("this computer has no font for the script")


def one_field(width=200, height=20, **options):
    sheet = Sheet()
    sheet.field("only", 100, 100, width, height, **options)
    return sheet.pdf()


def bands(picture):
    """How many stretches of rows hold ink."""
    rows = "".join(map(str, picture.getprojection()[1]))
    return len(rows.replace("0", " ").split())


@pytest.mark.parametrize("text", ["Zażółć", "Иван", "Ελένη"])
def test_the_page_shows_the_same_letters_as_freetype_draws(ink, text):
    form = one_field(200, 60, more="/DA (/Helv 40 Tf 0 g)")
    seen = ink(fill(form, {1: text}).pdf, 100, 100, 200, 60)
    wanted = new("L", seen.size)
    ImageDraw.Draw(wanted).text((5, 5), text, 255, ImageFont.truetype(BUNDLED, 80))
    seen, wanted = (picture.crop(picture.getbbox()) for picture in (seen, wanted))
    assert seen.width == pytest.approx(wanted.width, abs=4)
    stray = ImageChops.difference(seen, wanted.resize(seen.size)).filter(ImageFilter.MinFilter(5))
    assert stray.getextrema()[1] < 128


@pytest.mark.parametrize("text", SCRIPTS)
def test_each_script_is_drawn_with_its_own_glyphs(ink, text):
    need_font_for(text)
    # Question marks or empty boxes would look the same whatever the letters' order.
    forwards, backwards = (ink(fill(FORM, {1: t}).pdf, *NAME) for t in (text, text[::-1]))
    assert forwards.getbbox()
    assert ImageChops.difference(forwards, backwards).getbbox()


@pytest.mark.parametrize("text", SCRIPTS[:-1])
def test_drawn_text_can_be_copied_from_the_page(text):
    need_font_for(text)
    command = [need("pdftotext"), "-enc", "UTF-8", "-", "-"]
    copied = subprocess.check_output(command, input=fill(FORM, {1: text}).pdf).decode("utf-8")
    assert text in copied.replace(" ", "")


def shaped(text):
    return Shaper(Fonts(text)).shape(text, is_right_to_left(text))


@pytest.mark.parametrize(
    ("text", "drawn"),
    [
        ("abc אבג def", "abc גבא def"),
        ("אב 12.5% גד", "דג 12.5% בא"),
        ("אב abc 12 גד", "דג abc 12 בא"),
        ("abc אב 12", "abc 12 בא"),
        ("אב abc (x)", "abc (x) בא"),
        ("אב!", "!בא"),
    ],
)
def test_mixed_directions_are_ordered(text, drawn):
    assert "".join(glyph.text for glyph in shaped(text)) == drawn


def test_arabic_letters_join():
    names = [glyph.font.get_glyph_name(glyph.id) for glyph in shaped("ببب")]
    assert names == ["uniFE90", "uniFE92", "uniFE91"]  # final, medial, initial


def test_devanagari_forms_conjuncts():
    need_font_for("क्ष")
    assert len(shaped("क्ष")) == 1


def test_a_comb_has_one_character_in_the_middle_of_each_cell(ink):
    drawn = ink(fill(FORM, {2: "8888"}).pdf, *POSTCODE)
    cells = [drawn.crop((40 * at, 0, 40 * at + 40, 32)).getbbox() for at in range(5)]
    assert [(cell[0] + cell[2]) / 2 for cell in cells[:4]] == pytest.approx([20] * 4, abs=2)
    assert cells[4] is None


def test_multiline_text_wraps(ink):
    filled = fill(FORM, {9: "name " * 12 + "\nname"})
    assert bands(ink(filled.pdf, *REMARKS, page=2)) == 3


def test_long_text_shrinks_and_what_cannot_fit_is_said(ink):
    filled = fill(FORM, {1: "n" * 45})
    assert not filled.warnings
    assert 370 < ink(filled.pdf, *NAME).getbbox()[2] < 399
    assert "#1, #9" in fill(FORM, {1: "n" * 200, 9: "name " * 2000}).warnings[0]


@pytest.mark.parametrize(("alignment", "middle"), [(0, 20), (1, 200), (2, 380)])
def test_text_is_aligned_as_the_form_asks(ink, alignment, middle):
    filled = fill(one_field(more=f"/Q {alignment}"), {1: "Ada"})
    left, _, right, _ = ink(filled.pdf, 100, 100, 200, 20).getbbox()
    assert (left + right) / 2 == pytest.approx(middle, abs=6)


def test_a_turned_field_runs_upward(ink):
    filled = fill(one_field(20, 200, more="/MK << /R 90 >>"), {1: "Lovelace"})
    left, top, right, bottom = ink(filled.pdf, 100, 100, 20, 200).getbbox()
    assert bottom > 390
    assert bottom - top > 4 * (right - left)


def test_only_the_chosen_option_shows_and_a_cleared_field_is_blank(ink):
    pdf = fill(fill(FORM, {1: "Ada", 3: "on"}).pdf, {1: "", 4: "on"}).pdf
    assert not ink(pdf, *NAME).getbbox()
    assert not ink(pdf, 112, 281, 6, 6).getbbox()
    assert ink(pdf, 172, 281, 6, 6).getbbox()


@pytest.mark.parametrize("drawing", [None, "", "BT /Absent 9 Tf (4) Tj ET"])
def test_a_box_without_a_usable_mark_gets_a_tick(ink, drawing):
    sheet = Sheet()
    own = "" if drawing is None else sheet.mark("Yes", drawing)
    sheet.field("agree", 100, 100, 20, 20, kind="Btn", more=own)
    ticked = fill(sheet.pdf(), {1: "on"}).pdf
    assert ink(ticked, 100, 100, 20, 20).getbbox() == pytest.approx((6, 7, 34, 32), abs=2)
    assert not ink(fill(ticked, {1: "off"}).pdf, 102, 102, 16, 16).getbbox()


def test_a_choice_shows_its_words_not_its_export_value(ink):
    pdf = fill(FORM, {1: "Germany", 6: "DE"}).pdf
    assert ink(pdf, 110, 216, 150, 16).getbbox() == pytest.approx(ink(pdf, *NAME).getbbox(), abs=1)


def test_a_list_scrolls_to_its_selection_or_shows_them_all(ink):
    sheet = Sheet()
    sheet.choice("list", 100, 100, ["i", "l", "t", "wide words"], 24, flags=MULTI_SELECT)
    for answer in ("wide words", "i, wide words"):
        assert ink(fill(sheet.pdf(), {1: answer}).pdf, 120, 100, 100, 24).getbbox()


def test_prefilled_values_still_show_once_viewers_stop_drawing_them(ink):
    pdf = fill(sample_form(form="/NeedAppearances true"), {1: "Иван"}).pdf
    assert b"/NeedAppearances false" in pdf
    assert ink(pdf, 110, 116, 150, 16).getbbox()
    assert ink(pdf, *NAME).tobytes() == ink(fill(FORM, {1: "Иван"}).pdf, *NAME).tobytes()
