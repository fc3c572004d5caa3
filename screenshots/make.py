"""`python -m screenshots.make` plays the demo in the real app, and saves what is on screen."""

import asyncio
import re
from pathlib import Path

from benchmarks.measure import scratch_home
from sfiles.actions import lifecycle
from sfiles.actions.user.settings import change_setting
from sfiles.base.locations import DataFolder
from sfiles.base.settings import Value
from sfiles.cli import hosting
from sfiles.cli.demo import project, script
from sfiles.tui.app import SfilesApp

# Name, size, the settings changed and the keys pressed before it is taken.
SHOTS: list[tuple[str, tuple[int, int], dict[str, Value], list[str]]] = [
    ("narrow", (80, 24), {}, ["escape"]),
    ("wide", (140, 42), {}, []),
    ("documents", (80, 30), {}, ["down"] * 5),
    ("light", (118, 37), {"app.theme": "sfiles-light", "app.side_by_side": True}, ["up"] * 3),
]


async def take(data: DataFolder, folder: Path) -> None:
    async with lifecycle.opened(data) as ctx:
        app = SfilesApp(ctx)
        async with app.run_test() as pilot, hosting.serving(ctx, 0):
            await script.propose(ctx, pause=0)
            await ctx.runner.wait(ctx.runner.runs()[0], 60)
            await script.call(ctx, "list_proposals", {})  # It hears how the run ended.
            for name, size, settings, keys in SHOTS:
                for setting in settings.items():
                    await asyncio.to_thread(change_setting, ctx, *setting)
                await pilot.resize_terminal(*size)
                await pilot.press(*keys)
                await pilot.pause(0.1)
                while app.work.tasks:
                    await asyncio.wait(app.work.tasks)
                await pilot.pause()
                svg = standalone(app.export_screenshot(simplify=True))
                (folder / f"{name}.svg").write_bytes(svg.encode("utf-8"))


def standalone(svg: str) -> str:
    """Without the fonts that Rich would fetch from the web, its link, or its random id."""
    svg = re.sub(r"\s*(@font-face \{.*?\}|<!--.*?-->)", "", svg, flags=re.DOTALL)
    svg = svg.replace(
        "Fira Code, monospace", "Fira Code, Cascadia Mono, Menlo, Consolas, monospace"
    )
    # Some viewers drop leading spaces and ignore textLength, so the font must fit the grid.
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    svg = svg.replace("font-size: 20px;", "font-size: 19.83px; font-variant-ligatures: none;")
    return re.sub(r"terminal-\d+", "terminal", svg)


def main(folder: Path = Path(__file__).parent) -> None:
    with scratch_home() as home:
        project.furnish(home, data := DataFolder.find())
        asyncio.run(take(data, folder))


if __name__ == "__main__":
    main()
