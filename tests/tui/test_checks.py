import asyncio
import sys

import pytest

from sfiles.cli import hosting
from sfiles.cli.demo import project, script
from tests.checks import projects
from tests.rig import write

SLOW = r"""
for number in range(100):
    print("row", number)
print("\033[31mred [/] text\033[0m\033]0;title\007")
print("10%\r50%", flush=True)
{cue}
print("later", flush=True)
{cue}
"""


@pytest.fixture
async def slow(desk, screen, shop, cue):
    """A run that was approved by key, and twice waits for its cue."""
    desk.set("tools.shell", True)
    write(shop / "slow.py", SLOW.format(cue=cue.code))
    await desk.propose("run_command", command=f'"{sys.executable}" slow.py')
    await screen.see("cannot be undone")
    await screen.press("a", "a")
    assert not desk.ctx.runner.runs()
    await screen.press("y", "2", "escape")
    await screen.see("50%")


async def test_output_is_live_and_coloured_and_pauses_on_scrolling_up(screen, cue, slow):
    assert "10%" not in screen.text and "title" not in screen.text and "following" in screen.text
    assert screen.style_of("red [/] text").color != screen.style_of("row 99").color
    await screen.press("pageup")
    top = screen.text.split("\n")[6]
    (await cue.reached()).close()
    await screen.until(lambda: "later" in screen.app.checks.live_line().plain)
    assert "paused" in screen.text and screen.text.split("\n")[6] == top
    await screen.press("end")
    assert "│ later" in screen.text
    await screen.press("ctrl+f")
    await screen.type("ROW 2\n")
    await screen.press("]")
    assert "Match 2 of 11" in screen.text and "row 20" in screen.text


async def test_a_run_is_stopped_run_again_and_then_outdated(desk, screen, shop, slow):
    await screen.press("x")
    assert "stopped" in screen.line_with("▸")
    write(shop / "slow.py", "print('quick')")
    await screen.press("s", "enter")
    assert len(desk.ctx.runner.runs()) == 1
    await screen.press("y")
    await screen.see("passed (exit status 0)")
    assert "code changed" not in screen.text
    await desk.propose("propose_new_file", path=str(shop / "new.py"), content="x = 1\n")
    await desk.do("apply 2")
    await screen.see("passed, code changed since")


async def test_the_demo_brings_every_pane_alive(desk, screen, home, data):
    await asyncio.to_thread(project.furnish, home, data)
    async with hosting.serving(desk.ctx, 0):
        await script.propose(desk.ctx, pause=0)
        waiting = [change["kind"] for change in (await desk.status())["waiting"]]
        assert waiting == ["edit", "edit", "new", "run", "edit", "edit", "move", "form"]
        for key, text in {
            "2": "3 passed, 2 failed",
            "3": "Search ready",
            "4": "~/Documents/tax is not granted",
            "5": "A small shop",
            "h": "Goal: Make the cart count",
        }.items():
            await screen.press(key)
            await screen.see(text)
        assert "hit a bug" not in str(screen.app.activity.menu.items)


@pytest.mark.parametrize(
    ("build", "program", "shown"),
    [
        (projects.npm_project, projects.NOT_UTF8, "café €5"),
        (projects.make_project, projects.flooding(30_000), "the last thing went wrong"),
        (projects.pytest_project, projects.PASSING, "1 passed"),
        (projects.make_project, projects.FORKING, "started"),
    ],
    ids=["not UTF-8", "flooding", "passing", "forking"],
)
async def test_a_projects_own_check_is_started_by_hand(desk, screen, shop, build, program, shown):
    build(shop, program)
    await screen.press("2")
    await screen.see("▸· shop: ")
    await screen.press("s", "y")
    await screen.until(desk.ctx.runner.runs)
    if program == projects.FORKING:
        await screen.until(lambda: (shop / "family.pid").exists() and "│ started" in screen.text)
        await screen.press("x")
    assert await desk.ctx.runner.wait(desk.ctx.runner.runs()[0], 60)
    if program == projects.FORKING:
        assert not projects.survivors(shop)
    await screen.see(shown)


FAILING = """
import unittest
class Cart(unittest.TestCase):
    def test_tax(self):
        self.assertEqual(1, 2)
    def test_total(self):
        self.fail("left " + "wide " * 15 + "right")
"""


async def test_a_pass_hides_no_failure_and_the_failed_run_again_by_key(desk, screen, shop):
    desk.set("tools.shell", True)
    write(shop / "test_cart.py", FAILING)
    for number, words in enumerate(("-m unittest", "-c pass"), 1):
        await desk.propose("run_command", command=f'"{sys.executable}" {words}')
        await desk.do(f"apply {number}")
        await screen.until(lambda n=number: len(desk.ctx.runner.runs()) == n)
        await desk.ctx.runner.wait(desk.ctx.runner.runs()[0], 60)
    await screen.press("2")
    assert "Checks ✗1" in screen.text and "passed" in screen.line_with("▸✓")
    screen.app.checks.menu.select((shop, desk.ctx.runner.runs()[1].command.name))
    await screen.press("escape", "]", "]")
    assert "Failure 2 of 2" in screen.text and "2 failed" in screen.line_with("▸✗")
    await screen.press("ctrl+f")
    await screen.type("AssertionError: left\n")
    assert "right" not in screen.line_with("▸AssertionError: left")
    await screen.press(">")
    assert any("│▸" in line and "wide right" in line for line in screen.text.split("\n"))
    await screen.press("r", "y")
    await screen.until(lambda: len(desk.ctx.runner.runs()) == 3)
    assert "unittest" in desk.ctx.runner.runs()[0].command.shown
