"""The name index beside plocate, on made-up home folders of two sizes."""

import asyncio
import os
import random
import re
import shutil
import string
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.measure import (
    Timings,
    interleaved,
    loop_lags,
    percentile,
    print_table,
    ratio_row,
    scratch_home,
    show_seconds,
    verdict,
)
from benchmarks.tree import home_with
from sfiles.access.gate import Gate
from sfiles.access.rules import Rule
from sfiles.base.events import Events
from sfiles.base.locations import DataFolder
from sfiles.base.settings import Settings
from sfiles.index.names import NameIndex
from sfiles.index.storage import Storage
from sfiles.index.supervisor import start_indexer
from sfiles.index.sweeper import EVERY_SECONDS, IDLE_SHARE, PATIENCE_SECONDS
from sfiles.index.visibility import Visibility
from sfiles.index.walk import SETTLING_SECONDS

SIZES = (50_000, 500_000)
GRANTED_PROJECTS = 10
ROUNDS = 5
QUERIES = 300
TYPOS = 1000
IDLE_SECONDS = 15


def main() -> None:
    if not (shutil.which("plocate") and shutil.which("updatedb")):
        print("\nThe names benchmark was skipped: it needs plocate.")
        return
    for size in SIZES:
        with scratch_home(home_with(size)) as home:
            time.sleep(SETTLING_SECONDS)  # the index distrusts a tree that was only just made
            bench = Bench(home)
            rows = [*bench.builds(), *bench.queries(), bench.typos(), bench.memory(), bench.lag()]
            rows += bench.freshness()
            header = ["CPU time", "sfiles", "plocate", "Target", "Result"]
            print_table(f"Name index, {size:,} files in {bench.folders:,} folders", header, rows)


