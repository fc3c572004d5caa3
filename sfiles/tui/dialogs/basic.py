"""Reading, confirming and asking for a line of text."""

from collections.abc import Callable, Sequence

from rich.text import Text

from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.popup import Contents
from sfiles.tui.drawing.text import clickable, hint, paragraphs, styled
from sfiles.tui.keys import key, keys_of
from sfiles.tui.ui import Ui


class Dialog(Contents):
    def __init__(self, ui: Ui, title: str, lines: Sequence[Text] = ()) -> None:
        super().__init__(title, lines)
        self.ui = ui
        self.menu = ui.popup.menu

    def move(self, step: int) -> None:
        if self.menu.items:
            self.menu.move(step)
        else:
            self.ui.popup.pager.move(step)

    @key("escape ctrl+c", "Close", pace="instant", footer=True)
    def close(self) -> None:
        self.ui.open(None)

    @key("down j", "Down", pace="instant")
    def down(self) -> None:
        self.move(1)

    @key("up k", "Up", pace="instant")
    def up(self) -> None:
        self.move(-1)

    @key("pagedown", "Page down", pace="instant")
    def page_down(self) -> None:
        self.move(max(1, self.ui.popup.size.height - 2))

    @key("pageup", "Page up", pace="instant")
    def page_up(self) -> None:
        self.move(-max(1, self.ui.popup.size.height - 2))


class Reader(Dialog):
    width = 100

    @key("q ? enter", "Close", pace="instant")
    def leave(self) -> None:
        self.close()


class Confirm(Dialog):
    """The second key. It is never Enter, and never the key that asked."""

    is_grave = True

    def __init__(
        self, ui: Ui, question: str, details: list[Text], yes: Callable[[], object]
    ) -> None:
        answers = (
            clickable(hint(key.shown, key.label), key.names[0])
            for key in keys_of(type(self))
            if key.in_footer and key.label != "Close"
        )
        super().__init__(ui, "Confirm", [styled((question, "strong")), Text(), *details])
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
        self.ui.host.note_shift("request")

    def answer(self, deed: Callable[[], object]) -> None:
        if self.ui.dialog is self:
            self.close()
            deed()


class ConfirmAutoApply(Confirm):
    def __init__(
        self,
        ui: Ui,
        question: str,
        details: list[Text],
        yes: Callable[[], object],
        norun: Callable[[], object],
    ) -> None:
        super().__init__(ui, question, details, yes)
        self._norun = norun

    @key("o", "Yes, but every run asks (norun)", footer=True)
    def confirm_without_runs(self) -> None:
        self.answer(self._norun)


class Prompt(Dialog):
    has_field = True

    def __init__(
        self, ui: Ui, title: str, take: Callable[[str], object], initial: str = ""
    ) -> None:
        super().__init__(ui, title)
        self.initial = initial
        self._take = take

    def text(self) -> str:
        return self.ui.popup.field.value

    @key("enter", "Done", pace="instant", footer=True)
    def submit(self) -> None:
        text = self.text().strip()
        self.close()
        self._take(text)


class LongPrompt(Prompt):
    """The field has one line and spells out line breaks, so the whole text shows below it."""

    width = 100

    def page(self, width: int) -> Page:
        return Page(lines=paragraphs(self.text(), "muted"), identity=self)

    def text(self) -> str:
        return super().text().replace("␍", "").replace("␊", "\n").replace("␉", "\t")

    @key("ctrl+n", "New line", pace="instant", footer=True)
    def new_line(self) -> None:
        self.ui.popup.insert("␊")
