"""What every child process has in common."""

import os
import sys
from functools import cache
from pathlib import Path

from sfiles.base.locations import real

# The user's commands refuse to run where this is set, so that a check cannot approve a change.
CHILD_MARK = "SFILES_CHILD"


def child_environment() -> dict[str, str]:
    """The user's environment, without anything of sfiles' but the mark."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("SFILES_")}
    return kept | {CHILD_MARK: "1"}


def python_module(name: str) -> list[str]:
    """The command that runs one of our modules. -P keeps the current folder off its path."""
    return [sys.executable, "-P", "-m", name]


def find_program(name: str, folders: list[Path] | None = None) -> str | None:
    """Unlike shutil.which on Windows, this never looks in the current folder."""
    endings = (".exe", ".cmd", ".bat") if sys.platform == "win32" else ("",)
    options = (folder / (name + end) for folder in folders or program_folders() for end in endings)
    return next((str(p) for p in options if os.path.isfile(p) and os.access(p, os.X_OK)), None)


def program_folders() -> list[Path]:
    """A relative entry would let a file in the project stand in for a program."""
    folders = (Path(entry.strip('"')) for entry in os.get_exec_path())
    return [
        folder
        for folder in folders
        if folder.is_absolute() and not is_own_environment(folder.parent)
    ]


def is_own_environment(prefix: Path) -> bool:
    return sys.prefix != sys.base_prefix and real(prefix) == real(sys.prefix)


@cache
def yield_to_others() -> None:
    """For a child that works in the background."""
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)
