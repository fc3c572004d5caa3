"""Starts, watches, ends and remembers runs. Whether one may start is decided above."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sfiles.base.display import one_line, show_path
from sfiles.base.events import Clock, Events
from sfiles.base.locations import DataFolder
from sfiles.base.records import dump, load
from sfiles.base.refusal import Refusal, why
from sfiles.base.settings import Settings
from sfiles.base.store import Store
from sfiles.checks.commands import Command
from sfiles.checks.digest import excerpt_of
from sfiles.checks.freshness import fingerprint
from sfiles.checks.output import Output
from sfiles.checks.runlog import RunLog, prune_logs
from sfiles.checks.runs import Outcome, Run
from sfiles.checks.verdict import verdict_of

if TYPE_CHECKING:
    from sfiles.checks.child import Child

RECENT_RUNS = 30
_MOST_RUNS = 200
_OUTPUTS_IN_MEMORY = 4
_REDRAW_SECONDS = 0.1
_DRAIN_SECONDS = 3.0
_SLICE_BYTES = 4096  # the most that is parsed before the loop gets a turn


class _Live(NamedTuple):
    task: asyncio.Task[None]
    stop: asyncio.Event
    launched: Command


class Runner:
    """`runs`, `active`, `last` and `is_fresh` may be called from any thread."""

    def __init__(
        self,
        data: DataFolder,
        store: Store,
        events: Events,
        settings: Callable[[], Settings],
        clock: Clock,
    ) -> None:
        self.on_end: list[Callable[[Run], None]] = []
        """Called in a thread, so they may write to the disk."""
        self._logs = data / "runs"
        self._store = store
        self._events = events
        self._settings = settings
        self._clock = clock
        self._runs: list[Run] | None = None
        self._loading = threading.Lock()
        self._starting = asyncio.Lock()
        self._live: dict[Run, _Live] = {}
        self._in_memory: list[Run] = []
        self._redraw: asyncio.TimerHandle | None = None
        self._closed = False

    def runs(self) -> list[Run]:
        """Newest first: the recent ones, and each command's last."""
        with self._loading:
            if self._runs is None:
                rows = self._store.rows("SELECT id, record FROM runs ORDER BY id DESC")
                self._runs = [_revived(number, load(record)) for number, record in rows]
            return list(self._runs)

    def active(self, folder: Path) -> Run | None:
        return next((run for run in list(self._live) if run.command.folder == folder), None)

    def last_of_each(self) -> list[Run]:
        """Newest first. One may still be going."""
        return _last_of_each(self.runs())

    def last(self, folder: Path) -> list[Run]:
        return [run for run in self.last_of_each() if run.command.folder == folder]

    def is_fresh(self, run: Run) -> bool:
        """Whether the project's code is as it was when the run began. Blocks."""
        return bool(run.code) and run.code == fingerprint(run.command.folder)

    async def start(self, command: Command, note: str = "", argv: tuple[str, ...] = ()) -> Run:
        """`argv` is for a command whose arguments are known only as it starts."""
        command.require_available()
        # A caller that gives up half way must not leave a record without a run.
        return await asyncio.shield(self._begin(command, note, argv or command.argv))

    async def wait(self, run: Run, seconds: float | None) -> bool:
        """Whether it has ended. If so, `on_end` has been called."""
        if live := self._live.get(run):
            await asyncio.wait([live.task], timeout=seconds)
        return not run.running

    async def stop(self, run: Run) -> None:
        if live := self._live.get(run):
            live.stop.set()
            await asyncio.wait([live.task])

    async def close(self) -> None:
        async with self._starting:
            self._closed = True
        await asyncio.gather(*map(self.stop, list(self._live)))

    async def output_of(self, run: Run) -> Output:
        """The live buffer, or for a past run what its log still holds."""
        if (output := run.output) is None:
            output = Output()
            await _feed(output, await RunLog(self._logs, run.id).read())
            output.feed(b"", last=True)
            output.dropped = max(output.dropped, run.lines - len(output))
        self._keep_in_memory(run, output)
        return output

    async def _begin(self, command: Command, note: str, argv: tuple[str, ...]) -> Run:
        async with self._starting:
            if self._closed:
                raise Refusal("sfiles is closing.", "Try again once the user has reopened it.")
            if going := self.active(command.folder):
                raise Refusal(
                    f"{one_line(going.command.name)} is still running in "
                    f"{show_path(command.folder)}.",
                    "Wait for it to end, or ask the user to stop it in the Checks pane.",
                )
            run = Run(0, command, self._clock(), note)
            runs = await asyncio.to_thread(self._record_start, run)
            stop, output = asyncio.Event(), Output()
            conducting = asyncio.create_task(self._conduct(run, output, stop))
            self._live[run] = _Live(conducting, stop, replace(command, argv=argv))
            self._keep_in_memory(run, output)
            self._runs = runs
        self._events.publish("run", run.summary())
        return run

    def _record_start(self, run: Run) -> list[Run]:
        """Returns the runs that are worth keeping from now on."""
        runs = [run, *self.runs()]
        recent = {*runs[:RECENT_RUNS], *(other for other in runs if other.running)}
        kept = recent.union(_last_of_each(runs)[: _MOST_RUNS - RECENT_RUNS])
        with self._store.transaction():
            run.id = self._store.run("INSERT INTO runs (record) VALUES (?)", dump(run))
            gone = [(old.id,) for old in runs if old not in kept]
            self._store.run_many("DELETE FROM runs WHERE id = ?", gone)
        prune_logs(self._logs, {other.id for other in recent} - {run.id})
        return [other for other in runs if other in kept]

    async def _conduct(self, run: Run, output: Output, stop: asyncio.Event) -> None:
        result = replace(run, outcome="cut off")
        try:
            run.code = await asyncio.to_thread(fingerprint, run.command.folder)
            outcome, status = await self._execute(run, output, stop)
            result = replace(run, outcome=outcome, status=status, ended=self._clock())
            await asyncio.to_thread(self._record_end, result, output)
        except Refusal as refusal:
            self._events.publish("notice", f"A run's result was not saved. {refusal}")
        finally:
            await self._announce_end(run, result, output)

    async def _announce_end(self, run: Run, result: Run, output: Output) -> None:
        async with self._starting:  # Whoever sees it end may start the next at once.
            # All at once, so that nobody sees a run that has ended but has no digest.
            vars(run).update(vars(result), output=output)
            try:
                for callback in self.on_end:
                    await asyncio.to_thread(callback, run)
            except Refusal as refusal:
                self._events.publish("notice", f"A run's result was not passed on. {refusal}")
            finally:
                del self._live[run]
        self._events.publish("run", run.summary())

    def _record_end(self, run: Run, output: Output) -> None:
        run.lines = output.dropped + len(output)
        failed, listed = run.outcome != "passed", run.command.listed_lines
        run.excerpt = excerpt_of(output, failed=failed, reach=len(output), listed_lines=listed)
        if run.outcome == "failed":
            run.verdict = verdict_of(output, run.command.folder)
        self._store.run("UPDATE runs SET record = ? WHERE id = ?", dump(run), run.id)

    async def _execute(
        self, run: Run, output: Output, stop: asyncio.Event
    ) -> tuple[Outcome, int | None]:
        from sfiles.checks.child import Child
        from sfiles.checks.watching import reports_failure, until_watching

        if stop.is_set():
            return "stopped", None
        limit = self._settings().run_minutes * 60
        try:
            child = await Child.start(self._live[run].launched)
        except OSError as error:
            output.feed(f"The command could not start: {why(error)}".encode(), last=True)
            return "failed", None
        copying = asyncio.create_task(self._copy(child, output, RunLog(self._logs, run.id)))
        watching = asyncio.create_task(until_watching(run.command, output))
        endings = [watching, *(asyncio.create_task(event.wait()) for event in (child.exited, stop))]
        try:
            await asyncio.wait(endings, timeout=limit, return_when=asyncio.FIRST_COMPLETED)
            by_itself, stopped, watched = child.exited.is_set(), stop.is_set(), watching.done()
            status = await child.end()
            with suppress(TimeoutError):
                await asyncio.wait_for(copying, _DRAIN_SECONDS)
        finally:
            for task in (copying, *endings):
                task.cancel()
            child.close()
        if by_itself:
            return "failed" if status else "passed", status
        if watched:
            run.note = f"{run.note} It went on to watch for changes, and was ended.".strip()
            return "failed" if reports_failure(output) else "passed", None
        return "stopped" if stopped else "timed out", None

    async def _copy(self, child: Child, output: Output, log: RunLog) -> None:
        logging = True
        try:
            while data := await child.read():
                try:
                    if logging:
                        await log.write(data)
                except OSError as error:  # A full disk costs the log, not the run.
                    logging = False
                    self._events.publish("notice", f"A run's log stops early: {why(error)}.")
                await _feed(output, data)
                self._redraw_soon()
        finally:
            output.feed(b"", last=True)
            await log.close()

    def _redraw_soon(self) -> None:
        def publish() -> None:
            self._redraw = None
            self._events.publish("run")

        if self._redraw is None:
            self._redraw = asyncio.get_running_loop().call_later(_REDRAW_SECONDS, publish)

    def _keep_in_memory(self, run: Run, output: Output) -> None:
        run.output = output
        held = [run, *(other for other in self._in_memory if other is not run)]
        for old in held[_OUTPUTS_IN_MEMORY:]:
            if not old.running:
                old.output = None
        self._in_memory = [other for other in held if other.output is not None]


async def _feed(output: Output, data: bytes) -> None:
    for start in range(0, len(data), _SLICE_BYTES):
        output.feed(data[start : start + _SLICE_BYTES])
        await asyncio.sleep(0)


def _revived(number: int, run: Run) -> Run:
    return replace(run, id=number, outcome="cut off" if run.running else run.outcome)


def _last_of_each(runs: list[Run]) -> list[Run]:
    """A run of one test does not hide the result of the whole check. Any later run hides it."""
    last: dict[tuple[Path, str], Run] = {}
    later = set()
    for run in runs:
        check = run.command.folder, run.command.check
        if not (run.command.only and check in later):
            last.setdefault((run.command.folder, run.command.name), run)
        later.add(check)
    return list(last.values())
