"""`backups/PROJECT/DATE TIME #N what/...`: originals as plain files under their own names."""

import os
import shutil
import time
from collections.abc import Iterable
from pathlib import Path

from sfiles.base.app_files import unused_name
from sfiles.base.events import Clock
from sfiles.base.regex import lazy_regex
from sfiles.base.store import Store
from sfiles.changes.disk import clone, remove, sync_folder
from sfiles.changes.steps import Content

_DATED = lazy_regex(r"(\d{4}-\d\d-\d\d) \d{6} #\d+ .*")
_SIZE = "backup_bytes"


class Backups:
    """The size is a running total, since adding up a long history would slow `status`."""

    def __init__(self, folder: Path, store: Store, clock: Clock) -> None:
        self.folder = folder
        self._store = store
        self._clock = clock

    @property
    def size(self) -> int:
        return int(self._store.fact(_SIZE, 0)) if self.folder.exists() else 0

    def count(self, added: int) -> None:
        self._store.set_fact(_SIZE, self.size + added)

    def new_set(self, project: Path, label: str) -> Path:
        moment = time.strftime("%Y-%m-%d %H%M%S", time.localtime(self._clock()))
        return unused_name(self.folder / project.name / f"{moment} {label}")

    def keep(self, path: Path, content: Content, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        clone(path, target, content)

    def sync(self, kept: Iterable[Path]) -> None:
        """Makes the names of these backups last, with one sync for each folder."""
        for folder in {folder for file in kept for folder in file.parents}:
            if folder.is_relative_to(self.folder):
                sync_folder(folder)

    def annotate(self, backup_set: Path, about: str) -> None:
        """Beside the set, where it cannot clash with a backed-up file's name."""
        _note_of(backup_set).write_text(f"{about}\n", encoding="utf-8")

    def discard(self, backup_set: Path) -> None:
        for folder, _, names in os.walk(backup_set):
            for name in names:
                remove(Path(folder, name))
        shutil.rmtree(backup_set, ignore_errors=True)
        _note_of(backup_set).unlink(missing_ok=True)

    def prune(self, days: int) -> int:
        """Deletes the sets that are older than `days`, and returns how many."""
        oldest = time.strftime("%Y-%m-%d", time.localtime(max(0, self._clock() - days * 86400)))
        old = [
            backup_set
            for backup_set in self.folder.glob("*/*")
            if (dated := _DATED.fullmatch(backup_set.name))
            and dated[1] < oldest
            and backup_set.is_dir()
        ]
        for backup_set in old:
            self.discard(backup_set)
        if old:
            self.measure()
        return len(old)

    def measure(self) -> None:
        files = (path for path in self.folder.glob("*/*/**/*") if path.is_file())
        self._store.set_fact(_SIZE, sum(file.stat().st_size for file in files))


def _note_of(backup_set: Path) -> Path:
    return backup_set.with_name(f"{backup_set.name}.txt")
