"""Timing and reporting, shared by every benchmark."""

import asyncio
import math
import os
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch


@dataclass
class Timings:
    """Seconds for each run. CPU time is the steadier of the two on a busy machine."""

    wall: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)

    @contextmanager
    def timing(self) -> Iterator[None]:
        wall, cpu = time.perf_counter(), cpu_time()
        yield
        self.cpu.append(cpu_time() - cpu)
        self.wall.append(time.perf_counter() - wall)


def cpu_time() -> float:
    """Of this process and, except on Windows, of the children that it has waited for."""
    seconds = time.process_time()
    if sys.platform != "win32":
        import resource

        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds += children.ru_utime + children.ru_stime
    return seconds


def interleaved(rivals: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, Timings]:
    """The rivals take turns, and swap order each round, so that noise falls on all alike."""
    timings = {name: Timings() for name in rivals}
    for turn in range(rounds):
        for name in reversed(list(rivals)) if turn % 2 else rivals:
            with timings[name].timing():
                rivals[name]()
    return timings


def percentile(values: Iterable[float], rank: float) -> float:
    """By nearest rank, so always a value that was measured. 50 is the median."""
    ordered = sorted(values)
    return ordered[max(0, math.ceil(len(ordered) * rank / 100) - 1)]


async def loop_lags(work: Awaitable[object], tick: float = 0.005) -> list[float]:
    """How many seconds late the event loop woke from each short sleep while `work` ran."""
    task = asyncio.ensure_future(work)
    lags = []
    while not task.done():
        due = time.perf_counter() + tick
        await asyncio.sleep(tick)
        lags.append(max(0.0, time.perf_counter() - due))
    task.result()
    return lags


@contextmanager
def scratch_home(home: Path | None = None) -> Iterator[Path]:
    """Points the home and data folders away from the real ones, and yields the home."""
    with tempfile.TemporaryDirectory(prefix="sfiles-bench-", ignore_cleanup_errors=True) as name:
        scratch = Path(os.path.realpath(name))
        home = home or scratch / "home"
        home.mkdir(exist_ok=True)
        places = {"HOME": home, "USERPROFILE": home, "SFILES_HOME": scratch / "data"}
        with patch.dict(os.environ, {key: str(place) for key, place in places.items()}):
            yield home


def show_seconds(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1000:.{0 if seconds >= 0.1 else 1}f} ms"


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def ratio_row(what: str, ours: float, peer: float, target: float) -> list[str]:
    """For a table with the columns: what, sfiles, peer, target, result."""
    result = f"{ours / peer:.2f}×, {verdict(ours <= peer * target)}"
    return [what, show_seconds(ours), show_seconds(peer), f"{target}×", result]


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, ready for docs/performance.md."""
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    print(f"\n{title}\n")
    for line in lines:
        print("|", " | ".join(map(str.ljust, line, widths)), "|", flush=True)
