"""The system prompt, to read and to copy, and the standing instructions that are part of it."""

from contextlib import suppress

from rich.text import Text

from sfiles.actions.context import Context
from sfiles.actions.user.settings import change_setting
from sfiles.tui.dialogs.basic import LongPrompt, Reader
from sfiles.tui.drawing.text import paragraphs, styled
from sfiles.tui.keys import key
from sfiles.tui.ui import Ui

_ABOUT = "Paste this into LM Studio's System Prompt, unless you use the sfiles preset or plugin."


class SystemPrompt(Reader):
    def __init__(self, ui: Ui, prompt: str) -> None:
        lines = [styled((_ABOUT, "muted")), Text(), *paragraphs(prompt)]
        super().__init__(ui, "System prompt", lines)
        self._prompt = prompt

    @key("c", "Copy", "Copy it to the clipboard", pace="alone", footer=True)
    def copy(self) -> None:
        """Only the terminal reaches the clipboard over SSH, and not every terminal does."""
        self.ui.pager.app.copy_to_clipboard(self._prompt)
        self.ui.act(_copy, self._prompt)

    @key("i", "Standing instructions", "Edit the standing instructions", pace="alone", footer=True)
    def edit_instructions(self) -> None:
        ui = self.ui

        def save(text: str) -> None:
            ui.act(change_setting, "instructions", text, then=lambda _: show(ui))

        ui.open(LongPrompt(ui, "Standing instructions", save, ui.ctx.settings.instructions))


def show(ui: Ui) -> None:
    ui.act(lambda ctx: ctx.tool_groups.prompt(), then=lambda text: ui.open(SystemPrompt(ui, text)))


def _copy(_: Context, text: str) -> str:
    import pyperclip

    with suppress(pyperclip.PyperclipException):
        pyperclip.copy(text)
        return "Copied."
    return "Sent to the terminal's clipboard. If nothing pastes, run: sfiles prompt"
