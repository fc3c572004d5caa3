"""Copies, moves, deletions and folders."""

import os
import stat

import pytest

from sfiles.changes import trees
from tests.needs import posix_only
from tests.rig import tree_of, write

BINARY = bytes(range(256))


@pytest.fixture
def src(shop):
    write(shop / "src" / "a.py", "a\r\n")
    write(shop / "src" / "deep" / "b.py", BINARY)
    (shop / "src" / "empty").mkdir()
    (shop / "out").mkdir()
    return shop / "src"


@pytest.mark.parametrize(
    ("source", "destination", "made"),
    [
        ("src/a.py", "c.py", ["c.py"]),
        ("src/a.py", "out", ["out/a.py"]),
        ("src/a.py", "new/", ["new", "new/a.py"]),
        ("src/deep", "x/y", ["x", "x/y", "x/y/b.py"]),
        (
            "src",
            "out",
            [f"out/src{name}" for name in ("", "/a.py", "/deep", "/deep/b.py", "/empty")],
        ),
        ("src/*.py", "new", ["new", "new/a.py"]),
        ("src/**/*.PY", "out", ["out/a.py", "out/deep", "out/deep/b.py"]),
        ("src/a.py\nsrc/deep/b.py", "out", ["out/a.py", "out/b.py"]),
    ],
)
async def test_copies_and_their_undo(desk, shop, src, source, destination, made):
    before = tree_of(shop)
    assert "The original stays" in await desk.call(
        "copy_files", source=source, destination=destination
    )
    await desk.do("apply")
    added = {name: content for name, content in tree_of(shop).items() if name not in before}
    assert sorted(added) == made and set(added.values()) <= {None, b"a\r\n", BINARY}
    await desk.do("undo")
    assert tree_of(shop) == before


@pytest.mark.parametrize(
    ("source", "destination", "said"),
    [
        ("src/a.py", "src/deep/b.py", "already exists"),
        ("src", "src/deep", "into itself"),
        ("src/*.rs", "out", "Nothing matches"),
        ("src/a.py", ".env", "secret"),
        ("src/a.py", "node_modules/a.py", "read-only"),
        ("src/a.py", "~/a.py", "not granted"),
    ],
)
async def test_copies_that_are_refused(desk, src, source, destination, said):
    assert said in await desk.refused("copy_files", source=source, destination=destination)


async def test_a_folder_copy_leaves_secrets_out_and_lists_them(desk, shop, src):
    for name in (".env", "deep/id_rsa", ".git/HEAD", "private/diary.txt"):
        write(src / name, "hidden")
    await desk.do(f"grant {src / 'private'} deny")
    reply = await desk.call("copy_files", source="src", destination="copy")
    assert ".env" in reply and "id_rsa" in reply and "private" not in reply
    await desk.do("apply")
    assert sorted(tree_of(shop / "copy")) == ["a.py", "deep", "deep/b.py", "empty"]


@posix_only
async def test_a_copy_keeps_modes_and_never_follows_a_link_out(desk, shop, src, home):
    (src / "out.txt").symlink_to(write(home / "outside.txt", "outside"))
    (src / "folder").symlink_to(home)
    os.mkfifo(src / "pipe")
    (src / "a.py").chmod(0o751)
    assert "Left out" in await desk.call("copy_files", source="src", destination="copy")
    await desk.do("apply")
    assert sorted(tree_of(shop / "copy")) == ["a.py", "deep", "deep/b.py", "empty"]
    assert stat.S_IMODE((shop / "copy" / "a.py").stat().st_mode) == 0o751


async def test_a_changed_source_or_copy_stops_apply_or_undo(desk, shop, src):
    await desk.call("copy_files", source="src", destination="copy")
    times = (src / "deep" / "b.py").stat()
    write(src / "deep" / "b.py", BINARY[::-1])
    os.utime(src / "deep" / "b.py", ns=(times.st_atime_ns, times.st_mtime_ns))
    assert "stale" in await desk.cannot("apply 1")
    assert not (shop / "copy").exists()
    write(src / "deep" / "b.py", BINARY)
    await desk.do("apply 1")
    write(shop / "copy" / "a.py", "later work")
    await desk.cannot("undo")
    assert (shop / "copy" / "deep" / "b.py").exists()


async def test_the_limits_of_a_copy(desk, src, monkeypatch):
    monkeypatch.setattr(trees, "MOST_FILES", 1)
    assert "more than" in await desk.refused("copy_files", source="src", destination="copy")
    monkeypatch.setattr(trees, "MOST_BYTES", 100)
    assert "more than" in await desk.refused("copy_files", source="src/deep/b.py", destination="c")


