"""The app: it hears events, rereads the state and redraws. The panes and dialogs do the rest."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

from textual import events
from textual.app import App, ComposeResult, SuspendNotSupported
from textual.reactive import Reactive
from textual.screen import Screen
from textual.theme import Theme

from sfiles.actions import views
from sfiles.actions.context import Context
from sfiles.base.events import Event
from sfiles.tui import bars, layout
from sfiles.tui.drawing import themes
from sfiles.tui.drawing.popup import Contents
from sfiles.tui.drawing.widgets import Bar, BareScreen, Box, Canvas
from sfiles.tui.keyboard import Keyboard
from sfiles.tui.panes.tabs import Tabs
from sfiles.tui.shortcuts import Shortcuts
from sfiles.tui.ui import NOT_READ_YET, Ui

_TICK_SECONDS, _IDLE_TICK_SECONDS = 1.0, 1.7
_BURST_SECONDS = 10.0
_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;0t", "\x1b]2;\x07\x1b[23;0t"


class SfilesApp(App[None], inherit_bindings=False, inherit_css=False):
    CSS = layout.CSS
    TITLE = "sfiles"
    AUTO_FOCUS = None
    ENABLE_COMMAND_PALETTE = False
    theme = Reactive(themes.DARK.name)

    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self._disable_notifications = self._disable_tooltips = True  # two widgets less to style
        self.ctx = ctx
        self.ui = ui = Ui(ctx, self)
        self.tabs = tabs = Tabs(ui)
        self.keyboard = keyboard = Keyboard(ui, tabs)
        keyboard.everywhere = Shortcuts(ui, tabs, keyboard)
        self.first_frame, self.work, self.pager = ui.first_frame, ui.work, ui.pager
        self.checks, self.activity = tabs.checks, tabs.activity
        self._body, self._lists = Box(id="body"), Box(id="lists")
        self._above = Bar(partial(bars.header, ui), partial(bars.tab_line, tabs))
        self._below = Bar(
            partial(bars.status, ui, tabs, keyboard),
            partial(bars.request, ui),
            partial(bars.footer, keyboard),
        )
        self._window_title = ""
        self._last_arrival = -_BURST_SECONDS
        self._may_draw = False
        self._aside: asyncio.Task[Any] | None = None
        self._leaving = ExitStack()
        for theme in themes.OWN.values():
            self.register_theme(theme)
        self._theme_asked: str | None = None
        self.palette = self.console

    def get_theme(self, theme_name: str) -> Theme | None:
        """Textual works out the first theme's colours before any can be registered."""
        return themes.OWN.get(theme_name) or super().get_theme(theme_name)

    def get_css_variables(self) -> dict[str, str]:
        self.theme_variables = themes.colours_of(self.current_theme) | self.current_theme.variables
        return self.theme_variables

    def get_default_screen(self) -> Screen[None]:
        return BareScreen(id="_default")

    @property
    def dialog(self) -> Contents | None:
        return self.ui.dialog

    @property
    def is_wide(self) -> bool:
        return self.size.width >= layout.WIDE

    @property
    def theme_names(self) -> list[str]:
        """An ANSI theme has no colours to blend a diff's backgrounds from."""
        names = (name for name, theme in self.available_themes.items() if not theme.ansi)
        return sorted(names, key=lambda name: (not name.startswith("sfiles"), name))

    def compose(self) -> ComposeResult:
        """The state is read and arranged first, so that Textual styles and lays out only once."""
        loop = asyncio.get_running_loop()
        listen = self.ctx.events.subscribe
        self._leaving.callback(listen(lambda event: loop.call_soon_threadsafe(self._hear, event)))
        self._write(_SAVE_TITLE)
        with self.work.catching():
            self.ui.show(self.ui.read())  # Nothing else is on the loop yet.
        self._may_draw = True
        self.draw()
        yield self._above
        with self._body:
            with self._lists:
                in_sight = self.tabs.panes if self.is_wide else [self.tabs.pane]
                yield from (pane.menu for pane in in_sight)
            yield self.pager
        yield self._below

    def on_load(self) -> None:
        """From Python 3.12, Textual runs a new task inside the call that makes it. Ours wait."""
        asyncio.get_running_loop().set_task_factory(None)

    def on_mount(self) -> None:
        self.call_after_refresh(self._begin)

    async def on_unmount(self) -> None:
        self._leaving.close()
        self.keyboard.drop()
        await self.work.close()
        self._may_draw = False
        self._write(_RESTORE_TITLE)

    def on_resize(self) -> None:
        if self.first_frame.is_set():
            self.tabs.history.poll()  # The sidebar may just have come into sight.
        self.call_later(self.draw)

    def on_app_focus(self) -> None:
        self.keyboard.note_click()  # A click that raises the window comes right after this.

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste):
            await super().on_event(event)
            return
        await self._mount_the_rest()
        self.app_focus = True
        with self.work.catching():
            if isinstance(event, events.Key):
                await self.keyboard.press(event)
            else:
                self.keyboard.paste(event.text)
        self.draw()

    def catching(self) -> AbstractContextManager[None]:
        return self.work.catching()

    def click_key(self, name: str) -> None:
        self.keyboard.click(name)

    def note_shift(self, target: str) -> None:
        self.keyboard.note_shift(target)

    def log_refusal(self, text: str) -> None:
        self.activity.hear(Event("notice", text, self.ctx.clock()))

    def show_theme(self, name: str) -> None:
        if name not in self.theme_names:
            self.ui.refuse(f"There is no theme {name}. Press , to pick one.")
        elif name != self.theme:
            self.theme = name
        true_colour = self.is_headless or self.console.color_system == "truecolor"
        self.palette = themes.console_for(self.current_theme, self.no_color, true_colour)
        for canvas in self.query(Canvas):
            canvas.refresh()

    @contextmanager
    def lend_terminal(self) -> Iterator[None]:
        """Lends the terminal to another program. The server goes on, but nothing is written."""
        with ExitStack() as stack:
            stack.enter_context(self.batch_update())
            with suppress(SuspendNotSupported):
                (suspension := self.suspend()).__enter__()
                # Textual would not resume after an exception, so it is told of none.
                stack.callback(suspension.__exit__, None, None, None)
            self._may_draw, self._aside = False, asyncio.current_task()
            try:
                yield
            finally:
                self._may_draw, self._aside = True, None

    def stop(self) -> None:
        """The terminal is taken back first, or Textual's input thread would outlive the app."""
        if self._aside:
            self._aside.add_done_callback(lambda _: self.exit())
            self._aside.cancel()
        else:
            self.exit()

    def draw(self) -> None:
        """Cheap enough to follow anything: each widget repaints only if its lines differ."""
        if not self._may_draw:
            return
        with self.work.catching():
            self.pager.show(self.tabs.pane.page())
        with self.work.catching():
            self._above.redraw()
            self._below.redraw()
            above, below = self._above.height, self._below.height
            self._body.set_class(self.is_wide, "wide")
            self._body.set_class(bool(self.dialog and self.dialog.dims), "behind")
            layout.arrange(self.tabs, self.size, self.size.height - above - below)
            for pane in self.tabs.panes:
                pane.menu.is_in_front = self.dialog is None
                pane.menu.redraw()
            if self.dialog:
                self.ui.popup.redraw(self.dialog, self.size.height - below)
            count = len(self.ui.view.waiting)
            if (title := f"({count}) sfiles" if count else "sfiles") != self._window_title:
                self._window_title = title
                self._write(f"\x1b]2;{title}\x07")

    async def _mount_the_rest(self) -> None:
        """What starts out hidden, so that the first frame need not wait for it."""
        if self.ui.popup.parent is None:
            menus = [pane.menu for pane in self.tabs.panes if pane.menu.parent is None]
            await asyncio.gather(self.screen.mount(self.ui.popup), self._lists.mount(*menus))

    async def _begin(self) -> None:
        await self._mount_the_rest()
        self.first_frame.set()
        self.draw()
        for pane in self.tabs.panes:
            pane.hear(Event("folders", "", self.ctx.clock()))
        ticking = asyncio.create_task(self._tick())
        self._leaving.callback(ticking.cancel)

    async def _tick(self) -> None:
        while True:
            is_counting = (
                self.ctx.clock() - (self.ui.view.connection.last_call or 0) < 60
                or self.checks.live_line()
            )
            await asyncio.sleep(_TICK_SECONDS if is_counting else _IDLE_TICK_SECONDS)
            with self.work.catching():
                self.ui.messages = [m for m in self.ui.messages if m.until > time.monotonic()]
                self.tabs.pane.poll()
                if self.ctx.queue.waiting:
                    self.ui.overview.poll()
                    signatures = await asyncio.to_thread(views.file_signatures, self.ctx)
                    if signatures != self.ui.signatures:
                        self.ui.overview.poke()
            self.draw()

    def _hear(self, event: Event) -> None:
        for pane in self.tabs.panes:
            pane.hear(event)
        if event.topic == "notice":
            self.ui.say(event.text, "warn", keep=True)
        if event.topic == "index":
            self.ui.indexing.hear()
        elif event.topic == "run" and not event.text:
            self.draw()
        else:
            self.ui.overview.hear()

    def show(self, before: views.View) -> None:
        view = self.ui.view
        self.tabs.waiting.show(view)
        self.tabs.folders.show(view)
        if before.requests and before.requests[:1] != view.requests[:1]:
            self.keyboard.note_shift("request")
        if before.undoable and before.undoable != view.undoable:
            self.keyboard.note_shift("last change")
        if view.waiting and view.connection.advice != before.connection.advice:
            for advice in view.connection.advice:  # With nothing waiting, the page has it.
                self.ui.say(advice, "warn", keep=True)
        known = {waiting.proposal.number for waiting in before.waiting}
        if before is not NOT_READ_YET and any(w.proposal.number not in known for w in view.waiting):
            self._ring()
        if self.ctx.settings.theme != self._theme_asked:
            self._theme_asked = self.ctx.settings.theme
            self.show_theme(self._theme_asked)

    def _ring(self) -> None:
        last, self._last_arrival = self._last_arrival, time.monotonic()
        is_news = self._last_arrival - last > _BURST_SECONDS and not self.ui.is_acting
        if is_news and self.ctx.settings.bell and self._may_draw:
            self.bell()

    def _write(self, sequence: str) -> None:
        """Textual has no public way to set the terminal's title."""
        if self._driver and not self.is_headless:
            self._driver.write(sequence)
