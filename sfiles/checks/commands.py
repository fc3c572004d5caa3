"""One thing that can be run."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from sfiles.base.display import one_line, shortened
from sfiles.base.records import dump, stored
from sfiles.base.refusal import Refusal
from sfiles.base.regex import lazy_regex

Role = Literal["check", "build", "other"]

# Nothing here is an option, an assignment to make, or special to sh or cmd.exe. The last matters
# because Windows runs npm.cmd through cmd.exe, which ignores the usual quoting.
_PLAIN_NAME = lazy_regex(r"\w[\w:.@/+-]{0,99}")


@stored(
    "Command",
    "name folder argv shown role declaration environment unavailable listed_lines part_of only"
    " line",
)
@dataclass(frozen=True)
class Command:
    """Equal to a fresh discovery for as long as its declaration is unchanged."""

    name: str
    folder: Path
    argv: tuple[str, ...]
    shown: str
    """The command line, then indented lines with what it will run. Raw text from the project."""
    role: Role = "other"
    declaration: str = ""
    """A digest of all that defines it, since one script or target can call another."""
    environment: Path | None = None
    """The project's Python environment, which the run sees as activated."""
    unavailable: str = ""
    """Why it cannot run, and what would mend that."""
    listed_lines: int = 0
    """If set, the output is a list, and a digest keeps this many lines from its start."""
    part_of: str = ""
    """The name of the command that this one narrows down to `only`, a file or a test."""
    only: str = ""
    line: str = field(default="", compare=False)
    """The shell's text for a script, with its pre script, or for a check of the user's own."""

    @property
    def check(self) -> str:
        """The name under which the project declares it."""
        return self.part_of or self.name

    def part(self, only: str) -> "Command":
        """Its name and record when narrowed down. The caller sees to the arguments."""
        name, whole = f"{self.name} {shortened(one_line(only), 80)}", digest_of(dump(self))
        return replace(self, name=name, part_of=self.name, only=only, declaration=whole)

    def is_among(self, declared: Sequence["Command"]) -> bool:
        """Whether it, or the command that it is a part of, is still declared just so."""
        if not self.part_of:
            return self in declared
        return any(digest_of(dump(whole)) == self.declaration for whole in declared)

    def require_available(self) -> None:
        if self.unavailable:
            raise Refusal(self.unavailable)


def is_plain_name(name: str) -> bool:
    return _PLAIN_NAME.fullmatch(name) is not None


def role_of(name: str) -> Role:
    """For a script or a target."""
    if name.partition(":")[0] in ("test", "lint", "check", "typecheck"):
        return "check"
    return "build" if name in ("build", "bundle", "compile") else "other"


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()
