"""A refusal is an ordinary result. Anything else that is raised is a bug."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_BLOCKED_BY_MACOS = (
    "macOS blocks it. Unless the file is locked, allow your terminal app in System Settings >"
    " Privacy & Security > Files and Folders"
)


class Refusal(Exception):
    """Says what was wrong, then what to do next."""

    def __init__(self, reason: str, next_step: str = "") -> None:
        super().__init__(reason, next_step)
        self.reason = reason
        self.next_step = next_step

    def __str__(self) -> str:
        return f"{self.reason} {self.next_step}".strip()


def why(error: OSError) -> str:
    """The system's own words, such as "Permission denied", without the errno and path."""
    words = (error.strerror or str(error)).rstrip(".")
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"{words}: the disk is full"
    if error.errno == errno.EPERM and sys.platform == "darwin":  # A file's mode gives EACCES.
        return f"{words}: {_BLOCKED_BY_MACOS}"
    return words


@contextmanager
def refusing_with(what_failed: str, next_step: str = "") -> Iterator[None]:
    """Makes an OSError a refusal, such as "a.txt cannot be read: Permission denied."."""
    try:
        yield
    except OSError as error:
        raise Refusal(f"{what_failed}: {why(error)}.", next_step) from error


def reason_of(fault: Refusal | OSError) -> str:
    """With a full stop."""
    return f"{why(fault) if isinstance(fault, OSError) else fault.reason.rstrip('.')}."
