"""Many folders' names, laid out so that one scan of memory searches them all."""

import os
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from sfiles.base.regex import lazy_regex
from sfiles.index.keys import ASCII_KEY, fold, name_key
from sfiles.index.walk import Listing

# From one folder's number up to, but not including, another's.
Span = tuple[int, int]

_CLUTTER = lazy_regex(
    rb"/(?:site-packages|dist-packages|bower_components|vendor|third_party|pods|pkg/mod|build"
    rb"|dist|target|obj|coverage|deriveddata|caches?)/"
)
_ONLY_LETTERS = bytes(code if code > 127 or chr(code).isalpha() else 32 for code in range(256))
_HUMP = lazy_regex("[A-Z][a-z]{2,}")
_SLICE = 1 << 17


class Table(NamedTuple):
    """Folders are sorted, so whatever lies under one is a single stretch of `names`."""

    stamps: Sequence[float]
    starts: Sequence[int]  # where each folder's names begin, then where the last one's end
    path_starts: Sequence[int]
    folders: list[bytes]
    names: bytes
    keys: bytes  # each name's key, at the name's own offset
    path_keys: bytes  # the key of each folder's path, without the home folder's
    vocabulary: dict[int, str]  # the words of each length, with spaces between

    @classmethod
    def unpacked(cls, fields: Sequence[Any]) -> "Table":
        """marshal turns an array into bytes."""
        stamps, starts, path_starts, *rest = fields
        return cls(array("d", stamps), array("q", starts), array("q", path_starts), *rest)

    def span(self, folder: bytes) -> Span:
        after = folder[:-1] + b"0"  # "0" follows "/"
        return bisect_left(self.folders, folder), bisect_left(self.folders, after)

    def listings(self, under: bytes = b"") -> Iterator[tuple[bytes, Listing]]:
        numbers = range(*self.span(under)) if under else range(len(self.folders))
        return ((self.folders[number], self.listing(number)) for number in numbers)

    def listing(self, number: int) -> Listing:
        return self.stamps[number], self.names[self.starts[number] : self.starts[number + 1]]

    def entry(self, offset: int) -> tuple[bytes, bytes]:
        """The folder and the name that follows the NUL at `offset`."""
        name = self.names[offset + 1 : self.names.find(b"\0", offset + 1)]
        return self.folders[bisect_right(self.starts, offset) - 1], name


class Part(NamedTuple):
    """Clutter is kept apart, and searched only when the rest gives too few hits."""

    ordinary: Table
    clutter: Table


def make_part(listings: Mapping[bytes, Listing], home: bytes) -> Part:
    ordinary: dict[bytes, bytes] = {}
    clutter: dict[bytes, bytes] = {}
    home_length = len(home) - 1
    for folder in sorted(listings):
        path_key = (folder[home_length:] if folder.startswith(home) else folder).lower()
        kind = clutter if _CLUTTER.search(path_key) else ordinary
        kind[folder] = path_key if path_key.isascii() else name_key(path_key) + b"/"
    return Part(_make_table(ordinary, listings), _make_table(clutter, listings))


def _make_table(key_of: dict[bytes, bytes], listings: Mapping[bytes, Listing]) -> Table:
    folders, path_keys = list(key_of), key_of.values()
    rows = [listings[folder] for folder in folders]
    names = [row[1] for row in rows]
    keys = names.copy()
    for number, listed in enumerate(names):
        if not listed.isascii():
            names[number], keys[number] = _side_by_side(listed)
    all_names = b"".join([*names, b"\0"])
    return Table(
        array("d", [row[0] for row in rows]),
        array("q", accumulate(map(len, names), initial=0)),
        array("q", accumulate(map(len, path_keys), initial=0)),
        folders,
        all_names,
        b"".join([*keys, b"\0"]).translate(ASCII_KEY),
        b"".join(path_keys).translate(ASCII_KEY),
        _vocabulary(all_names),
    )


def _side_by_side(listed: bytes) -> tuple[bytes, bytes]:
    """Folding changes a name's length, so the shorter of name and key is padded."""
    names = [b"", *filter(None, listed.split(b"\0"))]
    keys = names.copy()
    for number, name in enumerate(names):
        if not name.isascii():
            key = name_key(name.rstrip(b"/"))
            names[number], keys[number] = name.ljust(len(key), b"\0"), key.ljust(len(name), b"\0")
    return b"\0".join(names), b"\0".join(keys)


def _vocabulary(names: bytes) -> dict[int, str]:
    letters = names.translate(_ONLY_LETTERS)
    distinct: set[bytes] = set()
    start = 0
    while start < len(letters):  # in slices, to bound memory and let other threads run
        end = letters.find(b" ", start + _SLICE) + 1 or len(letters)
        distinct.update(letters[start:end].split())
        start = end
    text = os.fsdecode(b" ".join(distinct))
    words = set(text.lower().split())
    foreign = {word for word in words if not word.isascii()}
    words -= foreign
    words.update(re.split("[ '\"-]+", fold(" ".join(foreign))))  # such as O’Brien
    words.update(map(str.lower, set(_HUMP.findall(text))))
    return {size: " ".join(alike) for size, alike in groupby(sorted(words, key=len), len)}
