"""One thing that can be run."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sfiles.base.records import stored
from sfiles.base.refusal import Refusal

Role = Literal["check", "build", "other"]

# Nothing here is an option, an assignment to make, or special to sh or cmd.exe. The last matters
# because Windows runs npm.cmd through cmd.exe, which ignores the usual quoting.
_PLAIN_NAME = re.compile(r"\w[\w:.@/+-]{0,99}")


@stored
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
