"""Narrows a check down to one file or test.

The model's text is data. It reaches a runner as a path that exists, as the tail of a test's id,
or escaped within a pattern, and never at the start of a word, where it could be an option.
"""

import os
import re
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.base.display import shortened
from sfiles.base.refusal import Refusal
from sfiles.checks.commands import Command
from sfiles.checks.selection import Selection, selection_of
from sfiles.checks.shell import shell_argv

_JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\S)+""")
_INERT = re.compile(r"[\w./=+:-]+\$?")  # to sh, cmd.exe and every package manager
_TAKES_NO_VALUE = re.compile(r"[^-].*|.*=.*|--(?:test|run|ci|coverage)|-(?:[qvx]+|race)")


@dataclass(frozen=True)
class _Words:
    options: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    """They take the place of those that the check names itself."""


def _pytest(wanted: Selection) -> _Words:
    if wanted.name and wanted.tests:
        case = "".join(wanted.name.partition("[")[1:])
        ids = ("::".join([_spelled(file), *test.names]) + case for file, test in wanted.tests)
        return _Words((), tuple(ids))
    keywords = " and ".join(re.findall(r"\w+", wanted.name))
    return _Words(("-k", keywords) if keywords else (), _paths(wanted.path))


def _unittest(wanted: Selection) -> _Words:
    """Its -k is held against `module.Class.method`."""
    if wanted.name and wanted.tests:
        ends = (f"*{file.stem}.{test.name}" for file, test in wanted.tests)
        patterns = [pattern for end in ends for pattern in (end, f"{end}.*")]
    else:
        module = f"{wanted.path.stem}." if wanted.path and wanted.path.suffix else ""
        patterns = ["*".join(["", module, *re.findall(r"\w+", wanted.name), ""])]
    if wanted.path and not wanted.path.suffix and len(wanted.path.parts) > 1:
        patterns = [f"*{wanted.path.name}.*"]
    return _Words(tuple(f"-k={pattern}" for pattern in patterns))


def _node(wanted: Selection) -> _Words:
    """Before version 22, Node matches a test's own title, without those of its suites."""
    title = wanted.tests[0][1].names[-1] if wanted.tests else re.split(" [>›] ", wanted.name)[-1]
    # TypeScript is mostly run from a compiled copy, which only the script can name.
    files = [file for file, _ in wanted.tests if file.suffix.endswith("js")]
    options = (f"--test-name-pattern={_title_pattern(title, wanted)}",) if wanted.name else ()
    return _Words(options, _paths(wanted.path) or _paths(*files))


def _jest(wanted: Selection) -> _Words:
    """Unless told otherwise, jest takes a path for a pattern."""
    words = _vitest(wanted)
    are_files = words.paths and all(Path(path).suffix for path in words.paths)
    return replace(words, options=(*words.options, "--runTestsByPath")) if are_files else words


def _vitest(wanted: Selection) -> _Words:
    options = (f"--testNamePattern={_title_pattern(wanted.name, wanted)}",) if wanted.name else ()
    return _Words(options, _paths(wanted.path) or _paths(*(file for file, _ in wanted.tests)))


def _title_pattern(title: str, wanted: Selection) -> str:
    """Signs become wildcards, so that no shell on the way finds anything to act on."""
    is_whole = any(title.endswith(test.names[-1]) for _, test in wanted.tests)
    # Runners join a suite to its test in their own ways, and JavaScript counts an emoji as two.
    pieces = re.split(" [>›] |[\U00010000-\U0010ffff]", title)
    pattern = ".+".join(re.sub(r"\W", ".", piece) for piece in pieces)
    return f"{pattern}$" if is_whole and wanted.is_one_test else pattern


def _go(wanted: Selection) -> _Words:
    places = [file for file, _ in wanted.tests] or filter(None, [wanted.path])
    folders = (path.parent if path.suffix == ".go" else path for path in places)
    packages = tuple(dict.fromkeys(f"./{folder.as_posix()}" for folder in folders))
    if wanted.name:
        levels = [re.escape(level) for level in wanted.name.replace(" ", "_").split("/")]
        pattern = "/".join(f"^{level}$" if wanted.tests else level for level in levels)
        return _Words((f"-run={pattern}",), packages)
    tests = [test.name for _, test in wanted.tests if re.match("Test|Example|Fuzz", test.name)]
    return _Words((f"-run=^({'|'.join(tests)})$",) if tests else (), packages)


def _cargo(wanted: Selection) -> _Words:
    target, module = _rust_place(wanted.path) if wanted.path else ((), ())
    if wanted.is_one_test:
        exact = ("::".join(_rust_place(file)[1] + test.names) for file, test in wanted.tests)
        return _Words((*target, "--", "--exact", *exact))
    if name := "::".join(re.findall(r"\w+", wanted.name)):
        return _Words((*target, name))
    return _Words((*target, "::".join(module) + "::") if module else target)


