"""Keeps the state in step with `config.toml` and `folders.toml`, which are edited by hand."""

from dataclasses import dataclass

from sfiles.access.gate import Gate
from sfiles.actions.attachments import Attachments
from sfiles.actions.auto import AutoSwitch
from sfiles.actions.config import Config
from sfiles.actions.news import NewsQueue
from sfiles.actions.requests import Requests
from sfiles.actions.tool_groups import ToolGroups
from sfiles.base.display import show_path
from sfiles.base.events import Events
from sfiles.base.refusal import Refusal
from sfiles.index.names import NameIndex
from sfiles.search.texts import TextIndex


@dataclass(eq=False, repr=False)
class Refresher:
    config: Config
    gate: Gate
    index: NameIndex
    texts: TextIndex
    tool_groups: ToolGroups
    attachments: Attachments
    auto: AutoSwitch
    requests: Requests
    news: NewsQueue
    events: Events

    def refresh(self) -> None:
        try:
            is_edited = self.config.reload()
        except Refusal as refusal:
            is_edited = False
            self.events.publish("notice", f"{refusal} The earlier settings stay in force.")
        if is_edited:
            self.gate.attachments_folder = self.attachments.folder()
            self.rescope()
            self.events.publish("settings")
        if self.gate.rules.refresh():
            self.rescope()
            self.events.publish("folders", self.gate.rules.fault)
        self.auto.current()  # which ends one that is over

    def rescope(self) -> None:
        for folder in self.requests.end_decided():
            if self.gate.passes(folder):
                self.news.tell(f"{show_path(folder)} is now granted.", is_cue=True)
        self.index.rescope()
        self.texts.rescope()
        self.tool_groups.update()
