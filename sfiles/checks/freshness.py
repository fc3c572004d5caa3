"""Whether a project's code has changed, judged by names, sizes and times. No file is opened."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from sfiles.access.paths import is_real_folder
from sfiles.base.git import git_names
from sfiles.base.refusal import Refusal
from sfiles.base.skipped import GENERATED_FOLDERS, SKIPPED_FOLDERS

_MOST_FILES = 100_000
# What a run leaves behind must not make its own result stale.
_BY_PRODUCTS = SKIPPED_FOLDERS | {".coverage", ".eslintcache", ".DS_Store"}
_BY_PRODUCT_ENDINGS = (".pyc", ".o", ".log", ".pid", ".swp", ".tsbuildinfo", ".egg-info")


def fingerprint(project: Path) -> str:
    """Empty if the project is too big to tell. Blocks."""
    digest = hashlib.sha256()
    for count, entry in enumerate(own_files(project)):
        if count == _MOST_FILES:
            return ""
        with suppress(OSError):  # It has just gone, or is a link to nothing.
            status = entry.stat()
            digest.update(os.fsencode(f"{entry.path}\0{status.st_size}\0{status.st_mtime_ns}\0"))
    return digest.hexdigest()


def own_files(project: Path) -> Iterator[os.DirEntry[str]]:
    """All but what is generated or installed, shallowest first."""
    skipped = {str(project / name) for name in _generated(project)}
    folders = [str(project)]
    for folder in folders:
        for entry in _entries(folder):
            if entry.path in skipped:
                continue
            if not is_real_folder(entry):
                yield entry
            elif not os.path.exists(os.path.join(entry.path, "pyvenv.cfg")):
                folders.append(entry.path)


def _generated(project: Path) -> Iterable[str]:
    try:
        return git_names(project, "ls-files", "-z", "-oi", "--exclude-standard", "--directory")
    except Refusal:  # Outside a repository nothing says what is generated.
        return GENERATED_FOLDERS


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
    except OSError:
        return []
    return [
        entry
        for entry in entries
        if entry.name not in _BY_PRODUCTS and not entry.name.endswith(_BY_PRODUCT_ENDINGS)
    ]
