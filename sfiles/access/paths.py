"""Telling where a path is, in a way that case, Unicode forms and junctions cannot get round."""

import os
import stat
import sys
import unicodedata
from functools import lru_cache
from pathlib import Path

from sfiles.base.refusal import why

IGNORES_CASE = sys.platform in ("win32", "darwin")  # as a rule


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """A name as the most forgiving file system sees it. Windows drops a final dot or space."""
    if not name.isascii():
        # macOS's older file system also ignores invisible formatting characters.
        name = "".join(letter for letter in name if unicodedata.category(letter) != "Cf")
        name = unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())
    return name.casefold().rstrip(". ")


def within(path: Path, folder: Path) -> bool:
    """Whether `path` is `folder` or lies in it. Both must already be free of links."""
    wanted = folder.parts
    start = path.parts[: len(wanted)]
    if start == wanted:
        return True
    if len(start) < len(wanted) or folded(start[-1]) != folded(wanted[-1]):
        return False
    if list(map(folded, start)) != list(map(folded, wanted)):
        return False
    try:  # Only the disk knows whether `App` and `app` are one folder.
        return os.path.samefile(Path(*start), folder)
    except OSError:  # A rule for a folder that is yet to be made holds for any spelling of it.
        return IGNORES_CASE and not os.path.lexists(folder) and not os.path.lexists(Path(*start))


def why_unlistable(folder: Path) -> str:
    """Empty unless the system denies it, as macOS's privacy settings do for Documents."""
    try:
        os.scandir(folder).close()
    except OSError as error:
        return why(error) if isinstance(error, PermissionError) else ""
    return ""


def is_link(status: os.stat_result) -> bool:
    """A junction on Windows counts, though Python takes it for a folder."""
    if sys.platform == "win32" and status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
        return True
    return stat.S_ISLNK(status.st_mode)


def is_real_folder(entry: os.DirEntry[str]) -> bool:
    is_folder = entry.is_dir(follow_symlinks=False)
    return is_folder and not (
        sys.platform == "win32" and is_link(entry.stat(follow_symlinks=False))
    )
