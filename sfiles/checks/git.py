"""Asking git about a repository without running anything that the repository names."""

import os
import subprocess
from dataclasses import replace
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import within
from sfiles.checks.commands import Command
from sfiles.checks.environment import find_program, run_environment

_MOST_FILES = 120
# An empty fsmonitor is off in every version; old ones would run a program called `false`.
_INERT = ("--no-optional-locks", "-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}")
_READABLE = ("-c", "core.quotePath=false", "-c", "color.status=always")


def git_commands(gate: Gate, project: Checked) -> list[Command]:
    git = find_program("git")
    if not git or not os.path.lexists(project.path / ".git"):
        return []
    depth = len(project.path.parts)
    left_out = [
        ":(exclude,literal,icase)" + "/".join(path.parts[depth:])
        for path in gate.closed_inside(project.path)
        if within(path, project.path)
    ]
    words = ("status", "--short", "--branch")
    # `shown` reaches the model, so the names that are left out appear only in argv.
    command = Command("git-status", project.path, (), " ".join(["git", *words]), "check")
    argv = (git, *_INERT, *_READABLE, *words, "--no-renames", "--", ".", *left_out)
    return [replace(command, argv=argv, listed_lines=1 + _MOST_FILES)]


def ignored_by_git(folder: Path) -> set[Path] | None:
    """None outside a repository. Blocks."""
    git = find_program("git")
    if not git or not any(os.path.lexists(above / ".git") for above in (folder, *folder.parents)):
        return None
    try:
        listed = subprocess.run(
            [git, *_INERT, "ls-files", "-z", "-oi", "--exclude-standard", "--directory"],
            cwd=folder,
            env=run_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=10,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return {folder / os.fsdecode(name) for name in listed.stdout.split(b"\0") if name}
