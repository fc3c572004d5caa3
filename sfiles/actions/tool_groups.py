"""Which of the optional tools are on offer."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.actions.config import Config
from sfiles.actions.connection import Connection
from sfiles.base.app_files import write_atomically
from sfiles.base.events import Events
from sfiles.checks.projects import find_projects


def granted_projects(gate: Gate) -> list[Checked]:
    return [project for root in gate.roots() for project in find_projects(gate, root)]


@dataclass(frozen=True)
class ToolGroups:
    file: Path
    gate: Gate
    config: Config
    connection: Connection
    events: Events

    def update(self) -> list[str]:
        """The groups that are on. They are left in a file too, which the bridge watches."""
        settings = self.config.settings
        switches = {
            "project": settings.project_commands and bool(granted_projects(self.gate)),
            "reorganize": settings.reorganize,
            "shell": settings.shell,
        }
        groups = [group for group, is_on in switches.items() if is_on]
        content = json.dumps(groups).encode("utf-8")
        with suppress(OSError):
            if not self.file.exists() or self.file.read_bytes() != content:
                write_atomically(self.file, content)
                if self.connection.client:
                    message = "The model's tools have changed. It may take a new chat to see them."
                    self.events.publish("notice", message)
        return groups
