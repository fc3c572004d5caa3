import gc
import tracemalloc

import pytest
from rich.cells import cell_len
from rich.color import ColorSystem

from sfiles.actions.requests import Request
from sfiles.base.encoding import Encoding
from sfiles.changes.diff import Diff
from sfiles.tui.drawing.diffs import DiffPage
from sfiles.tui.drawing.themes import DARK, LIGHT, console_for, styles_of
from tests.forms.making import sample_form
from tests.rig import write
from tests.tui.conftest import CART
from tests.tui.driver import opened_screen

NASTY = "[/] [@click=app.quit]x[/] \x1b[2J\x1b]0;t\x07 \u202e\x9b"
SPELLED = "[/] [@click=app.quit]x[/] ␛[2J␛]0;t␇ <U+202E><U+009B>"


def drawn(before, after, width=60, split=False):
    diff = Diff.of(before.encode(), after.encode(), Encoding("utf-8"))
    page = DiffPage(diff, "a.py", split)
    page.colour()
    return [row for index in page.span for row in page.rows(index, width)]


def styled_as(row, style):
    return "".join(row.plain[span.start : span.end] for span in row.spans if span.style == style)


@pytest.mark.parametrize(
    ("before", "after", "old", "new"),
    [
        ("a\n", "a\r\n", "a␊", "a␍␊"),
        ("a\r\n", "b\r\n", "a", "b"),
        ("a\n", "a", "a␊", "a (no line end)"),
        ("    a\n", "\ta  \n", "a", "→   a··"),
        ("a b\n", "a\xa0b\u200b\n", "a b", "a␣b<U+200B>"),
        ("a\n", "a\x0cb\u2028\n", "a", "a␌b<U+2028>"),
    ],
)
def test_what_cannot_be_seen_is_spelled_out(before, after, old, new):
    removed, added = (row.plain.rstrip() for row in drawn(before, after))
    assert removed.endswith(f" {old}") and added.endswith(f"+ {new}")


@pytest.mark.parametrize("split", [False, True])
@pytest.mark.parametrize("word", ["abc", "漢字x", "e\u0301👩‍💻"])
def test_long_lines_wrap_and_lose_nothing(word, split):
    rows = drawn("-\n", word * 70 + "\n", split=split)
    assert {cell_len(row.plain) for row in rows} == {60}
    assert "".join(row.plain.partition("+ ")[2].rstrip() for row in rows) == word * 70


def test_prose_wraps_between_words():
    rows = drawn("", "twelve words " * 20 + "end\n")
    assert {word for row in rows for word in row.plain.partition("+ ")[2].split()} == {
        "twelve",
        "words",
        "end",
    }


def test_changed_words_are_emphasised_against_the_likest_line():
    old, _, new = drawn("total = price * count\n", "import math\ntotal = cost * count\n")
    assert (styled_as(old, "removed.word"), styled_as(new, "added.word")) == ("price", "cost")


def test_a_hunk_inside_a_string_is_coloured_as_one():
    before = 'x = """\n' + "text\n" * 9 + 'if old\n"""\n'
    added = next(row for row in drawn(before, before.replace("old", "new")) if "+" in row.plain)
    assert styled_as(added, "syntax.string") == "if new"


def test_a_coloured_diff_keeps_little_more_than_its_two_texts():
    before = "".join(f"price_{number} = {number}\n" for number in range(1000)).encode()
    drawn("a = 1\n", "a = 2\n")  # loads the lexer and the grammar
    tracemalloc.start()
    page = DiffPage(Diff.of(before, before + b"total = 0\n", Encoding("utf-8")), "a.py", False)
    page.colour()
    gc.collect()
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert styled_as(page.rows(page.span[-1], 60)[0], "syntax.number") == "0"
    assert kept < 4 * len(before)


def test_edits_that_follow_one_another_share_the_text_between_them():
    first = Diff.of(b"a\n", b"a\r\nb", Encoding("utf-8"))
    second = Diff.of(b"a\r\nb", b"", Encoding("utf-8"))
    assert second.before is first.after
    assert (list(first.after), first.after[-1], first.after[:1]) == (["a\r\n", "b"], "b", ["a\r\n"])
    assert not second.after


async def test_colours_follow_the_theme_and_v_goes_side_by_side(desk, screen, cart):
    dark = screen.style_of("round")
    assert screen.style_of("def").color != screen.style_of("(items):").color
    assert dark.bgcolor != screen.style_of("def").bgcolor
    await screen.press(",", "enter", "down")
    assert screen.app.theme == "sfiles-light" != desk.ctx.settings.theme
    await screen.press("escape")
    assert screen.app.theme == "sfiles-dark"
    await screen.press("enter", "down", "enter", "escape", "v")
    assert desk.ctx.settings.theme == "sfiles-light"
    assert sum(screen.style_of("round").bgcolor.triplet) > 2 * sum(dark.bgcolor.triplet)
    assert "-     return sum(items)" in screen.line_with("round")


async def test_plain_text_has_the_themes_own_ink(screen, cart):
    assert screen.style_of("items").color.triplet.hex == screen.app.current_theme.foreground


async def test_every_theme_draws_and_an_unknown_one_is_named(desk, screen, cart):
    for name in screen.app.theme_names:
        styles_of(screen.app.available_themes[name], no_color=False)
    desk.set("app.theme", "nosuch")
    await screen.see("There is no theme nosuch")
    assert screen.app.theme == "sfiles-dark"


