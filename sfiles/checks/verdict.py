"""What a run's output comes to: its failures and its totals, and a short account of them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import dedent

from sfiles.base.display import counted, shortened
from sfiles.base.records import stored
from sfiles.base.regex import lazy_regex
from sfiles.checks.failures.failure import Failure
from sfiles.checks.output import Output, sounds_alarming

_MOST_FAILURES = 50
_MOST_DETAIL = 24
_WIDEST = 200
_LEAST_EXPLAINED = 160  # characters; with less room a failure is only named
TOTALS = lazy_regex(
    r"(?:=+ )?(?:\d+ \w+(?: \w+)?, )*\d+ \w+ in [\d.]+s|(?:=+ )?no tests ran"  # pytest
    r"|Ran \d+ tests? in|(?:OK|FAILED)(?: \(\w.*\))?$"  # unittest
    r"|[#ℹ] (?:pass|fail) \d| *Tests:? +\d|test result: (?!ok\. 0 passed)"
    r"|Found \d+ error|✖ \d+ problem"
)
_VALUE = lazy_regex(r"(?i)\s*([-+] |(?:expected|received|actual|got|want|left|right)\b)|.*[!=]=")
_LABEL = lazy_regex(r"[-+\s]*(?:\w+ ?: *)?")
_OWN_WORDS = lazy_regex(r"(?!FAIL\b|error: could not compile|For more information)\S")


@stored("Verdict", "failures count totals printed")
@dataclass(frozen=True)
class Verdict:
    failures: tuple[Failure, ...] = ()
    """The first ones."""
    count: int = 0
    totals: str = ""
    printed: tuple[str, ...] = ()
    """The most telling of what the tests wrote outside any failure's report."""

    def account(self, limit: int) -> str:
        """At most `limit` characters. The first failure gets the most, and the last only a name."""
        closing = [f"printed: {line}" for line in self.printed] + [self.totals]
        in_full = [line for failure in self.failures for line in _block(failure)]
        in_full += filter(None, closing)
        if self.count == len(self.failures) and _size(in_full) <= limit + 1:
            return "\n".join(in_full)
        closing = _within(closing, limit // 3)
        room = limit - _size(closing) - len("[and 99,999 more failures]")
        blocks: list[list[str]] = []
        for failure in self.failures:
            title, *body = _block(failure)
            if blocks and len(title) >= room:
                break
            # Some room is kept, so that later failures can at least be named.
            share = room if len(blocks) + 1 == self.count else room * 2 // 3
            if blocks and share < _LEAST_EXPLAINED:
                share = 0
            blocks.append([title, *_within(body, share - len(title) - 1)])
            room -= _size(blocks[-1])
        lines = [line for block in blocks for line in block]
        if left := self.count - len(blocks):
            lines.append(f"[and {counted(left, 'more failure')}]")
        return shortened("\n".join(filter(None, lines + closing)), max(limit, 1))


def verdict_of(output: Output, folder: Path) -> Verdict:
    """It has no failures if the output is of no tool that is known here. Blocks."""
    from sfiles.checks.failures import compilers, python

    own = (folder.as_uri(), str(folder), folder.as_posix())
    prefix = re.compile("|".join(rf"{re.escape(spelling)}[/\\]" for spelling in own))
    lines = [prefix.sub("", output.plain(index)).rstrip() for index in range(len(output))]
    reported = sorted(_distinct(_reported(lines, folder)), key=lambda failure: failure.at)
    # Warnings are not why a run failed.
    failures = [failure for failure in reported if not compilers.is_warning(failure)]
    kept = (
        replace(failure, at=failure.at + output.dropped, detail=_telling(failure.detail))
        for failure in failures[:_MOST_FAILURES]
    )
    totals = [" ".join(line.strip("=#ℹ ").split()) for line in lines if TOTALS.match(line)]
    printed = [line for _, line in output.rescued] + python.printed_under_pytest(lines)
    if not totals and not any(failure.name for failure in failures):
        # What looks like a compiler's finding may be a mere log line, with the cause below it.
        after = lines[failures[-1].at + 1 :] if failures else []
        printed += [line for line in after if _OWN_WORDS.match(line) and sounds_alarming(line)]
    printed = [*filter(sounds_alarming, printed)][:2] + printed[-2:]
    return Verdict(
        tuple(kept),
        len(failures),
        shortened("; ".join(totals[-2:]), _WIDEST),
        tuple(shortened(line, _WIDEST) for line in dict.fromkeys(printed)),
    )


def _block(failure: Failure) -> list[str]:
    title = f"FAILED {failure.title}" if failure.name else failure.title
    return [shortened(title, 300), *(f"  {line}" for line in failure.body)]


def _reported(lines: list[str], folder: Path) -> Iterator[Failure]:
    from sfiles.checks.failures import compilers, go, javascript, python, rust

    yield from python.pytest_failures(lines)
    yield from python.unittest_failures(lines)
    yield from javascript.node_tap_failures(lines)
    yield from javascript.node_spec_failures(lines)
    yield from javascript.jest_failures(lines)
    yield from javascript.vitest_failures(lines)
    yield from go.go_failures(lines, folder)
    yield from rust.cargo_failures(lines)
    yield from compilers.findings(lines)


def _distinct(failures: Iterator[Failure]) -> Iterator[Failure]:
    """jest repeats its failures at the end, and cargo compiles a file once for each target."""
    seen = set()
    for failure in failures:
        if failure.title not in seen:
            seen.add(failure.title)
            yield failure


def _telling(detail: Sequence[str]) -> tuple[str, ...]:
    """The lines worth storing, each of a bounded length."""
    source = [line for line in detail[:1] if line.startswith("> ")]
    lines = source + dedent("\n".join(filter(str.strip, detail[len(source) :]))).splitlines()
    kept = [lines[index] for index in sorted(_by_worth(lines)[:_MOST_DETAIL])]
    return tuple(_narrowed(line, kept) for line in kept)


def _by_worth(lines: Sequence[str]) -> list[int]:
    """Indexes: the opening, then the expected and actual values turn about, then the rest."""
    seen: Counter[str] = Counter()
    ranks = []
    for index, line in enumerate(lines):
        if index < 2:
            ranks.append(0)
        elif value := _VALUE.match(line):
            seen[value[1]] += 1
            ranks.append(seen[value[1]])
        else:
            ranks.append(len(lines))
    return sorted(range(len(lines)), key=ranks.__getitem__)


def _narrowed(line: str, others: Sequence[str]) -> str:
    """Of two long values, what matters is where they part."""
    from rapidfuzz.distance import Prefix

    if len(line) <= _WIDEST:
        return line
    value = _LABEL.sub("", line, count=1)
    rivals = (_LABEL.sub("", other, count=1) for other in others)
    shared = max((Prefix.similarity(value, rival) for rival in rivals if rival != value), default=0)
    if shared > _WIDEST // 2:
        return shortened(f"{line.removesuffix(value)}…{value[shared - 40 :]}", _WIDEST)
    return f"{line[: _WIDEST - 61]}…{line[-60:]}"


def _within(lines: list[str], room: int) -> list[str]:
    kept = []
    for index in _by_worth(lines):
        if len(lines[index]) < room:
            room -= len(lines[index]) + 1
            kept.append(index)
    return [lines[index] for index in sorted(kept)]


def _size(lines: list[str]) -> int:
    return sum(map(len, lines)) + len(lines)
