"""Each kind of call that SmolLM3-3B was seen to send, with what must come of it."""

import json

import pytest

from tests.rig import number_in, tree_of, write

SPENT = "what,amount\nfood,41.20\ntravel,120.00\nfood,18.30\n"


async def made(desk, tool, **arguments):
    """Applies the proposal, and returns the reply."""
    text = await desk.call(tool, **arguments)
    await desk.do(f"apply {number_in(text)}")
    return text


async def test_a_question_gets_a_small_file_whole_and_a_long_one_s_best_lines(desk, shop):
    write(shop / "lease.txt", "Rent: 950\nDeposit: 1425\n")
    text = await desk.call("read_file", file="lease.txt", about="how much to pay")
    assert "whole file:\nRent: 950\nDeposit: 1425\n" in text
    write(shop / "manual.txt", "Wipe the tray.\n" * 900 + "The warranty is 26 months.\n")
    text = await desk.call("read_file", file="manual.txt", about="warranty period")
    assert "901|The warranty is 26" in text and "only a part" in text and len(text) < 400


@pytest.mark.parametrize(
    ("about", "shown", "left_out"),
    [
        ("lines 10-11", "11|    return 5", "return 4"),
        ("last 2 lines", "return 399", "return 398"),
        ("the step_300 function", "return 300", "return 301"),
        ("all", "Outline", "return 300"),
    ],
)
async def test_about_also_takes_a_range_or_a_name(desk, shop, about, shown, left_out):
    code = "".join(f"def step_{n}():\n    return {n}\n" for n in range(1, 400))
    write(shop / "steps.py", f"import os\n{code}")
    text = await desk.call("read_file", file="steps.py", about=about)
    assert shown in text and left_out not in text


async def test_a_table_that_is_read_for_a_total_comes_with_its_totals(desk, shop):
    write(shop / "spent.csv", SPENT)
    text = await desk.call("read_file", file="spent.csv", about="total food cost")
    assert (
        "Found: - food: total amount = 59.50" in text and "biggest single amount = 120.00" in text
    )


async def test_a_member_for_json_gets_its_quotes(desk, shop):
    file = write(shop / "a.json", '{\n  "a": 1\n}\n')
    await made(desk, "add_line", file="a.json", item="private: true", where="end")
    await made(desk, "add_line", file="a.json", item="version: 1.0.2", where="end")
    assert json.loads(file.read_bytes()) == {"a": 1, "private": True, "version": "1.0.2"}


async def test_reading_a_made_up_file_searches_instead(desk, shop):
    write(shop / "house.md", "The wifi key is heron42.\n")
    text = await desk.call("read_file", file="wifi_key.txt", about="wifi key")
    assert "house.md" in text and "heron42" in text


async def test_a_setting_in_a_made_up_file_is_found_and_warned_of(desk, shop):
    file = write(shop / "net" / "limits.py", "MAX_RETRIES = 3\n")
    write(shop / "app.py", "print(MAX_RETRIES)\n")
    sent = {"file": "settings.py", "name": "MAX_RETRIES"}
    assert "Warning: There is no file" in await made(desk, "set_value", **sent, value="5")
    assert file.read_bytes() == b"MAX_RETRIES = 5\n"
    write(shop / "other.py", "MAX_RETRIES = 3\n")
    text = await desk.refused("set_value", **sent, value="7")
    assert "limits.py" in text and "other.py" in text


@pytest.mark.parametrize("file", ["", "all", "*", "shop", "/path/to/project"])
async def test_a_rename_reaches_every_file(desk, shop, file):
    write(shop / "a.py", "def cost(): ...\n")
    write(shop / "src" / "b.py", "cost(cost_2)\n")
    await made(desk, "rename_everywhere", old_name="cost", new_name="price", file=file)
    assert (shop / "a.py").read_bytes() == b"def price(): ...\n"
    assert (shop / "src" / "b.py").read_bytes() == b"price(cost_2)\n"


async def test_renaming_a_file_s_name_moves_it_or_says_what_to_turn_on(desk, shop):
    write(shop / "post" / "a.txt", "a\n")
    sent = {"old_name": "a.txt", "new_name": "b.txt"}
    assert "tools.reorganize" in await desk.refused("rename_everywhere", **sent)
    desk.set("tools.reorganize", True)
    await made(desk, "rename_everywhere", **sent)
    assert tree_of(shop) == {"post": None, "post/b.txt": b"a\n"}


@pytest.mark.parametrize("where", ["after", "end"])
async def test_what_is_said_only_in_the_reason_still_counts(desk, shop, where):
    write(shop / "a.py", "tmp = 1\n")
    write(shop / "b.py", "tmp = 2\nmake()\nend()\n")
    await made(desk, "rename_everywhere", old_name="tmp", new_name="n", why="Rename tmp in a.py")
    added = {"file": "b.py", "item": "log()", "where": "after"}
    assert "Step 2 of 2" in await desk.refused("add_line", **added)
    await made(desk, "add_line", **added | {"where": where}, why="to place after the make line")
    assert tree_of(shop) == {"a.py": b"n = 1\n", "b.py": b"tmp = 2\nmake()\nlog()\nend()\n"}


