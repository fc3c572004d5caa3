"""Removes the line that is meant, and warns where more goes than was asked."""

import re
from itertools import pairwise
from pathlib import PurePath

from sfiles.base.words import words_of
from sfiles.changes.lines.finding import (
    Line,
    filled_lines,
    lines_with,
    only_one,
    shown,
)
from sfiles.changes.replacement import Replacement, replacing
from sfiles.changes.rows import rows_with_cell
from sfiles.documents import delimited

_NUMBER = re.compile(r"(?<!\d)\d++(?:[.:/-]\d+)+")
_CLOSING = re.compile(r"\s*[\]}]")


def remove_line(text: str, file: PurePath, wanted: str, why: str = "") -> Replacement:
    lines, wanted = filled_lines(text), wanted.strip("\n")
    fits = _passages(text, wanted) if "\n" in wanted else lines_with(lines, wanted)
    if len(fits) > 1 and file.suffix.lower() in delimited.SUFFIXES:
        fits = rows_with_cell(text, fits, wanted) or fits
    if len(fits) > 1 and file.suffix.lower() != ".json" and _means_several(wanted, why):
        return _without_all(text, fits, wanted)
    found = only_one(fits, wanted, "remove_line")
    start, end = found.span()
    if file.suffix.lower() == ".json" and _CLOSING.match(text, end):
        comma = len(text[:start].rstrip()) - 1
        if text[comma : comma + 1] == "," and not found[0].rstrip().endswith(","):
            return replacing(text, comma, end, "")
    if end < len(text):
        end += 1
    elif start:
        start -= 1
    note = f"It removes: {shown(found[0].strip())}"
    return replacing(text, start, end, "", note, _loss_warning(found[0], wanted))


def _means_several(wanted: str, why: str) -> bool:
    """`all the prints`, or a plural after the text: `the cancelled bookings`."""
    plural = rf"(?i)\b{re.escape(wanted.strip())}\W* [^\W\d]{{2,}}[^\Wsui]s\b(?!\.\w)"
    return bool(re.search(r"(?i)\b(?:all|every|both)\b", why) or re.search(plural, why))


def _without_all(text: str, lines: list[Line], wanted: str) -> Replacement:
    kept = "".join(text[line.end() + 1 : after.start()] for line, after in pairwise(lines))
    warning = f"{len(lines)} lines hold {shown(wanted)}, and all are removed."
    end = min(len(text), lines[-1].end() + 1)
    return replacing(text, lines[0].start(), end, kept, warning=warning)


def _passages(text: str, wanted: str) -> list[Line]:
    lines = (rf"[ \t]*+{re.escape(line.strip())}[ \t]*+" for line in wanted.split("\n"))
    return list(re.finditer("(?m)^" + "\n".join(lines) + "$", text))


def _loss_warning(line: str, wanted: str) -> str:
    has_numbers = set(_NUMBER.findall(wanted)) <= set(_NUMBER.findall(line))
    if not (has_numbers and set(words_of(wanted)) <= set(words_of(line))):
        return f"The model asked to remove {shown(wanted)}, which is not quite this line."
    items = re.split(r",\s+|\.\s+(?=[A-Z])", line)
    if len(items) > 2 and wanted.strip() in line and len(wanted) * 3 < len(line):
        return f"The whole line goes, and not only {shown(wanted)}."
    return ""
