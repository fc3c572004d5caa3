"""Writes `recorded/` afresh. Every tool in `samples.RECORDINGS` must be on PATH."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.checks.projects import write
from tests.checks.samples import RECORDINGS

RECORDED = Path(__file__).with_name("recorded")


def record(name):
    files, line = RECORDINGS[name]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            line,
            shell=True,
            cwd=write(Path(folder), files),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
    text = done.stdout.replace(os.path.realpath(folder), "/shop").replace(sys.base_prefix, "/usr")
    # Where the tools are installed says nothing about them.
    text = re.sub(r"[\w./-]*/(node_modules|site-packages)/", r"/shop/\1/", text)
    write(RECORDED, {f"{name}.txt": text})


if __name__ == "__main__":
    for name in sys.argv[1:] or RECORDINGS:
        record(name)
