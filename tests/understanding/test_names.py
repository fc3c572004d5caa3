"""Tools that a model makes up, and advice that names the tools it was shown."""

from tests.rig import write


async def test_a_made_up_tool_means_the_one_that_does_the_job(desk, shop):
    await desk.propose("write_file", path="a.txt", content="one\n")
    await desk.do("apply")
    await desk.propose("appendLine", filename="a.txt", line="two")
    await desk.do("apply")
    assert (shop / "a.txt").read_bytes() == b"one\ntwo\n"
    assert "a.txt" in await desk.call("list_directory", path="shop")
    assert "is off" in await desk.refused("delete_file", path="a.txt")
    assert "Use one of: search" in await desk.refused("send_mail", to="a")


async def test_advice_names_tools_of_the_kind_that_was_called(desk, shop):
    write(shop / "a.txt", "one\n")
    assert "Use edit_file" in await desk.refused("create_file", file="a.txt", text="two")
    assert "Call search or" in await desk.refused("read_file", file="zzz/qqq.xyz")
    assert "Use propose_edit" in await desk.refused("propose_new_file", path="a.txt", content="2")
