"""The repository in which the app was started, as a folder to offer."""

from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.actions.requests import Requests
from sfiles.base.display import show_path
from sfiles.base.locations import real


def folder_to_offer(gate: Gate, cwd: Path) -> Path | None:
    """The repository around `cwd`, or else `cwd`, if it can be granted and has no rule yet."""
    here = real(cwd)
    grantable = [f for f in (here, *here.parents) if not gate.protected.why_not_grantable(f)]
    folder = next((f for f in grantable if (f / ".git").exists()), here)
    return folder if folder in grantable and not gate.rules.governing(folder) else None


def offer(gate: Gate, requests: Requests, cwd: Path) -> None:
    if (folder := folder_to_offer(gate, cwd)) and (folder / ".git").exists():
        requests.ask_for_folder(folder, f"Grant this repository, {show_path(folder)}")
