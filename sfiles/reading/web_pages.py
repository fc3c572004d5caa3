"""Whether an HTML file is a page that someone saved to read, or source that they work on."""

import os
import re
from itertools import takewhile
from pathlib import Path

from sfiles.access.gate import Checked
from sfiles.access.paths import within

_PROJECT_MARKS = (".git", "package.json", "pyproject.toml", "Cargo.toml", "go.mod", "Makefile")
_SAVED = re.compile(rb"(?i)saved from url=|saved with SingleFile|schemas-microsoft-com:office")
# A template's tags, or a script or style sheet that lies beside the page.
_WRITTEN = re.compile(
    rb"""\{\{|\{%|<\?php|<%|(?:src|href)=["'](?![^"']*(?://|_files/))[^"']*\.(?:js|css)\b"""
)


def is_source(file: Checked, start: bytes) -> bool:
    if _SAVED.search(start) or file.path.suffix.lower() in (".xls", ".doc"):
        return False
    if file.path.stem.lower() == "index" or _WRITTEN.search(start):
        return True
    granted = takewhile(lambda folder: within(folder, file.rule.path), file.path.parents)
    folders = (folder for folder in granted if folder != Path.home())
    return any(os.path.lexists(folder / mark) for folder in folders for mark in _PROJECT_MARKS)
