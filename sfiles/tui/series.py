"""Decisions made by key in quick succession, and how they differ from a key that is held down.

A terminal does not say when a key comes up. A held key shows only by its rhythm: a pause, and then
repeats that come faster, or more evenly, than a hand manages.
"""

from itertools import pairwise

HELD_BACK = 4  # decisions; as many as it takes to see a slow repeat
_QUICKEST = 0.3  # of `app.key_seconds`: nobody reads a change in less
_LONGEST_DELAY = 1.0  # seconds before a system starts to repeat a key
_EVEN, _UNLIKE = 0.01, 0.05  # seconds by which gaps differ


class Series:
    def __init__(self) -> None:
        self._times: list[float] = []

    @property
    def is_established(self) -> bool:
        return len(self._times) > HELD_BACK

    def add(self, now: float) -> None:
        if self._times and now - self._times[-1] > _LONGEST_DELAY:
            self._times.clear()
        self._times.append(now)

    def is_slow_repeat(self) -> bool:
        if len(self._times) != HELD_BACK + 1:
            return False
        delay, *gaps = (later - earlier for earlier, later in pairwise(self._times))
        return max(gaps) - min(gaps) < _EVEN and abs(delay - gaps[0]) > _UNLIKE


def shortest_gap(key_seconds: float) -> float:
    return _QUICKEST * max(key_seconds, 0.7)
