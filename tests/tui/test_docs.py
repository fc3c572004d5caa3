"""docs/keys.md lists exactly the declared keys and commands. A failure prints the right table."""

from pathlib import Path

import pytest

from sfiles.actions.user.grammar import USAGE
from sfiles.tui.dialogs.finder import Finder
from sfiles.tui.dialogs.help import key_table
from sfiles.tui.dialogs.system_prompt import SystemPrompt
from sfiles.tui.keys import keys_of
from sfiles.tui.panes.activity import Activity
from sfiles.tui.panes.checks import Checks
from sfiles.tui.panes.folders import Folders
from sfiles.tui.panes.history import History
from sfiles.tui.panes.waiting import Waiting
from sfiles.tui.shortcuts import Shortcuts

PANES = [Waiting, Checks, Folders, Activity, History]
DOC = Path(__file__).parents[2] / "docs" / "keys.md"


def table(heading, rows):
    lines = [f"| `{escaped(name)}` | {meaning} |" for name, meaning in rows]
    return "\n".join([f"| {heading} | What it does |", "|---|---|", *lines, ""])


def escaped(name):
    return name.replace("|", r"\|")


OWNERS = [Shortcuts, *PANES, Finder, SystemPrompt]
TABLES = {owner.__name__: table("Key", key_table(owner)) for owner in OWNERS}
TABLES["commands"] = table("Command", USAGE.values())


@pytest.mark.parametrize("name", TABLES)
def test_the_manual_has_the_table(name):
    assert f"{TABLES[name]}\n" in DOC.read_text("utf-8"), f"\n{TABLES[name]}"


@pytest.mark.parametrize("pane", PANES)
def test_no_key_hides_another_but_historys_undo(pane):
    names = [name for key in keys_of(pane) + keys_of(Shortcuts) for name in key.names]
    assert {name for name in names if names.count(name) > 1} == (
        {"u"} if pane is History else set()
    )
