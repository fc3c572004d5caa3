"""MCP over stdio, forwarded to the running app.

LM Studio shows a cryptic error if its first connection fails, so this starts at once (it imports
only the standard library) and lists the tools even while the app is closed. It never retries.
"""

import json
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from sfiles import __version__
from sfiles.base import endpoint
from sfiles.base.locations import DataFolder
from sfiles.base.offer import Offer, read_offer
from sfiles.base.refusal import Refusal
from sfiles.server.listing import listed

_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
_WATCH_SECONDS = 1.0


class Bridge:
    def __init__(self, data: DataFolder) -> None:
        self._data = data
        self._client = ""
        self._listed: Offer | None = None
        self._unanswered: dict[str, Future[None]] = {}  # by id; the client may cancel one
        self._writing = threading.Lock()
        self._closed = threading.Event()

    def run(self) -> None:
        threading.Thread(target=self._watch_tools, daemon=True).start()
        for line in sys.stdin.buffer:
            if line.strip():
                self._receive(line)
        self._closed.set()

    def _receive(self, line: bytes) -> None:
        try:
            parsed = json.loads(line)
        except (ValueError, RecursionError):
            self._send({"id": None, "error": {"code": -32700, "message": "Parse error"}})
            return
        for message in parsed if isinstance(parsed, list) else [parsed]:
            if not isinstance(message, dict):
                self._send({"id": None, "error": {"code": -32600, "message": "Invalid request"}})
            else:
                self._take(message)

    def _take(self, message: dict[str, Any]) -> None:
        params = message["params"] if isinstance(message.get("params"), dict) else {}
        match message:
            case {"method": "notifications/cancelled"}:
                if call := self._unanswered.get(repr(params.get("requestId"))):
                    call.cancel()
            case {"method": "initialize", "id": number}:
                self._send({"id": number, "result": self._initialize(params)})
            case {"method": method, "id": number}:
                call = self._unanswered[repr(number)] = Future()
                # A call may wait 45 s, and others must get through meanwhile.
                threading.Thread(target=self._answer, args=(number, method, params, call)).start()

    def _answer(
        self, number: object, method: object, params: dict[str, Any], call: Future[None]
    ) -> None:
        answer: dict[str, Any]
        match method:
            case "ping":
                answer = {"result": {}}
            case "tools/list":
                answer = {"result": {"tools": self._tools()}}
            case "tools/call":
                answer = self._call(params, call)
            case _:
                answer = {"error": {"code": -32601, "message": "Method not found"}}
        self._unanswered.pop(repr(number), None)
        if not call.cancelled():
            self._send({"id": number, **answer})

    def _initialize(self, params: dict[str, Any]) -> dict[str, Any]:
        client, asked = params.get("clientInfo"), params.get("protocolVersion")
        name = str(client.get("name", "")) if isinstance(client, dict) else ""
        self._client = "".join(letter for letter in name[:60] if " " <= letter <= "~").strip()
        return {
            "protocolVersion": asked if asked in _VERSIONS else _VERSIONS[-1],
            "capabilities": {"tools": {"listChanged": True}},
            "serverInfo": {"name": "sfiles", "version": __version__},
        }

    def _tools(self) -> list[dict[str, Any]]:
        # This has the app look for projects afresh, and shows it that a client is there.
        with suppress(Refusal):
            self._forward("tools/list", {}, Future())
        self._listed = self._offer()
        return [tool.definition() for tool in listed(self._listed)]

    def _call(self, params: dict[str, Any], call: Future[None]) -> dict[str, Any]:
        params.pop("_meta", None)
        try:
            answer = self._forward("tools/call", params, call)
            return {key: answer[key] for key in ("result", "error") if key in answer}
        except endpoint.NotRunning as refusal:
            text = f"{refusal} Ask the user to start `sfiles` in a terminal, then call again."
        except endpoint.CutOff as refusal:
            text = f"{refusal} When it is open again, call list_proposals to check."
        except Refusal as refusal:
            text = str(refusal)
        return {"result": {"content": [{"type": "text", "text": text}], "isError": True}}

    def _forward(self, method: str, params: dict[str, Any], call: Future[None]) -> Any:
        """Hanging up cancels the call in the app, so that no news goes into an unread reply."""

        def on_sent(hang_up: Callable[[], None]) -> None:
            call.add_done_callback(lambda _: hang_up())

        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        headers = {"MCP-Protocol-Version": _VERSIONS[2], "X-Sfiles-Client": self._client}
        return endpoint.post(self._data, "model", request, headers, on_sent)

    def _offer(self) -> Offer:
        return read_offer(self._data / "offered.json") or self._listed or Offer()

    def _watch_tools(self) -> None:
        while not self._closed.wait(_WATCH_SECONDS):
            if self._listed is not None and self._listed != self._offer():
                self._listed = None
                self._send({"method": "notifications/tools/list_changed"})

    def _send(self, message: dict[str, Any]) -> None:
        # Bytes, so that neither Windows' line ends nor its code page can get in.
        with self._writing, suppress(OSError):
            sys.stdout.buffer.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            sys.stdout.buffer.flush()
