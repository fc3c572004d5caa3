"""Questions for the user that one key answers. Asking never opens a dialog."""

from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from threading import RLock

from sfiles.access.rules import Access
from sfiles.base.display import show_path
from sfiles.base.events import Events

_MOST_FOLDERS = 8


@dataclass(frozen=True, eq=False)
class Request:
    """A `folder` to grant, or else a guarded tool call."""

    text: str
    folder: Path | None = None
    access: Access = "write"
    answer: Future[bool] = field(default_factory=Future)


class Requests:
    """The open ones, oldest first."""

    def __init__(self, events: Events) -> None:
        self._events = events
        self._lock = RLock()
        self._open: tuple[Request, ...] = ()

    def __iter__(self) -> Iterator[Request]:
        return iter(self._open)

    def __len__(self) -> int:
        return len(self._open)

    def __getitem__(self, place: int) -> Request:
        return self._open[place]

    def ask_for_folder(self, folder: Path, text: str = "", access: Access = "write") -> None:
        with self._lock:
            folders = [request for request in self._open if request.folder]
            if any((request.folder, request.access) == (folder, access) for request in folders):
                return
            if len(folders) >= _MOST_FOLDERS:
                self.withdraw(folders[0])
            self.ask(Request(text or f"The model asks for {show_path(folder)}", folder, access))

    def ask(self, request: Request) -> None:
        with self._lock:
            self._open += (request,)
        self._events.publish("folders", f"{request.text}.")

    def withdraw(self, request: Request) -> None:
        with self._lock:
            self._open = tuple(other for other in self._open if other is not request)
        self._events.publish("folders")
