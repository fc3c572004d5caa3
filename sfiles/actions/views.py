"""Immutable pictures of the state, for the screen, the shell and the model."""

from dataclasses import dataclass, replace
from typing import Protocol

from sfiles.access.gate import Gate
from sfiles.access.rules import Rule
from sfiles.actions.auto import AutoSwitch
from sfiles.actions.connection import Connection
from sfiles.actions.model.submitting import Proposals
from sfiles.actions.news import NewsQueue
from sfiles.actions.requests import Request, Requests
from sfiles.actions.running import INSTALL, LOG, Launcher
from sfiles.actions.tool_groups import granted_projects
from sfiles.base.app_files import signature
from sfiles.changes.autoapply import AutoApply
from sfiles.changes.preview import Preview
from sfiles.changes.proposal import Proposal
from sfiles.changes.queue import Queue
from sfiles.checks.commands import Command
from sfiles.checks.runner import Runner
from sfiles.checks.runs import Run


class Uses(Protocol):
    gate: Gate
    queue: Queue
    proposals: Proposals
    requests: Requests
    auto: AutoSwitch
    news: NewsQueue
    connection: Connection
    launcher: Launcher
    runner: Runner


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


def view(parts: Uses) -> View:
    rules, last = parts.gate.rules.all, parts.queue.last_applied()
    return View(
        waiting=tuple(_waiting(parts, proposal) for proposal in parts.queue.waiting),
        folders=tuple(
            Folder(rule, rule.missing, sum(other.path in rule.path.parents for other in rules))
            for rule in rules
        ),
        folders_fault=parts.gate.rules.fault,
        requests=tuple(parts.requests),
        auto=parts.auto.current(),
        undoable=last.number if last else None,
        connection=replace(parts.connection),
        model_needs_message=parts.news.is_pending() and not parts.connection.waiting_calls,
    )


def checks(parts: Uses) -> list[Check]:
    """What each project declares, and any other command line that has run in a granted folder."""
    declared = {
        (command.folder, command.name): command
        for project in granted_projects(parts.gate)
        for command in parts.launcher.commands(project)
        if command.name not in (INSTALL, LOG)
    }
    last = {(run.command.folder, run.command.name): run for run in reversed(parts.runner.runs())}
    return [Check(command, last.get(name)) for name, command in declared.items()] + [
        Check(run.command, run)
        for name, run in last.items()
        if name not in declared and (run.running or parts.gate.passes(run.command.folder))
    ]


def file_signatures(parts: Uses) -> list[object]:
    """Far cheaper than a view, and differs once a file with a waiting change is edited."""
    return [signature(path) for path in dict.fromkeys(p.path for p in parts.queue.waiting)]


def preview(parts: Uses, number: int) -> Preview:
    proposal = parts.queue.get(number)
    shown = parts.proposals.previews.of(proposal)
    is_waiting_run = proposal.kind == "run" and proposal.state == "waiting"
    return replace(shown, stale=parts.proposals.why_stale(proposal)) if is_waiting_run else shown


def _waiting(parts: Uses, proposal: Proposal) -> Waiting:
    file, stale = signature(proposal.path), parts.proposals.why_stale(proposal)
    parents = [parts.queue.state_of(number) for number in proposal.parents]
    return Waiting(proposal, stale, (file, stale, parents, proposal.remark))
