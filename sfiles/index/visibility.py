"""What the grants and settings of one moment mean for the index."""

import os
import sys
from pathlib import Path
from typing import Literal

from sfiles.access.gate import Gate
from sfiles.access.paths import folded, within
from sfiles.access.secrets import SECRET_FOLDERS, is_secret
from sfiles.access.typed import names_in
from sfiles.base.locations import real
from sfiles.base.settings import Settings
from sfiles.base.skipped import is_placeholder
from sfiles.index.scope import Scope, last_name

Standing = Literal["granted", "named", "hidden"]
_CLOUD_DRIVES = ("Library/Mobile Documents", "Library/CloudStorage")


class Visibility:
    def __init__(self, gate: Gate, settings: Settings) -> None:
        self._gate = gate
        self.rules = rules = gate.rules.all
        self.settings = settings
        never = [entry for entry in settings.never_look_in if _is_usable(entry)]
        bare = [entry for entry in never if len(Path(entry).parts) == 1 and entry[0] not in "~/\\"]
        self._never_names = {folded(Path(entry).name) for entry in bare}
        self._never = [_place(entry) for entry in never if entry not in bare]
        wide = [_place(entry) for entry in settings.index_folders if _is_usable(entry)]
        # macOS keeps cloud drives inside the Library folder, which is closed.
        clouds = [_place(cloud) for cloud in _CLOUD_DRIVES]
        wide += [c for c in clouds if c.is_dir() and any(within(c, root) for root in wide)]
        granted = [rule.path for rule in rules if rule.access != "deny"]
        self._roots = [*granted, *wide]
        closed = [rule.path for rule in rules if rule.access == "deny"]
        closed += [*gate.protected.folders, *self._never]
        self._rule_names = {folded(place.name) for place in (*self._roots, *closed)}
        self._rule_names |= self._never_names
        self._asked: dict[tuple[str, ...], Standing] = {}
        self.granted = [folder_bytes(root) for root in granted if self._ask(root) == "granted"]
        self.scope = Scope(
            self.granted + [folder_bytes(root) for root in wide if self._ask(root) != "hidden"],
            folder_bytes(real(Path.home())),
            [os.fsencode(place.as_posix()).rstrip(b"/") + b"/" for place in closed],
            sorted(SECRET_FOLDERS | {last_name(os.fsencode(Path(entry).name)) for entry in bare}),
            tuple(self.granted),
        )

    def standing(self, path: Path) -> Standing:
        """Asking the gate about each hit would cost more than the search.

        Its answer can only change at a name that some rule ends in, so a path stands as its
        deepest such ancestor does. A closed place may hold an open one, and is asked in full.
        """
        parts = path.parts
        depth = len(parts)
        while depth > 1 and folded(parts[depth - 1]) not in self._rule_names:
            depth -= 1
        ancestor = parts[:depth]
        if ancestor not in self._asked:
            self._asked[ancestor] = self._ask(Path(*ancestor))
        standing = self._asked[ancestor]
        return self._ask(path) if standing == "hidden" else standing

    def is_in_dot_folder(self, folder: bytes) -> bool:
        """Below the deepest root that holds it. A revoked grant leaves such names for a while."""
        below = (folder[len(root) - 1 :] for root in self.scope.roots if folder.startswith(root))
        return b"/." in folder and all(b"/." in rest for rest in below)

    def _ask(self, path: Path) -> Standing:
        depths = [len(root.parts) for root in self._roots if within(path, root)]
        if not depths or self._gate.hides(path):
            return "hidden"
        # The deeper of a root and a skipped folder wins.
        depth = max(depths)
        if not self._never_names.isdisjoint(map(folded, path.parts[depth:])) or any(
            len(place.parts) >= depth and within(path, place) for place in self._never
        ):
            return "hidden"
        return "granted" if self._gate.rules.governing(path) else "named"


def is_private(path: Path, status: os.stat_result, granted: bool) -> bool:
    """Secret files anywhere, and dot files outside the grants."""
    name = path.name
    if not granted and name.startswith("."):
        return True
    # Only its first bytes tell a slide deck from a key, and they may not be ours to read.
    if folded(name).endswith(".key") and (not granted or is_placeholder(status)):
        return True
    return is_secret(path)


def folder_bytes(folder: Path) -> bytes:
    if sys.platform == "darwin":  # the one system where a real path keeps the case as typed
        folder = as_listed(folder)
    return os.fsencode(folder.as_posix()).rstrip(b"/") + b"/"


def as_listed(path: Path) -> Path:
    """Spelled as a walk from above would spell it."""
    found = Path(path.anchor)
    for part in path.parts[1:]:
        if part not in (names := names_in(found)) and (found / part).exists():
            part = next((name for name in names if folded(name) == folded(part)), part)
        found /= part
    return found


def _is_usable(entry: str) -> bool:
    return bool(entry.strip()) and "\0" not in entry


def _place(entry: str) -> Path:
    """A relative path starts at the home folder."""
    return real(Path.home() / os.path.expanduser(entry))
