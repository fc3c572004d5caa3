"""Finds the line that a model means by some of its text."""

import re
from collections.abc import Callable

from sfiles.base.display import one_line, shortened
from sfiles.base.words import words_of
from sfiles.changes.replacement import Unclear
from sfiles.changes.setting_lines import FILLED_LINE

Line = re.Match[str]
_MARKER = re.compile(r"[ \t]*(?:(?:[-*+•]|\d+[.)]) +(?:\[[ xX]\] +)?)?")


def filled_lines(text: str) -> list[Line]:
    return list(FILLED_LINE.finditer(text))


def lines_with(lines: list[Line], wanted: str) -> list[Line]:
    """The lines that pass the strictest test that any passes. None goes by likeness."""
    bare, words, head = bare_text(wanted), set(words_of(wanted)), head_of(wanted)
    stripped, folded = wanted.strip(), bare.casefold()
    whole = rf"(?<![\w-]){re.escape(bare)}(?![\w-])"
    tests: list[Callable[[str], object]] = [
        lambda line: line.strip() == stripped,
        lambda line: bare_text(line).casefold() == folded,
        re.compile(whole).search,
        re.compile(whole, re.IGNORECASE).search,
        lambda line: words and words <= set(words_of(line)),
        # A model fills in what it has not read: `flask==1.0`, `console.log('x')`, `Bob,2020`.
        lambda line: head and head_of(line) == head,
    ]
    for test in tests if bare else ():
        if found := [line for line in lines if test(line[0])]:
            return found
    return []


def only_one(found: list[Line], wanted: str, tool: str) -> Line:
    if len(found) != 1:
        count = f"{len(found)} lines hold" if found else "No line holds"
        raise Unclear(f"{count} {shown(wanted)}.", wanted, tool)
    return found[0]


def head_of(line: str) -> list[str]:
    return words_of(re.split(r"[=:,;(<>~]", bare_text(line))[0])


def bare_text(line: str) -> str:
    return _MARKER.sub("", line, count=1).strip().strip("\"'")


def opening_of(line: str) -> str:
    found = _MARKER.match(line)
    return found[0] if found else ""


def shown(text: str) -> str:
    return shortened(one_line(text), 100)