@pytest.mark.parametrize("theme", [DARK, LIGHT])
def test_changes_stay_red_and_green_among_256_colours(theme):
    console = console_for(theme, no_color=False, true_colour=False)
    added, removed = (
        console.get_style(name).bgcolor.downgrade(ColorSystem.EIGHT_BIT).get_truecolor()
        for name in ("added", "removed")
    )
    assert added.green > added.red and removed.red > removed.green


async def test_the_border_says_how_much_is_unseen(desk, screen, shop):
    content = "".join(f"row {number}\n" for number in range(100))
    await desk.propose("propose_new_file", path=str(shop / "rows.txt"), content=content)
    await screen.see("row 0")
    shown = screen.text.count("+ row")
    assert f"{100 - shown} more lines" in screen.text
    await screen.press("pagedown")
    assert f"row {shown - 1} " in screen.text and "row 0" not in screen.text
    await screen.press("end")
    assert "row 99" in screen.text and "end of change" in screen.text


async def test_warnings_copies_and_forms_show_before_any_key(desk, screen, shop):
    await desk.edit(write(shop / "cart.py", CART), "sum(items)", "sum(items")
    form = write(shop / "card.pdf", sample_form())
    await desk.propose("copy_files", source=str(shop / "cart.py"), destination=str(shop / "b.py"))
    await desk.call("read_form", path=str(form))
    await desk.propose("fill_form", path=str(form), answers="1: Zoë [b]")
    await screen.see("#3 form")
    assert screen.place_of("Warning:")[1] < screen.place_of("def total")[1]
    await screen.press("down")
    assert f"{len(CART)} B" in screen.line_with("~/code/shop/cart.py")
    await screen.press("down")
    assert "Old value" in screen.text and "Name" in screen.line_with("Zoë [b]")


async def test_markup_and_escapes_stay_text_everywhere(desk, screen, shop):
    await screen.pilot.resize_terminal(119, 40)
    file = write(shop / "[slug]" / "[b].txt", f"{NASTY}\nold\n")
    await desk.edit(file, "old", "new")
    await desk.do(f'note "{shop}": {NASTY}')
    await screen.see("#1 ~/code/shop/[slug]/[b].txt")
    await screen.press("R")
    await screen.type("[/]\n")
    desk.ctx.events.publish("refusal", NASTY)
    await desk.do("keep 1")
    for keys in ("1", "3", "4", ("1", "r", "5")):
        await screen.press(*keys)
        assert SPELLED in screen.text and not set("\x1b\x07\u202e\x9b") & set(screen.text), keys
    await screen.press("3")
    desk.ctx.requests.ask(Request(f"Guard {NASTY}"))
    await screen.see(f"Guard {SPELLED}")
    await screen.command("[/]")
    assert "[/] is not a command" in screen.text


async def test_every_size_keeps_the_diff_the_tabs_and_the_keys(desk, screen, cart):
    for size in [(60, 18), (119, 18), (120, 18), (160, 45)]:
        await screen.pilot.resize_terminal(*size)
        await screen.see("whole change shown")
        for needed in ("round(sum", "▸#1", "a Apply", "? Help", "q Quit"):
            assert needed in screen.text, size
        assert "5 History" in screen.text or size == (120, 18)
        assert (screen.place_of("round(sum")[0] > 40) == (size[0] >= 120)
    for size in [(10, 3), (1, 1), (60, 18)]:
        await screen.pilot.resize_terminal(*size)
        await screen.press("?", "escape")
    assert "round(sum" in screen.text


async def test_context_gives_way_to_the_change_in_a_low_window(desk, screen, shop):
    context = "".join(f"name_{number} = '{'x' * 50}'\n" for number in range(3))
    await desk.edit(write(shop / "a.py", f"{context}last = 1\n"), "last = 1", "last = (1")
    await screen.see("name_0")
    await screen.pilot.resize_terminal(60, 18)
    await screen.see("+ last = (1")
    assert "Warning:" in screen.text and "name_2" in screen.text and "name_0" not in screen.text


async def test_without_colour_signs_and_underlines_remain(desk, shop, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    await desk.edit(write(shop / "cart.py", CART), "sum(", "max(")
    async with opened_screen(desk.ctx) as screen:
        await screen.see("2 + return max(items)")
        assert screen.style_of("max").underline and not screen.style_of("def").underline
        colours = {part.style.color.triplet for part in screen.strips[7] if part.style.color}
        assert colours and all(red == green == blue for red, green, blue in colours)


async def test_the_mouse_picks_rows_tabs_and_keys(desk, screen, cart, shop):
    await desk.propose("propose_new_file", path=str(shop / "two.txt"), content="second\n")
    await screen.see("two.txt")
    await screen.click("two.txt")
    assert "+ second" in screen.text
    await screen.click("r Reject")
    await screen.click("History")
    assert "rejected" in screen.line_with("▸#2")


async def test_the_title_counts_and_a_burst_rings_once(desk, screen, shop, monkeypatch):
    written = []
    monkeypatch.setattr(screen.app, "_write", written.append)
    monkeypatch.setattr(screen.app, "bell", lambda: written.append("bell"))
    desk.set("app.bell", True)
    for name in "abc":
        await desk.propose("propose_new_file", path=str(shop / name), content="x")
        await screen.idle()
    assert written.count("bell") == 1 and written[-1] == "\x1b]2;(3) sfiles\x07"
