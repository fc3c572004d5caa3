"""Finding the passage that a careless model meant, and refusing when that is not certain."""

import unicodedata

import pytest

from tests.rig import number_in, write

NESTED = "def f():\n    if a:\n        b()\n    c()\n"
DECOMPOSED = unicodedata.normalize("NFD", "café")


@pytest.mark.parametrize(
    ("before", "old", "new", "after", "repair"),
    [
        ("a  \nb\t\nc \n", "a\nb\nc", "a\nB\nc", "a  \nB\nc \n", "trailing spaces"),
        ("a\nb\n", "a \nb  ", "a \nB", "a\nB\n", "trailing spaces"),
        ("a\nb\nc\n", "2|b\n3|c", "2|B\n3|c", "a\nB\nc\n", "line numbers"),
        ("a\n17\tapple\n", "2|17\tapple", "17\tpear", "a\n17\tpear\n", "line numbers"),
        ("a\n404: x\n", "2: 404: x", "404: y", "a\n404: y\n", "line numbers"),
        ("a\nb\nb\n", "3|b", "B", "a\nb\nB\n", "line numbers"),
        ("a\n  b\n", "2|   b\n", "2|   B\n3|   C\n", "a\n  B\n  C\n", "line numbers"),
        ("a\r\nb", "1\ta\n2\tb\n", "1\ta\n2\tB\n", "a\r\nB", "line numbers"),
        (NESTED, "if a:\n    b()", "if a:\n    d()\ne()", None, "indentation"),
        (
            "if a:\n\tb()\n",
            "if a:\n    b()",
            "if a:\n    b()\n        c()",
            "if a:\n\tb()\n\t\tc()\n",
            "indentation",
        ),
        (
            "\tif a:\n\t\tb()\n",
            "if a:\n    b()",
            "if a:\n    c()",
            "\tif a:\n\t\tc()\n",
            "indentation",
        ),
        ("if a:\n  b()\n", "if a:\n\tb()", "if a:\n\tc()", "if a:\n  c()\n", "indentation"),
        ("a()\nb()\n", "    a()\n    b()", "    a()\n    c()", "a()\nc()\n", "indentation"),
        ("it’s old\n", "it's old", "it's new", "it’s new\n", "look-alike"),
        ("“a” – b\xa0c\n", '"a" - b c', '"a" - b d', "“a” – b\xa0d\n", "look-alike"),
        ("it's old\n", "it’s old", "it’s new", "it's new\n", "look-alike"),
        (f"{DECOMPOSED} old\n", "café old", "café new", f"{DECOMPOSED} new\n", "look-alike"),
        ("a\nb\n", "a\\nb", "a\\nc", "a\nc\n", "escaping"),
        ('say("x\\n")\n', 'say(\\"x\\\\n\\")', 'say(\\"y\\\\n\\")', 'say("y\\n")\n', "escaping"),
        ("\x1b[1m old\n", "␛[1m old", "␛[1m new", "\x1b[1m new\n", "spelled-out"),
    ],
)
async def test_each_repair_is_made_and_named(desk, shop, before, old, new, after, repair):
    file = write(shop / "a.txt", before)
    await desk.call("read_file", path="a.txt")
    reply = await desk.call("propose_edit", path="a.txt", old_text=old, new_text=new)
    assert repair in reply and repair in await desk.do("pending")
    await desk.do(f"apply {number_in(reply)}")
    shifted = "def f():\n    if a:\n        d()\n    e()\n    c()\n"
    assert file.read_bytes().decode() == (after or shifted)


@pytest.mark.parametrize(
    ("text", "old", "new", "said"),
    [
        ("a\n", "", "b", "old_text is empty"),
        ("a\n", "a", "a", "are the same"),
        ("a\r\nb\r\n", "a\nb", "a\r\nb", "changes nothing"),
        ("aaa\n", "aa", "b", "fits 2 places"),
        ("x\ny\nx\n", "x", "z", "at line 1, 3"),
        ("a \nb\nc\na  \nb\n", "a\nb", "z", "at line 1, 4"),
        ("a\nb\nc\n", "3|b", "3|B", "is not in"),
        ("name\nage\n", "1| name |\n2| age |", "x", "is not in"),
        ("first\nsecond\n", "1. first\n2. second", "x", "is not in"),
        (
            "def f():\n    one()\n    two()\nend\n",
            "def f():\n    uno()\n    two()\nend",
            "x",
            "2|    one()",
        ),
        ("if a:\n    b()\n    c()\n", "if a:\n  b()\n      c()", "x", "is not in"),
    ],
)
async def test_what_is_not_certain_is_refused(desk, shop, text, old, new, said):
    write(shop / "a.txt", text)
    await desk.call("read_file", path="a.txt")
    assert said in await desk.refused("propose_edit", path="a.txt", old_text=old, new_text=new)
    assert not desk.ctx.queue.waiting


