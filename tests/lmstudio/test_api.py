import asyncio
import json

import pytest

from sfiles.base.refusal import Refusal
from sfiles.cli import hosting
from sfiles.lmstudio import sizing
from sfiles.lmstudio.api import LoadedModel, loaded_model
from tests.lmstudio.api_server import listed
from tests.rig import sfiles, write


async def test_of_the_loaded_models_the_one_with_the_least_context_counts(api, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "nonsense://")
    embedding = listed("Embed", 512, type="embedding")
    api.load(embedding, listed("Idle", None), listed("Big", 32768), listed())
    assert str(await loaded_model()) == "Wren 3B (3B, 1.9 GB, 4,096 tokens, trained for tools)"
    api.load(listed("a\x1b[2J\nb", params_string=None, size_bytes="big", capabilities=None))
    assert str(await loaded_model()) == "a␛[2J␊b (4,096 tokens)"
    assert set(api.asked) == {"/api/v1/models"}


async def test_versions_before_0_4_are_asked_on_their_route(api):
    idle = {"id": "idle", "type": "llm", "state": "not-loaded", "max_context_length": 2048}
    wren = {"id": "wren", "type": "vlm", "loaded_context_length": 8192, "capabilities": []}
    api.answers = {"/api/v0/models": {"data": [idle, wren]}}
    assert await loaded_model() == LoadedModel("wren", 8192, knows_tools=False)


@pytest.mark.parametrize(
    "nonsense",
    [
        *(b"", b"<html>", b"\xff\xfe", b"[" * 100_000, None, 7, ["models"], "models"),
        *({"models": 3}, {"models": [3]}, {"models": [listed(loaded_instances=[None])]}),
        *({"models": [listed(context=odd)]} for odd in (-1, True, "4096", 1e400, 10**400)),
    ],
    ids=lambda nonsense: repr(nonsense)[-20:],
)
async def test_nonsense_is_no_model(api, nonsense):
    api.answers = {"/api/v1/models": nonsense}
    with pytest.raises(Refusal):
        await loaded_model()


async def test_each_way_of_not_knowing_is_named(api):
    api.load(listed(context=None))
    for api.status, said in [("200 OK", "no model"), ("401 No", "authentication"), (None, "slow")]:
        with pytest.raises(Refusal, match=said):
            await loaded_model(30 if api.status else 0.01)


@pytest.mark.parametrize("settings", ["", "{}", "[]", '{"port": "80"}', '{"port": 70000}'])
async def test_no_port_is_ever_guessed(api, settings, monkeypatch):
    monkeypatch.setattr("sfiles.lmstudio.api._get", lambda *_: pytest.fail("it asked"))
    write(api.settings, settings)
    with pytest.raises(Refusal, match="off"):
        await loaded_model()


def test_replies_grow_with_the_context():
    contexts = (2048, 4096, 8192, 16384, 32768, 262_144)
    sizes = [sizing.reply_chars(LoadedModel("m", context)) for context in contexts]
    assert sizes == [500, 1600, 4300, 8000, 10_900, 24_000]


async def test_replies_follow_the_model_unless_the_user_has_set_their_size(api, desk, shop, data):
    async def page_with(*models):
        api.load(*models)
        await desk.ctx.model_watch.look(30)
        return len(await desk.call("read_file", path="long.txt"))

    write(shop / "long.txt", "".join(f"line {n} {'word ' * 12}\n" for n in range(2000)))
    assert 1200 < await page_with(listed()) <= 1600
    assert json.loads((data / "offered.json").read_bytes())["is_small"]
    assert "Wren 3B (3B, 1.9 GB, 4,096 tokens, trained for tools)" in await desk.call("list_folder")
    assert 8000 < await page_with(listed(context=32768)) <= 10_900
    assert not json.loads((data / "offered.json").read_bytes())["is_small"]
    assert 7000 < await page_with() <= 8000
    desk.set("reply_chars", 8000)
    assert 7000 < await page_with(listed()) <= 8000


async def test_the_app_finds_the_model_by_itself_and_no_call_waits_for_it(api, desk, monkeypatch):
    heard = asyncio.Queue()
    desk.ctx.events.subscribe(lambda e: desk.ctx.loop.call_soon_threadsafe(heard.put_nowait, e))
    monkeypatch.setattr(hosting, "_REFRESH_SECONDS", 0.01)
    api.load(listed(context=2048))
    async with hosting.serving(desk.ctx, 0):
        while "too small" not in (await heard.get()).text:
            pass
        api.status = None
        assert "Wren" in await desk.call("list_folder")


async def test_doctor_knows_the_model(api, gate):
    api.load(listed(context=2048, capabilities={"trained_for_tool_use": False}))
    report = (await asyncio.to_thread(sfiles, "doctor")).stdout
    (line,) = (line for line in report.splitlines() if "Model:" in line)
    for said in ("note ", "Wren 3B", "too small", "Context Length", "not trained for tools"):
        assert said in line
