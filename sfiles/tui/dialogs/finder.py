"""Search-as-you-type over the name index."""

from pathlib import Path

from rich.text import Text

from sfiles.actions.user import folders
from sfiles.actions.user.grammar import Command
from sfiles.base.display import show_path
from sfiles.base.refusal import Refusal
from sfiles.index.hits import Found, Hit
from sfiles.tui import commands
from sfiles.tui.dialogs.basic import Dialog
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.progress import index_lines
from sfiles.tui.drawing.text import path_line, spread, styled
from sfiles.tui.keys import key
from sfiles.tui.ui import Ui
from sfiles.tui.work import Feed


class Finder(Dialog):
    has_field = True
    placeholder = "words of a name, or a glob such as **/*.pdf"
    width = 100
    most_listed = 20

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui, "Find a file or folder")
        self._query = self._answered = ""
        self._remark = ""
        self._feed = Feed(ui.work, self._find, self._show)

    def changed(self, text: str) -> None:
        self._query = text.strip()
        self._feed.poke()

    def row(self, item: Hit, width: int) -> Text:
        right = styled(("granted", "good") if item.granted else ("not granted", "faint"))
        path = path_line(show_path(item.path), width - right.cell_len - 2)
        return spread(styled(path, ("/" if item.is_folder else "", "info")), right, width)

    def page(self, width: int) -> Page:
        remark = [styled((self._remark, "warn"))] if self._remark else []
        return Page(lines=remark + index_lines(self.ui.index, width), identity=self)

    def hit(self) -> Hit:
        found: Hit | None = self.menu.selected
        if not found:
            raise Refusal("Nothing is found yet.")
        if self._answered != self._query:
            raise Refusal("The list is still catching up.", "Look, then press again.")
        return found

    def file(self) -> Path:
        if (hit := self.hit()).is_folder:
            raise Refusal("Only a file can be attached.")
        return hit.path

    @key(
        "ctrl+g",
        "Grant folder",
        "Grant the folder, or the one that holds the file",
        pace="instant",
        aim=hit,
        footer=True,
    )
    def grant(self, hit: Hit) -> None:
        self.close()
        self.ui.act(folders.grant, hit.path if hit.is_folder else hit.path.parent)

    @key(
        "ctrl+t",
        "Attach",
        "Copy the file to the attachments folder",
        pace="instant",
        aim=file,
        footer=True,
    )
    def attach(self, file: Path) -> None:
        def say(copy: Path) -> None:
            self.ui.say(f"Copied to {show_path(copy)}, where the model can read it.", "good")

        self.close()
        self.ui.act(folders.attach, file, then=say)

    @key("enter", "Show the whole path", pace="instant", aim=hit)
    def show_whole_path(self, hit: Hit) -> None:
        self.ui.say(str(hit.path), "info")

    @key("ctrl+p", "Pause", "Pause the indexer, or let it go on", pace="instant", footer=True)
    def pause(self) -> None:
        commands.pause_index(self.ui)

    @key("ctrl+r", "Reindex", "Rebuild the name index", pace="instant", footer=True)
    def reindex(self) -> None:
        commands.submit(self.ui, [Command("reindex")])

    def _find(self) -> tuple[str, Found | str]:
        query = self._query
        try:
            return query, self.ui.ctx.index.find(query) if query else ""
        except Refusal as refusal:  # such as a glob that is half typed
            return query, str(refusal)

    def _show(self, answer: tuple[str, Found | str]) -> None:
        if self.ui.dialog is not self:
            return
        self._answered, found = answer
        self.menu.cursor = 0
        if isinstance(found, str):
            self.menu.items, self._remark = (), found
            return
        self.menu.items = found.hits
        self._remark = f"Showing {found.corrected}" if found.corrected else ""
        if not found.hits:
            self._remark = "Nothing found so far." if found.building else "Nothing found."
