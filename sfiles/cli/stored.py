"""Answers one control request with no app running."""

import asyncio
import sys
from functools import partial
from typing import Any

from sfiles.actions import lifecycle
from sfiles.actions.context import Context
from sfiles.actions.model.call import Reply
from sfiles.base.display import visible
from sfiles.base.locations import DataFolder
from sfiles.control.routes import control

_MODEL_SECONDS = 0.5


def on_stored_state(data: DataFolder, body: dict[str, Any]) -> dict[str, Any] | None:
    """None if another process has the data folder just now."""
    try:
        return asyncio.run(_answer(data, body))
    except lifecycle.Busy:
        return None


async def call_by_hand(ctx: Context, tool: str, arguments: object) -> Reply:
    from sfiles.server.dispatch import call_tool

    return await call_tool(ctx, tool, arguments, by_hand=True)


async def _answer(data: DataFolder, body: dict[str, Any]) -> dict[str, Any]:
    async with lifecycle.opened(data, patience=0.1) as ctx:
        for notice in ctx.notices:
            print(visible(notice), file=sys.stderr)
        if body.get("do") == "call":
            await ctx.model_watch.look(_MODEL_SECONDS)
        answer = await control(ctx, partial(call_by_hand, ctx), body)
        # Nobody else is there to see a run through.
        for run in [run for run in ctx.runner.runs() if run.running]:
            await ctx.runner.wait(run, ctx.settings.run_minutes * 60 + 10)
            answer.setdefault("done", []).append(ctx.news.run_result(run, 4000))
        return answer
