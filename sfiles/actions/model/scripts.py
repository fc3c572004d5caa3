"""Running a project's commands, and handoffs."""

from sfiles.access.gate import Checked
from sfiles.access.paths import within
from sfiles.actions import handoffs, news, running, tool_groups
from sfiles.actions.context import Context
from sfiles.actions.model.call import WAIT_SECONDS, Call, Reply
from sfiles.actions.model.looking import fitting
from sfiles.actions.model.submitting import submit
from sfiles.base.display import one_line, shortened, show_path
from sfiles.base.refusal import Refusal
from sfiles.changes.proposal import Launch, Proposal
from sfiles.checks.commands import Command
from sfiles.checks.runs import Run
from sfiles.checks.shell import shell_command
from sfiles.lmstudio.logs import plugin_log
from sfiles.lmstudio.plugins import plugin_of

_LONGEST_DIGEST = 3000
_LONGEST_NOTE = 4000


async def run_script(call: Call, name: str = "", folder: str = "") -> Reply:
    ctx = call.ctx
    deadline = ctx.loop.time() + WAIT_SECONDS
    run = await call.in_thread(_begin, call, name.strip(), folder)
    if isinstance(run, Reply):
        return run
    if not await ctx.runner.wait(run, max(0, deadline - ctx.loop.time())):
        return Reply(f"{name} is still running. Send this call again to collect its result.")
    return await call.in_thread(_collect, call, run)


def run_command(call: Call, command: str, folder: str = "") -> Reply:
    ctx, settings = call.ctx, call.ctx.settings
    if not folder and len(roots := ctx.gate.roots()) > 1:
        raise Refusal("Where should it run?", f"Send folder, such as {roots[0]}")
    place = ctx.gate.check(ctx.gate.folder(folder or ".").path, write=True)
    built = shell_command(command, place, settings.shell_allow, settings.shell_deny)
    name = shortened(one_line(command.strip()), 40)
    return submit(call, Proposal(place.path, Launch(name, built.shown, built, line=command)))


def write_handoff(call: Call, goal: str, tried: str, next_step: str, folder: str = "") -> Reply:
    ctx = call.ctx
    if not goal.strip() or not next_step.strip():
        raise Refusal("goal and next_step must not be empty.", "Write a sentence for each.")
    if max(map(len, (goal, tried, next_step))) > _LONGEST_NOTE:
        raise Refusal("That is too long.", f"Keep each part under {_LONGEST_NOTE} characters.")
    if folder:
        place = handoffs.project_around(ctx, ctx.gate.existing(folder).path)
    else:
        place = handoffs.folder_of_latest_work(ctx)
    handoffs.save(ctx, handoffs.Handoff(place, ctx.clock(), goal, tried, next_step))
    ctx.connection.calls_since_handoff = 0
    return Reply(f"Handoff saved for {show_path(place)}. A new chat gets it with read_handoff.")


def read_handoff(call: Call, folder: str = "") -> Reply:
    ctx = call.ctx
    if folder:
        place = ctx.gate.existing(folder).path
    else:
        written = handoffs.latest(ctx)
        place = written[0].folder if written else handoffs.folder_of_latest_work(ctx)
    found = handoffs.covering(ctx, place)
    tells = news.News(handoff=found.folder) if found else None
    return Reply(handoffs.handoff_text(ctx, place, call.room), is_private=True, tells=tells)


def _collect(call: Call, run: Run) -> Reply:
    result = news.run_result(call.ctx, run, min(call.room, _LONGEST_DIGEST))
    return Reply(result, is_private=True, tells=news.News(run=run.id))


def _begin(call: Call, name: str, folder: str) -> Run | Reply:
    ctx = call.ctx
    declared = {project: running.commands(ctx, project) for project in _projects(ctx, folder)}
    if not name:
        return Reply(_listing(ctx, declared, call.room))
    if folder and not any(c.name == name for commands in declared.values() for c in commands):
        # Such as git-status, which belongs to the repository around a package.
        around = [p for p in tool_groups.projects(ctx) if within(next(iter(declared)).path, p.path)]
        declared |= {project: running.commands(ctx, project) for project in around}
    project, command = _choose(declared, name)
    command.require_available()
    if command.name == running.LOG:
        plugin = plugin_of(ctx.gate, project)
        messages = plugin and plugin_log(plugin, ctx.clock(), min(call.room, _LONGEST_DIGEST))
        return Reply(messages or "The plugin has logged nothing today.", is_private=True)
    with ctx.lock:
        for run in ctx.runner.last(project.path):
            is_due = run.running or (not call.by_hand and news.is_untold(ctx, run))
            if (
                run.command == command
                and is_due
                and (run.running or not news.is_overtaken(ctx, run))
            ):
                return run
        if not running.must_ask(ctx, project, command):
            return running.start(ctx, command)
        ctx.gate.check(project.path, write=True)
        is_install = command.name == running.INSTALL
        launch = Launch(command.name, command.shown, command, is_undoable=is_install)
        return submit(call, Proposal(project.path, launch))


def _projects(ctx: Context, folder: str) -> list[Checked]:
    projects = tool_groups.projects(ctx)
    if folder:
        place = ctx.gate.existing(folder).path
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


def _listing(ctx: Context, declared: dict[Checked, list[Command]], room: int) -> str:
    lines = []
    for project, commands in declared.items():
        lines += [f"{project}:"] * bool(commands)
        for command in commands:
            how = "asks the user" if running.must_ask(ctx, project, command) else "runs at once"
            what = command.unavailable or "; ".join(map(str.strip, command.shown.splitlines()))
            lines.append(f"{command.name} ({'cannot run' if command.unavailable else how}):")
            lines[-1] += f" {shortened(what, 110)}"
    more = "More: send folder."
    shown = list(fitting(lines, room - len(more) - 1))
    return "\n".join(shown + [more] * (shown != lines)) or "No project declares a script."
