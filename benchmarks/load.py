"""`python -m benchmarks.load [CALLS]`: eight clients call the real app in a terminal, while keys
are pressed, a check floods and the indexer builds.

Every edit adds one line of its own, so the files show any change that was lost or doubled.
"""

import asyncio
import itertools
import json
import os
import random
import shutil
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from pathlib import Path

import psutil

from benchmarks.measure import percentile, print_table, scratch_home, show_seconds, verdict
from benchmarks.startup import drain, in_terminal
from benchmarks.tree import home_with
from sfiles.base import endpoint
from sfiles.base.locations import DataFolder
from sfiles.cli.shell import send
from tests.checks.projects import flooding, make_project
from tests.rig import SFILES, model_at, number_in, sfiles, write

CLIENTS = 8
KEYS = "aaaaaraau4125"
CALLS_A_FLOOD, CALLS_AN_INDEX_BUILD = 1000, 4000


class Load:
    def __init__(self, data: DataFolder, shop: Path) -> None:
        self.data, self.shop = data, shop
        self.lines: dict[int, str] = {}
        self.waits: list[float] = []
        self.counts: Counter[str] = Counter()
        self.memory: list[int] = []

    async def as_the_bridge(self, tool: str, **arguments: str) -> tuple[str, bool]:
        """The official client takes about as much CPU for a call as the app does."""
        params = {"name": tool, "arguments": arguments}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        answer = await asyncio.to_thread(endpoint.post, self.data, "model", body)
        return answer["result"]["content"][0]["text"], answer["result"]["isError"]

    async def client(self, name: int, calls: int) -> None:
        chance = random.Random(name)
        async with model_at(self.data) as model:
            reply = self.as_the_bridge if name else model.reply
            for step in range(calls):
                path, line = f"shop/notes/{chance.randrange(40)}.txt", f"line {name}-{step}"
                edit = {"path": path, "old_text": "THE END", "new_text": f"{line}\nTHE END"}
                tool, arguments = chance.choice(
                    [("read_file", {"path": path})] * 4
                    + [("propose_edit", edit)] * 2
                    + [("list_folder", {"path": "shop/notes"}), ("list_proposals", {})]
                    + [("find_files", {"query": "notes txt"}), ("read_file", {"path": "missing"})]
                    + [("search_in_files", {"text": "line 3-1", "folder": "shop"})]
                )
                began = time.perf_counter()
                text, refused = await reply(tool, **arguments)
                self.waits.append(time.perf_counter() - began)
                assert "hit a bug" not in text, text
                if tool == "propose_edit" and not refused:
                    assert self.lines.setdefault(number_in(text), line) == line

    async def flood(self) -> None:
        text, _ = await self.as_the_bridge("run_script", name="test")
        self.counts["Floods of 200,000 lines"] += "failed" in text

    async def every(self, calls: int, chore: Callable[[], Awaitable[object]]) -> None:
        """Paced by the calls, so that a busy machine is given no more to do."""
        for due in itertools.count(calls // 2, calls):
            while len(self.waits) < due:
                await asyncio.sleep(0.2)
            await chore()

    async def command(self, verb: str, **more: object) -> str:
        body = {"do": "orders", "orders": [{"verb": verb, "numbers": [], **more}], "cwd": "/"}
        return "".join((await asyncio.to_thread(send, self.data, body))["done"])

    async def run(self, pid: int, terminal: int, calls: int) -> None:
        keys = itertools.cycle(KEYS + "1")

        async def press() -> None:
            os.write(terminal, next(keys).encode())
            self.counts["Keys pressed"] += 1

        async def reindex() -> None:
            await self.command("reindex")
            self.counts["Index builds begun"] += 1

        async def weigh() -> None:
            self.memory.append(psutil.Process(pid).memory_info().rss)

        asyncio.get_running_loop().add_reader(terminal, os.read, terminal, 65536)
        timed = [(0.6, press), (1, weigh), (5, lambda: self.command("apply", all=True))]
        paced = [(CALLS_A_FLOOD, self.flood), (CALLS_AN_INDEX_BUILD, reindex)]
        async with asyncio.TaskGroup() as group:
            background = [group.create_task(_every(*chore)) for chore in timed]
            background += [group.create_task(self.every(*chore)) for chore in paced]
            await asyncio.gather(*(self.client(name, calls // CLIENTS) for name in range(CLIENTS)))
            for task in background:
                task.cancel()
        await asyncio.sleep(2)  # for the last key
        await self.command("apply", all=True)

    def report(self) -> None:
        status = json.loads(sfiles("status", "--json").stdout)
        wanted = Counter(self.lines[change["number"]] for change in status["applied"])
        found = Counter(
            line
            for file in (self.shop / "notes").iterdir()
            for line in file.read_text(encoding="utf-8").splitlines()[:-1]
        )
        size = len(self.memory) // 4
        quarters = [percentile(self.memory[n * size :][:size], 50) / 10**6 for n in range(4)]
        numbered = sorted(self.lines) == list(range(1, len(self.lines) + 1))
        log = (self.data / "changes.md").read_text(encoding="utf-8")
        rows = [
            ["Calls answered", len(self.waits)],
            [
                "Median, p99, longest",
                ", ".join(show_seconds(percentile(self.waits, p)) for p in (50, 99, 100)),
            ],
            *map(list, self.counts.items()),
            [
                "Proposed, in effect, undone",
                f"{len(self.lines)}, {wanted.total()}, {log.count(' undone:')}",
            ],
            ["Lost, doubled", f"{(wanted - found).total()}, {(found - wanted).total()}"],
            ["Memory by quarter, MB", ", ".join(f"{megabytes:.0f}" for megabytes in quarters)],
            ["Level: last within 2% of third", verdict(quarters[3] <= quarters[2] * 1.02)],
        ]
        print_table("Load", ["", "Result"], rows)
        assert found == wanted and numbered and not status["waiting"]
        assert " undone:" in log, "Only keys undo, so none of them acted."
        assert not (bugs := self.data / "sfiles.log").exists(), bugs.read_text(encoding="utf-8")


async def _every(seconds: float, chore: Callable[[], Awaitable[object]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        await chore()


def main(calls: int = 20_000) -> None:
    if sys.platform == "win32" or not shutil.which("make"):
        print("The load benchmark needs make and a POSIX pseudo-terminal.")
        return
    names = home_with(50_000)
    with scratch_home() as home:
        load = Load(DataFolder.find(), make_project(home / "shop", flooding(200_000)))
        for number in range(40):
            write(load.shop / "notes" / f"{number}.txt", "THE END\n")
        settings = f"app.key_seconds = 0.3\nindex.folders = [{json.dumps(str(names))}]"
        # The official client asks for the list again whenever it calls a tool that is not on it.
        write(load.data / "config.toml", f'{settings}\ntools.list = "all"')
        sfiles("grant", load.shop, "/files", "trust", load.shop)
        os.environ["TEXTUAL_FPS"] = "5"  # At 60, painting takes a quarter of the app's time.
        with in_terminal([*SFILES, "--port", "0"]) as (app, terminal):
            while not endpoint.running_url(load.data):
                drain(terminal, 0.1)
            asyncio.run(load.run(app.pid, terminal, calls))
            load.report()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
