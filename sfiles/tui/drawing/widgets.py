"""Three widgets draw everything. Each lays out its visible lines, and repaints if they differ."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Generic, Protocol, TypeVar, cast

from rich.console import Console
from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget

from sfiles.base.display import one_line
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.text import fitted, styled, tail

T = TypeVar("T")
Place = tuple[int, int]  # a line of a page, and a row of that line
_WHEEL_ROWS = 3
_MEASURED_AHEAD = 8  # lines
_BADGES = {"good": "$success", "warn": "$warning", "bad": "$error", "faint": "$foreground 45%"}


class CanvasApp(Protocol):
    """What the widgets need of the app that they are mounted in."""

    palette: Console

    def draw(self) -> None: ...

    def catching(self) -> AbstractContextManager[None]: ...

    def click_key(self, name: str) -> None: ...


class BareScreen(Screen[None], inherit_css=False):
    """Textual's own styles are for scroll bars and links. There are none, and parsing is slow."""

    ALLOW_SELECT = False


class Box(Widget, inherit_css=False):
    """Without them likewise."""


class Canvas(Box):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._lines: list[Text] = []
        self._labels: tuple[object, ...] = ()
        self._painted_at = Size()

    @property
    def host(self) -> CanvasApp:
        return cast(CanvasApp, self.app)

    def paint(self, width: int, height: int) -> list[Text]:
        raise NotImplementedError

    def redraw(self) -> None:
        if self.display and self.size.area:
            self._put(self.paint(*self.size))

    def label(self, title: str, subtitle: str = "", badge: tuple[str, str] = ("", "")) -> None:
        if (title, subtitle, badge) != self._labels:
            self._labels = title, subtitle, badge
            mark = badge[0] and f" {badge[0]}", _BADGES.get(badge[1], "")
            self.border_title = Content.assemble(one_line(title), mark) if title else None
            self.border_subtitle = Content(one_line(subtitle)) if subtitle else None

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual tells of a new size only after it has drawn a frame at that size."""
        if self.size != self._painted_at:
            self._painted_at = self.size
            with self.host.catching():
                self.redraw()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line, background = self._lines[y] if y < len(self._lines) else Text(), self.rich_style
        segments = Segment.apply_style(line.render(self.host.palette), background)
        return Strip(segments).adjust_cell_length(self.size.width, background)

    def on_show(self) -> None:
        with self.host.catching():
            self.redraw()

    def on_click(self, event: events.Click) -> None:
        if event.button == 1 and (key := event.style.meta.get("key")):
            self.host.click_key(key)

    def _put(self, lines: list[Text]) -> None:
        if lines != self._lines:
            self._lines = lines
            self.refresh()


class Bar(Canvas):
    """As wide as the screen, and as high as its lines."""

    def __init__(self, *sources: Callable[[int], list[Text]]) -> None:
        super().__init__()
        self._sources = sources

    @property
    def height(self) -> int:
        return len(self._lines)

    def redraw(self) -> None:
        lines = [line for source in self._sources for line in source(self.app.size.width)]
        self.styles.height = len(lines)
        self._put(lines)


class Menu(Canvas, Generic[T]):
    """The cursor stays with its item when others come and go."""

    def __init__(
        self, row: Callable[[T, int], Text], identity: Callable[[T], object] = lambda item: item
    ) -> None:
        super().__init__()
        self.items: Sequence[T] = ()
        self.cursor = 0
        self.has_cursor = True
        self.is_in_front = True  # not behind a dialog
        self.rows_ahead = 0  # that stay in sight below the cursor
        self.empty = ""
        self.row = row
        self.identity = identity
        self.clicked: Callable[[], object] = lambda: None
        self._top = 0

    @property
    def selected(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    def position(self, height: int) -> str:
        """For the border, if some items are out of sight."""
        return f"{self.cursor + 1} of {len(self.items)}" if len(self.items) > height else ""

    def fill(self, items: Sequence[T]) -> None:
        before, self.items = self.selected, items
        self.move(0)
        if before is not None:
            self.select(self.identity(before))

    def select(self, identity: object) -> None:
        found = (n for n, item in enumerate(self.items) if self.identity(item) == identity)
        self.cursor = next(found, self.cursor)

    def move(self, step: int) -> None:
        self.cursor = max(0, min(self.cursor + step, len(self.items) - 1))

    def paint(self, width: int, height: int) -> list[Text]:
        ahead = min(self.rows_ahead, height // 2)
        self._top = max(min(self._top, self.cursor), self.cursor + ahead - height + 1)
        self._top = max(0, min(self._top, len(self.items) - height))
        lines = []
        for index in range(self._top, min(self._top + height, len(self.items))):
            is_marked = index == self.cursor and self.has_cursor
            row = styled(("▸" if is_marked else " ", "key"), self.row(self.items[index], width - 2))
            lines.append(fitted(row, width, "selected" if is_marked else ""))
        return lines or [styled(" ", (self.empty, "faint"))]

    def on_click(self, event: events.Click) -> None:
        if self.is_in_front:
            if (at := event.get_content_offset(self)) and self._top + at.y < len(self.items):
                self.cursor = self._top + at.y
            self.clicked()
            self.host.draw()

    def on_mouse_scroll_down(self) -> None:
        self._wheel(1)

    def on_mouse_scroll_up(self) -> None:
        self._wheel(-1)

    def _wheel(self, step: int) -> None:
        if self.is_in_front and self.has_cursor:
            self.move(step)
            self.host.draw()


class Pager(Canvas):
    """Its place is a line, not a row, so no page is ever measured as a whole."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self.page = Page()
        self.shown = range(0)
        self._top: Place = (0, 0)
        self._following = False

    def show(self, page: Page) -> None:
        if page.identity != self.page.identity:
            self._top, self._following = (page.opens_at, 0), page.follows
        self.page = page
        for tone in ("warn", "bad"):
            self.set_class(page.tone == tone, tone)
        self.redraw()

    def go_to(self, index: int) -> None:
        self._top, self._following = (index, 0), False
        self.redraw()

    def go_to_end(self) -> None:
        self._top, self._following = (self.page.span.stop, 0), self.page.follows
        self.redraw()

    def move(self, rows: int) -> None:
        width, height = self.size
        end = self._last_top(width, height)
        self._top = min(self._stepped(self._settled(end, width), rows, width), end)
        self._following = self.page.follows and self._top == end
        self.redraw()

    def turn(self, pages: int) -> None:
        self.move(pages * max(1, self.size.height - 1))

    def rows_needed(self, width: int, most: int) -> int:
        return min(most, sum(len(self.page.rows(i, width)) for i in self.page.span[:most]))

    def paint(self, width: int, height: int) -> list[Text]:
        self.page.fit(width, height)
        page, end = self.page, self._last_top(width, height)
        self._top = first, skipped = self._settled(end, width)
        lines: list[Text] = []
        index, cut_off = first, 0
        while len(lines) < height and index < page.span.stop:
            rows = page.rows(index, width)
            cut_off = max(0, len(rows) - skipped - (height - len(lines)))
            lines += (rows[part] for part in range(skipped, len(rows) - cut_off))
            index, skipped = index + 1, 0
        self.shown = range(first, index)
        # A line may fill thousands of rows. Near the end, that would make the count a lie.
        ahead = range(index, page.span.stop)
        measured = sum(len(page.rows(line, width)) for line in ahead[:_MEASURED_AHEAD])
        below = cut_off + measured + len(ahead[_MEASURED_AHEAD:])
        above = max(first - page.span.start, self._top[1])
        number, space, rest = page.title.partition(" ")
        self.label(number + space + tail(rest, width - len(number) - 6), page.note(above, below))
        return lines

    def on_mouse_scroll_down(self) -> None:
        self.move(_WHEEL_ROWS)
        self.host.draw()

    def on_mouse_scroll_up(self) -> None:
        self.move(-_WHEEL_ROWS)
        self.host.draw()

    def _settled(self, end: Place, width: int) -> Place:
        """The page may have shrunk, lost its oldest lines or been wrapped anew."""
        index, part = (
            end if self._following else min(max(self._top, (self.page.span.start, 0)), end)
        )
        return index, min(part, len(self.page.rows(index, width)) - 1) if part else 0

    def _last_top(self, width: int, height: int) -> Place:
        """The furthest that it scrolls. While that is far off, the end is not laid out."""
        span = self.page.span
        if (
            not self._following
            and max(self._top[0], span.start) + 2 * height + _WHEEL_ROWS < span.stop
        ):
            return span.stop - height, 0
        return self._stepped((span.stop, 0), -height, width)

    def _stepped(self, place: Place, rows: int, width: int) -> Place:
        span, index, part = self.page.span, place[0], place[1] + rows
        while part < 0 and index > span.start:
            index -= 1
            part += len(self.page.rows(index, width))
        while index < span.stop and part >= (length := len(self.page.rows(index, width))):
            index, part = index + 1, part - length
        return index, max(part, 0)
