import asyncio
import os
import sys
import time

import pytest

from sfiles.base.events import Events
from sfiles.base.settings import Settings
from sfiles.checks.projects import commands_of
from sfiles.checks.runner import Runner


@pytest.fixture(autouse=True)
def python_on_the_path(monkeypatch):
    if sys.platform == "win32":
        monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)


@pytest.fixture
def commands(gate, shop):
    """A fresh discovery, by name."""
    return lambda folder=shop: {c.name: c for c in commands_of(gate, gate.check(folder))}


@pytest.fixture
def events():
    return Events()


@pytest.fixture
async def new_runner(data, store, events):
    made = []

    def new_runner(**settings):
        made.append(Runner(data, store, events, lambda: Settings(**settings), time.time))
        return made[-1]

    yield new_runner
    for runner in made:
        await runner.close()


@pytest.fixture
def runner(new_runner):
    return new_runner()


@pytest.fixture
def finish(runner):
    async def finish(command):
        run = await runner.start(command)
        assert await runner.wait(run, 60)
        return run

    return finish


@pytest.fixture
def until_started(events):
    """Waits until a run has printed `started`."""

    async def until_started(run):
        changed = asyncio.Event()
        unsubscribe = events.subscribe(lambda event: changed.set())
        while "started" not in run.digest(2000):
            assert run.running, run.digest(2000)
            await changed.wait()
            changed.clear()
        unsubscribe()

    return until_started
