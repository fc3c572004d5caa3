"""`go test`. What does not compile is read with the other compilers."""

import os
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from sfiles.checks.failures.failure import Failure, found_in, own_places, sections

_START = re.compile(r"\s*(?:--- (FAIL|PASS|SKIP):|=== (?:RUN|CONT|NAME|PAUSE)) +(\S+)")
_END = re.compile(r"(?:FAIL|PASS|ok)(?:\s|$)|exit status \d")
_MESSAGE = re.compile(r"\s+([\w.-]+\.go):(\d+):(?: |$)")
_FRAME = re.compile(r"\t(.+\.go):(\d+)(?: \+0x\w+)?$")
_PACKAGE = re.compile(r"FAIL\s+(\S+)")


def go_failures(lines: list[str], folder: Path) -> Iterator[Failure]:
    # With -v, what a test says comes before its verdict.
    said: dict[str, list[str]] = defaultdict(list)
    packages = [(at, found[1]) for at, found in enumerate(map(_PACKAGE.match, lines)) if found]
    for at, opening, section in sections(lines, _START, _END):
        verdict, name = opening.groups()
        said[name] += section
        report = said.pop(name) if verdict else []
        if verdict == "FAIL" and report:
            closing = bisect(packages, (at, ""))
            package = packages[closing][1] if closing < len(packages) else ""
            yield _failure(at, name, report, _folder_of(package, folder))


def _failure(at: int, name: str, report: list[str], package: str) -> Failure:
    if panics := [line for line in report if line.startswith("panic: ")]:
        return Failure(at, name, own_places(found_in(report, _FRAME)), (panics[0],))
    # A test may have logged before it complained, so its last word gives the place.
    frames = [(package + file, line) for file, line in found_in(report, _MESSAGE)[-1:]]
    detail = (re.sub(r"\s+", " ", _MESSAGE.sub("", line)).strip() for line in report)
    return Failure(at, name, own_places(frames), tuple(detail))


def _folder_of(package: str, folder: Path) -> str:
    """Go names a test's file without its folder, which is the end of the package's name."""
    names = package.split("/")
    endings = ("/".join(names[start:]) + "/" for start in range(1, len(names)))
    return next((ending for ending in endings if os.path.isdir(folder / ending)), "")
