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
from dataclasses import dataclass, field
from typing import Any

from sfiles import __version__
from sfiles.base import endpoint
from sfiles.base.locations import DataFolder
from sfiles.base.offer import Offer, read_offer
from sfiles.base.refusal import Refusal
from sfiles.server.listing import listed
from sfiles.server.versions import INVALID, LEGACY, META, MODERN, error, fault_in, has_batches

Json = dict[str, Any]
_WATCH_SECONDS = 1.0
_SERVER = {"name": "sfiles", "version": __version__}
_CAPABILITIES = {"tools": {"listChanged": True}}
_UNCACHED = {"ttlMs": 0, "cacheScope": "private"}
_LIST_CHANGED = "notifications/tools/list_changed"


@dataclass(frozen=True)
class _Request:
    number: object
    method: object
    params: Json
    meta: Json
    cancellation: Future[None] = field(default_factory=Future)

    @property
    def is_modern(self) -> bool:
        return self.meta.get(f"{META}protocolVersion") in MODERN or self.method == "server/discover"


class Bridge:
    def __init__(self, data: DataFolder) -> None:
        self._data = data
        self._client = ""
        self._version: str | None = None  # as agreed in `initialize`
        self._known: Offer | None = None  # what the client last had, or heard of
        self._tells_unasked = False  # A legacy client needs no subscription.
        self._subscriptions: dict[str, Json] = {}  # by id: the `params` that tag a notification
        self._unanswered: dict[str, _Request] = {}  # by id; the client may cancel one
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
            self._send(INVALID | error(-32700, "Parse error"))
            return
        is_batch = isinstance(parsed, list) and bool(parsed) and has_batches(self._version)
        taken = [self._take(message) for message in (parsed if is_batch else [parsed])]

        def answer() -> None:
            answers = (self._answer(each) if isinstance(each, _Request) else each for each in taken)
            if given := list(filter(None, answers)):
                self._send(given if is_batch else given[0])

        if any(isinstance(each, _Request) for each in taken):
            # A call may wait 45 s, and others must get through meanwhile.
            threading.Thread(target=answer).start()
        else:
            answer()

    def _take(self, message: object) -> _Request | Json | None:
        """Does what the next line may depend on. Returns the answer, or else what is left to do."""
        if not isinstance(message, dict):
            return INVALID
        params = _table(message.get("params"))
        if message.get("method") == "notifications/cancelled":
            self._cancel(repr(params.get("requestId")))
        if not {"id", "method"} <= message.keys():
            return None
        request = _Request(message["id"], message["method"], params, _table(params.get("_meta")))
        if fault := fault_in(request.meta):
            return _response(request, fault)
        self._note_client(request.meta.get(f"{META}clientInfo") or params.get("clientInfo"))
        if request.method == "initialize":
            return _response(request, {"result": self._initialize(params)})
        if request.method == "subscriptions/listen":
            self._subscribe(request)
            return None
        self._unanswered[repr(request.number)] = request
        return request

    def _answer(self, request: _Request) -> Json | None:
        cache = _UNCACHED if request.is_modern else {}
        answer: Json
        match request.method:
            case "ping":
                answer = {"result": {}}
            case "server/discover":
                found = {"supportedVersions": [*MODERN, *LEGACY], "capabilities": _CAPABILITIES}
                answer = {"result": found | cache}
            case "tools/list":
                answer = {"result": {"tools": self._tools(request)} | cache}
            case "tools/call" if not request.cancellation.cancelled():
                answer = self._call(request)
            case _:
                answer = error(-32601, "Method not found")
        self._unanswered.pop(repr(request.number), None)
        return None if request.cancellation.cancelled() else _response(request, answer)

    def _cancel(self, key: str) -> None:
        self._subscriptions.pop(key, None)
        if request := self._unanswered.get(key):
            request.cancellation.cancel()

    def _note_client(self, client: object) -> None:
        if name := str(_table(client).get("name", "")):
            self._client = "".join(letter for letter in name[:60] if " " <= letter <= "~").strip()

    def _initialize(self, params: Json) -> Json:
        asked = params.get("protocolVersion")
        self._version = version = asked if asked in LEGACY else LEGACY[-1]
        return {"protocolVersion": version, "capabilities": _CAPABILITIES, "serverInfo": _SERVER}

    def _subscribe(self, request: _Request) -> None:
        tag = {"_meta": {f"{META}subscriptionId": request.number}}
        is_wanted = _table(request.params.get("notifications")).get("toolsListChanged") is True
        self._known = self._known or self._offer()
        agreed = {"notifications": {"toolsListChanged": True} if is_wanted else {}}
        self._notify("notifications/subscriptions/acknowledged", params=tag | agreed)
        if is_wanted:
            self._subscriptions[repr(request.number)] = tag

    def _tools(self, request: _Request) -> list[Json]:
        # This has the app look for projects afresh, and shows it that a client is there.
        with suppress(Refusal):
            self._forward(request, {})
        self._known = offer = self._offer()
        self._tells_unasked = not request.is_modern
        return [tool.definition() for tool in listed(offer)]

    def _call(self, request: _Request) -> Json:
        params = {key: value for key, value in request.params.items() if key != "_meta"}
        try:
            answer = self._forward(request, params)
            return {key: answer[key] for key in ("result", "error") if key in answer}
        except endpoint.NotRunning as refusal:
            text = f"{refusal} Ask the user to start `sfiles` in a terminal, then call again."
        except endpoint.CutOff as refusal:
            text = f"{refusal} When it is open again, call list_proposals to check."
        except Refusal as refusal:
            text = str(refusal)
        return {"result": {"content": [{"type": "text", "text": text}], "isError": True}}

    def _forward(self, request: _Request, params: Json) -> Any:
        """Hanging up cancels the call in the app, so that no news goes into an unread reply."""

        def on_sent(hang_up: Callable[[], None]) -> None:
            request.cancellation.add_done_callback(lambda _: hang_up())

        body = {"jsonrpc": "2.0", "id": 1, "method": request.method, "params": params}
        headers = {"MCP-Protocol-Version": LEGACY[2], "X-Sfiles-Client": self._client}
        return endpoint.post(self._data, "model", body, headers, on_sent)

    def _offer(self) -> Offer:
        return read_offer(self._data / "offered.json") or self._known or Offer()

    def _watch_tools(self) -> None:
        while not self._closed.wait(_WATCH_SECONDS):
            if self._known and self._known != (offer := self._offer()):
                self._known = offer
                if self._tells_unasked:
                    self._notify(_LIST_CHANGED)
                for tag in list(self._subscriptions.values()):
                    self._notify(_LIST_CHANGED, params=tag)

    def _notify(self, method: str, **more: Json) -> None:
        self._send({"jsonrpc": "2.0", "method": method, **more})

    def _send(self, message: Json | list[Json]) -> None:
        # Bytes, so that neither Windows' line ends nor its code page can get in.
        with self._writing, suppress(OSError):
            sys.stdout.buffer.write(json.dumps(message).encode() + b"\n")
            sys.stdout.buffer.flush()


def _response(request: _Request, answer: Json) -> Json:
    if request.is_modern and "result" in answer:
        stamp = {"resultType": "complete", "_meta": {f"{META}serverInfo": _SERVER}}
        answer = {"result": answer["result"] | stamp}
    return {"jsonrpc": "2.0", "id": request.number, **answer}


def _table(value: object) -> Json:
    return value if isinstance(value, dict) else {}
