import asyncio

import pytest

from sfiles.tui import work


async def test_a_storm_of_events_is_read_after_a_rest_and_to_its_end(monkeypatch):
    rested = asyncio.Event()
    monkeypatch.setattr(work, "_STORM_EVENTS", 4)
    monkeypatch.setattr(work, "_STORM_SECONDS", 3600)
    monkeypatch.setattr(work.asyncio, "sleep", lambda _: rested.wait())
    jobs, events, shown = work.Work(pytest.fail, lambda: None), [], []
    feed = work.Feed(jobs, lambda: len(events), shown.append)
    for number in range(1, 11):
        events.append(number)
        feed.hear()
        if number < 4:
            await asyncio.gather(*jobs.tasks)
    await feed.fresh()  # as after a key, which does not wait for the rest
    assert shown == [1, 2, 3, 10] and jobs.tasks
    events.append(11)
    feed.hear()
    rested.set()
    await asyncio.gather(*jobs.tasks)
    assert shown == [1, 2, 3, 10, 11]
