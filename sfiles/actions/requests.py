"""Questions for the user that one key answers. Asking never opens a dialog."""

from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from threading import RLock
from typing import get_args

from sfiles.access.rules import Access, Rules
from sfiles.base.display import show_path
from sfiles.base.events import Events

_MOST_FOLDERS = 8
Decision = tuple[Path, Access] | None  # the rule that governs a folder, as far as access goes


@dataclass(frozen=True, eq=False)
class Request:
    """A `folder` to grant, or else a guarded tool call."""

    text: str
    folder: Path | None = None
    access: Access = "write"
    answer: Future[bool] = field(default_factory=Future)
    asked_under: Decision = None


class Requests:
    """The open ones, oldest first."""

    def __init__(self, rules: Rules, events: Events) -> None:
        self._rules = rules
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
            text = text or f"The model asks for {show_path(folder)}"
            self.ask(Request(text, folder, access, asked_under=self._decision(folder)))

    def ask(self, request: Request) -> None:
        with self._lock:
            self._open += (request,)
        self._events.publish("folders", f"{request.text}.")

    def withdraw(self, request: Request) -> None:
        with self._lock:
            self._open = tuple(other for other in self._open if other is not request)
        self._events.publish("folders")

    def end_decided(self) -> list[Path]:
        """Withdraws those whose folder the user has decided on since, and returns the folders."""
        ended = []
        for request in self._open:
            if request.folder and self._is_decided(request, request.folder):
                self.withdraw(request)
                ended.append(request.folder)
        return ended

    def _is_decided(self, request: Request, folder: Path) -> bool:
        if (now := self._decision(folder)) == request.asked_under:
            return False
        # A request to narrow an inner folder is not answered by opening the one around it.
        strictness = get_args(Access).index
        return not now or now[0] == folder or strictness(now[1]) >= strictness(request.access)

    def _decision(self, folder: Path) -> Decision:
        rule = self._rules.governing(folder)
        return (rule.path, rule.access) if rule else None