def _rust_place(file: Path) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The options that pick a file's target, and its module's path."""
    if file.parent.name == "tests" and "src" not in file.parts:
        return (f"--test={file.stem}",), ()
    inner = re.findall(r"\w+", file.with_suffix("").as_posix().rpartition("src/")[2])
    if file.suffix != ".rs" or inner in (["lib"], ["main"]):
        return {"lib": ("--lib",), "main": ("--bins",)}.get(file.stem, ()), ()
    return (), tuple(name for name in inner if name != "mod")


@dataclass(frozen=True)
class _Runner:
    mention: str
    endings: tuple[str, ...]
    words_for: Callable[[Selection], _Words]


_RUNNERS = (
    _Runner(r"\bpytest", (".py",), _pytest),
    _Runner(r"-m unittest", (".py",), _unittest),
    _Runner(r"\b(?:node|tsx) (?:.* )?--test", _JAVASCRIPT, _node),
    _Runner(r"\bvitest", _JAVASCRIPT, _vitest),
    _Runner(r"\b(?:jest(?:\.js)?|react-scripts test)", _JAVASCRIPT, _jest),
    _Runner(r"\bgo test", (".go",), _go),
    _Runner(r"\bcargo test", (".rs",), _cargo),
)


def can_be_narrowed(command: Command) -> bool:
    return _runner_in(command) is not None


def narrowed(gate: Gate, command: Command, only: str) -> Command:
    """Blocks."""
    if not (found := _runner_in(command)):
        raise Refusal(f"{command.name} cannot run one file or test.", "Send no only.")
    runner, before, step, rest = found
    words = runner.words_for(selection_of(gate, command.folder, only, runner.endings))
    own = _WORD.findall(rest)
    paths = [] if runner.words_for is _unittest else _own_paths(command.folder, own)
    options = [word for word in own if word not in paths]
    added = [*words.options, *(words.paths or ([] if command.line else paths))]
    part = command.part(only)
    if not command.line:
        start = command.argv[: len(command.argv) - len(own)]
        shown = " ".join([step, *options, *map(shlex.quote, added)])
        return replace(part, argv=(*start, *options, *added), shown=shown)
    is_script = command.argv[1:-1] == ("run",)
    is_last = command.line.rstrip().endswith(step + rest)
    if is_script and is_last and not paths and all(map(_INERT.fullmatch, added)):
        # Only npm wants the dashes. pnpm would hand them on, and so turn options into files.
        added = ["--", *added] if Path(command.argv[0]).stem == "npm" else added
        first, newline, scripts = command.shown.partition("\n")
        shown = " ".join([first, *added]) + newline + scripts
        return replace(part, argv=(*command.argv, *added), shown=shown)
    kept = [] if words.paths else paths
    line = " ".join([before + step, *options, *map(_quoted, added), *kept]).strip()
    return replace(part, argv=shell_argv(line), shown=line)


def _runner_in(command: Command) -> tuple[_Runner, str, str, str] | None:
    """The runner, the steps before its own, its own step up to its name, and its arguments."""
    line = command.line or command.shown.partition("\n")[0]
    if not command.line and command.shown.startswith("make "):
        return None
    for step in re.finditer(r"(?:[^&]|(?<!&)&(?!&))+", line):
        for runner in _RUNNERS:
            found = re.fullmatch(rf"(.*?{runner.mention})( [^;|&<>#`()\n]*)?", step[0].rstrip())
            if found and " -- " not in step[0]:
                return runner, line[: step.start()], found[1], found[2] or ""
    return None


def _own_paths(folder: Path, words: list[str]) -> list[str]:
    """The arguments that say which tests to run, as against an option's value."""
    return [
        word
        for earlier, word in zip(["--test", *words], words, strict=False)
        if not word.startswith("-")
        and _TAKES_NO_VALUE.fullmatch(earlier)
        and (re.search(r"\*|\.\.\.$", word) or os.path.exists(folder / word.strip("\"'")))
    ]


def _paths(*paths: Path | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_spelled(path) for path in paths if path))


def _spelled(path: Path) -> str:
    """A file may be called `-p`, or `@options`."""
    text = path.as_posix()
    return text if text[0].isalnum() else f"./{text}"


def _quoted(word: str) -> str:
    if sys.platform != "win32":
        return shlex.quote(word)
    if re.search(r'["%!]|\\$', word):
        raise Refusal(f"Windows cannot pass on {shortened(word, 80)}.", "Send a plainer only.")
    return f'"{word}"'
