"""Decides what may be read and changed."""

import os
import stat
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from sfiles.access.paths import folded, why_unlistable, within
from sfiles.access.protected import Protected
from sfiles.access.rules import Rule, Rules
from sfiles.access.secrets import is_linked_to_secret, is_password_export, is_secret
from sfiles.access.typed import names_in, refuse_too_deep, refuse_windows_tricks, respell, tidy
from sfiles.base.display import one_line, show_path
from sfiles.base.locations import DataFolder, real
from sfiles.base.refusal import Refusal, why
from sfiles.base.skipped import is_placeholder as is_placeholder

READ_ONLY_FOLDERS = frozenset({".git", "node_modules"})
_OPEN_FLAGS = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0)


class NotGranted(Refusal):
    """`folder` is what the user could grant to allow it, if anything."""

    folder: Path | None = None


class Missing(Refusal):
    pass


@dataclass(frozen=True)
class Checked:
    """A path, free of links, that the gate has passed. Only the gate makes one."""

    path: Path
    rule: Rule

    def __str__(self) -> str:
        return show_path(self.path)

    def open(self) -> BinaryIO:
        """Opens an ordinary file for reading. A pipe or a device could hang, so is refused."""
        try:
            self._require_ordinary(os.lstat(self.path))
            file = open(self.path, "rb", opener=lambda p, flags: os.open(p, flags | _OPEN_FLAGS))  # noqa: SIM115
        except OSError as error:
            raise Refusal(f"{self} cannot be read: {why(error)}.", "Tell the user.") from error
        return file

    def read_bytes(self, limit: int) -> bytes:
        with self.open() as file:
            if os.fstat(file.fileno()).st_size > limit:
                raise Refusal(f"{self} is over {limit // 10**6} MB, too big.", "Tell the user.")
            return file.read()

    def _require_ordinary(self, status: os.stat_result) -> None:
        if stat.S_ISDIR(status.st_mode):
            raise Refusal(f"{self} is a folder.", "Call list_folder to see its files.")
        if not stat.S_ISREG(status.st_mode):
            raise Refusal(f"{self} is a pipe or device, not a regular file.", "Leave it alone.")
        if is_placeholder(status):
            raise Refusal(f"{self} is only in the cloud.", "Ask the user to download it.")


