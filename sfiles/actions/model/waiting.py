"""`list_proposals`: the only tool that waits for a person."""

import asyncio
import re
import time
from contextlib import suppress

from sfiles.actions.connection import Connection
from sfiles.actions.model.call import WAIT_SECONDS, Call, Reply, fitting
from sfiles.actions.model.submitting import Proposals
from sfiles.actions.news import NewsQueue
from sfiles.base.display import shortened, show_numbers
from sfiles.base.events import Event, Events
from sfiles.base.ranges import NUMBERS, ranges_in
from sfiles.base.refusal import Refusal
from sfiles.checks.runner import Runner


async def list_proposals(
    call: Call,
    proposals: Proposals,
    runner: Runner,
    news: NewsQueue,
    connection: Connection,
    events: Events,
    is_app: bool,
    *,
    wait: bool = False,
    withdraw: str = "",
) -> Reply:
    if numbers := _numbers_in(withdraw):
        said = await call.in_thread(proposals.withdraw, numbers)
        return Reply(f"{said} Still waiting: {len(proposals.queue.waiting)}.")
    deadline = time.monotonic() + WAIT_SECONDS
    timed_out = wait and is_app and not await _decision(call, proposals, news, connection, events)
    if wait and not timed_out:  # An approved run has not been heard of until it has ended.
        for latest in await call.in_thread(proposals.queue.decided, 1):
            if run := proposals.runs.run_of(latest):
                await runner.wait(run, max(0, deadline - time.monotonic()))
    lines = await call.in_thread(_lines, proposals)
    if timed_out:
        lines.insert(0, "No decision yet. End your turn, and ask the user to decide in sfiles.")
    shown = list(fitting(lines, min(call.room, 3000) - 20))
    if shown != lines:
        shown.append(f"… {len(lines) - len(shown)} more")
    return Reply("\n".join(shown))


def _numbers_in(withdraw: str) -> list[int]:
    """A small model fills in every argument, with "none" or 0 if it has nothing to say."""
    typed = re.sub(r"(?i)proposals?|[][\"']", "", withdraw).strip(" .")
    if typed.lower() in ("", "0", "no", "none", "null", "false"):
        return []
    with suppress(ValueError):
        if NUMBERS.fullmatch(typed):
            return sorted({number for span in ranges_in(typed) for number in span})
    raise Refusal("Nothing was withdrawn.", 'Send numbers, such as withdraw="3" or "3, 4".')


async def _decision(
    call: Call, proposals: Proposals, news: NewsQueue, connection: Connection, events: Events
) -> bool:
    """False if the time ran out with nothing to tell."""
    loop, decided = asyncio.get_running_loop(), asyncio.Event()

    def hear(event: Event) -> None:
        if event.topic == "decision":
            loop.call_soon_threadsafe(decided.set)

    unsubscribe = events.subscribe(hear)
    listeners = 0 if call.by_hand else 1
    connection.waiting_calls += listeners
    try:
        has_news = not call.by_hand and await call.in_thread(news.is_pending)
        if has_news or not proposals.queue.waiting:
            return True
        events.publish("call", "The model waits for your decision.")
        with suppress(TimeoutError):
            await asyncio.wait_for(decided.wait(), WAIT_SECONDS)
        return decided.is_set()
    finally:
        connection.waiting_calls -= listeners
        unsubscribe()


def _lines(proposals: Proposals) -> list[str]:
    waiting, overlaps = [], proposals.staging.overlaps()
    for proposal in proposals.queue.waiting[:100]:
        stale = proposals.why_stale(proposal)
        trouble = f" is stale: {stale}" if stale else proposal.remark and f": {proposal.remark}"
        if others := overlaps.get(proposal.number):
            trouble += f" (overlaps {show_numbers(others)})"
        waiting.append(f"{proposal}{trouble}")
    recent = []
    for proposal in proposals.queue.decided(5):
        run = proposals.runs.run_of(proposal)
        remark = proposal.remark and f": {shortened(proposal.remark, 200)}"
        recent.append(f"{proposal} {run.outcome if run else proposal.state}{remark}")
    head = f"Waiting ({len(proposals.queue.waiting)}):" if waiting else "Nothing is waiting."
    return [head, *waiting, *(["Recent:", *recent] if recent else [])]
