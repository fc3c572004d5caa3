"""Which folders are indexed. The indexer loads this, so it imports little."""

import os
from collections.abc import Callable
from typing import NamedTuple


class Scope(NamedTuple):
    """What the indexer is told. A root is indexed even if it lies in a skipped folder."""

    roots: list[bytes]  # granted folders first
    home: bytes
    skipped_folders: list[bytes]
    skipped_names: list[str]
    granted: tuple[bytes, ...] = ()

    def skip_test(self) -> Callable[[bytes], bool]:
        """Makes the test of whether a folder is skipped, which most pass by name alone."""
        names = frozenset(self.skipped_names)
        places: dict[str, list[bytes]] = {}
        for folder in self.skipped_folders:
            places.setdefault(last_name(folder), []).append(folder)

        def skips(folder: bytes) -> bool:
            name = last_name(folder)
            return name in names or (name in places and any(_same(folder, p) for p in places[name]))

        return skips


def last_name(path: bytes) -> str:
    """In the form of `Scope.skipped_names`."""
    name = path.rstrip(b"/").rpartition(b"/")[2]
    if name.isascii():
        return name.decode().lower()
    from unicodedata import normalize

    return normalize("NFC", os.fsdecode(name)).casefold()


def _same(one: bytes, other: bytes) -> bool:
    try:  # Only the disk knows whether `App` and `app` are one folder.
        return one == other or os.path.samefile(one, other)
    except OSError:
        return False
