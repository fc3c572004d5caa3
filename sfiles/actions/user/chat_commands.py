"""`/files` commands in a chat. The user may not have typed them, and the model sees the answer."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sfiles.access.typed import tidy
from sfiles.actions import auto, requests, views
from sfiles.actions.context import Context
from sfiles.actions.user import execute, folders, reports
from sfiles.actions.user.grammar import DECISIONS, USAGE, Order
from sfiles.base.display import show_numbers, show_path
from sfiles.base.refusal import Refusal
from sfiles.changes.proposal import Copy, Move, Proposal

_MOST_COMMANDS = 20
_MOST_LISTED = 20
_WISHES = {"write": "grant {}", "read": "grant {} read-only", "deny": "deny {}"}
_KEYS = {"apply": "a", "reject": "r"}


def answer(ctx: Context, given: list[Order], *, has_document: bool) -> str:
    lines: list[str] = []
    for order in given[:_MOST_COMMANDS]:
        ctx.events.publish("call", f"chat: /files {order.verb}")
        try:
            for line in _answer_one(ctx, order, has_document):
                lines.append(line)
        except Refusal as refusal:
            lines.append(str(refusal))
    if len(given) > _MOST_COMMANDS:
        lines.insert(0, f"Only the first {_MOST_COMMANDS} commands were read.")
    return "\n".join(lines)


def _answer_one(ctx: Context, order: Order, has_document: bool) -> Iterator[str]:
    if order.refused:
        raise Refusal(order.refused)
    # Merely looking at a network path would send the user's login to that server.
    if order.folder and any(
        path.drive.startswith("\\") for path in (Path(order.folder), tidy(order.folder))
    ):
        raise Refusal("A network folder cannot be named from the chat.", _in_the_app(order))
    if order.verb in DECISIONS:
        yield from _decide(ctx, order, has_document)
    elif order.verb == "status":
        yield from _status(ctx)
    elif order.verb == "pending":
        yield from _pending(ctx)
    elif order.verb in ("handoff", "resume"):
        outcome = execute.carry_out(ctx, [order], Path.home())
        # `resume` has queued the handoff as news, which goes into this same message.
        shown = outcome.done if order.verb == "handoff" else ["Carry on from the handoff."]
        yield from outcome.refused or shown
    elif order.verb == "grant":
        yield _ask_for_folder(ctx, order)
    else:
        raise Refusal(f"`{order.verb}` was not done: it needs the app.", _in_the_app(order))


def _decide(ctx: Context, order: Order, has_document: bool) -> Iterator[str]:
    if not ctx.settings.chat_approvals or has_document:
        reason = "the message has a document" if has_document else "chat.approvals is off"
        raise Refusal(f"`{order.verb}` was not done: {reason}.", _in_the_app(order))
    waiting = ctx.queue.waiting
    if order.verb == "apply" and not order.numbers and (order.all or len(waiting) == 1):
        order = replace(order, numbers=tuple(proposal.number for proposal in waiting))
    if (pinned := execute.pin(ctx, order)).refused:
        raise Refusal(pinned.refused)
    runs = tuple(number for number in pinned.numbers if _is_run(ctx, number))
    if others := tuple(number for number in pinned.numbers if number not in runs):
        outcome = execute.carry_out(ctx, [replace(pinned, numbers=others)], Path.home())
        yield from outcome.done + outcome.refused
    if runs:
        yield f"{show_numbers(runs)}: a run is never decided from the chat."
        yield _in_the_app(replace(pinned, numbers=runs))


def _is_run(ctx: Context, number: int) -> bool:
    try:
        return ctx.queue.get(number).kind == "run"
    except Refusal:
        return False


def _in_the_app(order: Order) -> str:
    if order.verb == "undo" and not order.numbers:
        return "In the sfiles app, press u."
    if order.verb in ("apply", "reject"):
        chosen = show_numbers(order.numbers) or "the change"
        return f"In the sfiles app, select {chosen} and press {_KEYS[order.verb]}."
    numbered = " ".join([order.verb, *map(str, order.numbers)])
    typed = numbered if order.numbers else USAGE[order.verb][0]
    return f"In the sfiles app, press / and type: {typed}"


def _ask_for_folder(ctx: Context, order: Order) -> str:
    folder = folders.folder_named(ctx, order.folder, Path.home())
    shown = show_path(folder)
    if order.access != "deny" and (what := ctx.gate.protected.why_not_grantable(folder)):
        raise Refusal(f"{shown} cannot be granted: it is {what}.")
    if not os.path.isdir(folder):
        raise Refusal(f"{shown} is not a folder.", "Check the spelling.")
    wish = _WISHES[order.access].format(shown)
    requests.ask_for_folder(ctx, folder, f"A chat message asks to {wish}", order.access)
    return f"To {wish}, press y in the sfiles app."


def _status(ctx: Context) -> Iterator[str]:
    """Shorter than the user's own, and without the names of denied folders."""

    def nameable(proposals: list[Proposal]) -> list[Proposal]:
        return [proposal for proposal in proposals if not ctx.gate.hides(proposal.path)]

    sections = {
        "Folders": [f"{show_path(rule.path)} ({rule.access})" for rule in ctx.gate.rules.granted],
        "Waiting": list(map(str, nameable(list(ctx.queue.waiting)))),
        "Recent": [f"{proposal} {proposal.state}" for proposal in nameable(ctx.queue.decided(5))],
    }
    for title, rows in sections.items():
        yield f"{title}:" if rows else f"{title}: none"
        yield from (f"- {row}" for row in rows[:_MOST_LISTED])
        if len(rows) > _MOST_LISTED:
            yield f"- and {len(rows) - _MOST_LISTED} more"
    automatic = auto.current(ctx)
    yield f"Auto-apply: {automatic.describe(ctx.clock()) if automatic else 'off'}"


def _pending(ctx: Context) -> Iterator[str]:
    """Stops once the answer is past what a message may hold, since diffs take time to make."""
    room = ctx.settings.reply_chars
    if not (waiting := ctx.queue.waiting):
        yield "Nothing is waiting."
    for proposal in waiting:
        yield (text := "\n".join(_waiting_lines(ctx, proposal)))
        if (room := room - len(text)) < 0:
            return


def _waiting_lines(ctx: Context, proposal: Proposal) -> Iterator[str]:
    sources = proposal.change.sources if isinstance(proposal.change, Copy | Move) else ()
    if not all(map(ctx.gate.passes, (proposal.path, *sources))):
        yield f"#{proposal.number} is in a folder that is no longer granted. See it in the app."
        return
    yield from reports.preview_lines(views.preview(ctx, proposal.number))
