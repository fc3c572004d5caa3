"""Proposals' numbers as people and models type them: `3`, `#3, #5 and 6`, `1-4`, `#1 to #4`."""

import re

from sfiles.base.regex import lazy_regex

_LONGEST_RANGE = 1000
_TO = r"(?:\s*(?:[-–—]|\.\.)\s*|\s+(?:to|through)\s+)"
# Possessive, so that `1-4x` is not taken for a 1 with other words after it.
_ITEM = rf"#?([0-9]{{1,15}}+)(?:{_TO}#?([0-9]{{1,15}}+))?+(?![\w#/]|[-–.:][0-9])"
NUMBERS = lazy_regex(rf"{_ITEM}(?:(?:[\s,&]|\band\b)+{_ITEM})*", re.IGNORECASE)


def ranges_in(text: str) -> list[range]:
    """A single number is a range of one. Raises ValueError for a backward or huge range."""
    pairs = re.findall(_ITEM, text, re.IGNORECASE)
    ranges = [range(int(first), int(last or first) + 1) for first, last in pairs]
    if not all(0 < len(span) <= _LONGEST_RANGE for span in ranges):
        raise ValueError(f"A range runs upward, over {_LONGEST_RANGE:,} numbers at most.")
    return ranges
