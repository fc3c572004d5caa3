"""`search_in_files` beside a bare ripgrep, on 250 MB of source."""

import shutil
import subprocess
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.measure import interleaved, percentile, print_table, ratio_row, scratch_home
from benchmarks.tree import kept, library_sources
from sfiles.access.gate import Gate
from sfiles.access.rules import Rule
from sfiles.base.events import Events
from sfiles.base.locations import DataFolder
from sfiles.base.settings import Settings
from sfiles.search.exact import Query, search
from sfiles.search.ripgrep import program
from sfiles.search.texts import TextIndex

SIZE = 250_000_000
ROUNDS = 9
QUERIES = {
    "Absent word": Query("zebracrossing"),
    "Rare word": Query("getpreferredencoding"),
    "Common word": Query("return"),
    "Phrase": Query("can't be used with"),
    "Regex": Query(r"def \w+_cache\(", regex=True),
    "Word with an accent": Query("Löwis"),
}


def main() -> None:
    folder = kept("source", _fill)
    rows = []
    with scratch_home():
        data = DataFolder.find()
        data.create()
        gate = Gate(data)
        gate.rules.put(Rule(folder))
        texts = TextIndex(data, gate, Events())
        for what, query in QUERIES.items():
            ours = partial(search, texts, gate.roots(), query, Settings().reply_chars)
            assert bool(ours().files) == (what != "Absent word")
            # The same program, so that only the way it is used differs.
            command = [
                program(),
                "--no-config",
                "-in",
                *["-F"] * (not query.regex),
                query.text,
                ".",
            ]
            theirs = partial(subprocess.run, command, cwd=folder, capture_output=True)
            timings = interleaved({"ours": ours, "theirs": theirs}, ROUNDS).values()
            rows.append(ratio_row(what, *(percentile(times.cpu, 50) for times in timings), 1.2))
    print_table("Content search, 250 MB", ["CPU time", "sfiles", "rg", "Target", "Result"], rows)


def _fill(folder: Path) -> None:
    """Copies of Python's standard library."""
    sources, size = library_sources(), 0
    for copy in count():
        for source in sources:
            target = folder / str(copy) / source.parent.name / source.name
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)
                if (size := size + target.stat().st_size) >= SIZE:
                    return
