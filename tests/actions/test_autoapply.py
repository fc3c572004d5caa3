import pytest

from sfiles.changes import autoapply
from tests.needs import posix_only
from tests.rig import opened_desk, write


async def new(desk, path):
    return await desk.call("propose_new_file", path=path, content="{}")


async def test_changes_are_made_at_once_and_can_be_undone(desk, shop):
    file = write(shop / "a.txt", "old\n")
    await desk.do("autoapply shop")
    await desk.edit(file, "old", "new")
    assert "applied at once" in await new(desk, "b.txt")
    assert "applied at once" in await desk.call("copy_files", source="a.txt", destination="c.txt")
    assert (shop / "c.txt").read_bytes() == b"new\n"
    assert "3/60" in await desk.do("autoapply")
    await desk.do("undo 1 2 3")
    assert [path.read_bytes() for path in shop.iterdir()] == [b"old\n"]


@pytest.mark.parametrize(
    "name",
    [
        "package.json",
        "a/GNUmakefile",
        "rules.mk",
        "common.mak",
        "Makefile-dev",
        "PyProject.toml",
        ".github/ci.yml",
        "a/.x",
        "go.bat",
    ],
)
async def test_what_could_run_still_waits(desk, shop, name):
    await desk.do("autoapply shop")
    write(shop / "plain.txt", "x")
    assert "to approve" in await new(desk, name)
    assert "to approve" in await desk.call("copy_files", source="plain.txt", destination=name)
    assert not (shop / name).exists()


async def test_what_a_makefile_includes_waits_whatever_its_name(desk, shop):
    await desk.do("autoapply shop")
    write(shop / "Makefile", "include Makeconf\n-include rules/*.inc local\n")
    await desk.edit(write(shop / "Makeconf", "lint:\n\techo old\n"), "old", "new")
    for name in ("rules/a.inc", "local", "rules/a.txt"):
        await new(desk, name)
    assert [p.path.name for p in desk.ctx.queue.waiting] == ["Makeconf", "a.inc", "local"]


async def test_a_change_that_was_just_undone_is_not_made_again(desk, shop):
    await desk.do("autoapply shop")
    await new(desk, "a.txt")
    await desk.do("undo")
    assert "undid this same change as #1" in await new(desk, "a.txt")
    assert not (shop / "a.txt").exists()


@posix_only
async def test_executables_warnings_and_replace_all_wait(desk, shop):
    await desk.do("autoapply shop")
    write(shop / "bin" / "run", "old").chmod(0o755)
    await desk.edit(shop / "bin" / "run", "old", "new")
    await desk.call("copy_files", source="bin", destination="bin2")
    await desk.edit(write(shop / "a.py", "max=10"), "x=1", "x=2")
    await desk.edit(write(shop / "b.txt", "a"), "a", "b", replace_all=True)
    await desk.edit(shop / "b.txt", "b", "c")
    assert len(desk.ctx.queue.waiting) == 5 and not desk.ctx.queue.last_applied()


async def test_it_covers_one_folder_even_under_a_dot_named_one(desk, shop, home):
    (notes := home / ".config" / "notes").mkdir(parents=True)
    await desk.do(f"grant {notes} /files autoapply notes")
    assert "applied at once" in await new(desk, "notes/a.txt")
    assert "to approve" in await new(desk, "shop/a.txt")


async def test_it_ends_by_time_budget_command_or_revoke(desk, shop, monkeypatch):
    await desk.do("autoapply shop 30m")
    desk.ctx.clock.ahead = 1801
    assert "to approve" in await new(desk, "a")
    monkeypatch.setattr(autoapply, "BUDGET", 1)
    await desk.do("autoapply 1h")
    assert "at once" in await new(desk, "b") and "to approve" in await new(desk, "c")
    await desk.do("autoapply shop /files autoapply off")
    assert "to approve" in await new(desk, "d")
    await desk.do(f"autoapply shop /files revoke shop /files grant {shop}")
    assert "to approve" in await new(desk, "e")


async def test_its_time_runs_on_across_a_restart(gate, data):
    async with opened_desk(data) as desk:
        await desk.do("autoapply shop")
    async with opened_desk(data) as desk:
        assert "at once" in await new(desk, "a")
        desk.ctx.clock.ahead = 7201
        assert await desk.do("autoapply") == "Auto-apply is off."


async def test_setting_the_clock_back_gives_no_more_time(gate, data):
    async with opened_desk(data) as desk:
        await desk.do("autoapply shop 30m")
        desk.ctx.clock.ahead = -3600
        assert "at once" in await new(desk, "a")
        desk.ctx.clock.ahead += 1801
        assert "at once" not in await new(desk, "b")
        desk.ctx.clock.ahead = 600
        await desk.do("autoapply shop 30m")
    async with opened_desk(data) as desk:  # Its clock is ten minutes behind that one.
        assert "at once" not in await new(desk, "c")
