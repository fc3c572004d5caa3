import asyncio
import sys
from functools import partial

import pytest

from sfiles.actions import lifecycle
from sfiles.actions.user import deciding
from sfiles.cli import hosting
from tests.rig import model_at, write
from tests.server.test_clients import SDKS, text_of, typescript
from tests.tui.conftest import CART
from tests.tui.driver import A_WHILE, opened_screen

LINES = "".join(f"line {number}\n" for number in range(1, 41))


async def test_the_official_client_proposes_and_keys_apply_and_undo(data, gate, shop):
    cart = write(shop / "cart.py", CART)
    async with (
        lifecycle.opened(data) as ctx,
        opened_screen(ctx, real_time=True) as screen,
        hosting.serving(ctx, 0),
        model_at(data) as model,
    ):
        assert "return sum(items)" in await model.call("read_file", path=str(cart))
        await model.call("propose_edit", path=str(cart), old_text="sum(", new_text="max(")
        await screen.see("2 + return max(items)")
        assert "2 - return sum(items)" in screen.prose and "MCP client" in screen.text
        assert cart.read_bytes() == CART.encode()
        screen.send("a")
        await screen.see("Applied #1")
        assert cart.read_bytes() == CART.replace("sum", "max").encode()
        assert "Send a chat message" not in screen.text
        screen.send("u")
        await screen.see("Undid #1")
        assert cart.read_bytes() == CART.encode()
        assert "#1 was undone" in await model.call("list_proposals")


@pytest.mark.parametrize("sdk", SDKS)
async def test_the_typescript_client_does_the_same_through_the_bridge(data, gate, shop, sdk):
    """It starts before the app, and carries on after a restart."""
    before, after = "größe 日本\r\n".encode(), "größe 😀\r\n".encode()
    file = write(shop / "a.txt", before)
    with typescript(sdk) as ask:
        call = partial(asyncio.to_thread, text_of, ask)
        for number in (1, 2):
            assert "not running, so nothing was done" in await call("list_folder")
            async with (
                lifecycle.opened(data) as ctx,
                opened_screen(ctx) as screen,
                hosting.serving(ctx, 0),
            ):
                assert "1|größe 日本" in await call("read_file", path="a.txt")
                reply = await call("propose_edit", path="a.txt", old_text="日本", new_text="😀")
                await screen.see("1 + größe 😀")
                assert f"Proposal #{number}" in reply and "1 - größe 日本" in screen.prose
                assert file.read_bytes() == before
                await screen.press("a")
                assert file.read_bytes() == after
                await screen.press("u")
                assert file.read_bytes() == before
                assert f"#{number} was undone" in await call("list_proposals")


async def test_the_next_step_shows_until_it_is_done(desk, screen, shop):
    assert "sfiles connect" in screen.text and "Press g" not in screen.text
    await desk.do(f"revoke {shop}")
    await screen.see("Press g")


async def test_a_waiting_call_needs_no_chat_message(desk, screen, cart):
    waiting = asyncio.create_task(desk.call("list_proposals", wait=True))
    await screen.see("is waiting for you")
    await screen.press("r")
    assert "#1 was rejected" in await waiting
    await screen.idle()
    assert "Send a chat message" not in screen.text and cart.read_bytes() == CART.encode()


async def test_a_rejection_carries_its_note(desk, screen, cart):
    desk.ctx.connection.client = "LM Studio"
    await screen.press("R")
    screen.send(*"keep thx", "backspace", *"e name", "enter")
    await screen.see("Rejected #1")
    assert "Send a chat message" in screen.text
    assert "#1 was rejected: keep the name" in await desk.call("list_proposals")
    await screen.until(lambda: "Send a chat message" not in screen.text)


async def test_an_outside_edit_shows_as_stale_with_no_key(screen, cart):
    write(cart, "something else\n")
    await screen.see("Stale:")
    assert "stale" in screen.line_with("▸")
    await screen.press("a")
    assert "#1 is stale" in screen.prose and cart.read_bytes() == b"something else\n"


async def test_apply_all_asks_and_takes_only_the_numbers_shown(desk, screen, cart, shop):
    await desk.propose("propose_new_file", path=str(shop / "two.txt"), content="2\n")
    await screen.press("A", "A", "enter")
    assert "Apply #1, #2?" in screen.text and not (shop / "two.txt").exists()
    await desk.propose("propose_new_file", path=str(shop / "late.txt"), content="3\n")
    await screen.press("y")
    assert (shop / "two.txt").exists() and b"round" in cart.read_bytes()
    assert not (shop / "late.txt").exists()


async def test_history_undoes_any_change_and_brings_it_back(desk, screen, cart, shop):
    await desk.propose("propose_new_file", path=str(shop / "two.txt"), content="2\n")
    await screen.press("a", "a", "5", "down")
    assert "round(sum(items), 2)" in screen.text
    await screen.press("u")
    assert cart.read_bytes() == CART.encode() and (shop / "two.txt").exists()
    assert "undone" in screen.line_with("▸#1")
    await screen.press("b", "1")
    assert "▸#1" in screen.text and "Waiting 1" in screen.text


async def test_the_marked_hunk_can_be_left_out(desk, screen, shop):
    file = write(shop / "list.txt", LINES)
    changed = LINES.replace("line 2\n", "two\n").replace("line 38\n", "thirty-eight\n")
    await desk.edit(file, LINES, changed)
    await screen.see("▸ hunk 1 of 2")
    await screen.press("]")
    assert "▸ hunk 2 of 2" in screen.text
    await screen.press("x", "a")
    assert file.read_bytes() == LINES.replace("line 2\n", "two\n").encode()


async def test_a_long_diff_names_its_marked_hunk_and_an_empty_file_says_so(desk, screen, shop):
    changed = LINES.replace("line 1", "row 1").replace("line 40", "forty")
    await desk.edit(write(shop / "list.txt", LINES), LINES, changed)
    await desk.propose("propose_new_file", path=str(shop / "empty.txt"), content="")
    await screen.press("]", "pagedown")
    assert "▸ hunk" not in screen.text and "hunk 2 of 3, ↓" in screen.text
    await screen.press("down")
    assert "The file is empty." in screen.text


async def test_the_editors_text_replaces_the_proposal(desk, screen, cart, home, cue, monkeypatch):
    editor = write(
        home / "editor.py",
        f"import pathlib, sys\n{cue.code}\n"
        "file = pathlib.Path(sys.argv[1])\n"
        "file.write_bytes(file.read_bytes().replace(b', 2', b', 3'))\n",
    )
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{editor}"')
    await screen.play("e")
    await screen.clock.advance(A_WHILE)
    editing = await cue.reached()
    assert "#1" in await desk.call("list_proposals")
    editing.close()
    await screen.see("Your version of #1 waits as #2")
    await screen.press("a")
    assert b"round(sum(items), 3)" in cart.read_bytes()


async def test_a_bug_is_logged_and_shown_and_the_app_stays_up(screen, cart, monkeypatch, caplog):
    monkeypatch.setattr(deciding, "reject", lambda *_, **__: 1 / 0)
    await screen.press("r")
    assert "hit a bug" in screen.text and "ZeroDivisionError" in caplog.text
    await screen.press("a")
    assert b"round" in cart.read_bytes()
