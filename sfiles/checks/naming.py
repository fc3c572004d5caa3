"""Which of a project's commands a name means, as a model or a person would write it."""

import re
from collections.abc import Sequence

from sfiles.checks.commands import Command

_STARTER = re.compile(r"(?:(?:npm|pnpm|yarn|bun)(?: run(?:-script)?)?|npx|python3? -m|\w+ run) ")
_TESTS = re.compile(r"(?:(?:run|all|the|unit)[ _-]?)*tests?")
_TEST_RUNNERS = ("pytest", "unittest", "jest", "vitest", "node --test")
_TEST_CHECKS = ("test", "pytest", "unittest", "go-test", "cargo-test", "make-test", "test:unit")
_KINDS = {"lint": ("ruff", "go-check"), "typecheck": ("mypy",), "diff": ("git-diff",)}


def spelled(commands: Sequence[Command], name: str) -> Command | None:
    """By its name or its command line: `npm test`, `git diff`, `go test ./...`."""
    plain = _plain(name)
    spellings = (name, plain, plain.replace(" ", "-"), plain.removeprefix("make "))
    by_name = {command.shown.partition("\n")[0]: command for command in commands}
    by_name |= {command.name: command for command in commands}
    return next((by_name[each] for each in spellings if each in by_name), None)


def meant(commands: Sequence[Command], name: str) -> Command | None:
    """Also by its kind: `tests` is whatever runs this project's tests."""
    if exact := spelled(commands, name):
        return exact
    if means_tests(name) or _plain(name) in _TEST_RUNNERS:
        return next(iter(checks_that_test(commands)), None)
    return next((c for c in commands if c.name in _KINDS.get(_plain(name), ())), None)


def means_tests(name: str) -> bool:
    return _TESTS.fullmatch(_plain(name)) is not None


def checks_that_test(commands: Sequence[Command]) -> list[Command]:
    """The likeliest first."""
    found = (command for command in commands if command.name in _TEST_CHECKS)
    return sorted(found, key=lambda c: (bool(c.unavailable), _TEST_CHECKS.index(c.name)))


def _plain(name: str) -> str:
    words = " ".join(name.strip("`'\"").lower().split())
    return words[found.end() :] if (found := _STARTER.match(words)) else words
