"""`list_folder`, and the outline of a granted folder."""

import os
import re
import stat
from collections import Counter
from contextlib import suppress
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import folded
from sfiles.access.secrets import is_secret
from sfiles.base.display import counted, one_line, shortened, show_path, show_size, show_time
from sfiles.base.encoding import NotText, detect
from sfiles.base.refusal import Refusal, refusing_with, why
from sfiles.base.skipped import GENERATED_FOLDERS, SKIPPED_FOLDERS, is_placeholder
from sfiles.documents.formats import format_of
from sfiles.reading.wording import joined, short_path

_MOST_ENTRIES = 300
_OUTLINE_FOLDERS = 40
_OUTLINE_NAMES = 12

Entry = os.DirEntry[str]


def list_folder(gate: Gate, folder: Checked, budget: int) -> str:
    name = short_path(folder.path, budget // 4)
    with refusing_with(f"{folder} cannot be read", "Tell the user."):
        if not folder.path.is_dir():
            return f"{name}: {_about_file(folder)}"
        entries = _entries(gate, folder.path)
    if not entries:
        return f"{name} is an empty folder."
    folders = sum(map(_is_folder, entries))
    heading = f"{name}: {counted(folders, 'folder')}, {counted(len(entries) - folders, 'file')}"
    rows = [shortened(_row(gate, entry), budget // 2) for entry in entries[:_MOST_ENTRIES]]
    if len(rows) == len(entries) and len(whole := joined(heading, *rows)) <= budget:
        return whole
    kinds = _commonest_kinds(entries) if budget > 600 else ""
    room = budget - len(joined(heading, kinds, _cut_notice(len(entries), len(entries))))
    rows = _first_within(rows, room, 1)
    return joined(heading, _cut_notice(len(rows), len(entries)), kinds, *rows)


def outline(gate: Gate, folder: Checked, budget: int) -> str:
    """A line for each folder with the names in it, then a line of the files at the top."""
    try:
        entries = _entries(gate, folder.path)
    except OSError as error:
        return f"(cannot be read: {why(error)})"
    folders = [entry for entry in entries if _is_folder(entry)]
    files = entries[len(folders) :]
    inside = {entry.name: _peek(gate, entry) for entry in folders[:_OUTLINE_FOLDERS]}
    # Each try shows fewer names, and every folder stays for as long as possible.
    for most in range(_OUTLINE_NAMES, -1, -1) if len(folders) <= _OUTLINE_FOLDERS else ():
        lines = [
            f"{one_line(name)}/ {_names(inner, most)}".rstrip() for name, inner in inside.items()
        ]
        if len(text := joined(*lines, _names(files, 4 + 3 * most))) <= budget:
            return text or "(empty)"
    names = [_name(entry) for entry in entries[:_MOST_ENTRIES]]
    return _names(entries, len(_first_within(names, budget - 20, 2)))


def _entries(gate: Gate, folder: Path) -> list[Entry]:
    """Folders first, dot-names last, and `2` before `10`."""
    suspect = {folded(place.name) for place in gate.closed_inside(folder)}
    with os.scandir(folder) as found:
        entries = [
            entry
            for entry in found
            if not (suspect and folded(entry.name) in suspect and gate.hides(Path(entry.path)))
        ]

    def order(entry: Entry) -> tuple[bool, bool, str, str]:
        padded = re.sub(r"\d+", lambda digits: digits[0].zfill(12), entry.name.casefold())
        return (not _is_folder(entry), entry.name.startswith("."), padded, entry.name)

    return sorted(entries, key=order)


def _is_folder(entry: Entry) -> bool:
    return entry.is_dir(follow_symlinks=False)


def _name(entry: Entry) -> str:
    return one_line(entry.name) + ("/" if _is_folder(entry) else "")


def _row(gate: Gate, entry: Entry) -> str:
    name, path = _name(entry), Path(entry.path)
    try:
        status = entry.stat(follow_symlinks=False)
    except OSError as error:
        return f"{name}  ({why(error)})"
    if not (checked := gate.passes(path)):
        is_link = entry.is_symlink() or (_is_folder(entry) and not is_secret(path))
        return f"{name}  ({'link that cannot be followed' if is_link else 'secret, never read'})"
    if checked.path != path:
        broken = "" if os.path.exists(checked.path) else ", which is missing"
        return f"{name}  (link to {show_path(checked.path)}{broken})"
    if _is_folder(entry):
        return f"{name}  {show_time(status.st_mtime)}"
    if not stat.S_ISREG(status.st_mode):
        return f"{name}  (pipe or device)"
    cloud = "  (only in the cloud)" if is_placeholder(status) else ""
    return f"{name}  {show_size(status.st_size)}  {show_time(status.st_mtime)}{cloud}"


def _about_file(file: Checked) -> str:
    status = file.path.stat()
    if not stat.S_ISREG(status.st_mode):
        return "pipe or device"
    kind = "file that is only in the cloud" if is_placeholder(status) else _kind(file)
    exact = f" ({status.st_size:,} bytes)" if status.st_size >= 1000 else ""
    return f"{kind}, {show_size(status.st_size)}{exact}, changed {show_time(status.st_mtime)}"


def _kind(file: Checked) -> str:
    try:
        with file.open() as opened:
            start = opened.read(8192)
        if found := format_of(file.path.name, start[:1024]):
            return found.kind
        detect(start)
    except NotText:
        return "binary file"
    except Refusal:
        return "file that cannot be opened"
    return "text file"


def _cut_notice(shown: int, total: int) -> str:
    return (
        f"Only {shown:,} of {total:,} entries fit. To narrow it, list a subfolder, "
        "or call search with part of a name."
    )


def _commonest_kinds(entries: list[Entry]) -> str:
    suffixes = Counter(os.path.splitext(e.name)[1].lower() for e in entries if not _is_folder(e))
    common = [f"{n:,} {one_line(end)}" for end, n in suffixes.most_common(4) if 0 < len(end) < 9]
    return f"Commonest: {', '.join(common)}" if common else ""


def _first_within(texts: list[str], room: int, gap: int) -> list[str]:
    for count, text in enumerate(texts):
        if (room := room - len(text) - gap) < 0:
            return texts[:count]
    return texts


def _peek(gate: Gate, entry: Entry) -> list[Entry]:
    """What is in a folder, unless it is a tool's own, a secret or a junction."""
    path = Path(entry.path)
    if not entry.name.startswith(".") and entry.name not in SKIPPED_FOLDERS | GENERATED_FOLDERS:
        with suppress(OSError):
            if (checked := gate.passes(path)) and checked.path == path:
                return _entries(gate, path)
    return []


def _names(entries: list[Entry], most: int) -> str:
    shown = ", ".join(map(_name, entries[:most]))
    left = len(entries) - most
    return f"{shown} (+{left:,} more)".lstrip() if left > 0 else shown
