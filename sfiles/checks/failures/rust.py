"""`cargo test`. What does not compile is read with the other compilers."""

import re
from collections.abc import Iterator
from itertools import takewhile

from sfiles.checks.failures.failure import Failure, found_in, own_places, sections

_START = re.compile(r"---- (.+) stdout ----$")
_END = re.compile(r"failures:$|test result: ")
_PANIC = re.compile(r"thread '.*panicked at (?:'.*', )?(.+\.rs):(\d+):\d+:?$")
_FRAME = re.compile(r"\s+at (.+\.rs):(\d+):\d+$")
_BACKTRACE = ("stack backtrace:", "Stack backtrace:", "note: run with")


def cargo_failures(lines: list[str]) -> Iterator[Failure]:
    for at, opening, section in sections(lines, _START, _END):
        report = list(takewhile(lambda line: not line.startswith(_BACKTRACE), section))
        panic = next((index for index, line in enumerate(report) if _PANIC.match(line)), -1)
        printed = [f"printed: {line}" for line in report[: max(panic, 0)] if line]
        places = own_places(found_in(report, _PANIC)[:1] + _to_the_test(section, opening[1]))
        yield Failure(at, opening[1], places, (*report[panic + 1 :], *printed[-4:]))


def _to_the_test(section: list[str], name: str) -> list[tuple[str, str]]:
    """The frames of a backtrace, if one was asked for, without the test's own wrapper."""
    inner = takewhile(lambda line: not line.endswith(f"{name}::{{{{closure}}}}"), section)
    return found_in(inner, _FRAME)
