"""Runs the indexer whenever a pass is due, and knows how far it has got."""

import marshal
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from sfiles.base.events import Events
from sfiles.base.processes import child_environment, python_module
from sfiles.base.regex import lazy_regex
from sfiles.index.scope import Scope
from sfiles.index.storage import Storage

REFRESH_SECONDS = 600.0
# A killed indexer is started again after each of these; then the user is told.
_RETRY_SECONDS = (0.2, 2.0)
_REPORT = lazy_regex(rb"\d+ \d+ [0-9a-f]+\r?\n")


@dataclass(frozen=True)
class Progress:
    """`rate` is in names a second. `total` is the last whole count of names, if there is one."""

    state: Literal["building", "ready", "off"]
    paused: bool = False
    names: int = 0
    folders: int = 0
    rate: float = 0.0
    current: Path | None = None
    total: int | None = None


def stored_progress(storage: Storage, scope: Scope, running: bool) -> Progress:
    if not scope.roots:
        return Progress("off")
    summary = storage.summary()
    names, folders = (summary.names, summary.folders) if summary else (0, 0)
    total = names if summary and summary.finished else None
    if storage.covers(scope):
        return Progress("ready", names=names, folders=folders, total=total)
    return Progress("building" if running else "off", names=names, folders=folders, total=total)


def start_indexer(storage: Storage, scope: Scope) -> subprocess.Popen[bytes]:
    """In a group of its own, so that Ctrl-C reaches only the app."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW
    child = subprocess.Popen(
        python_module("sfiles.index.indexer"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=child_environment(),
        creationflags=flags,
        process_group=None if sys.platform == "win32" else 0,
    )
    assert child.stdin
    with suppress(OSError):  # it has died already, as its exit status will say
        child.stdin.write(marshal.dumps((storage.folder, tuple(scope))))
        child.stdin.flush()
    return child


class Supervisor:
    """Any change ends the pass under way. The next one resumes from what that one saved."""

    def __init__(self, storage: Storage, scope: Callable[[], Scope], events: Events) -> None:
        self._storage = storage
        self._scope = scope
        self._events = events
        self._lock = threading.RLock()
        self._woken = threading.Event()
        self._child: subprocess.Popen[bytes] | None = None
        self._stopped = self._discarding = False
        self._thread = threading.Thread(target=self._run, name="indexer", daemon=True)
        self.progress = Progress("off")

    def start(self, paused: bool) -> None:
        self.progress = replace(stored_progress(self._storage, self._scope(), True), paused=paused)
        self._thread.start()

    def stop(self) -> None:
        from sfiles.index.indexer import LEAVING_SECONDS

        with self._lock:
            self._stopped = True
            self._interrupt()
        self._thread.join(LEAVING_SECONDS + 1)
        if child := self._child:
            child.kill()

    def pause(self, paused: bool) -> None:
        with self._lock:
            self._show(replace(self.progress, paused=paused, rate=0.0, current=None))
            self._interrupt()

    def reconsider(self) -> None:
        """For when the scope, or what is stored, has changed."""
        with self._lock:
            self._show_stored()
            self._interrupt()

    def discard(self) -> None:
        with self._lock:
            self._discarding = True
            self._show_stored()
            self._interrupt()

    def _interrupt(self) -> None:
        self._woken.set()
        if self._child and self._child.stdin:
            with suppress(OSError):
                self._child.stdin.close()

    def _run(self) -> None:
        retries = iter(_RETRY_SECONDS)
        while True:
            with self._lock:
                self._woken.clear()
                if self._discarding:
                    self._storage.keep_only([])
                    self._discarding = False
                if self._stopped:
                    return
                self._show_stored()
            wait = REFRESH_SECONDS
            if fault := self._one_pass():
                wait = next(retries, REFRESH_SECONDS)
                if wait == REFRESH_SECONDS:
                    self._report_failure(fault)
            else:
                retries = iter(_RETRY_SECONDS)
            self._woken.wait(wait)

    def _one_pass(self) -> str:
        """Returns what went wrong, if anything."""
        scope = self._scope()
        if not scope.roots:
            self._storage.keep_only([])
        if self.progress.paused or not scope.roots:
            return ""
        try:
            child = self._child = start_indexer(self._storage, scope)
        except OSError as error:
            return str(error)
        with self._lock:
            if self._woken.is_set():
                self._interrupt()
        assert child.stdout
        began, last_words = time.monotonic(), b""
        for line in child.stdout:
            if _REPORT.fullmatch(line):
                self._show_report(line, time.monotonic() - began)
            else:
                last_words = line
        status = child.wait()
        with self._lock:
            self._child = None
            with suppress(OSError), child:
                pass
            if self._woken.is_set():
                return ""
            self._show_stored()
        return (last_words.decode("utf-8", "replace").strip() or "it was ended") if status else ""

    def _report_failure(self, fault: str) -> None:
        with self._lock:
            if self.progress.state == "building":
                self._show(replace(self.progress, state="off"))
        self._events.publish("notice", f"The name index could not be updated: {fault}.")

    def _show_report(self, line: bytes, seconds: float) -> None:
        """A refresh of a whole index stays out of sight."""
        names, folders, current = line.decode().split()
        with self._lock:
            now = self.progress
            if now.state == "building" and not self._woken.is_set():
                # A resumed pass counts from nought again, but the figures should not fall.
                count = max(now.names, int(names))
                self._show(
                    Progress(
                        "building",
                        names=count,
                        folders=max(now.folders, int(folders)),
                        rate=int(names) / seconds,
                        current=Path(os.fsdecode(bytes.fromhex(current))),
                        total=now.total if now.total and now.total > count else None,
                    )
                )

    def _show_stored(self) -> None:
        stored = stored_progress(self._storage, self._scope(), True)
        total = stored.total or self.progress.total
        if self._discarding and stored.state != "off":
            stored = Progress("building")
        if stored.state == "building":
            stored = replace(stored, total=total if total and total > stored.names else None)
        self._show(replace(stored, paused=self.progress.paused))

    def _show(self, progress: Progress) -> None:
        if progress != self.progress:
            self.progress = progress
            self._events.publish("index")
