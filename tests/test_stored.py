"""Each folder in `stored/` was made by a release, and must keep opening whole. Never edit one."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from sfiles.base.locations import DataFolder
from tests.rig import opened_desk, tree_of

MADE_IN = "/srv/example"


def unpacked(version, root):
    """The stored paths are absolute, so they are pointed at the copy."""
    shutil.copytree(Path(__file__).parent / "stored" / version, root, dirs_exist_ok=True)
    data, moved = DataFolder(root / "data"), (MADE_IN, root.as_posix())
    rules = data / "folders.toml"
    rules.write_text(rules.read_text(encoding="utf-8").replace(*moved), encoding="utf-8")
    with closing(sqlite3.connect(data / "state.db")) as db, db:
        columns = [(table, "record") for table in ("proposals", "news", "runs", "handoffs")]
        for table, column in [*columns, ("proposals", "summary"), ("facts", "value")]:
            db.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", moved)
    return data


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
