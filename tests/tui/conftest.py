import asyncio
from types import SimpleNamespace

import pytest

from tests.rig import write
from tests.tui.driver import opened_screen

CART = "def total(items):\n    return sum(items)\n"


@pytest.fixture(autouse=True)
def no_bugs(request, caplog):
    yield
    bugs = [record for record in caplog.get_records("call") if record.exc_info]
    assert not bugs or "bug" in request.node.name, bugs[0].exc_text


@pytest.fixture
async def cue():
    """A child that runs `cue.code` stops there until the test closes `await cue.reached()`."""
    arrivals = asyncio.Queue()
    async with await asyncio.start_server(
        lambda _, writer: arrivals.put_nowait(writer), "127.0.0.1", 0
    ) as server:
        address = server.sockets[0].getsockname()

        async def reached():
            return await asyncio.wait_for(arrivals.get(), 30)

        code = f"with __import__('socket').create_connection({address}) as cue: cue.recv(1)"
        yield SimpleNamespace(code=code, reached=reached)
        while not arrivals.empty():
            arrivals.get_nowait().close()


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
