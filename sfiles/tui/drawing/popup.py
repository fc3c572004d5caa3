"""The one box in which every dialog shows: a field, a page and a list, each if it has one."""

import asyncio
from collections.abc import Sequence
from typing import Any

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content

from sfiles.base.display import one_line
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.text import styled, tail
from sfiles.tui.drawing.widgets import Box, Menu, Pager

_MARGINS = 4  # the border and the padding


class Contents:
    """What a dialog gives the box to show."""

    has_field = False
    is_grave = False
    dims = True
    placeholder = ""
    initial = ""
    width = 72
    most_listed = 10

    def __init__(self, title: str, lines: Sequence[Text] = ()) -> None:
        self.title = title
        self.lines = lines
        self.catching_up: asyncio.Task[None] | None = None  # The next key waits for it.

    def page(self, width: int) -> Page:
        return Page(lines=self.lines, identity=self)

    def row(self, item: Any, width: int) -> Text:
        return styled(item)

    def changed(self, text: str) -> None:
        """Called as it opens, and whenever the field's text changes."""


class Popup(Box):
    DEFAULT_CSS = """
    Popup {
        layer: popup;
        position: absolute;
        padding: 0 1;
        background: $surface;
        border: round $primary;
        border-title-style: bold;
    }
    Popup.warn { border: round $warning; }
    """

    def __init__(self) -> None:
        from textual.widgets import Input  # The first frame has no use for it.

        super().__init__()
        self.field = Input(compact=True, select_on_focus=False)
        self.field.cursor_blink = False
        self.pager = Pager()
        self.menu: Menu[Any] = Menu(lambda item, width: styled())
        self.display = False
        self._editing = {each.key: each.action for each in Binding.make_bindings(Input.BINDINGS)}
        self._dialog: Contents | None = None

    def compose(self) -> ComposeResult:
        yield from (self.field, self.menu, self.pager)

    def take(self, dialog: Contents | None) -> None:
        self._dialog = dialog
        self.display = dialog is not None
        self.menu.items, self.menu.cursor, self.menu.has_cursor = (), 0, True
        self.field.display = bool(dialog and dialog.has_field)
        self.screen.set_focus(self.field if self.field.display else None)
        if dialog:
            self.menu.row = dialog.row
            self.set_class(dialog.is_grave, "warn")
            self.field.placeholder = dialog.placeholder
            self.write(dialog.initial)

    def redraw(self, dialog: Contents, room: int) -> None:
        """`room` is the height above the bars at the bottom, which stay in sight."""
        width = dialog.width if self.app.size.width >= dialog.width + 4 else self.app.size.width
        field = 1 if dialog.has_field else 0
        left = room - 3 - field
        self.pager.page = page = dialog.page(width - _MARGINS)
        listed = min(len(self.menu.items), dialog.most_listed)
        paged = self.pager.rows_needed(width - _MARGINS, max(1, left - min(listed, left // 2)))
        listed = min(listed, left - paged)
        for part, height in ((self.menu, listed), (self.pager, paged)):
            part.styles.height = max(0, height)
        height = 2 + field + listed + paged
        top = min(2, room - height) if dialog.has_field else (room - height + 1) // 2
        self.styles.width, self.styles.height = width, height
        self.styles.offset = (self.app.size.width - width) // 2, max(1, top)
        self.menu.redraw()
        self.pager.show(page)
        below = page.span.stop - self.pager.shown.stop if self.pager.size.area else 0
        labels = (
            tail(dialog.title, width - 6),
            page.note(0, max(0, below)) or self.menu.position(listed),
        )
        if labels != (self.border_title, self.border_subtitle):
            self.border_title, self.border_subtitle = (Content(t) if t else None for t in labels)

    async def edit(self, event: events.Key) -> None:
        if event.is_printable and event.character:
            self.insert(event.character)
        elif action := self._editing.get(event.key):
            before = self.field.value
            await self.app.run_action(action, self.field)
            if self.field.value != before:
                self._changed()

    def insert(self, text: str) -> None:
        self.field.replace(one_line(text.strip("\r\n")), *self.field.selection)
        self._changed()

    def write(self, text: str) -> None:
        self.field.value = one_line(text)
        self.field.cursor_position = len(self.field.value)
        self._changed()

    def on_resize(self) -> None:
        self.pager.host.draw()

    def _changed(self) -> None:
        if self._dialog:
            self._dialog.changed(self.field.value)
