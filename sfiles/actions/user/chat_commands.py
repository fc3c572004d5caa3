"""`/files` commands in a chat. The user may not have typed them, and the model sees the answer."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sfiles.access.typed import tidy
from sfiles.actions import views
from sfiles.actions.context import Context
from sfiles.actions.user import execute, folders, reports
from sfiles.actions.user.grammar import DECISIONS, USAGE, Command
from sfiles.base.display import show_numbers, show_path
from sfiles.base.refusal import Refusal
from sfiles.changes.proposal import Proposal

_MOST_COMMANDS = 20
_MOST_LISTED = 20
_WISHES = {"write": "grant {}", "read": "grant {} read-only", "deny": "deny {}"}
_KEYS = {"apply": "a", "reject": "r"}


def answer(ctx: Context, given: list[Command], *, has_document: bool) -> str:
    lines: list[str] = []
    for command in given[:_MOST_COMMANDS]:
        ctx.events.publish("call", f"chat: /files {command.verb}")
        try:
            for line in _answer_one(ctx, command, has_document):
                lines.append(line)
        except Refusal as refusal:
            lines.append(str(refusal))
    if len(given) > _MOST_COMMANDS:
        lines.insert(0, f"Only the first {_MOST_COMMANDS} commands were read.")
    return "\n".join(lines)


def _answer_one(ctx: Context, command: Command, has_document: bool) -> Iterator[str]:
    if command.refused:
        raise Refusal(command.refused)
    # Merely looking at a network path would send the user's login to that server.
    if command.folder and any(
        path.drive.startswith("\\") for path in (Path(command.folder), tidy(command.folder))
    ):
        raise Refusal("A network folder cannot be named from the chat.", _in_the_app(command))
    if command.verb in DECISIONS:
        yield from _decide(ctx, command, has_document)
    elif command.verb == "status":
        yield from _status(ctx)
    elif command.verb == "pending":
        yield from _pending(ctx)
    elif command.verb in ("handoff", "resume"):
        outcome = execute.carry_out(ctx, [command], Path.home())
        # `resume` has queued the handoff as news, which goes into this same message.
        shown = outcome.done if command.verb == "handoff" else ["Carry on from the handoff."]
        yield from outcome.refused or shown
    elif command.verb == "grant":
        yield _ask_for_folder(ctx, command)
    else:
        raise Refusal(f"`{command.verb}` was not done: it needs the app.", _in_the_app(command))


def _decide(ctx: Context, command: Command, has_document: bool) -> Iterator[str]:
    if not ctx.settings.chat_approvals or has_document:
        reason = "the message has a document" if has_document else "chat.approvals is off"
        raise Refusal(f"`{command.verb}` was not done: {reason}.", _in_the_app(command))
    waiting = ctx.queue.waiting
    is_bare = not command.numbers and command.task is None
    if command.verb == "apply" and is_bare and (command.all or len(waiting) == 1):
        command = replace(command, numbers=tuple(proposal.number for proposal in waiting))
    if (pinned := execute.pin(ctx, command)).refused:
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
        return ctx.queue.get(number).launch is not None
    except Refusal:
        return False


def _in_the_app(command: Command) -> str:
    if command.task is not None and not command.numbers:
        return f"In the sfiles app, press / and type: {command.verb} task {command.task}"
    if command.verb == "undo" and not command.numbers:
        return "In the sfiles app, press u."
    if command.verb in ("apply", "reject"):
        chosen = show_numbers(command.numbers) or "the change"
        return f"In the sfiles app, select {chosen} and press {_KEYS[command.verb]}."
    numbered = " ".join([command.verb, *map(str, command.numbers)])
    typed = numbered if command.numbers else USAGE[command.verb][0]
    return f"In the sfiles app, press / and type: {typed}"


def _ask_for_folder(ctx: Context, command: Command) -> str:
    folder = folders.folder_named(ctx, command.folder, Path.home())
    shown = show_path(folder)
    if command.access != "deny" and (what := ctx.gate.protected.why_not_grantable(folder)):
        raise Refusal(f"{shown} cannot be granted: it is {what}.")
    if not os.path.isdir(folder):
        raise Refusal(f"{shown} is not a folder.", "Check the spelling.")
    wish = _WISHES[command.access].format(shown)
    ctx.requests.ask_for_folder(folder, f"A chat message asks to {wish}", command.access)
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
    automatic = ctx.auto.current()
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
    if not all(map(ctx.gate.passes, (*proposal.paths, *proposal.proposed.sources))):
        yield f"#{proposal.number} is in a folder that is no longer granted. See it in the app."
        return
    yield from reports.preview_lines(views.preview(ctx, proposal.number))
