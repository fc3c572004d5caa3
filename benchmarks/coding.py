"""Calls and characters from a failing test to a passing one, in three real projects.

A script plays the model, through a real server. It runs the tests, searches and reads only until
a reply has shown the faulty line, makes the edit, and runs the tests again. It knows what to look
for, so this measures the tools' replies and not a model's skill.

Needs pip, npm, go, and Debian's apt-get. `python -m benchmarks.coding --show` prints the replies.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import print_table, scratch_home, verdict
from benchmarks.tool_servers import Sfiles, sfiles_on
from sfiles.base.locations import DataFolder
from tests.rig import write

MOST_CALLS = 5
MOST_CHARS = 6000


@dataclass(frozen=True)
class Fault:
    file: str
    symbol: str
    right: str
    wrong: str
    clue: str = ""
    """What to search for, if the digest does not lead to the symbol."""


@dataclass(frozen=True)
class Project:
    name: str
    fetch: Callable[[Path], Path]
    tests: str
    """The command line that does in a shell what its check does."""
    faults: tuple[Fault, ...]


def _run(folder: Path, *words: str | Path) -> None:
    subprocess.run(words, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def _unpacked(folder: Path) -> Path:
    (archive,) = folder.iterdir()
    _run(folder, "tar", "xzf", archive)
    return next(path for path in folder.iterdir() if path.is_dir())


def _inflection(folder: Path) -> Path:
    venv.create(tools := folder.with_name("pip"), with_pip=True)
    pip = (tools / "bin/pip", "-q")
    _run(folder, *pip, "download", "--no-deps", "--no-binary=inflection", "inflection==0.5.1")
    project = _unpacked(folder)
    venv.create(project / ".venv")
    _run(project, *pip, "--python", ".venv/bin/python", "install", "pytest==8.4.1")
    return project


def _zod(folder: Path) -> Path:
    """The package holds the source and tests, but not the repository's settings for them."""
    _run(folder, "npm", "pack", "--silent", "zod@3.25.76")
    project = folder / "zod"
    shutil.copytree(_unpacked(folder) / "src/v3", project / "src/v3")
    write(project / "package.json", '{"type": "module", "scripts": {"test": "vitest run"}}')
    alias = '{"zod/v3": import.meta.dirname + "/src/v3/index.ts"}'
    settings = f"export default {{test: {{isolate: false, alias: {alias}}}}};\n"
    write(project / "vitest.config.js", settings)
    _run(project, "npm", "install", "--silent", "--no-audit", "--save-dev", "vitest@3.2.4")
    return project


def _humanize(folder: Path) -> Path:
    """Debian's copy of version 1.0.0, which is older than go.mod."""
    _run(folder, "apt-get", "-qq", "download", "golang-github-dustin-go-humanize-dev")
    _run(folder, "dpkg-deb", "--extract", next(folder.iterdir()), ".")
    project = folder / "usr/share/gocode/src/github.com/dustin/go-humanize"
    write(project / "go.mod", "module github.com/dustin/go-humanize\n\ngo 1.16\n")
    return project


_PYTHON, _TYPES = "inflection/__init__.py", "src/v3/types.ts"
# In each, one fault in what the test calls, and one further in.
PROJECTS = [
    Project(
        "inflection",
        _inflection,
        ".venv/bin/python -m pytest",
        (
            Fault(_PYTHON, "dasherize", "replace('_', '-')", "replace('_', '-', 1)"),
            Fault(_PYTHON, "transliterate", "('NFKD', string)", "('NFC', string)"),
        ),
    ),
    Project(
        "zod",
        _zod,
        "npm test",
        (
            Fault(_TYPES, "ZodNumber.isInt", "isInteger(ch.value))", "isInteger(ch))"),
            Fault(
                _TYPES, "floatSafeRemainder", "> stepDecCount", "< stepDecCount", "not_multiple_of"
            ),
        ),
    ),
    Project(
        "go-humanize",
        _humanize,
        "go test ./...",
        (
            Fault("ordinals.go", "Ordinal", "if x%100 != 12 {", "if x%100 != 2 {"),
            Fault("bytes.go", "humanateBytes", "if val < 10 {", "if val < 100 {"),
        ),
    ),
]


def _replies(server: Sfiles, fault: Fault) -> list[str]:
    replies: list[str] = []

    def call(tool: str, **arguments: str) -> str:
        result = server.ask("tools/call", name=tool, arguments=arguments)
        replies.append(result["content"][0]["text"])
        return replies[-1]

    def run_tests() -> str:
        while "is still running" in call("run_script", name="test"):
            pass
        return replies[-1]

    assert " failed (exit status" in run_tests(), replies
    name = fault.symbol.rpartition(".")[2]
    if fault.wrong not in replies[-1] and name not in replies[-1]:
        found = call("search_in_files", text=fault.clue, glob=fault.file, around="3")
        assert name in found, replies
    if fault.wrong not in replies[-1]:
        assert fault.wrong in call("read_file", path=fault.file, symbol=fault.symbol), replies
    call("edit_file", file=fault.file, old_text=fault.wrong, new_text=fault.right)
    server.apply_all()
    assert " passed (exit status 0)" in run_tests(), replies
    return replies


def _row(project: Project, folder: Path, fault: Fault, *, show: bool) -> list[object]:
    file = folder / fault.file
    original = file.read_text("utf-8")
    assert original.count(fault.right) == 1, fault
    write(file, original.replace(fault.right, fault.wrong))
    raw = subprocess.run(project.tests, shell=True, cwd=folder, capture_output=True)
    with sfiles_on(folder, DataFolder.find()) as server:
        server.command(f'trust "{folder}"')
        replies = _replies(server, fault)
        server.command(f'revoke "{folder}"')
    assert file.read_text("utf-8") == original
    if show:
        print(*replies, sep="\n--\n", end="\n\n", flush=True)
    size = sum(map(len, replies))
    met = verdict(len(replies) <= MOST_CALLS and size <= MOST_CHARS)
    unaided = len(raw.stdout + raw.stderr) + len(original)
    return [project.name, fault.symbol, len(replies), f"{size:,}", met, f"{unaided:,}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", help="inflection, zod or go-humanize")
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args(sys.argv[1:])
    # Python would not notice an edit of the same size within the same second.
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    rows = []
    for project in PROJECTS:
        if options.projects and project.name not in options.projects:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            (download := Path(scratch, "download")).mkdir()
            fetched = project.fetch(download)  # with the real home's settings
            with scratch_home() as home:
                folder = Path(shutil.move(fetched, home / project.name))
                rows += [_row(project, folder, f, show=options.show) for f in project.faults]
    header = ["Project", "Fault in", "Calls", "Characters", "Target", "Raw output and file"]
    print_table("From a failing test to a passing one", header, rows)


if __name__ == "__main__":
    main()
