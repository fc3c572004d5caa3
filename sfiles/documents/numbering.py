"""The numbers of list items and clauses."""

import re
from typing import NamedTuple

_ROMAN = {
    **{"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40},
    **{"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1},
}
_LARGEST_SPELLED = 3999


class Level(NamedTuple):
    """In `pattern`, %2% stands for the second level's number. `style` is as for `numeral`."""

    pattern: str = ""
    style: str = "1"
    start: int = 1


class Counter:
    """Labels the items of one list. Depths count from 0."""

    def __init__(self, levels: dict[int, Level]) -> None:
        self._levels = levels
        self._numbers: dict[int, int] = {}

    def next(self, depth: int, start: int | None = None) -> str:
        usual = self._numbers[depth] + 1 if depth in self._numbers else self._level(depth).start
        self._numbers = {above: self._number(above) for above in range(depth)}
        self._numbers[depth] = usual if start is None else start
        return re.sub(r"%(\d+)%", self._spelled, self._level(depth).pattern)

    def _spelled(self, found: re.Match[str]) -> str:
        depth = int(found[1]) - 1
        return numeral(self._number(depth), self._level(depth).style)

    def _number(self, depth: int) -> int:
        return self._numbers.get(depth, self._level(depth).start)

    def _level(self, depth: int) -> Level:
        return self._levels.get(depth, Level())


def numeral(number: int, style: str) -> str:
    """`style` is how the first is written: 1, a, A, i or I."""
    if style not in ("a", "A", "i", "I") or not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    if style in "aA":
        rounds, letter = divmod(number - 1, 26)
        return chr(ord(style) + letter) * (rounds + 1)
    text = ""
    for letters, worth in _ROMAN.items():
        times, number = divmod(number, worth)
        text += letters * times
    return text.upper() if style == "I" else text


def item(label: str, depth: int, text: str) -> str:
    return f"{'  ' * depth}{label} {text}" if label else text
