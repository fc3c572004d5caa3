"""Proposals to one file of 5,000 lines: ten times as many should cost ten times as much."""

import asyncio
import time
from collections.abc import Callable

from benchmarks.measure import print_table, scratch_home, show_seconds, verdict
from sfiles.base.locations import DataFolder
from tests.rig import opened_desk, write

LINES = 5000
COUNTS = (10, 100)
TARGET = 1.5  # the cost of each proposal among many, over that among few
Texts = Callable[[int], tuple[str, str]]
CASES: dict[str, Texts] = {
    "Each builds on the last": lambda step: (f"mark_{step} = 0", f"mark_{step + 1} = 0"),
    "Each on a line of its own": lambda step: (f"value_{step * 40} = ", f"other_{step * 40} = "),
}


def main() -> None:
    asyncio.run(_seconds(CASES["Each builds on the last"], 2))  # The first call imports.
    rows = []
    for name, texts in CASES.items():
        few, many = (asyncio.run(_seconds(texts, count)) for count in COUNTS)
        for work, short, long in zip(("propose", "apply as a task"), few, many, strict=True):
            ratio = long / short * COUNTS[0] / COUNTS[1]
            result = f"{ratio:.2f}×, {verdict(ratio <= TARGET)}"
            rows.append([f"{name}: {work}", show_seconds(short), show_seconds(long), result])
    header = ["CPU time", *map(str, COUNTS), f"Cost of each (target {TARGET}×)"]
    print_table("Many proposals to one file", header, rows)


async def _seconds(texts: Texts, count: int) -> tuple[float, float]:
    with scratch_home() as home:
        lines = "".join(f"value_{line} = {line}\n" for line in range(LINES))
        file = write(home / "shop" / "big.py", f"{lines}mark_0 = 0\n")
        async with opened_desk(DataFolder.find()) as desk:
            await desk.do(f"grant {file.parent}")
            await desk.call("read_file", path="big.py")
            began = time.process_time()
            for old, new in map(texts, range(count)):
                await desk.call("propose_edit", path="big.py", old_text=old, new_text=new)
            proposed = time.process_time()
            await desk.do("apply task 1")
            assert not desk.ctx.queue.waiting
            return proposed - began, time.process_time() - proposed
