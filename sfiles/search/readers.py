"""The threads that read files into the store. They start when there is work, and then leave."""

from __future__ import annotations

import logging
import os
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sfiles.access.gate import Checked, Gate
from sfiles.base.events import Events
from sfiles.base.isolated import TooBig, TooSlow, Worker
from sfiles.base.processes import yield_to_others
from sfiles.base.refusal import Refusal
from sfiles.search.store import Entry, TextStore
from sfiles.search.survey import File

if TYPE_CHECKING:
    from sfiles.search.extraction import Extracted

_MOST_READERS = max(2, min(4, (os.cpu_count() or 1) // 2))
_READING_SECONDS = 120
_RECOGNITION_SECONDS = 1800
# Plain text up to this size is read in this process: handing it to a child would take longer.
_SMALL = 200_000
_ANNOUNCE_SECONDS = 0.2


class TextProgress(NamedTuple):
    """In files. `done` includes the `unreadable`. `scans` of those left only await recognition."""

    done: int = 0
    total: int = 0
    unreadable: int = 0
    scans: int = 0
    current: Path | None = None


class Readers:
    """A file's typed text is read first. Its scans wait until no other file does."""

    def __init__(self, gate: Gate, store: TextStore, events: Events) -> None:
        self._gate = gate
        self._store = store
        self._events = events
        self._changed = threading.Condition()  # guards all that follows
        self._queue: OrderedDict[str, File] = OrderedDict()
        self._scans: OrderedDict[str, File] = OrderedDict()
        self._reading: dict[str, bool] = {}  # true for a scan
        self._threads: dict[Worker, threading.Thread] = {}
        self._waiting = 0
        self._announced = 0.0
        self.paused = self.stopped = False

    def stop(self) -> None:
        with self._changed:
            self.stopped = True
            threads = dict(self._threads)
            self._changed.notify_all()
        for worker, thread in threads.items():
            while thread.is_alive():
                worker.close()
                thread.join(0.05)

    def progress(self) -> TextProgress:
        with self._changed:
            left = {*self._queue, *self._scans, *self._reading}
            scans = len(self._scans) + sum(self._reading.values())
            current = next(map(Path, self._reading), None)
        kinds = [each.kind for path, each in self._store.entries.copy().items() if path not in left]
        done = len(kinds) - kinds.count("binary") - kinds.count("closed")
        unreadable = kinds.count("unreadable") + kinds.count("scans")
        return TextProgress(done, done + len(left), unreadable, scans, current)

    def add(self, files: Iterable[File], *, first: bool = False) -> None:
        """Small files go before large ones."""
        ordered = sorted(files, key=lambda file: file.size, reverse=first)
        with self._changed:
            for file in ordered:
                queue = self._scans if self._store.entry(file) else self._queue
                queue[file.path] = file
                queue.move_to_end(file.path, last=not first)
            jobs = len(self._queue) + bool(self._scans) + len(self._reading)
            while len(self._threads) < min(_MOST_READERS, jobs) and not self.stopped:
                worker = Worker()
                self._threads[worker] = threading.Thread(target=self._work, args=[worker])
                self._threads[worker].daemon = True
                self._threads[worker].start()

    def drop(self, is_unwanted: Callable[[str], bool]) -> None:
        with self._changed:
            for queue in (self._queue, self._scans):
                for path in list(filter(is_unwanted, queue)):
                    del queue[path]
            self._changed.notify_all()

    def read_now(self, files: list[File], seconds: float, most_scans: int) -> None:
        """Waits, also while paused. More than `most_scans` are not waited for."""
        deadline = time.monotonic() + seconds

        def wait_while(is_busy: Callable[[str], bool], paths: list[str]) -> None:
            while paths and not self.stopped and time.monotonic() < deadline:
                if is_busy(paths[-1]):
                    self._changed.wait(deadline - time.monotonic())
                else:
                    paths.pop()

        with self._changed:
            self._waiting += 1
            try:
                self.add(files, first=True)
                paths = [file.path for file in files]
                wait_while(lambda p: p in self._queue or self._reading.get(p) is False, [*paths])
                scans = [path for path in paths if path in self._scans or path in self._reading]
                if len(scans) <= most_scans:
                    wait_while(lambda path: path in self._scans or path in self._reading, scans)
            finally:
                self._waiting -= 1

    def read_if_small(self, file: File) -> None:
        """On the caller's thread, as every reader may be deep in a book."""
        from sfiles.search.extraction import extracted

        checked = self._gate.passes(Path(file.path))
        if not checked or _is_small_text(file, checked):
            self._read(file, checked, extracted)

    def give_up(self, fault: Exception) -> None:
        """On a full disk, say. The next round or search tries again."""
        self.drop(lambda _: True)
        if not self.stopped:
            logging.getLogger(__name__).exception("reading files for search failed")
            self._events.publish("notice", f"Files could not be read for search: {fault}")

    def _work(self, worker: Worker) -> None:
        with closing(worker):
            while file := self._next(worker):
                try:
                    self._read_with(worker, file, self._reading[file.path])
                except Exception as fault:
                    self.give_up(fault)
                with self._changed:
                    del self._reading[file.path]
                    if (entry := self._store.entry(file)) and is_due(entry):
                        self._scans[file.path] = file
                    self._changed.notify_all()
                if time.monotonic() > self._announced + _ANNOUNCE_SECONDS:
                    self._announced = time.monotonic()
                    self._events.publish("index")
        if not self.stopped:
            self._events.publish("index")

    def _next(self, worker: Worker) -> File | None:
        """Only one reader at a time takes scans, which can go on for hours."""
        with self._changed:
            while not self.stopped and (self._waiting or not self.paused):
                queue = self._queue if self._queue or any(self._reading.values()) else self._scans
                if not queue:
                    break
                path, file = queue.popitem(last=False)
                if path not in self._reading and is_due(entry := self._store.entry(file)):
                    self._reading[path] = entry is not None
                    return file
            del self._threads[worker]
            self._changed.notify_all()
            return None

    def _read_with(self, worker: Worker, file: File, is_scan: bool) -> None:
        from sfiles.documents.ocr import tesseract
        from sfiles.search.extraction import extracted

        def in_child(checked: Checked) -> Extracted:
            seconds = _RECOGNITION_SECONDS if is_scan else 0
            text = worker.call(_READING_SECONDS + seconds, _politely_extracted, checked, seconds)
            if text.kind == "scans" and not tesseract():
                return replace(text, why="a picture, and tesseract is not installed")
            if text.kind == "scans" and is_scan:
                return replace(text, why="some scanned pages could not be read")
            return text

        checked = self._gate.passes(Path(file.path))
        is_small = checked is not None and _is_small_text(file, checked)
        self._read(file, checked, extracted if is_small else in_child)

    def _read(
        self, file: File, checked: Checked | None, read: Callable[[Checked], Extracted]
    ) -> None:
        from sfiles.search.extraction import Extracted

        try:
            text = read(checked) if checked else Extracted("closed")
        except (Refusal, OSError) as fault:
            text = Extracted("unreadable", why=_why(fault))
        with self._store.lock:  # so that nothing is stored after it was to be forgotten
            if not self.stopped and (not checked or is_granted(self._gate, file.path)):
                self._store.put(file, text)


def is_due(entry: Entry | None) -> bool:
    return entry is None or (entry.kind == "scans" and not entry.why)


def is_granted(gate: Gate, path: str) -> bool:
    """By the rules alone, which is far quicker than the whole gate."""
    rule = gate.rules.governing(Path(path))
    return rule is not None and rule.access != "deny"


def _is_small_text(file: File, checked: Checked) -> bool:
    from sfiles.reading.documents import format_for

    with suppress(Refusal, OSError):
        return file.size <= _SMALL and not format_for(checked)
    return True  # reading it will fail as quickly


def _politely_extracted(file: Checked, recognition_seconds: float) -> Extracted:
    from sfiles.search.extraction import extracted

    yield_to_others()
    return extracted(file, recognition_seconds)


def _why(fault: Refusal | OSError) -> str:
    from sfiles.documents.document import Unreadable

    if isinstance(fault, Unreadable) and fault.why:
        return fault.why
    return "too big" if isinstance(fault, TooBig | TooSlow) else "could not be read"