class Bench:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.data = DataFolder.find()
        self.data.create()
        self.gate = Gate(self.data)
        for project in sorted((home / "code").iterdir())[:GRANTED_PROJECTS]:
            self.gate.rules.put(Rule(project))
        settings = Settings()
        self.index = NameIndex(self.data, self.gate, lambda: settings, Events())
        self.database = self.data / "plocate.db"
        self.random = random.Random(2)
        listed = list(os.walk(home))
        self.folders = len(listed)
        self.files = sorted(f"{folder}/{name}" for folder, _, names in listed for name in names)

    def builds(self) -> Iterator[list[str]]:
        """Both are whole processes, start-up included."""
        storage, scope = Storage(str(self.data / "names")), Visibility(self.gate, Settings()).scope
        command = ["updatedb", "-l", "0", "-U", str(self.home), "-o", str(self.database)]
        command += ["--prunepaths=", "--prunefs=", "--prunenames=", "--prune-bind-mounts=no"]

        def ours(afresh: bool) -> None:
            if afresh:
                self.index.reindex()
            with start_indexer(storage, scope) as child:
                child.wait()
            assert storage.covers(scope)

        def theirs(afresh: bool) -> None:
            if afresh:
                self.database.unlink(missing_ok=True)
            subprocess.run(command, check=True)

        for what, afresh, target in (
            ("First build", True, 1.25),
            ("Refresh, no change", False, 0.25),
        ):
            rivals = {"ours": lambda a=afresh: ours(a), "theirs": lambda a=afresh: theirs(a)}
            medians = [percentile(times.cpu, 50) for times in interleaved(rivals, ROUNDS).values()]
            yield ratio_row(what, *medians, target)
        size = sum(part.stat().st_size for part in (self.data / "names").iterdir())
        yield [
            "Size",
            f"{size / 1e6:.1f} MB",
            f"{self.database.stat().st_size / 1e6:.1f} MB",
            "",
            "",
        ]

    def queries(self) -> Iterator[list[str]]:
        """Sweeps go on meanwhile, and count if they fall within a query."""
        ours, theirs = Timings(), Timings()
        self.index.find("warming up")
        for query in self.mixed_queries():
            command = ["plocate", "-d", str(self.database), "-i", "-b", "--", *query.split()]
            with theirs.timing():
                subprocess.run(command, stdout=subprocess.DEVNULL)
            with ours.timing():
                found = self.index.find(query)
            assert found.hits or query.endswith("qzx"), query
        for name, rank, target in ("median", 50, 0.5), ("p95", 95, 0.2):
            pair = percentile(ours.cpu, rank), percentile(theirs.cpu, rank)
            yield ratio_row(f"Answer, {name}", *pair, target)

    def freshness(self) -> Iterator[list[str]]:
        """With the usual grants, and then with the whole tree granted."""
        for what, grants in ("usual grants", []), ("all granted", sorted(self.home.iterdir())):
            for folder in grants:
                self.gate.rules.put(Rule(folder))
            self.index.find("warming up")
            time.sleep(PATIENCE_SECONDS + EVERY_SECONDS)
            idle, answer = Timings(), Timings()
            new = self.gate.rules.granted[-1].path / "justmade.txt"
            try:
                with idle.timing():
                    time.sleep(IDLE_SECONDS - 5)
                    new.touch()
                    time.sleep(5)
                with answer.timing():
                    found = [hit.path for hit in self.index.find(new.name).hits] == [new]
            finally:
                new.unlink()
            share = idle.cpu[0] / idle.wall[0]
            waited = show_seconds(answer.wall[0])
            yield [f"Idle sweeps, {what}", f"{share:.2%}", "", "0.3%", verdict(share <= IDLE_SHARE)]
            yield [f"A file made 5 s ago, {what} (wall)", waited, "", "found", verdict(found)]
        self.index.stop()

    def mixed_queries(self) -> list[str]:
        """Words, pairs, whole names, parts of words and globs. One in twenty matches nothing."""
        queries = []
        for number, (path, words) in enumerate(self._samples(QUERIES)):
            word = max(words, key=len)
            kinds = [word, word, " ".join(words[:2][::-1]), path.name, word[1:6], word[:3]]
            kinds[1] = f"{words[0]}*{path.suffix}" if number % 12 == 1 else words[0]
            queries.append(f"{word}qzx" if number % 20 == 0 else kinds[number % 6])
        return queries

    def typos(self) -> list[str]:
        """A name's words, one of them with a slip. Any file of that name counts as right."""
        right = 0
        for path, _ in self._samples(TYPOS):
            words = re.split("[ _]", path.stem)
            longest = max(range(len(words)), key=lambda number: len(words[number]))
            words[longest] = self._with_slip(words[longest])
            hits = self.index.find(" ".join(words), limit=3).hits
            right += any(hit.path.stem.lower() == path.stem.lower() for hit in hits)
        share = right / TYPOS
        return ["One typo: in the top three", f"{share:.1%}", "", "95%", verdict(share >= 0.95)]

    def memory(self) -> list[str]:
        command = [sys.executable, "-m", "benchmarks.names", *self.mixed_queries()]
        megabytes = int(subprocess.run(command, check=True, capture_output=True).stdout) / 1e6
        return ["The app's memory", f"{megabytes:.0f} MB", "", "150 MB", verdict(megabytes <= 150)]

    def lag(self) -> list[str]:
        """While a query arrives every quarter of a second."""

        def build() -> None:
            self.index.reindex()
            self.index.start()
            while self.index.progress().state == "building":
                self.index.find(self.random.choice(queries))
                time.sleep(0.25)
            self.index.stop()

        queries = self.mixed_queries()
        lag = percentile(asyncio.run(loop_lags(asyncio.to_thread(build))), 99)
        return [
            "Loop lag in a build, p99 (wall)",
            show_seconds(lag),
            "",
            "10 ms",
            verdict(lag <= 0.01),
        ]

    def _samples(self, count: int) -> Iterator[tuple[Path, list[str]]]:
        """Files whose names are made of words, one of five letters or more."""
        while count:
            path = Path(self.random.choice(self.files))
            words = re.findall("[A-Za-z][a-z]+", path.stem)
            if re.fullmatch("[A-Za-z][A-Za-z _]*", path.stem) and re.search("[a-z]{5}", path.stem):
                count -= 1
                yield path, words

    def _with_slip(self, word: str) -> str:
        at, letter = (
            self.random.randrange(len(word) - 1),
            self.random.choice(string.ascii_lowercase),
        )
        before, this, following, after = word[:at], word[at], word[at + 1], word[at + 2 :]
        middles = [following, following + this, letter + following, letter + this + following]
        slipped = before + self.random.choice(middles) + after
        return slipped if slipped.lower() != word.lower() else self._with_slip(word)


def _print_memory(queries: list[str]) -> None:
    """In a process of its own that holds the app's large libraries and the open index."""
    import mcp.server.lowlevel  # noqa: F401
    import textual.app  # noqa: F401
    import uvicorn  # noqa: F401

    data, settings = DataFolder.find(), Settings()
    index = NameIndex(data, Gate(data), lambda: settings, Events())
    for query in queries:
        index.find(query)
    print(psutil.Process().memory_info().rss)


if __name__ == "__main__":
    _print_memory(sys.argv[1:])
