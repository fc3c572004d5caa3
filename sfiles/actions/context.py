"""Everything that the use cases work on. It holds no logic."""

import asyncio
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.access.rules import Access
from sfiles.base.events import Clock, Events
from sfiles.base.locations import DataFolder
from sfiles.base.settings import Settings
from sfiles.base.store import Store
from sfiles.changes.autoapply import AutoApply
from sfiles.changes.backups import Backups
from sfiles.changes.changelog import Changelog
from sfiles.changes.journal import Journal
from sfiles.changes.preview import Previews
from sfiles.changes.queue import Queue
from sfiles.changes.seen import Seen
from sfiles.checks.runner import Runner
from sfiles.index.names import NameIndex
from sfiles.privacy.fingerprints import Fingerprints


@dataclass(frozen=True, eq=False)
class Request:
    """A question that one key answers: a `folder` to grant, or else a guarded tool call."""

    text: str
    folder: Path | None = None
    access: Access = "write"
    answer: Future[bool] = field(default_factory=Future)


@dataclass
class Connection:
    """The server, and the model as far as it can be seen from here."""

    url: str = ""
    fault: str = ""
    client: str = ""
    last_call: float | None = None
    waiting_calls: int = 0
    calls_since_handoff: int = 0


class Context:
    def __init__(self, data: DataFolder, store: Store, settings: Settings, clock: Clock) -> None:
        self.data = data
        self.store = store
        self.settings = settings
        self.clock = clock
        self.loop = asyncio.get_running_loop()
        # Tools have threads of their own, so that no pile of calls can starve a key or a run.
        self.tool_threads = ThreadPoolExecutor(16)
        # Held while proposals or files change. Whoever only looks does not take it.
        self.lock = threading.RLock()
        self.telling = threading.Lock()
        self.filling = threading.Lock()
        self.events = Events(clock)
        self.gate = Gate(data)
        self.queue = Queue(store, data / "last-number", clock)
        self.previews = Previews(self.gate, self.queue)
        self.backups = Backups(data / "backups", store, clock)
        self.journal = Journal(store, self.backups)
        self.changelog = Changelog(data / "changes.md", store)
        self.runner = Runner(data, store, self.events, lambda: self.settings, clock)
        self.index = NameIndex(data, self.gate, lambda: self.settings, self.events)
        self.fingerprints = Fingerprints(data, store, clock)
        self.seen = Seen()
        self.connection = Connection()
        self.auto: AutoApply | None = None
        self.requests: tuple[Request, ...] = ()
        self.refused: dict[str, str] = {}  # the last reason given, by the call's digest
        self.notices: list[str] = []  # from start-up, before anyone listened
        self.settings_signature: object = None
        self.is_app = False  # false for a shell command that works on the stored state
