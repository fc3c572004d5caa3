"""Where grants, commits, auto-apply and the plain tools meet."""

import os
import subprocess

import pytest

from tests.needs import need
from tests.rig import tree_of, write


async def test_a_rename_over_two_grants_is_applied_and_undone(desk, shop, home):
    files = [write(shop / "a.txt", "Acme\n"), write(home / "notes/b.md", "Acme\n")]
    await desk.do("memory notes on")
    await desk.call("rename_everywhere", old_name="Acme", new_name="Apex")
    assert [file.read_bytes() for file in files] == [b"Acme\n"] * 2
    await desk.do("apply 1")
    assert [file.read_bytes() for file in files] == [b"Apex\n"] * 2
    await desk.do("undo 1")
    assert [file.read_bytes() for file in files] == [b"Acme\n"] * 2


async def test_each_grant_of_a_rename_commits_by_its_own_rule(desk, home):
    need("git")

    def git(name, *words):
        author = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        return subprocess.check_output(["git", *author, *words], cwd=home / name)

    for name in "abc":
        write(home / name / "x.txt", "Acme\n")
        for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
            git(name, *words)
        await desk.do(f"grant {name} write")
    for name in "bc":
        await desk.do(f"commits {name} on")
    await desk.call("rename_everywhere", old_name="Acme", new_name="Apex")
    await desk.do("apply 1")
    assert [int(git(name, "rev-list", "--count", "HEAD")) for name in "abc"] == [1, 2, 2]


@pytest.mark.parametrize(
    ("tool", "sent"),
    [
        ("propose_cells", {"path": "in.csv", "cells": "B2: 5"}),
        ("rename_everywhere", {"old_name": "tea", "new_name": "jam"}),
    ],
)
async def test_a_hard_link_is_warned_of_and_waits(desk, shop, home, tool, sent):
    outside = write(home / "out.csv", "item,price\ntea,2\n")
    os.link(outside, shop / "in.csv")
    await desk.do("autoapply shop")
    assert "hard links" in await desk.call(tool, **sent)
    assert outside.read_bytes() == b"item,price\ntea,2\n"


async def test_cells_follow_the_rules_on_reading(desk, shop):
    file = write(shop / "a.csv", "item,price\ntea,2\n")
    desk.set("read_before_edit", True)
    assert "tea,2" in await desk.refused("propose_cells", path="a.csv", cells="B2: 5")
    write(file, "item,price\njam,9\ntea,2\n")
    assert "changed since" in await desk.call("propose_cells", path="a.csv", cells="B2: 5")


async def test_deleting_a_file_of_the_same_name_is_warned_of(desk, shop):
    desk.set("tools.reorganize", True)
    for folder in "ab":
        write(shop / folder / "x.txt", folder)
    assert "Warning" not in await desk.call("propose_delete", path="a/x.txt")
    await desk.do("apply 1")
    assert "Warning" in await desk.call("propose_delete", path="a/x.txt")


async def test_a_phrase_that_ends_in_a_files_name_renames_no_file(desk, shop):
    desk.set("tools.reorganize", True)
    write(shop / "old.py", "")
    write(shop / "a.txt", "run old.py\n")
    await desk.call("rename_everywhere", old_name="run old.py", new_name="run new.py")
    await desk.do("apply 1")
    assert tree_of(shop) == {"old.py": b"", "a.txt": b"run new.py\n"}


async def test_the_same_call_with_a_reason_that_names_another_place_is_no_repeat(desk, shop):
    file = write(shop / "a.toml", "[web]\nport = 1\n[cache]\nport = 1\n")
    for why in ("web port", "for the web", "cache port", "the cache"):
        await desk.call("set_value", file="a.toml", name="port", value="2", why=why)
    assert len(desk.ctx.queue.waiting) == 2
    await desk.do("apply 1 2")
    assert file.read_bytes() == b"[web]\nport = 2\n[cache]\nport = 2\n"


async def test_a_mixed_task_is_undone_whole_but_never_inside_a_closed_folder(desk, shop, home):
    desk.set("tools.reorganize", True)
    write(shop / "in/a.txt", "Acme\r\nport = 1\r\n")
    write(shop / "in/b.csv", "name,n\nAcme,1\n")
    write(other := home / "other" / "c.txt", "Acme\n".encode("utf-16"))
    await desk.do("grant other write")
    before = tree_of(home)
    for tool, sent in (
        ("rename_everywhere", {"old_name": "Acme", "new_name": "Apex"}),
        ("set_value", {"file": "b.csv", "name": "B2", "value": "2"}),
        ("set_value", {"file": "a.txt", "name": "port", "value": "2"}),
        ("propose_move", {"source": str(shop / "in"), "destination": str(home / "other/moved")}),
    ):
        await desk.call(tool, why="Tidy all", **sent)
    await desk.do("apply task 1")
    assert (after := tree_of(home))["other/moved/b.csv"] == b"name,n\nApex,2\n"
    await desk.do("grant other/moved deny")
    await desk.cannot("undo task 1")
    assert tree_of(home) == after and other.read_text(encoding="utf-16") == "Apex\n"
    await desk.do("revoke other/moved")
    await desk.do("undo task 1")
    assert tree_of(home) == before
