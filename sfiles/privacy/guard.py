"""Relays MCP's stdio between a host and another server, holding back some tool calls.

Whatever is let through goes on as the bytes that came in.
"""

import json
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

from sfiles.base.display import one_line
from sfiles.base.processes import child_environment
from sfiles.base.refusal import Refusal, why


@dataclass(frozen=True)
class ToolCall:
    tool: str
    arguments: Any

    @property
    def text(self) -> str:
        """Every value, then every name, so that a detail split between arguments stays whole."""
        values, names, unread = [], [], [self.arguments]
        while unread:
            value = unread.pop()
            if isinstance(value, dict):
                names += list(value)
                value = list(value.values())
            if isinstance(value, list):
                unread += reversed(value)
            else:
                values.append(str(value))
        return "\n".join(values + names)


# Raises a Refusal, which the host gets as the call's result, to stop a call.
Judge = Callable[[ToolCall], None]


def relay(command: Sequence[str], check: Judge, ask: Judge | None = None) -> int:
    """Returns the server's exit status. `check` must be quick. `ask` may wait for a person."""
    with _start(command) as server:
        assert server.stdin and server.stdout
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: server.terminate())
        host = _Outlet(sys.stdout.buffer)
        requests = _Requests(host, _Outlet(server.stdin), check, ask)
        threading.Thread(target=requests.relay, daemon=True).start()
        for line in server.stdout:
            host.send(line)
        status = server.wait()
    return status if status >= 0 else 128 - status


def _start(command: Sequence[str]) -> subprocess.Popen[bytes]:
    # Left to itself, Windows finds only .exe files, and `npx` is `npx.cmd`.
    program = shutil.which(command[0]) or command[0]
    try:
        return subprocess.Popen(
            [program, *command[1:]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=child_environment(),
        )
    except OSError as error:
        raise Refusal(
            f"{one_line(command[0])} cannot be started: {why(error)}.",
            "Write its full path: LM Studio's PATH may be shorter than yours.",
        ) from error


class _Outlet:
    """A pipe that several threads write whole lines to. Its far end may have gone."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self._lock = threading.Lock()

    def send(self, line: bytes) -> None:
        with self._lock, suppress(OSError, ValueError):
            self._pipe.write(line)
            self._pipe.flush()

    def close(self) -> None:
        with self._lock, suppress(OSError):
            self._pipe.close()


class _Requests:
    """The way from the host to the server."""

    def __init__(self, host: _Outlet, server: _Outlet, check: Judge, ask: Judge | None) -> None:
        self._host, self._server = host, server
        self._check, self._ask = check, ask
        self._cancelled: list[object] = []

    def relay(self) -> None:
        asking: list[threading.Thread] = []
        try:
            # Not sys.stdin: Python aborts at exit if a thread is still reading that.
            with open(sys.stdin.fileno(), "rb", closefd=False) as lines:
                for line in lines:
                    messages, is_batch = _parsed(line)
                    asking = [thread for thread in asking if thread.is_alive()]
                    self._cancelled = self._cancelled + _cancellations(messages) if asking else []
                    job = (line, messages, is_batch)
                    if self._ask and any(map(_tool_call, messages)):
                        asking.append(threading.Thread(target=self._judge, args=job, daemon=True))
                        asking[-1].start()
                    else:
                        self._judge(*job)
            for thread in asking:
                thread.join()
        finally:
            self._server.close()

    def _judge(self, line: bytes, messages: list[Any], is_batch: bool) -> None:
        allowed, answers = [], []
        for message in messages:
            try:
                if self._is_wanted(message):
                    allowed.append(message)
            except Refusal as refusal:
                if "id" in message:
                    answers.append(_answer(message["id"], refusal))
        if answers:
            self._host.send(_line(answers if is_batch else answers[0]))
        if len(allowed) == len(messages):
            self._server.send(line)
        elif allowed:
            self._server.send(_line(allowed))

    def _is_wanted(self, message: Any) -> bool:
        """A call that the host gave up on while the user was asked must not run after all."""
        if call := _tool_call(message):
            self._check(call)
            if self._ask:
                self._ask(call)
                return "id" not in message or message["id"] not in self._cancelled
        return True


def _parsed(line: bytes) -> tuple[list[Any], bool]:
    text = line.decode("utf-8-sig", "replace")
    try:
        found = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        # The server may read what Python cannot, so what could be a call is judged as one.
        call = {"id": None, "method": "tools/call", "params": {"arguments": text}}
        return [call if "tools/call" in text.replace("\\", "") else None], False
    return (found, True) if isinstance(found, list) else ([found], False)


def _parameters(message: Any, method: str) -> dict[str, Any] | None:
    if not isinstance(message, dict) or message.get("method") != method:
        return None
    given = message.get("params")
    return given if isinstance(given, dict) else {"arguments": given}


def _tool_call(message: Any) -> ToolCall | None:
    if (given := _parameters(message, "tools/call")) is None:
        return None
    return ToolCall(str(given.get("name", "a tool")), given.get("arguments", {}))


def _cancellations(messages: list[Any]) -> list[object]:
    notices = (_parameters(message, "notifications/cancelled") for message in messages)
    return [notice.get("requestId") for notice in notices if notice]


def _answer(request: object, refusal: Refusal) -> dict[str, object]:
    # Newer versions of the protocol require `resultType`, and older ones ignore it.
    content = [{"type": "text", "text": str(refusal)}]
    result = {"content": content, "isError": True, "resultType": "complete"}
    return {"jsonrpc": "2.0", "id": request, "result": result}


def _line(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode("ascii") + b"\n"
