"""What differs between MCP's versions, over HTTP and through the bridge."""

import os

import httpx2
import pytest
from mcp import Client, StdioServerParameters

from sfiles.base import endpoint
from sfiles.cli import hosting
from sfiles.server.tools import TOOLS
from tests.lmstudio.api_server import listed
from tests.rig import SFILES, model_at
from tests.server.test_clients import rpc, talking_to

META = "io.modelcontextprotocol/"
BATCH = [
    rpc("tools/call", name="create_file", arguments={"file": "a.txt", "text": "a"}),
    {"jsonrpc": "2.0", "method": "notifications/initialized"},
    rpc("ping"),
    7,
]


def modern(method, version="2026-07-28", **params):
    meta = {f"{META}protocolVersion": version, f"{META}clientCapabilities": {}}
    return rpc(method, _meta=meta, **params)


def assert_answered_together(answers):
    assert [answer["id"] for answer in answers] == ["tools/call", "ping", None]
    assert answers[0]["result"]["content"] and answers[2]["error"]["code"] == -32600


async def test_a_modern_client_discovers_calls_and_hears_of_a_shorter_list(desk, data, api):
    bridge = StdioServerParameters(
        command=SFILES[0], args=[*SFILES[1:], "bridge"], env=dict(os.environ)
    )
    async with hosting.serving(desk.ctx, 0), model_at(data) as model, Client(bridge) as bridged:
        clients = (model.client, bridged)
        usual = (await bridged.list_tools()).tools
        assert {tool.name: tool.annotations.read_only_hint for tool in usual}.items() >= {
            ("read_file", True),
            ("edit_file", False),
        }
        async with (
            clients[0].listen(tools_list_changed=True) as direct,
            clients[1].listen(tools_list_changed=True) as forwarded,
        ):
            api.load(listed(context=4096))
            await desk.ctx.model_watch.look(30)
            await anext(direct), await anext(forwarded)
        for client in clients:
            assert client.protocol_version == "2026-07-28"
            assert len((await client.list_tools()).tools) < len(usual)
            assert "shop" in (await client.call_tool("list_folder", {})).content[0].text


async def test_a_batch_over_http(desk):
    async with hosting.serving(desk.ctx, 0), httpx2.AsyncClient(trust_env=False) as http:
        http.headers["Authorization"] = f"Bearer {endpoint.token(desk.ctx.data, 'model')}"
        http.headers["Accept"] = "application/json, text/event-stream"
        url = desk.ctx.connection.url
        newer = await http.post(url, json=BATCH, headers={"MCP-Protocol-Version": "2025-06-18"})
        assert newer.status_code == 400 and not desk.ctx.queue.waiting
        assert_answered_together((await http.post(url, json=BATCH)).json())
        assert len(desk.ctx.queue.waiting) == 1
        assert (await http.post(url, json=BATCH[1:2])).status_code == 202
        assert (await http.post(url, json=[])).status_code == 400


def test_a_batch_through_the_bridge(data):
    with talking_to([*SFILES, "bridge"]) as ask:
        ask(rpc("initialize", protocolVersion="2025-03-26"))
        ask(BATCH[1:2], answered=False)
        assert_answered_together(ask(BATCH))
        assert ask([])["error"]["code"] == -32600
        ask(rpc("initialize", protocolVersion="2025-06-18"))
        assert ask(BATCH)["error"]["code"] == -32600


def test_the_bridge_is_discovered_with_the_app_closed_and_names_its_versions(data):
    with talking_to([*SFILES, "bridge"]) as ask:
        found = ask(modern("server/discover"))["result"]
        assert found["resultType"] == "complete" and found["capabilities"]["tools"]
        fault = ask(modern("tools/list", "2099-01-01"))["error"]
        assert fault["code"] == -32022 and fault["data"]["supported"] == found["supportedVersions"]
        assert ask(modern("tools/list", 7))["error"]["code"] == -32602
        assert "resultType" not in ask(rpc("tools/list"))["result"]


@pytest.mark.parametrize("name", ["propose_delete", "run_command", "edit_file"])
def test_what_can_destroy_says_so(name):
    hints = TOOLS[name].definition()["annotations"]
    assert hints["destructiveHint"] and not hints["readOnlyHint"]
