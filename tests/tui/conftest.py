import asyncio

import pytest

from sfiles.tui import keyboard
from tests.rig import write
from tests.tui.driver import opened_screen

CART = "def total(items):\n    return sum(items)\n"


@pytest.fixture(autouse=True)
def quick_keys(request, monkeypatch, caplog):
    """Only tests that ask for `real_pace` wait as long as a person's keys do."""
    if "real_pace" not in request.fixturenames:
        for name in ("ALONE_SECONDS", "TYPING_SECONDS", "STEADY_SECONDS"):
            monkeypatch.setattr(keyboard, name, 0)
    yield
    bugs = [record for record in caplog.get_records("call") if record.exc_info]
    assert not bugs or "bug" in request.node.name, bugs[0].exc_text


@pytest.fixture
def real_pace():
    pass


@pytest.fixture
async def screen(desk):
    """Textual's context variables must be set and reset in one task, so the app gets its own."""
    opened, done = asyncio.Future(), asyncio.Event()

    async def keep_open():
        async with opened_screen(desk.ctx) as screen:
            opened.set_result(screen)
            await done.wait()

    task = asyncio.create_task(keep_open())
    await asyncio.wait([opened, task], return_when=asyncio.FIRST_COMPLETED)
    yield opened.result() if opened.done() else task.result()
    done.set()
    await task


@pytest.fixture
async def cart(desk, screen, shop):
    """A file with one edit waiting, and on screen."""
    cart = write(shop / "cart.py", CART)
    await desk.edit(cart, "sum(items)", "round(sum(items), 2)")
    await screen.see("round(sum(items), 2)")
    return cart
