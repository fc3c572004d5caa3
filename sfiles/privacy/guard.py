"""Relays MCP's stdio between a host and another server, holding back some messages.

Whatever is let through goes on as the bytes that came in.
"""

import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import is_
from typing import IO, Any

from sfiles.base.display import one_line
from sfiles.base.processes import child_environment
from sfiles.base.refusal import Refusal, refusing_with
from sfiles.privacy.messages import (
    Outgoing,
    as_line,
    cancellations,
    is_request,
    is_response,
    outgoing,
    parsed,
    refusal_of,
)

# Raises a Refusal to stop a message.
Judge = Callable[[Outgoing], None]


def relay(command: Sequence[str], check: Judge, ask: Judge | None = None) -> int:
    """Returns the server's exit status. `check` must be quick. `ask` may wait for a person."""
    with _start(command) as server:
        assert server.stdin and server.stdout
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: server.terminate())
        host = _Host(_Outlet(sys.stdout.buffer))
        requests = _Requests(host, _Outlet(server.stdin), check, ask)
        threading.Thread(target=requests.relay, daemon=True).start()
        for line in server.stdout:
            host.pass_on(line)
        host.stop_awaiting(lambda request: True)
        status = server.wait()
    return status if status >= 0 else 128 - status


def _start(command: Sequence[str]) -> subprocess.Popen[bytes]:
    # Left to itself, Windows finds only .exe files, and `npx` is `npx.cmd`.
    program = shutil.which(command[0]) or command[0]
    with refusing_with(
        f"{one_line(command[0])} cannot be started",
        "Write its full path: LM Studio's PATH may be shorter than yours.",
    ):
        return subprocess.Popen(
            [program, *command[1:]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=child_environment(),
        )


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


@dataclass
class _Batch:
    awaited: list[object]
    answers: list[Any]


class _Host:
    """The way back. A batch that was stopped in part still gets one answer for all of it."""

    def __init__(self, outlet: _Outlet) -> None:
        self._outlet = outlet
        self._batches: list[_Batch] = []
        self._lock = threading.Lock()

    def answer(self, answer: object) -> None:
        self._outlet.send(as_line(answer))

    def answer_batch(self, answers: list[Any], awaited: list[object]) -> None:
        with self._lock:
            self._batches.append(_Batch(awaited, answers))
            self._send_complete()

    def pass_on(self, line: bytes) -> None:
        with self._lock:
            messages, is_batch = parsed(line) if self._batches else ([], False)
            others = [message for message in messages if not self._joins_batch(message)]
            if len(others) == len(messages):
                self._outlet.send(line)
            elif others:
                self.answer(others if is_batch else others[0])
            self._send_complete()

    def stop_awaiting(self, is_over: Callable[[object], bool]) -> None:
        with self._lock:
            for batch in self._batches:
                batch.awaited = [request for request in batch.awaited if not is_over(request)]
            self._send_complete()

    def _joins_batch(self, message: Any) -> bool:
        if not is_response(message):
            return False
        for batch in self._batches:
            if message["id"] in batch.awaited:
                batch.awaited.remove(message["id"])
            elif message["id"] is None:  # the server takes no batches
                batch.awaited.clear()
            else:
                continue
            batch.answers.append(message)
            return True
        return False

    def _send_complete(self) -> None:
        for batch in self._batches:
            if not batch.awaited:
                self.answer(batch.answers)
        self._batches = [batch for batch in self._batches if batch.awaited]


class _Requests:
    """The way from the host to the server."""

    def __init__(self, host: _Host, server: _Outlet, check: Judge, ask: Judge | None) -> None:
        self._host, self._server = host, server
        self._check, self._ask = check, ask
        self._cancelled: list[object] = []

    def relay(self) -> None:
        asking: list[threading.Thread] = []
        try:
            # Not sys.stdin: Python aborts at exit if a thread is still reading that.
            with open(sys.stdin.fileno(), "rb", closefd=False) as lines:
                for line in lines:
                    messages, is_batch = parsed(line)
                    asking = [thread for thread in asking if thread.is_alive()]
                    given_up = cancellations(messages)
                    self._cancelled = self._cancelled + given_up if asking else []
                    self._host.stop_awaiting(given_up.__contains__)
                    job = (line, messages, is_batch)
                    leaving = filter(None, map(outgoing, messages))
                    if self._ask and any(each.is_models for each in leaving):
                        asking.append(threading.Thread(target=self._judge, args=job, daemon=True))
                        asking[-1].start()
                    else:
                        self._judge(*job)
            for thread in asking:
                thread.join()
        finally:
            self._server.close()

    def _judge(self, line: bytes, messages: list[Any], is_batch: bool) -> None:
        onward, answers = [], []
        for message in messages:
            try:
                if self._is_wanted(message):
                    onward.append(message)
            except Refusal as refusal:
                if is_response(message):  # the server asked, and waits
                    onward.append(refusal_of(message, refusal))
                elif is_request(message):
                    answers.append(refusal_of(message, refusal))
        if answers and is_batch:
            self._host.answer_batch(answers, [each["id"] for each in onward if is_request(each)])
        elif answers:
            self._host.answer(answers[0])
        if len(onward) == len(messages) and all(map(is_, onward, messages)):
            self._server.send(line)
        elif onward:
            self._server.send(as_line(onward if is_batch else onward[0]))

    def _is_wanted(self, message: Any) -> bool:
        """A call that the host gave up on while the user was asked must not run after all."""
        if leaving := outgoing(message):
            self._check(leaving)
            if self._ask and leaving.is_models:
                self._ask(leaving)
                return not (is_request(message) and message["id"] in self._cancelled)
        return True
