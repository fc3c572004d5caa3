"""Each folder in `stored/` was made by a release, and must keep opening whole. Never edit one."""

import asyncio
import itertools
import shutil
import sys
from pathlib import Path

import pytest

from sfiles.base.locations import DataFolder
from sfiles.base.store import Store
from sfiles.changes.queue import Queue
from tests.changes.crashing import PROCESSES, killing_at
from tests.rig import Clock, opened_desk, tree_of
from tests.stored.make import MADE_IN, relocate

WAITING = "edit edit edit edit new edit copy move delete folder form run"


def unpacked(version, root):
    shutil.copytree(Path(__file__).parent / "stored" / version, root, dirs_exist_ok=True)
    relocate(root / "data", MADE_IN, root.as_posix())
    return DataFolder(root / "data")


async def test_format_1(home):
    async with opened_desk(unpacked("1", home.parent)) as desk:
        status = await desk.status()
        assert [(f["access"], f["trusted"], f["note"]) for f in status["folders"]] == [
            ("write", True, "keep it short"),
            ("deny", False, ""),
        ]
        kinds = ["edit", "new", "copy", "move", "delete", "form"]
        assert [change["kind"] for change in status["applied"]] == kinds
        assert [(w["number"], w["stale"]) for w in status["waiting"]] == [(9, False), (10, False)]
        assert desk.ctx.settings.shell and "undone   #6" in await desk.do("history")
        assert "hello" in desk.ctx.runner.runs()[0].digest(100)
        assert "#11 was rejected: not needed" in await desk.call("list_proposals")
        assert "tidy up" in await desk.do("handoff")
        assert desk.ctx.store.rows("SELECT kind FROM fingerprints") == [("email address",)]

        await desk.do("autoapply off /files apply 9 10")
        assert b"caf\xe9 1\r\nII\r\n" in (home / "shop" / "a.txt").read_bytes()
        await desk.do("undo 1 2 3 4 5 7 9 10")
        files = tree_of(home / "shop")
        assert sorted(files) == (
            "a.txt form.pdf gone.txt old old/b.txt package.json private private/p.txt".split()  # noqa: SIM905
        )
        assert files["a.txt"].startswith(b"caf\xe9 one\r\ntwo\r\n") and files["gone.txt"] == b"gone"
        assert await desk.propose("propose_new_file", path="next.txt", content="x") == 12


@pytest.mark.parametrize(("version", "later"), [("1-waiting", ""), ("2", "edit edit edit new")])
async def test_every_kind_that_waits_can_be_applied_and_undone(home, version, later):
    data, shop = unpacked(version, home.parent), home / "shop"
    async with opened_desk(data) as desk:
        assert desk.ctx.notices == ["Work on #11 was cut off and has been taken back."]
        before, waiting = tree_of(shop), (await desk.status())["waiting"]
        assert [change["kind"] for change in waiting] == f"{WAITING} {later}".split()
        assert not any(change["stale"] for change in waiting)
        assert "+deux" in await desk.do("pending")
        assert "builds on" in await desk.cannot("apply 6")
        await desk.do("apply all")
        files = tree_of(shop)
        assert files["a.txt"] == b"caf\xe9 au lait\r\n1\r\ndeux\r\nor or\r\n"
        assert files["new/long.txt"].decode() == "1st\n" + "é\n" * 900
        assert {"copy/c.txt", "far/tree/deep/d.txt", "empty", "form-filled.pdf"} <= files.keys()
        assert "junk" not in files
        await desk.do("undo 4-14 16-19" if later else "undo 4-14")
        assert tree_of(shop) == before
        await desk.do("undo 1-3")
        assert {"gone.txt", "old/b.txt"} <= tree_of(shop).keys()
        assert b"one" in (shop / "a.txt").read_bytes()


def migrate(root, step):
    data = DataFolder(root / "data")
    with killing_at(step):
        Queue(Store(data / "state.db"), data, Clock())


def test_the_migration_survives_a_kill(home):
    async def opened(data):
        async with opened_desk(data) as desk:
            return [desk.ctx.queue.get(number) for number in range(1, 16)]

    root, found = home.parent / "copy", []
    for step in itertools.count(0, 11 if sys.platform == "win32" else 3):
        shutil.rmtree(root, ignore_errors=True)
        data = unpacked("1-waiting", root)
        process = PROCESSES.Process(target=migrate, args=(root, step))
        process.start()
        process.join()
        assert process.exitcode in (0, 9, -9)
        found.append(asyncio.run(opened(data)))
        if process.exitcode == 0:
            break
    assert len(found) > 3 and all(proposals == found[-1] for proposals in found)
