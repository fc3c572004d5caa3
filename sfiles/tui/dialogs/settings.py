"""Every setting, from the one list of them."""

import json
import tomllib
from collections.abc import Callable
from typing import TYPE_CHECKING

from rich.text import Text

from sfiles.actions.user.settings import change_setting
from sfiles.base.refusal import Refusal
from sfiles.base.settings import FIELDS, Value
from sfiles.tui.dialogs.basic import Dialog, Prompt
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.text import styled, wrapped
from sfiles.tui.keys import key

if TYPE_CHECKING:
    from sfiles.tui.app import SfilesApp


class SettingsDialog(Dialog):
    most_listed = len(FIELDS)

    def __init__(self, app: "SfilesApp", at: str = "") -> None:
        super().__init__(app, "Settings")
        self._at = at

    def changed(self, text: str) -> None:
        self.menu.items = sorted(FIELDS, key=lambda name: not name.startswith("app."))
        self.menu.select(self._at)

    def row(self, item: str, width: int) -> Text:
        value = self.app.ctx.settings.value(item)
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
        app, value = self.app, self.app.ctx.settings.value(name)

        def take(text: str) -> None:
            app.open(SettingsDialog(app, name))
            self._save(name, text if isinstance(value, str) else _parsed(text))

        if isinstance(value, bool):
            self._save(name, not value)
        elif name == "app.theme":
            app.open(ThemePicker(app, take))
        else:
            app.open(Prompt(app, name, take, _written(value)))

    @key("q", "Close", pace="instant")
    def leave(self) -> None:
        self.close()

    def _save(self, name: str, value: Value) -> None:
        said = f"{name} is now {_written(value)}."
        self.app.work.act(change_setting, name, value, then=lambda _: self.app.say(said, "good"))


class ThemePicker(Dialog):
    """Each theme shows as the cursor reaches it, and only Enter saves one."""

    width = 34
    dims = False

    def __init__(self, app: "SfilesApp", take: Callable[[str], object]) -> None:
        super().__init__(app, "Theme")
        self._take, self._before = take, app.theme

    def changed(self, text: str) -> None:
        self.menu.items = self.app.theme_names
        self.menu.select(self._before)

    def page(self, width: int) -> Page:
        if (name := str(self.menu.selected)) != self.app.theme:
            self.app.show_theme(name)
        return super().page(width)

    @key("enter", "Keep it", footer=True)
    def keep(self) -> None:
        if self.app.dialog is self:
            self._take(self.app.theme)

    def close(self) -> None:
        self.app.show_theme(self._before)
        self.app.open(SettingsDialog(self.app))


def _written(value: Value) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _parsed(text: str) -> Value:
    try:
        value: Value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        raise Refusal("That was not saved.", 'Write a number, or a list: ["a", "b"]') from None
    return value
