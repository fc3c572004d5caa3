"""Builders of real projects whose check runs a given Python program."""

import json
import os
import sys
import textwrap
import venv
from pathlib import Path

import psutil
import pytest

from tests.needs import need

# Taken on import: rustup finds its toolchains under the real home.
RUSTUP_HOME = os.environ.get("RUSTUP_HOME", os.path.expanduser("~/.rustup"))
PASSING = "print('all is well')"
FAILING = "raise AssertionError('the total is 7, not 8')"
SLOW = "import time; print('started', flush=True); time.sleep(600)"
NOT_UTF8 = "import os; os.write(1, 'Größe: café €5\\n'.encode('cp1252')); raise AssertionError"
# Leaves a child and a daemon (own session, parent gone), and writes their ids to `family.pid`.
FORKS = """
import os, subprocess, sys
quiet = dict(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
sleeper = [sys.executable, "-c", "import time; time.sleep(600)"]
launcher = (
    f"import subprocess; print(subprocess.Popen({sleeper!r}, start_new_session=True,"
    "stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).pid)"
)
daemon = int(subprocess.check_output([sys.executable, "-c", launcher]))
with open("family.pid", "w") as file:
    print(os.getpid(), subprocess.Popen(sleeper).pid, daemon, file=file)
"""
FORKING = FORKS + SLOW


def flooding(lines):
    """Fails early, then buries the failure under `lines` coloured lines."""
    return (
        "import sys\n"
        "print('ERROR: the first thing went wrong')\n"
        f"for start in range(0, {lines}, 1000):\n"
        "    numbers = range(start, start + 1000)\n"
        "    sys.stdout.write(''.join(f'case {n} \\x1b[32mfine\\x1b[0m\\n' for n in numbers))\n"
        "raise AssertionError('the last thing went wrong')"
    )


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
    return folder


def npm_project(folder, program=PASSING, **scripts):
    """Its check is called `test`."""
    need("npm")
    scripts = {"test": f'"{sys.executable}" check.py', **scripts}
    return write(folder, {"package.json": json.dumps({"scripts": scripts}), "check.py": program})


def make_project(folder, program=PASSING):
    """Its check is called `test`."""
    need("make")
    recipe = f'test:\n\t@"{Path(sys.executable).as_posix()}" check.py\n'
    return write(folder, {"Makefile": recipe, "check.py": program})


def pytest_project(folder, program=PASSING):
    """Its check is called `pytest`. Its own environment borrows the packages of the tests'."""
    site = python_environment(folder)
    write(site, {"borrowed.pth": str(Path(pytest.__file__).parents[1])})
    test = "def test_it():\n" + textwrap.indent(program, "    ")
    # Without the borrowed plugins, it starts in a fraction of the time.
    settings = "[pytest]\naddopts = -s --disable-plugin-autoload\n"
    return write(folder, {"pytest.ini": settings, "test_it.py": test})


def python_environment(folder):
    """Makes an empty `.venv`, and returns its site-packages."""
    venv.create(folder / ".venv", symlinks=sys.platform != "win32")
    return next((folder / ".venv").rglob("site-packages"))


def survivors(folder):
    """Which of the processes that FORKS began are still alive."""
    alive = []
    for pid in map(int, (folder / "family.pid").read_text(encoding="ascii").split()):
        try:
            if psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                alive.append(pid)
        except psutil.NoSuchProcess:
            pass
    return alive
