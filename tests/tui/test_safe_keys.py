import asyncio
import string
import threading
from itertools import product

import pytest
from textual import events

from sfiles.actions import views
from sfiles.actions.requests import Request
from tests.rig import write
from tests.tui.conftest import CART
from tests.tui.driver import A_WHILE

SENTENCES = [
    "add a parser\n",
    "a\n",
    "quit it and/undo\n",
    "yes\n",
    "good, grant ~/code\n",
    "Rename it\n",
    "see /apply 1\n",
    "are",
    "area",
]


@pytest.fixture
async def two(desk, screen, cart, shop):
    """A second change, below the first."""
    await desk.propose("propose_new_file", path=str(shop / "new.txt"), content="x")
    await screen.see("#2 new")
    return shop / "new.txt"


def waiting(desk):
    return [proposal.number for proposal in desk.ctx.queue.waiting]


@pytest.mark.parametrize("gap", [0, 0.2, 0.45, 0.65])
async def test_typing_and_pastes_change_nothing(desk, screen, cart, home, gap):
    desk.ctx.requests.ask_for_folder(write(home / "tax" / "x", "").parent)
    await screen.see("y Grant")
    before = await desk.status()
    for sentence in SENTENCES + ["ja"] * (gap < 0.3):  # Any slower, it is moving down and applying.
        await screen.press("escape")
        for letter in sentence:
            await screen.play("enter" if letter == "\n" else letter, gap)
        await screen.play(A_WHILE)
        assert await desk.status() == before and screen.app.is_running, sentence
        if gap < 0.3:  # A slower first letter may move about or open a dialog.
            assert "Ignored" in screen.text and not screen.app.dialog, sentence
    screen.app.post_message(events.Paste("a"))
    await screen.see("Ignored a paste")
    assert await desk.status() == before and cart.read_bytes() == CART.encode()
    await screen.press("a")
    assert b"round" in cart.read_bytes()


@pytest.mark.parametrize("delay", [0.25, 0.5, 0.66])
async def test_a_held_key_changes_nothing(desk, screen, two, delay):
    await screen.press("a")
    before = await desk.status()
    for key, rate, repeats in product("aruq", (0.03, 0.5), (1, 4)):
        await screen.play(key, delay, *[key, rate] * repeats, A_WHILE)
        assert await desk.status() == before and "Ignored" in screen.text, (key, rate, repeats)
    assert screen.app.is_running


@pytest.mark.parametrize(
    ("delay", "rate", "repeats"), [(0.75, 0.03, 2), (0.75, 0.5, 6), (1, 0.03, 2), (2, 0.5, 6)]
)
async def test_a_hold_that_repeats_later_acts_once_and_says_so(
    desk, screen, two, delay, rate, repeats
):
    await screen.play("a", delay, *["a", rate] * repeats, A_WHILE)
    assert waiting(desk) == [2] and "Applied #1" in screen.text and "Ignored" in screen.text


async def test_the_wait_is_a_setting(desk, screen, two):
    desk.set("app.key_seconds", 1.5)
    await screen.play("a", 1, "a", 0.03, "a", A_WHILE)
    assert waiting(desk) == [1, 2]
    desk.set("app.key_seconds", 0.3)
    await screen.play("a", 0.35)
    assert waiting(desk) == [2]
    await screen.press("?")
    assert "waits 0.3 s" in screen.prose


async def test_a_key_shows_at_once_what_it_will_do_and_can_be_cancelled(desk, screen, two):
    await screen.play("a")
    assert "Esc cancels" in screen.line_with("Apply #1…")
    await screen.play(0.6, "escape", A_WHILE)
    assert "Cancelled" in screen.text and waiting(desk) == [1, 2]
    await screen.play("a", 0.75)
    assert waiting(desk) == [2]
    await screen.play(0.25, "a", 0.75)
    assert not waiting(desk)


async def test_a_hasty_undo_cancels_and_never_reaches_an_earlier_change(desk, screen, two):
    await screen.press("a")
    await screen.play("a", 0.5, "u", A_WHILE)
    assert waiting(desk) == [2] and desk.ctx.queue.get(1).state == "applied"


async def test_a_pause_between_words_is_still_typing(screen, cart):
    await screen.type("is ")
    await screen.play(0.9, "a", A_WHILE)
    assert "Ignored" in screen.text and cart.read_bytes() == CART.encode()


