"""A million lines of output into the open Checks pane, while a client goes on calling tools."""

import asyncio
import sys
import time
from pathlib import Path

import psutil

from benchmarks.measure import (
    loop_lags,
    percentile,
    print_table,
    scratch_home,
    show_seconds,
    verdict,
)
from sfiles.actions import lifecycle
from sfiles.actions.context import Context
from sfiles.actions.user import folders
from sfiles.base import endpoint
from sfiles.base.display import show_size
from sfiles.base.locations import DataFolder
from sfiles.checks.commands import Command
from sfiles.cli import hosting
from sfiles.tui.app import SfilesApp

LINES = 1_000_000
FLOOD = f"""
for number in range({LINES}):
    print(f"tests/test_cart.py::test_total[{{number}}] \\033[32mPASSED\\033[0m")
"""


async def call(ctx: Context, shop: Path) -> float:
    params = {"name": "list_folder", "arguments": {"path": str(shop)}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    began = time.perf_counter()
    answer = await asyncio.to_thread(endpoint.post, ctx.data, "model", message)
    assert not answer["result"].get("isError"), answer
    return time.perf_counter() - began


async def measure(shop: Path) -> None:
    calls: list[float] = []
    sizes: list[int] = []

    async def flood() -> None:
        command = Command("flood", shop, (sys.executable, "-c", FLOOD), "flood")
        run = await asyncio.to_thread(ctx.launcher.start, command)
        while not await ctx.runner.wait(run, 0.1):
            calls.append(await call(ctx, shop))
            sizes.append(psutil.Process().memory_info().rss)
        assert (run.outcome, run.lines) == ("passed", LINES), run.summary()

    async with lifecycle.opened(DataFolder.find()) as ctx:
        folders.grant(ctx, shop)
        app = SfilesApp(ctx)
        async with app.run_test(size=(120, 40)) as pilot, hosting.serving(ctx, 0):
            await call(ctx, shop)
            await pilot.press("2")
            before, began = psutil.Process().memory_info().rss, time.perf_counter()
            lag = percentile(await loop_lags(flood()), 99)
            took = time.perf_counter() - began
            await pilot.pause()
            assert app.pager.shown.stop == LINES
            held = len(app.pager.page.span)
    half = max(sizes[: len(sizes) // 2 + 1])
    print_table(
        f"{LINES:,} coloured lines in the Checks pane",
        ["", "sfiles", "Target", "Result"],
        [
            ["Whole run", show_seconds(took), "", ""],
            ["Loop lag, p99", show_seconds(lag), "50 ms", verdict(lag < 0.05)],
            [
                f"Tool call meanwhile, median of {len(calls)}",
                show_seconds(percentile(calls, 50)),
                "",
                "",
            ],
            ["Lines held at the end", f"{held:,}", "", ""],
            ["Memory gained by half way", show_size(half - before), "", ""],
            ["Memory gained by the end", show_size(max(sizes) - before), "", ""],
        ],
    )


def main() -> None:
    with scratch_home() as home:
        (shop := home / "shop").mkdir()
        asyncio.run(measure(shop))