@pytest.mark.parametrize(
    ("tool", "arguments", "gone", "there"),
    [
        ("propose_move", {"source": "src/a.py", "destination": "out"}, "src/a.py", "out/a.py"),
        ("propose_move", {"source": "src", "destination": "x/y"}, "src", "x/y/deep/b.py"),
        ("propose_move", {"source": "src/a.py", "destination": "src/A.py"}, "src/a.py", "src/A.py"),
        ("propose_move", {"source": "src", "destination": "Src"}, "src", "Src/a.py"),
        ("propose_delete", {"path": "src"}, "src", "out"),
        ("propose_delete", {"path": "src/a.py"}, "src/a.py", "src/empty"),
        ("propose_folder", {"path": "x/y"}, "nothing", "x/y"),
    ],
)
async def test_reorganizing_waits_even_under_auto_apply(
    desk, shop, src, tool, arguments, gone, there
):
    assert "tools.reorganize" in await desk.refused(tool, **arguments)
    desk.set("tools.reorganize", True)
    await desk.do("autoapply shop")
    before = tree_of(shop)
    await desk.call(tool, **arguments)
    assert tree_of(shop) == before
    await desk.do("apply")
    assert gone not in tree_of(shop) and there in tree_of(shop)
    await desk.do("undo")
    assert tree_of(shop) == before


@pytest.mark.parametrize("held", [".env", ".git/HEAD", "node_modules/x.js", "rule/a.txt"])
async def test_a_folder_that_holds_what_must_stay_is_refused(desk, src, held):
    desk.set("tools.reorganize", True)
    write(src / held, "x")
    await desk.command(f"grant {src / 'rule'} read")
    assert "by hand" in await desk.refused("propose_delete", path="src")
    assert "by hand" in await desk.refused("propose_move", source="src", destination="other")


async def test_a_root_stays_and_a_move_never_overwrites(desk, shop, src):
    desk.set("tools.reorganize", True)
    assert "rule of its own" in await desk.refused("propose_delete", path=str(shop))
    said = await desk.refused("propose_move", source="src/a.py", destination="src/deep/b.py")
    assert "already exists" in said
    await desk.call("propose_move", source="src/a.py", destination="late.py")
    write(shop / "late.py", "mine")
    assert "now exists" in await desk.cannot("apply")


async def test_a_deletion_lists_everything_and_goes_stale_if_more_arrives(desk, src):
    desk.set("tools.reorganize", True)
    await desk.call("propose_delete", path="src")
    assert "src/deep/b.py | 256 B" in await desk.do("pending")
    write(src / "new.txt", "mine")
    assert "come or gone" in await desk.cannot("apply")


@posix_only
async def test_undoing_a_deletion_brings_back_links_modes_and_times(desk, shop, src, home):
    desk.set("tools.reorganize", True)
    (src / "link").symlink_to(outside := write(home / "outside.txt", "outside"))
    (shop / "alias").symlink_to(src / "a.py")
    assert "is a link" in await desk.refused("propose_delete", path="alias")
    (src / "a.py").chmod(0o751)
    (src / "deep").chmod(0o700)
    os.utime(src / "a.py", (1000, 1000))
    await desk.call("propose_delete", path="src")
    await desk.do("apply")
    assert outside.exists()
    await desk.do("undo")
    assert (src / "link").readlink() == outside and (src / "a.py").stat().st_mtime == 1000
    assert [stat.S_IMODE((src / n).stat().st_mode) for n in ("a.py", "deep")] == [0o751, 0o700]


@pytest.mark.parametrize("name", ["talk.key", "credentials/a.py"])
async def test_what_only_sounds_secret_can_be_deleted_and_brought_back(desk, shop, name):
    desk.set("tools.reorganize", True)
    file = write(shop / name, b"PK\x03\x04")
    await desk.call("propose_delete", path=name.split("/")[0])
    await desk.do("apply 1 /files undo")
    assert file.exists()


async def test_proposals_that_follow_waiting_ones(desk, shop, src):
    desk.set("tools.reorganize", True)
    write(src / "key.pem", "x")
    await desk.call("propose_folder", path="archive")
    assert "archive/b.py" in await desk.call(
        "propose_move", source="src/deep/b.py", destination="archive"
    )
    await desk.edit(src / "a.py", "a", "b")
    reply = await desk.call("copy_files", source="src/*.p*", destination="out")
    assert "leaves out waiting #3" in reply and "key.pem" in reply
    said = await desk.call("propose_edit", path="out/a.py", old_text="a", new_text="b")
    assert "It builds on #4" in said
