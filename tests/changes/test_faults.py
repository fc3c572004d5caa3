"""Kills, full disks, locks and damaged records lose nothing."""

import asyncio
import errno
import itertools
import os
import sqlite3
import sys
import threading
from dataclasses import replace

import pytest

from sfiles.changes import disk
from tests.changes.crashing import KINDS, OTHER_DRIVE, Crash
from tests.rig import opened_desk, sfiles, tree_of, write

# Windows has no fork, so each kill costs a start of Python.
STRIDE = 7 if sys.platform == "win32" else 1


def killed_at(crash, step):
    process, _ = crash.start(step)
    process.join()
    assert process.exitcode in (0, 9, -9)
    return process.exitcode != 0


@pytest.mark.parametrize("verb", ["apply", "undo"])
@pytest.mark.parametrize("kind", [*KINDS, "move across drives", "task"])
def test_a_kill_at_each_step(tmp_path, kind, verb):
    if "drives" in kind and (
        not OTHER_DRIVE.is_dir()
        or sys.platform == "win32"
        or OTHER_DRIVE.stat().st_dev == tmp_path.stat().st_dev
    ):
        pytest.skip("there is no second drive")
    took_effect = []
    with Crash(tmp_path, kind, verb) as crash:
        # A task's parts are tried at every step above, so a sample of its steps will do.
        for step in itertools.count(0, STRIDE * 3 if kind == "task" else STRIDE):
            was_killed = killed_at(crash, step)
            took_effect.append(crash.check())
            if not was_killed:
                break
    assert len(took_effect) > 10 / STRIDE and not took_effect[0] and took_effect[-1]


def test_content_that_recovery_does_not_recognise_is_left_alone(tmp_path):
    with Crash(tmp_path, "edit", "apply") as crash:
        file = crash.folders[0] / "src" / "a.txt"
        for step in itertools.count():
            assert killed_at(crash, step)
            if file.read_bytes().startswith(b"new"):
                break
        write(file, "the user's later work")
        assert "left alone" in sfiles("status").stderr
        assert file.read_bytes() == b"the user's later work"
        assert any(kept and kept.startswith(b"old") for kept in tree_of(crash.data.root).values())


def failing(real, code, at):
    calls = itertools.count()

    def stand_in(*arguments, **options):
        if next(calls) == at:
            raise OSError(code, os.strerror(code))
        return real(*arguments, **options)

    return stand_in


@pytest.mark.parametrize(
    ("module", "function", "code"),
    [(disk.shutil, "copyfileobj", errno.ENOSPC), (os, "replace", errno.EACCES)],
)
async def test_a_failed_write_leaves_the_change_waiting(
    desk, shop, monkeypatch, module, function, code
):
    file = write(shop / "a.txt", "old\n")
    await desk.edit(file, "old", "new")
    monkeypatch.setattr("sfiles.base.durable.PAUSES", ())  # or Windows would just try again
    real = getattr(module, function)
    for at in itertools.count():
        monkeypatch.setattr(module, function, failing(real, code, at))
        if not (outcome := await desk.command("apply 1")).refused:
            break
        assert os.strerror(code) in outcome.refused[0]
        assert os.strerror(code) in await desk.do("pending")
        assert tree_of(shop) == {"a.txt": b"old\n"}
    assert at > 0 and tree_of(shop) == {"a.txt": b"new\n"}


async def test_a_copy_that_fills_the_disk_is_absent(desk, shop, monkeypatch):
    for name in "abc":
        write(shop / "src" / name, name)
    before = tree_of(shop)
    await desk.call("copy_files", source="src", destination="x/y")
    monkeypatch.setattr(
        disk.shutil, "copyfileobj", failing(disk.shutil.copyfileobj, errno.ENOSPC, 2)
    )
    assert "still waiting" in await desk.cannot("apply 1")
    assert tree_of(shop) == before


async def test_a_failed_read_back_restores_the_file_and_keeps_what_it_found(
    desk, shop, monkeypatch
):
    file = write(shop / "a.txt", "old\n")
    await desk.edit(file, "old", "new")
    real = os.replace

    def garble_once(source, target):
        real(source, target)
        monkeypatch.setattr(os, "replace", real)
        write(file, "garbled")

    monkeypatch.setattr(os, "replace", garble_once)
    assert "did not read back" in await desk.cannot("apply 1")
    assert file.read_bytes() == b"old\n"
    assert b"garbled" in tree_of(desk.ctx.backups.folder).values()
    await desk.do("apply 1")


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks open files")
async def test_a_file_held_open_by_another_program(desk, shop):
    file = write(shop / "a.txt", "old\n")
    await desk.edit(file, "old", "new")
    with file.open("rb"):
        assert "still waiting" in await desk.cannot("apply 1")
    assert tree_of(shop) == {"a.txt": b"old\n"}
    await desk.do("apply 1")


