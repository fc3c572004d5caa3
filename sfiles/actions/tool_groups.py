"""Keeps what the model is offered in step with the grants and settings: tools and prompt."""

from contextlib import suppress
from dataclasses import dataclass

from sfiles.access.gate import Checked, Gate
from sfiles.actions.config import Config
from sfiles.actions.connection import Connection
from sfiles.base.app_files import write_atomically
from sfiles.base.events import Events
from sfiles.base.locations import DataFolder
from sfiles.base.offer import Offer, read_offer
from sfiles.checks.projects import find_projects
from sfiles.lmstudio import preset, sizing
from sfiles.lmstudio.prompt import named_folders, system_prompt


def granted_projects(gate: Gate) -> list[Checked]:
    return [project for root in gate.roots() for project in find_projects(gate, root)]


@dataclass(frozen=True)
class ToolGroups:
    data: DataFolder
    gate: Gate
    config: Config
    connection: Connection
    events: Events

    def prompt(self) -> str:
        return system_prompt(self.gate.rules.granted, self.config.settings.instructions)

    def update(self) -> Offer:
        settings = self.config.settings
        switches = {
            "project": settings.project_commands and bool(granted_projects(self.gate)),
            "reorganize": settings.reorganize,
            "shell": settings.shell,
        }
        offer = Offer(
            groups=tuple(group for group, is_on in switches.items() if is_on),
            folders=named_folders(self.gate.rules.granted),
            lists_all=settings.tool_list == "all",
            is_small=sizing.is_small(self.connection.model),
        )
        preset.keep_current(self.data, self.prompt())
        with suppress(OSError):
            if (earlier := read_offer(self.data / "offered.json")) != offer:
                write_atomically(self.data / "offered.json", offer.as_json())
                if self.connection.client and earlier and earlier.groups != offer.groups:
                    message = "The model's tools have changed. It may take a new chat to see them."
                    self.events.publish("notice", message)
        return offer
