"""Runs a function in a child process, where a deadline or a crash in native code can end it."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from tempfile import TemporaryFile
from typing import ParamSpec, TypeVar

from sfiles.base.processes import child_environment, python_module
from sfiles.base.refusal import Refusal

P = ParamSpec("P")
R = TypeVar("R")


def run_isolated(seconds: float, function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    """Blocks, so call it from a thread. The function, arguments and result must pickle."""
    # Files, not pipes: a stray grandchild could hold a pipe open past the deadline.
    with TemporaryFile() as asked, TemporaryFile() as answer, TemporaryFile() as log:
        pickle.dump((function, args, kwargs), asked)
        asked.seek(0)
        try:
            status = subprocess.call(
                python_module(__name__),
                stdin=asked,
                stdout=answer,
                stderr=log,
                timeout=seconds,
                env=child_environment(),
            )
        except subprocess.TimeoutExpired:
            raise Refusal(
                f"The file took more than {seconds:.0f} s to work through.", "Try fewer pages."
            ) from None
        answer.seek(0)
        log.seek(0)
        if status:
            last_words = log.read().decode("utf-8", "replace").strip().rpartition("\n")[2]
            raise Refusal(f"The file seems to be damaged ({last_words[:120]}).", "Tell the user.")
        result: R | Refusal = pickle.load(answer)
    if isinstance(result, Refusal):
        raise result
    return result


def _serve_one_call() -> None:
    # Libraries print; only the result may reach the parent.
    with open(os.dup(1), "wb") as answer:
        os.dup2(2, 1)
        function, args, kwargs = pickle.load(sys.stdin.buffer)
        try:
            result = function(*args, **kwargs)
        except Refusal as refusal:
            result = refusal
        pickle.dump(result, answer)


if __name__ == "__main__":
    _serve_one_call()
