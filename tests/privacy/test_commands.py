import asyncio
import json
import os
import subprocess
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from sfiles.actions.user import folders
from sfiles.base.refusal import Refusal
from sfiles.cli.hosting import serving
from sfiles.cli.privacy import privacy
from sfiles.control import routes
from sfiles.privacy.fingerprints import Fingerprints
from tests.needs import need
from tests.node import node_modules
from tests.rig import SFILES, Model, model_at, sfiles, write

ADDRESS = "jane.doe@example.org"
SERVER = [sys.executable, str(Path(__file__).with_name("search_server.py"))]


@asynccontextmanager
async def guarded_search(*flags):
    words = ["-m", "sfiles", "privacy", "guard", *flags, "--", *SERVER]
    command = StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))
    async with Client(command) as client:
        yield Model(client)


def searched(home):
    return (home / "searched.txt").read_text("utf-8").splitlines()


async def test_what_the_model_read_does_not_reach_a_guarded_server(served, data, shop, home):
    write(shop / "people.txt", f"Jane, {ADDRESS}, (415) 555-0132\n")
    async with model_at(data) as model, guarded_search() as web:
        assert await web.tools() == ["search"]
        assert await web.call("search", query=ADDRESS) == f"Results for {ADDRESS}"
        assert "privacy: local" in await model.call("read_file", path="people.txt")

        text, is_error = await web.reply("search", query="who is Jane.Doe%40example.org")
        assert is_error and "(email address)" in text
        logged = served.wait_for("The guard stopped search")
        assert "email address" in logged and "example" not in logged
        await web.call("search", query="weather on 2026-03-28")

        served.stop()
        text, is_error = await web.reply("search", query="+1 415 555 0132")
        assert is_error and "(phone number)" in text
        found = sfiles("privacy", "check", "write", "to", ADDRESS)
        assert found.returncode == 1 and "email address" in found.stderr

        assert sfiles("privacy", "clear").returncode == 0
        assert privacy(data, ["check", ADDRESS]) == 0
        await web.call("search", query="4155550132")
    assert searched(home) == [ADDRESS, "weather on 2026-03-28", "4155550132"]


async def test_with_ask_a_call_waits_for_a_key(desk, home, monkeypatch):
    ctx, asked = desk.ctx, asyncio.Event()
    ctx.events.subscribe(
        lambda event: "The model calls" in event.text and ctx.loop.call_soon_threadsafe(asked.set)
    )
    ctx.fingerprints.record(ADDRESS)

    async def answered(query, yes):
        asked.clear()
        calling = asyncio.create_task(web.reply("search", query=query))
        await asked.wait()
        assert await web.tools() == ["search"]
        (request,) = ctx.requests
        assert query in request.text
        folders.answer(ctx, request, yes)
        return await calling

    async with guarded_search("--ask") as web:
        assert "not running" in (await web.reply("search", query="closed"))[0]
        async with serving(ctx, 0):
            assert await answered("allowed", True) == ("Results for allowed", False)
            assert "did not allow" in (await answered("declined", False))[0]
            assert "email address" in (await web.reply("search", query=ADDRESS))[0]
            monkeypatch.setattr(routes, "WAIT_SECONDS", 0.01)
            assert "did not allow" in (await web.reply("search", query="ignored"))[0]
    assert searched(home) == ["allowed"]


_NODE_CLIENT = """
const { Client } = require("mcp-sdk-1.12/client/index.js");
const { StdioClientTransport } = require("mcp-sdk-1.12/client/stdio.js");
const [query, command, ...args] = process.argv.slice(1);
const client = new Client({ name: "test", version: "1" });
client.connect(new StdioClientTransport({ command, args, env: process.env })).then(async () => {
  for (const each of [query, "weather"]) {
    console.log((await client.callTool({ name: "search", arguments: { query: each } })).isError);
  }
  await client.close();
});
"""


def test_the_typescript_client_understands_a_refusal(data, store, home):
    Fingerprints(data, store, time.time).record(ADDRESS)
    command = [
        need("node"),
        "-e",
        _NODE_CLIENT,
        ADDRESS,
        *SFILES,
        "privacy",
        "guard",
        "--",
        *SERVER,
    ]
    printed = subprocess.check_output(command, cwd=node_modules().parent)
    assert (printed.split(), searched(home)) == ([b"true", b"false"], ["weather"])


def test_a_damaged_database_stops_calls_and_is_left_alone(data):
    write(data / "state.db", b"not a database" * 100)
    call = '{"id": 1, "method": "tools/call", "params": {"name": "search"}}\n'
    guard = ["privacy", "guard", "--", sys.executable, "-c", "print(input())"]
    done = subprocess.run([*SFILES, *guard], input=call, capture_output=True, encoding="utf-8")
    assert json.loads(done.stdout)["result"]["isError"]
    with pytest.raises(Refusal, match="nothing can be checked"):
        privacy(data, ["check", "hello"])
    assert [file.name for file in data.root.iterdir()] == ["state.db"]


async def test_a_lost_key_is_not_taken_for_a_pass(desk, data):
    desk.ctx.fingerprints.record(ADDRESS)
    (data / "fingerprints.key").unlink()
    with pytest.raises(Refusal, match="privacy clear"):
        privacy(data, ["check", ADDRESS])


def test_an_unused_data_folder_is_pointed_out(data, capsys):
    assert privacy(data, ["check", "hello"]) == 0
    assert "SFILES_HOME" in capsys.readouterr().err


def test_a_missing_server_is_refused(data, home):
    with pytest.raises(Refusal, match="cannot be started"):
        privacy(data, ["guard", "--", str(home / "missing")])


@pytest.mark.parametrize("words", ["", "check", "guard", "guard --", "guard --asks -- x", "x"])
def test_bad_usage_exits_2(data, words, capsys):
    assert privacy(data, words.split()) == 2
    assert "usage:" in capsys.readouterr().err
