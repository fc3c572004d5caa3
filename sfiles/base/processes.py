"""What every child process has in common."""

import os
import sys

# The user's commands refuse to run where this is set, so that a check cannot approve a change.
CHILD_MARK = "SFILES_CHILD"


def child_environment() -> dict[str, str]:
    """The user's environment, without anything of sfiles' but the mark."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("SFILES_")}
    return kept | {CHILD_MARK: "1"}


def python_module(name: str) -> list[str]:
    """The command that runs one of our modules. -P keeps the current folder off its path."""
    return [sys.executable, "-P", "-m", name]
