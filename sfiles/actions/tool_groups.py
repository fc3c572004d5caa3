"""Which of the optional tools are on offer."""

import json
from contextlib import suppress

from sfiles.access.gate import Checked
from sfiles.actions.context import Context
from sfiles.base.app_files import write_atomically
from sfiles.checks.projects import find_projects


def projects(ctx: Context) -> list[Checked]:
    return [project for root in ctx.gate.roots() for project in find_projects(ctx.gate, root)]


def update(ctx: Context) -> list[str]:
    """The groups of tools that are on. They are left in a file too, which the bridge watches."""
    settings = ctx.settings
    switches = {
        "project": settings.project_commands and bool(projects(ctx)),
        "reorganize": settings.reorganize,
        "shell": settings.shell,
    }
    groups = [group for group, is_on in switches.items() if is_on]
    file, content = ctx.data / "offered.json", json.dumps(groups).encode("utf-8")
    with suppress(OSError):
        if not file.exists() or file.read_bytes() != content:
            write_atomically(file, content)
            if ctx.connection.client:
                message = "The model's tools have changed. It may take a new chat to see them."
                ctx.events.publish("notice", message)
    return groups
