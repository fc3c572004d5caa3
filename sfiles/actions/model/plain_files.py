"""The plain tools for whole files. Each hands its call on to the tool that does the work."""

import re
from pathlib import Path

from sfiles.access import invented
from sfiles.access.gate import Gate
from sfiles.access.typed import loosely, tidy
from sfiles.actions.model.call import Call, Forward
from sfiles.base.display import show_path
from sfiles.base.refusal import Refusal
from sfiles.base.settings import Settings

_EVERYWHERE = re.compile(r"(?i)\b(?:all|every\w*|across|throughout|project|other|callers?)\b")


def create_file(call: Call, *, file: str, text: str) -> Forward:
    return Forward(call, "propose_new_file", {"path": file, "content": text})


def copy_file(call: Call, *, file: str, new_file: str) -> Forward:
    return Forward(call, "copy_files", {"source": file, "destination": new_file})


def rename_everywhere(
    call: Call, gate: Gate, settings: Settings, *, old_name: str, new_name: str, file: str = ""
) -> Forward:
    if (named := _file_to_rename(gate, old_name, new_name)) and file in ("", str(named), old_name):
        if not settings.reorganize:
            raise Refusal(
                f"{show_path(named)} is a file, and renaming files is off.",
                "Tell the user that they can turn on tools.reorganize.",
            )
        moved = {"source": str(named), "destination": str(named.with_name(tidy(new_name).name))}
        return Forward(call, "propose_move", moved)
    # A model may leave out the one file that the user named, and give it only in its reason.
    if not file and not _EVERYWHERE.search(call.reason):
        reason = call.reason.replace(old_name, "").replace(new_name, "")
        file = "\n".join(str(found.path) for found in invented.named_in(gate, reason))
    sent = {"path": file or ".", "old_text": old_name, "new_text": new_name}
    return Forward(call, "propose_edit", sent | {"replace_all": True, "whole_words": True})


def _file_to_rename(gate: Gate, old_name: str, new_name: str) -> Path | None:
    """If both names are of real files, it is their mentions that change."""
    if not (tidy(old_name).suffix and tidy(new_name).suffix):
        return None
    old, new = (invented.named_in(gate, name) for name in (old_name, new_name))
    is_only_name = old and loosely(old[0].path.name) == loosely(tidy(old_name).name)
    return old[0].path if is_only_name and not new else None
