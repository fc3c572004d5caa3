"""Rules when their folders move, and relative paths among nested ones."""

import pytest

from tests.needs import posix_only
from tests.rig import tree_of, write


def swap_for_link(folder):
    folder.rename(moved := folder.with_name("moved"))
    folder.symlink_to(moved)


@posix_only
@pytest.mark.parametrize(("access", "why"), [("deny", "closed"), ("read", "read-only")])
async def test_a_rule_holds_when_its_folder_is_swapped_for_a_link(desk, shop, access, why):
    file = write(shop / "private" / "a.txt", "old")
    await desk.do(f"grant {file.parent} {access}")
    swap_for_link(file.parent)
    assert why in await desk.refused("propose_edit", path=str(file), old_text="old", new_text="x")
    assert ("a.txt" in await desk.call("search_in_files", text="old")) == (access == "read")


@posix_only
async def test_a_grant_swapped_for_a_link_shows_as_missing_and_can_be_revoked(desk, shop):
    swap_for_link(shop)
    assert (await desk.status())["folders"][0]["missing"]
    await desk.do(f"revoke {shop}")
    assert not (await desk.status())["folders"]


async def test_the_only_grant_is_said_to_be_missing(desk, shop):
    shop.rmdir()
    assert "is missing" in await desk.refused("read_file", path="a.txt")
    assert "is missing" in await desk.refused("search_in_files", text="a")


async def test_a_dot_means_the_outer_grant(desk, shop, home):
    desk.set("tools.shell", True)
    await desk.do(f"grant {write(shop / 'inner' / 'a.txt', '').parent} read")
    assert "inner/" in await desk.call("list_folder", path=".")
    assert "in ~/code/shop." in await desk.call("run_command", command="echo a")
    await desk.do(f"grant {write(home / 'notes' / 'a.txt', '').parent}")
    assert "Send folder" in await desk.refused("run_command", command="echo a")


async def test_a_copy_takes_choices_and_a_folder_with_brackets(desk, shop):
    for name in ("a.ts", "b.css", "c.md"):
        write(shop / "app" / "[id]" / name, name)
    await desk.propose("copy_files", source="app/[id]/*.{ts,css}", destination="out")
    await desk.do("apply")
    assert tree_of(shop / "out") == {"a.ts": b"a.ts", "b.css": b"b.css"}
