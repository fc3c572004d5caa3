"""Finds the entries of a table that hold some needles."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from sfiles.index.table import Span, Table

_find: Callable[[bytes, bytes, int, int], int] = bytes.find
with suppress(ImportError):  # its wheels come some time after each new Python
    import stringzilla

    _find = stringzilla.find  # several times as quick


def scan(
    table: Table, span: Span, needles: Sequence[bytes], folders_count: bool = False
) -> Iterator[int]:
    """Yields the offset of each entry whose key holds every needle.

    With `folders_count`, all needles but one may lie in the path of its folder instead. Each
    needle in turn leaps to its next place, so the rarest one sets the pace.
    """
    keys = table.keys
    place, stop = table.starts[span[0]], table.starts[span[1]]
    if len(needles) == 1:
        needle = needles[0]
        while 0 <= (found := _find(keys, needle, place, stop + 1)) < stop:
            yield keys.rfind(b"\0", 0, found + 1)
            place = keys.find(b"\0", found + 1)
        return
    in_name = [-1] * len(needles)
    in_folder = [(0, 0)] * len(needles)
    while place < stop:
        leap = place
        for number, needle in enumerate(needles):
            if folders_count:
                if in_folder[number][1] <= leap < stop:
                    in_folder[number] = _next_folder(table, needle, leap, span[1])
                if in_folder[number][0] <= leap:
                    continue
            if in_name[number] < leap:
                in_name[number] = _next_entry(keys, needle, leap, stop)
            leap = min(in_name[number], in_folder[number][0]) if folders_count else in_name[number]
        if leap == place and place not in in_name:  # all lie in the folder; one must be named
            for number, needle in enumerate(needles):
                if in_name[number] < place:
                    in_name[number] = _next_entry(keys, needle, place, stop)
            leap = min(in_name)
        if leap == place:
            yield place
            leap = keys.find(b"\0", place + 1)
        place = leap


def _next_entry(keys: bytes, needle: bytes, place: int, stop: int) -> int:
    found = _find(keys, needle, place, stop + 1)
    return stop if found < 0 else keys.rfind(b"\0", 0, found + 1)


def _next_folder(table: Table, needle: bytes, place: int, last: int) -> tuple[int, int]:
    """The offsets between which lie the entries of the next folder with `needle` in its path."""
    first = bisect_right(table.starts, place) - 1
    found = _find(table.path_keys, needle, table.path_starts[first], table.path_starts[last])
    if found < 0:
        return table.starts[last], table.starts[last]
    number = bisect_right(table.path_starts, found) - 1
    return table.starts[number], table.starts[number + 1]
