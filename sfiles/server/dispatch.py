"""One call, from raw arguments to the finished reply. Every reply leaves through `_finish`."""

import asyncio
import inspect
import logging
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from sfiles.access.gate import NotGranted
from sfiles.actions.context import Context
from sfiles.actions.model import (
    copy_move,
    extras,
    forms,
    handoffs,
    list_folder,
    notes,
    plain_edits,
    plain_files,
    query_table,
    read_file,
    scripts,
    search,
    searching,
    waiting,
    writing,
)
from sfiles.actions.model.call import Call, Forward, Reply
from sfiles.base.display import one_line, shortened
from sfiles.base.refusal import Refusal, why
from sfiles.changes.drafts import ShowsLines
from sfiles.changes.replacement import next_call
from sfiles.server.arguments import repair
from sfiles.server.listing import listed
from sfiles.server.tool_names import in_listed_names, tool_meant
from sfiles.server.tools import GROUPS, TOOLS, Tool

_MODULES = (
    copy_move,
    extras,
    forms,
    handoffs,
    list_folder,
    notes,
    plain_edits,
    plain_files,
    query_table,
    read_file,
    scripts,
    search,
    searching,
    waiting,
    writing,
)
HANDLERS: dict[str, Callable[..., Any]] = {
    name: next(vars(module)[name] for module in _MODULES if name in vars(module)) for name in TOOLS
}
_CALLS_BEFORE_HANDOFF = 60
_HANDOFF_HINT = "This chat is getting long: call write_handoff so that a new one can carry on."
_REMEMBERED_REFUSALS = 200
# The arguments that Activity shows.
_SUBJECTS = (
    *("file", "words", "old_name", "query", "text", "name", "command", "code", "action"),
    *("path", "source", "only", "symbol", "lines", "pages", "folder"),
)


async def call_tool(ctx: Context, name: str, sent: object, *, by_hand: bool = False) -> Reply:
    name = tool_meant(name)
    call = Call(ctx.tool_threads, by_hand).meaning(name, sent)
    label = shortened(one_line(name), 40)
    remarks: list[str] = []
    try:
        call, arguments = await call.in_thread(_prepare, ctx, call, name, sent)
        label += "".join(f" {shortened(one_line(v), 80)}" for v in _subjects(arguments))
        meant = await call.in_thread(ctx.interpreter.understand, call, name, arguments)
        remarks = meant.remarks
        reply = await _run(ctx, meant.call, name, meant.arguments)
        reply = ctx.conversation.led_on(call, arguments, reply)
        ctx.events.publish("call", label)
    except (Refusal, OSError) as fault:
        refusal = (
            fault if isinstance(fault, Refusal) else Refusal(f"{why(fault)}.", "Tell the user.")
        )
        reply = await call.in_thread(_refuse, ctx, call, name, refusal)
        ctx.events.publish("refusal", f"{label}: {refusal.reason}")
    except asyncio.CancelledError:
        ctx.events.publish("call", f"{label}: no longer waited for")
        raise
    except Exception as bug:  # The app stays up, and the model still gets words.
        logging.getLogger(__name__).exception("%s failed", label)
        ctx.events.publish("notice", f"{label} hit a bug ({bug!r}). See sfiles.log.")
        reply = Reply("sfiles hit a bug. Tell the user.", is_error=True)
    return await call.in_thread(_finish, ctx, call, _with_remarks(reply, remarks))


async def _run(ctx: Context, call: Call, name: str, arguments: dict[str, Any]) -> Reply:
    handler = HANDLERS[name]
    parts = [call if part == "call" else getattr(ctx, part) for part in parts_of(handler)]
    outcome: Reply | Forward
    if inspect.iscoroutinefunction(handler):
        outcome = await handler(*parts, **arguments)
    else:
        outcome = await call.in_thread(handler, *parts, **arguments)
    if isinstance(outcome, Reply):
        return outcome
    return await _run(ctx, replace(outcome.call, is_fixed=True), outcome.tool, outcome.arguments)


