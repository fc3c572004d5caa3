"""Picks the most telling lines of a run that passed, or that failed in words unknown here."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import islice

from sfiles.base.display import counted, shortened
from sfiles.base.regex import lazy_regex
from sfiles.checks.output import Output, sounds_alarming
from sfiles.checks.verdict import TOTALS

Excerpt = tuple[tuple[int, str], ...]
"""Lines with their numbers, the most telling first, so that any length can be cut from it."""

_MOST_CHARS = 12_000
_WIDEST = 300
_LAST_WORDS = 3
_FAILURE = lazy_regex(
    r"\b(FAIL(ED|URE)?|ERROR|\w+(Error|Exception)|panic(ked)?|fatal)\b"
    r"|\b[Ee]rror(\[\w+\]| \w+)?:|^\s*(not ok|[✕✖✗×●]) |\*\*\* "
)
# pytest's explanations, and the `file:line:` with which compilers and linters start.
_DETAIL = lazy_regex(r"E {2,}|> {3}|\s*(--> )?[^\s:]+\.\w+(:\d+|\(\d+,\d+\))(:|$)")
_SAYS_NOTHING = lazy_regex(
    r"\s+(?:[^(]*\(|at )?node:[\w/]+:\d+:\d+\)?$"  # Node's own frames
    r"|[#ℹ] (?:(?:suites|duration_ms) [\d.]+|(?:cancelled|skipped|todo) 0)$"
    r"|=+ test session starts|platform \w+ -- |(?:rootdir|configfile|plugins|testpaths): "
    r"|(?:\S+\.py )?[.sx]* +\[ *\d+%\]$"  # pytest's progress
)
_PASSING = lazy_regex(r"\bPASS(ED)?\b|^\s*(ok|✓|✔) |\.\.\. ok$")


def excerpt_of(output: Output, *, failed: bool, reach: int, listed_lines: int = 0) -> Excerpt:
    """`reach` is how many of the last lines to consider."""
    if listed_lines:
        first = output.opening or list(map(output.plain, range(min(listed_lines, len(output)))))
        return tuple(enumerate(shortened(line, _WIDEST) for line in first[:listed_lines]))
    lines = dict(output.rescued if failed else [])
    for index in range(max(0, len(output) - reach), len(output)):
        lines[output.dropped + index] = output.plain(index).rstrip()
    picked: dict[int, str] = {}
    room = _MOST_CHARS
    for number in _by_importance(lines, failed):
        if number in lines and number not in picked:
            # Rules of dashes and padding cost tokens and say nothing.
            line = re.sub(r"([-=_─━⎯*.!])\1{9,}", r"\1\1\1", lines[number])
            picked[number] = "" if _SAYS_NOTHING.match(line) else shortened(line, _WIDEST)
            if (room := room - len(picked[number]) - 8) < 0:
                break
    return tuple(picked.items())


def digest_from(excerpt: Excerpt, total_lines: int, limit: int) -> str:
    """At most `limit` characters, in the output's order, with each gap marked."""
    if len(whole := _joined(excerpt, total_lines)) <= limit:
        return whole
    counts = range(1, len(excerpt) + 1)
    fitting = bisect(counts, limit, key=lambda count: len(_joined(excerpt[:count], total_lines)))
    return shortened(_joined(excerpt[: max(fitting, 1)], total_lines), max(limit, 1))


def _joined(picked: Excerpt, total_lines: int) -> str:
    shown, expected = [], 0
    for number, line in [*sorted(picked), (total_lines, "")]:
        if number > expected:
            shown.append(f"[{counted(number - expected, 'more line')}]")
        if line:
            shown.append(line)
        expected = number + 1
    return "\n".join(shown)


def _by_importance(lines: dict[int, str], failed: bool) -> Iterator[int]:
    """The totals and last words, each failure with what explains it, then the rest from the end."""
    yield from islice((number for number in reversed(lines) if TOTALS.match(lines[number])), 4)
    yield from islice((number for number in reversed(lines) if lines[number]), _LAST_WORDS)
    if failed:
        failures = _failures(lines)
        # A first failure that is explained helps more than a hundred that are only named.
        for group in (failures[:8], failures[8:]):
            yield from group
            for offsets in ((1, 2, -1), (3, 4, 5, -2)):
                yield from (number + offset for number in group for offset in offsets)
    yield from reversed(lines)


def _failures(lines: dict[int, str]) -> list[int]:
    """Clear failures come before lines that only sound like one. Repeats are left out."""
    clear: dict[str, int] = {}
    vague: dict[str, int] = {}
    for number, line in lines.items():
        start = line[:_WIDEST]
        if _DETAIL.match(start):
            clear.setdefault(start, number)
        elif sounds_alarming(start) and not _PASSING.search(start):
            (clear if _FAILURE.search(start) else vague).setdefault(start, number)
    return [*clear.values(), *islice(vague.values(), 20)]
