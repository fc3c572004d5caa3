"""Runs the server on one event loop, with the screen or without."""

import asyncio
import gc
import importlib
import io
import logging
import signal
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from sfiles.actions import lifecycle
from sfiles.actions.context import Context
from sfiles.actions.user import folders, repository
from sfiles.base import endpoint
from sfiles.base.display import one_line
from sfiles.base.events import Event
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.cli import heap

_REFRESH_SECONDS = 2.0
Script = Callable[[Context], Awaitable[None]]


class _Terminal(io.FileIO):
    """Textual draws on stderr. If a write failed once the window had closed, it would never end."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


async def run_app(
    data: DataFolder, granted: Sequence[str], port: int | None, script: Script | None = None
) -> int:
    """`script` runs beside the app once the server listens."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("The app needs a terminal.", "Without one, use: sfiles serve")
    if sys.platform != "win32":
        terminal = io.BufferedWriter(_Terminal(sys.stderr.fileno(), "w", closefd=False))
        vars(sys)["__stderr__"] = io.TextIOWrapper(terminal, "utf-8", "backslashreplace")
    from sfiles.tui.app import SfilesApp

    async with _opened_as_app(data, granted) as ctx:
        app = SfilesApp(ctx)

        async def serve_behind_the_screen() -> None:
            await app.first_frame.wait()
            gc.freeze()
            gc.enable()
            if not granted:
                await asyncio.to_thread(repository.offer, ctx.gate, ctx.requests, Path.cwd())
            async with serving(ctx, port):
                await (script(ctx) if script else asyncio.sleep(0))
                while sys.stdin.isatty():  # A parent such as make may not pass a hang-up on.
                    await asyncio.sleep(_REFRESH_SECONDS)

        _on_signals(app.stop)
        server = asyncio.create_task(serve_behind_the_screen())
        server.add_done_callback(lambda _: app.stop() if app.is_running else None)
        try:
            await app.run_async()
        finally:
            server.cancel()
            with suppress(asyncio.CancelledError):
                await server
        return app.return_code or 0


async def run_server(data: DataFolder, granted: Sequence[str], port: int | None) -> int:
    def log(event: Event) -> None:
        if event.text:
            moment = time.strftime("%H:%M:%S", time.localtime(event.time))
            with suppress(OSError):
                sys.stdout.write(f"{moment} {event.topic:8} {one_line(event.text)}\n")
                sys.stdout.flush()

    stop = asyncio.Event()
    _on_signals(stop.set)
    async with _opened_as_app(data, granted) as ctx:
        ctx.events.subscribe(log)
        async with serving(ctx, port):
            await stop.wait()
    return 0


@asynccontextmanager
async def serving(ctx: Context, port: int | None) -> AsyncIterator[None]:
    """The server, the indexer and the watches on hand-edited files and the loaded model."""
    ctx.is_app = True
    for notice in ctx.notices:
        ctx.events.publish("notice", notice)
    for slow in ("sfiles.server.http", "sfiles.actions.user.chat"):
        await asyncio.to_thread(importlib.import_module, slow)
    from sfiles.actions.user.chat import answer_message
    from sfiles.cli.stored import call_by_hand
    from sfiles.control.routes import control
    from sfiles.server.http import listening
    from sfiles.server.updates import announce_changes

    await asyncio.to_thread(announce_changes, ctx)
    await asyncio.to_thread(lifecycle.begin_serving, ctx)
    async with listening(
        ctx,
        ctx.settings.port if port is None else port,
        {
            "control": partial(control, ctx, partial(call_by_hand, ctx)),
            "chat": lambda body: asyncio.to_thread(answer_message, ctx, body),
        },
    ):
        watches = [asyncio.create_task(watch(ctx)) for watch in (_keep_fresh, _follow_model)]
        try:
            yield
        finally:
            for watch in watches:
                watch.cancel()


@asynccontextmanager
async def _opened_as_app(data: DataFolder, granted: Sequence[str]) -> AsyncIterator[Context]:
    heap.share_one()
    # A shell command may have the stored state for a moment; a running app has it for good.
    patience = 0 if endpoint.running_url(data) else 3
    async with lifecycle.opened(data, patience=patience) as ctx:
        log = RotatingFileHandler(data / "sfiles.log", "a", 10**6, 1, "utf-8", delay=True)
        logging.basicConfig(handlers=[log], format="%(asctime)s %(name)s %(message)s")
        logging.raiseExceptions = False
        for typed in granted:
            folder = folders.folder_named(ctx, typed, Path.cwd())
            if rule := ctx.gate.rules.exactly(folder):  # Opening it must not loosen its rule.
                if rule.access != "write":
                    ctx.notices.append(f"{typed} keeps its rule: {rule.access}.")
            elif not ctx.gate.rules.fault:
                folders.grant(ctx, folder)
        yield ctx


async def _keep_fresh(ctx: Context) -> None:
    """Outlives any fault, and reports one that lasts only once."""
    reported = ""
    while True:
        await asyncio.sleep(_REFRESH_SECONDS)
        try:
            await asyncio.to_thread(_refresh, ctx)
            reported = ""
        except Exception as fault:
            notice = f"Edits to the settings may not be in force: {fault!r}. See sfiles.log."
            if notice != reported:
                logging.getLogger(__name__).exception("watching the settings failed")
                ctx.events.publish("notice", reported := notice)


def _refresh(ctx: Context) -> None:
    ctx.refresher.refresh()
    ctx.tool_groups.update_preset()  # Notes are edited by hand too.
    heap.give_back()


async def _follow_model(ctx: Context) -> None:
    while True:
        await ctx.model_watch.look()
        await asyncio.sleep(_REFRESH_SECONDS)


def _on_signals(stop: Callable[[], object]) -> None:
    loop = asyncio.get_running_loop()
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if number := getattr(signal, name, None):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
