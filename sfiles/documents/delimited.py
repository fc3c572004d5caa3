"""CSV and its kin as people save them: which separator a file uses, and its records."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from sfiles.base.encoding import split_lines
from sfiles.base.refusal import Refusal
from sfiles.documents.numbers import is_number

SUFFIXES = (".csv", ".tsv", ".tab", ".psv")
# The comma comes last and so loses a tie: it is the likeliest to be part of a value.
_SEPARATORS = "\t;|,"
_SEP_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"([;\t|][^,;\t|\n]{0,4}[\d.]{1,20}),(?=\d)")
_SAMPLE = 64_000

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Dialect:
    separator: str
    start: int = 0  # where the records begin: after Excel's `sep=` line, if there is one


class Record(NamedTuple):
    """`number` is the row that a spreadsheet shows. `text[start:end]` includes the line end."""

    number: int
    fields: list[str]
    start: int
    end: int


def dialect_of(text: str) -> Dialect:
    if declared := _SEP_LINE.match(text):
        return Dialect(declared[1], declared.end())
    lines = split_lines(text[:_SAMPLE])[:200]
    if _is_one_column_of_numbers(lines):
        return Dialect(";")
    lines = [_DECIMAL_COMMA.sub(r"\1", line) for line in lines]
    fits = {separator: _fit(lines, separator) for separator in _SEPARATORS}
    return Dialect(max(fits, key=fits.__getitem__) if any(fits.values()) else ",")


def records(text: str, dialect: Dialect) -> Iterator[Record]:
    """Every record, the empty ones too."""
    lines = split_lines(text[dialect.start :].rstrip("\x1a"))
    reader = csv.reader(lines, delimiter=dialect.separator, skipinitialspace=True)
    start, first = dialect.start, 0
    for number, fields in enumerate(reader, 1):
        own = lines[first : reader.line_num]
        if len(own) > 1:
            _require_closed_quotes(own, dialect, number)
        end = start + sum(map(len, own))
        yield Record(number, fields, start, end)
        start, first = end, reader.line_num


def is_formula(field: str) -> bool:
    """Whether a spreadsheet would run it."""
    return field.startswith(("=", "+", "-", "@")) and len(field) > 1 and not is_number(field)


def _require_closed_quotes(lines: list[str], dialect: Dialect, number: int) -> None:
    """A stray quote swallows the rows below it, up to the next quote or the end of the file."""
    try:
        list(csv.reader(lines, delimiter=dialect.separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise Refusal(
            f'Row {number} opens a quote (") that is not closed, so its cells run together.',
            "Ask the user to mend that row.",
        ) from None


def _fit(lines: list[str], separator: str) -> int:
    """Counts the rows that it splits, and again those that it splits into the usual number."""
    widths = Counter[int]()
    with suppress(csv.Error):
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        widths.update(len(row) for row in rows if len(row) > 1)
    return widths.total() + max(widths.values(), default=0)


def _is_one_column_of_numbers(lines: list[str]) -> bool:
    """Under a single heading, the comma of `12,50` separates nothing."""
    heading, *rest = [line for line in lines if line.strip()] or [""]
    is_single = not any(separator in heading for separator in _SEPARATORS)
    return is_single and any("," in line for line in rest) and all(map(is_number, rest))
