"""Proposals that are decided as one, and the model taking its own back."""

import pytest

from sfiles.changes import disk
from tests.rig import tree_of, write


@pytest.fixture
async def before(desk, shop):
    """Task 1 is #1 to #3, of three kinds. Task 2 is #4."""
    desk.set("tools.reorganize", True)
    file = write(shop / "a.txt", "one\n")
    await desk.edit(file, "one", "two", why="Count on")
    await desk.call("propose_new_file", path="new/b.txt", content="b\n", why="count on.")
    await desk.call("propose_move", source="a.txt", destination="new", why="Count on")
    await desk.call("create_file", file="c.txt", text="c\n", why="Another thing")
    return tree_of(shop)


async def test_a_task_is_applied_undone_and_kept_as_one(desk, shop, before):
    assert [waiting["task"] for waiting in (await desk.status())["waiting"]] == [1, 1, 1, 2]
    assert "Count on" in await desk.do("pending") and "Task 1" in await desk.do("status")
    for undo in ("undo task 1", "undo"):
        await desk.do("apply task 1")
        assert tree_of(shop) == {"new": None, "new/a.txt": b"two\n", "new/b.txt": b"b\n"}
        await desk.do(undo)
        assert tree_of(shop) == before
        await desk.do("keep task 1")
    await desk.do("reject task 1 because not now")
    assert "(#1, #2, #3) was rejected: not now" in await desk.call("list_folder")
    assert "No part of task 1" in await desk.cannot("apply task 1")
    assert "no task 9" in await desk.cannot("apply task 9")


async def test_one_stale_part_stops_it_and_is_named(desk, shop, before):
    write(shop / "new" / "b.txt", "mine")
    assert "#2 is stale" in await desk.cannot("apply task 1")
    assert tree_of(shop) == before | {"new": None, "new/b.txt": b"mine"}


async def test_a_failure_in_the_last_part_takes_the_others_back(desk, shop, before, monkeypatch):
    def carry_out(step, traces, real=disk.carry_out):
        if step.path == shop / "new" / "a.txt":
            raise PermissionError(13, "Permission denied")
        real(step, traces)

    monkeypatch.setattr(disk, "carry_out", carry_out)
    await desk.cannot("apply task 1")
    assert tree_of(shop) == before and len((await desk.status())["waiting"]) == 4


async def test_one_part_with_later_work_stops_the_undo(desk, shop, before):
    await desk.do("apply task 1")
    write(shop / "new" / "b.txt", "mine")
    later = tree_of(shop)
    assert "b.txt" in await desk.cannot("undo task 1") and tree_of(shop) == later


async def test_parts_taken_by_a_range_are_undone_singly(desk, before):
    await desk.do("apply 1-2 /files undo")
    assert [change["number"] for change in (await desk.status())["applied"]] == [1]


async def test_with_no_reason_a_pause_starts_a_new_task(desk):
    for name, pause in (("a", 0), ("b", 5), ("c", 600)):
        desk.ctx.clock.ahead += pause
        await desk.call("propose_new_file", path=name, content=name)
    assert [waiting["task"] for waiting in (await desk.status())["waiting"]] == [1, 1, 2]


async def test_a_run_needs_its_own_number(desk):
    desk.set("tools.shell", True)
    await desk.call("propose_new_file", path="a", content="a", why="All")
    await desk.call("run_command", command="echo hello", why="All")
    await desk.call("propose_new_file", path="b", content="b", why="All")
    assert "needs its number" in await desk.cannot("apply task 2")
    assert "needs its number" in (await desk.command("apply 1-3")).refused[0]
    assert [waiting["kind"] for waiting in (await desk.status())["waiting"]] == ["run"]


async def test_the_model_reads_corrects_and_withdraws_a_waiting_file(desk, shop):
    await desk.call("propose_new_file", path="new.txt", content="one\ntow\n")
    await desk.call("propose_edit", path="new.txt", old_text="tow", new_text="two")
    reply = await desk.call("read_file", path="new.txt")
    assert "not made yet" in reply and "2|two" in reply
    assert "Waiting (2)" in await desk.call("list_proposals", withdraw="none")
    await desk.refused("list_proposals", withdraw="1 9")
    reply = await desk.call("list_proposals", withdraw=[1])
    assert "Withdrew #1" in reply and "#2, which built on that, went stale" in reply
    await desk.cannot("apply 1-2")
    assert tree_of(shop) == {}


async def test_overlaps_and_orphans_are_told_to_both_sides(desk, shop):
    file = write(shop / "a.txt", "one two\n\nfar\n")
    await desk.edit(file, "one two", "1 two")
    assert "overlaps #1" in await desk.call(
        "propose_edit", path="a.txt", old_text="one", new_text="uno"
    )
    await desk.edit(file, "far", "near")
    assert (await desk.do("pending")).count("Overlaps") == 2
    assert "(overlaps #2)" in await desk.call("list_proposals")
    await desk.edit(file, "near", "here")
    await desk.do("reject 3")
    assert "#4, which built on that, went stale" in await desk.call("list_folder")


async def test_a_folder_is_moved_and_then_added_to(desk, shop):
    desk.set("tools.reorganize", True)
    write(shop / "src" / "a.txt", "a")
    await desk.call("propose_move", source="src", destination="lib")
    await desk.call("propose_new_file", path="lib/b.txt", content="b")
    await desk.do("apply task 1")
    assert tree_of(shop) == {"lib": None, "lib/a.txt": b"a", "lib/b.txt": b"b"}
    await desk.do("undo")
    assert tree_of(shop) == {"src": None, "src/a.txt": b"a"}


async def test_rejecting_a_whole_chain_does_not_ask_for_it_again(desk, shop):
    file = write(shop / "a.txt", "one\n")
    await desk.edit(file, "one", "two")
    await desk.edit(file, "two", "three")
    await desk.do("reject all")
    assert "stale" not in await desk.call("list_folder")