async def test_a_table_that_looks_numbered_is_taken_as_it_is(desk, shop):
    file = write(shop / "a.md", "1|one\n2|two\n")
    await desk.do(f"apply {await desk.edit(file, '2|two', '2|zwei')}")
    assert file.read_bytes() == b"1|one\n2|zwei\n"


async def test_an_unread_file_is_shown_and_then_counts_as_read(desk, shop):
    desk.set("read_before_edit", True)
    write(shop / "a.txt", "".join(f"line {n}\n" for n in range(1, 100)))
    edit = {"path": "a.txt", "old_text": "line 50", "new_text": "fifty"}
    said = await desk.refused("propose_edit", **edit)
    assert "have not read" in said and "50|line 50" in said and "line 90" not in said
    assert await desk.propose("propose_edit", **edit) == 1


async def test_a_search_hit_counts_as_reading_and_the_rule_can_be_turned_off(desk, shop):
    desk.set("read_before_edit", True)
    write(shop / "a.txt", "needle\n")
    write(shop / "b.txt", "hay\n")
    await desk.call("search_in_files", text="needle")
    await desk.propose("propose_edit", path="a.txt", old_text="needle", new_text="pin")
    desk.set("read_before_edit", False)
    assert await desk.propose("propose_edit", path="b.txt", old_text="hay", new_text="x") == 2


async def test_replace_all_shows_every_place(desk, shop):
    file = write(shop / "a.txt", "cat\n" + "-\n" * 20 + "cat, cat\n")
    number = await desk.edit(file, "cat", "dog", replace_all=True)
    shown = await desk.do("pending")
    assert "+dog\n" in shown and "+dog, dog" in shown and "every place: 3" in shown
    write(file, file.read_bytes() + b"cat\n")
    assert "stands 4 times" in await desk.cannot(f"apply {number}")
    write(file, b"new\n" + file.read_bytes()[:-4])
    await desk.do(f"apply {number}")
    assert file.read_bytes() == b"new\ndog\n" + b"-\n" * 20 + b"dog, dog\n"


async def test_a_repeat_gets_the_same_number_and_then_already_made(desk, shop):
    file = write(shop / "a.py", "import os\n")
    edit = ("import os\n", "import os\nimport sys\n")
    assert await desk.edit(file, *edit) == await desk.edit(file, *edit) == 1
    await desk.do("apply 1")
    said = await desk.call("propose_edit", path=str(file), old_text=edit[0], new_text=edit[1])
    assert "already made" in said and not desk.ctx.queue.waiting
    await desk.do("undo")
    assert await desk.edit(file, *edit) == 2


async def test_a_repeated_refusal_is_firmer(desk, shop):
    first, second = [await desk.refused("read_file", path="nope.txt") for _ in range(2)]
    assert "Stop" not in first and second.startswith("Stop") and first in second


async def test_a_rejected_change_sent_again_is_flagged(desk, shop):
    file = write(shop / "a.txt", "a\n")
    await desk.do(f"reject {await desk.edit(file, 'a', 'b')}")
    await desk.edit(file, "a", "b")
    assert "rejected this same change as #1" in await desk.do("pending")


async def test_two_edits_to_one_file_both_apply_in_any_order(desk, shop):
    file = write(shop / "a.txt", "one\ntwo\n")
    await desk.edit(file, "one", "1\n1")
    await desk.edit(file, "two", "2")
    assert "Waiting changes are not in this text: #1, #2" in await desk.call(
        "read_file", path="a.txt"
    )
    await desk.do("apply 2 /files apply 1")
    assert file.read_bytes() == b"1\n1\n2\n"


async def test_edits_that_overlap_say_so(desk, shop):
    await desk.edit(write(shop / "a.txt", "one\n"), "one", "two")
    said = await desk.call("propose_edit", path="a.txt", old_text="one", new_text="three")
    assert "overlaps #1" in said