@pytest.mark.parametrize("filler", ["", "x = 1\n" * 500])
@pytest.mark.parametrize(
    ("tool", "sent"),
    [
        ("edit_file", {"old_text": "subtracts", "new_text": "adds"}),
        ("edit_file", {"old_text": "It must add.", "new_text": "It must add."}),
        ("set_value", {"name": "operator", "value": "+"}),
    ],
)
async def test_a_guess_that_fits_nothing_gets_the_text_to_copy(desk, shop, tool, sent, filler):
    write(shop / "maths.py", f"{filler}def add(a, b):\n    return a - b\n")
    text = await desk.refused(tool, file="maths.py", why="Fix the add function.", **sent)
    assert text.startswith("Nothing was changed.") and len(text) < 500
    assert "\ndef add(a, b):\n    return a - b\n" in text and "Step 2 of 2" in text


async def test_a_setting_written_over_another_is_warned_of(desk, shop):
    write(shop / "a.toml", "port = 1\n")
    sent = {"file": "a.toml", "old_text": "port = 1", "new_text": "timeout = 5"}
    assert "Warning: port is gone" in await desk.call("edit_file", **sent)


@pytest.mark.parametrize(
    ("tool", "sent"),
    [
        ("add_line", {"text": "tea"}),
        ("add_line", {"text": "tea", "where": "after milk"}),
        ("remove_line", {"text": "milk"}),
        ("edit_file", {"old_text": "eggs", "new_text": "eggs\ntea"}),
        ("edit_file", {"old_text": "", "new_text": "tea"}),
        ("set_value", {"name": "eggs", "value": "6"}),
        ("rename_everywhere", {"old_name": "eggs", "new_name": "duck eggs"}),
    ],
)
async def test_a_repeated_call_never_does_the_job_twice(desk, shop, tool, sent):
    write(shop / "list.txt", "milk\noat milk\n2 eggs\n")
    await desk.call(tool, file="list.txt", **sent)
    await desk.call(tool, file="list.txt", **sent)
    assert len((await desk.status())["waiting"]) == 1
    await desk.do("apply")
    await desk.call(tool, file="list.txt", **sent)
    assert (await desk.status())["waiting"] == []


@pytest.mark.parametrize(
    ("name", "text", "sent"),
    [
        (
            "a.py",
            "def add(a, b):\n    return a - b\n\ndef cut(a, b):\n    return a - b\n",
            {"old_text": "a - b", "new_text": "a + b", "why": "Make the add function add"},
        ),
        (
            "a.toml",
            "[db]\ntimeout = 5\n[web]\ntimeout = 5\n",
            {"name": "timeout", "value": "9", "why": "Raise the db timeout"},
        ),
        ("a.txt", "Tea: 2.50\nMilk: 2.50\n", {"old_text": "2.50", "new_text": "3", "why": "Tea"}),
    ],
)
async def test_the_reason_chooses_among_several_places(desk, shop, name, text, sent):
    file, tool = write(shop / name, text), "set_value" if "name" in sent else "edit_file"
    await desk.refused(tool, file=name, **sent | {"why": "Mend it"})
    assert "Warning" not in await made(desk, tool, file=name, **sent)
    after = file.read_bytes().decode()
    assert after != text and after.splitlines()[-1] == text.splitlines()[-1]


@pytest.mark.parametrize(
    ("table", "item", "row"),
    [
        ("name,age\nAbe,30\n", "Dana, age 41", "Dana,41"),
        ("name,age\nAbe,30\n", "Dana,41,", "Dana,41"),
        ("Name;Age\nAbe;30\n", "name: Dana, age: 41", "Dana;41"),
        ("name,age\nAbe,30\n", '"Lee, Dana",41', '"Lee, Dana",41'),
        ("Name,Room\nAbe,Room 3\n", "Dana,Room 4", "Dana,Room 4"),
    ],
)
async def test_a_line_for_a_csv_file_becomes_its_row(desk, shop, table, item, row):
    file = write(shop / "people.csv", table)
    assert "Warning" not in await made(desk, "add_line", file="people.csv", item=item)
    assert file.read_bytes().decode() == f"{table}{row}\n"
    assert "Warning" in await desk.call("add_line", file="people.csv", item="Eve")


async def test_totals_by_group_are_named(desk, shop):
    write(shop / "spent.csv", SPENT)
    sql = "SELECT SUM(amount) FROM spent.csv GROUP BY what;"
    assert "59.50 | food" in await desk.call("query_table", file="spent.csv", sql=sql)


async def test_an_edit_that_says_it_adds_a_line_keeps_the_line_it_names(desk, shop):
    file = write(shop / "a.sh", "make\nexit\n")
    sent = {"old_text": "make", "new_text": "echo Done", "why": "Add echo Done after make in a.sh"}
    await made(desk, "edit_file", file="a.sh", **sent)
    assert file.read_bytes() == b"make\necho Done\nexit\n"


async def test_a_second_line_with_one_label_is_an_update_or_warned_of(desk, shop):
    file = write(shop / "hours.txt", "Saturday: 4pm\nSunday: closed\n")
    await made(desk, "add_line", file="hours.txt", item="Saturday: 6pm", why="Update the hours")
    assert file.read_bytes() == b"Saturday: 6pm\nSunday: closed\n"
    assert "Warning" in await desk.call("add_line", file="hours.txt", item="Saturday: 7pm")


async def test_a_placeholder_for_the_file_gives_way_to_the_name_in_the_reason(desk, shop):
    file = write(shop / "list.txt", "milk\n")
    await made(desk, "add_line", file="<file>", item="tea", why="Add tea to list.txt")
    assert file.read_bytes() == b"milk\ntea\n"


async def test_a_made_up_tool_for_one_line_leads_on_to_an_edit(desk, shop):
    text = await desk.refused("comment_out_line", file="run.py", line="print(1)")
    assert text.endswith("call for edit_file, and no words.")
