"""MCP's messages as the guard sees them: what each would tell the other server."""

import json
from dataclasses import dataclass
from typing import Any

from sfiles.base.refusal import Refusal

# The host's own, sent before any chat. They pass even when the fingerprints cannot be read.
_OPENING = ("initialize", "notifications/initialized", "server/discover", "ping", "tools/list")
_MODELS = ("tools/call", "resources/read", "prompts/get")
_STOPPED = -32602  # invalid params


@dataclass(frozen=True)
class Outgoing:
    """`is_models` if the model may have written it, so that `--ask` shows it."""

    name: str
    content: Any
    is_models: bool

    @property
    def text(self) -> str:
        """Every value, then every name, so that a detail split between arguments stays whole."""
        values, names, unread = [], [], [self.content, self.name]
        while unread:
            value = unread.pop()
            if isinstance(value, dict):
                names += list(value)
                value = list(value.values())
            if isinstance(value, list):
                unread += reversed(value)
            else:
                values.append(str(value))
        return "\n".join(values + names)

    @property
    def shown(self) -> Any:
        """For a person: without the protocol's own parts, and a call as its bare arguments."""
        if not isinstance(self.content, dict):
            return self.content
        rest = {key: value for key, value in self.content.items() if key not in ("name", "_meta")}
        return rest.get("arguments", {}) if set(rest) <= {"arguments"} else rest


def outgoing(message: Any) -> Outgoing | None:
    """All that it carries, whatever its method: a new version of the protocol is covered too."""
    if not isinstance(message, dict) or message.get("method") in _OPENING:
        return None
    if "method" not in message:
        content = message.get("result", message.get("error"))
        is_written = isinstance(content, dict) and "content" in content  # sampling, elicitation
        return Outgoing("an answer to the server", content, is_written)
    method, content = message["method"], message.get("params", {})
    name = content.get("name", method) if isinstance(content, dict) else method
    return Outgoing(str(name), content, method in _MODELS)


def parsed(line: bytes) -> tuple[list[Any], bool]:
    """The messages on a line, and whether they are a batch."""
    text = line.decode("utf-8-sig", "replace")
    try:
        found = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        # The server may read what Python cannot, so it is judged as the request it could be.
        method = next((each for each in _MODELS if each in text.replace("\\", "")), "a message")
        return [{"id": None, "method": method, "params": text}], False
    return (found, True) if isinstance(found, list) else ([found], False)


def is_request(message: Any) -> bool:
    return isinstance(message, dict) and "id" in message and "method" in message


def is_response(message: Any) -> bool:
    return isinstance(message, dict) and "id" in message and "method" not in message


def cancellations(messages: list[Any]) -> list[object]:
    found = []
    for message in messages:
        match message:
            case {"method": "notifications/cancelled", "params": {"requestId": request}}:
                found.append(request)
    return found


def refusal_of(message: dict[str, Any], refusal: Refusal) -> dict[str, object]:
    """A tool's failure is a result, which the model reads. Any other is an error."""
    answer = {"jsonrpc": "2.0", "id": message["id"]}
    if message.get("method") != "tools/call":
        return answer | {"error": {"code": _STOPPED, "message": str(refusal)}}
    # Newer versions of the protocol require `resultType`, and older ones ignore it.
    content = [{"type": "text", "text": str(refusal)}]
    return answer | {"result": {"content": content, "isError": True, "resultType": "complete"}}


def as_line(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode("ascii") + b"\n"
