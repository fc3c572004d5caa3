"""Finds projects and what they declare. Nothing is run, and every file passes the gate."""

import os
from dataclasses import replace
from itertools import islice
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import folded, is_real_folder, within
from sfiles.base.skipped import GENERATED_FOLDERS, SKIPPED_FOLDERS
from sfiles.checks.commands import Command, Role, digest_of
from sfiles.checks.declared import program_command, text_of
from sfiles.checks.git import git_commands
from sfiles.checks.makefile import MAKEFILES, make_commands
from sfiles.checks.python import (
    PYTHON_FILES,
    TEST_FILE,
    TEST_FOLDERS,
    python_commands,
    python_environment,
)
from sfiles.checks.scripts import script_commands
from sfiles.checks.shell import shell_argv

_TOOLCHAINS: dict[str, list[tuple[str, str, Role]]] = {
    "Cargo.toml": [
        ("cargo-test", "cargo test", "check"),
        ("cargo-check", "cargo check", "check"),
        ("cargo-build", "cargo build", "build"),
    ],
    "go.mod": [
        ("go-test", "go test ./...", "check"),
        ("go-check", "go vet ./...", "check"),
        ("go-build", "go build ./...", "build"),
    ],
}
_MARKS = frozenset({".git", ".venv", "package.json", *MAKEFILES, *PYTHON_FILES, *_TOOLCHAINS})
_NOT_OWN_CODE = SKIPPED_FOLDERS | GENERATED_FOLDERS
_RESERVED = ("lmstudio-install", "lmstudio-log")
# The search runs for every listing of the tools, so a huge grant must not slow it.
_DEEPEST = 5
_MOST_FOLDERS = 1000
_MOST_ENTRIES = 1000


def find_projects(gate: Gate, root: Checked) -> list[Checked]:
    """The projects at or under `root`, shallowest first."""
    found: list[Checked] = []
    folders = [root.path]
    # Asking the gate about every folder would take most of the time.
    doubtful = {folded(path.name) for path in gate.closed_inside(root.path)}
    for folder in folders:
        if folded(folder.name) in doubtful and gate.hides(folder):
            continue
        names, inner = _look_in(folder)
        if "pyvenv.cfg" in names and folder != root.path:
            continue
        if _holds_mark(folder, names) and (project := gate.passes(folder)):
            found.append(project)
        elif any(map(TEST_FILE.fullmatch, names)):  # With unittest, tests are all that shows.
            place = folder.parent if folder.name in TEST_FOLDERS and folder != root.path else folder
            is_part = any(within(place, other.path) for other in found)
            if not is_part and (project := gate.passes(place)) and python_commands(gate, project):
                found.append(project)
        if len(folder.parts) - len(root.path.parts) < _DEEPEST:
            folders += [folder / name for name in inner[: _MOST_FOLDERS - len(folders)]]
    ruled = (rule.path for rule in gate.rules.granted if rule.checks and not rule.missing)
    found += filter(None, (gate.passes(path) for path in ruled if within(path, root.path)))
    return sorted(dict.fromkeys(found), key=lambda project: len(project.path.parts))


def commands_of(gate: Gate, project: Checked) -> list[Command]:
    """Names are unique. Those that cannot run are included, with `unavailable` set."""
    environment = python_environment(gate, project)
    own = _own_commands(project, environment)
    usual = python_commands(gate, project) + _toolchain_commands(gate, project)
    usual += git_commands(gate, project)
    usual = [command for command in usual if all(command.name != mine.name for mine in own)]
    targets = [replace(target, environment=environment) for target in make_commands(gate, project)]
    taken = {*_RESERVED, *(command.name for command in own + usual)}
    declared = []
    for command in script_commands(gate, project) + targets:
        name = command.name
        while name in taken:  # `test` becomes `make-test`
            name = f"{command.shown.split()[0]}-{name}"
        taken.add(name)
        declared.append(replace(command, name=name))
    return own + declared + usual


def _own_commands(project: Checked, environment: Path | None) -> list[Command]:
    """The user's, from `folders.toml`."""
    checks = project.rule.named_checks if project.rule.path == project.path else {}
    return [
        Command(name, project.path, shell_argv(line), line, "check", "", environment, line=line)
        for name, line in checks.items()
    ]


def _toolchain_commands(gate: Gate, project: Checked) -> list[Command]:
    return [
        replace(
            program_command(name, project.path, line.split(), role), declaration=digest_of(text)
        )
        for file, commands in _TOOLCHAINS.items()
        if (text := text_of(gate, project.path / file)) is not None
        for name, line, role in commands
    ]


def _look_in(folder: Path) -> tuple[set[str], list[str]]:
    """The names in a folder, and those of the folders worth entering. Links are not followed."""
    try:
        with os.scandir(folder) as scan:
            entries = list(islice(scan, _MOST_ENTRIES))
        inner = [entry.name for entry in entries if is_real_folder(entry)]
    except OSError:
        return set(), []
    own = sorted(name for name in inner if name[0] != "." and name not in _NOT_OWN_CODE)
    return {entry.name for entry in entries}, own


def _holds_mark(folder: Path, names: set[str]) -> bool:
    if len(names) < _MOST_ENTRIES:
        return not _MARKS.isdisjoint(names)
    return any(os.path.lexists(folder / mark) for mark in _MARKS)
