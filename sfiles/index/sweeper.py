"""Decides when the granted folders are swept: ahead of queries while that is cheap, else on demand.

A watcher is not used. It can run out of watches, miss events or hear nothing from a network drive,
so its silence proves nothing, and on Linux it would follow links out of a grant.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from sfiles.index.sweep import Sweep, Swept
from sfiles.index.table import Part
from sfiles.index.visibility import Visibility

EVERY_SECONDS = 3.0
# No answer rests on a sweep that began longer ago than this.
HOLDS_SECONDS = 4.0
# A query waits this long at most, and sweeps go on this long after it whatever they cost.
PATIENCE_SECONDS = 15.0
# After that, they go on until they have taken more than this share of the time.
IDLE_SHARE = 0.003


class Sweeper:
    """Its thread starts with a query. Whatever outdates the last sweep raises the version."""

    def __init__(self, visible: Callable[[], Visibility]) -> None:
        self._visible = visible
        self._sweep = Sweep()
        self._changed = threading.Condition()
        self._running = self._ahead = False
        self._touched: deque[Path] = deque(maxlen=200)
        self._asked_with: Visibility | None = None
        self._parts: Sequence[Part] = ()
        self._version = self._waiting = 0
        self._asked = self._spent = 0.0
        # The last whole sweep, the version that it saw, and when it began.
        self._swept: Swept | None = None
        self._swept_version = 0
        self._began = 0.0

    def swept(self, visible: Visibility, parts: Sequence[Part], building: bool) -> Swept:
        """Waits if the last sweep is outdated. While `building`, most is left to the indexer."""
        with self._changed:
            asked = self._asked = time.monotonic()
            self._spent, self._ahead = 0.0, not building
            if visible is not self._asked_with or parts is not self._parts:
                self._asked_with, self._parts = visible, parts
                self._outdate()
            if not self._running:
                threading.Thread(target=self._run, name="sweeper", daemon=True).start()
                self._running = True
            version = self._version

            def is_fresh() -> bool:
                return self._swept_version >= version and self._began > asked - HOLDS_SECONDS

            if not is_fresh():
                self._changed.notify_all()
                patience = 1.0 if building else PATIENCE_SECONDS
                self._waiting += 1
                self._changed.wait_for(lambda: is_fresh() or not self._running, patience)
                self._waiting -= 1
            if self._swept and is_fresh():
                return self._swept
        return self._sweep.so_far(visible, parts)

    def touched(self, folders: Iterable[Path]) -> None:
        with self._changed:
            self._touched.extend(folders)
            self._outdate()

    def forget(self) -> None:
        with self._changed:
            self._sweep = Sweep()
            self._outdate()

    def stop(self) -> None:
        """Until the next query."""
        with self._changed:
            self._ahead = False
            self._changed.notify_all()

    def _outdate(self) -> None:
        self._version += 1
        self._changed.notify_all()

    def _run(self) -> None:
        try:
            while self._wait_for_turn():
                self._sweep_once()
        except BaseException:
            self._end()
            raise

    def _wait_for_turn(self) -> bool:
        with self._changed:
            while self._is_wanted():
                due = self._began + EVERY_SECONDS - time.monotonic()
                if due <= 0 or self._swept_version < self._version:
                    return True
                self._changed.wait(due)
            self._end()
            return False

    def _end(self) -> None:
        with self._changed:
            self._running = False
            self._changed.notify_all()

    def _is_wanted(self) -> bool:
        """A new grant is left to the indexer until a query needs it."""
        idle = time.monotonic() - self._asked
        affordable = idle < PATIENCE_SECONDS or self._spent < idle * IDLE_SHARE
        return self._waiting > 0 or (
            self._ahead and affordable and self._visible() is self._asked_with
        )

    def _sweep_once(self) -> None:
        with self._changed:
            began, version, sweep, parts = time.monotonic(), self._version, self._sweep, self._parts
            touched = list(self._touched)
            self._touched.clear()
        swept = sweep.run(
            self._visible(),
            parts,
            touched,
            lambda: version == self._version and self._is_wanted(),
        )
        with self._changed:
            self._spent += time.monotonic() - began
            if swept:
                self._swept, self._swept_version, self._began = swept, version, began
                self._changed.notify_all()
