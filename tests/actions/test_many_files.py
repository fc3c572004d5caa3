"""One call for many files: replacing a word everywhere, and moving by glob."""

import pytest

from sfiles.actions.user import amending
from sfiles.documents.writing.new_word import from_markdown
from tests.rig import tree_of, write

RENAME = {"old_text": "total", "new_text": "amount", "replace_all": True}


async def test_a_word_is_replaced_in_each_file_in_its_own_encoding(desk, shop):
    texts = {
        "a.py": ("total = subtotal + totals\nprint(total)\n", "utf-8"),
        "deep/b.txt": ("Le café coûte très cher, voilà le total\r\n", "cp1252"),
        "deep/c.txt": ("größe total\r\n", "utf-16"),
    }
    for name, (text, encoding) in texts.items():
        write(shop / name, text.encode(encoding))
    for name in (".env", "build/out.py", "private/p.txt", "fixed/f.txt", "node_modules/x.js"):
        write(shop / name, "total\n")
    write(shop / ".gitignore", "build/\n")
    write(shop / "data.bin", b"\0\1\2 total \xff\0\0")
    write(shop / "letter.docx", from_markdown("total"))
    await desk.do(f"grant {shop / 'private'} deny /files grant {shop / 'fixed'} read")
    before = tree_of(shop)

    reply = await desk.call("propose_edit", path="shop", **RENAME)
    assert "4 places in 3 files" in reply and "f.txt" in reply and "letter.docx" in reply
    assert ".env" not in reply and "p.txt" not in reply
    assert (await desk.status())["waiting"][0]["paths"] == [str(shop / name) for name in texts]
    await desk.do("apply")
    assert tree_of(shop) == before | {
        "a.py": b"amount = subtotal + totals\nprint(amount)\n",
        "deep/b.txt": "Le café coûte très cher, voilà le amount\r\n".encode("cp1252"),
        "deep/c.txt": "größe amount\r\n".encode("utf-16"),
    }
    await desk.do("undo")
    assert tree_of(shop) == before


@pytest.mark.parametrize(
    ("path", "changed"),
    [
        ("*.py", "a.py src/b.py src/deep/c.py"),
        ("src/*.py", "src/b.py"),
        ("src/**/*.{py,md}", "src/b.py src/d.md src/deep/c.py"),
        ("a.py\nsrc/deep", "a.py src/deep/c.py"),
    ],
)
async def test_which_files_a_path_means(desk, shop, path, changed):
    for name in ("a.py", "src/b.py", "src/deep/c.py", "src/d.md"):
        write(shop / name, "total\n")
    assert "replace_all" in await desk.refused(
        "propose_edit", path=path, old_text="total", new_text="x"
    )
    await desk.call("propose_edit", path=path, **RENAME)
    await desk.do("apply")
    assert sorted(n for n, data in tree_of(shop).items() if data == b"amount\n") == changed.split()


async def test_one_stale_file_stops_all_until_it_is_left_out(desk, shop):
    a, b = (write(shop / name, "total\n") for name in ("a.py", "b.py"))
    desk.set("read_before_edit", True)
    await desk.call("search_in_files", text="total")
    await desk.call("propose_edit", path="shop", **RENAME)
    write(b, "mine\n")
    assert "b.py" in await desk.cannot("apply") and a.read_bytes() == b"total\n"
    amending.leave_out_files(desk.ctx, 1, [b])
    await desk.do("apply 2")
    assert (a.read_bytes(), b.read_bytes()) == (b"amount\n", b"mine\n")


async def test_it_reaches_into_waiting_changes_and_needs_only_those(desk, shop):
    file = write(shop / "a.py", "first\ntotal\n")
    await desk.edit(file, "first", "1st")
    await desk.call("propose_new_file", path="new.py", content="total\n")
    assert "builds on #2." in await desk.call("propose_edit", path="shop", **RENAME)
    await desk.do("apply task 1")
    assert tree_of(shop) == {"a.py": b"1st\namount\n", "new.py": b"amount\n"}


@pytest.fixture
def downloads(desk, shop):
    desk.set("tools.reorganize", True)
    for name in ("a.pdf", "b.PDF", "c.jpg", "LICENSE", "key.pem"):
        write(shop / name, name)
    return shop


@pytest.mark.parametrize(
    ("source", "destination", "made"),
    [
        ("*.pdf", "papers", "papers/a.pdf papers/b.PDF"),
        ("a.pdf\nc.jpg", "2024.01", "2024.01/a.pdf 2024.01/c.jpg"),
        ("a.pdf, c.jpg", "both", "both/a.pdf both/c.jpg"),
        ("*.png\n*.jpg", "photos", "photos/c.jpg"),
        ("c.jpg", "photos", "photos/c.jpg"),
        ("*.jpg", "photos", "photos/c.jpg"),
        ("c.jpg", "cat.jpeg", "cat.jpeg"),
        ("LICENSE", "COPYING", "COPYING"),
    ],
)
async def test_where_a_move_puts_things(desk, downloads, source, destination, made):
    before = tree_of(downloads)
    await desk.call("propose_move", source=source, destination=destination)
    await desk.do("apply")
    after = tree_of(downloads)
    assert sorted(name for name in after.keys() - before.keys() if after[name]) == made.split()
    assert sorted(filter(None, after.values())) == sorted(before.values())
    await desk.do("undo")
    assert tree_of(downloads) == before


async def test_tidying_is_one_task_and_a_last_glob_means_the_rest(desk, downloads):
    (downloads / "other").mkdir()
    await desk.call("propose_move", source="*.pdf", destination="papers")
    assert "key.pem" in await desk.call("propose_move", source="*", destination="other")
    await desk.do("apply task 1")
    names = [name for name, data in sorted(tree_of(downloads).items()) if data]
    assert names == ["key.pem", "other/LICENSE", "other/c.jpg", "papers/a.pdf", "papers/b.PDF"]


async def test_moves_that_would_collide_are_refused(desk, downloads):
    write(downloads / "old" / "a.pdf", "older")
    for source, destination, said in [
        ("*.pdf", "old", "already exists"),
        ("*.pdf", "all.pdf", "cannot all be"),
        ("a.pdf\nold/a.pdf", "new", "Two sources"),
        ("old\nold/a.pdf", "new", "inside another"),
    ]:
        assert said in await desk.refused("propose_move", source=source, destination=destination)
