"""Start-up and `status` with 10,000 changes in the history, beside the same with none."""

import asyncio
import subprocess
from functools import partial
from pathlib import Path

from benchmarks.measure import interleaved, percentile, print_table, ratio_row, scratch_home
from sfiles.base.locations import DataFolder
from tests.rig import SFILES, Served, environment_for, opened_desk, write

CHANGES = 10_000


def main() -> None:
    with scratch_home() as home:
        folders = {count: DataFolder(home.parent / f"data-{count}") for count in (CHANGES, 0)}
        for count, data in folders.items():
            asyncio.run(_make_history(data, home / "shop", count))
        works = {
            "Start-up, until the server listens": lambda data: Served(data).stop(),
            "`status`": partial(_command, ["status"]),
            "`status --json`": partial(_command, ["status", "--json"]),
        }
        rows = []
        for name, work in works.items():
            timings = interleaved({str(n): partial(work, d) for n, d in folders.items()}, rounds=7)
            rows.append(ratio_row(name, *(percentile(t.wall, 50) for t in timings.values()), 1.5))
    print_table("A long history", ["", f"{CHANGES:,} changes", "None", "Target", "Result"], rows)


def _command(words: list[str], data: DataFolder) -> None:
    subprocess.run([*SFILES, *words], env=environment_for(data), check=True, capture_output=True)


async def _make_history(data: DataFolder, shop: Path, count: int) -> None:
    file = write(shop / "counter.txt", "value = <0>\n")
    async with opened_desk(data) as desk:
        desk.ctx.store.rows("PRAGMA synchronous = OFF")
        await desk.do(f"grant {shop}")
        for step in range(count):
            await desk.do(f"apply {await desk.edit(file, f'<{step}>', f'<{step + 1}>')}")
            await desk.call("list_folder", path="shop")