async def test_typing_is_known_as_such_after_a_stall(screen, cart):
    await screen.play("a")
    typist = threading.Thread(target=screen.send, args="dd")
    typist.start()
    typist.join()
    await screen.play(A_WHILE)  # The key's time is over before the loop has seen what followed.
    assert "Ignored" in screen.text and cart.read_bytes() == CART.encode()


async def test_alt_and_a_letter_is_another_key_and_a_modifier_is_none(desk, screen, cart):
    await screen.play(events.Key("alt+a", "a"), A_WHILE)
    assert "Alt+A does nothing" in screen.text and waiting(desk) == [1]
    await screen.press("escape", "left_shift", "caps_lock")
    assert "does nothing" not in screen.text


async def test_every_character_reaches_a_field(desk, screen, cart):
    await screen.press("R")
    await screen.type(f"{string.punctuation}é漢\n")
    assert f"{string.punctuation}é漢" in await desk.call("list_proposals")


async def test_stray_clicks_change_nothing(desk, screen, two):
    place = screen.place_of("a Apply")
    await screen.pilot.click(offset=place, button=3)
    await screen.play(A_WHILE)
    screen.app.post_message(events.AppFocus())
    await screen.idle()
    await screen.pilot.click(offset=place)
    await screen.see("raised the window")
    assert waiting(desk) == [1, 2]
    await screen.click("a Apply")
    await screen.pilot.click(offset=place)
    await screen.idle()
    assert waiting(desk) == [2]


async def test_only_one_y_is_offered_at_a_time(desk, screen, cart):
    desk.ctx.requests.ask(Request("A guarded call"))
    await screen.see("y Allow")
    await screen.press("A")
    assert "y Yes" in screen.text and "y Allow" not in screen.text


async def test_the_footer_offers_no_undo_that_the_key_would_not_do(screen, two):
    await screen.press("a", "r", "5")
    assert "rejected" in screen.line_with("▸#2") and "Undo" not in screen.text


async def test_enter_never_applies(screen, cart):
    await screen.press("enter", "ctrl+p")
    await screen.type("apply the change\n")
    assert "Enter never applies" in screen.text and cart.read_bytes() == CART.encode()


async def test_a_key_on_its_way_ignores_arrivals(desk, screen, shop):
    for key, arrive in {
        "a": lambda: desk.propose("propose_new_file", path=str(shop / "new.txt"), content="x"),
        "y": lambda: asyncio.to_thread(desk.ctx.requests.ask, Request("A guarded call")),
    }.items():
        await screen.play(key)
        await arrive()
        await screen.idle()
        await screen.play(A_WHILE)
    assert not (shop / "new.txt").exists() and len(desk.ctx.requests) == 1


@pytest.mark.parametrize("move", [("down",), (0.4, "j")])
async def test_moving_on_after_a_key_does_not_move_its_aim(screen, two, move):
    await screen.play("a", *move, A_WHILE)
    assert "Applied #1" in screen.text and not two.exists()


async def test_a_change_that_slid_under_the_cursor_is_spared(desk, screen, two):
    await desk.do("reject 1")
    await screen.see("▸#2")
    assert "a Apply" in screen.text
    await screen.play(0.5, "a", A_WHILE)
    assert "changed just as you pressed" in screen.text and not two.exists()


async def test_so_is_a_folder(desk, screen, shop):
    for name in "ab":
        await desk.do(f'grant "{write(shop / name / "x", "").parent}" deny')
    await screen.press("3", "down")
    await desk.do(f'revoke "{shop / "a"}"')
    await screen.see("▸└ b")
    await screen.play("w", A_WHILE)
    assert "changed just as you pressed" in screen.text and "deny" in screen.line_with("└ b")


async def test_nothing_is_applied_before_its_preview_shows(desk, screen, shop, monkeypatch):
    go, preview = threading.Event(), views.preview
    monkeypatch.setattr(views, "preview", lambda *given: go.wait(30) and preview(*given))
    await desk.propose("propose_new_file", path=str(shop / "new.txt"), content="x")
    await screen.until(lambda: "▸#1" in screen.text)
    screen.send("a")
    await screen.painted()
    await screen.clock.advance(A_WHILE)
    await screen.until(lambda: "#1 is not on screen yet" in screen.text)
    go.set()
    await screen.see("whole change shown")
    assert not (shop / "new.txt").exists()


async def test_requests_show_on_every_pane_and_the_oldest_is_answered(desk, screen, home):
    tax = write(home / "tax" / "2023.txt", "").parent
    await desk.refused("list_folder", path=str(tax))
    desk.ctx.requests.ask(guarded := Request("web_search wants to send a query"))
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
