import sys
from pathlib import Path

import pytest

from sfiles.actions import views
from sfiles.actions.user import opening
from sfiles.base.refusal import Refusal
from tests.forms.making import sample_form
from tests.rig import tree_of, write

WHY = "Say [b]sum[/b]"
TEXT = "total = 1\n" + "pass\n" * 9


@pytest.fixture
async def task(desk, screen, shop):
    """Three edits with one reason, which arrived while the screen was open."""
    for name in "abc":
        await desk.edit(write(shop / f"{name}.py", TEXT), "total", "amount", why=WHY)
        await screen.idle()
    await screen.see("Task 1: 3 files, +3 -3")


def renamed(shop):
    return "".join(file.stem for file in sorted(shop.glob("*.py")) if "amount" in file.read_text())


async def test_one_key_applies_a_task_and_one_undoes_it(desk, screen, shop, task):
    assert f"▸Task 1 “{WHY}”" in screen.text and f"The model says: “{WHY}”" in screen.text
    await screen.press("}", "}")
    assert "c.py, file 3 of 3" in screen.text and "a Apply task 1" in screen.text
    await screen.press("a")
    assert renamed(shop) == "abc" and "u Undo task 1" in screen.text
    await screen.press("u")
    assert renamed(shop) == ""
    await screen.press("5", "b", "1", "down", "a")
    assert renamed(shop) == "a" and "▸├ #2" in screen.text
    await screen.press("t", "r")
    assert renamed(shop) == "a" and not desk.ctx.queue.waiting


async def test_a_stale_part_is_named_and_holds_back_the_rest(screen, shop, task):
    write(shop / "b.py", "mine\n")
    await screen.press("a")
    assert "#2 stale" in screen.line_with("▸Task 1") and "#2 b.py: Stale" in screen.text
    await screen.press("A", "y")
    assert renamed(shop) == ""
    await screen.press("}", "X", "a")
    assert renamed(shop) == "ac"


async def test_a_part_that_arrives_late_is_never_applied_unseen(desk, screen, shop, task):
    await screen.play(5, "a")
    await desk.edit(write(shop / "d.py", TEXT), "total", "amount", why=WHY)
    await screen.play(5)
    assert renamed(shop) == "abc"


async def test_files_are_left_out_of_one_proposal_and_the_place_is_kept(desk, screen, shop):
    for name in "abcde":
        write(shop / f"{name}.py", TEXT)
    await desk.call("search_in_files", text="total")
    await desk.edit(shop, "total", "amount", replace_all=True)
    await screen.press("}", "X", "X")
    assert "d.py, file 2 of 3" in screen.text
    await screen.press("a")
    assert renamed(shop) == "ade"


async def test_overlaps_show_before_applying_and_when_undoing(desk, screen, shop, cart):
    await desk.edit(cart, "return sum(items)", "return max(items)")
    await screen.see("overlaps #2")
    await screen.press("a")
    write(cart, cart.read_text().replace("2)", "3)"))
    await screen.press("u")
    assert "+    return round(sum(items), 2)" in screen.text
    assert "+    return round(sum(items), 3)" in screen.text and "3)" in cart.read_text()


async def test_a_move_shows_both_of_its_ends_in_full(desk, screen, shop):
    desk.set("tools.reorganize", True)
    name = f"{'statement-' * 8}.txt"
    await desk.propose(
        "propose_move", source=str(write(shop / name, "")), destination=f"{shop}/tax"
    )
    await screen.see("Move 1 item")
    page = screen.prose.partition("Move 1 item")[2].replace(" ", "")
    assert f"~/code/shop/{name}→~/code/shop/tax/{name}" in page


async def test_history_never_holds_half_of_a_task(desk, shop):
    for why, names in (("first", "abc"), ("second", "def")):
        for name in names:
            await desk.edit(write(shop / name, TEXT), "total", "amount", why=why)
    await desk.do("apply task 1 /files apply task 2")
    for most, sizes in ((1, [3]), (4, [3, 3])):
        assert list(map(len, views.decisions(desk.ctx, most))) == sizes


async def test_o_opens_text_in_the_editor(screen, cart, home, monkeypatch):
    editor = write(home / "editor.py", "import sys; open(sys.argv[1], 'a').write('# mine')")
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{editor}"')
    await screen.press("o")
    assert cart.read_text().endswith("sum(items)\n# mine")


async def test_a_viewer_gets_a_forms_picture_and_never_a_script(desk, shop, monkeypatch):
    monkeypatch.setattr(opening, "_view", (viewed := []).append)
    monkeypatch.setenv("VISUAL", sys.executable)
    form, script = write(shop / "card.pdf", sample_form()), write(shop / "go.bat", "a\n")
    before = tree_of(shop)
    await desk.call("read_form", path=str(form))
    fill = await desk.propose("fill_form", path=str(form), answers="1: Zoë")
    opening.open_file(desk.ctx, fill, desk.ctx.queue.get(fill).path)
    opened = opening.open_file(desk.ctx, await desk.edit(script, "a", "b"), script)
    assert Path(opened.editor[-1]) == script and tree_of(shop) == before
    assert [file.read_bytes()[:4] for file in viewed] == [b"\x89PNG"]
    new = await desk.propose("propose_new_file", path=str(shop / "new.bat"), content="a\n")
    with pytest.raises(Refusal, match="There is no file"):
        opening.open_file(desk.ctx, new, shop / "new.bat")
