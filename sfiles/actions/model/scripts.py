"""Running a project's commands."""

import time

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import within
from sfiles.actions.model.call import WAIT_SECONDS, Call, Reply, fitting
from sfiles.actions.model.submitting import Proposals
from sfiles.actions.news import News, NewsQueue
from sfiles.actions.running import INSTALL, LOG, Launcher
from sfiles.actions.tool_groups import granted_projects
from sfiles.base.display import one_line, shortened
from sfiles.base.refusal import Refusal
from sfiles.base.settings import Settings
from sfiles.changes.proposal import Launch, Proposal
from sfiles.checks.commands import Command
from sfiles.checks.runs import Run
from sfiles.checks.shell import shell_command

_LONGEST_DIGEST = 3000


async def run_script(
    call: Call,
    launcher: Launcher,
    news: NewsQueue,
    proposals: Proposals,
    *,
    name: str = "",
    folder: str = "",
) -> Reply:
    deadline = time.monotonic() + WAIT_SECONDS
    run = await call.in_thread(_begin, call, launcher, news, proposals, name.strip(), folder)
    if isinstance(run, Reply):
        return run
    if not await launcher.runner.wait(run, max(0, deadline - time.monotonic())):
        return Reply(f"{name} is still running. Send this call again to collect its result.")
    return await call.in_thread(_collect, call, news, run)


def run_command(
    call: Call,
    gate: Gate,
    proposals: Proposals,
    settings: Settings,
    *,
    command: str,
    folder: str = "",
) -> Reply:
    if not folder and len(roots := gate.roots()) > 1:
        raise Refusal("Where should it run?", f"Send folder, such as {roots[0]}")
    place = gate.check(gate.folder(folder or ".").path, write=True)
    built = shell_command(command, place, settings.shell_allow, settings.shell_deny)
    name = shortened(one_line(command.strip()), 40)
    launch = Launch(place.path, name, built.shown, built, line=command)
    return proposals.submit(call, Proposal(launch))


def _collect(call: Call, news: NewsQueue, run: Run) -> Reply:
    result = news.run_result(run, min(call.room, _LONGEST_DIGEST))
    return Reply(result, is_private=True, tells=News(run=run.id))


def _begin(
    call: Call, launcher: Launcher, news: NewsQueue, proposals: Proposals, name: str, folder: str
) -> Run | Reply:
    gate = launcher.gate
    declared = {project: launcher.commands(project) for project in _projects(gate, folder)}
    if not name:
        return Reply(_listing(launcher, declared, call.room))
    if folder and not any(c.name == name for commands in declared.values() for c in commands):
        # Such as git-status, which belongs to the repository around a package.
        around = [p for p in granted_projects(gate) if within(next(iter(declared)).path, p.path)]
        declared |= {project: launcher.commands(project) for project in around}
    project, command = _choose(declared, name)
    command.require_available()
    if command.name == LOG:
        messages = launcher.plugin_log(project, min(call.room, _LONGEST_DIGEST))
        return Reply(messages or "The plugin has logged nothing today.", is_private=True)
    with proposals.lock:
        for run in launcher.runner.last(project.path):
            is_due = run.running or (not call.by_hand and news.is_untold(run))
            if run.command == command and is_due and (run.running or not news.is_overtaken(run)):
                return run
        if not launcher.must_ask(project, command):
            return launcher.start(command)
        gate.check(project.path, write=True)
        is_install = command.name == INSTALL
        launch = Launch(project.path, command.name, command.shown, command, is_undoable=is_install)
        return proposals.submit(call, Proposal(launch))


def _projects(gate: Gate, folder: str) -> list[Checked]:
    projects = granted_projects(gate)
    if folder:
        place = gate.existing(folder).path
        inside = [project for project in projects if within(project.path, place)]
        projects = inside or [p for p in projects if within(place, p.path)][-1:]
    if not projects:
        raise Refusal("There is no project there.", "Call run_script with no arguments.")
    return projects


def _choose(declared: dict[Checked, list[Command]], name: str) -> tuple[Checked, Command]:
    options = [(project, command) for project in declared for command in declared[project]]
    named = [option for option in options if option[1].name == name]
    if not named:
        names = ", ".join(list(dict.fromkeys(command.name for _, command in options))[:25])
        raise Refusal(
            f"No script is named {shortened(one_line(name), 60)}.",
            f"Send just a name, with no arguments: {names}",
        )
    if not all(within(project.path, named[0][0].path) for project, _ in named):
        folders = ", ".join(str(project) for project, _ in named[:8])
        raise Refusal(f"Several projects have {name}.", f"Send folder, one of: {folders}")
    return named[0]


def _listing(launcher: Launcher, declared: dict[Checked, list[Command]], room: int) -> str:
    lines = []
    for project, commands in declared.items():
        if commands:
            lines.append(f"{project}:")
        for command in commands:
            how = "asks the user" if launcher.must_ask(project, command) else "runs at once"
            what = command.unavailable or "; ".join(map(str.strip, command.shown.splitlines()))
            lines.append(f"{command.name} ({'cannot run' if command.unavailable else how}):")
            lines[-1] += f" {shortened(what, 110)}"
    more = "More: send folder."
    shown = list(fitting(lines, room - len(more) - 1))
    return "\n".join(shown if shown == lines else [*shown, more]) or "No project declares a script."
