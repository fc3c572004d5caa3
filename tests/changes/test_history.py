"""Apply, reject, keep and undo, and what the model is told of them."""

import asyncio
from pathlib import Path

import pytest

from sfiles.actions import lifecycle
from sfiles.actions.model import waiting
from sfiles.changes import queue
from sfiles.server.dispatch import call_tool
from tests.needs import posix_only
from tests.rig import opened_desk, tree_of, write


async def test_nothing_changes_until_apply_which_backs_up_and_logs(desk, shop, data):
    file = write(shop / "src" / "a.txt", "old\n")
    await desk.edit(file, "old", "new")
    assert file.read_bytes() == b"old\n"
    await desk.do("apply")
    backup = Path((await desk.status())["applied"][0]["backup"])
    assert (file.read_bytes(), backup.read_bytes(), backup.name) == (b"new\n", b"old\n", "a.txt")
    log = (data / "changes.md").read_text(encoding="utf-8")
    assert "#1 applied: edit `~/code/shop/src/a.txt`" in log and str(backup) in log


async def test_decisions_open_the_next_reply_once(desk, shop):
    for name in "ab":
        await desk.propose("propose_new_file", path=name, content="x")
    await desk.do("apply 1 /files reject 2 because keep the old name")
    by_hand = await call_tool(desk.ctx, "list_folder", {}, by_hand=True)
    told = "#1 was applied. #2 was rejected: keep the old name"
    assert by_hand.text.startswith(told)
    assert (await desk.refused("read_file", path="nope")).startswith(told)
    assert "#1" not in await desk.call("list_folder")


async def test_much_news_is_spread_over_replies_within_the_limit(desk, shop):
    for number in range(40):
        await desk.propose("propose_new_file", path=f"f{number}", content="x")
    write(shop / "long.txt", "some words\n" * 300)
    desk.set("reply_chars", 600)
    await desk.do("reject all")
    replies = [await desk.call("read_file", path="long.txt") for _ in range(5)]
    assert max(map(len, replies)) <= 600 and all("1|some words" in reply for reply in replies)
    assert "".join(replies).count("was rejected") == 40


async def test_wait_returns_at_the_decision_or_says_to_end_the_turn(desk, monkeypatch):
    assert "Nothing is waiting" in await desk.call("list_proposals", wait=True)
    await desk.propose("propose_new_file", path="a", content="x")
    with monkeypatch.context() as patch:
        patch.setattr(waiting, "WAIT_SECONDS", 0)
        assert "No decision yet" in await desk.call("list_proposals", wait=True)
    is_waiting = asyncio.Event()
    desk.ctx.events.subscribe(lambda event: is_waiting.set())
    call = asyncio.create_task(desk.call("list_proposals", wait=True))
    await is_waiting.wait()
    await desk.do("apply 1")
    assert (await call).startswith("#1 was applied.")


async def test_undo_goes_further_back_and_keeps_what_it_replaces(desk, shop):
    file = write(shop / "a.txt", "one\n")
    await desk.do(f"apply {await desk.edit(file, 'one', 'two')}")
    await desk.do(f"apply {await desk.edit(file, 'two', 'three')}")
    assert "Undo #2 first" in await desk.cannot("undo 1")
    await desk.do("undo /files undo")
    assert file.read_bytes() == b"one\n"
    assert b"three\n" in tree_of(desk.ctx.backups.folder).values()
    assert "nothing to undo" in await desk.cannot("undo")
    await desk.do("keep 1")
    await desk.do("apply 1")
    assert file.read_bytes() == b"two\n"


async def test_undo_never_overwrites_later_work(desk, shop):
    file = write(shop / "a.txt", "one\n")
    await desk.do(f"apply {await desk.edit(file, 'one', 'two')}")
    write(file, "two, mine\n")
    assert "backups" in await desk.cannot("undo")
    assert file.read_bytes() == b"two, mine\n"


async def test_a_new_file_never_replaces_one_and_its_undo_takes_only_its_own(desk, shop):
    write(shop / "there.txt", "mine")
    assert "already exists" in await desk.refused("propose_new_file", path="there.txt", content="")
    assert "is a file" in await desk.refused("propose_new_file", path="there.txt/a", content="")
    await desk.propose("propose_new_file", path="a/b/c.txt", content="x\r\n")
    await desk.propose("propose_new_file", path="late.txt", content="x")
    write(shop / "late.txt", "mine")
    await desk.do("apply 1")
    assert "now exists" in await desk.cannot("apply 2")
    assert (shop / "a/b/c.txt").read_bytes() == b"x\r\n"
    write(shop / "a" / "mine.txt", "mine")
    await desk.do("undo")
    assert tree_of(shop) == {
        "there.txt": b"mine",
        "late.txt": b"mine",
        "a": None,
        "a/mine.txt": b"mine",
    }


async def test_waiting_changes_and_history_survive_a_restart(gate, data, shop):
    file = write(shop / "a.txt", "one\ntwo\n")
    async with opened_desk(data) as desk:
        await desk.edit(file, "one", "1")
        await desk.edit(file, "two", "2")
        await desk.do("apply 1")
    async with opened_desk(data) as desk:
        assert (await desk.call("list_proposals")).startswith("#1 was applied")
        await desk.do("undo /files apply")
    assert file.read_bytes() == b"one\n2\n"


async def test_apply_checks_the_grant_again(desk, shop):
    await desk.edit(write(shop / "a.txt", "one\n"), "one", "two")
    await desk.do("revoke shop")
    assert "not granted" in await desk.cannot("apply 1")


@posix_only
@pytest.mark.parametrize("inside", [True, False])
async def test_a_folder_swapped_for_a_link_is_refused(desk, shop, home, inside):
    await desk.edit(write(shop / "src" / "a.txt", "one\n"), "one", "two")
    await desk.propose("propose_new_file", path="src/b.txt", content="x")
    elsewhere = (shop / "src").rename((shop if inside else home) / "elsewhere")
    (shop / "src").symlink_to(elsewhere)
    await desk.cannot("apply all")
    assert tree_of(elsewhere) == {"a.txt": b"one\n"}


async def test_the_queue_has_a_limit(desk, monkeypatch):
    monkeypatch.setattr(queue, "MOST_WAITING", 2)
    for name in "ab":
        await desk.propose("propose_new_file", path=name, content="x")
    assert "already waiting" in await desk.refused("propose_new_file", path="c", content="x")


async def test_backups_are_pruned_only_by_the_users_rule(desk, shop):
    await desk.do(f"apply {await desk.edit(write(shop / 'a.txt', 'one'), 'one', 'two')}")
    desk.ctx.clock.ahead = 400 * 86400
    await desk.do(f"apply {await desk.edit(write(shop / 'b.txt', 'three'), 'three', 'x')}")
    lifecycle.prune_backups(desk.ctx)
    assert "Backups: 8 B" in await desk.do("status")
    desk.set("backups.keep_days", 30)
    lifecycle.prune_backups(desk.ctx)
    assert "Backups: 5 B" in await desk.do("status")
    assert "has been deleted" in await desk.cannot("undo 1")
    await desk.do("undo 2")
