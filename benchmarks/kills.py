"""`python -m benchmarks.kills [COUNT]`: kills applies and undos at random moments.

After each kill the next start must find the files wholly old or wholly new, with the records and
`changes.md` in agreement.
"""

import itertools
import random
import sys
import tempfile
import time

from benchmarks.measure import print_table
from tests.changes.crashing import KINDS, Crash


def main(count: int = 1000) -> None:
    chance, rows = random.Random(1), []
    cases = list(itertools.product(KINDS, ("apply", "undo")))
    for index, (kind, verb) in enumerate(cases):
        wanted = len(range(index, count, len(cases)))
        with tempfile.TemporaryDirectory() as root, Crash(root, kind, verb) as crash:
            outcomes = list(itertools.islice(_kills(crash, chance), wanted))
        rows.append([kind, verb, len(outcomes), outcomes.count(False), outcomes.count(True)])
    rows.append(["all", "", *(sum(row[column] for row in rows) for column in (2, 3, 4))])
    header = ["Change", "Work", "Kills", "Found as before", "Found as after"]
    print_table("Kills part-way through; any other outcome would have raised", header, rows)


def _kills(crash: Crash, chance: random.Random):
    """Yields whether the work took effect. A kill that came after the work does not count."""
    seconds = 1.0
    while True:
        process, pipe = crash.start()
        pipe.recv()
        time.sleep(chance.uniform(0, seconds))
        process.kill()
        process.join()
        took_effect = crash.check()
        try:
            seconds = pipe.recv()
        except (EOFError, OSError):
            yield took_effect


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
