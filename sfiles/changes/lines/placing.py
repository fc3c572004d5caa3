"""Works out where a new line goes, from the call's `where` and its reason."""

import re
from itertools import pairwise, takewhile
from pathlib import PurePath
from typing import NamedTuple

from sfiles.base.words import words_of
from sfiles.changes.lines.finding import Line, bare_text, head_of, lines_with, only_one, shown
from sfiles.changes.reasons import line_described
from sfiles.changes.replacement import Unclear
from sfiles.documents import delimited

_START = re.compile(
    r"(?i)(?:(?:at|to|as|on|the|very|am|au|en|al) )*"
    r"(?:top|start|beginning|first|0|anfang|oben|d[ée]but|haut|inicio|principio|inizio)\b.*"
)
_END = re.compile(r"(?i)(?:at |to )?(?:the )?(?:very )?(?:end|bottom|last|append|none|-1|$).*")
_SIDE = re.compile(
    r"(?i)\b(?:right |just )?(before|above|after|below|under)\b:? *(?:the line )?(.*)"
)
_IN_SECTION = re.compile(r"(?i)\b(?:in|to) (?:the )?(\S+(?: \S+)?) (?:section|heading)\b")
_AT_TOP = re.compile(r"(?i)\b(?:(?:at|to) the (?:very )?(?:top|start|beginning)|first line)\b")
_EDGE = re.compile(r"(?i)(?:the )?(?:very )?(first|last)(?: (?:line|row|item|entry|one))?")
_HEADING = re.compile(r"#+ .*|\[.+\]\s*")
_OF_FILE = re.compile(r"(?i)\b(?:end|bottom) of (?:the (?:file|document)|\S+\.\w)")
# What follows the body in a document's text.
_MARGIN = re.compile(r"--- (?:footnotes|endnotes|header|footer|comments) ---")
_SECTIONED = (".md", ".markdown", ".txt")


class Spot(NamedTuple):
    body: list[Line]  # the lines among which it goes
    neighbour: Line
    is_before: bool
    is_placed: bool  # a place was named, and not just the end
    doubt: str


def spot_for(added: str, lines: list[Line], file: PurePath, where: str, why: str) -> Spot:
    where, suffix = _with_reason(lines, file.name, where.strip(), why, added), file.suffix.lower()
    doubt = ""
    if _END.fullmatch(where):
        lines = list(takewhile(lambda line: not _MARGIN.fullmatch(line[0]), lines)) or lines
        doubt = _chance_section(lines, added, why) if suffix in _SECTIONED else ""
    neighbour, is_before = _neighbour(lines, where, suffix == ".json")
    if _START.fullmatch(where) and neighbour is lines[0] and _stays_first(neighbour[0], file):
        is_before = False
    return Spot(lines, neighbour, is_before, _is_placed(lines, where), doubt)


def _neighbour(lines: list[Line], where: str, is_json: bool) -> tuple[Line, bool]:
    """The line to stand beside, and whether to stand before it."""
    side = _SIDE.fullmatch(where)
    anchor, direction = (side[2], side[1].lower()) if side else (where, "")
    is_before = direction in ("before", "above")
    if number := re.fullmatch(r"(?i)(?:line )?([1-9]\d{0,8})", anchor):
        offset = _offset_of_line(lines[0].string, int(number[1]))
        numbered = next((line for line in lines if line.start() >= offset), None)
        if numbered and not lines_with(lines, anchor):
            return numbered, is_before or not side or numbered.start() > offset
    is_named = anchor.casefold() in (bare_text(line[0]).casefold() for line in lines)
    if side and not is_named and not is_json and (edge := _EDGE.fullmatch(anchor)):
        return lines[0 if edge[1].lower() == "first" else -1], is_before
    # `after endpoint` and `before start_date` name lines, though they begin like places.
    if side and (words := words_of(anchor)):
        is_named = is_named or any(head_of(line[0])[: len(words)] == words for line in lines)
    if not is_named and _START.fullmatch(anchor):
        return lines[min(1, len(lines) - 1)] if is_json else lines[0], True
    last = lines[max(0, len(lines) - 2)] if is_json else lines[-1]
    if not is_named and _END.fullmatch(anchor):
        return last, False
    found = lines_with(lines, anchor)
    if not found and not side:  # Such as `fin`, or the list's own name.
        return last, False
    headings = [line for line in found if _HEADING.fullmatch(line[0])]
    line = only_one(headings or found, anchor, "add_line")
    if is_before:
        return line, True
    return _end_of_section(lines, line) if _HEADING.fullmatch(line[0]) else line, False


