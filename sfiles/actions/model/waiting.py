"""`list_proposals`: the only tool that waits for a person."""

import asyncio
from contextlib import suppress

from sfiles.actions import news, views
from sfiles.actions.context import Context
from sfiles.actions.model.call import WAIT_SECONDS, Call, Reply
from sfiles.actions.model.looking import fitting
from sfiles.base.display import shortened
from sfiles.base.events import Event
from sfiles.changes.proposal import Launch, Proposal
from sfiles.checks.runs import Run


async def list_proposals(call: Call, wait: bool = False) -> Reply:
    ctx = call.ctx
    deadline = ctx.loop.time() + WAIT_SECONDS
    timed_out = wait and ctx.is_app and not await _decision(call)
    # An approved run has not been heard of until it has ended.
    for latest in await call.in_thread(ctx.queue.decided, 1) if wait and not timed_out else ():
        if run := _run_of(ctx, latest):
            await ctx.runner.wait(run, max(0, deadline - ctx.loop.time()))
    lines = await call.in_thread(_lines, ctx)
    if timed_out:
        lines.insert(0, "No decision yet. End your turn, and ask the user to decide in sfiles.")
    shown = list(fitting(lines, min(call.room, 3000) - 20))
    return Reply("\n".join(shown + [f"… {len(lines) - len(shown)} more"] * (shown != lines)))


async def _decision(call: Call) -> bool:
    """False if the time ran out with nothing to tell."""
    ctx, decided = call.ctx, asyncio.Event()

    def hear(event: Event) -> None:
        if event.topic == "decision":
            ctx.loop.call_soon_threadsafe(decided.set)

    unsubscribe = ctx.events.subscribe(hear)
    ctx.connection.waiting_calls += not call.by_hand
    try:
        has_news = not call.by_hand and await call.in_thread(news.is_pending, ctx)
        if has_news or not ctx.queue.waiting:
            return True
        ctx.events.publish("call", "The model waits for your decision.")
        with suppress(TimeoutError):
            await asyncio.wait_for(decided.wait(), WAIT_SECONDS)
        return decided.is_set()
    finally:
        ctx.connection.waiting_calls -= not call.by_hand
        unsubscribe()


def _lines(ctx: Context) -> list[str]:
    waiting = []
    for proposal in ctx.queue.waiting[:100]:
        stale = views.why_stale(ctx, proposal)
        trouble = f" is stale: {stale}" if stale else proposal.remark and f": {proposal.remark}"
        waiting.append(f"{proposal}{trouble}")
    recent = []
    for proposal in ctx.queue.decided(5):
        run = _run_of(ctx, proposal)
        remark = proposal.remark and f": {shortened(proposal.remark, 200)}"
        recent.append(f"{proposal} {run.outcome if run else proposal.state}{remark}")
    head = (
        [f"Waiting ({len(ctx.queue.waiting)}):", *waiting] if waiting else ["Nothing is waiting."]
    )
    return head + (["Recent:", *recent] if recent else [])


def _run_of(ctx: Context, proposal: Proposal) -> Run | None:
    """A run starts just before its approval is recorded."""
    if not (isinstance(launch := proposal.change, Launch) and proposal.state == "ran"):
        return None
    same = (run for run in ctx.runner.runs() if run.command == launch.command)
    return next((run for run in same if run.started <= proposal.decided_at), None)
