"""Carries out parsed commands."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from sfiles.actions.context import Context
from sfiles.actions.news import News
from sfiles.actions.user import deciding, folders, reports
from sfiles.actions.user.grammar import DECISIONS, Command
from sfiles.base.display import show_numbers, show_path
from sfiles.base.refusal import Refusal
from sfiles.changes.proposal import State

# Which parts of a task each verb takes.
_TASK_STATES: dict[str, tuple[tuple[State, ...], str]] = {
    "apply": (("waiting",), "is waiting"),
    "reject": (("waiting",), "is waiting"),
    "undo": (("applied",), "is in effect"),
    "keep": (("waiting", "rejected", "undone"), "can be brought back"),
}


@dataclass
class Outcome:
    done: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)


def carry_out(ctx: Context, commands: Sequence[Command], cwd: Path) -> Outcome:
    """One refusal does not stop the rest."""
    ctx.refresher.refresh()
    outcome = Outcome()
    for command in commands:
        for step in _steps(ctx, pin(ctx, command), cwd):
            try:
                outcome.done.append(step())
            except (Refusal, OSError) as refusal:
                outcome.refused.append(str(refusal))
    return outcome


def pin(ctx: Context, command: Command) -> Command:
    """Names the target that a command leaves to be inferred, so that it cannot shift afterwards."""
    try:
        if command.refused or command.numbers:
            return command
        if command.task is not None:
            return replace(command, numbers=_parts_of(ctx, command.verb, command.task))
        if command.verb == "undo" and (last := ctx.queue.last_applied()) and last.with_task:
            return replace(command, task=last.task, numbers=_parts_of(ctx, "undo", last.task))
        if command.verb in DECISIONS:
            return replace(command, numbers=_inferred_numbers(ctx, command), all=False)
        if command.verb == "autoapply" and not command.folder and command.option != "off":
            return replace(command, folder=_inferred_folder(ctx, command))
    except Refusal as refusal:
        return replace(command, refused=str(refusal))
    return command


def question(ctx: Context, pinned: Command) -> str:
    """What to ask before carrying out a command that `pin` completed."""
    if pinned.verb == "autoapply":
        return f"{folders.AUTO_RISK}\nTurn on auto-apply in {show_path(Path(pinned.folder))}?"
    listed = "".join(f"{ctx.queue.get(number)}\n" for number in pinned.numbers)
    return f"{listed}{pinned.verb.capitalize()} {show_numbers(pinned.numbers)}?"


def _parts_of(ctx: Context, verb: str, task: int) -> tuple[int, ...]:
    states, lacking = _TASK_STATES[verb]
    if not (numbers := ctx.queue.numbers_in_task(task, *states)):
        raise Refusal(f"No part of task {task} {lacking}.")
    return _without_runs(ctx, verb, numbers)


def _without_runs(ctx: Context, verb: str, unnamed: Sequence[int]) -> tuple[int, ...]:
    """`all`, a task or a range may reject a run, but never starts one."""
    if chosen := tuple(n for n in unnamed if verb != "apply" or not ctx.queue.get(n).launch):
        return chosen
    raise Refusal("A run always needs its number.", f"Write: apply {unnamed[0]}")


def _inferred_numbers(ctx: Context, command: Command) -> tuple[int, ...]:
    if command.verb == "undo":
        if last := ctx.queue.last_applied():
            return (last.number,)
        raise Refusal("There is nothing to undo.")
    if not (waiting := ctx.queue.waiting):
        raise Refusal("Nothing is waiting.")
    if len(waiting) > 1 and not command.all:
        numbers = show_numbers(proposal.number for proposal in waiting[:20])
        raise Refusal(
            f"Several are waiting: {numbers}.", f"Give a number, or `{command.verb} all`."
        )
    return _without_runs(ctx, command.verb, [proposal.number for proposal in waiting])


def _inferred_folder(ctx: Context, command: Command) -> str:
    rules = {ctx.gate.rules.governing(proposal.path) for proposal in ctx.queue.waiting}
    if len(rules) == 1 and (rule := rules.pop()):
        return str(rule.path)
    if len(rules) > 1 or command.seconds or command.option:
        raise Refusal("It is not clear which folder is meant.", "Write: autoapply FOLDER")
    return ""


def _steps(ctx: Context, command: Command, cwd: Path) -> Iterator[Callable[[], str]]:
    if command.refused or command.verb not in DECISIONS:
        yield partial(_single, ctx, command, cwd)
        return
    decide: dict[str, Callable[..., str]] = {
        "apply": deciding.apply,
        "reject": partial(deciding.reject, because=command.text),
        "keep": deciding.keep,
        "undo": deciding.undo,
    }

    def decide_one(number: int) -> str:
        if number in command.implied:
            _without_runs(ctx, command.verb, [number])
        return decide[command.verb](ctx, number)

    if command.task is not None:
        yield partial(decide[command.verb], ctx, *command.numbers)
    else:
        ordered = sorted(command.numbers, reverse=command.verb == "undo")
        if command.verb == "reject":  # Or the model would be told to mend what is dropped too.
            depth = {proposal.number: len(proposal.parents) for proposal in ctx.queue.waiting}
            ordered.sort(key=lambda number: -depth.get(number, 0))
        yield from (partial(decide_one, number) for number in ordered)


def _single(ctx: Context, command: Command, cwd: Path) -> str:
    if command.refused:
        raise Refusal(command.refused)
    folder = None
    if command.folder:
        folder = folders.folder_named(ctx, command.folder, cwd, to_revoke=command.verb == "revoke")
    match command.verb, folder:
        case "status", _:
            return reports.status_json(ctx) if command.option == "json" else reports.status(ctx)
        case "pending", _:
            return reports.pending(ctx)
        case "history", _:
            return reports.history(ctx)
        case "reindex", _:
            ctx.index.reindex()
            ctx.texts.reindex()
            return "The index is being rebuilt." if ctx.is_app else "The next start rebuilds it."
        case "privacy", _:
            ctx.fingerprints.clear()
            return "The fingerprints are cleared."
        case "handoff" | "resume", _:
            return _handoff(ctx, folder, resume=command.verb == "resume")
        case "autoapply", _:
            return _auto_apply(ctx, command, folder)
        case "grant", Path():
            return folders.grant(ctx, folder, command.access)
        case "revoke", Path():
            return folders.revoke(ctx, folder)
        case "trust" | "untrust", Path():
            return folders.trust(ctx, folder, command.verb == "trust")
        case "note", Path():
            return folders.note(ctx, folder, command.text)
        case "check", Path():
            return folders.check(ctx, folder, command.text)
        case "commits", Path():
            return folders.commits(ctx, folder, command.option == "on")
        case "memory", Path():
            return folders.memory(ctx, folder, command.option == "on")
    raise Refusal(f"{command.verb} is not a command.")


def _auto_apply(ctx: Context, command: Command, folder: Path | None) -> str:
    if command.option == "off":
        return folders.stop_auto_apply(ctx)
    if folder:
        return folders.start_auto_apply(ctx, folder, command.seconds, command.option != "norun")
    if automatic := ctx.auto.current():
        return f"Auto-apply is on in {automatic.describe(ctx.clock())}."
    return "Auto-apply is off."


def _handoff(ctx: Context, folder: Path | None, *, resume: bool) -> str:
    if folder and not (os.path.isdir(folder) and ctx.gate.passes(folder)):
        raise Refusal(f"{show_path(folder)} is not a granted folder.")
    if not resume:
        return ctx.handoffs.text(folder or ctx.handoffs.folder_of_latest_work())
    found = ctx.handoffs.covering(folder) if folder else next(iter(ctx.handoffs.latest()), None)
    if not found:
        raise Refusal("There is no handoff to resume.", "Ask the model to call write_handoff.")
    ctx.news.tell(News(handoff=found.folder))
    return ctx.handoffs.text(found.folder)
