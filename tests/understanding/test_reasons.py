"""Calls that make sense only beside their `why`, or beside the message that the plugin saw."""

import asyncio

import pytest

from sfiles.actions.model import wishes
from sfiles.actions.user.chat import answer_message
from tests.rig import number_in, tree_of, write

STEPS = "Mix the dough\nLet it rise\nBake for 30 minutes\n"
CHANGES = "# Changes\n\n## Unreleased\n- Icon\n\n## 1.0\n- First\n"
PANCAKES = "- 200 g flour\n- 2 eggs\n- 2 spoons of sugar\n"
HOURS = "Weekdays: 9am - 5pm\nSaturday: 10am - 4pm\n"
STOCK = "item,price,count\npears,2.10,25\nplums,2.10,9\n"


async def says(desk, message):
    body = {"text": message, "files": [], "first": False}
    return (await asyncio.to_thread(answer_message, desk.ctx, body))["text"]


async def made(desk, tool, **arguments):
    text = await desk.call(tool, **arguments)
    await desk.do(f"apply {number_in(text)}")
    return text


@pytest.mark.parametrize(
    ("text", "old", "new", "why", "after"),
    [
        ("© 2024 Kim\n", "2026", "2027", "", "© 2027 Kim\n"),
        ("Mail: k@a.example\n", "old@x.example", "k@b.example", "", "Mail: k@b.example\n"),
        ("Jo 555-0101\nMo 555-0102\n", "555-1234", "555-9999", "Mo", "Jo 555-0101\nMo 555-9999\n"),
        ("f(url, wait=10)\n", "default_wait = 10", "default_wait = 30", "", "f(url, wait=30)\n"),
        (PANCAKES, "2", "3", "Correct egg count", PANCAKES.replace("2 eggs", "3 eggs")),
        (STOCK, "2.30", "2.40", "Pears cost 2.40", STOCK.replace("2.10,25", "2.40,25")),
        ("- [ ] bins\n- [ ] laundry\n", "laundry", "done", "", "- [ ] bins\n- [x] laundry\n"),
        (
            "Kim\nEmail: a@a.example\n",
            "My mail",
            "Email: b@b.example",
            "",
            "Kim\nEmail: b@b.example\n",
        ),
        (
            HOURS,
            "10am - 4pm",
            "6pm - 4pm",
            "Close at 6pm on Saturdays",
            HOURS.replace("4pm", "6pm"),
        ),
        (HOURS, "9am", "8am", "Open at 8am on weekdays", HOURS.replace("9am", "8am")),
        ("a()\n  b()\n", "b()", "#", "Comment out b", "a()\n  # b()\n"),
        ("a()\n  console.log('a', a);\nb()\n", "console.log", "", "", "a()\nb()\n"),
    ],
)
async def test_a_guessed_value_means_the_one_that_fits(desk, shop, text, old, new, why, after):
    file = write(shop / "a.txt", text)
    reply = await made(desk, "edit_file", file="a.txt", old_text=old, new_text=new, why=why)
    assert file.read_bytes().decode() == after and "Warning" not in reply


@pytest.mark.parametrize(
    ("text", "old", "new", "why"),
    [
        ("From 2020 to 2024\n", "2026", "2027", "Update the year"),
        ("© 2027, since 1990\n", "2026", "2027", ""),
        ("Room 4\n", "7", "8", "Change the floor"),
        (STOCK, "2.30", "2.40", "Pears and plums cost 2.40"),
    ],
)
async def test_a_guessed_value_that_nothing_singles_out_is_refused(desk, shop, text, old, new, why):
    write(shop / "a.txt", text)
    sent = {"file": "a.txt", "old_text": old, "new_text": new, "why": why}
    assert "Step 2 of 2" in await desk.refused("edit_file", **sent)
    assert "Step 2" not in await desk.refused("edit_file", **sent)


@pytest.mark.parametrize(
    ("text", "message", "where", "row"),
    [
        (STEPS, "In a.md add 'Heat it' before the baking step", "start", 2),
        (STEPS, "Put Heat it at the top of a.md", "end", 0),
        (STEPS, "Add Salt after the dough, and add Heat it too", "end", 3),
        (CHANGES, "Add Heat it under Unreleased in a.md", "end", 4),
        (CHANGES, "Add Heat it to the unreleased section", "end", 4),
    ],
)
async def test_a_line_goes_where_the_user_said(desk, shop, text, message, where, row):
    file = write(shop / "a.md", text)
    await says(desk, message)
    await made(desk, "add_line", file="a.md", item="Heat it", where=where, why="as asked")
    assert file.read_bytes().decode().splitlines()[row].endswith("Heat it")


