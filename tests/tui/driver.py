"""Presses keys in the real app, and reads what is on its screen."""

import asyncio
from contextlib import asynccontextmanager

from textual import events
from textual._xterm_parser import XTermParser

from sfiles.tui.app import SfilesApp

A_WHILE = 5  # seconds, and longer than any of the keyboard's waits


def event_for(key):
    """A character gets the name that it has when it comes from a terminal."""
    return next(iter(XTermParser().feed(key))) if len(key) == 1 else events.Key(key, None)


class WatchedApp(SfilesApp, inherit_bindings=False):
    def __init__(self, ctx):
        super().__init__(ctx)
        self.stirred = asyncio.Event()

    def post_display_hook(self):
        self.stirred.set()

    def on_unmount(self):
        self.stirred.set()


class KeyboardClock:
    """It stands still until a test moves it, so the real waits are tested and cost nothing."""

    def __init__(self):
        self.now = 0
        self._sleepers = {}

    async def sleep(self, seconds):
        self._sleepers[task := asyncio.current_task()] = self.now + seconds, (up := asyncio.Event())
        try:
            await up.wait()
        finally:
            del self._sleepers[task]

    async def advance(self, seconds):
        end = self.now + seconds
        for task, (due, up) in list(self._sleepers.items()):
            if due <= end:
                up.set()
                await asyncio.wait([task])
        self.now = end


class Screen:
    def __init__(self, app, pilot, clock):
        self.clock = clock
        self.app = app
        self.pilot = pilot

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.strips)

    @property
    def prose(self):
        """The text with its wrapping and borders taken out."""
        return " ".join(self.text.replace("│", " ").split())

    def line_with(self, text):
        return next(line for line in self.text.split("\n") if text in line)

    def place_of(self, text):
        line = self.line_with(text)
        return line.index(text), self.text.split("\n").index(line)

    def style_of(self, text):
        return self.app.screen.get_style_at(*self.place_of(text))

    def send(self, *keys):
        """All at once, as a terminal delivers fast typing."""
        for key in keys:
            event = event_for(key) if isinstance(key, str) else key
            event.time = self.app.keyboard.now()
            self.app.post_message(event)

    async def play(self, *steps):
        """Keys, and between them the seconds that pass."""
        for step in steps:
            if isinstance(step, int | float):
                await self.clock.advance(step)
            else:
                self.send(step)
            await self.idle()

    async def press(self, *keys):
        """Each key on its own, and then the time that it takes to act."""
        for key in keys:
            await self.idle()
            await self.play(A_WHILE, key, A_WHILE)

    async def type(self, text):
        self.send(*({"\n": "enter", "\t": "tab"}.get(letter, letter) for letter in text))
        await self.idle()

    async def command(self, line):
        await self.press("/")
        await self.type(f"{line}\n")

    async def click(self, text):
        await self.play(A_WHILE)
        await self.pilot.click(offset=self.place_of(text))
        await self.idle()

    async def painted(self):
        done = []
        if self.app.call_after_refresh(lambda: (done.append(True), self.app.stirred.set())):
            await self.until(lambda: done or not self.app.is_running)

    async def idle(self):
        app, calm = self.app, 0
        while calm < 2 and app.is_running:
            await self.painted()
            calm = 0 if app.work.tasks else calm + 1
            if app.work.tasks:
                await asyncio.wait(app.work.tasks)

    async def see(self, text):
        await self.until(lambda: text in self.prose)
        await self.idle()

    async def until(self, holds):
        """Looks again each time that the app paints, or ends."""
        try:
            async with asyncio.timeout(30):
                while not holds():
                    self.app.stirred.clear()
                    await self.app.stirred.wait()
        except TimeoutError:
            raise AssertionError(f"It never came about. The screen:\n{self.text}") from None


@asynccontextmanager
async def opened_screen(ctx, size=(80, 24), real_time=False):
    """With `real_time` the keyboard keeps its own clock, so use `send` and `see`."""
    app, clock = WatchedApp(ctx), KeyboardClock()
    if not real_time:
        app.keyboard.now, app.keyboard.sleep = lambda: clock.now, clock.sleep
    async with app.run_test(size=size) as pilot:
        await app.first_frame.wait()
        screen = Screen(app, pilot, clock)
        await screen.idle()
        yield screen
