"""Opens the stored state, recovers what a crash left, and closes it."""

import asyncio
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager

from sfiles.actions.config import Config
from sfiles.actions.context import Context
from sfiles.base import endpoint
from sfiles.base.display import counted, show_path
from sfiles.base.events import Clock
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.base.store import Store
from sfiles.lmstudio.plugins import recover_installs


class Busy(Refusal):
    """Another process has the data folder."""


@asynccontextmanager
async def opened(
    data: DataFolder, *, patience: float = 0, clock: Clock = time.time
) -> AsyncIterator[Context]:
    """One process at a time works on a data folder."""
    data.create()
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(32))
    async with AsyncExitStack() as stack:
        if not stack.enter_context(endpoint.holding(data / "app.lock", patience)):
            raise Busy(
                f"sfiles is already open on {show_path(data.root)}.",
                "Use that window, or quit it first.",
            )
        endpoint.withdraw(data)
        config = Config(data / "config.toml")
        store = Store(data / "state.db")
        stack.callback(store.close)
        ctx = Context(data, store, config, clock)
        ctx.gate.attachments_folder = ctx.attachments.folder()
        stack.push_async_callback(_close, ctx)
        ctx.runner.on_end.append(ctx.news.tell_of_run)
        _recover(ctx)
        yield ctx


def begin_serving(ctx: Context) -> None:
    """What only the app and `serve` do, after their first frame or line."""
    prune_backups(ctx)
    ctx.tool_groups.update()
    ctx.index.start()
    ctx.texts.start()


def prune_backups(ctx: Context) -> None:
    with ctx.lock:
        if (days := ctx.settings.backup_days) and (pruned := ctx.backups.prune(days)):
            ctx.events.publish("notice", f"Pruned {counted(pruned, 'old backup')}.")


def _recover(ctx: Context) -> None:
    if aside := ctx.store.set_aside:
        ctx.notices.append(
            f"state.db was damaged and has been set aside as {show_path(aside)}. Your files,"
            " backups and changes.md are untouched; waiting changes and undo start afresh."
        )
        ctx.backups.measure()
    if not ctx.store.rows("SELECT 1 FROM sqlite_sequence WHERE name = 'proposals'"):
        ctx.queue.continue_after(ctx.changelog.highest_number())
    if ctx.gate.rules.fault:
        ctx.notices.append(ctx.gate.rules.fault)
    ctx.notices += ctx.journal.recover()
    ctx.changelog.flush()
    if (ctx.data / "installs").exists():
        recover_installs()
    ctx.auto.restore()


async def _close(ctx: Context) -> None:
    def finish() -> None:
        ctx.tool_threads.shutdown(wait=False, cancel_futures=True)
        ctx.index.stop()
        ctx.texts.stop()
        with ctx.lock:  # A change that is under way is finished first.
            ctx.fingerprints.close()

    await ctx.runner.close()
    await asyncio.to_thread(finish)
