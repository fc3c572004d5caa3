"""Making a write last, on systems where the plain call is not enough."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress

# On Windows a virus scanner, the search indexer or a cloud drive holds a file for a moment.
PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8) if sys.platform == "win32" else ()


def sync(descriptor: int) -> None:
    """On macOS, `fsync` leaves the data in the drive's own cache."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # Network disks do not have it.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def retry_while_held(action: Callable[[], object]) -> None:
    for pause in PAUSES:
        with suppress(PermissionError):
            action()
            return
        time.sleep(pause)
    action()
