"""Whatever blocks goes to a thread from here. A refusal or a bug is shown, and the app stays up."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from sfiles.base.refusal import Refusal, why

T = TypeVar("T")
_POLL_SECONDS = 2.0
_POLL_SHARE = 0.002  # of a core, for each feed
_STORM_EVENTS, _STORM_SECONDS, _REST_SECONDS = 40, 10.0, 0.4


class Work:
    def __init__(self, refuse: Callable[[str], None], draw: Callable[[], None]) -> None:
        self.tasks: set[asyncio.Task[None]] = set()
        self._lasting: set[asyncio.Task[None]] = set()
        self._refuse, self._draw = refuse, draw

    @contextmanager
    def catching(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._refuse(str(refusal))
        except OSError as error:
            self._refuse(f"{why(error)}.")
        except Exception as bug:
            logging.getLogger(__name__).exception("the screen hit a bug")
            self._refuse(f"sfiles hit a bug ({bug!r}). See sfiles.log.")

    def spawn(self, job: Callable[[], Awaitable[object]]) -> asyncio.Task[None]:
        async def run() -> None:
            with self.catching():
                await job()
            self._draw()

        task = asyncio.create_task(run())
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        return task

    def spawn_lasting(self, job: Callable[[], Awaitable[object]]) -> None:
        """For what may go on for hours. With only such jobs left, the screen counts as settled."""
        self.tasks.remove(task := self.spawn(job))
        self._lasting.add(task)
        task.add_done_callback(self._lasting.discard)

    async def close(self) -> None:
        for task in (tasks := self.tasks | self._lasting):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


class Feed(Generic[T]):
    """Reads in a thread and shows the result. Any number of pokes meanwhile cause one more read."""

    def __init__(self, work: Work, read: Callable[[], T], show: Callable[[T], object]) -> None:
        self._work, self._read, self._show = work, read, show
        self._turn = asyncio.Lock()
        self._next: asyncio.Task[None] | None = None
        self._poll_at = 0.0
        self._heard_at: deque[float] = deque(maxlen=_STORM_EVENTS)
        self._is_resting = False

    def poke(self) -> asyncio.Task[None]:
        self._next = self._next or self._work.spawn(self._run)
        return self._next

    def hear(self) -> None:
        """For an event. In a storm of them, reading after each would take most of the CPU."""
        self._heard_at.append(now := time.monotonic())
        if len(self._heard_at) < _STORM_EVENTS or now - self._heard_at[0] > _STORM_SECONDS:
            self.poke()
        elif not self._is_resting:
            self._is_resting = True
            self._work.spawn(self._run_after_a_rest)

    def poll(self) -> None:
        """For changes that no event reports. The dearer the read, the rarer."""
        if time.monotonic() >= self._poll_at and not self._turn.locked():
            self.poke()

    async def fresh(self) -> None:
        await asyncio.wait([self.poke()])

    async def _run_after_a_rest(self) -> None:
        await asyncio.sleep(_REST_SECONDS)
        self._is_resting = False
        await self._run()

    async def _run(self) -> None:
        async with self._turn:
            self._next = None
            self._show(await asyncio.to_thread(self._timed_read))

    def _timed_read(self) -> T:
        """Elapsed time counts for a tenth: it may be a child's work, or only a busy machine."""
        began, cpu = time.monotonic(), time.thread_time()
        try:
            return self._read()
        finally:
            cost = max(time.thread_time() - cpu, (time.monotonic() - began) / 10)
            self._poll_at = began + min(60, max(_POLL_SECONDS, cost / _POLL_SHARE))
