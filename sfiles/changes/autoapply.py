"""Auto-apply: one folder, a time limit and a budget."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from sfiles.access.paths import folded, within
from sfiles.base.display import show_path, show_span
from sfiles.base.records import stored
from sfiles.changes.proposal import Proposal
from sfiles.changes.steps import FOLDER, Put, Step

DEFAULT_SECONDS = 2 * 3600
BUDGET = 60
_DECLARES_COMMANDS = frozenset(
    {"package.json", "pyproject.toml", "cargo.toml", "justfile", "taskfile.yml", "tox.ini"}
)
_MAKEFILES = ("makefile", ".mk", ".mak", ".make")
_WINDOWS_PROGRAMS = (".exe", ".com", ".bat", ".cmd", ".ps1", ".vbs", ".lnk")


@stored("AutoApply", "folder until runs used")
@dataclass(frozen=True)
class AutoApply:
    folder: Path
    until: float
    runs: bool = True
    used: int = 0

    def is_on(self, now: float) -> bool:
        return now < self.until and self.used < BUDGET

    def covers(self, path: Path) -> bool:
        return within(path, self.folder)

    def describe(self, now: float) -> str:
        runs = "" if self.runs else ", runs ask"
        left = f"{show_span(self.until - now)} left, {self.used}/{BUDGET} changes{runs}"
        return f"{show_path(self.folder)} ({left})"


def why_it_must_wait(
    proposal: Proposal, steps: Sequence[Step], grant: Path, makefiles: Sequence[Path]
) -> str:
    """Empty if auto-apply may make it. `grant` is the outermost granted folder that holds it."""
    if reason := proposal.change.why_it_waits:
        return reason
    if proposal.warnings:
        return "it has a warning"
    if proposal.hold:
        return proposal.hold
    touched = [(proposal.path, proposal.path)] + [
        (step.source if isinstance(step.source, Path) else step.path, step.path)
        for step in steps
        if isinstance(step, Put) and step.after != FOLDER
    ]
    for content_at, path in touched:
        name = folded(path.name)
        is_included = any(
            file.parent == path.parent and fnmatchcase(name, folded(file.name))
            for file in makefiles
        )
        is_makefile = is_included or name.startswith("makefile") or name.endswith(_MAKEFILES)
        if is_makefile or name in _DECLARES_COMMANDS:
            return f"{path.name} declares commands"
        if any(part.startswith(".") for part in path.parts[len(grant.parts) :]):
            return "it touches a dot-named file or folder"
        if name.endswith(_WINDOWS_PROGRAMS) or _is_executable(content_at):
            return f"{path.name} is executable"
    return ""


def _is_executable(path: Path) -> bool:
    return sys.platform != "win32" and os.path.isfile(path) and bool(path.stat().st_mode & 0o111)
