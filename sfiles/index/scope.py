"""Which folders are indexed. The indexer loads this, so it imports little."""

import os
from typing import NamedTuple

# Names that begin with a dot are skipped as well.
SKIPPED = frozenset({b"node_modules/", b"__pycache__/", b"lost+found/"})


class Scope(NamedTuple):
    """What the indexer is told. A root is indexed even if it lies in a skipped folder."""

    roots: list[bytes]  # granted folders first
    home: bytes
    skipped_folders: list[bytes]
    skipped_names: list[str]

    def landmarks(self) -> frozenset[str]:
        """The only names for which `skips` can be true."""
        return frozenset([*map(last_name, self.skipped_folders), *self.skipped_names])

    def skips(self, folder: bytes) -> bool:
        name = last_name(folder)
        return name in self.skipped_names or any(
            last_name(skipped) == name and _same(folder, skipped)
            for skipped in self.skipped_folders
        )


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
