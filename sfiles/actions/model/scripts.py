"""Running a project's commands."""

import time

from sfiles.access.gate import Gate
from sfiles.actions.model.call import WAIT_SECONDS, Call, Reply, fitting
from sfiles.actions.model.choosing import Choice, choose, projects_at
from sfiles.actions.model.submitting import Proposals
from sfiles.actions.news import News, NewsQueue
from sfiles.actions.running import INSTALL, LOG, Launcher
from sfiles.base.display import counted, one_line, shortened
from sfiles.base.refusal import Refusal
from sfiles.base.settings import Settings
from sfiles.changes.proposal import Launch
from sfiles.changes.seen import Seen
from sfiles.checks.commands import Command
from sfiles.checks.output import Output
from sfiles.checks.results import more_output
from sfiles.checks.runs import Run
from sfiles.checks.shell import shell_command
from sfiles.reading.paging import PAGE_LINES, Wanted
from sfiles.reading.wording import joined

_LONGEST_DIGEST = 3000
_SO_FAR_CHARS = 400
_WIDEST = 1000


async def run_script(
    call: Call,
    launcher: Launcher,
    news: NewsQueue,
    proposals: Proposals,
    seen: Seen,
    *,
    name: str = "",
    folder: str = "",
    only: str = "",
    lines: str = "",
) -> Reply:
    deadline = time.monotonic() + WAIT_SECONDS
    name, only = name.strip(), only.strip()
    if not (name or only):
        return Reply(await call.in_thread(_listing, launcher, folder, call.room))
    choice = await call.in_thread(choose, launcher, seen.latest, name or "test", folder, only)
    if lines and (past := await call.in_thread(_last_run, launcher, news, choice.command)):
        output = await launcher.runner.output_of(past)
        return Reply(_page(past, output, Wanted.parse(lines, ""), call.room), is_private=True)
    run = await call.in_thread(_begin, call, launcher, news, proposals, choice)
    if isinstance(run, Reply):
        return run
    room = min(call.room - len(choice.remark) - 1, _LONGEST_DIGEST)
    if not await launcher.runner.wait(run, max(0, deadline - time.monotonic())):
        going = f"{run.command.name} is still running. Send this call again to collect its result."
        so_far = run.digest(min(room - len(going), _SO_FAR_CHARS))
        return Reply(joined(going, so_far), is_private=bool(so_far))
    result = await call.in_thread(news.run_result, run, room)
    return Reply(joined(choice.remark, result), is_private=True, tells=News(run=run.id))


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
    return proposals.ask_to_run(call, launch)


def _last_run(launcher: Launcher, news: NewsQueue, command: Command) -> Run | None:
    """The one whose output is asked for. After a change, a new run is wanted instead."""
    runs = launcher.runner.last(command.folder)
    run = next((run for run in runs if command.name in (run.command.name, run.command.check)), None)
    return run if run and not news.is_overtaken(run) else None


def _page(run: Run, output: Output, wanted: Wanted, room: int) -> str:
    total = output.dropped + len(output)
    first = max(total - wanted.tail + 1 if wanted.tail else wanted.first, output.dropped + 1)
    if first > total:
        kept = f"has {counted(total, 'line')}" if len(output) else "is empty, or no longer kept"
        raise Refusal(f"The output of {run.command.name} {kept}.", 'Send lines="1", or no lines.')
    numbers = range(first, min(max(wanted.last, first), total, first + PAGE_LINES) + 1)
    rows = [shortened(output.plain(n - 1 - output.dropped).rstrip(), _WIDEST) for n in numbers]
    heading = f"{run.summary()}. Its output, from line {first} of {total}:"
    room = min(room, _LONGEST_DIGEST) - len(heading) - len(more_output(run, total)) - 2
    rows = list(fitting(rows, room)) or [shortened(rows[0], max(room, 1))]
    following = first + len(rows)
    return joined(
        heading, "\n".join(rows), more_output(run, following) if following <= total else ""
    )


def _begin(
    call: Call, launcher: Launcher, news: NewsQueue, proposals: Proposals, choice: Choice
) -> Run | Reply:
    project, command = choice.project, choice.command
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
        launcher.gate.check(project.path, write=True)
        is_install = command.name == INSTALL
        launch = Launch(project.path, command.name, command.shown, command, is_undoable=is_install)
        return proposals.ask_to_run(call, launch, choice.remark)


def _listing(launcher: Launcher, folder: str, room: int) -> str:
    lines = []
    for project in projects_at(launcher.gate, folder):
        commands = launcher.commands(project)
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
