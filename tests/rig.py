"""Ways to drive sfiles: in this process, as a real process, and through the official client."""

import asyncio
import json
import os
import queue
import re
import subprocess
import sys
import threading
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from sfiles.actions import lifecycle
from sfiles.actions.user import execute, grammar
from sfiles.actions.user.settings import change_setting
from sfiles.server.dispatch import call_tool
from tests.needs import UNDER_WINE

SFILES = [sys.executable, "-m", "sfiles"]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
    return path


def number_in(text):
    return int(re.search(r"Proposal #(\d+)", text)[1])


def tree_of(folder):
    """Every name under `folder`, with each file's bytes."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


class Clock:
    def __init__(self):
        self.ahead = 0

    def __call__(self):
        return time.time() + self.ahead


class Desk:
    """The model's tools and the user's commands, without HTTP in between."""

    def __init__(self, ctx):
        self.ctx = ctx

    async def call(self, tool, **arguments):
        reply = await call_tool(self.ctx, tool, arguments)
        assert not reply.is_error, reply.text
        return reply.text

    async def refused(self, tool, **arguments):
        reply = await call_tool(self.ctx, tool, arguments)
        assert reply.is_error and "hit a bug" not in reply.text, reply.text
        return reply.text

    async def propose(self, tool, **arguments):
        return number_in(await self.call(tool, **arguments))

    async def edit(self, path, old, new, **more):
        """Reads the file, then proposes the edit and returns its number."""
        await call_tool(self.ctx, "read_file", {"path": str(path)}, by_hand=True)
        return await self.propose(
            "propose_edit", path=str(path), old_text=old, new_text=new, **more
        )

    async def command(self, line):
        return await asyncio.to_thread(
            execute.carry_out, self.ctx, grammar.parse(line), Path.home()
        )

    async def do(self, line):
        outcome = await self.command(line)
        assert not outcome.refused, outcome
        return "\n".join(outcome.done)

    async def cannot(self, line):
        outcome = await self.command(line)
        assert outcome.refused and not outcome.done, outcome
        return "\n".join(outcome.refused)

    async def status(self):
        return json.loads(await self.do("status --json"))

    def set(self, key, value):
        change_setting(self.ctx, key, value)


def _keep_awake(loop):
    """Under Wine a finished thread now and then fails to wake the loop. The app has timers."""
    loop.call_later(0.05, _keep_awake, loop)


@asynccontextmanager
async def opened_desk(data):
    """Move time with `desk.ctx.clock.ahead`."""
    async with lifecycle.opened(data, clock=Clock()) as ctx:
        ctx.is_app = True
        if UNDER_WINE:
            _keep_awake(ctx.loop)
        yield Desk(ctx)


@dataclass
class Model:
    client: object

    async def reply(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        return result.content[0].text, result.is_error

    async def call(self, tool, **arguments):
        text, is_error = await self.reply(tool, **arguments)
        assert not is_error, text
        return text

    async def tools(self):
        return [tool.name for tool in (await self.client.list_tools()).tools]


@asynccontextmanager
async def model_at(data):
    """The official client, over HTTP, at whatever listens for this data folder."""
    import httpx2
    from mcp import Client
    from mcp.client.streamable_http import streamable_http_client

    endpoint = json.loads((data / "endpoint.json").read_bytes())
    headers = {"Authorization": f"Bearer {endpoint['token']}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(endpoint["url"], http_client=http)) as client,
    ):
        yield Model(client)


def sfiles(*words, **options):
    """Runs the real command, with no terminal."""
    done = subprocess.run(
        [*SFILES, *map(str, words)], capture_output=True, encoding="utf-8", input="", **options
    )
    assert "Traceback" not in done.stderr and "hit a bug" not in done.stderr, done.stderr
    return done


def environment_for(data):
    return os.environ | {"SFILES_HOME": str(data.root)}


class Served:
    """`sfiles serve` on a free port, from when it listens."""

    def __init__(self, data, *words):
        self.data = data
        self.lines = []
        self._unread = queue.Queue()
        self.process = subprocess.Popen(
            [*SFILES, "serve", *map(str, words or ("--port", "0"))],
            env=environment_for(data),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        threading.Thread(target=self._read, daemon=True).start()
        self.url = self.wait_for("Listening at").split()[-1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)

    def wait_for(self, text):
        """The next log line that holds `text`."""
        while (line := self._unread.get(timeout=60)) is not None:
            if text in line:
                return line
        raise AssertionError(f"sfiles ended without saying {text!r}: {self.lines}")

    def _read(self):
        for line in self.process.stdout:
            self.lines.append(line)
            self._unread.put(line)
        self._unread.put(None)
