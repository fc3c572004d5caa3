"""Asks LM Studio's local API which model is loaded, on the port that its own settings name."""

import asyncio
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from sfiles.base.display import one_line, shortened, show_size
from sfiles.base.locations import lmstudio_home
from sfiles.base.refusal import Refusal

if TYPE_CHECKING:
    from httpx2 import AsyncClient

_LARGEST_ANSWER = 5_000_000
_OFF = "LM Studio's server is off"


class Slow(Refusal):
    pass


class LoadedModel(NamedTuple):
    name: str
    context: int  # tokens as loaded, which may be far fewer than the model could take
    size: str = ""  # such as `3B, 1.9 GB`
    knows_tools: bool | None = None  # None if LM Studio does not say

    def __str__(self) -> str:
        tools = {True: "trained for tools", False: "not trained for tools", None: ""}
        facts = [self.size, f"{self.context:,} tokens", tools[self.knows_tools]]
        return f"{self.name} ({', '.join(filter(None, facts))})"


async def loaded_model(seconds: float = 2.0) -> LoadedModel:
    """Refuses with the reason if none is known.

    No call says which model sent it, so of several this is the one with the least context.
    """
    port = _port()
    client = await asyncio.to_thread(_client)  # Its loading is not the server's slowness.
    try:
        async with client, asyncio.timeout(seconds):
            # Before 0.4 there is only the older route, and an unknown one gives an error as JSON.
            answer = await _get(client, port, "/api/v1/models")
            if "models" in answer:
                models = list(_models(answer["models"]))
            else:
                models = list(_older_models((await _get(client, port, "/api/v0/models"))["data"]))
    except TimeoutError:
        raise Slow("LM Studio's server is slow to answer") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Refusal(f"the answer on port {port} is no list of models") from None
    if not models:
        raise Refusal("no model is loaded in LM Studio")
    return min(models, key=lambda model: model.context)


def _port() -> int:
    file = lmstudio_home() / ".internal" / "http-server-config.json"
    try:
        port = json.loads(file.read_bytes())["port"]
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        port = None
    if type(port) is not int or not 0 < port < 65536:
        raise Refusal(_OFF)
    return port


def _client() -> "AsyncClient":
    """No proxy and no redirect is followed. Plain HTTP needs no certificates loaded."""
    import httpx2

    return httpx2.AsyncClient(trust_env=False, verify=False)


async def _get(client: "AsyncClient", port: int, route: str) -> Any:
    import httpx2

    body = bytearray()
    try:
        async with client.stream("GET", f"http://127.0.0.1:{port}{route}") as response:
            if response.status_code in (401, 403):
                raise Refusal("LM Studio's server requires authentication")
            if response.status_code != 200:
                return {}
            async for piece in response.aiter_bytes():
                body += piece
                if len(body) > _LARGEST_ANSWER:
                    return {}
    except httpx2.HTTPError:
        raise Refusal(_OFF) from None
    return json.loads(body)


def _models(listed: Any) -> Iterator[LoadedModel]:
    for model in listed:
        match model:
            case {"type": "llm", "key": str(key), "loaded_instances": list(instances)}:
                name = _text(model.get("display_name")) or _text(key)
                yield from (
                    LoadedModel(name, context, _size(model), _knows_tools(model))
                    for instance in instances
                    if _is_count(context := instance["config"]["context_length"])
                )


def _older_models(listed: Any) -> Iterator[LoadedModel]:
    for model in listed:
        match model:
            case {"type": "llm" | "vlm", "id": str(name), "loaded_context_length": context}:
                able = model.get("capabilities")
                knows_tools = "tool_use" in able if isinstance(able, list) else None
                if _is_count(context):
                    yield LoadedModel(_text(name), context, knows_tools=knows_tools)


def _size(model: dict[str, Any]) -> str:
    on_disk = show_size(model["size_bytes"]) if _is_count(model.get("size_bytes")) else ""
    return ", ".join(filter(None, [_text(model.get("params_string")), on_disk]))


def _knows_tools(model: dict[str, Any]) -> bool | None:
    match model:
        case {"capabilities": {"trained_for_tool_use": bool(is_trained)}}:
            return is_trained
    return None


def _text(value: object) -> str:
    return shortened(one_line(value), 60) if isinstance(value, str) else ""


def _is_count(value: object) -> bool:
    return type(value) is int and 0 < value < 10**15
