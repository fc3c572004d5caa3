import asyncio
import inspect
from contextlib import suppress

import pytest

from sfiles.actions.context import Context
from sfiles.cli import hosting
from sfiles.control.routes import control
from sfiles.server.dispatch import HANDLERS, parts_of
from tests.rig import write


async def test_each_tool_takes_parts_that_exist_and_have_the_type_it_expects(desk):
    for name, handler in HANDLERS.items():
        spec = inspect.getfullargspec(handler)
        for part in set(parts_of(handler)) - {"call"}:
            wanted, given = spec.annotations[part], getattr(desk.ctx, part)
            assert wanted is not Context
            with suppress(TypeError):  # such as Clock, which is no class
                assert isinstance(given, wanted), (name, part)


async def test_the_control_route_speaks_its_released_json(desk, shop):
    await desk.propose("propose_new_file", path="a.txt", content="a")
    bare = {"verb": "apply", "numbers": []}
    pinned = await control(desk.ctx, None, {"do": "pin", "orders": [bare]})
    rest = {"all": False, "text": "", "folder": "", "option": "", "seconds": 0, "refused": ""}
    assert pinned["orders"] == [{"verb": "apply", "numbers": [1], **rest}] and pinned["questions"]
    answer = await control(desk.ctx, None, {"do": "orders", "orders": pinned["orders"], "cwd": "/"})
    assert answer["done"] and answer["refused"] == [] and (shop / "a.txt").exists()


@pytest.mark.parametrize("fault", [OSError("no disk"), ZeroDivisionError("a bug")])
async def test_the_settings_watcher_reports_a_fault_once_and_goes_on(desk, monkeypatch, fault):
    ctx, heard, faults = desk.ctx, asyncio.Queue(), [fault] * 3
    reload = ctx.config.reload

    def failing_at_first():
        if faults:
            raise faults.pop()
        return reload()

    monkeypatch.setattr(hosting, "_REFRESH_SECONDS", 0)
    monkeypatch.setattr(ctx.config, "reload", failing_at_first)
    write(ctx.config.file, "reply_chars = 900\n")
    ctx.events.subscribe(lambda event: ctx.loop.call_soon_threadsafe(heard.put_nowait, event))
    watching, notices = asyncio.create_task(hosting._keep_fresh(ctx)), []
    while (event := await heard.get()).topic != "settings":
        if event.topic == "notice":
            notices.append(event.text)
    watching.cancel()
    assert len(notices) == 1 and str(fault) in notices[0] and ctx.settings.reply_chars == 900
