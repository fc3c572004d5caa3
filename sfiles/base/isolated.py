"""Runs functions in a child process, where a deadline, a memory cap or a crash can end them."""

import os
import pickle
import subprocess
import time
from collections.abc import Callable
from contextlib import closing, suppress
from threading import Thread
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from sfiles.base.processes import child_environment, python_module
from sfiles.base.refusal import Refusal

if TYPE_CHECKING:
    import psutil

P = ParamSpec("P")
R = TypeVar("R")

MOST_MEMORY = 10**9
_WATCH_SECONDS = 0.02
# Or glibc hands memory back after each page of a PDF, which makes reading a sixth slower.
_SPARE_HEAP = {"MALLOC_TOP_PAD_": "8000000"}


class TooSlow(Refusal):
    pass


class TooBig(Refusal):
    pass


class Crashed(Refusal):
    pass


def run_isolated(seconds: float, function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    """One call in a child of its own."""
    with closing(Worker()) as worker:
        return worker.call(seconds, function, *args, **kwargs)


class Worker:
    """A child that serves one call after another, and is replaced if a call ends it."""

    def __init__(self, most_memory: int = MOST_MEMORY) -> None:
        self._most_memory = most_memory
        self._child: _Child | None = None

    def call(
        self, seconds: float, function: Callable[P, R], *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """Blocks, so call it from a thread. The function, arguments and result must pickle."""
        request = pickle.dumps((function, args, kwargs))
        child = self._child = self._child or _Child()
        try:
            result: R | Refusal = child.ask(request, seconds, self._most_memory)
        except BaseException:
            self.close()
            raise
        if isinstance(result, Refusal):
            raise result
        return result

    def close(self) -> None:
        """From another thread, this ends a call that is under way."""
        child, self._child = self._child, None
        if child:
            child.end()


class _Child:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            python_module(__name__),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=child_environment() | _SPARE_HEAP,
        )
        # On Windows the process that was started may only be a launcher, so the child says.
        self._server: psutil.Process | None = None

    def ask(self, request: bytes, seconds: float, most_memory: int) -> Any:
        # Watched from outside, as no system's own memory limit works on all the others.
        answers: list[Any] = []
        exchange = Thread(target=self._exchange, args=(request, answers), daemon=True)
        deadline = time.monotonic() + seconds
        exchange.start()
        while exchange.is_alive():
            if time.monotonic() > deadline:
                reason = f"The file took more than {seconds:.0f} s to work through."
                raise TooSlow(reason, "Try fewer pages, or ask the user for a part of it.")
            if self._memory() > most_memory:
                reason = f"The file needs more than {most_memory // 10**6:,} MB of memory to read."
                raise TooBig(reason, "Ask the user for a part of it.")
            exchange.join(_WATCH_SECONDS)
        if not answers:
            self.end()
            raise _crashed(f"exit status {self._process.returncode}")
        result, bug = answers[0]
        if bug:
            raise _crashed(bug)
        return result

    def end(self) -> None:
        import psutil

        if self._process.poll() is None:
            with suppress(psutil.Error):
                for helper in psutil.Process(self._process.pid).children(recursive=True):
                    helper.kill()
            self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()

    def _exchange(self, request: bytes, answers: list[Any]) -> None:
        import psutil

        assert self._process.stdin and self._process.stdout
        with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError, psutil.Error):
            self._server = self._server or psutil.Process(pickle.load(self._process.stdout))
            self._process.stdin.write(request)
            self._process.stdin.flush()
            answers.append(pickle.load(self._process.stdout))

    def _memory(self) -> int:
        import psutil

        try:
            return self._server.memory_info().rss if self._server else 0
        except psutil.Error:
            return 0


def _crashed(how: str) -> Crashed:
    return Crashed(f"The reader crashed ({how[:120]}).", "The file may be sound. Tell the user.")


def _serve() -> None:
    # Libraries print; only answers may reach the parent.
    with open(os.dup(1), "wb") as answers, open(0, "rb") as requests:
        os.dup2(2, 1)
        pickle.dump(os.getpid(), answers)
        answers.flush()
        while requests.peek():
            function, args, kwargs = pickle.load(requests)
            try:
                answer = function(*args, **kwargs), ""
            except Refusal as refusal:
                answer = refusal, ""
            except Exception as error:
                answer = None, f"{type(error).__name__}: {error}"
            pickle.dump(answer, answers)
            answers.flush()


if __name__ == "__main__":
    _serve()
