"""The two servers that the evaluation can give a model: sfiles, and a peer."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from anyio.from_thread import start_blocking_portal

from sfiles.actions.user import grammar
from sfiles.base import endpoint
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.cli import shell
from sfiles.control import messages
from tests.lmstudio.api_server import listed, serving_api
from tests.rig import Served

_VERSION = "2025-06-18"
_LOADED = "Loaded in LM Studio"


class Sfiles:
    """A real `sfiles serve`, with a user who applies every proposal at once, unread."""

    def __init__(self, data: DataFolder) -> None:
        self._data = data
        self.warnings: list[str] = []

    def ask(self, method: str, **params: object) -> Any:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        answer = endpoint.post(self._data, "model", request, {"MCP-Protocol-Version": _VERSION})
        return _result(method, answer)

    def through_plugin(self, text: str) -> str:
        """What the chat plugin makes of a chat's first message."""
        message = {"text": text, "files": [], "first": True}
        return str(endpoint.post(self._data, "chat", message)["text"])

    def apply_all(self) -> None:
        """But for runs: a model's own command line must never run unread."""
        for proposal in json.loads(self.command("status --json"))["waiting"]:
            if proposal["kind"] != "run":
                self.warnings += proposal["warnings"]
                self.command(f"apply {proposal['number']}")

    def command(self, line: str) -> str:
        answer = shell.send(self._data, messages.carry_out(grammar.parse(line)))
        return "\n".join(answer.get("done", []))


class Peer:
    """Another MCP server, over stdio. It makes its changes at once."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process
        self.warnings: list[str] = []
        client = {"name": "evaluation", "version": "1"}
        self.ask("initialize", protocolVersion=_VERSION, capabilities={}, clientInfo=client)
        self._send({"method": "notifications/initialized"})

    def ask(self, method: str, **params: object) -> Any:
        assert self._process.stdout
        if isinstance(sent := params.get("arguments"), str):
            params["arguments"] = json.loads(sent)
        self._send({"id": 1, "method": method, "params": params})
        answer = json.loads(self._process.stdout.readline())
        if "error" in answer and method == "tools/call":
            return {"content": [{"text": answer["error"]["message"]}], "isError": True}
        return _result(method, answer)

    def apply_all(self) -> None:
        """Nothing waits."""

    def _send(self, message: dict[str, Any]) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()


@contextmanager
def sfiles_on(folder: Path, data: DataFolder, context: int = 0) -> Iterator[Sfiles]:
    """With a `context`, a stand-in for LM Studio's API says that such a model is loaded."""
    with ExitStack() as stack:
        if context:
            portal = stack.enter_context(start_blocking_portal())
            api = stack.enter_context(portal.wrap_async_context_manager(serving_api(Path.home())))
            api.load(listed("The model", context))
        served = stack.enter_context(Served(data, folder, "--port", "0"))
        if context and not any(_LOADED in line for line in served.lines):
            served.wait_for(_LOADED)
        yield Sfiles(data)


@contextmanager
def peer_on(folder: Path, command: list[str]) -> Iterator[Peer]:
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(
        [*command, str(folder)], cwd=folder, stdin=pipe, stdout=pipe, stderr=nowhere
    ) as process:
        try:
            yield Peer(process)
        finally:
            process.kill()


def _result(method: str, answer: dict[str, Any]) -> Any:
    if "error" in answer:
        raise Refusal(f"The server did not take {method}: {answer['error']['message']}")
    return answer["result"]