async def test_an_edit_builds_only_on_the_waiting_ones_that_it_needs(desk, shop):
    file = write(shop / "a.txt", "one\ntwo\n")
    await desk.edit(file, "one", "uno")
    await desk.edit(file, "two", "dos")
    await desk.edit(file, "dos", "zwei")
    await desk.edit(file, "zwei", "deux")
    assert "builds on #2" in await desk.cannot("apply 3")
    assert file.read_bytes() == b"one\ntwo\n"
    await desk.do("reject 1 /files apply 4 3 2")
    assert file.read_bytes() == b"one\ndeux\n"


async def test_an_edit_builds_on_a_waiting_new_file(desk, shop):
    await desk.propose("propose_new_file", path="src/a.txt", content="one\n")
    shown = await desk.call("read_file", path="src/a.txt")
    assert "not made yet: #1" in shown and "1|one" in shown
    await desk.propose("propose_edit", path="src/a.txt", old_text="one", new_text="two")
    await desk.do("apply all")
    assert (shop / "src/a.txt").read_bytes() == b"two\n"


@pytest.mark.parametrize("fate", ["reject 1", "apply 1 /files undo"])
async def test_a_dependent_edit_goes_stale_with_its_parent(desk, shop, fate):
    file = write(shop / "a.txt", "one\n")
    await desk.edit(file, "one", "two")
    await desk.edit(file, "two", "three")
    await desk.do(fate)
    write(file, "two\n")
    assert "builds on #1" in await desk.cannot("apply 2")
    assert (await desk.status())["waiting"][0]["stale"]


BODY = "".join(f"value_{n} = {n}\n" for n in range(40))


@pytest.mark.parametrize(
    ("name", "text", "old", "new", "warning"),
    [
        ("a.py", "a = 1\nb = 2\n", "b = 2", "b = 3\n# ... rest unchanged ...", "placeholder"),
        ("a.js", "a()\n", "a()", "b()\n// ... existing code ...", "placeholder"),
        ("a.js", "a()\n", "a()", "b()\n  // rest of the file remains the same", "placeholder"),
        ("a.html", "<p>\n", "<p>", "<p>\n<!-- other items unchanged -->", "placeholder"),
        ("a.py", "b = 1\n", "b = 1", "b = 2  # ... rest unchanged ...", "placeholder"),
        ("a.js", "a\n", "a", "function f() { /* ... existing code ... */ }", "placeholder"),
        ("a.js", "z\na\nb\nc\n", "a\nb\nc", "d\n// ...", "placeholder"),
        ("a.js", "a\n", "a", "a // ...", None),
        ("a.py", "import os\nimport re\n", "import os", "import os\nimport re", "twice"),
        ("a.py", "import re\nimport os\n", "import os", "import re\nimport os", "twice"),
        ("a.txt", "f(\n)\n", "f(", "f(\n)", None),
        ("a.ipynb", '{"source": ["x = 1"]}', "x = 1", 'x = "a"', "parse as JSON"),
        ("a.txt", "a\nb\n", "a\nb", "1|a\n2|c", "line numbers"),
        ("a.py", BODY, BODY[:-20], "", "large part"),
        ("a.py", "max=10\n", "x=1", "x=2", "inside a word: max=10"),
        ("a.txt", "a\n", "a", "a\u202eb", "<U+202E>"),
        ("a.txt", "a\n", "a", "a\u200db", "<U+200D>"),
        ("a.py", "x = (1)\n", "(1)", "(1", "parse as Python"),
        ("a.json", '{"a": 1}', "1", "1,", "parse as JSON"),
        ("a.toml", "a = 1\n", "1", "one", "parse as TOML"),
        (
            "a.txt",
            "a\n",
            "a",
            "می\u200cخواهم 👩\u200d💻"
            "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
            None,
        ),
        ("a.py", "def f():\n    pass\n", "pass", "...", None),
        (
            "a.py",
            "x = 1\n",
            "x = 1",
            "# Keep the existing rows.\n# The rest is in b.py.\nx = 2",
            None,
        ),
        ("a.md", "a\n", "a", "Wait... more is coming.\nThe other options remain the same.", None),
        ("a.py", "x = (\ny = 1\n", "y = 1", "y = 2", None),
        ("a.txt", "日本語です\n", "日本", "中国", None),
        ("a.txt", "a\nb\nc\n", "a\nb\nc", "B", "whole file"),
        ("a.py", "max_size = 1\n", "size = 1", "size = 2", "inside a word: max_size"),
        ("a.py", "rate = 1.5\n", "rate = 1", "rate = 3", "inside a word: 1.5"),
        ("a.txt", "a\nb\n", "b", "2|c\nmore", "line numbers"),
        ("a.js", "if (a) {\n    b()\n}\n", "  b()", "  c()\n  b()", "indented less"),
        ("a.py", "def f():\n    b()\n", "b()", "b()\n\nc()", None),
        ("a.py", "def f():\n    b()\n", "b()", "b()\n    c()", None),
        ("a.js", "a\n", "a", "{\n  ...rest,\n  ...previous\n}", None),
        ("a.txt", "a\n", "a", "# Other errors are handled here\n...     other = 1", None),
        ("a.txt", "a\n", "a", "# Existing rows are left unchanged", None),
        ("a.md", "It is _old_. Take 1.\n", "old", "new", None),
    ],
)
async def test_warnings_and_no_false_alarms(desk, shop, name, text, old, new, warning):
    await desk.edit(write(shop / name, text), old, new)
    warnings = (await desk.status())["waiting"][0]["warnings"]
    assert any(warning in line for line in warnings) if warning else not warnings


