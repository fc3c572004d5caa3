"""Keeps the store in step with the granted files: ahead of time, and again at each search."""

import os
import threading
import time
from contextlib import suppress

from sfiles.access.gate import Gate
from sfiles.base.events import Events
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.search.readers import Readers, TextProgress, is_due, is_granted
from sfiles.search.store import Known, TextStore
from sfiles.search.survey import File, Files, survey

__all__ = ["TextIndex", "TextProgress"]

# How long a search waits for unread files. With no app open nothing else reads them; with many
# unread, the wait would be in vain.
_PATIENCE_ALONE, _PATIENCE, _PATIENCE_WITH_MANY = 18.0, 12.0, 3.0
_MANY, _MANY_SCANS = 300, 12
# The grants are looked over this often, but for no more than a hundredth of the time.
_ROUND_SECONDS = 30.0
_LONGEST_SURVEY = 600


class TextIndex:
    """Any thread may call it."""

    def __init__(self, data: DataFolder, gate: Gate, events: Events) -> None:
        self.gate = gate
        self.store = TextStore(data / "search.db")
        self._events = events
        self._readers = Readers(gate, self.store, events)
        self._keeper: threading.Thread | None = None
        self._woken = threading.Event()
        self._last_rules: object = None
        self._waited_for: set[str] = set()

    def start(self) -> None:
        if not self._keeper:
            self._keeper = threading.Thread(target=self._keep_up, name="texts", daemon=True)
            self._keeper.start()

    def stop(self) -> None:
        self._readers.stop()
        self._woken.set()
        self.store.close()

    def pause(self, paused: bool) -> None:
        """A search still reads what it needs."""
        self._readers.paused = paused
        self._woken.set()

    def rescope(self) -> None:
        """For when grants have changed. Searches obey them even without this."""
        if self._keeper:
            self._woken.set()
        elif self.store.file.exists():
            with suppress(Refusal):
                self._forget_all_but({})

    def reindex(self) -> None:
        self.store.discard()
        self._woken.set()

    def progress(self) -> TextProgress:
        return self._readers.progress()

    def catch_up(self, files: Files, endings: tuple[str, ...] = ("",)) -> Known:
        """Has the files with these endings read before any others, and waits a while."""
        self.store.open()
        known = self.store.known(files)
        unread = [path for path, entry in known.items() if is_due(entry)]
        if due := {path: files[path] for path in unread if path.lower().endswith(endings)}:
            self._read([File(*each) for each in due.items()])
            known |= self.store.known(due)
        return known

    def _read(self, due: list[File]) -> None:
        """A file that has kept one search waiting in vain does not hold up the next."""
        is_in_background = self._keeper is not None and not self._readers.paused
        if is_in_background:
            due = [file for file in due if file.path not in self._waited_for]
        for file in sorted(due, key=lambda file: file.size)[:_MANY]:
            if not self.store.entry(file):
                self._readers.read_if_small(file)
        patience = _PATIENCE if len(due) <= _MANY else _PATIENCE_WITH_MANY
        due = [file for file in due if is_due(self.store.entry(file))]
        self._readers.read_now(due, patience if is_in_background else _PATIENCE_ALONE, _MANY_SCANS)
        self._waited_for |= {file.path for file in due if is_due(self.store.entry(file))}

    def _keep_up(self) -> None:
        while not self._readers.stopped:
            self._woken.clear()
            began = time.thread_time()
            try:
                self._round()
            except Exception as fault:
                self._readers.give_up(fault)
            self._woken.wait(max(_ROUND_SECONDS, 100 * (time.thread_time() - began)))

    def _round(self) -> None:
        files = survey(self.gate, self.gate.roots(), time.monotonic() + _LONGEST_SURVEY).files
        self._forget_all_but(files)
        due = {path for path, entry in self.store.known(files).items() if is_due(entry)}
        self._waited_for = self._waited_for & due
        self._readers.add(File(*each) for each in files.items() if each[0] in due)
        with self.store.lock:
            if not self._readers.stopped:
                self._events.publish("index")
                if not due:
                    self.store.vocabulary()  # which the first search would have to wait for

    def _forget_all_but(self, files: Files) -> None:
        """What is still granted is kept while its disk is unplugged, or while git ignores it."""
        rules, store = self.gate.rules.all, self.store
        if self.gate.rules.fault:  # a slip in folders.toml must not cost hours of reading
            return
        are_rules_new, self._last_rules = rules is not self._last_rules, rules
        if are_rules_new:
            self._readers.drop(lambda path: not is_granted(self.gate, path))
        with store.lock:
            if self._readers.stopped:
                return
            store.open()
            entries = store.entries.copy()
        unplugged = tuple(os.path.join(rule.path, "") for rule in rules if rule.missing)
        gone, closed = [], []
        for path, entry in entries.items():
            if path in files and not (are_rules_new and entry.kind == "closed"):
                continue
            if entry.id and not is_granted(self.gate, path):
                closed.append(path)
            elif not entry.id or not (os.path.lexists(path) or path.startswith(unplugged)):
                gone.append(path)
        if closed and len(closed) == len(store.paths):
            store.discard()
            return
        store.forget(closed + gone)
        if closed:
            store.scrub()
