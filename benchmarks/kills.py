"""`python -m benchmarks.kills [CHANGES [TASKS]]`: kills applies and undos at random moments.

CHANGES kills fall on single changes, and TASKS on a task of 300 files. After each the next start
must find the files wholly old or wholly new, with the records and `changes.md` in agreement.
"""

import itertools
import multiprocessing
import random
import sys
import tempfile
import time

from benchmarks.measure import print_table
from tests.changes.crashing import KINDS, PROCESSES, Crash

TASK_FILES = 300
# A fork of this process has every import and cache warm.
_PROCESSES = multiprocessing.get_context("fork") if sys.platform == "linux" else PROCESSES


def main(changes: int = 1000, tasks: int = 1000) -> None:
    chance, rows = random.Random(1), []
    for kinds, count in ((KINDS, changes), (["task"], tasks)):
        cases = list(itertools.product(kinds, ("apply", "undo")))
        for index, (kind, verb) in enumerate(cases[:count]):
            wanted = len(range(index, count, len(cases)))
            with (
                tempfile.TemporaryDirectory() as root,
                Crash(root, kind, verb, TASK_FILES) as crash,
            ):
                found = list(itertools.islice(_kills(crash, chance), wanted))
            rows.append([kind, verb, len(found), found.count(False), found.count(True)])
    rows.append(["all", "", *(sum(row[column] for row in rows) for column in (2, 3, 4))])
    header = ["Change", "Work", "Kills", "Found as before", "Found as after"]
    print_table("Kills part-way through; any other outcome would have raised", header, rows)


def _kills(crash: Crash, chance: random.Random):
    """Yields whether the work took effect. A kill that came after the work does not count."""
    seconds = 0.0
    for turn in itertools.count():
        process, pipe = crash.start(processes=_PROCESSES)
        pipe.recv()
        if turn % 50 == 0:  # A whole run is timed, so that kills fall on its end too.
            seconds = pipe.recv()
        else:
            time.sleep(chance.uniform(0, seconds * 1.2))
            process.kill()
        process.join()
        took_effect = crash.check()
        if turn % 50 and not _has_ended(pipe):
            yield took_effect


def _has_ended(pipe) -> bool:
    try:
        pipe.recv()
    except (EOFError, OSError):
        return False
    return True


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
