"""The listening socket, and the checks that every route shares."""

import asyncio
import hmac
import json
import logging
import socket
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

import uvicorn
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from sfiles.actions.context import Context
from sfiles.base import endpoint
from sfiles.base.refusal import Refusal, why
from sfiles.server import protocol

JsonRoute = Callable[[Any], Awaitable[object]]
_LARGEST_BODY = 32 * 2**20  # a chat message may hold pasted documents; the SDK allows 4 MiB


@asynccontextmanager
async def listening(
    ctx: Context, port: int, routes: Mapping[endpoint.Role, JsonRoute]
) -> AsyncIterator[None]:
    """Serves the tools, and `routes` for the user's side, each behind its own token."""
    with _bind(ctx, port) as listener:
        port = listener.getsockname()[1]
        site = _Site(ctx, port, routes)
        config = uvicorn.Config(
            site, log_config=None, access_log=False, lifespan="off", ws="none", proxy_headers=False
        )
        server = _Uvicorn(config)
        async with site.mcp.run():
            serving = asyncio.create_task(server.serve([listener]))
            try:
                with endpoint.announced(ctx.data, port):
                    ctx.connection.url = f"http://127.0.0.1:{port}/mcp"
                    ctx.events.publish("call", f"Listening at {ctx.connection.url}")
                    yield
            finally:
                for task in site.requests:
                    task.cancel()
                server.closing.set()
                await serving


class _Uvicorn(uvicorn.Server):
    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.closing = asyncio.Event()

    async def main_loop(self) -> None:
        """uvicorn's own wakes ten times a second, which was a third of the idle app's work."""
        await self.closing.wait()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The app handles signals, or the terminal would be left raw."""
        yield


class _Site:
    def __init__(self, ctx: Context, port: int, routes: Mapping[endpoint.Role, JsonRoute]) -> None:
        self.mcp = protocol.session_manager(ctx)
        self.requests: set[asyncio.Task[Any]] = set()
        self._routes = routes
        self._doors = {
            path: (role, f"Bearer {endpoint.token(ctx.data, role)}".encode())
            for role, (path, _) in endpoint.ROUTES.items()
        }
        hosts = [f"127.0.0.1:{port}", f"localhost:{port}"]
        origins = [f"http://{host}" for host in hosts]
        self._security = TransportSecurityMiddleware(
            TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        task = asyncio.current_task()
        assert task is not None
        self.requests.add(task)
        has_begun = False

        async def send_on(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        try:
            with suppress(ClientDisconnect):
                if response := await self._answer(Request(scope, receive), send_on):
                    await response(scope, receive, send_on)
        except asyncio.CancelledError:
            if has_begun:  # a subscription's stream
                await send({"type": "http.response.body"})
            else:
                await Response("sfiles is closing.", 503)(scope, receive, send)
        finally:
            self.requests.discard(task)

    async def _answer(self, request: Request, send: Send) -> Response | None:
        if refusal := await self._security.validate_request(request):
            return refusal
        if not (door := self._doors.get(request.scope["path"].rstrip("/"))):
            return Response("Not found.", 404)
        role, credential = door
        # 403, as a 401 would send LM Studio off to an OAuth sign-in.
        if not hmac.compare_digest(request.headers.get("authorization", "").encode(), credential):
            return Response("Wrong token. Run: sfiles connect", 403)
        if request.method != "POST":
            return Response("Only POST is served.", 405, {"Allow": "POST"})
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > _LARGEST_BODY:
                return Response("The request is too large.", 413)
        if role != "model":
            return await _json_response(self._routes[role], bytes(body))
        return await protocol.answer(self.mcp, request, bytes(body), send)


async def _json_response(route: JsonRoute, body: bytes) -> Response:
    try:
        status, answer = 200, await route(json.loads(body))
    except (Refusal, json.JSONDecodeError) as refusal:
        status, answer = 400, {"error": str(refusal)}
    except OSError as error:
        status, answer = 400, {"error": f"{why(error)}."}
    except Exception as bug:  # The app stays up, and the caller still gets words.
        logging.getLogger(__name__).exception("a route failed")
        status, answer = 500, {"error": f"sfiles hit a bug ({bug!r}). See sfiles.log."}
    return Response(json.dumps(answer), status, media_type="application/json")


def _bind(ctx: Context, port: int) -> socket.socket:
    """uvicorn would exit the process on a busy port. Without IPPROTO_TCP, Nagle adds 40 ms."""
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if sys.platform == "win32":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
    else:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind(("127.0.0.1", port))
    except OSError as error:
        listener.bind(("127.0.0.1", 0))
        ctx.connection.fault = (
            f"Port {port} is busy ({why(error)}), so sfiles uses {listener.getsockname()[1]}."
            " The bridge follows it; an entry made with `connect --http` does not."
        )
        ctx.events.publish("notice", ctx.connection.fault)
    listener.listen(128)
    return listener
