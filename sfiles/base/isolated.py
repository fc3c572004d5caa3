"""Runs a function in a child process, where a deadline or a crash in native code can end it."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from sfiles.base.processes import child_environment, python_module
from sfiles.base.refusal import Refusal

P = ParamSpec("P")
R = TypeVar("R")


def run_isolated(seconds: float, function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
    """Blocks, so call it from a thread. The function, arguments and result must pickle."""
    try:
        child = subprocess.run(
            python_module(__name__),
            input=pickle.dumps((function, args, kwargs)),
            capture_output=True,
            timeout=seconds,
            env=child_environment(),
        )
    except subprocess.TimeoutExpired:
        raise Refusal(
            f"The file took more than {seconds:.0f} s to work through.", "Try fewer pages."
        ) from None
    if child.returncode:
        last_words = child.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
        raise Refusal(f"The file seems to be damaged ({last_words[:120]}).", "Tell the user.")
    result: R | Refusal = pickle.loads(child.stdout)
    if isinstance(result, Refusal):
        raise result
    return result


def _serve_one_call() -> None:
    # Libraries print; only the result may reach the parent's pipe.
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
