"""Which command, in which project, a call of `run_script` means."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import within
from sfiles.actions.running import Launcher
from sfiles.actions.tool_groups import granted_projects
from sfiles.base.display import one_line, shortened
from sfiles.base.refusal import Refusal
from sfiles.checks import naming
from sfiles.checks.commands import Command
from sfiles.checks.git import DIFF
from sfiles.checks.narrowing import can_be_narrowed, narrowed

_RECENT_SECONDS = 3600
# `pytest tests/test_cart.py`, or just `test_cart.py`.
_NAME_THEN_FILE = re.compile(r"(?:(.+?) (?:-- )?)?([\w.~/][^\s;&|]*\.(?:py|\w?[jt]sx?|go|rs)\S*)")
_EVERYTHING = (
    *("all", "*", ".", "./...", "none", "null", "true", "false", "yes", "no"),
    *("run", "test", "tests", "all tests", "failing", "failed", "failing tests"),
)


@dataclass(frozen=True)
class Choice:
    project: Checked
    command: Command
    remark: str = ""


def projects_at(gate: Gate, folder: str) -> list[Checked]:
    projects = granted_projects(gate)
    if folder:
        place = gate.existing(folder).path
        inside = [project for project in projects if within(project.path, place)]
        projects = inside or [p for p in projects if within(place, p.path)][-1:]
    if not projects:
        raise Refusal("There is no project there.", "Call run_script with no arguments.")
    return projects


def choose(launcher: Launcher, last_read: Path | None, name: str, folder: str, only: str) -> Choice:
    gate = launcher.gate
    declared = {project: launcher.commands(project) for project in projects_at(gate, folder)}
    if folder and not _options(declared, name):
        # Such as git-status, which belongs to the repository around a package.
        around = [p for p in granted_projects(gate) if within(next(iter(declared)).path, p.path)]
        declared |= {project: launcher.commands(project) for project in around}
    if not _options(declared, name) and (parts := _NAME_THEN_FILE.fullmatch(name)):
        name, only = parts[1] or "test", only or parts[2]
    if not (options := _options(declared, name)):
        names = dict.fromkeys(c.name for commands in declared.values() for c in commands)
        raise Refusal(
            f"No script is named {shortened(one_line(name), 60)}.",
            f"Send just a name, with no arguments: {', '.join(list(names)[:25])}",
        )
    project = _project_meant(launcher, list(options), only, last_read, is_placed=bool(folder))
    if not project:
        folders = ", ".join(map(str, list(options)[:8]))
        raise Refusal(f"Several projects have {one_line(name)}.", f"Send folder, one of: {folders}")
    return _narrow(gate, Choice(project, options[project]), declared[project], only)


def _options(declared: dict[Checked, list[Command]], name: str) -> dict[Checked, Command]:
    """`test` is any project's tests, but `pytest` stands for others only where none has it."""
    finders = [naming.meant] if naming.means_tests(name) else [naming.spelled, naming.meant]
    for find in finders:
        found = {p: command for p in declared if (command := find(declared[p], name))}
        if found:
            return {p: command for p, command in found.items() if not command.unavailable} or found
    return {}


def _project_meant(
    launcher: Launcher, options: list[Checked], only: str, last_read: Path | None, is_placed: bool
) -> Checked | None:
    outermost = options[0] if all(within(p.path, options[0].path) for p in options) else None
    if len(options) == 1 or (is_placed and outermost):
        return outermost
    if file := only.partition("::")[0]:
        places = (project.path / os.path.expanduser(file) for project in options)
        held = [p for p in places if "\0" not in file and launcher.gate.passes(p)]
        if project := _sole_holder(options, [path for path in held if os.path.exists(path)]):
            return project
    return _sole_holder(options, _latest_work(launcher, last_read)) or outermost


def _latest_work(launcher: Launcher, last_read: Path | None) -> list[Path]:
    """The file last read and the one last changed or, failing both, where the last run was."""
    since, queue = launcher.clock() - _RECENT_SECONDS, launcher.queue
    proposals = sorted([*queue.waiting, *queue.decided(10)], key=lambda p: p.number)
    changed = [p.path for p in proposals if p.paths and p.proposed_at > since]
    ran = [run.command.folder for run in launcher.runner.runs()[:1] if run.started > since]
    return [*changed[-1:], *filter(None, [last_read])] or ran


def _sole_holder(options: list[Checked], paths: list[Path]) -> Checked | None:
    """The innermost project around the paths, if they agree on one."""
    around = ([project for project in options if within(path, project.path)] for path in paths)
    holders = {max(found, key=lambda p: len(p.path.parts)) for found in around if found}
    return holders.pop() if len(holders) == 1 else None


def _narrow(gate: Gate, whole: Choice, siblings: list[Command], only: str) -> Choice:
    command = whole.command
    command.require_available()
    if not only or only.lower() in (*_EVERYTHING, command.name):
        return whole
    if command.name == DIFF:
        return Choice(whole.project, command.part(only))
    # A test script or target may only hand on to a runner, which the project then declares too.
    testing = naming.checks_that_test(siblings)
    for option in [command, *(testing if command in testing else [])]:
        if can_be_narrowed(option) and not option.unavailable:
            return Choice(whole.project, narrowed(gate, option, only))
    remark = f"{command.name} cannot run just one file or test, so this is all of it."
    return Choice(whole.project, command, remark)
