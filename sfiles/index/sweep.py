"""Keeps the granted folders fresh by looking them over just before a query.

That is one `stat` a folder. Unlike a watcher it costs nothing while idle, cannot run out of
watches or miss an event, works on network drives, and needs no running app.
"""

import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from sfiles.base.locations import real
from sfiles.index.table import Part, make_part
from sfiles.index.view import View
from sfiles.index.walk import UNTRUSTED, Listing, same, walk

# No query waits longer than this. The next one carries on from there.
BUDGET_SECONDS = 1.0
# A sweep holds good for this many times its own cost, up to the longest.
_HOLDS_FOR = 200
_LONGEST_SECONDS = 3.0


class Sweep:
    def __init__(self) -> None:
        self._part: Part | None = None
        self.reached: set[bytes] | None = None  # None while the sweep is unfinished
        self._view: View | None = None
        self._parts: Sequence[Part] = ()
        self._first: list[bytes] = []
        self._known: dict[bytes, Listing] = {}
        self._changed: dict[bytes, Listing] = {}
        self._steps: Iterator[None] = iter(())
        self._good_until = 0.0

    def update(self, view: View, parts: Sequence[Part], touched: list[bytes]) -> Part:
        """Returns what `parts` lack. `touched` folders are listed first, even hidden ones."""
        began = time.monotonic()
        new_grants = [r for r in view.granted if not self._view or r not in self._view.granted]
        rebased = view is not self._view or parts is not self._parts
        if rebased:
            self._rebase(view, parts)
        if touched or new_grants:
            self._first = list(dict.fromkeys([*touched, *new_grants, *self._first]))[:200]
        if rebased or touched or (self.reached is not None and began >= self._good_until):
            self._steps, self.reached = self._walk(view), None
            self._good_until = began + _LONGEST_SECONDS
        if self.reached is None:
            for _ in self._steps:
                if time.monotonic() - began > BUDGET_SECONDS:
                    break
            else:
                cost = time.monotonic() - began
                self._good_until = min(self._good_until, began + cost * _HOLDS_FOR)
        if self._part is None:
            self._part = make_part(_own_names(view.granted) | self._changed, view.scope.home)
        return self._part

    def _rebase(self, view: View, parts: Sequence[Part]) -> None:
        stored: dict[bytes, Listing] = {}
        for table in (table for part in parts for table in part):
            for root in view.granted:
                stored.update(table.listings(root))
        changed = self._changed.items()
        self._changed = {f: listing for f, listing in changed if not same(listing, stored.get(f))}
        self._known = stored | self._changed
        self._view, self._parts, self._part = view, parts, None

    def _walk(self, view: View) -> Iterator[None]:
        granted = tuple(view.granted)
        roots = [*(folder for folder in self._first if folder.startswith(granted)), *granted]
        roots = [root for root in roots if real(path := Path(os.fsdecode(root))) == path]
        reached = set()
        for folder, listing, changed in walk(roots, view.scope, self._known):
            reached.add(folder)
            if changed:
                self._known[folder] = self._changed[folder] = listing
                self._part = None
            yield
        for gone in self._changed.keys() - reached:
            del self._changed[gone], self._known[gone]
            self._part = None
        # The next walk gets to the others by itself.
        self._first = [folder for folder in self._first if b"/." in folder]
        self.reached = reached


def _own_names(roots: list[bytes]) -> dict[bytes, Listing]:
    """The folder above a grant may not be indexed, yet the grant's own name should be found."""
    listings: dict[bytes, Listing] = {}
    for root in roots:
        above, _, name = root[:-1].rpartition(b"/")
        _, names = listings.get(above + b"/", (UNTRUSTED, b""))
        listings[above + b"/"] = UNTRUSTED, names + b"\0" + name + b"/"
    return listings
