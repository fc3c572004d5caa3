"""What the panes and the dialogs share: the state as last read, the page, and ways to speak."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from rich.text import Text

from sfiles.actions import views
from sfiles.actions.connection import Connection
from sfiles.actions.context import Context
from sfiles.base.display import show_path
from sfiles.index.names import Progress
from sfiles.search.texts import TextProgress
from sfiles.tui.drawing.popup import Contents, Popup
from sfiles.tui.drawing.text import styled
from sfiles.tui.drawing.widgets import Pager
from sfiles.tui.work import Feed, Work

T = TypeVar("T")
NOT_READ_YET = views.View((), (), (), "", (), None, None, None, Connection(), False)


class Message(NamedTuple):
    line: Text
    until: float


class Host(Protocol):
    """The little that only the whole app can do."""

    @property
    def theme_names(self) -> list[str]: ...

    def show_theme(self, name: str) -> None: ...

    def exit(self) -> None: ...

    def draw(self) -> None: ...

    def show(self, before: views.View) -> None:
        """The view has been read anew."""

    def log_refusal(self, text: str) -> None: ...

    def note_shift(self, target: str) -> None:
        """Something has put a new `target` of a key in an old one's place."""

    def lend_terminal(self) -> AbstractContextManager[None]: ...


class Ui:
    def __init__(self, ctx: Context, host: Host) -> None:
        self.ctx = ctx
        self.host = host
        self.first_frame = asyncio.Event()
        self.view = NOT_READ_YET
        self.index = Progress("off")
        self.texts = TextProgress()
        self.messages: list[Message] = []
        self.dialog: Contents | None = None
        self.pager = Pager("page")
        self.work = Work(self.refuse, host.draw)
        self.overview = Feed(self.work, self.read, self.show)
        self.indexing = Feed(self.work, self._read_progress, self._show_progress)
        self.signatures: list[object] = []
        self._turn = asyncio.Lock()

    @property
    def is_acting(self) -> bool:
        return self._turn.locked()

    @cached_property
    def popup(self) -> Popup:
        return Popup()

    def read(self) -> tuple[list[object], views.View, Progress]:
        return views.file_signatures(self.ctx), views.view(self.ctx), self.ctx.index.progress()

    def show(self, read: tuple[list[object], views.View, Progress]) -> None:
        before = self.view
        self.signatures, self.view, self.index = read
        self.host.show(before)

    def act(
        self, action: Callable[..., T], *arguments: Any, then: Callable[[T], object] | None = None
    ) -> None:
        """Calls `action(ctx, *arguments)` after all earlier ones. By default, says its sentence."""

        async def run() -> None:
            async with self._turn:
                try:
                    result = await asyncio.to_thread(action, self.ctx, *arguments)
                finally:
                    await self.overview.fresh()
            if then:
                then(result)
            else:
                self.say(str(result), "good")

        self.work.spawn(run)

    def open(self, dialog: Contents | None) -> None:
        self.dialog = dialog
        if dialog:
            self.messages.clear()
        self.popup.take(dialog)

    def say(self, text: str, style: str, *, keep: bool = False) -> None:
        """For as long as it takes to read. With `keep`, beside what was said before."""
        message = Message(styled((text, style)), time.monotonic() + 4 + min(len(text), 400) / 15)
        earlier = [other for other in self.messages if keep and other.line != message.line]
        self.messages = [*earlier[-2:], message]

    def refuse(self, text: str, *, keep: bool = False) -> None:
        self.say(text, "bad", keep=keep)
        self.host.log_refusal(text)

    def short_path(self, path: Path) -> str:
        """From the name of the granted folder that holds it."""
        roots = (folder.rule.path for folder in self.view.folders)
        root = next((root for root in roots if path.is_relative_to(root)), None)
        return path.relative_to(root.parent).as_posix() if root else show_path(path)

    def _read_progress(self) -> tuple[Progress, TextProgress]:
        return self.ctx.index.progress(), self.ctx.texts.progress()

    def _show_progress(self, progress: tuple[Progress, TextProgress]) -> None:
        self.index, self.texts = progress
