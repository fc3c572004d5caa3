"""Looks over the granted folders, at one `stat` each, for what the stored index lacks."""

import os
from collections.abc import Callable, Sequence, Set
from pathlib import Path
from typing import NamedTuple

from sfiles.base.locations import real
from sfiles.index.table import Part, make_part
from sfiles.index.visibility import Visibility, folder_bytes
from sfiles.index.walk import UNTRUSTED, Listing, same, walk

_MOST_FIRST = 200
# A sweep may be called off only after listing this many folders, so that each one gets somewhere.
_STRIDE = 100


class Swept(NamedTuple):
    """`reached` holds the granted folders that no link leads to. None in an unfinished sweep."""

    parts: list[Part]
    reached: Set[bytes] | None


class Sweep:
    def __init__(self) -> None:
        self._part: Part | None = None
        self._visible: Visibility | None = None
        self._parts: Sequence[Part] = ()
        self._first: list[bytes] = []
        self._known: dict[bytes, Listing] = {}
        self._changed: dict[bytes, Listing] = {}

    def run(
        self,
        visible: Visibility,
        parts: Sequence[Part],
        touched: list[Path],
        go_on: Callable[[], bool],
    ) -> Swept | None:
        """`touched` folders are listed first, and then new grants."""
        first = [folder_bytes(real(folder)) for folder in touched]
        first += [
            root
            for root in visible.granted
            if not self._visible or root not in self._visible.granted
        ]
        self._first = list(dict.fromkeys(first + self._first))[:_MOST_FIRST]
        if visible is not self._visible or parts is not self._parts:
            self._rebase(visible, parts)
        reached, listed = set(), 0
        for folder, listing, changed in walk(self._roots(visible), visible.scope, self._known):
            reached.add(folder)
            if changed:
                self._known[folder] = self._changed[folder] = listing
                self._part = None
                if (listed := listed + 1) % _STRIDE == 0 and not go_on():
                    return None
        for gone in self._changed.keys() - reached:
            del self._changed[gone], self._known[gone]
            self._part = None
        self._first = []
        self._part = self._part or self._as_part(visible)
        return Swept([self._part, *parts], reached)

    def so_far(self, visible: Visibility, parts: Sequence[Part]) -> Swept:
        """For another thread, which cannot wait for `run` to end."""
        return Swept([self._as_part(visible), *parts], None)

    def _as_part(self, visible: Visibility) -> Part:
        return make_part(_own_names(visible.granted) | self._changed.copy(), visible.scope.home)

    def _roots(self, visible: Visibility) -> list[bytes]:
        granted = tuple(visible.granted)
        roots = [*(folder for folder in self._first if folder.startswith(granted)), *granted]
        return [root for root in roots if real(path := Path(os.fsdecode(root))) == path]

    def _rebase(self, visible: Visibility, parts: Sequence[Part]) -> None:
        stored: dict[bytes, Listing] = {}
        for table in (table for part in parts for table in part):
            for root in visible.granted:
                stored.update(table.listings(root))
        changed = self._changed.items()
        self._changed = {f: listing for f, listing in changed if not same(listing, stored.get(f))}
        self._known = stored | self._changed
        self._visible, self._parts, self._part = visible, parts, None


def _own_names(roots: list[bytes]) -> dict[bytes, Listing]:
    """The folder above a grant may not be indexed, yet the grant's own name should be found."""
    listings: dict[bytes, Listing] = {}
    for root in roots:
        above, _, name = root[:-1].rpartition(b"/")
        _, names = listings.get(above + b"/", (UNTRUSTED, b""))
        listings[above + b"/"] = UNTRUSTED, names + b"\0" + name + b"/"
    return listings
