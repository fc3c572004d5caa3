"""Findings at a place in a file: tsc, mypy, ruff, eslint, rustc, go and gcc."""

import re
from collections.abc import Iterator
from itertools import takewhile

from sfiles.checks.failures.failure import Failure, own_places

_FILE = r"(?:\w:)?[^\s:(>][^:(]*\.\w+"
_ONE_LINE = re.compile(
    rf"(?:vet: )?(?P<file>{_FILE})[:(](?P<line>\d+(?:[:,]\d+|(?=: (?:error|warning|note):)))"
    r"\)?(?::| -) (?P<message>.+)"
)
_ARROW = re.compile(r" *--> (.+):(\d+:\d+)$")
_ESLINT = re.compile(r" +(\d+:\d+) +((?:error|warning) .+)")
_UNDERLINED = re.compile(r" *\|[ |_]*[\^-]+ (.+)| *(?:= )?((?:help|note): .+)")
_REACH = 30


def findings(lines: list[str]) -> Iterator[Failure]:
    file = ""  # eslint names it once, above its findings
    for at, line in enumerate(lines):
        if found := _ONE_LINE.match(line):
            if not found["message"].startswith("note:"):
                detail = (found["message"], *_continued(lines[at + 1 : at + _REACH]))
                yield _finding(at, found["file"], found["line"].replace(",", ":"), detail)
        elif (
            (found := _ARROW.match(line)) and at and not lines[at - 1].startswith(("note", "help"))
        ):
            detail = (lines[at - 1], *_annotations(lines[at + 1 : at + _REACH]))
            yield _finding(at - 1, found[1], found[2], detail)
        elif (found := _ESLINT.match(line)) and file:
            yield _finding(at, file, found[1], (re.sub(r"  +", " ", found[2]),))
        else:
            file = line if re.fullmatch(_FILE, line) else ""


def is_warning(failure: Failure) -> bool:
    return not failure.name and failure.detail[0].startswith("warning")


def _finding(at: int, file: str, line: str, detail: tuple[str, ...]) -> Failure:
    return Failure(at, "", own_places([(file, line)]) or (f"{file}:{line}",), detail)


def _continued(below: list[str]) -> Iterator[str]:
    """Indented lines, and mypy's notes."""
    for line in below:
        if (found := _ONE_LINE.match(line)) and found["message"].startswith("note:"):
            yield found["message"]
        elif not line.startswith((" ", "\t")):
            return
        elif line.strip(" |^~"):
            yield line.strip()


def _annotations(below: list[str]) -> Iterator[str]:
    """What rustc and ruff write beside and under a listing."""
    for found in map(_UNDERLINED.match, takewhile(bool, below)):
        if found:
            yield found[1] or found[2]
