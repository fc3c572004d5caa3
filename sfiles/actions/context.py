"""The one place that builds the parts and wires them together. It holds no logic.

Only what routes a tool call or a command takes the whole of it. An action names the parts it uses.
The parts are dataclasses with no `eq` or `repr`, as each generated method delays the first frame.
"""

from __future__ import annotations

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING

from sfiles.access.gate import Gate
from sfiles.actions.applying import Applier
from sfiles.actions.approved_runs import RunApplier
from sfiles.actions.attachments import Attachments
from sfiles.actions.auto import AutoSwitch
from sfiles.actions.briefing import Briefing
from sfiles.actions.config import Config
from sfiles.actions.connection import Connection
from sfiles.actions.handoffs import Handoffs
from sfiles.actions.memory import Memory
from sfiles.actions.model.submitting import Proposals
from sfiles.actions.news import NewsQueue
from sfiles.actions.refreshing import Refresher
from sfiles.actions.requests import Requests
from sfiles.actions.running import Launcher
from sfiles.actions.tool_groups import ToolGroups
from sfiles.base.events import Clock, Events
from sfiles.base.locations import DataFolder
from sfiles.base.settings import Settings
from sfiles.base.store import Store
from sfiles.changes.backups import Backups
from sfiles.changes.changelog import Changelog
from sfiles.changes.journal import Journal
from sfiles.changes.queue import Queue
from sfiles.changes.seen import Seen
from sfiles.changes.staging import Staging
from sfiles.checks.runner import Runner
from sfiles.index.names import NameIndex
from sfiles.privacy.fingerprints import Fingerprints
from sfiles.search.texts import TextIndex

if TYPE_CHECKING:
    from sfiles.actions.model.conversation import Conversation
    from sfiles.actions.model.plain_edits import Editor
    from sfiles.actions.model.understanding import Interpreter
    from sfiles.actions.model_watch import ModelWatch
    from sfiles.actions.outgoing import Outgoing


class Context:
    def __init__(self, data: DataFolder, store: Store, config: Config, clock: Clock) -> None:
        self.data = data
        self.store = store
        self.config = config
        self.clock = clock
        self.loop = asyncio.get_running_loop()
        # Tools have threads of their own, so that no pile of calls can starve a key or a run.
        self.tool_threads = ThreadPoolExecutor(16)
        # Held while a proposal is decided or files change, but not to look or to propose.
        self.lock = threading.RLock()
        self.filling = threading.Lock()
        self.refused: dict[str, str] = {}  # the last reason given, by the call's digest
        self.notices: list[str] = []  # from start-up, before anyone listened
        self.is_app = False  # false for a shell command that works on the stored state

        self.events = events = Events(clock)
        self.gate = gate = Gate(data)
        self.queue = queue = Queue(store, data, clock)
        self.staging = Staging(gate, queue)
        self.backups = Backups(data / "backups", store, clock)
        self.journal = Journal(store, self.backups)
        self.changelog = Changelog(data / "changes.md", store)
        self.runner = runner = Runner(data, store, events, lambda: config.settings, clock)
        self.index = index = NameIndex(data, gate, lambda: config.settings, events)
        self.texts = texts = TextIndex(data, gate, events)
        self.fingerprints = Fingerprints(data, store, clock)
        self.seen = Seen()

        self.connection = connection = Connection()
        self.requests = Requests(gate.rules, events)
        self.memory = Memory(gate)
        self.briefing = briefing = Briefing(self.memory, config, connection, clock)
        self.auto = auto = AutoSwitch(gate, store, events, clock)
        self.handoffs = Handoffs(gate, store, queue, runner, clock)
        self.news = NewsQueue(gate, store, queue, runner, self.handoffs, events)
        self.attachments = Attachments(gate, store, index, self.requests, config, clock)
        self.tool_groups = groups = ToolGroups(data, gate, config, connection, briefing, events)
        self.refresher = Refresher(
            config,
            gate,
            index,
            texts,
            groups,
            self.attachments,
            auto,
            self.requests,
            self.news,
            events,
        )
        self.launcher = Launcher(gate, queue, runner, auto, config, clock, self.loop)
        self.applier = Applier(
            self.lock,
            gate,
            store,
            queue,
            self.staging,
            self.journal,
            self.changelog,
            self.seen,
            index,
            self.news,
            groups,
            config,
            events,
        )
        runs = RunApplier(data, gate, self.launcher, self.applier)
        self.proposals = Proposals(
            gate, queue, self.staging, self.applier, runs, auto, self.memory, events
        )

    # The first frame need not wait for the modules of these.

    @cached_property
    def conversation(self) -> Conversation:
        from sfiles.actions.model.conversation import Conversation

        return Conversation(self.clock)

    @cached_property
    def outgoing(self) -> Outgoing:
        from sfiles.actions.outgoing import Outgoing

        return Outgoing(self.news, self.config)

    @cached_property
    def model_watch(self) -> ModelWatch:
        from sfiles.actions.model_watch import ModelWatch

        return ModelWatch(self.connection, self.config, self.tool_groups, self.events)

    @cached_property
    def interpreter(self) -> Interpreter:
        from sfiles.actions.model.understanding import Interpreter

        return Interpreter(self.gate, self.index, self.queue, self.attachments)

    @cached_property
    def editor(self) -> Editor:
        from sfiles.actions.model.plain_edits import Editor

        return Editor(self.gate, self.seen, self.proposals, self.texts)

    @property
    def settings(self) -> Settings:
        return self.config.settings
