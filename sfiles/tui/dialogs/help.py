"""Help and the palette, both made from the declared keys."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.text import Text

from sfiles.actions.user.grammar import USAGE
from sfiles.base.refusal import Refusal
from sfiles.tui.dialogs.basic import Dialog, Reader
from sfiles.tui.dialogs.finder import Finder
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.text import spread, styled, wrapped
from sfiles.tui.keyboard import Keyboard
from sfiles.tui.keys import Key, key, keys_of, show_key
from sfiles.tui.panes.tabs import Tabs
from sfiles.tui.ui import Ui

_ALONE = (
    "A key that changes something waits {:g} s, to be sure that it is neither typing nor held down."
    " Esc cancels it meanwhile."
)


def key_table(owner: type) -> list[tuple[str, str]]:
    keys = (key for key in keys_of(owner) if key not in keys_of(Reader))
    return [(" ".join(map(show_key, key.names)), key.meaning) for key in keys]


class Help(Reader):
    def __init__(self, ui: Ui, tabs: Tabs, everywhere: type) -> None:
        super().__init__(ui, "Help")
        others = [pane for pane in tabs.panes if not pane.is_open]
        self._tables = [
            (tabs.pane.name, key_table(type(tabs.pane))),
            ("Everywhere", key_table(everywhere)),
            *((pane.name, key_table(type(pane))) for pane in others),
            ("Finder", key_table(Finder)),
            ("Commands, after /", list(USAGE.values())),
        ]

    def page(self, width: int) -> Page:
        lines = [styled((_ALONE.format(self.ui.ctx.settings.key_seconds), "muted"))]
        for title, table in self._tables:
            lines += [Text(), styled((title, "strong")), *_columns(table, width)]
        return Page(lines=lines, identity=self)


class _Entry(NamedTuple):
    key: Key
    deed: Callable[[], None]


class Palette(Dialog):
    has_field = True
    placeholder = "what do you want to do?"
    most_listed = 14

    def __init__(self, ui: Ui, keyboard: Keyboard) -> None:
        super().__init__(ui, "Palette")
        self._entries = [
            _Entry(bound, keyboard.aimed(owner, bound).deed) for owner, bound in keyboard.bound()
        ]

    def changed(self, text: str) -> None:
        def fits(entry: _Entry) -> bool:
            about = f"{entry.key.label} {entry.key.meaning}".lower()
            return all(word in about for word in text.lower().split())

        self.menu.items, self.menu.cursor = list(filter(fits, self._entries)), 0

    def row(self, item: _Entry, width: int) -> Text:
        return spread(styled(item.key.meaning), styled((item.key.shown, "key")), width)

    @key("enter", "Do it", pace="instant", footer=True)
    def choose(self) -> None:
        entry: _Entry | None = self.menu.selected
        self.close()
        if entry and entry.key.label == "Apply":
            raise Refusal("Enter never applies.", f"Press {entry.key.shown}.")
        if entry:
            entry.deed()


def _columns(table: Sequence[tuple[str, str]], width: int) -> list[Text]:
    margin = min(max(len(name) for name, _ in table), width // 3) + 4
    lines = []
    for name, meaning in table:
        if len(name) + 4 > margin:
            lines.append(styled((f"  {name}", "key")))
            name = ""
        for row in wrapped(styled(meaning), width - margin):
            lines.append(styled((f"  {name}".ljust(margin), "key"), row))
            name = ""
    return lines