def _with_remarks(reply: Reply, remarks: list[str]) -> Reply:
    """A proposal's reply has them already. A refusal's must start with what went wrong."""
    unsaid = [remark for remark in remarks if remark not in reply.text and not reply.is_error]
    return replace(reply, text="\n".join([*unsaid, reply.text]))


@cache
def parts_of(handler: Callable[..., Any]) -> list[str]:
    """The names of a tool's parameters before its `*`."""
    return inspect.getfullargspec(handler).args


def _prepare(ctx: Context, call: Call, name: str, sent: object) -> tuple[Call, dict[str, Any]]:
    ctx.refresher.refresh()
    if not call.by_hand:
        ctx.connection.last_call = ctx.clock()
        ctx.connection.calls_since_handoff += 1
        is_due = ctx.connection.calls_since_handoff == _CALLS_BEFORE_HANDOFF + 1
        if is_due and "project" in ctx.tool_groups.update().groups:
            ctx.news.tell(_HANDOFF_HINT)
    arguments = repair(_tool_named(ctx, name, sent), sent)
    call = replace(call, why=arguments.pop("why", "")).meaning(name, arguments)
    call = ctx.conversation.checked(call, name, arguments)
    room, was_refused = ctx.outgoing.room_for_body(), call.digest in ctx.refused
    return replace(call, room=room, was_refused=was_refused), arguments


def _tool_named(ctx: Context, name: str, sent: object) -> Tool:
    tool = TOOLS.get(name)
    if tool and (not tool.group or tool.group in ctx.tool_groups.update().groups):
        return tool
    names = ", ".join(other.name for other in listed(ctx.tool_groups.update()))
    if not tool:
        again = f"Use one of: {names}. Return the JSON function call for it, and no words."
        if "edit_file" in names and re.search(r"\bfile\b.*\bline\b", str(sent)[:500]):
            again = f"Step 1 of 2 is done. {next_call('edit_file')}"
        raise Refusal(f"There is no tool {shortened(one_line(name), 40)}.", again)
    if tool.group == "project" and ctx.settings.project_commands:
        raise Refusal("No granted folder holds a project.", "Ask the user to grant one.")
    raise Refusal(f"{name} is off.", f"Only the user can turn on {GROUPS[tool.group]}.")


def _refuse(ctx: Context, call: Call, name: str, refusal: Refusal) -> Reply:
    if isinstance(refusal, NotGranted) and refusal.folder:
        ctx.requests.ask_for_folder(refusal.folder)
    is_repeat = ctx.refused.pop(call.digest, None) == refusal.reason
    ctx.refused[call.digest] = refusal.reason
    for old in list(ctx.refused)[:-_REMEMBERED_REFUSALS]:
        ctx.refused.pop(old, None)
    firm = "Stop: you already sent exactly this, and it was refused. " if is_repeat else ""
    if name not in TOOLS or not TOOLS[name].only_reads:
        firm = f"Nothing was changed. {firm}"
    if is_repeat and refusal.next_step.endswith("and no words."):  # Led on, it would never stop.
        return Reply(f"{firm}{refusal.reason} Ask the user for the exact text.", is_error=True)
    if isinstance(refusal, ShowsLines):
        return Reply(f"{firm}{refusal}", is_private=True, is_error=True)
    advice = in_listed_names(refusal.next_step, name)
    return Reply(f"{firm}{refusal.reason} {advice}".strip(), is_error=True)


def _finish(ctx: Context, call: Call, reply: Reply) -> Reply:
    reply = ctx.outgoing.finished(reply, uses_up_news=not call.by_hand)
    try:
        ctx.fingerprints.record(reply.text)
    except Refusal as refusal:  # What the guard would not know of must not be shown.
        if reply.is_private:
            return Reply(f"{refusal.reason} Tell the user.", is_error=True)
    return reply


def _subjects(arguments: dict[str, Any]) -> list[str]:
    return [arguments[name] for name in _SUBJECTS if name in arguments]
