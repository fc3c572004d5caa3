"""Opens a change's file in the user's own editor or viewer."""

import os
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from sfiles.base.display import counted, show_path
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.changes.preview import sides_of
from sfiles.changes.proposal import Proposal
from sfiles.changes.queue import Queue
from sfiles.changes.staging import Staging

# The system "opens" a script or a shortcut by running it, so it is given only these.
_VIEWED = frozenset(
    ".pdf .docx .doc .odt .rtf .xlsx .xlsm .xls .ods .pptx .ppt .odp .epub .eml .msg"  # noqa: SIM905
    " .png .jpg .jpeg .gif .webp .heic .tif .tiff .bmp .mp3 .wav .mp4 .mov".split()
)
_MOST_WINDOWS = 4


class Uses(Protocol):
    data: DataFolder
    queue: Queue
    staging: Staging


class Opened(NamedTuple):
    sentence: str = ""
    editor: list[str] | None = None  # to be run by whoever has the terminal


def open_file(parts: Uses, number: int, path: Path) -> Opened:
    """A waiting document opens as a copy with the change made, and text as it is on the disk."""
    proposal = parts.queue.get(number)
    if proposal.state == "waiting" and (opened := _open_copy(parts, proposal, path)):
        return opened
    sources = (pair.source for pair in proposal.proposed.show(()).pairs if pair.target == path)
    file = next((each for each in (path, *sources) if each.is_file()), None)
    if not file:
        raise Refusal(f"There is no file {show_path(path)} to open.")
    if file.suffix.lower() not in _VIEWED:
        return Opened(editor=[*editor(), str(file)])
    _view(file)
    return Opened(f"Opened {show_path(file)}.")


def editor() -> list[str]:
    on_windows = sys.platform == "win32"
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    chosen = chosen or ("notepad" if on_windows else shutil.which("nano") or "vi")
    try:
        words = [chosen] if shutil.which(chosen) else shlex.split(chosen, posix=not on_windows)
    except ValueError:
        words = []
    if not words or not (program := shutil.which(words[0].strip('"'))):
        raise Refusal(f"The editor {chosen} was not found.", "Set VISUAL or EDITOR.")
    return [program, *(word.strip('"') if on_windows else word for word in words[1:])]


def _open_copy(parts: Uses, proposal: Proposal, path: Path) -> Opened | None:
    if pictures := proposal.proposed.pictures():
        files = {f"{path.stem} page {page}.png": picture for page, picture in pictures}
        what = f"a picture of {counted(len(pictures), 'filled page')}"
    elif path.suffix.lower() in _VIEWED:
        written = (sides for sides in sides_of(parts.staging, proposal) if sides.path == path)
        files = {f"Preview of {path.name}": sides.after for sides in written}
        what = "a copy with the change made"
    else:
        return None
    if not files:
        return None
    folder = parts.data / "scratch" / "shown"
    shutil.rmtree(folder, ignore_errors=True)
    (folder := folder / str(proposal.number)).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    for shown in [folder] if len(files) > _MOST_WINDOWS else [folder / name for name in files]:
        _view(shown)
    return Opened(f"Opened {what}. #{proposal.number} still waits.")


def _view(path: Path) -> None:
    if sys.platform == "win32":
        os.startfile(path)
    elif opener := shutil.which("open" if sys.platform == "darwin" else "xdg-open"):
        quiet = subprocess.DEVNULL
        viewer = subprocess.Popen(
            [opener, path], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )
        with suppress(subprocess.TimeoutExpired):  # It may stay for as long as the window does.
            if viewer.wait(1):
                raise Refusal("No viewer would open it.", f"It is in {show_path(path)}")
    else:
        raise Refusal("xdg-open is not installed.", f"Open it yourself: {show_path(path)}")
