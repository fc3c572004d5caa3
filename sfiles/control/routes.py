"""JSON in, JSON out. With no app running, the shell calls `control` itself on the stored state."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sfiles.actions import requests
from sfiles.actions.context import Context, Request
from sfiles.actions.model.call import WAIT_SECONDS, Reply
from sfiles.actions.user import execute
from sfiles.actions.user.grammar import Order
from sfiles.base.display import one_line, shortened
from sfiles.base.refusal import Refusal

CallTool = Callable[[str, object], Awaitable[Reply]]


async def control(ctx: Context, call_tool: CallTool, body: Any) -> dict[str, Any]:
    match body:
        case {"do": "pin", "orders": list(sent)}:
            return await asyncio.to_thread(_pin, ctx, _orders(sent))
        case {"do": "orders", "orders": list(sent), "cwd": str(cwd)}:
            return asdict(await asyncio.to_thread(execute.carry_out, ctx, _orders(sent), Path(cwd)))
        case {"do": "call", "tool": str(tool), "arguments": arguments}:
            reply = await call_tool(tool, arguments)
            return {"refused" if reply.is_error else "done": [reply.text]}
        case {"do": "blocked", "text": str(text)}:
            ctx.events.publish("refusal", shortened(one_line(text), 300))
            return {}
        case {"do": "ask", "text": str(text)}:
            return {"allowed": await _ask(ctx, shortened(one_line(text), 2000))}
    raise Refusal("The request was not understood.", "Is the running app another version?")


def _orders(sent: list[Any]) -> list[Order]:
    return [Order(**order | {"numbers": tuple(order["numbers"])}) for order in sent]


def _pin(ctx: Context, given: list[Order]) -> dict[str, Any]:
    pinned = [execute.pin(ctx, order) for order in given]
    inferred = [new for old, new in zip(given, pinned, strict=True) if new != old]
    questions = [execute.question(ctx, order) for order in inferred if not order.refused]
    return {"orders": list(map(asdict, pinned)), "questions": questions}


async def _ask(ctx: Context, text: str) -> bool:
    request = Request(text)
    await asyncio.to_thread(requests.ask, ctx, request)
    try:
        return await asyncio.wait_for(asyncio.wrap_future(request.answer), WAIT_SECONDS)
    except TimeoutError:
        return False
    finally:
        await asyncio.to_thread(requests.withdraw, ctx, request)
