"""Immutable pictures of the state, for the screen, the shell and the model."""

from dataclasses import dataclass, replace

from sfiles.access.rules import Rule
from sfiles.actions import auto, news, running
from sfiles.actions.context import Connection, Context, Request
from sfiles.base.refusal import Refusal
from sfiles.changes.autoapply import AutoApply
from sfiles.changes.preview import Preview
from sfiles.changes.proposal import Proposal


@dataclass(frozen=True)
class Waiting:
    proposal: Proposal
    stale: str


@dataclass(frozen=True)
class Folder:
    rule: Rule
    missing: bool
    depth: int  # how many other rules lie above it


@dataclass(frozen=True)
class View:
    waiting: tuple[Waiting, ...]
    folders: tuple[Folder, ...]
    folders_fault: str
    requests: tuple[Request, ...]
    auto: AutoApply | None
    undoable: int | None  # what a bare undo would reverse
    connection: Connection
    model_needs_message: bool  # there is news, and no call is waiting to carry it


def view(ctx: Context) -> View:
    rules, last = ctx.gate.rules.all, ctx.queue.last_applied()
    return View(
        waiting=tuple(Waiting(p, why_stale(ctx, p)) for p in ctx.queue.waiting),
        folders=tuple(
            Folder(rule, rule.missing, sum(other.path in rule.path.parents for other in rules))
            for rule in rules
        ),
        folders_fault=ctx.gate.rules.fault,
        requests=ctx.requests,
        auto=auto.current(ctx),
        undoable=last.number if last else None,
        connection=replace(ctx.connection),
        model_needs_message=news.is_pending(ctx) and not ctx.connection.waiting_calls,
    )


def preview(ctx: Context, number: int) -> Preview:
    proposal = ctx.queue.get(number)
    shown = ctx.previews.of(proposal)
    is_waiting_run = proposal.kind == "run" and proposal.state == "waiting"
    return replace(shown, stale=why_stale(ctx, proposal)) if is_waiting_run else shown


def why_stale(ctx: Context, proposal: Proposal) -> str:
    if (reason := ctx.previews.why_stale(proposal)) or proposal.kind != "run":
        return reason
    try:
        running.require_still_declared(ctx, proposal)
    except Refusal as refusal:
        return refusal.reason.rstrip(".")
    return ""
