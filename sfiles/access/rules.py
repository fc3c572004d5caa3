"""`folders.toml`: what the user has granted, denied and trusted."""

import os
import threading
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, get_args

from sfiles.access.folders_file import Entry, read_entries, write_entries
from sfiles.access.paths import folded, why_unlistable, within
from sfiles.access.protected import Protected
from sfiles.base.app_files import signature
from sfiles.base.display import show_path
from sfiles.base.locations import real
from sfiles.base.refusal import Refusal
from sfiles.base.regex import lazy_regex

Access = Literal["write", "read", "deny"]
_KEYS: dict[str, type] = {
    **dict.fromkeys(["path", "access", "note"], str),
    **dict.fromkeys(["trusted", "commit", "memory", "inherits"], bool),
    "checks": list,
}
CHECK = lazy_regex(r"(?!git-|lmstudio-)(\w[\w:.@/+-]{0,99}) *= *(.*)")


@dataclass(frozen=True)
class Rule:
    path: Path
    access: Access = "write"
    trusted: bool = False
    commit: bool = False
    note: str = ""
    inherits: bool = False  # it only annotates a folder: the access is that of the rule above
    memory: bool = False  # it holds the model's notes
    checks: tuple[str, ...] = ()  # the user's own, each as `NAME = COMMAND`

    @property
    def named_checks(self) -> dict[str, str]:
        return {found[1]: found[2] for found in map(CHECK.fullmatch, self.checks) if found}

    @property
    def missing(self) -> bool:
        is_there = os.path.isdir(self.path) or bool(self.blocked)
        return not is_there or os.path.islink(self.path)

    @property
    def blocked(self) -> str:
        """Why the system does not let sfiles in, if so."""
        return why_unlistable(self.path)


class Rules:
    """`refresh` picks up edits made by hand. A damaged file grants nothing and is not replaced."""

    def __init__(self, file: Path, protected: Protected) -> None:
        self._file = file
        self._protected = protected
        self._lock = threading.RLock()
        self._seen: object = "not yet read"
        self.all: tuple[Rule, ...] = ()
        self.fault = ""
        self.refresh()

    def refresh(self) -> bool:
        """Returns whether the file had changed, or a denied folder had moved behind a link."""
        with self._lock:
            moved = any(r.access == "deny" and real(r.path) != r.path for r in self.all)
            if (now := signature(self._file)) == self._seen and not moved:
                return False
            self._seen = now
            try:
                self.all, self.fault = self._read(), ""
            except Refusal as refusal:
                self.all, self.fault = (), f"{refusal} Nothing is granted meanwhile."
            return True

    @property
    def granted(self) -> list[Rule]:
        return [rule for rule in self.all if rule.access != "deny"]

    @property
    def roots(self) -> list[Path]:
        """The granted folders that are not simply reached through another one."""
        above = ((rule.path, self.governing(rule.path.parent)) for rule in self.granted)
        return [path for path, outer in above if outer is None or outer.access == "deny"]

    def governing(self, path: Path) -> Rule | None:
        """The rule for the deepest folder that holds `path`."""
        return next((rule for rule in reversed(self.all) if within(path, rule.path)), None)

    def exactly(self, folder: Path) -> Rule | None:
        rule = self.governing(folder)
        return rule if rule and len(rule.path.parts) == len(folder.parts) else None

    def put(self, rule: Rule) -> None:
        self._require_grantable(rule)
        self._replace(rule.path, rule)

    def remove(self, folder: Path) -> None:
        self._replace(folder, None)

    def _replace(self, folder: Path, new: Rule | None) -> None:
        with self._lock:
            self.refresh()
            if self.fault:
                raise Refusal(self.fault)
            old = self.exactly(folder)
            entries: list[Entry | None] = []
            for entry in read_entries(self._file):
                rule = self.exactly(self._rule_from(entry).path)
                if rule and rule != old:
                    entries.append(entry)
                elif rule and new:
                    entries.append(_entry_of(new) | {"path": entry["path"]})
                    new = None
                else:  # revoked, or it inherited from a rule that has gone
                    entries.append(None)
            if new:
                entries.append(_entry_of(new))
            try:
                write_entries(self._file, entries)
            except UnicodeEncodeError:
                raise Refusal("That name is not valid text.", "Grant the folder above.") from None
            self._seen = "just written"
            self.refresh()

    def _read(self) -> tuple[Rule, ...]:
        entries = read_entries(self._file)
        # Should a folder stand twice, the stricter rule sorts last and so wins.
        strictness = get_args(Access).index
        rules: list[Rule] = []

        def order(rule: Rule) -> tuple[list[str], int]:
            """An inner folder comes after its outer one, in whatever case either was typed."""
            return list(map(folded, rule.path.parts)), strictness(rule.access)

        for rule in sorted(map(self._rule_from, entries), key=order):
            if not rule.inherits:
                rules.append(rule)
            elif above := [other for other in rules if within(rule.path, other.path)]:
                rules.append(replace(rule, access=above[-1].access))
        return tuple(rules)

    def _rule_from(self, entry: Any) -> Rule:
        if not isinstance(entry, dict) or "path" not in entry:
            raise Refusal(f"{self._file}: a [[folder]] has no path.", "Mend it.")
        for key, value in entry.items():
            known = type(value) is _KEYS.get(key)
            if known and key == "checks":
                known = all((found := CHECK.fullmatch(str(each))) and found[2] for each in value)
            if not known or (key == "access" and value not in get_args(Access)):
                raise Refusal(f"{self._file}: {key} = {value!r} is not understood.", "Mend it.")
        try:
            path = Path(entry["path"]).expanduser()
            if not path.is_absolute():
                raise ValueError
            followed = real(path)
        except (ValueError, RuntimeError):
            raise Refusal(f"{self._file}: {entry['path']!r} is not a full path.") from None
        # A granted folder that has been swapped for a link must not grant the link's target.
        swapped = os.path.islink(path) and entry.get("access") != "deny"
        place = real(path.parent) / path.name if swapped else followed
        rule = replace(Rule(**entry), path=place, checks=tuple(map(str, entry.get("checks", ()))))
        try:
            self._require_grantable(rule)
        except Refusal as refusal:
            raise Refusal(f"{self._file}: {refusal.reason}", "Take it out.") from None
        return rule

    def _require_grantable(self, rule: Rule) -> None:
        if rule.access != "deny" and (what := self._protected.why_not_grantable(rule.path)):
            raise Refusal(
                f"{show_path(rule.path)} is {what} and cannot be granted.",
                "Grant a project or documents folder instead.",
            )


def _entry_of(rule: Rule) -> Entry:
    return vars(rule) | {"path": str(rule.path), "checks": list(rule.checks)}
