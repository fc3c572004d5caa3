"""What a project's commands see: the user's environment, with sfiles' own taken out."""

import os
import sys
from itertools import pairwise
from pathlib import Path

from sfiles.base.processes import child_environment, is_own_environment, program_folders
from sfiles.base.regex import lazy_regex
from sfiles.checks.commands import Command

# Output goes to a pipe, where Python holds back lines unless asked.
_LIVE = {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8:backslashreplace"}
# These never watch for changes, so their tests need not be told that they are in CI.
_END_BY_THEMSELVES = lazy_regex(r"(?i)python[\d.]*|poetry|pipenv|ruff|mypy|go|cargo")
_WATCHES = lazy_regex(r"\b(?:vitest|jest|react-scripts test)\b")
# By option, since a variable would reach the tests too and colour what they compare.
# Without the limits, pytest cuts an explanation short of the values that differ.
_PYTEST = ("--color=yes", "-o", "truncation_limit_lines=0", "-o", "truncation_limit_chars=0")
# Left to itself, `pnpm run` first installs whatever package.json names and rewrites the lock file.
# npm looks for an update of itself, and its notice would end the model's digest.
_ONLY_RUN = {"pnpm_config_verify_deps_before_run": "warn", "npm_config_update_notifier": "false"}
# Left by a make that started sfiles; they would override the project's own variables.
_OUTER_MAKE = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES")


def launch_of(command: Command) -> tuple[tuple[str, ...], dict[str, str]]:
    """The arguments and variables with which it really starts."""
    argv, variables = command.argv, run_environment(command.environment)
    is_check = command.role == "check" or _WATCHES.search(command.line)
    if is_check and not _END_BY_THEMSELVES.fullmatch(Path(argv[0]).stem):
        variables["CI"] = variables.get("CI") or "true"
    if command.only and command.line:  # A script may now be run without its package manager.
        tools = [
            folder / "node_modules" / ".bin" for folder in (command.folder, *command.folder.parents)
        ]
        found = (str(folder) for folder in tools if os.path.isdir(folder))
        variables["PATH"] = os.pathsep.join([*found, variables["PATH"]])
    if command.check == "pytest" and ("-m", "pytest") in pairwise(argv):
        argv += _PYTEST
    return argv, variables


def run_environment(python: Path | None = None) -> dict[str, str]:
    """`python` is a project's own environment, to activate."""
    variables = _LIVE | child_environment() | _ONLY_RUN
    for name in _OUTER_MAKE:
        variables.pop(name, None)
    if (active := variables.get("VIRTUAL_ENV")) and is_own_environment(Path(active)):
        del variables["VIRTUAL_ENV"]
    folders = program_folders()
    if python:
        variables["VIRTUAL_ENV"] = str(python)
        folders.insert(0, scripts_folder(python))
    return variables | {"PATH": os.pathsep.join(map(str, folders))}


def scripts_folder(python: Path) -> Path:
    return python / ("Scripts" if sys.platform == "win32" else "bin")
