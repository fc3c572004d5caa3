"""`python tests/stored/make.py FOLDER` makes a sample with the sfiles that is on PYTHONPATH.

It has history, a waiting change of every kind, and an apply that was cut off.
"""

import asyncio
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from unittest import mock

from sfiles.base.locations import DataFolder
from sfiles.base.store import MIGRATIONS
from tests.forms.making import sample_form
from tests.rig import opened_desk, write

MADE_IN = "/srv/example"


class CutOff(BaseException):
    pass


async def fill(root):
    shop = root / "home" / "shop"
    file = write(shop / "a.txt", b"caf\xe9 au lait\r\none\r\ntwo\r\nand and\r\n")
    for name in ("old/b.txt", "gone.txt", "src/c.txt", "tree/deep/d.txt", "junk/e.txt"):
        write(shop / name, f"total of {name}\n")
    write(shop / "form.pdf", sample_form())
    async with opened_desk(DataFolder(root / "data")) as desk:
        await desk.do(f"grant {shop}")
        desk.set("tools.reorganize", True)
        desk.set("tools.shell", True)
        await desk.edit(file, "one", "1")
        await desk.call("propose_move", source="old", destination="moved")
        await desk.call("propose_delete", path="gone.txt")
        await desk.do("apply task 1" if len(MIGRATIONS) > 1 else "apply all")
        for old, new in (("two", "II"), ("II", "zwei"), ("zwei", "deux")):
            await desk.edit(file, old, new)
        await desk.edit(file, "and", "or", replace_all=True)
        await desk.call("propose_new_file", path="new/long.txt", content="first\n" + "é\n" * 900)
        await desk.call("propose_edit", path="new/long.txt", old_text="first", new_text="1st")
        await desk.call("copy_files", source="src", destination="copy")
        move = await desk.propose("propose_move", source="tree", destination="far/tree")
        await desk.call("propose_delete", path="junk")
        await desk.call("propose_folder", path="empty")
        await desk.call("fill_form", path="form.pdf", answers="1: Ann")
        await desk.call("run_command", command="echo hello")
        if len(MIGRATIONS) > 1:
            await fill_with_later_kinds(desk, shop)
        with mock.patch("sfiles.changes.disk.sync_folder", side_effect=CutOff), suppress(CutOff):
            await desk.do(f"apply {move}")


async def fill_with_later_kinds(desk, shop):
    from sfiles.documents.writing.new_word import from_markdown
    from sfiles.documents.writing.new_workbook import from_csv

    write(shop / "letter.docx", from_markdown("Dear Ann"))
    write(shop / "costs.xlsx", from_csv("item,cost\ntea,3\n")[0])
    for name in ("x.py", "y.py"):
        write(shop / "code" / name, "total = 1\n")
    rename = {"old_text": "total", "new_text": "amount", "replace_all": True}
    await desk.call("propose_edit", path="code", why="Rename", **rename)
    await desk.edit(shop / "letter.docx", "Ann", "Bo", why="Rename")
    await desk.call("propose_cells", path="costs.xlsx", cells="B2: 4")
    await desk.call("propose_new_file", path="note.docx", content="Hello")


def relocate(data, old, new):
    """The stored paths are absolute."""
    for file in (data / "folders.toml", data / "changes.md"):
        file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))
    with closing(sqlite3.connect(data / "state.db", isolation_level=None)) as db:
        tables = ("proposals", "intents", "news", "runs", "handoffs")
        columns = [(table, "record") for table in tables]
        for table, column in [*columns, ("proposals", "summary"), ("facts", "value")]:
            db.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (old, new))
        db.execute("VACUUM")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(os.path.realpath(scratch))
        os.environ["HOME"] = str(root / "home")
        asyncio.run(fill(root))
        relocate(root / "data", str(root), MADE_IN)
        shutil.copytree(root, sys.argv[1], ignore=shutil.ignore_patterns("*.lock", "names"))
