"""Keeps what the model is offered in step with the grants and settings: tools and prompt."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from sfiles.access.gate import Checked, Gate
from sfiles.actions.briefing import Briefing
from sfiles.actions.config import Config
from sfiles.actions.connection import Connection
from sfiles.base.app_files import write_atomically
from sfiles.base.events import Events
from sfiles.base.locations import DataFolder
from sfiles.base.offer import Offer, read_offer
from sfiles.lmstudio import preset, sizing
from sfiles.lmstudio.prompt import named_folders


def granted_projects(gate: Gate) -> list[Checked]:
    from sfiles.checks.projects import find_projects

    return [project for root in gate.roots() for project in find_projects(gate, root)]


@dataclass(eq=False, repr=False)
class ToolGroups:
    data: DataFolder
    gate: Gate
    config: Config
    connection: Connection
    briefing: Briefing
    events: Events
    on_change: list[Callable[[], object]] = field(default_factory=list)  # called on any thread

    def prompt(self) -> str:
        return self.briefing.prompt()

    def update_preset(self) -> None:
        preset.keep_current(self.data, self.prompt)

    def update(self) -> Offer:
        settings = self.config.settings
        switches = {
            "project": settings.project_commands and bool(granted_projects(self.gate)),
            "reorganize": settings.reorganize,
            "shell": settings.shell,
            "javascript": settings.javascript,
            "media": settings.media,
            "memory": any(rule.memory for rule in self.gate.rules.granted),
        }
        offer = Offer(
            groups=tuple(group for group, is_on in switches.items() if is_on),
            folders=named_folders(self.gate.rules.granted),
            lists_all=settings.tool_list == "all",
            is_small=sizing.is_small(self.connection.model),
        )
        self.update_preset()
        with suppress(OSError):
            if (earlier := read_offer(self.data / "offered.json")) != offer:
                write_atomically(self.data / "offered.json", offer.as_json())
                self._announce(earlier, offer)
        return offer

    def _announce(self, earlier: Offer | None, offer: Offer) -> None:
        for tell in self.on_change:
            tell()
        if self.connection.client and earlier and earlier._replace(folders=offer.folders) != offer:
            message = "The model's tools have changed. It may take a new chat to see them."
            self.events.publish("notice", message)
