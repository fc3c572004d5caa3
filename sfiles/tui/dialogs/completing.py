"""The command bar and the grant prompt, which complete what is typed."""

import os
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rich.text import Text

from sfiles.actions.user import grammar, repository
from sfiles.actions.user.grammar import USAGE, Command
from sfiles.base.display import show_path
from sfiles.tui import commands
from sfiles.tui.dialogs.basic import Prompt
from sfiles.tui.drawing.text import fitted, styled
from sfiles.tui.keys import key
from sfiles.tui.ui import Ui
from sfiles.tui.work import Feed

_MOST_ENTRIES = 5000


class Completion(NamedTuple):
    text: str
    shown: str
    meaning: str = ""


class Completing(Prompt):
    """Enter takes what is in the field and nothing else. The arrows and Tab put a choice there."""

    def __init__(self, ui: Ui, title: str) -> None:
        super().__init__(ui, title, self.take)
        self._typed = ""
        self._is_choosing = False
        self._feed = Feed(ui.work, lambda: self.completions(self._typed), self._show)

    def take(self, text: str) -> None:
        raise NotImplementedError

    def completions(self, typed: str) -> list[Completion]:
        raise NotImplementedError

    def changed(self, text: str) -> None:
        if not self._is_choosing:
            self._typed, self.menu.has_cursor = text, False
            self._feed.poke()

    def row(self, item: Completion, width: int) -> Text:
        if not item.meaning:
            return styled(item.shown)
        return styled(
            fitted(styled(item.shown), max(26, len(item.shown))), " ", (item.meaning, "muted")
        )

    def move(self, step: int) -> None:
        self.menu.move(step if self.menu.has_cursor else 0)
        if choice := self.menu.selected:
            self._is_choosing = self.menu.has_cursor = True
            self.ui.popup.write(choice.text)
            self._is_choosing = False

    @key("tab", "Complete", pace="instant", footer=True)
    def complete(self) -> None:
        typed = self.ui.popup.field.value

        async def once_listed() -> None:
            await self._feed.fresh()
            if self.ui.dialog is self and self.ui.popup.field.value == typed and self.menu.items:
                self.ui.popup.write(self.menu.items[0].text)

        if self.menu.has_cursor and self.menu.selected:
            self.ui.popup.write(self.menu.selected.text)
        else:
            self.catching_up = self.ui.work.spawn(once_listed)

    def _show(self, completions: list[Completion]) -> None:
        if self.ui.dialog is self:
            self.menu.items, self.menu.cursor = completions, 0


class CommandBar(Completing):
    placeholder = "apply 7 8, reject 9 because …"
    width = 100

    def __init__(self, ui: Ui, seen: list[int | None]) -> None:
        super().__init__(ui, "Command")
        self._seen = seen

    def take(self, text: str) -> None:
        if text:  # The slash that opened the bar is the one in `/files`.
            line = re.sub(r"(?i)^/?(files\s+)?", "", text)
            commands.submit(self.ui, grammar.parse(line), self._seen)

    def completions(self, typed: str) -> list[Completion]:
        word, space, rest = typed.removeprefix("/").partition(" ")
        if space and rest and "FOLDER" in USAGE.get(word, ("",))[0]:
            folders = [c._replace(text=f"{word} {c.text}") for c in folders_like(rest)]
            if folders:
                return folders
        verbs = [
            verb for verb in USAGE if (verb == word if space else verb.startswith(word.lower()))
        ]
        return [Completion(typed if space else f"{verb} ", *USAGE[verb]) for verb in verbs]


class GrantPrompt(Completing):
    placeholder = "~/code/shop"

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui, "Grant a folder")
        self.lines = [styled(("Add read or deny after the path for a stricter rule.", "faint"))]

    def take(self, text: str) -> None:
        if text:
            given: list[Command] = grammar.parse(f"grant {text}")
            commands.submit(self.ui, given[:1])

    def completions(self, typed: str) -> list[Completion]:
        if typed:
            return folders_like(typed)
        here = repository.folder_to_offer(self.ui.ctx.gate, Path.cwd())
        offered = [f"{show_path(here)}/"] if here else []
        return [Completion(path, path) for path in offered] + folders_like("~/")


def folders_like(typed: str) -> list[Completion]:
    """Blocks."""
    above, slash, start = ("~/" if typed == "~" else typed).replace("\\", "/").rpartition("/")
    names = []
    with (
        suppress(OSError, ValueError),
        os.scandir(os.path.expanduser(above + slash) or ".") as scan,
    ):
        names = [
            entry.name
            for entry in islice(scan, _MOST_ENTRIES)
            if entry.name.casefold().startswith(start.casefold())
            and (start or not entry.name.startswith("."))
            and os.path.isdir(entry)
        ]
    paths = (f"{above}{slash}{name}/" for name in sorted(names, key=str.casefold))
    return [Completion(path, path) for path in paths]
