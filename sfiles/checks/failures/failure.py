"""One failure, and what the readers of all tools share."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sfiles.base.records import stored
from sfiles.base.regex import lazy_regex

_NOT_OWN = lazy_regex(r"^(?:[/<~]|\w+:|\.\./)|\b(?:node_modules|site-packages|dist-packages)/")


@stored("Failure", "at name places detail")
@dataclass(frozen=True)
class Failure:
    at: int
    """The line of the output where it is reported."""
    name: str
    """The test, as its runner names it. Empty for a compiler's or linter's finding."""
    places: tuple[str, ...]
    """Each a `file:line` in the project: where it went wrong, then the test that led there."""
    detail: tuple[str, ...]

    @property
    def title(self) -> str:
        where = ", called from ".join(self.places)
        if not self.name:
            return ": ".join([where, *self.detail[:1]])
        return f"{self.name} at {where}" if where else self.name

    @property
    def body(self) -> tuple[str, ...]:
        """The detail that the title does not hold."""
        return self.detail if self.name else self.detail[1:]


def own_places(frames: Iterable[tuple[str, str]]) -> tuple[str, ...]:
    """From a stack of files and lines, innermost first, the project's own first and last."""
    own = [f"{_slashed(file)}:{line}" for file, line in frames if is_own(file)]
    return tuple(dict.fromkeys(own[:1] + own[-1:]))


def is_own(file: str) -> bool:
    """The project's folder has been taken off the front of its own files by now."""
    return not _NOT_OWN.search(_slashed(file))


def _slashed(file: str) -> str:
    return file.replace("\\", "/").removeprefix("./")


def sections(
    lines: list[str], start: re.Pattern[str], end: re.Pattern[str]
) -> Iterator[tuple[int, re.Match[str], list[str]]]:
    """Each line that matches `start`, with the lines after it up to the next start or an end."""
    for at, line in enumerate(lines):
        if opening := start.match(line):
            stop = at + 1
            while stop < len(lines) and not (start.match(lines[stop]) or end.match(lines[stop])):
                stop += 1
            yield at, opening, lines[at + 1 : stop]


def found_in(lines: Iterable[str], pattern: re.Pattern[str]) -> list[tuple[str, str]]:
    """The first two groups of each line that matches."""
    return [(found[1], found[2]) for found in map(pattern.match, lines) if found]
