"""What to read after a failure: the code that went wrong, rather than the test that noticed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.checks.declared import text_of
from sfiles.checks.failures.failure import Failure
from sfiles.checks.sources import definitions, is_test_file, source_files, subject_of
from sfiles.code.symbols import Symbol, around, symbols_in

_CALL = re.compile(r"(?<![\w$])([A-Za-z_$][\w$]*)(?:<[^<>()]{0,80}>)?\(")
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
    place = re.fullmatch(r"(.+?):(\d+)(?::\d+)?", failure.places[0]) if failure.places else None
    if not place or (text := text_of(gate, project / place[1])) is None:
        return None
    file, line = Path(place[1]), int(place[2])
    holder = around(symbols_in(file, text), line)
    if failure.name and (is_test_file(file) or (holder and _is_rust_test(holder))):
        lines = text.split("\n")[holder.first - 1 if holder else line - 1 : line]
        if called := _called(gate, project, file, _calls(lines, failure.name)):
            return called
    return Suspect(file, text, holder, line)


def _is_rust_test(symbol: Symbol) -> bool:
    return "tests" in symbol.names[:-1]


def _calls(lines: list[str], test: str) -> list[str]:
    """What a test calls, likeliest first: what it is named after, then what it called last."""
    found = reversed(_CALL.findall("\n".join(lines)))
    names = [name for name in dict.fromkeys(found) if not _TESTING_WORD.match(name)]
    title = test.casefold().replace("_", "")

    def rank(name: str) -> tuple[bool, bool]:
        is_in_title = len(name) > 2 and name.casefold().replace("_", "") in title
        return not is_in_title, name[0].isupper()  # A class is mostly called to set things up.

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
