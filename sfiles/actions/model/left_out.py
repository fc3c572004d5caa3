"""The part of a path that a model leaves out of a call, though its reason has it."""

import os
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from sfiles.access import invented
from sfiles.access.gate import Gate
from sfiles.base.refusal import Refusal

_MOST_LISTED = 20_000
_IN_FOLDER = re.compile(
    r"(?i)\b(?:in|into|inside|under) (?:the |my |our )?"
    r"(?:[\"']?([\w.-]+)[\"']? (?:folder|directory)"
    r"|(?:folder|directory) [\"']?([\w-]+)|([\w.-]+)/ )"
)
_KIND = re.compile(r"(?i)(?<![\w/])(?:\*?\.(\w{1,8})\b|(\w{2,8}) files\b|(pdf|jpe?g|png|zip)s\b)")


def folder_for_new(gate: Gate, reason: str) -> Path | None:
    """For `a note in the archive folder`, if there is one such folder."""
    names = {"".join(found) for found in _IN_FOLDER.findall(f"{reason} ")}
    if len(names) == 1:
        with suppress(Refusal):
            folder = invented.file_meant(gate, names.pop(), lambda name: ())
            if folder and folder.is_dir() and folder not in gate.rules.roots:
                return folder
    return None


def kinds_within(gate: Gate, source: str, reason: str) -> str:
    """`downloads/*.log`, where the source is the folder and the reason says `the .log files`."""
    kinds = {f".{''.join(found)}".lower() for found in _KIND.findall(reason)}
    with suppress(Refusal, OSError):
        if kinds and (folder := gate.existing(source).path).is_dir():
            with os.scandir(folder) as listing:
                held = {Path(entry.name).suffix for entry in islice(listing, _MOST_LISTED)}
            named = sorted(suffix for suffix in held if suffix.lower() in kinds)
            # A folder called `log files` may itself be what the reason names.
            if named and len(named) < len(held) and named[0][1:].lower() not in folder.name.lower():
                return "\n".join(str(folder / f"*{suffix}") for suffix in named)
    return source
