"""What a project's commands see: the user's environment, with sfiles' own taken out."""

import os
import sys
from pathlib import Path

from sfiles.base.processes import child_environment, is_own_environment, program_folders

# Output goes to a pipe, where tools drop their colours and hold back lines unless asked.
_LIVE = {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8:backslashreplace"}
_COLOUR = {"FORCE_COLOR": "1", "CLICOLOR_FORCE": "1", "CARGO_TERM_COLOR": "always"}
# Left to itself, `pnpm run` first installs whatever package.json names and rewrites the lock file.
# npm looks for an update of itself, and its notice would end the model's digest.
_ONLY_RUN = {"pnpm_config_verify_deps_before_run": "warn", "npm_config_update_notifier": "false"}
# Left by a make that started sfiles; they would override the project's own variables.
_OUTER_MAKE = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES")


def run_environment(python: Path | None = None) -> dict[str, str]:
    """`python` is a project's own environment, to activate."""
    variables = _LIVE | child_environment() | _ONLY_RUN
    if not variables.get("NO_COLOR"):
        variables |= _COLOUR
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
