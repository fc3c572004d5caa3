"""Paths that a model makes up."""

import pytest

from tests.rig import number_in, tree_of, write

INVENTED = [
    "/path/to/hours.txt",
    "/hours.txt",
    "C:/Users/YourUsername/Documents/hours.txt",
    "C:\\Users\\YourUsername\\hours.txt",
    "/home/user/work/hours.txt",
    "path/to/hours.txt",
    "hours.txt",
]


@pytest.fixture
def hours(shop):
    return write(shop / "site" / "hours.txt", "Open until 5\n")


@pytest.mark.parametrize("typed", INVENTED)
async def test_it_means_the_one_granted_file_of_that_name(desk, hours, typed):
    text = await desk.call("read_file", path=typed)
    assert "Open until 5" in text and "site" in text
    await desk.propose("propose_edit", path=typed, old_text="until 5", new_text="until 6")
    await desk.do("apply")
    assert hours.read_bytes() == b"Open until 6\n"


async def test_several_that_fit_are_listed(desk, shop, hours):
    write(shop / "old" / "hours.txt", "Open until 5\n")
    text = await desk.refused("edit_file", file="/path/to/hours.txt", old_text="5", new_text="6")
    assert text.startswith("Nothing was changed.") and "old" in text and "site" in text
    assert "site" in await desk.call("read_file", path="/home/user/site/hours.txt")


async def test_a_real_file_outside_the_grants_is_not_swapped(desk, home, hours):
    outside = write(home / "private" / "hours.txt", "Private\n")
    for typed in (str(outside), "~/private/hours.txt", "private/hours.txt"):
        text = await desk.refused("read_file", path=typed)
        assert "Open until" not in text and "Private" not in text
        await desk.refused("edit_file", file=typed, old_text="5", new_text="6")
    assert (await desk.status())["waiting"] == []


async def test_no_repair_reaches_a_secret_or_denied_file(desk, shop):
    write(shop / "app" / ".env", "KEY=hunter2\n")
    write(shop / "closed" / "pay.txt", "hunter2\n")
    await desk.do(f"grant {shop / 'closed'} deny")
    for typed in ("/path/to/.env", "/path/to/pay.txt", "pay.txt", "pay_list.txt"):
        for sent in ({"path": typed}, {"file": typed, "about": "hunter2 key"}):
            text = await desk.refused("read_file", **sent)
            assert "=hunter2" not in text and "closed" not in text


async def test_a_change_through_a_guessed_path_is_never_auto_applied(desk, shop, hours):
    await desk.do(f"autoapply {shop}")
    await desk.propose("edit_file", file="/path/to/hours.txt", old_text="5", new_text="6")
    await desk.propose("create_file", file="/path/to/new.txt", text="a\n")
    assert len((await desk.status())["waiting"]) == 2
    assert tree_of(shop) == {"site": None, "site/hours.txt": b"Open until 5\n"}
    await desk.propose("create_file", file=str(shop / "exact.txt"), text="a\n")
    assert (shop / "exact.txt").exists()


@pytest.mark.parametrize("folder", ["/path/to/project", "/home/user/Documents", "your_folder"])
async def test_an_invented_folder_means_the_grants(desk, hours, folder):
    assert "hours.txt" in await desk.call("search_in_files", text="Open", folder=folder)
    assert "hours.txt" in await desk.call("list_folder", folder=folder)


@pytest.mark.parametrize(
    "typed", ["/path/to/new.txt", "/new.txt", "C:/Users/YourUsername/Desktop/new.txt"]
)
async def test_a_new_file_under_an_invented_parent_goes_to_the_grant(desk, shop, typed):
    await desk.do(f"apply {await desk.propose('propose_new_file', path=typed, content='a')}")
    assert tree_of(shop) == {"new.txt": b"a"}


async def test_with_two_writable_grants_a_new_file_s_place_is_asked_for(desk, home):
    (home / "papers").mkdir()
    await desk.do(f"grant {home / 'papers'}")
    text = await desk.refused("create_file", file="/path/to/new.txt", text="a")
    assert "papers" in text and "shop" in text


async def test_a_name_made_of_the_request_s_words_finds_the_file(desk, shop):
    file = write(shop / "lists" / "shopping.md", "- eggs\n")
    text = await desk.call("add_line", file="shopping_list.txt", text="milk")
    await desk.do(f"apply {number_in(text)}")
    assert "shopping.md" in text and file.read_bytes() == b"- eggs\n- milk\n"


async def test_a_copy_with_a_bare_name_stays_beside_its_original(desk, hours):
    await desk.propose("copy_file", file="hours.txt", new_file="old.txt")
    await desk.do("apply")
    assert hours.with_name("old.txt").read_bytes() == hours.read_bytes()


async def test_a_stray_argument_stops_only_a_tool_that_changes_things(desk, hours):
    assert "Open" in await desk.call("read_file", path=str(hours), encoding="utf-8")
    sent = {"path": str(hours), "old_text": "5", "new_text": "6", "dryRun": True}
    assert "dryRun" in await desk.refused("propose_edit", **sent)
