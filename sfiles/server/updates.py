"""After an update has changed the tools, tells the model once what they can now do."""

from sfiles.actions.context import Context
from sfiles.base.display import shortened
from sfiles.server.listing import listed
from sfiles.server.tools import TOOLS

_FACT = "known_tools"


def announce_changes(ctx: Context) -> None:
    """Compares the definitions themselves, so that no release can forget to say."""
    now = {name: [tool.description, *tool.arguments] for name, tool in TOOLS.items()}
    if (known := ctx.store.fact(_FACT)) == now:
        return
    changes = []
    for tool in (TOOLS[shown.name] for shown in listed(ctx.tool_groups.update()) if known):
        description, *arguments = known.get(tool.name, [""])
        if description != tool.description:
            changes.append(f"{tool.name}: {tool.description}")
        elif added := [name for name in tool.arguments if name not in arguments]:
            changes.append(f"{tool.name} now takes {', '.join(added)}.")
    with ctx.store.transaction():
        if changes:
            ctx.news.tell(shortened(f"sfiles was updated. {' '.join(changes)}", 240))
        ctx.store.set_fact(_FACT, now)
