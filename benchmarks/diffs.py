"""A 5,000-line diff on screen, beside Textual's `Static` holding Rich's `Syntax`."""

import asyncio
import gc
import time
from pathlib import Path

from rich.syntax import Syntax
from textual.app import App
from textual.containers import VerticalScroll
from textual.widgets import Static

from benchmarks.measure import percentile, print_table, scratch_home, show_seconds, verdict
from sfiles.actions import lifecycle
from sfiles.actions.context import Context
from sfiles.actions.user import deciding, folders
from sfiles.base.locations import DataFolder
from sfiles.server.dispatch import call_tool
from sfiles.tui.app import SfilesApp
from sfiles.tui.drawing.review import ReviewPage

LINES = 5000
ROUNDS = 5
SIZE = (120, 40)


def source(name: str) -> str:
    """Half the diff's lines. Every one of them holds `name`, and so differs."""
    function = 'def {0}_{1}(items, rate={1}):\n    return sum(i.{0} * rate for i in items), "{0}"\n'
    return "".join(function.format(name, number) for number in range(LINES // 4))


async def painted(app: App[None]) -> None:
    app.call_after_refresh((done := asyncio.Event()).set)
    await done.wait()


async def ours(ctx: Context, file: Path) -> tuple[float, float]:
    """From the proposal's arrival, to its diff on screen and then to its colours."""
    before, after, arrivals = source("price"), source("cost"), []
    file.write_bytes(before.encode())
    app = SfilesApp(ctx)
    async with app.run_test(size=SIZE):
        await app.first_frame.wait()
        await call_tool(ctx, "read_file", {"path": str(file)})
        leave = ctx.events.subscribe(lambda event: arrivals.append(time.perf_counter()))
        gc.collect()  # or the peer's leavings are collected on this clock
        edit = {"path": str(file), "old_text": before, "new_text": after}
        reply = await call_tool(ctx, "propose_edit", edit)
        assert not reply.is_error, reply.text
        while not isinstance(page := app.pager.page, ReviewPage):
            await asyncio.sleep(0.001)
        await painted(app)
        shown = time.perf_counter()
        text = "".join(app.pager.render_line(y).text for y in range(10))
        assert len(page.span) >= LINES and "def price_0" in text, text
        while app.work.tasks:
            await asyncio.wait(app.work.tasks)
        await painted(app)
        coloured = time.perf_counter()
        leave()
    deciding.reject(ctx, ctx.queue.waiting[0].number)
    return shown - arrivals[0], coloured - arrivals[0]


async def stock() -> float:
    app: App[None] = App()
    async with app.run_test(size=SIZE):
        code = Syntax(source("price") + source("cost"), "python", line_numbers=True)
        began = time.perf_counter()
        await app.mount(VerticalScroll(Static(code)))
        await painted(app)
        return time.perf_counter() - began


async def measure(home: Path) -> None:
    (shop := home / "shop").mkdir()
    async with lifecycle.opened(DataFolder.find()) as ctx:
        folders.grant(ctx, shop)
        rounds = [(*await ours(ctx, shop / "big.py"), await stock()) for _ in range(ROUNDS)]
    shown, coloured, peer = (percentile(column, 50) for column in zip(*rounds, strict=True))
    print_table(
        f"A {LINES:,}-line diff, median of {ROUNDS}",
        ["", "Time", "Target", "Result"],
        [
            ["On screen", show_seconds(shown), "100 ms", verdict(shown <= 0.1)],
            ["With syntax colours", show_seconds(coloured), "", ""],
            [
                "`Static` with `Syntax`",
                show_seconds(peer),
                "20× as long",
                f"{peer / shown:.0f}×, {verdict(peer >= 20 * shown)}",
            ],
        ],
    )


def main() -> None:
    with scratch_home() as home:
        asyncio.run(measure(home))
