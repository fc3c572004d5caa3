"""Immutable pictures of the state, for the screen, the shell and the model."""

from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Protocol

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
from sfiles.changes.preview import Preview, preview_of
from sfiles.changes.proposal import Proposal, total_extent
from sfiles.changes.queue import Queue
from sfiles.changes.staging import Staging
from sfiles.checks.commands import Command
from sfiles.checks.runner import Runner
from sfiles.checks.runs import Run

_MOST_WATCHED = 500  # files of one proposal


class Uses(Protocol):
    gate: Gate
    queue: Queue
    staging: Staging
    proposals: Proposals
    requests: Requests
    auto: AutoSwitch
    news: NewsQueue
    connection: Connection
    launcher: Launcher
    runner: Runner


class Waiting(NamedTuple):
    proposal: Proposal
    stale: str
    version: object  # differs whenever its preview might
    overlaps: tuple[int, ...] = ()


class Task(NamedTuple):
    number: int
    why: str  # the model's words, if it gave any
    waiting: tuple[Waiting, ...]
    extent: str


class Folder(NamedTuple):
    rule: Rule
    missing: bool
    depth: int  # how many other rules lie above it


class View(NamedTuple):
    waiting: tuple[Waiting, ...]
    tasks: tuple[Task, ...]  # the same proposals, grouped
    folders: tuple[Folder, ...]
    folders_fault: str
    requests: tuple[Request, ...]
    auto: AutoApply | None
    undoable: int | None  # what a bare undo would reverse
    undoable_task: int | None  # its task, if that was applied as one and so is undone as one
    connection: Connection
    model_needs_message: bool  # it has something to do, and no call is waiting to tell it


class Check(NamedTuple):
    command: Command
    run: Run | None  # its last, which may still be going


def view(parts: Uses) -> View:
    rules, last = parts.gate.rules.all, parts.queue.last_applied()
    overlaps = parts.staging.overlaps()
    waiting = tuple(_waiting(parts, p, overlaps.get(p.number, ())) for p in parts.queue.waiting)
    is_between_calls = bool(parts.connection.client) and not parts.connection.waiting_calls
    return View(
        waiting=waiting,
        tasks=_tasks(waiting),
        folders=tuple(
            Folder(rule, rule.missing, sum(other.path in rule.path.parents for other in rules))
            for rule in rules
        ),
        folders_fault=parts.gate.rules.fault,
        requests=tuple(parts.requests),
        auto=parts.auto.current(),
        undoable=last.number if last else None,
        undoable_task=last.task if last and last.with_task else None,
        connection=replace(parts.connection),
        model_needs_message=is_between_calls and parts.news.has_cue(),
    )


def checks(parts: Uses) -> list[Check]:
    """What each project declares, and any other command line that has run in a granted folder."""
    declared = {
        (command.folder, command.name): command
        for project in granted_projects(parts.gate)
        for command in parts.launcher.commands(project)
        if command.name not in (INSTALL, LOG)
    }
    last = {(run.command.folder, run.command.name): run for run in parts.runner.last_of_each()}
    return [Check(command, last.get(name)) for name, command in declared.items()] + [
        Check(run.command, run)
        for name, run in last.items()
        if name not in declared and (run.running or parts.gate.passes(run.command.folder))
    ]


def decisions(parts: Uses, most: int) -> list[tuple[Proposal, ...]]:
    """The latest first. What was decided together is one entry, and is never cut short."""
    decided, size = parts.queue.decided(most), most
    while len(decided) == size and _decision(decided[-1]) == _decision(decided[most - 1]):
        decided = parts.queue.decided(size := size * 2)
    groups = [
        tuple(sorted(group, key=lambda p: p.number)) for _, group in groupby(decided, _decision)
    ]
    return groups[:-1] if len(decided) == size else groups


def _decision(proposal: Proposal) -> object:
    return proposal.task, proposal.state, proposal.decided_at


def file_signatures(parts: Uses) -> list[object]:
    """Far cheaper than a view, and differs once a file with a waiting change is edited."""
    paths = dict.fromkeys(path for p in parts.queue.waiting for path in _watched(p))
    return list(map(signature, paths))


def preview(parts: Uses, number: int) -> Preview:
    proposal = parts.queue.get(number)
    stale = parts.proposals.why_stale(proposal) if proposal.state == "waiting" else ""
    return preview_of(parts.staging, proposal, stale)


def _waiting(parts: Uses, proposal: Proposal, overlaps: tuple[int, ...]) -> Waiting:
    files, stale = list(map(signature, _watched(proposal))), parts.proposals.why_stale(proposal)
    parents = [parts.queue.state_of(number) for number in proposal.parents]
    return Waiting(proposal, stale, (files, stale, parents, overlaps, proposal.remark), overlaps)


def _watched(proposal: Proposal) -> tuple[Path, ...]:
    return (*proposal.paths[:_MOST_WATCHED], *proposal.proposed.sources[:_MOST_WATCHED])


def _tasks(waiting: tuple[Waiting, ...]) -> tuple[Task, ...]:
    by_task: dict[int, list[Waiting]] = {}
    for item in waiting:
        by_task.setdefault(item.proposal.task, []).append(item)
    return tuple(
        Task(task, items[0].proposal.why, tuple(items), total_extent([w.proposal for w in items]))
        for task, items in by_task.items()
    )
