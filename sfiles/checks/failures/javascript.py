"""Node's own test runner, jest and vitest."""

import re
from collections.abc import Iterator
from itertools import takewhile

from sfiles.checks.failures.failure import Failure, found_in, own_places, sections

# `at f (file:1:2)` and `at file:1:2`; TAP leaves out the `at`, and vitest writes `❯ f file:1:2`.
_FRAME = re.compile(
    r"\s*(?:at |❯ (?:.* \[as \S+\] |(?:new |async |\S*\b[gs]et )?\S+ )?)?(?:async )?"
    r"(?:[^(]*\()?([^()]+):(\d+):\d+\)?(?: \{)?$"
)
_STACK = re.compile(r"\s+at |\s*❯ ")
_LISTING = re.compile(r"\s*(?:> *)?(\d*) ?\|(.*)")

_JEST_START = re.compile(r"\s*● (?!Console$)(.+)")
_JEST_END = re.compile(r"\s?(?:FAIL|PASS) |Test Suites: |Summary of all|-{5,}\||\s*● Console$")
_VITEST_START = re.compile(r" FAIL  (?:\|[^|]+\| )?(\S+)(?: > (.+)| \[.*\])$")
_VITEST_END = re.compile(r"⎯{2}| Test Files ")
_TAP_START = re.compile(r"\s*not ok \d+ - (?!.* # TODO\b)(.+)")
_TAP_END = re.compile(r"\s*(?:\.\.\.$|ok \d|# Subtest)")
_TAP_KEY = re.compile(r"(\w+):(?: \|-?$| (.*)|$)")
_SPEC_START = re.compile(r"test at (.+):(\d+):\d+$")
_SPEC_END = re.compile(r"npm |ℹ |> ")


def jest_failures(lines: list[str]) -> Iterator[Failure]:
    for at, opening, section in sections(lines, _JEST_START, _JEST_END):
        yield _failure(at, opening[1], section)


def vitest_failures(lines: list[str]) -> Iterator[Failure]:
    """Tests that fail alike are named one below the other, and then share a report."""
    alike = []
    for at, opening, section in sections(lines, _VITEST_START, _VITEST_END):
        alike.append((at, opening[2] or opening[1]))
        if section:
            yield from (_failure(start, name, section) for start, name in alike)
            alike = []


def node_spec_failures(lines: list[str]) -> Iterator[Failure]:
    """Node's closing list of failing tests."""
    for at, opening, section in sections(lines, _SPEC_START, _SPEC_END):
        if not section or not (title := re.fullmatch(r"✖ (.+?)(?: \([\d.]+ms\))?", section[0])):
            continue
        report = section[1:]
        if "'test failed'" in "".join(report[:2]):
            report = _crash_before(lines, lines.index(section[0]))
        yield _failure(at + 1, title[1], report, declared=[(opening[1], opening[2])])


def node_tap_failures(lines: list[str]) -> Iterator[Failure]:
    for at, opening, section in sections(lines, _TAP_START, _TAP_END):
        fields = _tap_fields(section)
        if "failureType" not in fields or fields["failureType"] == ["subtestsFailed"]:
            continue
        name, declared = (
            opening[1].replace("\\#", "#"),
            found_in(fields.get("location", []), _FRAME),
        )
        if "exitCode" in fields:
            yield _failure(at, name, _crash_before(lines, at), declared)
            continue
        report = fields.get("error", [])
        for side in ("expected", "actual"):
            if len(value := fields.get(side, [])) == 1:
                report.append(f"{side}: {value[0]}")
        stack = [f" at {frame}" for frame in fields.get("stack", [])]
        yield _failure(at, name, report + stack, declared)


def _tap_fields(section: list[str]) -> dict[str, list[str]]:
    """The outermost keys of the YAML below a test, each with its lines."""
    indent = len(section[0]) - len(section[0].lstrip()) if section else 0
    fields: dict[str, list[str]] = {}
    value: list[str] = []
    for line in section:
        if key := _TAP_KEY.match(line[indent:]):
            value = fields[key[1]] = (
                [re.sub(r"""^(['"`])(.*)\1$""", r"\2", key[2])] if key[2] else []
            )
        else:
            value.append(line[indent + 2 :])
    return fields


def _crash_before(lines: list[str], at: int) -> list[str]:
    """A test file that cannot be loaded only "failed". What Node said of it stands above."""
    above = [line.removeprefix("# ") for line in lines[max(0, at - 40) : at]]
    errors = [index for index, line in enumerate(above) if re.match(r"\w*Error\b", line)]
    if not errors:
        return []
    heading = above[max(0, errors[-1] - 5) : errors[-1]]
    source = [f" at {line}:1" for line in heading if re.fullmatch(r"\S+:\d+", line)]
    return [above[errors[-1]], *source, *filter(_STACK.match, above[errors[-1] :])]


def _failure(
    at: int, name: str, report: list[str], declared: list[tuple[str, str]] | None = None
) -> Failure:
    """`report` is a message, then listings and a stack. `declared` is where the test begins."""
    frames = found_in(filter(_STACK.match, report), _FRAME)
    places = own_places(frames) or own_places(declared or [])
    message = takewhile(lambda line: not (_STACK.match(line) or _LISTING.match(line)), report)
    line = places[0].rpartition(":")[2] if places else None
    source = [f"> {code.strip()}" for number, code in found_in(report, _LISTING) if number == line]
    return Failure(at, name, places, (*source[:1], *message))
