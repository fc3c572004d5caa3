import asyncio
import threading
import time

from textual import events

from sfiles.actions import requests, views
from sfiles.actions.context import Request
from tests.rig import write
from tests.tui.conftest import CART

SENTENCES = [
    "add a parser\n",
    "a\n",
    "quit it and/undo\n",
    "yes\n",
    "good, grant ~/code\n",
    "Rename it\n",
    "see /apply 1\n",
    "ja",
    "a" * 30,
    "q" * 30,
]


async def test_typing_pastes_and_held_keys_change_nothing(
    desk, screen, cart, home, real_pace, monkeypatch
):
    requests.ask_for_folder(desk.ctx, write(home / "tax" / "x", "").parent)
    await screen.see("y Grant")
    monkeypatch.setattr("sfiles.tui.keyboard.TYPING_SECONDS", 0.3)
    for sentence in SENTENCES:
        await screen.until(lambda: screen.app.keyboard.is_quiet)
        await screen.type(sentence)
        assert "Ignored" in screen.text and not screen.app.dialog, sentence
    screen.app.post_message(events.Paste("a"))
    await screen.see("Ignored a paste")
    status = await desk.status()
    assert [len(status[name]) for name in ("waiting", "folders", "requests")] == [1, 1, 1]
    assert screen.app.is_running and cart.read_bytes() == CART.encode()
    await screen.press("a")
    assert b"round" in cart.read_bytes()


async def test_a_pause_between_words_is_still_typing(screen, cart, real_pace):
    await screen.type("is ")
    late = events.Key("a", "a")
    late.time += 0.5
    screen.app.messages.clear()
    screen.app.post_message(late)
    await screen.see("Ignored")
    assert cart.read_bytes() == CART.encode()


async def test_typing_is_known_as_such_after_a_stall(screen, cart, real_pace):
    screen.send("a")
    await screen.until(lambda: screen.app.keyboard.is_holding)
    typist = threading.Thread(target=screen.send, args="dd")
    typist.start()
    typist.join()
    time.sleep(0.4)  # The loop is held up until the key's time is over.
    await screen.see("Ignored")
    assert cart.read_bytes() == CART.encode()


async def test_enter_never_applies(screen, cart):
    await screen.press("enter", "ctrl+p")
    await screen.type("apply the change\n")
    assert "Enter never applies" in screen.text and cart.read_bytes() == CART.encode()


async def test_a_key_on_its_way_ignores_arrivals(desk, screen, shop, real_pace):
    for key, arrive in {
        "a": lambda: desk.propose("propose_new_file", path=str(shop / "new.txt"), content="x"),
        "y": lambda: asyncio.to_thread(requests.ask, desk.ctx, Request("A guarded call")),
    }.items():
        await screen.until(lambda: screen.app.keyboard.is_quiet)
        screen.send(key)
        await screen.until(lambda: screen.app.keyboard.is_holding)
        await arrive()
        await screen.idle()
    assert not (shop / "new.txt").exists() and len(desk.ctx.requests) == 1


async def test_an_arrow_after_a_key_does_not_move_its_aim(desk, screen, cart, shop, real_pace):
    await desk.propose("propose_new_file", path=str(shop / "new.txt"), content="x")
    await screen.see("#2 new")
    assert "▸#1" in screen.text
    screen.send("a", "down")
    await screen.see("Applied #1")
    assert not (shop / "new.txt").exists()


async def test_a_change_that_slid_under_the_cursor_is_spared(desk, screen, cart, shop, monkeypatch):
    monkeypatch.setattr("sfiles.tui.keyboard.STEADY_SECONDS", 60)
    await desk.propose("propose_new_file", path=str(shop / "new.txt"), content="x")
    await desk.do("reject 1")
    await screen.see("▸#2")
    await screen.press("a")
    assert "changed just as you pressed" in screen.text and not (shop / "new.txt").exists()


async def test_nothing_is_applied_before_its_preview_shows(desk, screen, shop, monkeypatch):
    go, preview = threading.Event(), views.preview
    monkeypatch.setattr(views, "preview", lambda *given: go.wait(30) and preview(*given))
    await desk.propose("propose_new_file", path=str(shop / "new.txt"), content="x")
    await screen.until(lambda: "▸#1" in screen.text)
    screen.send("a")
    await screen.until(lambda: "#1 is not on screen yet" in screen.text)
    go.set()
    await screen.see("whole change shown")
    assert not (shop / "new.txt").exists()


async def test_requests_show_on_every_pane_and_the_oldest_is_answered(desk, screen, home):
    tax = write(home / "tax" / "2023.txt", "").parent
    await desk.refused("list_folder", path=str(tax))
    requests.ask(desk.ctx, guarded := Request("web_search wants to send a query"))
    for pane in "12345":
        await screen.press(pane)
        assert "asks for ~/tax" in screen.line_with("+1 more") and not screen.app.dialog
    await screen.press("y")
    assert "2023.txt" in await desk.call("list_folder", path=str(tax))
    assert "y Allow" in screen.line_with("web_search")
    await screen.press("n")
    assert guarded.answer.result(0) is False


async def test_a_key_that_does_nothing_says_why(screen):
    for key, reason in {
        "a": "Nothing is waiting",
        "u": "nothing to undo",
        "t": "3 Folders",
    }.items():
        await screen.press(key)
        assert reason in screen.text
    await screen.press("q")
    await screen.until(lambda: not screen.app.is_running)
