"""What recording adds to a page of 300 lines, and what a check costs."""

import argparse
import inspect
import random
import time
from collections.abc import Callable
from contextlib import closing

from benchmarks.measure import (
    Timings,
    percentile,
    print_table,
    scratch_home,
    show_seconds,
    verdict,
)
from sfiles.base.locations import DataFolder
from sfiles.base.store import Store
from sfiles.privacy.fingerprints import Fingerprints

LINES, ROUNDS, TARGET = 300, 200, 0.002
_random = random.Random(1)
_HEADING = "Name,Email,Phone,City"
_CODE = inspect.getsource(argparse).splitlines()


def _digits(count: int) -> int:
    return _random.randrange(2 * 10 ** (count - 1), 10**count)


def _code() -> list[str]:
    start = _random.randrange(len(_CODE) - LINES)
    return _CODE[start : start + LINES]


def _contact() -> str:
    return f"Ann Lee,ann{_digits(6)}@example.org,({_digits(3)}) {_digits(3)}-{_digits(4)},Leeds"


def _log_line() -> str:
    return f"2026-03-28 17:37:{_digits(2) % 60:02} INFO 10.0.0.{_digits(2)} took {_digits(3)} ms"


PAGES: dict[str, Callable[[], list[str]]] = {
    "Python source": _code,
    "source with 30 contacts": lambda: _code()[30:] + [_contact() for _ in range(30)],
    "a log, with numbers on every line": lambda: [_log_line() for _ in range(LINES)],
    "300 contacts, 600 new details": lambda: [_HEADING, *(_contact() for _ in range(LINES - 1))],
}


def _page(lines: list[str]) -> str:
    return "\n".join(f"{number}|{line}" for number, line in enumerate(lines, 1))


def main() -> None:
    with scratch_home():
        data = DataFolder.find()
        data.create()
        with closing(Store(data / "state.db")) as store:
            fingerprints, rows = Fingerprints(data, store, time.time), []
            for name, make in PAGES.items():
                timings = Timings()
                for page in [_page(make()) for _ in range(ROUNDS)]:
                    with timings.timing():
                        fingerprints.record(page)
                median, slow = (percentile(timings.wall, rank) for rank in (50, 95))
                rows.append([name, *map(show_seconds, (median, slow)), verdict(slow <= TARGET)])
            header = ["Page", "Median", "95th percentile", f"Within {show_seconds(TARGET)}"]
            print_table(f"Recording a page of {LINES} lines", header, rows)
            _time_checks(fingerprints)


def _time_checks(fingerprints: Fingerprints) -> None:
    rows = []
    for name, text in (("a search query", "weather in Leeds tomorrow"), ("a page", _page(_code()))):
        timings = Timings()
        for _ in range(9):
            with timings.timing():
                fingerprints.check(text)
        rows.append([name, show_seconds(percentile(timings.wall, 50))])
    print_table(f"Checking against {fingerprints.count():,} fingerprints", ["Text", "Median"], rows)
