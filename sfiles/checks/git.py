"""The checks that every repository has."""

import os
from dataclasses import replace

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import within
from sfiles.base.git import git_argv
from sfiles.base.processes import find_program
from sfiles.checks.commands import Command

_MOST_FILES = 120


def git_commands(gate: Gate, project: Checked) -> list[Command]:
    if not find_program("git") or not os.path.lexists(project.path / ".git"):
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
    argv = git_argv("-c", "color.status=always", *words, "--no-renames", "--", ".", *left_out)
    return [replace(command, argv=argv, listed_lines=1 + _MOST_FILES)]
