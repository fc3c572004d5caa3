"""What every kind of project needs in order to read its declarations."""

from dataclasses import replace
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.base.encoding import decode
from sfiles.base.processes import find_program
from sfiles.base.refusal import Refusal
from sfiles.checks.commands import Command, Role

_LARGEST = 2_000_000


def text_of(gate: Gate, path: Path) -> str | None:
    """None for a file that is missing, is not text, or does not pass the gate."""
    try:
        return decode(gate.check(path).read_bytes(_LARGEST)).text.replace("\r\n", "\n")
    except Refusal:
        return None


def upward(gate: Gate, project: Checked) -> list[Path]:
    """The project's folder and the granted ones above it, where a workspace keeps shared files."""
    folders = [project.path]
    while folders[-1] != folders[-1].parent and gate.passes(folders[-1].parent):
        folders.append(folders[-1].parent)
    return folders


def program_command(name: str, folder: Path, words: list[str], role: Role) -> Command:
    """A command whose first word is a program on the user's PATH."""
    command = Command(name, folder, (), " ".join(words), role)
    if program := find_program(words[0]):
        return replace(command, argv=(program, *words[1:]))
    reason = f"This project uses {words[0]}, which is not installed. Ask the user to install it."
    return replace(command, unavailable=reason)
