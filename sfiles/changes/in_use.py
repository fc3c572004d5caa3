"""Tells from the lock file beside a document that an office program has it open."""

import os
from collections.abc import Iterable
from pathlib import Path

from sfiles.base.display import one_line, show_path
from sfiles.base.refusal import Refusal
from sfiles.changes.steps import Rename, Step

_WORD = (".doc", ".docx", ".docm", ".dotx", ".rtf", ".odt")


def require_all_closed(steps: Iterable[Step]) -> None:
    for step in steps:
        if isinstance(step, Rename):
            require_closed(step.source)
        elif step.before:
            require_closed(step.path)


def require_closed(path: Path) -> None:
    """The program would not see a change, and its next save would overwrite it."""
    locks = {f".~lock.{path.name}#": "LibreOffice", f"~${path.name}": "Microsoft Office"}
    if path.suffix.lower() in _WORD:  # Word drops up to two letters of the name
        locks |= {f"~${path.name[dropped:]}": "Word" for dropped in (0, 1, 2)}
    for lock, program in locks.items():
        if os.path.lexists(path.with_name(lock)):
            raise Refusal(
                f"{show_path(path)} is open in {program}, as {one_line(lock)} beside it shows.",
                "Ask the user to close it.",
            )
