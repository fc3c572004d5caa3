"""The name index, as the rest of sfiles sees it. Any thread may call it."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from sfiles.access.gate import Gate
from sfiles.base.display import show_path
from sfiles.base.events import Events
from sfiles.base.locations import DataFolder, real
from sfiles.base.settings import Settings
from sfiles.index.storage import Storage
from sfiles.index.supervisor import Progress, Supervisor, stored_progress
from sfiles.index.sweeper import Sweeper
from sfiles.index.visibility import Visibility, folder_bytes

if TYPE_CHECKING:
    from sfiles.index.hits import Found
    from sfiles.index.table import Part

__all__ = ["NameIndex", "Progress"]


class NameIndex:
    def __init__(
        self, data: DataFolder, gate: Gate, settings: Callable[[], Settings], events: Events
    ) -> None:
        self._gate = gate
        self._settings = settings
        self._events = events
        self._storage = Storage(str(data / "names"))
        self._supervisor: Supervisor | None = None
        self._paused = False
        self._last_visible: Visibility | None = None
        # Held by queries alone, so that a slow disk never holds up the other calls.
        self._query_lock = threading.Lock()
        self._loaded: dict[str, Part] = {}
        self._parts: list[Part] = []
        self._sweeper = Sweeper(self._visible)

    def start(self) -> None:
        if self._supervisor:
            return
        if not os.path.exists(self._storage.folder):
            self._announce()
        supervisor = Supervisor(self._storage, lambda: self._visible().scope, self._events)
        supervisor.start(self._paused)
        self._supervisor = supervisor

    def stop(self) -> None:
        """Waits for the indexer to save its work, which takes a moment during a build."""
        self._sweeper.stop()
        supervisor, self._supervisor = self._supervisor, None
        if supervisor:
            supervisor.stop()

    def rescope(self) -> None:
        """For when grants or settings have changed. Queries obey them even without this."""
        if supervisor := self._supervisor:
            supervisor.reconsider()

    def pause(self, paused: bool) -> None:
        self._paused = paused
        if supervisor := self._supervisor:
            supervisor.pause(paused)

    def reindex(self) -> None:
        self._sweeper.forget()
        if supervisor := self._supervisor:
            supervisor.discard()
        else:
            self._storage.keep_only([])

    def touched(self, paths: Iterable[Path]) -> None:
        """These were just made, moved or removed. The next query will know."""
        self._sweeper.touched(dict.fromkeys(path.parent for path in paths))

    def progress(self) -> Progress:
        if supervisor := self._supervisor:
            return supervisor.progress
        return replace(
            stored_progress(self._storage, self._visible().scope, False), paused=self._paused
        )

    def find(self, query: str, folder: Path | None = None, limit: int = 50) -> Found:
        """Blocks, so call it from a thread."""
        from sfiles.index.area import SearchArea
        from sfiles.index.hits import Found
        from sfiles.index.query import Search

        with self._query_lock:
            # Asked before the parts are read, as the indexer may finish in between.
            building = self._is_building()
            self._load_parts()
            visible, parts = self._visible(), self._parts
        swept = self._sweeper.swept(visible, parts, building)
        inside = folder_bytes(real(folder)) if folder else None
        area = SearchArea(swept.parts, tuple(visible.granted), inside)
        hits, corrected = Search(area, visible, swept.reached, limit + 1).answer(query)
        unfinished = building or self._is_building() or swept.reached is None
        return Found(tuple(hits[:limit]), corrected, len(hits) > limit, unfinished)

    def _is_building(self) -> bool:
        supervisor = self._supervisor
        return supervisor is not None and supervisor.progress.state == "building"

    def _visible(self) -> Visibility:
        visible, settings = self._last_visible, self._settings()
        if not visible or visible.rules is not self._gate.rules.all or visible.settings != settings:
            visible = self._last_visible = Visibility(self._gate, settings)
        return visible

    def _load_parts(self) -> None:
        """Has the indexer rebuild any that turn out to be lost or damaged."""
        names = self._storage.parts()
        if self._parts and names == list(self._loaded):
            return
        for _ in range(3):  # a merge may remove a part between its listing and its reading
            loaded = {name: self._loaded.get(name) or self._storage.load(name) for name in names}
            if all(loaded.values()):
                break
            names = self._storage.parts()
        if list(loaded) != list(self._loaded):
            self._loaded = {name: part for name, part in loaded.items() if part}
            self._parts = list(self._loaded.values())
        supervisor = self._supervisor
        seems_ready = supervisor is not None and supervisor.progress.state == "ready"
        if seems_ready and not self._storage.covers(self._visible().scope):
            self.rescope()

    def _announce(self) -> None:
        visible = self._visible()
        if wide := visible.scope.roots[len(visible.granted) :]:
            is_home = wide[0] == visible.scope.home
            place = "your home folder" if is_home else show_path(Path(os.fsdecode(wide[0])))
            self._events.publish(
                "notice",
                f"Indexing the names of files in {place}; no file is opened. To turn this off, "
                "set folders = [] under [index] in config.toml.",
            )
