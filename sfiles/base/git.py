"""The one way to call git: with no hook, monitor, signing or upkeep that the repository names."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from sfiles.base.display import shortened
from sfiles.base.processes import child_environment, find_program
from sfiles.base.refusal import Refusal, why

_SECONDS = 30
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=",  # Off in every version. Old ones would run a program called `false`.
    "core.quotePath=false",
    "commit.gpgSign=false",
    "gc.auto=0",
    "maintenance.auto=false",
)


def git_argv(*arguments: str) -> tuple[str, ...]:
    if not (program := find_program("git")):
        raise Refusal("git is not installed")
    settings = (word for setting in _SETTINGS for word in ("-c", setting))
    return (program, "--no-optional-locks", *settings, *arguments)


def run_git(
    folder: Path, *arguments: str, given: bytes = b"", variables: Mapping[str, str] | None = None
) -> bytes:
    """What git prints. A failure is a refusal, in git's own words. Blocks."""
    # GIT_DIR and its like would lead to another repository.
    inherited = {k: v for k, v in child_environment().items() if not k.startswith("GIT_")}
    try:
        done = subprocess.run(
            git_argv(*arguments),
            cwd=folder,
            input=given,
            capture_output=True,
            timeout=_SECONDS,
            env={**inherited, **(variables or {})},
        )
    except OSError as error:
        raise Refusal(f"git could not be run: {why(error)}") from error
    except subprocess.TimeoutExpired:
        raise Refusal("git took too long") from None
    if done.returncode:
        words = (done.stderr or done.stdout).decode("utf-8", "replace").strip()
        raise Refusal(shortened(words.partition("\n")[0], 200))
    return done.stdout


def git_names(folder: Path, *arguments: str) -> list[str]:
    """The records of a command that was given `-z`."""
    return [os.fsdecode(name) for name in run_git(folder, *arguments).split(b"\0") if name]
