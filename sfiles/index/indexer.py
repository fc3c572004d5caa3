"""The child process: one pass over the scope, which brings `names/` up to date.

It reads its scope from stdin and writes `names folders current-folder-in-hex` lines. When stdin
closes, as it does however the app ends, it saves what it has and leaves.
"""

import gc
import marshal
import os
import sys
import threading
import time
from contextlib import suppress
from itertools import chain

from sfiles.index.scope import Scope
from sfiles.index.storage import Storage, Summary
from sfiles.index.table import Table, make_part
from sfiles.index.walk import Listing, listed, same, stamp, walk

_REPORT_SECONDS = 0.3
_MOST_PARTS = 6
LEAVING_SECONDS = 3.0


class Indexer:
    def __init__(self, storage: Storage, scope: Scope) -> None:
        self._storage = storage
        self._scope = scope
        self._parts: list[str] = []
        self._stored_rows = 0
        self._reached: dict[bytes, Listing] = {}
        self._unsaved: dict[bytes, Listing] = {}
        self._names = 0

    def run(self, leave: threading.Event) -> None:
        tables = self._load()
        if self._is_current(tables):
            return
        known = dict(chain.from_iterable(table.listings() for table in tables))
        self._stored_rows = sum(len(table.folders) for table in tables)
        reached, unsaved = self._reached, self._unsaved
        began = reported = saved = time.monotonic()
        for folder, listing, changed in walk(self._scope.roots, self._scope, known):
            reached[folder] = listing
            names = listing[1]
            self._names += names.count(b"\0") if names.isascii() else _count_padded(names)
            if changed:
                unsaved[folder] = listing
            if leave.is_set():
                self._save_progress()
                return
            if (now := time.monotonic()) - reported > _REPORT_SECONDS:
                self._report(folder)
                # Ever longer gaps keep the parts few, and a kill costs a third at most.
                if now - saved > min(max(0.5, (saved - began) / 2), 60):
                    self._save_progress()
                    saved = time.monotonic()
                reported = time.monotonic()
        self._finish()

    def _load(self) -> list[Table]:
        tables: list[Table] = []
        for name in self._storage.parts():
            if part := self._storage.load(name):
                self._parts.append(name)
                tables += part
        return tables

    def _is_current(self, tables: list[Table]) -> bool:
        """Half the cost of a walk, for the many passes in which nothing has changed."""
        summary, roots = self._storage.summary(), self._scope.roots
        if not summary or (summary.finished, summary.parts) != (tuple(self._scope), self._parts):
            return False
        if any(
            os.path.isdir(root) and not any(root in t.folders for t in tables) for root in roots
        ):
            return False
        try:
            for table in tables:
                for number, status in enumerate(map(os.stat, table.folders)):
                    if stamp(status) != table.stamps[number]:
                        folder = table.folders[number]
                        if not same(listed(folder, status, folder in roots), table.listing(number)):
                            return False
        except OSError:
            return False
        return True

    def _save(self, listings: dict[bytes, Listing]) -> None:
        if listings:
            self._parts.append(self._storage.add(make_part(listings, self._scope.home)))
            self._stored_rows += len(listings)

    def _save_progress(self) -> None:
        self._save(self._unsaved)
        self._unsaved.clear()
        # A refresh that is cut short leaves the index as whole as it was.
        if not self._storage.covers(self._scope):
            self._storage.summarize(Summary(self._names, len(self._reached), self._parts, None))

    def _finish(self) -> None:
        """Names that were deleted or closed off must leave the disk, so the parts are merged."""
        outdated = self._stored_rows + len(self._unsaved) > len(self._reached)
        if outdated or len(self._parts) > _MOST_PARTS:
            self._parts = []
            self._save(self._reached)
        else:
            self._save(self._unsaved)
        summary = Summary(self._names, len(self._reached), self._parts, tuple(self._scope))
        if summary != self._storage.summary():
            self._storage.summarize(summary)
        self._storage.keep_only([*self._parts, "summary"])

    def _report(self, folder: bytes) -> None:
        with suppress(OSError):  # the app has gone
            os.write(1, f"{self._names} {len(self._reached)} {folder.hex()}\n".encode())


def _count_padded(names: bytes) -> int:
    return sum(map(bool, names.split(b"\0")))


def _leave_with_the_app(leave: threading.Event) -> None:
    with suppress(OSError):
        os.read(0, 1)
    leave.set()
    time.sleep(LEAVING_SECONDS)
    os._exit(0)  # stuck, as on a network drive that has stopped answering


def main() -> None:
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)
    gc.disable()  # many small objects and no cycles
    folder, fields = marshal.load(sys.stdin.buffer)
    leave = threading.Event()
    threading.Thread(target=_leave_with_the_app, args=[leave], daemon=True).start()
    try:
        Indexer(Storage(folder), Scope(*fields)).run(leave)
    except OSError as error:
        sys.exit(error.strerror or str(error))


if __name__ == "__main__":
    main()
