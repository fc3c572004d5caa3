"""The two servers that the evaluation can give a model: sfiles, and a peer."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sfiles.actions.user import grammar
from sfiles.base import endpoint
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.cli import shell
from sfiles.control import messages
from tests.rig import Served

_VERSION = "2025-06-18"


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
def sfiles_on(folder: Path, data: DataFolder) -> Iterator[Sfiles]:
    with Served(data, folder, "--port", "0"):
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
