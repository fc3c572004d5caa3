"""A real `sfiles serve`, over HTTP."""

import asyncio
import json
import socket
import stat
import sys
from http.client import HTTPConnection

from tests.needs import posix_only
from tests.rig import Served, model_at, sfiles, write


def token_in(data, name):
    return json.loads((data / name).read_bytes())["token"]


def post(served, route, token, body, **headers):
    connection = HTTPConnection(served.url.split("/")[2])
    headers |= {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    connection.request(
        "POST", route, json.dumps(body), headers | {"Authorization": f"Bearer {token}"}
    )
    with connection.getresponse() as response:
        return response.status, response.read()


def rpc(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def test_each_token_opens_one_route_and_strangers_none(served, data):
    routes = {"/mcp": "endpoint.json", "/control": "control.json", "/chat": "chat.json"}
    for route, own in routes.items():
        assert post(served, route, "wrong", {})[0] == 403
        for name in routes.values():
            assert (post(served, route, token_in(data, name), {})[0] != 403) == (name == own)
        token = token_in(data, own)
        assert post(served, route, token, {}, Host="example.com")[0] == 421
        assert post(served, route, token, {}, Origin="http://localhost:1")[0] == 403
    assert served.url.startswith("http://127.0.0.1:")
    if sys.platform != "win32":
        assert stat.S_IMODE((data / "endpoint.json").stat().st_mode) == 0o600
        assert stat.S_IMODE(data.root.stat().st_mode) == 0o700


def test_it_needs_no_session_and_answers_in_the_version_asked_for(served, data):
    token, client = token_in(data, "endpoint.json"), {"name": "test", "version": "1"}
    for version in ("2024-11-05", "2025-06-18", "2025-11-25"):
        hello = rpc("initialize", protocolVersion=version, capabilities={}, clientInfo=client)
        assert (
            json.loads(post(served, "/mcp", token, hello)[1])["result"]["protocolVersion"]
            == version
        )
    call = rpc("tools/call", name="list_folder", arguments='{"dir": "shop"}')
    assert not json.loads(post(served, "/mcp", token, call)[1])["result"].get("isError")


async def test_the_default_tools_cannot_approve_move_or_run(served, data, shop):
    async with model_at(data) as model:
        assert "edit_file" in (tools := await model.tools())
        for name in (
            "apply",
            "grant",
            "propose_move",
            "propose_delete",
            "propose_folder",
            "run_command",
        ):
            assert name not in tools and (await model.reply(name, path="x"))[1]
        write(data / "config.toml", "[tools]\nreorganize = true\nshell = true")
        assert {*tools, "propose_move", "propose_delete", "run_command"} < set(await model.tools())


async def test_a_decision_from_the_shell_ends_a_wait(served, data, shop):
    async with model_at(data) as model:
        await model.call("propose_new_file", path="a.txt", content="x")
        waiting = asyncio.create_task(model.call("list_proposals", wait=True))
        assert "a.txt" not in await model.call("list_folder", path="shop")
        await asyncio.to_thread(sfiles, "reject", "1", "because", "it's wrong")
        assert (await waiting).startswith("#1 was rejected: it's wrong")


def test_a_second_app_says_that_one_is_open(served):
    done = sfiles("serve", "--port", "0")
    assert done.returncode == 1 and "already open" in done.stderr
    assert json.loads(sfiles("status", "--json").stdout)["running"]


def test_a_busy_port_is_reported_and_the_token_outlives_a_restart(served, data):
    token = token_in(data, "endpoint.json")
    served.stop()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with Served(data, "--port", port) as again:
            assert any(f"Port {port} is busy" in line for line in again.lines)
            assert token_in(data, "endpoint.json") == token
            assert sfiles("call", "list_folder").returncode == 0


@posix_only
def test_a_signal_stops_it_cleanly(served, data):
    assert served.stop() == 0 and not (data / "endpoint.json").exists()
