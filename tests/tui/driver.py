"""Presses keys in the real app, and reads what is on its screen."""

import asyncio
from contextlib import asynccontextmanager

from textual import events

from sfiles.tui.app import SfilesApp


class Screen:
    def __init__(self, app, pilot):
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
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))

    async def press(self, *keys):
        """Each key on its own."""
        for key in keys:
            await self.idle()
            await self.until(lambda: self.app.keyboard.is_quiet)
            self.send(key)
            await self.idle()

    async def type(self, text):
        self.send(*({"\n": "enter", "\t": "tab"}.get(letter, letter) for letter in text))
        await self.idle()

    async def command(self, line):
        await self.press("/")
        await self.type(f"{line}\n")

    async def click(self, text):
        await self.pilot.click(offset=self.place_of(text))
        await self.idle()

    async def idle(self):
        app, calm = self.app, 0
        while calm < 2 and app.is_running:
            done = asyncio.Event()
            if not app.call_after_refresh(done.set):
                return
            await self.until(lambda done=done: done.is_set() or not app.is_running)
            calm = 0 if app.work.tasks or app.keyboard.is_holding else calm + 1
            if app.work.tasks:
                await asyncio.wait(app.work.tasks)

    async def see(self, text):
        await self.until(lambda: text in self.prose)
        await self.idle()

    async def until(self, holds):
        try:
            async with asyncio.timeout(30):
                while not holds():
                    await asyncio.sleep(0.003)
        except TimeoutError:
            raise AssertionError(f"It never came about. The screen:\n{self.text}") from None


@asynccontextmanager
async def opened_screen(ctx, size=(80, 24)):
    app = SfilesApp(ctx)
    async with app.run_test(size=size) as pilot:
        await app.first_frame.wait()
        screen = Screen(app, pilot)
        await screen.idle()
        yield screen
