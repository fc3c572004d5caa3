"""pytest, ruff and mypy, from a Python project's own environment."""

import os
import re
import sys
from dataclasses import replace
from fnmatch import filter as matching
from pathlib import Path

from sfiles.access.gate import Checked, Gate
from sfiles.access.typed import names_in
from sfiles.base.display import show_path
from sfiles.base.processes import find_program
from sfiles.base.regex import lazy_regex
from sfiles.checks.commands import Command, digest_of
from sfiles.checks.declared import program_command, text_of, upward
from sfiles.checks.environment import scripts_folder

_SHARED_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "Pipfile")
_OWN_FILES = {
    "pytest": ("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"),
    "ruff": ("ruff.toml", ".ruff.toml"),
    "mypy": ("mypy.ini", ".mypy.ini"),
}
PYTHON_FILES = (*_SHARED_FILES, "requirements.txt", *(f for o in _OWN_FILES.values() for f in o))
TEST_FOLDERS = ("tests", "test")
TEST_FILE = lazy_regex(r"(?:test_.*|.*_test|tests|conftest)\.py")
_ENVIRONMENTS = (".venv", "venv", "env", ".env", ".conda")
# These keep a project's environment somewhere else, and only they know where.
_MANAGERS = {"poetry.lock": "poetry", "Pipfile.lock": "pipenv"}
_MYPY_TARGETS = lazy_regex(
    r"^\[(tool\.)?mypy\].*\n(?:(?!\[).*\n)*?(files|packages|modules) *=", re.MULTILINE
)


def python_environment(gate: Gate, project: Checked) -> Path | None:
    folders = [project.path] if _manager(project.path) else upward(gate, project)
    options = (folder / name for folder in folders for name in _ENVIRONMENTS)
    return next((path for path in options if _interpreter(path) and not gate.hides(path)), None)


def python_commands(gate: Gate, project: Checked) -> list[Command]:
    present = sorted(names_in(project.path))
    requirements = matching(present, "*requirements*.txt")
    wanted = [name for name in present if name in PYTHON_FILES or name in requirements]
    texts = {
        name: text for name in wanted if (text := text_of(gate, project.path / name)) is not None
    }
    environment = python_environment(gate, project)
    tests = _test_files(gate, project)
    if not (texts or tests):
        return []
    settings = "\n".join(texts.values())
    arguments = {
        "pytest": [],
        # A check changes nothing, whatever the project's settings ask for.
        "ruff": ["check", "--no-fix", "--no-fix-only"],
        "mypy": [] if _MYPY_TARGETS.search(settings) else ["."],
    }
    uncommented = re.sub(r"#.*", "", settings)
    tools = {
        tool: _tool_command(project.path, environment, tool, arguments[tool]) for tool in arguments
    }
    used = [
        tools[tool]
        for tool, files in _OWN_FILES.items()
        if any(file in texts for file in files) or re.search(rf"\b{tool}\b", uncommented)
    ]
    pytest = tools["pytest"]
    if tests and (pytest not in used or pytest.unavailable):
        standard = _unittest_commands(gate, project.path, environment, tests)
        is_offered = bool(texts or environment) and not (standard and pytest.unavailable)
        used = [pytest, *standard, *used] if is_offered and pytest not in used else standard + used
    return [replace(command, declaration=digest_of(settings)) for command in used]


def _unittest_commands(
    gate: Gate, folder: Path, environment: Path | None, tests: list[Path]
) -> list[Command]:
    """It comes with Python, so the project needs no environment of its own."""
    cases = (file for file in tests[:10] if "TestCase" in (text_of(gate, file) or ""))
    if not (first := next(cases, None)):
        return []
    words = ["-m", "unittest", "discover"]
    if first.parent != folder:
        words += ["-s", first.parent.name]
        words += ["-t", "."] if os.path.isfile(first.parent / "__init__.py") else []
    words += [] if first.name.startswith("test") else ["-p", "*_test.py"]
    python = "python" if environment else _system_python()
    command = program_command("unittest", folder, [python, *words], "check")
    if environment:
        argv = (str(_interpreter(environment)), *words)
        return [replace(command, argv=argv, environment=environment, unavailable="")]
    return [command]


def _system_python() -> str:
    """By default Windows' installer puts only its launcher on the PATH."""
    if sys.platform == "win32":
        return "py" if find_program("py") else "python"
    return "python3"


def _tool_command(folder: Path, environment: Path | None, tool: str, words: list[str]) -> Command:
    command = Command(tool, folder, (), " ".join([tool, *words]), "check", environment=environment)
    if environment is None:
        if manager := _manager(folder):
            # As a module, or a tool that is missing there would be taken from PATH.
            line = [manager, "run", "python", "-m", tool, *words]
            return program_command(tool, folder, line, "check")
        is_uv = os.path.isfile(folder / "uv.lock")
        remedy = "run `uv sync`" if is_uv else f"make one called .venv and install {tool} in it"
        reason = f"This project has no Python environment of its own. Ask the user to {remedy}."
        return replace(command, unavailable=reason)
    script = find_program(tool, [scripts_folder(environment)])
    if not script and not _has_package(environment, tool):
        return replace(
            command,
            unavailable=f"{tool} is not installed in {show_path(environment)}. "
            "Ask the user to install it there.",
        )
    # `python -m pytest` puts the project on the import path, which many rely on.
    start = (
        [script] if script and tool != "pytest" else [str(_interpreter(environment)), "-m", tool]
    )
    program = Path(os.path.relpath(start[0], folder)).as_posix()
    return replace(command, argv=(*start, *words), shown=" ".join([program, *start[1:], *words]))


def _manager(folder: Path) -> str | None:
    return next((name for lock, name in _MANAGERS.items() if os.path.isfile(folder / lock)), None)


def _interpreter(environment: Path) -> str | None:
    """conda on Windows keeps it at the top."""
    return find_program("python", [scripts_folder(environment), environment])


def _has_package(environment: Path, name: str) -> bool:
    sites = [*environment.glob("lib/*/site-packages"), environment / "Lib" / "site-packages"]
    added = [site / line for site in sites for file in site.glob("*.pth") for line in _lines(file)]
    if "include-system-site-packages = true" in _lines(environment / "pyvenv.cfg"):
        return True  # It may be there. If not, Python's own message says so.
    return any(os.path.isdir(site / name) for site in sites + added)


def _lines(file: Path) -> list[str]:
    try:
        return file.read_text("utf-8", "replace").splitlines() if file.is_file() else []
    except OSError:
        return []


def _test_files(gate: Gate, project: Checked) -> list[Path]:
    folders = filter(None, (gate.passes(project.path / name) for name in (*TEST_FOLDERS, ".")))
    return [
        folder.path / name
        for folder in folders
        for name in sorted(names_in(folder.path))
        if TEST_FILE.fullmatch(name)
    ]
