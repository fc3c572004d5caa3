"""Reading and searching a library of documents beside Recoll, with the app's screen open.

`python -m benchmarks.document_search 0.2` runs it on a fifth of the files.
"""

import asyncio
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path

import psutil

from benchmarks.library import RARE_PHRASE, RARE_WORD, library
from benchmarks.measure import (
    Timings,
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
from sfiles.base.display import show_size
from sfiles.base.locations import DataFolder
from sfiles.server.dispatch import call_tool
from sfiles.tui.app import SfilesApp

ROUNDS = 11
LONGEST_LAG = 0.05
# Our tool and its argument, and the same for recollq.
QUERIES = {
    "A rare word": ("search_in_files", RARE_WORD, RARE_WORD),
    "A phrase of common words": ("search_in_files", RARE_PHRASE, f'"{RARE_PHRASE}"'),
    "A word in every file": ("search_in_files", "return", "return"),
    "Several words, ranked": ("search", f"{RARE_WORD} socket", f"{RARE_WORD} OR socket"),
}


@dataclass
class Figures:
    """Timings by what was done."""

    ours: dict[str, Timings] = field(default_factory=dict)
    recoll: dict[str, Timings] = field(default_factory=dict)
    store: int = 0
    recoll_store: int = 0
    memory: int = 0
    lags: list[float] = field(default_factory=list)


def main(share: float = 1) -> None:
    if not shutil.which("recollindex"):
        print("Recoll is not installed, so document search is not measured.")
        return
    tenth, whole = (_in_a_fresh_process(library(size)) for size in (share / 10, share))
    rows = [_row(what, whole.ours[what], whole.recoll[what]) for what in whole.ours]
    sizes = show_size(whole.store), show_size(whole.recoll_store)
    smaller = verdict(whole.store < whole.recoll_store)
    rows.append(["Store", *sizes, f"{whole.store / whole.recoll_store:.2f}×, {smaller}"])
    for name, rank in (("p99", 99), ("longest", 100)):
        lag = percentile(whole.lags, rank)
        rows.append([f"Screen's lag, {name}", show_seconds(lag), "", verdict(lag < LONGEST_LAG)])
    header = ["Wall time (CPU time)", "sfiles", "Recoll", "Result"]
    print_table(f"Document search, {share:g} of the library", header, rows)
    growth = [
        (what, *(percentile(each.ours[what].cpu, 50) for each in (tenth, whole)), show_seconds)
        for what in whole.ours
    ]
    growth.append(("Peak memory", tenth.memory, whole.memory, show_size))
    growth.append(("Store", tenth.store, whole.store, show_size))
    print_table(
        "Ten times the files",
        ["CPU time", "A tenth", "All", "Growth"],
        ([what, show(few), show(many), f"{many / few:.1f}×"] for what, few, many, show in growth),
    )


def _row(what: str, ours: Timings, recoll: Timings) -> list[str]:
    walls, cpus = ([percentile(getattr(t, k), 50) for t in (ours, recoll)] for k in ("wall", "cpu"))
    cells = [f"{show_seconds(w)} ({show_seconds(c)})" for w, c in zip(walls, cpus, strict=True)]
    ratios = f"{walls[0] / walls[1]:.2f}× ({cpus[0] / cpus[1]:.2f}×)"
    return [what, *cells, f"{ratios}, {verdict(walls[0] <= walls[1] and cpus[0] <= cpus[1])}"]


def _in_a_fresh_process(folder: Path) -> Figures:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measured, folder).result()


def _measured(folder: Path) -> Figures:
    figures = Figures()
    with scratch_home() as home:
        (config := home / "recoll").mkdir()
        (config / "recoll.conf").write_text(f'topdirs = "{folder}"\n', encoding="utf-8")
        with figures.recoll.setdefault("First reading", Timings()).timing():
            subprocess.run(["recollindex", "-c", config], capture_output=True, check=True)
        figures.recoll_store = sum(path.stat().st_size for path in config.glob("xapiandb/*"))
        asyncio.run(_with_the_app(folder, config, figures))
    return figures


async def _with_the_app(folder: Path, config: Path, figures: Figures) -> None:
    async with lifecycle.opened(DataFolder.find()) as ctx, SfilesApp(ctx).run_test() as pilot:
        count = await asyncio.to_thread(lambda: sum(1 for _ in folder.glob("*/*")))
        ctx.texts.start()
        await pilot.pause()
        with figures.ours.setdefault("First reading", Timings()).timing():
            await asyncio.to_thread(folders.grant, ctx, folder)
            await _all_read(ctx, count)
        figures.store = sum(path.stat().st_size for path in ctx.data.root.glob("search.db*"))
        for what, (tool, words, theirs) in QUERIES.items():
            for _ in range(ROUNDS):
                await asyncio.sleep(0.3)  # for the screen to finish showing the last call
                with figures.ours.setdefault(what, Timings()).timing():
                    reply = await call_tool(ctx, tool, {"text": words})
                await asyncio.sleep(0.3)
                with figures.recoll.setdefault(what, Timings()).timing():
                    listed = subprocess.run(["recollq", "-c", config, theirs], capture_output=True)
            for found in (reply.text, listed.stdout.decode()):
                assert words == "return" or all(s in found for s in (".pdf", ".docx", ".xlsx")), (
                    found
                )
                assert ".pdf" in found and "not read yet" not in found, found
        # In a reading of their own, as watching them takes CPU time that Recoll is not charged.
        with _peak_memory(figures):
            await asyncio.to_thread(ctx.texts.reindex)
            figures.lags = await loop_lags(_all_read(ctx, count))


async def _all_read(ctx: Context, count: int) -> None:
    while (progress := ctx.texts.progress()).done < count:
        await asyncio.sleep(0.25)
    assert not progress.unreadable, progress
    # A child's CPU time counts once it has ended.
    while await asyncio.to_thread(psutil.Process().children):
        await asyncio.sleep(0.05)


@contextmanager
def _peak_memory(figures: Figures) -> Iterator[None]:
    """Of the app and its readers together."""
    finished, app = threading.Event(), psutil.Process()

    def watch() -> None:
        while not finished.wait(0.5):
            with suppress(psutil.Error):
                now = sum(each.memory_info().rss for each in (app, *app.children()))
                figures.memory = max(figures.memory, now)

    threading.Thread(target=watch, daemon=True).start()
    yield
    finished.set()


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
