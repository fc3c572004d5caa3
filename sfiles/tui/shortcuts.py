"""The keys that work on every pane. Dialogs load when asked for, to spare the first frame."""

from sfiles.actions.context import Context
from sfiles.actions.requests import Request
from sfiles.actions.user import folders
from sfiles.base.refusal import Refusal
from sfiles.tui import commands
from sfiles.tui.choice import Choice
from sfiles.tui.dialogs.basic import Reader
from sfiles.tui.drawing.text import paragraphs
from sfiles.tui.keyboard import Keyboard
from sfiles.tui.keys import key
from sfiles.tui.panes.tabs import Tabs
from sfiles.tui.ui import Ui


class Shortcuts:
    def __init__(self, ui: Ui, tabs: Tabs, keyboard: Keyboard) -> None:
        self.ui, self.tabs, self.keyboard = ui, tabs, keyboard

    def undoable(self) -> Choice:
        if (number := self.ui.view.undoable) is None:
            raise Refusal("There is nothing to undo.")
        task = self.ui.view.undoable_task
        return Choice((), task) if task else Choice((number,))

    def oldest_request(self) -> Request:
        if not self.ui.view.requests:
            raise Refusal("There is no request to answer.")
        if self.ui.is_acting:  # It may be about to ask a question that y answers too.
            raise Refusal("The last key is still at work.", "Press again in a moment.")
        return self.ui.view.requests[0]

    @key(
        "u",
        "Undo",
        "Undo the last change still in effect",
        aim=undoable,
        acts_on="last change",
        footer=True,
    )
    def undo(self, choice: Choice) -> None:
        commands.decide(self.ui, "undo", choice)

    @key("y", "Allow", "Say yes to the oldest request", aim=oldest_request, acts_on="request")
    def allow(self, request: Request) -> None:
        self.ui.act(folders.answer, request, True)

    @key("n", "Decline", "Say no to it", aim=oldest_request, acts_on="request")
    def decline(self, request: Request) -> None:
        self.ui.act(folders.answer, request, False)

    @key("g", "Grant", "Grant a folder", pace="alone", footer=True, leads="~/")
    def grant(self) -> None:
        from sfiles.tui.dialogs.completing import GrantPrompt

        self.ui.open(GrantPrompt(self.ui))

    @key("f", "Find", "Find a file or folder by name", pace="alone")
    def find(self) -> None:
        from sfiles.tui.dialogs.finder import Finder

        self.ui.open(Finder(self.ui))

    @key("h", "Handoff", "Show the handoff, with the facts as they are now", pace="alone")
    def handoff(self) -> None:
        check = self.tabs.checks.menu.selected if self.tabs.checks.is_open else None

        def read(ctx: Context) -> str:
            places = [check.command.folder] if check else [h.folder for h in ctx.handoffs.latest()]
            return ctx.handoffs.text(places[0] if places else ctx.handoffs.folder_of_latest_work())

        def show(text: str) -> None:
            self.ui.open(Reader(self.ui, "Handoff", paragraphs(text)))

        self.ui.act(read, then=show)

    @key("p", "Prompt", "Show the system prompt, to copy it or add instructions", pace="alone")
    def system_prompt(self) -> None:
        from sfiles.tui.dialogs import system_prompt

        system_prompt.show(self.ui)

    @key(",", "Settings", "Change the settings and the theme", pace="alone")
    def settings(self) -> None:
        from sfiles.tui.dialogs.settings import SettingsDialog

        self.ui.open(SettingsDialog(self.ui))

    @key("/", "Command", "Type a command", pace="first", footer=True)
    def command(self) -> None:
        from sfiles.tui.dialogs.completing import CommandBar

        selected = self.tabs.waiting.menu.selected if self.tabs.waiting.is_open else None
        seen = [*(selected.numbers if selected else ()), self.ui.view.undoable]
        self.ui.open(CommandBar(self.ui, seen))

    @key("ctrl+p", "Palette", "Pick any of these from a list", pace="instant")
    def palette(self) -> None:
        from sfiles.tui.dialogs.help import Palette

        self.ui.open(Palette(self.ui, self.keyboard))

    @key("?", "Help", "List the keys and commands", pace="first", footer=True)
    def help(self) -> None:
        from sfiles.tui.dialogs.help import Help

        self.ui.open(Help(self.ui, self.tabs, type(self)))

    @key("q ctrl+c ctrl+q", "Quit", "Quit; waiting changes are kept", footer=True)
    def quit(self) -> None:
        self.ui.host.exit()

    @key("1", "Open Waiting", pace="instant")
    def open_waiting(self) -> None:
        self.tabs.switch_to(self.tabs.waiting)

    @key("2", "Open Checks", pace="instant")
    def open_checks(self) -> None:
        self.tabs.switch_to(self.tabs.checks)

    @key("3", "Open Folders", pace="instant")
    def open_folders(self) -> None:
        self.tabs.switch_to(self.tabs.folders)

    @key("4", "Open Activity", pace="instant")
    def open_activity(self) -> None:
        self.tabs.switch_to(self.tabs.activity)

    @key("5", "Open History", pace="instant")
    def open_history(self) -> None:
        self.tabs.switch_to(self.tabs.history)

    @key("tab right", "Next pane", pace="instant")
    def next_pane(self) -> None:
        self.tabs.step(1)

    @key("shift+tab left", "Previous pane", pace="instant")
    def previous_pane(self) -> None:
        self.tabs.step(-1)

    @key("down j", "Next in the list", pace="instant")
    def down(self) -> None:
        self._step(1)

    @key("up k", "Previous in the list", pace="instant")
    def up(self) -> None:
        self._step(-1)

    @key("pagedown ctrl+d", "Scroll a page down", pace="instant")
    def page_down(self) -> None:
        self.ui.pager.turn(1)

    @key("pageup ctrl+u", "Scroll a page up", pace="instant")
    def page_up(self) -> None:
        self.ui.pager.turn(-1)

    @key("shift+down J", "Scroll a line down", pace="instant")
    def line_down(self) -> None:
        self.ui.pager.move(1)

    @key("shift+up K", "Scroll a line up", pace="instant")
    def line_up(self) -> None:
        self.ui.pager.move(-1)

    @key("home", "Scroll to the top", pace="instant")
    def top(self) -> None:
        self.ui.pager.go_to(0)

    @key("end", "Scroll to the end, and follow new output", pace="instant")
    def end(self) -> None:
        self.ui.pager.go_to_end()

    @key("escape", "Dismiss a message or a dialog", pace="instant")
    def dismiss(self) -> None:
        self.ui.messages.clear()
        self.tabs.pane.dismiss()

    def _step(self, step: int) -> None:
        pane = self.tabs.pane
        (pane.menu if pane.has_selection else self.ui.pager).move(step)
