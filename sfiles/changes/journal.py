"""Backs up, performs, reads back and recovers any plan. A plan happens wholly or not at all."""

import errno
import os
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from sfiles.base.app_files import unused_name
from sfiles.base.display import show_path
from sfiles.base.records import dump, load, stored
from sfiles.base.refusal import Refusal, why
from sfiles.base.store import Store
from sfiles.changes import disk
from sfiles.changes.backups import Backups
from sfiles.changes.steps import Content, Put, Rename, Step, content_at, is_named

T = TypeVar("T")


@stored
@dataclass(frozen=True)
class Intent:
    number: int
    steps: tuple[Step, ...]
    backup_set: Path
    traces: disk.Traces

    @property
    def backup(self) -> Path | None:
        """The one file that was kept, or the folder of several."""
        kept = [step.backup for step in self.steps if isinstance(step, Put) and step.backup]
        return Path(os.path.commonpath(kept)) if kept else None


class Journal:
    def __init__(self, store: Store, backups: Backups) -> None:
        self._store = store
        self._backups = backups

    def perform(
        self,
        number: int,
        label: str,
        project: Path,
        steps: Sequence[Step],
        record: Callable[[Intent], T],
        verify: Callable[[], None] = lambda: None,
    ) -> T:
        """`record` runs in the transaction that ends the intent: that is the moment of change."""
        if self._store.rows("SELECT 1 FROM intents WHERE number = ?", number):
            self.recover()
        backup_set = self._backups.new_set(project, f"#{number} {label}")
        name = f".sfiles-{secrets.token_hex(6)}.tmp"
        intent = Intent(
            number, tuple(steps), backup_set, disk.Traces(name, backup_set.with_name(name))
        )
        try:
            intent = self._prepare(intent, project, label)
            self._carry_out(intent, verify)
            try:
                with self._store.transaction():
                    self._store.run("DELETE FROM intents WHERE number = ?", number)
                    self._backups.count(sum(_kept_bytes(step) for step in intent.steps))
                    recorded = record(intent)
            except Refusal:
                self._roll_back(intent)
                raise
        except OSError as error:
            raise Refusal(f"{why(error)}.") from error
        with suppress(OSError):
            intent.traces.in_place.unlink()
        return recorded

    def recover(self) -> list[str]:
        """Takes back whatever a kill cut off, and says what it did."""
        messages = []
        for (record,) in self._store.rows("SELECT record FROM intents"):
            intent: Intent = load(record)
            cut_off = f"Work on #{intent.number} was cut off"
            try:
                strange = self._roll_back(intent)
            except (OSError, Refusal) as error:
                messages.append(f"{cut_off} and could not be taken back yet: {error}")
                continue
            messages.append(f"{cut_off} and has been taken back.")
            messages += [
                f"{show_path(path)} has changed since, so it was left alone."
                f" Any earlier version is in {show_path(intent.backup_set)}."
                for path in strange[:5]
            ]
        return messages

    def _prepare(self, intent: Intent, project: Path, label: str) -> Intent:
        try:
            steps = [self._backed_up(step, project, intent.backup_set) for step in intent.steps]
            intent = replace(intent, steps=tuple(steps))
            if intent.backup:
                about = f"Files from {show_path(project)}, as they were before #{intent.number}"
                self._backups.annotate(intent.backup_set, f"{about} ({label}).")
            if self._store.rows("SELECT 1 FROM intents WHERE number = ?", intent.number):
                raise Refusal("An earlier try was cut off and cannot be taken back yet.")
            self._store.run("INSERT INTO intents VALUES (?, ?)", intent.number, dump(intent))
        except (OSError, Refusal):
            self._backups.discard(intent.backup_set)
            raise
        return intent

    def _backed_up(self, step: Step, project: Path, backup_set: Path) -> Step:
        disk.require_unchanged(step)
        if not (isinstance(step, Put) and step.before and step.before.kind == "file"):
            return step
        inside = step.path.is_relative_to(project)
        parts = step.path.relative_to(project).parts if inside else step.path.parts[1:]
        backup = unused_name(backup_set.joinpath(*parts))
        self._backups.keep(step.path, step.before, backup)
        return replace(step, backup=backup)

    def _carry_out(self, intent: Intent, verify: Callable[[], None]) -> None:
        done = 0
        try:
            for step in intent.steps:
                disk.carry_out(step, intent.traces)
                done += 1
                if isinstance(step, Put) and content_at(step.path) != step.after:
                    self._set_aside_misread(intent, step)
                    raise OSError(errno.EIO, "what was written did not read back the same")
            for folder in {step.path.parent for step in intent.steps}:
                disk.sync_folder(folder)
            verify()
        except Exception:
            # A file that someone else made under a name we never reached is theirs.
            self._roll_back(replace(intent, steps=intent.steps[: done + 1]), failed=done)
            raise

    def _set_aside_misread(self, intent: Intent, step: Put) -> None:
        """It may be the disk's fault or another program's work, so it is kept, then undone."""
        if (found := content_at(step.path)) and found.kind == "file":
            self._keep_found(intent, step.path, found)
            disk.carry_out(Put(step.path, found, step.before, step.backup), intent.traces)

    def _roll_back(self, intent: Intent, failed: int | None = None) -> list[Path]:
        """Returns the paths whose content it did not recognise. Safe to run twice."""
        strange = []
        for index, step in reversed(list(enumerate(intent.steps))):
            if os.path.lexists(scratch := step.path.with_name(intent.traces.scratch_name)):
                disk.remove(scratch)
            never_made = index == failed and isinstance(step, Put) and step.before is None
            if not never_made and not self._take_back(intent, step):
                strange.append(step.path)
        # On a full disk even this may fail; the next start then finds nothing left to do.
        with suppress(Refusal):
            self._store.run("DELETE FROM intents WHERE number = ?", intent.number)
        intent.traces.in_place.unlink(missing_ok=True)
        return strange

    def _take_back(self, intent: Intent, step: Step) -> bool:
        if isinstance(step, Rename):
            if os.path.lexists(halfway := intent.traces.halfway(step)):
                disk.carry_out(Rename(halfway, step.source), intent.traces)
            if is_named(step.path) and not is_named(step.source):
                disk.carry_out(step.reversed(), intent.traces)
            return is_named(step.source)
        found = content_at(step.path)
        if found == step.before:
            return True
        if found == step.after:
            if not step.path.parent.is_dir():
                raise Refusal(f"{show_path(step.path.parent)} is missing.")
            if found and found.kind == "folder" and any(step.path.iterdir()):
                return False
            disk.carry_out(step.reversed(), intent.traces)
            return True
        if found and step.backup and intent.traces.in_place.exists() and disk.is_torn(step):
            with suppress(OSError):  # On a full disk, mending the file matters more.
                self._keep_found(intent, step.path, found)
            disk.write_in_place(step.backup, step.path)
            return True
        return False

    def _keep_found(self, intent: Intent, path: Path, found: Content) -> None:
        self._backups.keep(path, found, unused_name(intent.backup_set / "as found" / path.name))


def _kept_bytes(step: Step) -> int:
    return step.before.size if isinstance(step, Put) and step.before else 0
