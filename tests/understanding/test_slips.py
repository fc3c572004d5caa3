"""What a model wraps around its text or drops from it is repaired or warned of."""

import pytest

from tests.rig import write


async def applied(desk, tool, **arguments):
    """The proposal's warnings."""
    await desk.propose(tool, **arguments)
    (waiting,) = (await desk.status())["waiting"]
    await desk.do("apply")
    return waiting["warnings"]


@pytest.fixture(params=["propose_edit", "edit_file"])
def tool(request):
    return request.param


@pytest.mark.parametrize("end", ["\n", "\r\n"])
async def test_a_dropped_line_break_joins_no_lines(desk, shop, tool, end):
    file = write(shop / "size.py", f"width = 1  # cm{end}height = 2{end}")
    old, new = "width = 1  # cm\n", "width = 5  # cm"
    assert not await applied(desk, tool, path="size.py", old_text=old, new_text=new)
    assert file.read_bytes().decode() == f"width = 5  # cm{end}height = 2{end}"


@pytest.mark.parametrize(
    ("name", "sent", "saved"),
    [
        ("todo.md", r"# To do\n\n- paint\n- sand\n", "# To do\n\n- paint\n- sand\n"),
        ("a.py", r'x = 1\nprint("a\nb")\n', 'x = 1\nprint("a\\nb")\n'),
        ("a.py", r'print("a\nb")', r'print("a\nb")'),
        ("a.txt", r"C:\new\notes", r"C:\new\notes"),
        ("a.tex", r"\newpage", r"\newpage"),
        ("rate.js", "```javascript\nconst rate = 2;\n```", "const rate = 2;\n"),
        ("a.md", "```markdown\n# A\n```\n", "# A\n"),
        ("a.md", "```sh\nls\n```\n", "```sh\nls\n```\n"),
    ],
)
async def test_a_new_file_is_saved_as_it_was_meant(desk, shop, name, sent, saved):
    assert not await applied(desk, "propose_new_file", path=name, content=sent)
    assert (shop / name).read_bytes().decode() == saved


async def test_a_fence_around_new_text_is_removed(desk, shop, tool):
    file = write(shop / "a.js", "let a = 1;\nlet b = 2;\n")
    await applied(desk, tool, path="a.js", old_text="let a = 1;", new_text="```js\nlet a = 5;\n```")
    assert file.read_bytes() == b"let a = 5;\nlet b = 2;\n"


@pytest.mark.parametrize(
    "new",
    [
        "Total 5\n>>>>>>> REPLACE",
        "<<<<<<< SEARCH\nTotal 1\n=======\nTotal 5",
        "@@ -1 +1 @@\n-Total 1\n+Total 5",
        "*** Begin Patch\nTotal 5",
        "Total 5\n```",
        r"Total 5\nTax 1",
    ],
)
async def test_what_is_left_over_from_a_patch_is_warned_of(desk, shop, tool, new):
    write(shop / "a.txt", "Bill\nTotal 1\nEnd\n")
    assert await applied(desk, tool, path="a.txt", old_text="Total 1", new_text=new)


async def test_an_unread_edit_is_refused_only_if_the_user_asks(desk, shop, tool):
    write(shop / "a.txt", "Total 1\n")
    desk.set("read_before_edit", True)
    sent = {"path": "a.txt", "old_text": "Total 1", "new_text": "Total 5"}
    text = await desk.refused(tool, **sent)
    assert text.startswith("Nothing was changed.") and "Total 1" in text
    await desk.propose(tool, **sent)