async def test_records_that_cannot_be_written_stop_the_change(desk, shop):
    file = write(shop / "a.txt", "old\n")
    await desk.edit(file, "old", "new")
    desk.ctx.store.rows("PRAGMA query_only = ON")
    assert "cannot write its records" in await desk.cannot("apply 1")
    assert tree_of(shop) == {"a.txt": b"old\n"}
    desk.ctx.store.rows("PRAGMA query_only = OFF")
    await desk.do("apply 1")


@pytest.mark.parametrize("damage", [lambda db: b"nonsense" * 500, lambda db: db[:5000]])
async def test_a_damaged_database_is_set_aside_and_numbers_go_on(gate, data, shop, damage):
    async with opened_desk(data) as desk:
        await desk.do(f"apply {await desk.propose('propose_new_file', path='a', content='a')}")
        await desk.propose("propose_new_file", path="still-waiting", content="a")
    damaged = damage((data / "state.db").read_bytes())
    write(data / "state.db", damaged)
    assert "set aside" in sfiles("status").stderr
    assert (data / "state.db.damaged").read_bytes() == damaged
    async with opened_desk(data) as desk:
        assert await desk.propose("propose_new_file", path="b", content="b") == 3


def test_a_newer_schema_is_refused_untouched(store, data):
    store.close()
    db = sqlite3.connect(data / "state.db")
    db.execute("PRAGMA user_version = 999")
    db.close()
    before = (data / "state.db").read_bytes()
    done = sfiles("status")
    assert done.returncode == 1 and "newer sfiles" in done.stderr
    assert (data / "state.db").read_bytes() == before


async def test_a_save_during_apply_is_not_taken_for_a_torn_write(desk, shop, monkeypatch):
    file = write(shop / "a.txt", "one\ntwo\nthree\n")
    await desk.edit(file, "two\nthree\n", "")
    monkeypatch.setattr(disk, "copy_metadata", lambda *_: bool(write(file, "one\ntwo\n")))
    assert "stale" in await desk.cannot("apply 1")
    assert file.read_bytes() == b"one\ntwo\n"


async def test_the_queue_in_memory_follows_a_failed_transaction(desk):
    await desk.propose("propose_new_file", path="a", content="x")
    desk.ctx.store.rows("ALTER TABLE news RENAME TO elsewhere")
    await desk.cannot("reject 1")
    assert [proposal.number for proposal in desk.ctx.queue.waiting] == [1]


async def test_a_fault_after_the_moment_of_change_leaves_it_applied(desk, shop, monkeypatch):
    await desk.propose("propose_new_file", path="a", content="x")
    monkeypatch.setattr(desk.ctx.index, "touched", failing(None, errno.EIO, 0))
    monkeypatch.setattr(disk.Traces, "clear", failing(None, errno.EIO, 0))
    assert "Applied" in await desk.do("apply 1")
    status = await desk.status()
    assert (len(status["waiting"]), len(status["applied"])) == (0, 1)


async def test_proposals_are_made_during_a_long_copy(desk, shop, monkeypatch):
    file, copying, may_end = write(shop / "a.txt", "old\n"), threading.Event(), threading.Event()

    def slowly(step, traces, real=disk.carry_out):
        copying.set()
        assert may_end.wait(30)
        real(step, traces)

    await desk.call("copy_files", source="a.txt", destination="b.txt")
    monkeypatch.setattr(disk, "carry_out", slowly)
    applying = asyncio.create_task(desk.do("apply 1"))
    await asyncio.to_thread(copying.wait, 30)
    assert await desk.edit(file, "old", "new") == 2
    assert len((await desk.status())["waiting"]) == 2
    may_end.set()
    await applying


async def test_the_log_of_changes_holds_no_terminal_escape(desk, shop, data):
    write(shop / "a.txt", "old\n")
    await desk.edit(shop / "a.txt", "old", "new", why="\x1b]0;title\x07 `x`")
    await desk.do("apply 1")
    desk.ctx.changelog.add(replace(desk.ctx.queue.get(1), why=""), shop / "\x1b[2J")
    desk.ctx.changelog.flush()
    log = (data / "changes.md").read_text(encoding="utf-8")
    assert "title" in log and log.replace("\n", "").isprintable()