class Gate:
    def __init__(self, data: DataFolder) -> None:
        self.protected = Protected(data)
        self.rules = Rules(data / "folders.toml", self.protected)
        self.attachments_folder: Path | None = None

    @property
    def last_resorts(self) -> list[Path | None]:
        """The grants that a bare name means only if no other fits."""
        return [self.attachments_folder, *(rule.path for rule in self.rules.granted if rule.memory)]

    def roots(self) -> list[Checked]:
        """The outermost granted folders that are there now."""
        passed = (self.passes(root) for root in self.rules.roots if os.path.isdir(root))
        return [root for root in passed if root]

    def existing(self, typed: str, *, write: bool = False) -> Checked:
        checked = self.check(self.locate(typed, to_read=True), write=write)
        if not os.path.lexists(checked.path):
            raise self.missing(checked)
        return checked

    def folder(self, typed: str) -> Checked:
        checked = self.existing(typed)
        if not checked.path.is_dir():
            raise Refusal(f"{checked} is a file.", f"Send folder={show_path(checked.path.parent)}.")
        require_listable(checked.path)
        return checked

    def destination(self, typed: str, *, like: Path | None = None) -> Checked:
        """Where something is to be made. Its folders are repaired; its own name is as typed."""
        located, name = self.locate(typed), tidy(typed).name
        if name not in ("", "..") and folded(name) != folded(located.name):
            located = located.with_name(name)
        checked = self.check(located, write=True, like=like)
        if checked.rule.missing:
            raise self.missing(checked)
        return checked

    def passes(self, path: Path) -> Checked | None:
        try:
            return self.check(path)
        except Refusal:
            return None

    def check(self, path: Path, *, write: bool = False, like: Path | None = None) -> Checked:
        """Passes an absolute path, existing or not. `like` is the file about to be put there."""
        if sys.platform == "win32":
            self._refuse_unknown_server(path)
            refuse_windows_tricks(path)
        target = real(path)
        refuse_too_deep(target)
        rule = self._rule_for(path, target)
        # The rule for the name holds too, as its folder may have been swapped for a link.
        named = self.rules.governing(Path(os.path.normpath(path))) if path != target else None
        if named and named.access == "deny":
            raise _closed(path)
        if (
            any(is_secret(name, like) for name in {path, target})
            or is_password_export(target)
            or self._hides_secret(target, rule)
        ):
            raise Refusal(
                f"{show_path(path)} is a secret file, which is never read or changed.",
                "Ask the user for what you need.",
            )
        if write:
            self._require_writable(target, named if named and named.access == "read" else rule)
        return Checked(target, rule)

    def closed_inside(self, folder: Path) -> list[Path]:
        """Where denied or protected places begin, for walks too big to ask about each entry."""
        denied = [rule.path for rule in self.rules.all if rule.access == "deny"]
        return [place for place in denied + self.protected.folders if within(place, folder)]

    def hides(self, path: Path) -> bool:
        """Whether even the name of a link-free path is kept from the model."""
        rule = self.rules.governing(path)
        return bool(rule and rule.access == "deny") or bool(self.protected.why_closed(path))

    def locate(self, typed: str, *, to_read: bool = False) -> Path:
        """The absolute path that was meant. It is not yet checked, and need not exist."""
        path = tidy(typed)
        if path.is_absolute():
            if sys.platform == "win32":
                self._refuse_unknown_server(path)
            return respell(path, self._is_on_the_way)
        options = [respell(option, self._is_on_the_way) for option in self._readings(path)]
        if not options:
            raise self.nothing_granted()
        open_options = [option for option in options if self._is_on_the_way(option)] or options[:1]
        # The reading with the fewest missing names wins: for a new file, where its folder exists.
        fewest = min(map(_missing_names, open_options))
        best = {real(o): o for o in reversed(open_options) if _missing_names(o) == fewest}
        if len(best) > 1:
            best = {at: o for at, o in best.items() if at.parent not in self.last_resorts} or best
        if len(best) > 1 and not (to_read and fewest):
            listed = " or ".join(show_path(option) for option in sorted(best.values())[:5])
            raise Refusal(f"{one_line(typed)} could be {listed}.", "Send the full path.")
        meant = best.popitem()[1]
        refuse_too_deep(meant)
        return meant

    def nothing_granted(self) -> Refusal:
        if gone := [rule for rule in self.rules.granted if rule.missing]:
            return _unplugged(gone[0])
        return NotGranted(
            "No folder is granted yet.", "Ask the user to grant one in sfiles (key g)."
        )

    def missing(self, checked: Checked) -> Missing:
        if checked.rule.missing:
            return _unplugged(checked.rule)
        require_listable(next(filter(os.path.isdir, checked.path.parents)))
        near = ", ".join(map(show_path, self._nearest(checked)))
        return Missing(
            f"{checked} does not exist.",
            f"Nearest: {near}" if near else "Call find_files or list_folder to get its name.",
        )

    def _readings(self, relative: Path) -> list[Path]:
        """`shop/a.py` may start with a grant's own name, or with the last few of its names."""
        folders = [rule.path for rule in self.rules.granted if not rule.missing]
        wanted = [folded(part) for part in relative.parts]
        named = [
            folder.joinpath(*relative.parts[count:])
            for folder in folders
            for count in range(1, min(len(wanted), len(folder.parts)) + 1)
            if [folded(part) for part in folder.parts[-count:]] == wanted[:count]
        ]
        # A rule inside another grant is a place to find a file, but not a second place to make one.
        outermost = [folder for folder in folders if not self.rules.governing(folder.parent)]
        outermost = [folder for folder in outermost if folder not in self.last_resorts]
        if not relative.parts:
            return outermost or folders
        return named + [
            path
            for folder in folders
            if os.path.lexists(path := folder / relative)
            or (folder in (outermost or folders) and (not named or os.path.lexists(path.parent)))
        ]

    def _is_on_the_way(self, path: Path) -> bool:
        """Whether `path` is in a grant or leads to one, so that its name gives nothing away."""
        target = real(path)
        if any(within(rule.path, target) for rule in self.rules.granted):
            return True
        return self.rules.governing(target) is not None and not self.hides(target)

    def _rule_for(self, path: Path, target: Path) -> Rule:
        what, rule = self.protected.why_closed(target), self.rules.governing(target)
        if rule and rule.access != "deny" and not what:
            return rule
        shown = show_path(path)
        if what:
            raise Refusal(f"{shown} is in {what}, which cannot be granted.", "Leave it alone.")
        if rule:
            raise _closed(path)
        if self.rules.governing(path):
            raise Refusal(
                f"{shown} leads outside the granted folder.",
                "Ask the user to grant the folder that it leads to.",
            )
        folder = target if os.path.isdir(target) else target.parent
        if what := self.protected.why_not_grantable(folder):
            raise NotGranted(
                f"{shown} is not granted, and {show_path(folder)} cannot be: it is {what}.",
                "Ask the user to grant a folder inside it, or call list_folder with no path.",
            )
        refusal = NotGranted(
            f"{shown} is not granted.",
            "Ask the user to grant its folder in sfiles, or call list_folder with no path.",
        )
        refusal.folder = folder if os.path.isdir(folder) else None
        raise refusal

    def _require_writable(self, target: Path, rule: Rule) -> None:
        if fixed := READ_ONLY_FOLDERS.intersection(map(folded, target.parts)):
            raise Refusal(f"{min(fixed)} is read-only.", "Change the project's own files instead.")
        if rule.access == "read":
            raise Refusal(
                f"{show_path(rule.path)} is granted read-only.",
                "Ask the user to allow changes there.",
            )

    def _hides_secret(self, target: Path, rule: Rule) -> bool:
        try:
            status = os.lstat(target)
        except OSError:
            return False
        several_names = stat.S_ISREG(status.st_mode) and status.st_nlink > 1
        return several_names and is_linked_to_secret(target, rule.path)

    def _refuse_unknown_server(self, path: Path) -> None:
        """Merely looking at a network path would send the user's login to that server."""
        known = {rule.path.drive.casefold() for rule in self.rules.granted}
        if path.drive.startswith("\\") and path.drive.casefold() not in known:
            raise NotGranted(f"{show_path(path)} is not granted.", "Ask the user to grant it.")

    def _nearest(self, checked: Checked) -> list[Path]:
        """Like-named entries where the path breaks off, then the same name elsewhere."""
        from difflib import get_close_matches

        broken = checked.path
        while not os.path.lexists(broken.parent):
            broken = broken.parent
        names = get_close_matches(broken.name, names_in(broken.parent)[:5000], 5, 0.6)
        name = folded(checked.path.name)
        roots = dict.fromkeys([checked.rule.path, *self.rules.roots])
        nearby = islice((path for root in roots for path in _walk(root)), 5000)
        found = [path for path in nearby if folded(path.name) == name]
        found += [broken.parent / name for name in names]
        return [path for path in dict.fromkeys(found) if self.passes(path)][:3]


def require_listable(folder: Path) -> None:
    """Or else what it holds would be called missing, or a search of it empty."""
    if reason := why_unlistable(folder):
        raise Refusal(f"{show_path(folder)} cannot be read: {reason}.", "Tell the user.")


def _closed(path: Path) -> Refusal:
    return Refusal(f"The user has closed {show_path(path)} to you.", "Leave it alone.")


def _unplugged(rule: Rule) -> Missing:
    return Missing(
        f"The granted folder {show_path(rule.path)} is missing.",
        "Ask the user whether its disk is plugged in.",
    )


def _missing_names(path: Path) -> int:
    return sum(not os.path.lexists(part) for part in (path, *path.parents))


def _walk(root: Path) -> Iterator[Path]:
    for folder, inner, files in os.walk(root):
        inner[:] = [name for name in inner if name[0] != "." and name not in READ_ONLY_FOLDERS]
        yield from (Path(folder, name) for name in files + inner)
