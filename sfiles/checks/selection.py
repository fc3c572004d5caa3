"""What `only` means in a project: which file, which test, and where that test is written."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.access.paths import within
from sfiles.access.typed import tidy
from sfiles.base.display import one_line, shortened
from sfiles.base.refusal import Refusal
from sfiles.checks.sources import definitions, is_test_file, source_files, subject_of
from sfiles.code.symbols import Symbol, around, named

_LONGEST = 400
_MOST_TESTS = 20
_SOURCE = r"\.(?:py|[cm]?[jt]sx?|go|rs)"
_FILE_THEN_TEST = re.compile(rf"(.+?{_SOURCE})(?::(\d+)(?::\d+)?|(?:::| [>›] |: ?)(.+))?")
_AS_IN_A_DIGEST = re.compile(rf"^FAILED | at \S+{_SOURCE}:\d+.*")
_ADVICE = "Send only as one test's name, or as one file of tests."


@dataclass(frozen=True)
class Selection:
    path: Path | None
    """A file or folder that exists, relative to the project."""
    name: str = ""
    tests: tuple[tuple[Path, Symbol], ...] = ()
    """Where the name is defined or, with no name, all that the file defines."""

    @property
    def is_one_test(self) -> bool:
        """As against a group of tests, or a part of a name."""
        return bool(self.name and self.tests) and all(test.is_function for _, test in self.tests)


def selection_of(gate: Gate, project: Path, only: str, endings: tuple[str, ...]) -> Selection:
    """`endings` are those of the runner's language. Blocks."""
    if len(only) > _LONGEST or one_line(only) != only or only.startswith("-"):
        raise Refusal("only cannot be an option, or more than one short line.", _ADVICE)
    files = [file for file in source_files(project) if file.suffix in endings]
    # Rust keeps its tests beside the code.
    test_files = [file for file in files if is_test_file(file) or file.suffix == ".rs"]
    only = _AS_IN_A_DIGEST.sub("", only)
    parts = _FILE_THEN_TEST.fullmatch(only)
    typed, line, name = parts.groups("") if parts else (only, "", "")
    path = _path_meant(gate, project, typed, files, test_files)
    if path is None and parts and " " not in typed:
        listed = ", ".join(f.as_posix() for f in test_files[:8] if gate.passes(project / f))
        raise Refusal(
            f"The project has no {shortened(typed, 80)}.", f"{_ADVICE} {shortened(listed, 300)}"
        )
    if path is None:
        name = only
    if not (name or line):
        defined = definitions(gate, project, [path] if path else [], re.compile(""))
        return Selection(path, "", tuple((file, s) for file, found in defined for s in found))
    return _with_tests(gate, project, path, [path] if path else test_files, name, int(line or 0))


def _with_tests(
    gate: Gate, project: Path, path: Path | None, files: list[Path], name: str, line: int
) -> Selection:
    # One case of a test is `test[case]` in pytest, `test (case)` in unittest, `Test/case` in Go.
    is_title = bool(files) and files[0].suffix not in (".py", ".go", ".rs")
    own = name if is_title else re.split(r"[\[/]| \(", name)[0]
    words = re.findall(r"\w+", own)
    tests: list[tuple[Path, Symbol]] = []
    for file, symbols in definitions(gate, project, files, re.compile("".join(words[-1:]))):
        found = [around(symbols, line)] if line else named(symbols, own)
        tests += [(file, symbol) for symbol in found if symbol]
    if line and tests:
        name = tests[0][1].names[-1]
    if not (line or words):
        raise Refusal(f"{shortened(name, 80)} is not a test's name.", _ADVICE)
    return Selection(path, name, tuple(tests[:_MOST_TESTS]))


def _path_meant(
    gate: Gate, project: Path, typed: str, files: list[Path], test_files: list[Path]
) -> Path | None:
    """From a path, the end of one, a module's name, or the file whose tests are wanted."""
    given = Path(typed) if Path(typed) in files else tidy(typed.removesuffix("/..."))
    path = None
    checked = gate.passes(project / given)
    if checked and within(checked.path, project) and os.path.exists(checked.path):
        path = checked.path.relative_to(project)
    if path is None:
        module = tuple(typed.split("."))
        ending = [file for file in files if file.parts[-len(given.parts) :] == given.parts]
        tested = filter(is_test_file, files)
        ending = ending or [
            file
            for file in tested
            if file.name == given.name or file.with_suffix("").parts[-len(module) :] == module
        ]
        path = _the_one(gate, project, typed, ending)
    if path in files and path not in test_files:
        about = [file for file in test_files if subject_of(file) == path.stem]
        return _the_one(gate, project, typed, about) or path
    return path


def _the_one(gate: Gate, project: Path, typed: str, options: list[Path]) -> Path | None:
    options = [file for file in dict.fromkeys(options) if gate.passes(project / file)]
    if len(options) > 1:
        listed = " or ".join(file.as_posix() for file in options[:5])
        raise Refusal(f"{shortened(typed, 80)} could be {listed}.", "Send one of them as only.")
    return options[0] if options else None
