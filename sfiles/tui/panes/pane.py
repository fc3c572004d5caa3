"""What every pane has."""

from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from rich.text import Text

from sfiles.base.display import show_span
from sfiles.base.events import Event
from sfiles.base.refusal import Refusal
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.widgets import Menu
from sfiles.tui.ui import Ui

T = TypeVar("T")


class Pane(Generic[T]):
    name: ClassVar[str]
    empty: ClassVar[str]
    has_selection: ClassVar[bool] = True

    def __init__(self, ui: Ui) -> None:
        self.ui = ui
        self.menu = Menu(self.row, self.identity)
        self.menu.empty = self.empty
        self.is_open = False

    def row(self, item: T, width: int) -> Text:
        raise NotImplementedError

    def page(self) -> Page:
        """Called for every redraw, so it must be quick."""
        raise NotImplementedError

    def identity(self, item: T) -> object:
        return item

    def badge(self) -> tuple[str, str]:
        """What stands beside the pane's name, and its style."""
        return "", ""

    def hear(self, event: Event) -> None:
        pass

    def poll(self) -> None:
        """Called every second or two while this is the open pane."""

    def dismiss(self) -> None:
        """Called for Esc."""

    def fill(self, items: Sequence[T]) -> None:
        before = self.menu.selected
        self.menu.fill(items)
        after = self.menu.selected
        is_other = before and after and self.identity(before) != self.identity(after)
        if is_other and self.is_open:
            self.ui.host.note_shift("selection")

    def chosen(self) -> T:
        if (item := self.menu.selected) is None:
            raise Refusal(f"{self.empty}.")
        return item

    def age(self, moment: float) -> str:
        """Not in seconds, which would keep an idle screen repainting."""
        seconds = self.ui.ctx.clock() - moment
        return show_span(seconds) if seconds >= 60 else "now"
