"""Backs up, performs, reads back and recovers plans. They happen all or not at all."""

import errno
import os
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from sfiles.access.rules import Rule
from sfiles.base.app_files import unused_name
from sfiles.base.display import show_path
from sfiles.base.records import dump, load, stored
from sfiles.base.refusal import Refusal
from sfiles.base.store import Store
from sfiles.changes import disk
from sfiles.changes.backups import Backups
from sfiles.changes.in_use import require_all_closed
from sfiles.changes.proposal import show_ranges
from sfiles.changes.steps import Content, Put, Rename, Step, content_at, is_named


class Plan(NamedTuple):
    """One proposal's steps."""

    number: int
    label: str
    rule: Rule
    steps: Sequence[Step]
    verify: Callable[[], None] = lambda: None


@stored("Intent", "number steps backup_set traces position")
@dataclass(frozen=True)
class Intent:
    """A plan that is under way. Those that are performed together share their scratch name."""

    number: int
    steps: tuple[Step, ...]
    backup_set: Path
    traces: disk.Traces
    position: int = 0

    @property
    def backup(self) -> Path | None:
        """The one file that was kept, or the folder of several."""
        return Path(os.path.commonpath(self.kept)) if self.kept else None

    @property
    def kept(self) -> list[Path]:
        return [step.backup for step in self.steps if isinstance(step, Put) and step.backup]

    def lean(self) -> "Intent":
        """Without the new bytes, which neither recovery nor undo needs."""
        steps = (
            replace(step, source=None)
            if isinstance(step, Put) and isinstance(step.source, bytes)
            else step
            for step in self.steps
        )
        return replace(self, steps=tuple(steps))

    def clear_traces(self) -> None:
        replacing = (step for step in self.steps if isinstance(step, Put) and step.before)
        with suppress(OSError):
            self.traces.clear(step.after for step in replacing if step.after)


class Journal:
    def __init__(self, store: Store, backups: Backups) -> None:
        self._store = store
        self._backups = backups

    def perform(self, plans: Sequence[Plan], record: Callable[[list[Intent]], None]) -> None:
        """`record` runs in the transaction that ends the intents: that is the moment of change."""
        if any(self._is_cut_off(plan.number) for plan in plans):
            self.recover()
        require_all_closed(step for plan in plans for step in plan.steps)
        scratch_name = f".sfiles-{secrets.token_hex(6)}.tmp"
        done: list[Intent] = []
        try:
            for plan in plans:
                intent = self._prepare(plan, scratch_name, len(done))
                self._carry_out(intent, plan.verify)
                done.append(intent)
            with self._store.transaction():
                for intent in done:
                    self._store.run("DELETE FROM intents WHERE number = ?", intent.number)
                self._backups.count(sum(_kept_bytes(s) for intent in done for s in intent.steps))
                record([intent.lean() for intent in done])
        except Exception:
            # If the failed plan is not taken back yet, those before it must wait with it.
            if not any(self._is_cut_off(plan.number) for plan in plans[len(done) :]):
                for intent in reversed(done):
                    self._roll_back(intent)
            raise
        for intent in done:
            intent.clear_traces()

    def recover(self) -> list[str]:
        """Takes back whatever a kill cut off, and says what it did."""
        together: dict[str, list[Intent]] = {}
        for (record,) in self._store.rows("SELECT record FROM intents ORDER BY number"):
            intent: Intent = load(record)
            together.setdefault(intent.traces.scratch_name, []).append(intent)
        return [message for intents in together.values() for message in self._recover(intents)]

    def _recover(self, intents: list[Intent]) -> list[str]:
        cut_off = f"Work on {show_ranges(intent.number for intent in intents)} was cut off"
        left_alone = []
        try:
            for intent in sorted(intents, key=lambda intent: intent.position, reverse=True):
                left_alone += [
                    f"{show_path(path)} has changed since, so it was left alone."
                    f" Any earlier version is in {show_path(intent.backup_set)}."
                    for path in self._roll_back(intent)
                ]
        except (OSError, Refusal) as error:
            return [f"{cut_off} and could not be taken back yet: {error}"]
        return [f"{cut_off} and has been taken back.", *left_alone[:5]]

    def _is_cut_off(self, number: int) -> bool:
        return bool(self._store.rows("SELECT 1 FROM intents WHERE number = ?", number))

    def _prepare(self, plan: Plan, scratch_name: str, position: int) -> Intent:
        if self._is_cut_off(plan.number):
            raise Refusal("An earlier try was cut off and cannot be taken back yet.")
        backup_set = self._backups.new_set(plan.rule.path, f"#{plan.number} {plan.label}")
        traces = disk.Traces(scratch_name, backup_set.with_name(f"{scratch_name}.{position}"))
        try:
            steps = tuple(self._backed_up(step, plan.rule.path, backup_set) for step in plan.steps)
            intent = Intent(plan.number, steps, backup_set, traces, position)
            if intent.backup:
                self._backups.sync(intent.kept)
                about = (
                    f"Files from {show_path(plan.rule.path)}, as they were before #{plan.number}"
                )
                self._backups.annotate(backup_set, f"{about} ({plan.label}).")
            self._store.run("INSERT INTO intents VALUES (?, ?)", plan.number, dump(intent.lean()))
        except (OSError, Refusal):
            self._backups.discard(backup_set)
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
        intent.clear_traces()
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
        if found and step.backup and disk.is_torn(step, intent.traces):
            with suppress(OSError):  # On a full disk, mending the file matters more.
                self._keep_found(intent, step.path, found)
            disk.write_in_place(step.backup, step.path)
            return True
        return False

    def _keep_found(self, intent: Intent, path: Path, found: Content) -> None:
        kept = unused_name(intent.backup_set / "as found" / path.name)
        self._backups.keep(path, found, kept)
        self._backups.sync([kept])


def _kept_bytes(step: Step) -> int:
    return step.before.size if isinstance(step, Put) and step.before else 0
