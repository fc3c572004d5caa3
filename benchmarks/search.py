"""`search_in_files` beside a bare ripgrep, on 250 MB of source."""

import math
import shutil
import subprocess
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.measure import (
    Timings,
    interleaved,
    percentile,
    print_table,
    ratio_row,
    scratch_home,
    show_seconds,
)
from benchmarks.tree import kept, library_sources
from sfiles.access.gate import Gate
from sfiles.access.rules import Rule
from sfiles.base.display import show_size
from sfiles.base.events import Events
from sfiles.base.locations import DataFolder
from sfiles.base.settings import Settings
from sfiles.search.exact import search
from sfiles.search.query import Query
from sfiles.search.ripgrep import program
from sfiles.search.survey import survey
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
    with scratch_home():
        data = DataFolder.find()
        data.create()
        gate = Gate(data)
        gate.rules.put(Rule(folder))
        texts = TextIndex(data, gate, Events())
        _compare("before the files are read", texts, folder)
        with (reading := Timings()).timing():
            while None in texts.catch_up(survey(gate, gate.roots(), math.inf).files).values():
                pass
        size = show_size(texts.store.file.stat().st_size)
        _compare(f"once read ({show_seconds(reading.cpu[0])}, a store of {size})", texts, folder)
        texts.stop()


def _compare(when: str, texts: TextIndex, folder: Path) -> None:
    rows = []
    for what, query in QUERIES.items():
        ours = partial(search, texts, texts.gate.roots(), query, Settings().reply_chars)
        assert ours().is_empty == (what == "Absent word")
        # The same program, so that only the way it is used differs.
        command = [program(), "--no-config", "-in", *([] if query.regex else ["-F"]), query.text]
        theirs = partial(subprocess.run, [*command, "."], cwd=folder, capture_output=True)
        timings = interleaved({"ours": ours, "theirs": theirs}, ROUNDS).values()
        rows.append(ratio_row(what, *(percentile(times.cpu, 50) for times in timings), 1.2))
    header = ["CPU time", "sfiles", "rg", "Target", "Result"]
    print_table(f"Content search, 250 MB, {when}", header, rows)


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
