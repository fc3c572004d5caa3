"""A Makefile's targets, found by reading it: even `make -n` runs code from the file."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.access.typed import names_in
from sfiles.base.locations import real
from sfiles.base.regex import lazy_regex
from sfiles.checks.commands import Command, digest_of, is_plain_name, role_of
from sfiles.checks.declared import program_command, text_of

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")  # in the order that make tries them
_MOST_INCLUDES = 50
_MOST_TARGETS = 200
_PREFIXES = r" *(?:(?:export|override|private) +)*"
_ASSIGNMENT = lazy_regex(_PREFIXES + r"([^\s:#=?+!]+)\s*(?::{1,3}|[?+!])?=")
_DEFINE = lazy_regex(_PREFIXES + r"define\s+([^\s:=?+!]+)")
_INCLUDE = lazy_regex(r" *[-s]?include\s+([^#]*)")
_CONDITIONAL = lazy_regex(r" *(ifn?eq|ifn?def|else|endif)\b(?![-:])")
_RULE = lazy_regex(r"((?:\\.|\$\([^)]*\)|[^\\:#=$])+?)&?::?([^#;]*)", re.S)
_REFERENCE = lazy_regex(r"\$[({](?:call\s+)?([\w.-]+)")


@dataclass
class _Target:
    needs: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)


class _Makefile:
    def __init__(self, gate: Gate, file: Path) -> None:
        self._gate, self._folder = gate, file.parent
        self.texts: dict[Path, str] = {}
        self.includes: list[Path] = []
        self.targets: dict[str, _Target] = defaultdict(_Target)
        self._variables: dict[str, list[str]] = defaultdict(list)
        self._read(file)

    def recipe(self, name: str) -> list[str]:
        """The target's rule, the rules that it depends on, and the variables that they use."""
        names = _reachable([name], lambda target: self.targets[target].needs, self.targets)
        rules = [line for target in names for line in self.targets[target].lines]
        used = _reachable(
            _references(rules), lambda name: _references(self._variables[name]), self._variables
        )
        return rules + [line for variable in used for line in self._variables[variable]]

    def _read(self, file: Path) -> None:
        if file in self.texts or len(self.texts) > _MOST_INCLUDES:
            return
        self.texts[file] = text = text_of(self._gate, file) or ""
        lines = iter(re.split(r"(?<!\\)\n", text))
        current: list[_Target] = []
        for line in lines:
            if line.startswith("\t") or _CONDITIONAL.match(line):
                for target in current:
                    target.lines.append(line)
            elif line.strip() and not line.lstrip().startswith("#"):
                current = self._statement(line, lines)

    def _statement(self, line: str, following: Iterator[str]) -> list[_Target]:
        """Returns the targets that any recipe lines after this one belong to."""
        if found := _DEFINE.match(line):
            body = self._variables[found[1]]
            body.append(line)
            while body[-1].strip() != "endef":
                body.append(next(following, "endef"))
        elif found := _ASSIGNMENT.match(line):
            self._variables[found[1]].append(line)
        elif found := _INCLUDE.match(line):
            for name in _words(found[1]):
                self.includes.append(self._folder / name)
                for file in self._matching(name):
                    self._read(file)
        elif found := _RULE.match(line):
            targets = [self.targets[name] for name in _words(found[1])]
            for target in targets:
                target.needs += _words(found[2])
                target.lines.append(line)
            return targets
        return []

    def _matching(self, name: str) -> list[Path]:
        path = self._folder / name
        if "*" not in path.name:
            return [path]
        names = names_in(path.parent) if self._gate.passes(path.parent) else []
        return [path.parent / entry for entry in sorted(names) if Path(entry).match(path.name)]


def make_commands(gate: Gate, project: Checked) -> list[Command]:
    make = program_command("", project.path, ["make"], "other")
    if make.unavailable or not (makefile := _makefile_of(gate, project)):
        return []
    make = replace(make, declaration=digest_of("\0".join(makefile.texts.values())))
    phony = makefile.targets[".PHONY"].needs
    # A name with a dot or a slash is a file on the way to something else, unless it is phony.
    names = [
        name
        for name in makefile.targets
        if is_plain_name(name) and (name in phony or not re.search(r"[./]", name))
    ]
    return [
        replace(
            make,
            name=name,
            argv=(*make.argv, name),
            shown="\n".join([f"make {name}", *makefile.recipe(name)]).replace("\n", "\n  "),
            role=role_of(name),
        )
        for name in names[:_MOST_TARGETS]
    ]


def included_by_make(gate: Gate, project: Checked) -> list[Path]:
    """The makefiles, whatever they are called. A name may hold `*`, and its file may be missing."""
    makefile = _makefile_of(gate, project)
    return [real(path) for path in [*makefile.texts, *makefile.includes]] if makefile else []


def _makefile_of(gate: Gate, project: Checked) -> _Makefile | None:
    present = names_in(project.path)
    return next((_Makefile(gate, project.path / n) for n in MAKEFILES if n in present), None)


def _words(text: str) -> list[str]:
    return text.replace("\\\n", " ").replace("\\:", ":").replace("\0", "").split()


def _references(lines: list[str]) -> list[str]:
    return _REFERENCE.findall("\n".join(lines))


def _reachable(
    start: list[str], after: Callable[[str], list[str]], known: Iterable[str]
) -> list[str]:
    found, unseen, waiting = [], set(known), list(start)
    for name in waiting:
        if name in unseen:
            unseen.remove(name)
            found.append(name)
            waiting += after(name)
    return found
