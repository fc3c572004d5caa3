"""JSON in, JSON out. With no app running, the shell calls `control` itself on the stored state."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from sfiles.actions.context import Context
from sfiles.actions.model.call import WAIT_SECONDS, Reply
from sfiles.actions.requests import Request
from sfiles.actions.user import execute
from sfiles.actions.user.grammar import Command
from sfiles.base.display import one_line, shortened
from sfiles.base.refusal import Refusal
from sfiles.control import messages

CallTool = Callable[[str, object], Awaitable[Reply]]


async def control(ctx: Context, call_tool: CallTool, body: Any) -> dict[str, Any]:
    match body:
        case {"do": "pin", messages.COMMANDS: list(sent)}:
            return await asyncio.to_thread(_pin, ctx, list(map(messages.from_json, sent)))
        case {"do": messages.COMMANDS, messages.COMMANDS: list(sent), "cwd": str(cwd)}:
            commands = list(map(messages.from_json, sent))
            outcome = await asyncio.to_thread(execute.carry_out, ctx, commands, Path(cwd))
            return {"done": outcome.done, "refused": outcome.refused}
        case {"do": "call", "tool": str(tool), "arguments": arguments}:
            reply = await call_tool(tool, arguments)
            return {"refused" if reply.is_error else "done": [reply.text]}
        case {"do": "blocked", "text": str(text)}:
            ctx.events.publish("refusal", shortened(one_line(text), 300))
            return {}
        case {"do": "ask", "text": str(text)}:
            return {"allowed": await _ask(ctx, shortened(one_line(text), 2000))}
    raise Refusal("The request was not understood.", "Is the running app another version?")


def _pin(ctx: Context, given: list[Command]) -> dict[str, Any]:
    pinned = [execute.pin(ctx, command) for command in given]
    pairs = zip(given, pinned, strict=True)
    inferred = [new for old, new in pairs if new != old and old.task is None]
    questions = [execute.question(ctx, command) for command in inferred if not command.refused]
    return {messages.COMMANDS: list(map(messages.to_json, pinned)), "questions": questions}


async def _ask(ctx: Context, text: str) -> bool:
    request = Request(text)
    await asyncio.to_thread(ctx.requests.ask, request)
    try:
        return await asyncio.wait_for(asyncio.wrap_future(request.answer), WAIT_SECONDS)
    except TimeoutError:
        return False
    finally:
        await asyncio.to_thread(ctx.requests.withdraw, request)