def _stays_first(line: str, file: PurePath) -> bool:
    """A script's `#!`, XML's declaration, or a table's headings."""
    is_heading = file.suffix.lower() in delimited.SUFFIXES and not re.search(r"\d", line)
    return is_heading or line.startswith(("#!", "<?xml"))


def _with_reason(lines: list[Line], name: str, where: str, why: str, added: str) -> str:
    """A model may send `end`, `start` or a bare `after`, and have the real place in its reason."""
    side = _SIDE.fullmatch(where)
    is_bare = bool(side and not side[2])
    if not (is_bare or _END.fullmatch(where) or _START.fullmatch(where)):
        return where
    others = [line[0] for line in lines if bare_text(line[0]) != bare_text(added)]
    # The user's own words come last, and count most. The new line's words name no place.
    for said in reversed(re.sub(f"(?i){re.escape(bare_text(added))}", "", why).split("\n")):
        said = said.replace(name, "")
        if placed := _SIDE.search(said) or (side if is_bare else None):
            if line := _line_named(others, placed[2] or said):
                return f"{placed[1]} {line.strip()}"
        elif section := _IN_SECTION.search(said):
            if line := _line_named(list(filter(_HEADING.fullmatch, others)), section[1]):
                return f"under {line.strip()}"
        elif _AT_TOP.search(said):
            return "start"
        elif _END.fullmatch(where) and (heading := _section_named(others, said, name)):
            return f"under {heading}"
    if is_bare:
        raise Unclear("where names no line.", why or added, "add_line")
    return where


def _sections(lines: list[str]) -> list[str]:
    """Their headings. A title has nothing under it but further headings."""
    pairs = pairwise([*lines, ""])
    return [a.strip() for a, b in pairs if _HEADING.fullmatch(a) and not _HEADING.fullmatch(b)]


def _section_named(lines: list[str], said: str, name: str) -> str:
    """`at the end of the toiletries`. Words of the file's own name mean the whole file."""
    named = _spelt_out(_sections(lines), set(words_of(said)) - set(words_of(name)))
    return named[0] if len(named) == 1 else ""


def _chance_section(lines: list[Line], added: str, why: str) -> str:
    sections = _sections([line[0] for line in lines])
    if len(sections) < 2 or _HEADING.match(added) or _OF_FILE.search(why):
        return ""
    return f"No section was named, so it goes under the last one: {shown(sections[-1])}"


def _line_named(lines: list[str], words: str) -> str:
    whole = _spelt_out(lines, set(words_of(words)))
    if len(whole) == 1:
        return whole[0]
    index = line_described(whole or lines, words)
    return "" if index is None else (whole or lines)[index]


def _spelt_out(lines: list[str], said: set[str]) -> list[str]:
    return [line for line in lines if set() < set(words_of(line)) <= said]


def _is_placed(lines: list[Line], where: str) -> bool:
    is_named = _SIDE.fullmatch(where) or _START.fullmatch(where) or lines_with(lines, where)
    return bool(is_named) and not _END.fullmatch(where)


def _offset_of_line(text: str, number: int) -> int:
    return sum(len(line) + 1 for line in text.split("\n", number)[: number - 1])


def _end_of_section(lines: list[Line], heading: Line) -> Line:
    last = heading
    for line in lines[lines.index(heading) + 1 :]:
        if _HEADING.fullmatch(line[0]):
            break
        last = line
    return last
