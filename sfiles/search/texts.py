"""Keeps the store in step with the granted files: ahead of time, and again at each search."""

import logging
import os
import threading
import time
from collections import OrderedDict
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.base.events import Events
from sfiles.base.isolated import TooBig, TooSlow, Worker
from sfiles.base.locations import DataFolder
from sfiles.base.processes import yield_to_others
from sfiles.base.refusal import Refusal
from sfiles.documents.document import Unreadable
from sfiles.documents.ocr import tesseract
from sfiles.reading.documents import format_for
from sfiles.search.extraction import Extracted, extracted
from sfiles.search.store import Entry, TextStore
from sfiles.search.survey import Files, size_of, survey, version_of

_READERS = max(2, min(4, (os.cpu_count() or 1) // 2))
_READING_SECONDS = 120
_RECOGNITION_SECONDS = 1800
# Plain text up to this size is read in this process: starting a child would take longer.
_SMALL = 200_000
# How long a search waits for unread files. With no app open nothing else reads them; with many
# unread, waiting would only make every search slow.
_PATIENCE_ALONE, _PATIENCE, _PATIENCE_WITH_MANY = 18.0, 12.0, 2.0
_MANY, _MANY_SCANS = 200, 12
# The grants are looked over this often, but for no more than a hundredth of the time.
_ROUND_SECONDS = 30.0
_ANNOUNCE_SECONDS = 0.2


@dataclass(frozen=True)
class TextProgress:
    """In files. `done` includes the `unreadable`. `scans` of those left only await recognition."""

    done: int = 0
    total: int = 0
    unreadable: int = 0
    scans: int = 0
    current: Path | None = None


class TextIndex:
    """Any thread may call it. Readers are started when there is work, and leave when it is done."""

    def __init__(self, data: DataFolder, gate: Gate, events: Events) -> None:
        self.gate = gate
        self.store = TextStore(data / "search.db")
        self._events = events
        self._changed = threading.Condition()  # guards the queues and the readers
        self._storing = threading.Lock()  # so that nothing is stored after it was to be forgotten
        self._queue: OrderedDict[str, os.DirEntry[str]] = OrderedDict()
        self._scans: OrderedDict[str, os.DirEntry[str]] = OrderedDict()
        self._reading: dict[str, bool] = {}  # true for a scan
        self._readers: dict[Worker, threading.Thread] = {}
        self._searches = 0
        self._paused = self._stopped = False
        self._keeper: threading.Thread | None = None
        self._woken = threading.Event()
        self._scrubbed_for: object = None
        self._announced = 0.0

    def start(self) -> None:
        if not self._keeper:
            self._keeper = threading.Thread(target=self._keep_up, name="texts", daemon=True)
            self._keeper.start()

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            readers = dict(self._readers)
            self._changed.notify_all()
        self._woken.set()
        for worker, thread in readers.items():
            while thread.is_alive():
                worker.close()
                thread.join(0.05)
        with self._storing:
            self.store.close()

    def pause(self, paused: bool) -> None:
        """A search still reads what it needs."""
        self._paused = paused
        self._woken.set()

    def rescope(self) -> None:
        """For when grants have changed. Searches obey them even without this."""
        if self._keeper:
            self._woken.set()
        elif self.store.file.exists():
            with suppress(Refusal):
                self._forget_all_but({})

    def reindex(self) -> None:
        with self._storing:
            self.store.discard()
        self._woken.set()

    def progress(self) -> TextProgress:
        with self._changed:
            left = {*self._queue, *self._scans, *self._reading}
            scans = len(self._scans) + sum(self._reading.values())
            current = next(iter(self._reading), None)
        entries = self.store.entries.copy()
        kinds = [entry.kind for path, entry in entries.items() if path not in left]
        done = len(kinds) - kinds.count("binary") - kinds.count("closed")
        unreadable = kinds.count("unreadable") + kinds.count("scans")
        return TextProgress(
            done, done + len(left), unreadable, scans, Path(current) if current else None
        )

    def entry(self, file: os.DirEntry[str]) -> Entry | None:
        """None if the file has not been read as it is now."""
        entry = self.store.entries.get(file.path)
        return entry if entry and entry.version == version_of(file) else None

    def catch_up(self, files: Iterable[os.DirEntry[str]]) -> dict[str, Entry | None]:
        """Has these read before any others, and waits a while. Returns what is known of each."""
        self.store.open()
        files = list(files)
        known = {file.path: self.entry(file) for file in files}
        due = [file for file in files if _is_due(known[file.path])]
        if not due:
            return known
        patience = _PATIENCE if len(due) <= _MANY else _PATIENCE_WITH_MANY
        deadline = time.monotonic() + (patience if self._keeper else _PATIENCE_ALONE)
        with self._changed:
            self._searches += 1
        try:
            # Small texts come first, and are read here, as the readers may be deep in a book.
            for file in sorted(due, key=size_of)[:_MANY]:
                if not known[file.path] and (checked := self._small_text(file)):
                    self._read(file, checked, None, is_scan=False)
            self._enqueue(due, is_urgent=True)
            self._wait_for({file.path for file in due}, deadline)
        finally:
            with self._changed:
                self._searches -= 1
        return known | {file.path: self.entry(file) for file in due}

    def _wait_for(self, paths: set[str], deadline: float) -> None:
        with self._changed:
            while not self._stopped and (seconds := deadline - time.monotonic()) > 0:
                paths &= {*self._queue, *self._scans, *self._reading}
                only_scans = all(path in self._scans or self._reading.get(path) for path in paths)
                if not paths or (only_scans and len(paths) > _MANY_SCANS):
                    return
                self._changed.wait(seconds)

    def _enqueue(self, files: list[os.DirEntry[str]], is_urgent: bool) -> None:
        with self._changed:
            for file in sorted(files, key=size_of, reverse=is_urgent):
                if _is_due(entry := self.entry(file)):
                    queue = self._scans if entry else self._queue
                    queue[file.path] = file
                    if is_urgent:
                        queue.move_to_end(file.path, last=False)
            while len(self._readers) < min(_READERS, len(self._queue) + bool(self._scans)):
                if self._stopped:
                    return
                worker = Worker()
                thread = threading.Thread(target=self._work, args=(worker,), daemon=True)
                self._readers[worker] = thread
                thread.start()

    def _work(self, worker: Worker) -> None:
        with closing(worker):
            while job := self._next_job(worker):
                file, is_scan = job
                try:
                    self._read(file, self.gate.passes(Path(file.path)), worker, is_scan)
                except Exception as fault:
                    self._give_up(fault)
                with self._changed:
                    del self._reading[file.path]
                    if not is_scan and (entry := self.entry(file)) and _is_due(entry):
                        self._scans[file.path] = file
                    self._announce()

    def _next_job(self, worker: Worker) -> tuple[os.DirEntry[str], bool] | None:
        """Only one reader at a time takes scans, which can go on for hours."""
        with self._changed:
            while not self._stopped and (self._searches or not self._paused):
                queue = self._queue
                if not queue and not any(self._reading.values()):
                    queue = self._scans
                if not queue:
                    break
                path, file = queue.popitem(last=False)
                if path not in self._reading and _is_due(entry := self.entry(file)):
                    self._reading[path] = entry is not None
                    return file, entry is not None
            del self._readers[worker]
            self._announce(at_once=True)
            return None

    def _small_text(self, file: os.DirEntry[str]) -> Checked | None:
        with suppress(Refusal, OSError):
            checked = self.gate.check(Path(file.path))
            if size_of(file) <= _SMALL and not format_for(checked):
                return checked
        return None

    def _read(
        self, file: os.DirEntry[str], checked: Checked | None, worker: Worker | None, is_scan: bool
    ) -> None:
        version = version_of(file)
        try:
            if not checked:
                text = Extracted("closed")
            elif not worker or (size_of(file) <= _SMALL and not format_for(checked)):
                text = extracted(checked)
            else:
                seconds = _RECOGNITION_SECONDS if is_scan else 0
                text = worker.call(_READING_SECONDS + seconds, _in_child, checked, seconds)
        except (Refusal, OSError) as fault:
            text = Extracted("unreadable", why=_why(fault))
        if text.kind == "scans" and (is_scan or not tesseract()):
            why = "scanned pages not read" if is_scan else "a picture, and tesseract is missing"
            text = Extracted("scans", text.passages, why)
        with self._storing:
            if not self._stopped and (not checked or self._is_granted(file.path)):
                self.store.put(file.path, version, text)

    def _is_granted(self, path: str) -> bool:
        rule = self.gate.rules.governing(Path(path))
        return rule is not None and rule.access != "deny"

    def _keep_up(self) -> None:
        while not self._stopped:
            self._woken.clear()
            began = time.thread_time()
            try:
                files = survey(self.gate, self.gate.roots(), time.monotonic() + 600).files
                self._forget_all_but(files)
                if not self._paused:
                    self._enqueue([f for f in files.values() if _is_due(self.entry(f))], False)
                self._events.publish("index")
            except Exception as fault:
                self._give_up(fault)
            self._woken.wait(max(_ROUND_SECONDS, 100 * (time.thread_time() - began)))

    def _forget_all_but(self, files: Files) -> None:
        """An ignored file that a search has named is kept for as long as it is there."""
        with self._storing:
            if self._stopped:
                return
            self.store.open()
            rules, is_new = self.gate.rules.all, self.gate.rules.all is not self._scrubbed_for
            gone, closed = [], []
            for path, entry in self.store.entries.copy().items():
                if path in files and not (is_new and entry.kind == "closed"):
                    continue
                if entry.id and not self.gate.passes(Path(path)):
                    closed.append(path)
                elif not entry.id or not os.path.lexists(path):
                    gone.append(path)
            if closed and len(closed) == len(self.store.paths):
                self.store.discard()
            else:
                self.store.forget(closed + gone)
                if closed:
                    self.store.scrub()
            self._scrubbed_for = rules
        with self._changed:
            for queue in (self._queue, self._scans):
                for path in [path for path in queue if is_new and not self._is_granted(path)]:
                    del queue[path]

    def _give_up(self, fault: Exception) -> None:
        """On a full disk, say. The next round or search tries again."""
        with self._changed:
            self._queue.clear()
            self._scans.clear()
        if not self._stopped:
            logging.getLogger(__name__).exception("reading files for search failed")
            self._events.publish("notice", f"Files could not be read for search: {fault}")

    def _announce(self, at_once: bool = False) -> None:
        if at_once or time.monotonic() > self._announced + _ANNOUNCE_SECONDS:
            self._announced = time.monotonic()
            self._changed.notify_all()
            self._events.publish("index")


def _is_due(entry: Entry | None) -> bool:
    return entry is None or (entry.kind == "scans" and not entry.why)


def _in_child(file: Checked, recognition_seconds: float) -> Extracted:
    yield_to_others()
    return extracted(file, recognition_seconds)


def _why(fault: Refusal | OSError) -> str:
    if isinstance(fault, Unreadable) and fault.why:
        return fault.why
    return "too big" if isinstance(fault, TooBig | TooSlow) else "could not be read"
