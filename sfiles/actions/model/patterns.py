"""A typed path that may be a glob."""

import re
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sfiles.access.gate import READ_ONLY_FOLDERS, Checked, Gate
from sfiles.access.typed import names_in, tidy
from sfiles.base.display import one_line
from sfiles.base.globs import expand
from sfiles.base.refusal import Refusal
from sfiles.changes.trees import MOST_FILES

_WILDCARD = re.compile(r"[*?\[{]")


class NoMatch(Refusal):
    pass


class Match(NamedTuple):
    file: Checked
    named: Path  # differs from the file's own path if that was reached through a link
    name: Path  # what it is called in a destination folder
    is_globbed: bool = False


def has_wildcard(typed: str) -> bool:
    return bool(_WILDCARD.search(typed))


def split_glob(gate: Gate, typed: str) -> tuple[str, str]:
    """The folder that it starts in, as typed, and the pattern below that."""
    parts = tidy(typed).parts
    fixed = next((index for index, part in enumerate(parts) if has_wildcard(part)), 0)
    with suppress(Refusal):  # A folder may really be called `[id]`.
        while parts[fixed + 1 :] and gate.folder(str(Path(*parts[: fixed + 1]))):
            fixed += 1
    return str(Path(*parts[:fixed])), "/".join(parts[fixed:])


def matches_of(gate: Gate, typed: str, left_out: list[Path]) -> list[Match]:
    """The files and folders that a glob fits."""
    start, pattern = split_glob(gate, typed)
    base = gate.folder(start).path
    matches: dict[Path, Checked] = {}
    for path in islice(expand(pattern, base, partial(_open_names, gate)), MOST_FILES + 1):
        if any(folder in matches for folder in path.parents) or gate.hides(path):
            continue
        if file := gate.passes(path):
            matches[path] = file
        else:
            left_out.append(path)
    if not matches:
        raise NoMatch(f"Nothing matches {one_line(typed)}.", "Call list_folder to see the names.")
    return [Match(file, path, path.relative_to(base), True) for path, file in matches.items()]


def _open_names(gate: Gate, folder: Path) -> list[str]:
    """None from a link or a closed folder."""
    if folder.is_symlink() or not folder.is_dir() or not gate.passes(folder):
        return []
    return [name for name in names_in(folder) if name not in READ_ONLY_FOLDERS]
