"""A real `sfiles serve` for a script to talk to. Use it inside `scratch_home`."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sfiles.base.locations import DataFolder

SFILES = [sys.executable, "-m", "sfiles"]


@contextmanager
def serving(folder: Path, settings: str = "") -> Iterator[DataFolder]:
    """Grants `folder`, and yields once the server listens on a free port."""
    data = DataFolder.find()
    data.create()
    (data / "config.toml").write_text(settings, encoding="utf-8")
    with subprocess.Popen(
        [*SFILES, "serve", str(folder), "--port", "0"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
    ) as process:
        assert process.stdout
        # Its log must be read, or a full pipe would stop it.
        draining = threading.Thread(target=process.stdout.read, daemon=True)
        try:
            if not any(b"Listening at" in line for line in process.stdout):
                raise SystemExit("sfiles serve did not start.")
            draining.start()
            yield data
        finally:
            process.terminate()
