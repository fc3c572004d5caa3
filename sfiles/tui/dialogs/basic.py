"""Reading, confirming and asking for a line of text."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from rich.text import Text

from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.text import clickable, hint, styled
from sfiles.tui.keys import key, keys_of

if TYPE_CHECKING:
    from sfiles.tui.app import SfilesApp


class Dialog:
    has_field = False
    is_grave = False
    dims = True
    placeholder = ""
    initial = ""
    width = 72
    most_listed = 10

    def __init__(self, app: "SfilesApp", title: str, lines: Sequence[Text] = ()) -> None:
        self.app = app
        self.title = title
        self.lines = lines
        self.menu = app.popup.menu
        self.catching_up: asyncio.Task[None] | None = None  # The next key waits for it.

    def page(self, width: int) -> Page:
        return Page(lines=self.lines, identity=self)

    def row(self, item: Any, width: int) -> Text:
        return styled(item)

    def changed(self, text: str) -> None:
        """Called as it opens, and whenever the field's text changes."""

    def move(self, step: int) -> None:
        if self.menu.items:
            self.menu.move(step)
        else:
            self.app.popup.pager.move(step)

    @key("escape ctrl+c", "Close", pace="instant", footer=True)
    def close(self) -> None:
        self.app.open(None)

    @key("down j", "Down", pace="instant")
    def down(self) -> None:
        self.move(1)

    @key("up k", "Up", pace="instant")
    def up(self) -> None:
        self.move(-1)

    @key("pagedown", "Page down", pace="instant")
    def page_down(self) -> None:
        self.move(max(1, self.app.popup.size.height - 2))

    @key("pageup", "Page up", pace="instant")
    def page_up(self) -> None:
        self.move(-max(1, self.app.popup.size.height - 2))


class Reader(Dialog):
    width = 100

    @key("q ? enter", "Close", pace="instant")
    def leave(self) -> None:
        self.close()


class Confirm(Dialog):
    """The second key. It is never Enter, and never the key that asked."""

    is_grave = True

    def __init__(
        self, app: "SfilesApp", question: str, details: list[Text], yes: Callable[[], object]
    ) -> None:
        answers = (
            clickable(hint(key.shown, key.label), key.names[0])
            for key in keys_of(type(self))
            if key.in_footer and key.label != "Close"
        )
        super().__init__(app, "Confirm", [styled((question, "strong")), Text(), *details])
        self.lines = [*self.lines, Text(), Text("   ").join(answers)]
        self._yes = yes

    @key("y", "Yes", footer=True)
    def confirm(self) -> None:
        self.answer(self._yes)

    @key("n", "No", pace="first", footer=True)
    def decline(self) -> None:
        self.close()

    def close(self) -> None:
        """A second y or n must not slip through to a request."""
        super().close()
        self.app.keyboard.note_shift("request")

    def answer(self, deed: Callable[[], object]) -> None:
        if self.app.dialog is self:
            self.close()
            deed()


class ConfirmAutoApply(Confirm):
    def __init__(
        self,
        app: "SfilesApp",
        question: str,
        details: list[Text],
        yes: Callable[[], object],
        norun: Callable[[], object],
    ) -> None:
        super().__init__(app, question, details, yes)
        self._norun = norun

    @key("o", "Yes, but every run asks (norun)", footer=True)
    def confirm_without_runs(self) -> None:
        self.answer(self._norun)


class Prompt(Dialog):
    has_field = True

    def __init__(
        self, app: "SfilesApp", title: str, take: Callable[[str], object], initial: str = ""
    ) -> None:
        super().__init__(app, title)
        self.initial = initial
        self._take = take

    @key("enter", "Done", pace="instant", footer=True)
    def submit(self) -> None:
        text = self.app.popup.field.value.strip()
        self.close()
        self._take(text)
