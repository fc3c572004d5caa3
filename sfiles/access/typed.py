"""From a path as a model or a person typed it to the path that was meant."""

import os
import re
import sys
import unicodedata
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from sfiles.base.display import one_line
from sfiles.base.refusal import Refusal
from sfiles.base.regex import lazy_regex

_QUOTES = {'""', "''", "``", "“”", "‘’", "<>"}
_DEVICE = lazy_regex(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.I)
_LONGEST = 4096
DEEPEST = 100


def tidy(typed: str) -> Path:
    """Undoes quoting, `~`, `file://` and backslashes. It does not look at the disk."""
    text = typed.strip()
    while len(text) > 1 and text[0] + text[-1] in _QUOTES:
        text = text[1:-1].strip()
    if text.lower().startswith("file:"):
        text = unquote(re.sub(r"(?i)^file:(//(localhost)?)?", "", text), errors="surrogateescape")
    text = re.sub(r"^//[?.]/(?=[A-Za-z]:)", "", text.replace("\\", "/"))
    if sys.platform == "win32":
        text = re.sub(r"^/(?=[A-Za-z]:)", "", text)
    else:
        text = re.sub(r"^//+", "/", text)
    refuse_too_deep(Path(text))
    if not _can_be_path(text):
        raise Refusal("That is not a path.", "Send a file's or folder's path.")
    if text == "~" or text.startswith("~/"):
        return Path.home() / text[1:].lstrip("/")
    path = Path(text)
    if sys.platform == "win32":
        refuse_windows_tricks(path)
    return path


def refuse_too_deep(path: Path) -> None:
    if len(path.parts) - 2 > DEEPEST:
        raise Refusal(f"That path is more than {DEEPEST} folders deep.", "Use a shorter one.")


def refuse_windows_tricks(path: Path) -> None:
    """Device names and streams open something other than the file that they seem to name."""
    for part in path.parts[1:] if path.anchor else path.parts:
        if _DEVICE.fullmatch(part) or ":" in part:
            raise Refusal(f"Windows does not allow the name {one_line(part)}.", "Use another name.")


def _can_be_path(text: str) -> bool:
    try:
        return 0 < len(os.fsencode(text)) < _LONGEST and "\0" not in text
    except UnicodeEncodeError:
        return False


def respell(path: Path, may_list: Callable[[Path], bool]) -> Path:
    """Swaps each missing name for the one existing name that differs only in case or spacing."""
    if os.path.lexists(path):
        return path
    found = Path(path.anchor)
    for part in path.parts[1:]:
        if not os.path.lexists(found / part):
            fitting = [
                name
                for name in names_in(found)
                if loosely(name) == loosely(part) and may_list(found / name)
            ]
            part = fitting[0] if len(fitting) == 1 else part
        found /= part
    return found


def names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def loosely(name: str) -> str:
    """As the name is shown, so that a listed name with odd bytes can be sent back."""
    plain = unicodedata.normalize("NFKC", one_line(name)).casefold().replace("’", "'")
    return "".join(plain.replace("\\", "/").split())