async def test_an_edit_with_the_same_result_is_the_same_proposal(desk, shop):
    file = write(shop / "a.py", "import os\nx = 1\n")
    first = await desk.edit(file, "import os", "import os\nimport re")
    assert await desk.edit(file, "x = 1\n", "import re\nx = 1\n") == first


async def test_only_an_outside_change_since_reading_is_warned_of(desk, shop):
    file = write(shop / "a.txt", "one\ntwo\nthree\n")
    await desk.do(f"apply {await desk.edit(file, 'one', '1')}")
    file.touch()
    assert "Warning" not in await desk.call(
        "propose_edit", path="a.txt", old_text="two", new_text="2"
    )
    write(file, "0\n1\ntwo\nthree\n")
    said = await desk.call("propose_edit", path="a.txt", old_text="three", new_text="3")
    assert "changed since the model read it" in said


async def test_a_retyped_file_is_sent_to_copy_files(desk, shop):
    write(shop / "a.py", BODY)
    write(shop / "short.py", "x = 1\n")
    await desk.propose("propose_new_file", path="unread.py", content=BODY)
    await desk.call("read_file", path="a.py")
    await desk.call("read_file", path="short.py")
    await desk.propose("propose_new_file", path="short2.py", content="x = 1\n")
    for _ in range(2):
        assert "copy_files" in await desk.refused("propose_new_file", path="b.py", content=BODY)
    near = {"path": "c.py", "content": BODY.replace("= 7", "= 8")}
    assert "copy_files" in await desk.refused("propose_new_file", **near)
    assert "Warning: It is a retyped near-copy" in await desk.call("propose_new_file", **near)


async def test_a_passage_is_not_found_again_in_another_place(desk, shop):
    file = write(shop / "a.py", "retries = 1\nf()\nf()\n")
    for old, new in [("retries = 1", "retries = 10"), ("retries = 1", "retries = 5")]:
        await desk.edit(file, old, new)
    assert "longer word" in (await desk.command("apply all")).refused[0]
    await desk.edit(file, "3|f()", "g()")
    await desk.edit(file, "3|f()", "h()")
    assert "stale" in (await desk.command("apply 3 4")).refused[0]
    assert file.read_bytes() == b"retries = 10\nf()\ng()\n"


async def test_a_repeat_is_known_however_its_path_is_spelled(desk, shop):
    file = write(shop / "a.py", "import os\n")
    await desk.do("autoapply shop")
    await desk.edit(file, "import os", "import os\nimport re")
    edit = {"path": "a.py", "old_text": "import os", "new_text": "import os\nimport re"}
    assert "already made" in await desk.call("propose_edit", **edit, replace_all=False)


async def test_one_parent_is_picked_from_many_waiting_changes(desk, shop):
    file = write(shop / "a.txt", "".join(f"<{n}>\n" for n in range(60)))
    for n in range(60):
        await desk.edit(file, f"<{n}>", f"[{n}]")
    assert desk.ctx.queue.get(await desk.edit(file, "[20]\n[21]", "x")).parents == (21, 22)
