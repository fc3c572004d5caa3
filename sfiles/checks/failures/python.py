"""pytest and unittest."""

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise, takewhile
from textwrap import dedent

from sfiles.checks.failures.failure import Failure, found_in, is_own, own_places, sections

_PYTEST_START = re.compile(r"_+ (?!_ )(?:ERROR (?:at \w+ of|collecting) )?(\S.*) _+$")
_PYTEST_REPORTS = re.compile(r"=+ (?:FAILURES|ERRORS) =+$")
_PYTEST_END = re.compile(r"={3,} .* ={3,}$|[-_]+ (?:coverage|generated xml)")
_PYTEST_FRAME = re.compile(r"((?!E  )[^\s>][^:]*\.\w+|\w:[^:]+\.py):(\d+)(?::|$)")
_CAPTURED = re.compile(r"-+ Captured .* -+$")
_PYTEST_ADVICE = re.compile(
    r"\s*(?:File \"|\^+$|Use -v|Omitting \d+ identical|Full diff:|\+ .* object at 0x)"
)
_FIXTURE_ADVICE = re.compile(r"> +(?:available fixtures|use 'pytest --fixtures)")
_PYTEST_OWN = re.compile(
    r"=|>|(?:platform|collect\w+) |(?:rootdir|configfile|plugins|testpaths|cachedir|asyncio):"
    r"|(?:\S+\.py\b\S* )?[.FEsxX]* *(?:\[ *\d+%\])?$|.* (?:PASSED|FAILED|ERROR|SKIPPED)\b"
)
_UNITTEST_START = re.compile(r"(?:FAIL|ERROR): (\w+) \(([\w.]+)\)(.*)")
_UNITTEST_END = re.compile(r"={70}$|Ran \d+ test")
_FRAME = re.compile(r'E?\s*File "(.+)", line (\d+)')
_MOST_PRINTED = 4


def pytest_failures(lines: list[str]) -> Iterator[Failure]:
    for at, opening, section in sections(lines, _PYTEST_START, _PYTEST_END):
        report = list(takewhile(lambda line: not _CAPTURED.match(line), section))
        if not (frames := found_in(report, _PYTEST_FRAME) + found_in(report, _FRAME)):
            continue
        said = (line[1:] for line in report if line.startswith("E  "))
        source = _source(report)
        cause = [
            line
            for line in said
            if not _PYTEST_ADVICE.match(line) and f"> {line.strip()}" not in source
        ]
        captured = [line for line in section[len(report) :] if line and not _CAPTURED.match(line)]
        detail = (
            *source,
            *dedent("\n".join(cause or _exception(report) or report[-12:])).split("\n"),
            *(f"printed: {line}" for line in captured[-_MOST_PRINTED:]),
        )
        yield Failure(at, opening[1], own_places(reversed(frames)), detail)


def printed_under_pytest(lines: list[str]) -> list[str]:
    """What the tests wrote while pytest let it through, as it does with -s."""
    end = next((at for at, line in enumerate(lines) if _PYTEST_REPORTS.match(line)), 0)
    return [line for line in lines[:end] if not _PYTEST_OWN.match(line)]


def unittest_failures(lines: list[str]) -> Iterator[Failure]:
    for at, opening, section in sections(lines, _UNITTEST_START, _UNITTEST_END):
        method, owner, case = opening.groups()
        # Before Python 3.11 the parentheses held only the class.
        owner = owner.removesuffix(f".{method}").rpartition(".")[2]
        name = method if owner == "_FailedTest" else f"{owner}.{method}{case}"
        places = own_places(reversed(found_in(section, _FRAME)))
        yield Failure(at, name, places, (*_source(section), *_exception(section)))


def _source(report: list[str]) -> list[str]:
    """The last statement of the project's own that the traceback shows."""
    source = marked = ""
    for line, below in pairwise([*report, ""]):
        # pytest's long style marks it, and names its place afterwards.
        if line.startswith(">") and not _FIXTURE_ADVICE.match(line):
            marked = line[1:]
        elif (frame := _FRAME.match(line) or _PYTEST_FRAME.match(line)) and is_own(frame[1]):
            source = below.removeprefix("E ") if frame.re is _FRAME or ": in " in line else marked
    return [f"> {source.strip()}"] if source.strip() else []


def _exception(traceback: list[str]) -> list[str]:
    """What follows the last frame of a traceback in Python's own style."""
    frames = [index for index, line in enumerate(traceback) if _FRAME.match(line)]
    rest = traceback[frames[-1] :] if frames else []
    return [line for line in dropwhile(lambda line: line.startswith(" "), rest) if line.strip("-")]
