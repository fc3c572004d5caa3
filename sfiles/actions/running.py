"""A project's commands: what they are, whether they must ask, and starting one."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import within
from sfiles.actions.auto import AutoSwitch
from sfiles.actions.config import Config
from sfiles.base.display import show_numbers
from sfiles.base.events import Clock
from sfiles.base.refusal import Refusal
from sfiles.changes.proposal import Launch
from sfiles.changes.queue import Queue
from sfiles.changes.steps import Stale
from sfiles.checks.commands import Command
from sfiles.checks.runner import Runner
from sfiles.checks.runs import Run
from sfiles.lmstudio.plugins import plugin_of, shown_install

INSTALL, LOG = "lmstudio-install", "lmstudio-log"


@dataclass(eq=False, repr=False)
class Launcher:
    gate: Gate
    queue: Queue
    runner: Runner
    auto: AutoSwitch
    config: Config
    clock: Clock
    loop: asyncio.AbstractEventLoop

    def commands(self, project: Checked) -> list[Command]:
        """The two plugin commands have no argv: sfiles does their work itself."""
        from sfiles.checks.projects import commands_of

        declared = [c for c in commands_of(self.gate, project) if c.name not in (INSTALL, LOG)]
        with suppress(Refusal):
            if plugin := plugin_of(self.gate, project):
                install = Command(INSTALL, project.path, (), "installs the plugin into LM Studio")
                try:
                    install = replace(
                        install, shown=shown_install(plugin), declaration=repr(plugin)
                    )
                except Refusal as refusal:
                    install = replace(install, unavailable=str(refusal))
                log = Command(LOG, project.path, (), "shows the plugin's log from today")
                return [*declared, install, log]
        return declared

    def plugin_log(self, project: Checked, room: int) -> str:
        from sfiles.lmstudio.logs import plugin_log

        plugin = plugin_of(self.gate, project)
        return plugin_log(plugin, self.clock(), room) if plugin else ""

    def must_ask(self, project: Checked, command: Command) -> bool:
        if command.name == LOG:
            return False
        if automatic := self.auto.covering(project.path):
            return not (automatic.runs and command.role in ("check", "build"))
        return not (project.rule.trusted and command.role == "check")

    def require_still_declared(self, launch: Launch) -> Command:
        from sfiles.checks.shell import shell_command

        assert isinstance(launch.command, Command)
        folder, settings = self.gate.check(launch.path, write=True), self.config.settings
        if folder.path != launch.path:
            raise Stale("its folder now leads somewhere else")
        if launch.line:
            if not settings.shell:
                raise Stale("tools.shell is now off")
            shell_command(launch.line, folder, settings.shell_allow, settings.shell_deny)
        elif not settings.project_commands:
            raise Stale("tools.project_commands is now off")
        elif not launch.command.is_among(self.commands(folder)):
            raise Stale(f"the project's declaration of {launch.name} has changed")
        return launch.command

    def start(self, command: Command) -> Run:
        from sfiles.checks.git import DIFF, diff_launch

        command.require_available()
        left_out = [
            proposal.number
            for proposal in self.queue.changes
            if any(within(path, command.folder) for path in proposal.paths)
        ]
        argv, note = diff_launch(self.gate, command) if command.check == DIFF else ((), "")
        if left_out:
            note += f" Waiting changes were not part of this run: {show_numbers(left_out[:10])}."
        starting = self.runner.start(command, note.strip(), argv)
        return asyncio.run_coroutine_threadsafe(starting, self.loop).result()

    async def rerun(self, commands: Sequence[Command]) -> None:
        """For the user, who has seen each of them. One after another, until one is stopped."""
        for command in commands:
            run = await asyncio.to_thread(self._start_as_shown, command)
            await self.runner.wait(run, None)
            if run.outcome == "stopped":
                return

    def _start_as_shown(self, command: Command) -> Run:
        declared = self.commands(self.gate.check(command.folder))
        # A command line that the user once approved is declared nowhere.
        if not (command.name.startswith("$ ") or command.is_among(declared)):
            raise Refusal(
                f"{command.name} has changed since it was shown.", "Look, then start again."
            )
        return self.start(command)
