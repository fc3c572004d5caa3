"""Carries out parsed commands."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from sfiles.actions import auto, handoffs, lifecycle, news
from sfiles.actions.context import Context
from sfiles.actions.user import deciding, folders, reports
from sfiles.actions.user.grammar import DECISIONS, Order
from sfiles.base.display import show_numbers, show_path
from sfiles.base.refusal import Refusal


@dataclass
class Outcome:
    done: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)


def carry_out(ctx: Context, orders: Sequence[Order], cwd: Path) -> Outcome:
    """One refusal does not stop the rest."""
    lifecycle.refresh(ctx)
    outcome = Outcome()
    for order in orders:
        for step in _steps(ctx, pin(ctx, order), cwd):
            try:
                outcome.done.append(step())
            except (Refusal, OSError) as refusal:
                outcome.refused.append(str(refusal))
    return outcome


def pin(ctx: Context, order: Order) -> Order:
    """Names the target that an order leaves to be inferred, so that it cannot shift afterwards."""
    try:
        if order.refused or order.numbers:
            return order
        if order.verb in DECISIONS:
            return replace(order, numbers=_inferred_numbers(ctx, order), all=False)
        if order.verb == "autoapply" and not order.folder and order.option != "off":
            return replace(order, folder=_inferred_folder(ctx, order))
    except Refusal as refusal:
        return replace(order, refused=str(refusal))
    return order


def question(ctx: Context, pinned: Order) -> str:
    """What to ask before carrying out an order that `pin` completed."""
    if pinned.verb == "autoapply":
        return f"{folders.AUTO_RISK}\nTurn on auto-apply in {show_path(Path(pinned.folder))}?"
    listed = "".join(f"{ctx.queue.get(number)}\n" for number in pinned.numbers)
    return f"{listed}{pinned.verb.capitalize()} {show_numbers(pinned.numbers)}?"


def _inferred_numbers(ctx: Context, order: Order) -> tuple[int, ...]:
    if order.verb == "undo":
        if last := ctx.queue.last_applied():
            return (last.number,)
        raise Refusal("There is nothing to undo.")
    if not (waiting := ctx.queue.waiting):
        raise Refusal("Nothing is waiting.")
    if len(waiting) > 1 and not order.all:
        numbers = show_numbers(proposal.number for proposal in waiting[:20])
        raise Refusal(f"Several are waiting: {numbers}.", f"Give a number, or `{order.verb} all`.")
    if chosen := tuple(p.number for p in waiting if p.kind != "run" or order.verb == "reject"):
        return chosen
    raise Refusal("A run always needs its number.", f"Write: apply {waiting[0].number}")


def _inferred_folder(ctx: Context, order: Order) -> str:
    rules = {ctx.gate.rules.governing(proposal.path) for proposal in ctx.queue.waiting}
    if len(rules) == 1 and (rule := rules.pop()):
        return str(rule.path)
    if len(rules) > 1 or order.seconds or order.option:
        raise Refusal("It is not clear which folder is meant.", "Write: autoapply FOLDER")
    return ""


def _steps(ctx: Context, order: Order, cwd: Path) -> Iterator[Callable[[], str]]:
    if order.refused or order.verb not in DECISIONS:
        yield partial(_single, ctx, order, cwd)
        return
    decide: dict[str, Callable[[Context, int], str]] = {
        "apply": deciding.apply,
        "reject": partial(deciding.reject, because=order.text),
        "keep": deciding.keep,
        "undo": deciding.undo,
    }
    for number in sorted(order.numbers, reverse=order.verb == "undo"):
        yield partial(decide[order.verb], ctx, number)


def _single(ctx: Context, order: Order, cwd: Path) -> str:
    if order.refused:
        raise Refusal(order.refused)
    folder = None
    if order.folder:
        folder = folders.folder_named(ctx, order.folder, cwd, to_revoke=order.verb == "revoke")
    match order.verb, folder:
        case "status", _:
            return reports.status_json(ctx) if order.option == "json" else reports.status(ctx)
        case "pending", _:
            return reports.pending(ctx)
        case "history", _:
            return reports.history(ctx)
        case "reindex", _:
            ctx.index.reindex()
            return "The index is being rebuilt." if ctx.is_app else "The next start rebuilds it."
        case "privacy", _:
            ctx.fingerprints.clear()
            return "The fingerprints are cleared."
        case "handoff" | "resume", _:
            return _handoff(ctx, folder, resume=order.verb == "resume")
        case "autoapply", _:
            return _auto_apply(ctx, order, folder)
        case "grant", Path():
            return folders.grant(ctx, folder, order.access)
        case "revoke", Path():
            return folders.revoke(ctx, folder)
        case "trust" | "untrust", Path():
            return folders.trust(ctx, folder, order.verb == "trust")
        case "note", Path():
            return folders.note(ctx, folder, order.text)
        case "commits", Path():
            return folders.commits(ctx, folder, order.option == "on")
    raise Refusal(f"{order.verb} is not a command.")


def _auto_apply(ctx: Context, order: Order, folder: Path | None) -> str:
    if order.option == "off":
        return folders.stop_auto_apply(ctx)
    if folder:
        return folders.start_auto_apply(ctx, folder, order.seconds, order.option != "norun")
    if automatic := auto.current(ctx):
        return f"Auto-apply is on in {automatic.describe(ctx.clock())}."
    return "Auto-apply is off."


def _handoff(ctx: Context, folder: Path | None, *, resume: bool) -> str:
    if folder and not (os.path.isdir(folder) and ctx.gate.passes(folder)):
        raise Refusal(f"{show_path(folder)} is not a granted folder.")
    if not resume:
        return handoffs.handoff_text(ctx, folder or handoffs.folder_of_latest_work(ctx))
    found = handoffs.covering(ctx, folder) if folder else next(iter(handoffs.latest(ctx)), None)
    if not found:
        raise Refusal("There is no handoff to resume.", "Ask the model to call write_handoff.")
    news.tell(ctx, news.News(handoff=found.folder))
    return handoffs.handoff_text(ctx, found.folder)
