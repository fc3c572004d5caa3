"""Finds where a project defines a name. Every file passes the gate."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path, PurePath

from sfiles.access.gate import Gate
from sfiles.checks.declared import text_of
from sfiles.checks.freshness import own_files
from sfiles.code.grammars import grammar_of
from sfiles.code.symbols import Symbol, symbols_in

_MOST_ENTRIES = 50_000
_MOST_READ = 2000
_MOST_PARSED = 40
_TEST_FILE = re.compile(
    r"(?:^|/)(?:tests?|__tests__|spec)/|(?:^|/)(?:test[_-][^/]*|tests?|conftest)\.\w+$"
    r"|[._-](?:test|spec)\.\w+$"
)


def is_test_file(relative: PurePath) -> bool:
    return _TEST_FILE.search(relative.as_posix()) is not None


def subject_of(test_file: PurePath) -> str:
    """`test_cart.py` and `cart.spec.ts` are about `cart`."""
    return re.sub(r"^test[_-]|[._-](?:test|spec)$", "", test_file.stem)


def source_files(project: Path) -> list[Path]:
    """Relative to the project."""
    paths = (Path(entry.path) for entry in islice(own_files(project), _MOST_ENTRIES))
    return [path.relative_to(project) for path in paths if grammar_of(path)]


def definitions(
    gate: Gate, project: Path, files: Iterable[Path], mention: re.Pattern[str]
) -> Iterator[tuple[Path, list[Symbol]]]:
    """The symbols of the first few `files` whose text holds `mention`."""
    texts = ((file, text_of(gate, project / file) or "") for file in islice(files, _MOST_READ))
    mentioning = ((file, text) for file, text in texts if mention.search(text))
    return ((file, symbols_in(file, text)) for file, text in islice(mentioning, _MOST_PARSED))
