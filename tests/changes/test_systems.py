"""What macOS and Windows do differently. Where the system is absent, its answers are imitated."""

import errno
import itertools
import os
import subprocess
import sys
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import pytest

from sfiles.access import paths
from sfiles.access.rules import Rule
from sfiles.base import durable, refusal
from sfiles.base.refusal import Refusal
from tests.needs import UNDER_WINE
from tests.rig import tree_of, write

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="only Windows has this")


@pytest.fixture
def long_paths(monkeypatch):
    if UNDER_WINE:  # Wine 8 cannot tell the final name of a long path.
        monkeypatch.setattr(os.path, "realpath", lambda path, **_: os.path.abspath(path))


async def test_a_path_may_be_100_folders_deep_and_no_more(desk, shop, long_paths):
    deepest = shop.joinpath(*"d" * (101 - len(shop.parts)))
    await desk.call("propose_new_file", path=str(deepest / "a.txt"), content="a")
    for path in (deepest / "d" / "a.txt", "d/" * 99 + "a.txt", "deep/" * 1500 + "a.txt"):
        said = await desk.refused("propose_new_file", path=str(path), content="a")
        assert "more than 100 folders deep" in said
    await desk.do("apply")
    assert (deepest / "a.txt").read_bytes().startswith(b"a")


async def test_a_path_over_260_characters_is_backed_up_and_undone(desk, shop, data, long_paths):
    file = write(shop.joinpath(*["long name " * 6 + "x"] * 5, "a.txt"), "old\n")
    await desk.edit(file, "old", "new")
    await desk.do("apply")
    assert file.read_bytes() == b"new\n" and b"old\n" in tree_of(data / "backups").values()
    await desk.do("undo")
    assert file.read_bytes() == b"old\n"


@pytest.mark.parametrize("meanwhile", [b"old\n", b"old, and the user's work\n"])
async def test_a_held_file_is_tried_again_unless_its_holder_changed_it(
    desk, shop, monkeypatch, meanwhile
):
    file, replace, tries = write(shop / "a.txt", "old\n"), os.replace, itertools.count()
    await desk.edit(file, "old", "new")

    def held_once(source, target):
        if next(tries) == 0:
            file.write_bytes(meanwhile)
            raise PermissionError(errno.EACCES, "in use")
        replace(source, target)

    monkeypatch.setattr(durable, "PAUSES", (0,))
    monkeypatch.setattr(os, "replace", held_once)
    await desk.command("apply 1")
    assert tree_of(shop) == {"a.txt": b"new\n" if meanwhile == b"old\n" else meanwhile}


@windows_only
async def test_a_file_that_a_scanner_lets_go_of_is_replaced(desk, shop, monkeypatch):
    file = write(shop / "a.txt", "old\n")
    await desk.edit(file, "old", "new")
    with file.open("rb") as scanner:
        monkeypatch.setattr(durable, "time", SimpleNamespace(sleep=lambda _: scanner.close()))
        await desk.do("apply")
        assert scanner.closed
    assert file.read_bytes() == b"new\n"


@windows_only
async def test_the_downloaded_file_mark_survives_an_edit_and_its_undo(desk, shop):
    file, mark = write(shop / "a.txt", "old\n"), b"[ZoneTransfer]\r\nZoneId=3\r\n"
    stream = Path(f"{file}:Zone.Identifier")
    try:
        stream.write_bytes(mark)
    except OSError:
        pytest.skip("this disk has no data streams")
    if os.listdir(shop) != ["a.txt"]:
        pytest.skip("this disk has no data streams")
    await desk.edit(file, "old", "new")
    for command in ("apply", "undo"):
        await desk.do(command)
        assert stream.read_bytes() == mark


def test_macos_flushes_the_drive_and_settles_for_fsync_where_it_cannot(monkeypatch):
    calls = []

    def control(descriptor, command):
        calls.append(command)
        if descriptor == 2:
            raise OSError(errno.ENOTSUP, "a network disk")

    monkeypatch.setattr(durable, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(durable, "os", SimpleNamespace(fsync=lambda _: calls.append("fsync")))
    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=control, F_FULLFSYNC="full"))
    durable.sync(1)
    durable.sync(2)
    assert calls == ["full", "full", "fsync"]


@pytest.mark.parametrize("typed", ["CAFÉ/Private", unicodedata.normalize("NFD", "café/private")])
def test_a_denial_holds_in_another_case_or_unicode_form(gate, shop, monkeypatch, typed):
    def same(one, other):
        return len({unicodedata.normalize("NFC", str(path)).lower() for path in (one, other)}) == 1

    file = write(shop / "café" / "private" / "a.txt", "")
    monkeypatch.setattr(os.path, "samefile", same)
    gate.rules.put(Rule(shop / "café"))
    gate.rules.put(Rule(shop / typed, "deny"))
    with pytest.raises(Refusal, match="closed"):
        gate.check(file)
    assert gate.passes(shop / "café" / "a.txt")
    assert not gate.passes(shop / "café" / ".ENV") and not gate.passes(shop / ".SSH" / "config")


def test_a_denial_holds_for_any_spelling_of_a_folder_yet_to_be_made(gate, shop, monkeypatch):
    monkeypatch.setattr(paths, "IGNORES_CASE", True)
    gate.rules.put(Rule(shop / "Private", "deny"))
    assert not gate.passes(shop / "private" / "a.txt")


async def test_a_folder_that_macos_blocks_is_reported_with_the_mend(desk, shop, monkeypatch):
    scandir = os.scandir

    def blocked(folder="."):
        if str(folder).startswith(str(shop)):
            raise PermissionError(errno.EPERM, "Operation not permitted")
        return scandir(folder)

    monkeypatch.setattr(refusal, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(os, "scandir", blocked)
    for said in (
        await desk.call("list_folder"),
        await desk.refused("list_folder", path=str(shop)),
        await desk.refused("read_file", path=str(shop / "a.txt")),
        await desk.call("search_in_files", text="a", folder=str(shop)),
        await desk.cannot(f"grant {shop.as_posix()}"),
    ):
        assert "System Settings > Privacy & Security" in said


def test_attachments_go_to_the_systems_documents_unless_they_have_a_place(desk, home, monkeypatch):
    moved, usual = home / "OneDrive" / "Dokumente", home / "Documents" / "sfiles attachments"
    monkeypatch.setattr("platformdirs.user_documents_path", lambda: moved)
    assert desk.ctx.attachments.folder() == moved / "sfiles attachments"
    usual.mkdir(parents=True)
    assert desk.ctx.attachments.folder() == usual


def test_a_full_disk_at_the_start_is_no_bug(data):
    script = (
        "from sfiles.cli.main import main; from sfiles.base import endpoint\n"
        f"def full(*_): raise OSError({errno.ENOSPC}, 'No space left on device')\n"
        "endpoint.announced = full; main()"
    )
    command = [sys.executable, "-c", script, "serve", "--port", "0"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (1, "No space left on device: the disk is full.\n")
