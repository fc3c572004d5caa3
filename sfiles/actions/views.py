"""Immutable pictures of the state, for the screen, the shell and the model."""

from dataclasses import dataclass, replace

from sfiles.access.rules import Rule
from sfiles.actions import auto, news, running, tool_groups
from sfiles.actions.context import Connection, Context, Request
from sfiles.base.app_files import signature
from sfiles.base.refusal import Refusal
from sfiles.changes.autoapply import AutoApply
from sfiles.changes.preview import Preview
from sfiles.changes.proposal import Proposal
from sfiles.checks.commands import Command
from sfiles.checks.runs import Run


@dataclass(frozen=True)
class Waiting:
    proposal: Proposal
    stale: str
    version: object  # differs whenever its preview might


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


@dataclass(frozen=True)
class Check:
    command: Command
    run: Run | None  # its last, which may still be going


def view(ctx: Context) -> View:
    rules, last = ctx.gate.rules.all, ctx.queue.last_applied()
    return View(
        waiting=tuple(_waiting(ctx, proposal) for proposal in ctx.queue.waiting),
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


def checks(ctx: Context) -> list[Check]:
    """What each project declares, and any other command line that has run in a granted folder."""
    declared = {
        (command.folder, command.name): command
        for project in tool_groups.projects(ctx)
        for command in running.commands(ctx, project)
        if command.name not in (running.INSTALL, running.LOG)
    }
    last = {(run.command.folder, run.command.name): run for run in reversed(ctx.runner.runs())}
    return [Check(command, last.get(name)) for name, command in declared.items()] + [
        Check(run.command, run)
        for name, run in last.items()
        if name not in declared and (run.running or ctx.gate.passes(run.command.folder))
    ]


def file_signatures(ctx: Context) -> list[object]:
    """Far cheaper than a view, and differs once a file with a waiting change is edited."""
    return [signature(path) for path in dict.fromkeys(p.path for p in ctx.queue.waiting)]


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


def _waiting(ctx: Context, proposal: Proposal) -> Waiting:
    file, stale = signature(proposal.path), why_stale(ctx, proposal)
    parents = [ctx.queue.state_of(number) for number in proposal.parents]
    return Waiting(proposal, stale, (file, stale, parents, proposal.remark))
