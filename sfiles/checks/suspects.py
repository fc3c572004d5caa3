"""What to read after a failure: the code that went wrong, rather than the test that noticed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.checks.declared import text_of
from sfiles.checks.failures.failure import Failure
from sfiles.checks.sources import definitions, is_test_file, source_files, subject_of
from sfiles.code.symbols import Symbol, around, named, symbols_in

_CALL = re.compile(r"(?<![\w$])([A-Za-z_$][\w$]*)(?:<[^<>()]{0,80}>)?\(")
_PROPERTY = re.compile(r"\.([A-Za-z_]\w*)(?=[),]| ==)")
_TESTING_WORD = re.compile(
    r"(?i:assert|expect)|to[A-Z]|(?:Error|Fatal|Log|Skip|Sprint)f?$"
    r"|(?:(?:[dD]eep|[sS]trict|not)*[eE]qual|Run|it|test|describe|raises|throws|len|if|for|func)$"
)
_MOST_CALLS = 20
_NEARBY = 3
_REMARK = re.compile(r"""\s*(?:$|# |#$|//|/\*|\*(?: |/|$))""")
_DOCSTRING = re.compile(r'^ *r?"""[\s\S]*?"""$', re.MULTILINE)


@dataclass(frozen=True)
class Suspect:
    file: Path
    """Relative to the project."""
    text: str
    symbol: Symbol | None
    line: int = 0
    """Where it failed. 0 if it only gave a wrong result."""

    @property
    def name(self) -> str:
        return self.symbol.name if self.symbol else ""

    def listing(self, room: int) -> str:
        """Numbered lines: the whole definition, else without remarks, else around the failure."""
        lines = self.text.removesuffix("\n").split("\n")
        options: list[Sequence[int]] = []
        if self.symbol:
            whole = range(self.symbol.first, min(self.symbol.last, len(lines)) + 1)
            bare = _DOCSTRING.sub(lambda found: "\n" * found[0].count("\n"), self.text).split("\n")
            options += [whole, [number for number in whole if not _REMARK.match(bare[number - 1])]]
        if self.line:
            for reach in (_NEARBY, 1, 0):
                first, last = max(1, self.line - reach), min(len(lines), self.line + reach)
                options.append(range(first, last + 1))
        listings = ("\n".join(f"{n}|{lines[n - 1]}" for n in numbers) for numbers in options)
        return next((listing for listing in listings if len(listing) <= room), "")


def suspect_of(gate: Gate, project: Path, failure: Failure) -> Suspect | None:
    """Blocks."""
    places = list(filter(None, (_at(gate, project, place) for place in failure.places)))
    if not places:
        return None
    first = places[0]
    if failure.name and (
        is_test_file(first.file) or (first.symbol and _is_rust_test(first.symbol))
    ):
        # The complaint may come from a helper that many tests share.
        for test in chain(reversed(places), _tests_named(gate, project, failure.name, first.file)):
            start = test.symbol.first if test.symbol else test.line
            lines = test.text.split("\n")[start - 1 : test.line]
            if called := _called(gate, project, test.file, _calls(lines, failure.name)):
                return called
    return first


def _at(gate: Gate, project: Path, place: str) -> Suspect | None:
    parts = re.fullmatch(r"(.+?):(\d+)(?::\d+)?", place)
    if not parts or (text := text_of(gate, project / parts[1])) is None:
        return None
    file, line = Path(parts[1]), int(parts[2])
    return Suspect(file, text, around(symbols_in(file, text), line), line)


def _tests_named(gate: Gate, project: Path, name: str, helper: Path) -> Iterator[Suspect]:
    """Go gives no stack, so its tests are looked for in the helper's package."""
    name = name.partition("/")[0]
    files = (f for f in source_files(project) if f.parent == helper.parent and is_test_file(f))
    for file, symbols in definitions(gate, project, files, re.compile(re.escape(name))):
        for test in named(symbols, name):
            yield Suspect(file, text_of(gate, project / file) or "", test, test.last)


def _is_rust_test(symbol: Symbol) -> bool:
    return "tests" in symbol.names[:-1]


def _calls(lines: list[str], test: str) -> list[str]:
    """What a test calls, likeliest first: what it is named after, then what it called last."""
    earlier, failing = "\n".join(lines[:-1]), "".join(lines[-1:])
    found = [*_CALL.findall(earlier), *_PROPERTY.findall(failing), *_CALL.findall(failing)]
    names = [name for name in dict.fromkeys(reversed(found)) if not _TESTING_WORD.match(name)]
    title = test.casefold().replace("_", "")

    def rank(name: str) -> tuple[bool, bool]:
        is_in_title = len(name) > 2 and name.casefold().replace("_", "") in title
        # A class is mostly called to set things up.
        return not is_in_title, name[0].isupper()

    return sorted(names[:_MOST_CALLS], key=rank)


def _called(gate: Gate, project: Path, test_file: Path, calls: list[str]) -> Suspect | None:
    if not calls:
        return None
    is_python = test_file.suffix == ".py"
    subject = subject_of(test_file)
    files = [
        file
        for file in source_files(project)
        if not is_test_file(file) and (file.suffix == ".py") == is_python
    ]
    # `test_cart.py` is about `cart.py`, and a Go test about its own folder.
    files.sort(key=lambda f: (f.stem != subject, f.parent != test_file.parent, f.stem not in calls))
    mention = re.compile(rf"\b(?:{'|'.join(map(re.escape, calls))})\b")
    defined: dict[str, tuple[Path, Symbol]] = {}
    for file, symbols in definitions(gate, project, files, mention):
        for symbol in symbols:
            if not symbol.is_minor and not _is_rust_test(symbol):
                defined.setdefault(symbol.names[-1], (file, symbol))
        if calls[0] in defined:
            break
    for file, symbol in (defined[name] for name in calls if name in defined):
        return Suspect(file, text_of(gate, project / file) or "", symbol)
    return None
