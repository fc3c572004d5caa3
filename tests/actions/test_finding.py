"""`find_files` as the model sees it."""

import asyncio

from tests.rig import write


async def test_hits_say_whether_they_are_granted(desk, shop, home):
    write(shop / "tax.txt", ""), write(home / "Documents" / "2023" / "tax.pdf", "")
    changed = asyncio.Event()
    desk.ctx.events.subscribe(lambda event: desk.ctx.loop.call_soon_threadsafe(changed.set))
    desk.ctx.index.start()
    while desk.ctx.index.progress().state != "ready":
        await changed.wait()
        changed.clear()
    hint, granted, other = (await desk.call("find_files", query="*.pdf, *.txt")).splitlines()
    assert "ask the user" in hint and granted.startswith("~/code/shop/tax.txt  20")
    assert other == "~/Documents/2023/tax.pdf (not granted)"
    assert "tax.txt" not in (
        found := await desk.call("find_files", query="tax", folder="Documents")
    )
    assert other in found
    for invented in ("srcc", "~/nope"):
        found = await desk.call("find_files", query="tax", folder=invented)
        assert f"no folder {invented}" in found and "tax.txt" in found
    assert 'corrected to "documents"' in await desk.call("find_files", query="docuemnts")
    await desk.refused("read_file", path="~/Documents/2023/tax.pdf")
    assert [request.folder for request in desk.ctx.requests] == [home / "Documents" / "2023"]
