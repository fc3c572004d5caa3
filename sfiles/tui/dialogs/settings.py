"""Every setting, from the one list of them."""

import json
import tomllib
from collections.abc import Callable

from rich.text import Text

from sfiles.actions.user.settings import change_setting
from sfiles.base.display import shortened
from sfiles.base.refusal import Refusal
from sfiles.base.settings import FIELDS, Value
from sfiles.tui.dialogs.basic import Dialog, LongPrompt, Prompt
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.text import styled, wrapped
from sfiles.tui.keys import key
from sfiles.tui.ui import Ui


class SettingsDialog(Dialog):
    most_listed = len(FIELDS)

    def __init__(self, ui: Ui, at: str = "") -> None:
        super().__init__(ui, "Settings")
        self._at = at

    def changed(self, text: str) -> None:
        self.menu.items = sorted(FIELDS, key=lambda name: not name.startswith("app."))
        self.menu.select(self._at)

    def row(self, item: str, width: int) -> Text:
        value = self.ui.ctx.settings.value(item)
        style = "muted" if value == FIELDS[item].default else "info"
        return styled(f"{item:<24}", (_written(value), style))

    def page(self, width: int) -> Page:
        """Always as high, so that the list stays still."""
        meaning = wrapped(styled((FIELDS[self.setting()].metadata["meaning"], "muted")), width)
        return Page(lines=[Text(), *meaning, *[Text()] * (2 - len(meaning))], identity=self)

    def setting(self) -> str:
        return str(self.menu.selected)

    @key("enter", "Change", aim=setting, footer=True)
    def change(self, name: str) -> None:
        ui, value = self.ui, self.ui.ctx.settings.value(name)

        def take(text: str) -> None:
            ui.open(SettingsDialog(ui, name))
            self._save(name, text if isinstance(value, str) else _parsed(text))

        if isinstance(value, bool):
            self._save(name, not value)
        elif name == "app.theme":
            ui.open(ThemePicker(ui, take))
        elif name == "instructions":
            ui.open(LongPrompt(ui, name, take, _written(value)))
        else:
            ui.open(Prompt(ui, name, take, _written(value)))

    @key("q", "Close", pace="instant")
    def leave(self) -> None:
        self.close()

    def _save(self, name: str, value: Value) -> None:
        said = f"{name} is now {shortened(_written(value), 60) or 'empty'}."
        self.ui.act(change_setting, name, value, then=lambda _: self.ui.say(said, "good"))


class ThemePicker(Dialog):
    """Each theme shows as the cursor reaches it, and only Enter saves one."""

    width = 34
    dims = False

    def __init__(self, ui: Ui, take: Callable[[str], object]) -> None:
        super().__init__(ui, "Theme")
        self._take = take
        self._before = self._shown = ui.pager.app.theme

    def changed(self, text: str) -> None:
        self.menu.items = self.ui.host.theme_names
        self.menu.select(self._before)

    def page(self, width: int) -> Page:
        if (name := str(self.menu.selected)) != self._shown:
            self._shown = name
            self.ui.host.show_theme(name)
        return super().page(width)

    @key("enter", "Keep it", footer=True)
    def keep(self) -> None:
        if self.ui.dialog is self:
            self._take(self._shown)

    def close(self) -> None:
        self.ui.host.show_theme(self._before)
        self.ui.open(SettingsDialog(self.ui))


def _written(value: Value) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _parsed(text: str) -> Value:
    try:
        value: Value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        raise Refusal("That was not saved.", 'Write a number, or a list: ["a", "b"]') from None
    return value
