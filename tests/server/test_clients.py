"""The bridge, and the official TypeScript client, which is the one inside LM Studio."""

import json
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from sfiles.base.offer import Offer
from sfiles.server.listing import listed
from tests.needs import need, wine_cannot_connect_node
from tests.node import node_modules
from tests.rig import SFILES, Served, sfiles, write

SDKS = ["mcp-sdk-1.12", "@modelcontextprotocol/sdk"]


@contextmanager
def talking_to(command):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def ask(request, answered=True):
            if request is not None:
                process.stdin.write(json.dumps(request, ensure_ascii=False).encode() + b"\n")
                process.stdin.flush()
            return json.loads(process.stdout.readline()) if answered else None

        yield ask
    assert process.returncode == 0


def typescript(sdk, *flags):
    printed = sfiles("connect", "--print", *flags).stdout
    entry = json.JSONDecoder().raw_decode(printed[printed.index("{") :])[0]["mcpServers"]["sfiles"]
    script = Path(__file__).with_name("client.mjs")
    return talking_to([need("node"), script, node_modules(), sdk, json.dumps(entry)])


def text_of(ask, name, **arguments):
    return ask({"name": name, "arguments": arguments})["content"][0]["text"]


def edit_apply_and_undo(ask, file):
    assert "1|größe 日本" in text_of(ask, "read_file", path="a.txt")
    assert "Proposal #" in text_of(
        ask, "propose_edit", path="a.txt", old_text="日本", new_text="😀"
    )
    assert "+größe 😀" in sfiles("pending").stdout
    sfiles("apply")
    assert file.read_bytes() == "größe 😀\r\n".encode()
    sfiles("undo")
    assert file.read_bytes() == "größe 日本\r\n".encode()


@pytest.mark.parametrize("sdk", SDKS)
def test_through_the_bridge_before_the_app_and_across_a_restart(gate, data, shop, sdk):
    file = write(shop / "a.txt", "größe 日本\r\n")
    with typescript(sdk) as ask:
        assert len(ask({})["tools"]) == len(listed(Offer()))
        assert "not running, so nothing was done" in text_of(ask, "list_folder")
        for _ in range(2):
            with Served(data):
                edit_apply_and_undo(ask, file)


@wine_cannot_connect_node
@pytest.mark.parametrize("sdk", SDKS)
def test_over_http_across_a_restart(gate, data, shop, sdk):
    file = write(shop / "a.txt", "größe 日本\r\n")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    write(data / "config.toml", f"port = {port}")
    with Served(data, shop) as first, typescript(sdk, "--http") as ask:
        assert len(ask({})["tools"]) == len(listed(Offer()))
        first.stop()
        with Served(data, shop):
            edit_apply_and_undo(ask, file)


def rpc(method, **params):
    return {"jsonrpc": "2.0", "id": method, "method": method, "params": params}


def test_the_bridge_imports_no_heavy_library(data):
    command = [sys.executable, "-X", "importtime", "-m", "sfiles", "bridge"]
    hello = json.dumps(rpc("initialize", protocolVersion="2025-03-26")).encode()
    done = subprocess.run(command, input=b"nonsense\n" + hello, capture_output=True)
    fault, answer = map(json.loads, done.stdout.splitlines())
    assert fault["error"]["code"] == -32700 and b"\r" not in done.stdout
    assert answer["result"]["protocolVersion"] == "2025-03-26"
    imported = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "json" in imported and not imported & {"mcp", "textual", "rich", "asyncio", "psutil"}


def test_the_bridge_tells_of_new_tools_and_of_a_call_cut_off(served, data, shop):
    with talking_to([*SFILES, "bridge"]) as ask:
        assert len(ask(rpc("tools/list"))["result"]["tools"]) == len(listed(Offer()))
        write(data / "config.toml", "[tools]\nshell = true")
        assert ask(None)["method"] == "notifications/tools/list_changed"
        served.wait_for("new chat")
        ask(rpc("tools/call", name="propose_new_file", arguments={"path": "a", "content": "x"}))
        ask(rpc("tools/call", name="list_proposals", arguments={"wait": True}), answered=False)
        served.wait_for("waits for your decision")
        assert ask(rpc("ping"))["id"] == "ping"
        served.process.kill()
        assert "closed during the call" in ask(None)["result"]["content"][0]["text"]


def test_a_cancelled_wait_does_not_swallow_the_decision(served, shop):
    with talking_to([*SFILES, "bridge"]) as ask:
        ask(rpc("tools/call", name="propose_new_file", arguments={"path": "a", "content": "x"}))
        waiting = rpc("tools/call", name="list_proposals", arguments={"wait": True}) | {"id": 7}
        ask(waiting, answered=False)
        served.wait_for("waits for your decision")
        ask({"method": "notifications/cancelled", "params": {"requestId": 7}}, answered=False)
        served.wait_for("no longer waited for")
        sfiles("apply")
        answer = ask(rpc("tools/call", name="list_folder", arguments={}))
        assert answer["id"] == "tools/call"
        assert answer["result"]["content"][0]["text"].startswith("#1 was applied.")


def test_the_token_is_not_sent_to_a_stranger_on_a_remembered_port(served, data):
    served.process.kill()
    served.process.wait()
    address = ("127.0.0.1", int(served.url.split(":")[2].split("/")[0]))
    with socket.create_server(address) as stranger, talking_to([*SFILES, "bridge"]) as ask:
        answer = ask(rpc("tools/call", name="list_folder", arguments={}))
        assert "not running" in answer["result"]["content"][0]["text"]
        stranger.setblocking(False)
        with pytest.raises(BlockingIOError):
            stranger.accept()
