"""The tools as an MCP server, on the official SDK. Importing it takes a second, so do it late."""

import asyncio
import base64
import json
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message, Send

from sfiles import __version__
from sfiles.actions.context import Context
from sfiles.actions.model.call import Reply
from sfiles.base.display import one_line, shortened
from sfiles.reading.paging import media_type
from sfiles.server.dispatch import call_tool
from sfiles.server.listing import listed
from sfiles.server.versions import INVALID, has_batches


def session_manager(ctx: Context) -> StreamableHTTPSessionManager:
    """Without sessions: LM Studio would keep a dead session's id for good after a restart."""

    def definitions() -> list[types.Tool]:
        ctx.refresher.refresh()
        tools = listed(ctx.tool_groups.update())
        return [types.Tool.model_validate(tool.definition()) for tool in tools]

    async def on_list_tools(request: ServerRequestContext[Any], _: object) -> types.ListToolsResult:
        tools = await asyncio.to_thread(definitions)
        _note_client(ctx, request)
        return types.ListToolsResult(tools=tools)

    async def on_call_tool(
        request: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        _note_client(ctx, request)
        assert request.request is not None
        reply = await _until_hang_up(request.request, call_tool(ctx, params.name, params.arguments))
        text = types.TextContent(type="text", text=reply.text)
        pictures = map(_picture, reply.pictures)
        return types.CallToolResult(content=[text, *pictures], is_error=reply.is_error)

    bus = InMemorySubscriptionBus()
    ctx.tool_groups.on_change.append(
        lambda: asyncio.run_coroutine_threadsafe(bus.publish(ToolsListChanged()), ctx.loop)
    )
    server = Server(
        "sfiles",
        version=__version__,
        on_list_tools=on_list_tools,
        on_call_tool=on_call_tool,
        on_subscriptions_listen=ListenHandler(bus),
    )
    return StreamableHTTPSessionManager(server, json_response=True, stateless=True)


async def answer(
    manager: StreamableHTTPSessionManager, request: Request, body: bytes, send: Send
) -> Response | None:
    """None if the SDK has answered. It takes no batch, so it is handed each part in turn."""
    if not (batch := _as_batch(request, body)):
        await _hand_on(manager, request, body, send)
        return None
    answers = [await _answer_part(manager, request, message) for message in batch]
    if not (joined := b",".join(filter(None, answers))):
        return Response(status_code=202)
    return Response(b"[%b]" % joined, media_type="application/json")


def _as_batch(request: Request, body: bytes) -> list[object]:
    if body.lstrip()[:1] == b"[" and has_batches(request.headers.get("mcp-protocol-version")):
        with suppress(ValueError, RecursionError):
            return list(json.loads(body))
    return []


async def _answer_part(
    manager: StreamableHTTPSessionManager, request: Request, message: object
) -> bytes:
    if not isinstance(message, dict):
        return json.dumps(INVALID).encode()
    answered = bytearray()

    async def keep(sent: Message) -> None:
        answered.extend(sent.get("body", b""))

    await _hand_on(manager, request, json.dumps(message).encode(), keep)
    # The SDK refuses a part that is too large in plain text.
    return (
        bytes(answered)
        if not answered or answered.startswith(b"{")
        else json.dumps(INVALID).encode()
    )


async def _hand_on(
    manager: StreamableHTTPSessionManager, request: Request, body: bytes, send: Send
) -> None:
    unread = [_with_arguments_wrapped(body)]

    async def receive() -> Message:
        return {"type": "http.request", "body": unread.pop()} if unread else await request.receive()

    await manager.handle_request(request.scope, receive, send)


def _with_arguments_wrapped(body: bytes) -> bytes:
    """The SDK refuses arguments that are not an object before they could be repaired."""
    try:
        message = json.loads(body)
        if isinstance(sent := message["params"]["arguments"], str | list):
            message["params"]["arguments"] = {"arguments": sent}
            return json.dumps(message).encode("ascii")
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    return body


async def _until_hang_up(request: Request, call: Awaitable[Reply]) -> Reply:
    """News in an unread reply would be lost. The SDK only sees to that in its newest protocol."""
    calling, hang_up = asyncio.ensure_future(call), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([calling, hang_up], return_when=asyncio.FIRST_COMPLETED)
        return calling.result() if calling.done() else Reply("Cancelled.", is_error=True)
    finally:
        calling.cancel()
        hang_up.cancel()


def _note_client(ctx: Context, request: ServerRequestContext[Any]) -> None:
    name = request.request.headers.get("x-sfiles-client", "") if request.request else ""
    name = "LM Studio" if "lmstudio" in name.lower().replace(" ", "") else name
    if (client := shortened(one_line(name), 24) or "MCP client") != ctx.connection.client:
        ctx.connection.client = client
        ctx.events.publish("call")


def _picture(data: bytes) -> types.ImageContent:
    encoded = base64.b64encode(data).decode("ascii")
    return types.ImageContent(type="image", data=encoded, mime_type=media_type(data))