async def test_a_line_s_own_words_name_no_place(desk, shop):
    file = write(shop / "a.md", STEPS)
    await made(desk, "add_line", file="a.md", item="Rest after mixing", why="Add rest after mixing")
    assert file.read_bytes().decode() == f"{STEPS}Rest after mixing\n"


async def test_a_new_file_goes_in_the_folder_that_its_reason_names(desk, shop):
    write(shop / "archive" / "old.txt", "a\n")
    await desk.do(f"autoapply {shop} on")
    sent = {"file": "a.txt", "text": "b\n", "mode": "w", "why": "A note in the archive folder"}
    assert "its path was a guess" in await made(desk, "write_file", **sent)
    assert (shop / "archive" / "a.txt").exists() and not (shop / "a.txt").exists()


@pytest.mark.parametrize(
    ("why", "moved"),
    [
        ("move .log files to the archive", {"archive/a.log"}),
        ("Archive the PDFs and *.log", {"archive/a.log", "archive/c.PDF"}),
        ("Move old files", {f"archive/new/{name}" for name in ("a.log", "b.txt", "c.PDF")}),
    ],
)
async def test_a_folder_means_its_files_of_the_kind_that_is_named(desk, shop, why, moved):
    for name in ("new/a.log", "new/b.txt", "new/c.PDF"):
        write(shop / name, name)
    (shop / "archive").mkdir()
    desk.set("tools.reorganize", True)
    await made(desk, "propose_move", source="shop/new", destination="shop/archive", why=why)
    assert {name for name, data in tree_of(shop).items() if data and "archive" in name} == moved


async def test_a_listing_says_that_it_lacks_a_waiting_move(desk, shop):
    write(shop / "new" / "a.log", "a\n")
    desk.set("tools.reorganize", True)
    await desk.call("propose_move", source="new/*.log", destination="shop/old/")
    assert "not in this list: #1" in await desk.call("list_folder", folder="new")


async def test_the_second_half_of_a_request_is_asked_for_once(desk, shop):
    write(shop / "dev.ini", "port = 80\n")
    await says(desk, "Copy dev.ini to test.ini and set the port to 81 in the copy")
    reply = await desk.call("copy_file", file="dev.ini", new_file="test.ini")
    assert 'Step 2 of 2: "set the port to 81 in the copy"' in reply
    assert "Success" in await desk.call("set_value", file="test.ini", name="port", value="81")
    await desk.do("apply all")
    assert tree_of(shop) == {"dev.ini": b"port = 80\n", "test.ini": b"port = 81\n"}
    await desk.do("undo task 1")
    assert tree_of(shop) == {"dev.ini": b"port = 80\n"}


async def test_a_waiting_copy_does_not_show_a_source_that_is_denied_since(desk, shop):
    write(shop / "private" / "a.ini", "key = heron\n")
    await desk.call("copy_file", file="private/a.ini", new_file="shop/b.ini")
    await desk.do(f"grant {shop / 'private'} deny")
    assert "heron" not in await desk.refused("set_value", file="shop/b.ini", name="x", value="1")


@pytest.mark.parametrize(
    ("message", "old", "new", "warning"),
    [
        ("How many eggs do I need?", "2 eggs", "3 eggs", "asked a question"),
        ("No eggs left. Take them off the list.", "eggs", "eggs, none", "this adds text"),
        ("It needs 3 eggs, not 2", "2 spoons", "3 spoons", "another line better: - 2 eggs"),
    ],
)
async def test_a_change_against_the_message_is_warned_of(desk, shop, message, old, new, warning):
    write(shop / "a.md", PANCAKES)
    await says(desk, message)
    assert warning in await desk.call("edit_file", file="a.md", old_text=old, new_text=new)
    await desk.do("reject")
    desk.ctx.clock.ahead += 601
    assert warning not in await desk.call("edit_file", file="a.md", old_text=old, new_text=new)


async def test_a_value_that_the_reason_calls_a_rename_is_one(desk, shop):
    file = write(shop / "a.py", "tmp = 0\nprint(tmp)\n")
    await made(desk, "set_value", file="a.py", name="tmp", value="n", why="Renaming tmp to n.")
    assert file.read_bytes() == b"n = 0\nprint(n)\n"


async def test_a_reply_is_never_written_into_a_file(desk, shop):
    write(shop / "a.py", "cost = 1\n")
    reply = await desk.call("rename_everywhere", old_name="cost", new_name="price")
    for echo in (reply, *reply.splitlines()):
        assert "a tool's reply" in await desk.refused("add_line", file="a.py", item=echo)


