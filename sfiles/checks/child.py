"""A running command, as the event loop sees it. The keeper is its other half."""

import asyncio
import json
import os
import subprocess
from asyncio.subprocess import SubprocessStreamProtocol
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from sfiles.base.processes import child_environment, python_module
from sfiles.checks.commands import Command
from sfiles.checks.environment import launch_of

_CHUNK = 65_536
_KEEPER_SECONDS = 6.0


class Child(SubprocessStreamProtocol):
    """Process.wait would also wait for the pipes, which a stray process can hold for ever."""

    _pipes: asyncio.SubprocessTransport

    def __init__(self) -> None:
        super().__init__(_CHUNK, asyncio.get_running_loop())
        self.exited = asyncio.Event()
        self._mark = os.urandom(16).hex()

    @classmethod
    async def start(cls, command: Command) -> "Child":
        argv, environment = await asyncio.to_thread(launch_of, command)
        return await cls.spawn(argv, command.folder, environment)

    @classmethod
    async def spawn(cls, argv: Sequence[str], folder: Path, environment: dict[str, str]) -> "Child":
        pipes, child = await asyncio.get_running_loop().subprocess_exec(
            cls,
            *python_module("sfiles.checks.keeper"),
            stderr=subprocess.STDOUT,
            env=child_environment(),
            # Away from the app's terminal, which it must neither draw on nor take keys from.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        child._pipes = pipes
        order = {
            "argv": argv,
            "folder": str(folder),
            "environment": environment,
            "mark": child._mark,
        }
        assert child.stdin
        child.stdin.write(json.dumps(order).encode("ascii") + b"\n")
        return child

    def process_exited(self) -> None:
        super().process_exited()
        self.exited.set()

    async def read(self) -> bytes:
        """Empty at the end. While nobody reads, the command is held up and memory stays flat."""
        assert self.stdout
        return await self.stdout.read(_CHUNK)

    def memory(self) -> int:
        """The bytes that the command's processes hold just now. Blocks."""
        import psutil

        try:
            family = psutil.Process(self._pipes.get_pid()).children(recursive=True)
            return sum(process.memory_info().rss for process in family)
        except psutil.Error:
            return 0

    async def end(self) -> int:
        """Ends the whole tree, if it has not ended, and returns the exit status."""
        assert self.stdin
        self.stdin.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(self.exited.wait(), _KEEPER_SECONDS)
        status = self._pipes.get_returncode()
        if status is None or status < 0:  # The keeper itself was stopped or killed.
            from sfiles.checks.keeper import end_family

            await asyncio.to_thread(end_family, self._mark)
            return 128 - (status or 0)
        return status

    def close(self) -> None:
        self._pipes.close()
