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
    "core.longpaths=true",
    "commit.gpgSign=false",
    "gc.auto=0",
    "maintenance.auto=false",
)
# What each operation leaves in the git folder until it is over. The first match names it.
_UNDER_WAY = {
    "rebase-apply/applying": "applying patches (git am)",
    "rebase-apply": "a rebase",
    "rebase-merge": "a rebase",
    "MERGE_HEAD": "a merge",
    "SQUASH_MSG": "a squash merge",
    "REVERT_HEAD": "a revert",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    # A pick without a commit leaves only its message, as does any in a reftable repository.
    "MERGE_MSG": "a cherry-pick or revert",
    "sequencer": "a cherry-pick or revert",
    "BISECT_START": "a bisect",
}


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


def operation_under_way(root: Path) -> str:
    """What a commit in this working tree would break into, such as "a rebase". Empty if nothing."""
    # A linked worktree has a git folder of its own, somewhere else.
    own = Path(os.fsdecode(run_git(root, "rev-parse", "--absolute-git-dir").rstrip(b"\r\n")))
    for mark, operation in _UNDER_WAY.items():
        if os.path.lexists(own / mark):
            return operation
    return "resolving a conflict" if run_git(root, "ls-files", "--unmerged") else ""