async def test_a_reading_leads_on_to_the_answer_or_the_change(desk, shop):
    write(shop / "info.txt", "Bins go out on Monday.\nGuest wifi: Heron\n")
    assert "Found: Guest wifi: Heron" in await desk.call("search", words="guest wifi")
    assert "has 2 lines" in await desk.call("read_file", file="info.txt", about="number of notes")
    write(shop / "names.txt", "Omar\nLena\nTheo\n")
    count = {"file": "names.txt", "sql": "SELECT COUNT(*) FROM names"}
    assert "has 3 lines" in await desk.call("query_table", **count)
    await says(desk, "When do the bins go out?")
    assert (await desk.call("search", words="bins")).split("\n")[-1].startswith("Now answer")
    await says(desk, "Which file mentions the bins?")
    assert (await desk.call("search", words="bins")).endswith("Name the file.")
    await says(desk, "Change the wifi to Crane")
    assert "Step 2 of 2: make the change" in await desk.call("search", words="wifi")


async def test_the_plugin_adds_totals_to_a_question_and_a_file_called_by_its_kind(desk, shop):
    write(shop / "stock.csv", STOCK)
    write(shop / "party" / "guests.txt", "Omar\nLena\n")
    assert "total count = 34" in await says(desk, "How much fruit is in stock.csv?")
    assert "Omar" in await says(desk, "Take Lena off the guest list")
    assert "Omar" not in await says(desk, "The guests come at six")


async def test_a_new_setting_is_added_with_a_warning_unless_another_may_be_meant(desk, shop):
    file = write(shop / "a.toml", "dark_mode = false\n")
    await desk.refused("set_value", file="a.toml", name="night", value="1", why="Dark at night")
    sent = {"file": "a.toml", "name": "retries", "value": "3", "why": "Set retries to 3"}
    assert "so it is added" in await made(desk, "set_value", **sent)
    assert file.read_bytes() == b"dark_mode = false\nretries = 3\n"


@pytest.mark.parametrize(
    ("message", "is_question", "jobs"),
    [
        ("In a.txt, who signed?", True, 0),
        ("Wie viele Eier stehen in a.txt?", True, 0),
        ("Can you fix the typo?", False, 1),
        ("What about 9000?", False, 0),
        ("Which port is it? Set it to 80.", False, 1),
        ("In a.ini set host to b and user to c", False, 2),
        ("Add 'wash up and make tea' to a.txt", False, 1),
        ("Make a.txt with salt and pepper", False, 1),
    ],
)
def test_what_a_message_asks_for(message, is_question, jobs):
    assert (wishes.is_question(message), len(wishes.jobs_in(message))) == (is_question, jobs)


@pytest.mark.parametrize("old", ["60", "30"])
async def test_a_number_is_found_by_its_section_and_its_name(desk, shop, old):
    text = "[http]\ntimeout = 30\n\n[database]\npool = 30\ntimeout = {}\n"
    file = write(shop / "server.ini", text.format(30))
    why = "increase database timeout to 90 seconds"
    await made(desk, "edit_file", file="server.ini", old_text=old, new_text="90", why=why)
    assert file.read_text(encoding="utf-8") == text.format(90)


@pytest.mark.parametrize(
    ("why", "above", "is_warned"),
    [
        ("Put soap at the end of the toiletries on my packing list", "- Comb", False),
        ("put at the end of the list", "- Passport", True),
        ("add it at the end of packing.md", "- Passport", False),
    ],
)
async def test_a_line_for_the_end_of_a_file_with_sections(desk, shop, why, above, is_warned):
    text = "# Packing\n\n## Toiletries\n- Comb\n\n## Papers\n- Passport\n"
    file = write(shop / "packing.md", text)
    reply = await made(desk, "add_line", file="packing.md", text="Soap", where="end", why=why)
    assert file.read_text(encoding="utf-8") == text.replace(above, f"{above}\n- Soap")
    assert ("Warning: No section was named" in reply) == is_warned


async def test_several_rows_go_only_if_the_reason_means_several(desk, shop):
    rows = ["ref,state\n", "1,cancelled\n", "2,was cancelled once\n", "3,cancelled\n", "4,paid\n"]
    file = write(shop / "bookings.csv", "".join(rows))
    sent = {"file": "bookings.csv", "text": "Cancelled"}
    for why in ("the cancelled booking", "the cancelled class", "cancelled bookings.csv row"):
        assert "Nothing was changed" in await desk.refused("remove_line", **sent, why=why)
    assert "all are removed" in await made(desk, "remove_line", **sent, why="Cancelled bookings")
    assert file.read_text(encoding="utf-8") == "".join(rows[::2])
