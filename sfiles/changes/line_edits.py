"""Adds a line where it belongs, looking like its neighbours, or removes the one that is meant."""

import json
import re
from collections.abc import Callable
from itertools import pairwise, takewhile
from pathlib import PurePath

from sfiles.base.display import one_line, shortened
from sfiles.base.words import words_of
from sfiles.changes.reasons import line_described
from sfiles.changes.replacement import AlreadySo, Replacement, Unclear, replacing
from sfiles.changes.rows import as_row, rows_with_cell
from sfiles.changes.setting_lines import FILLED_LINE
from sfiles.documents import delimited

Line = re.Match[str]
_MARKER = re.compile(r"[ \t]*(?:(?:[-*+•]|\d+[.)]) +(?:\[[ xX]\] +)?)?")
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
_NUMBER = re.compile(r"(?<!\d)\d++(?:[.:/-]\d+)+")
_HEADING = re.compile(r"#+ .*|\[.+\]\s*")
_OF_FILE = re.compile(r"(?i)\b(?:end|bottom) of (?:the (?:file|document)|\S+\.\w)")
# What follows the body in a document's text.
_MARGIN = re.compile(r"--- (?:footnotes|endnotes|header|footer|comments) ---")
_LABEL = re.compile(r"[^\W\d][\w .-]{0,40}?(?:: | ?=)")
_UPDATES = re.compile(r"(?i)(?:to )?(?:update|change|set|correct)\b")
_SECTIONED = (".md", ".markdown", ".txt")
_CLOSING = re.compile(r"\s*[\]}]")


def add_line(text: str, file: PurePath, added: str, where: str = "", why: str = "") -> Replacement:
    """`where` is `start`, `end`, or `before` or `after` and some text of a line."""
    added, is_json = added.strip("\n"), file.suffix.lower() == ".json"
    if not text.strip():
        return Replacement(text, added + "\n")
    lines, warning = _lines(text), ""
    if file.suffix.lower() in delimited.SUFFIXES and "\n" not in added:
        added, warning = as_row(text, added)
    if is_json and text.lstrip().startswith("{"):
        added = _as_member(added)
    where = _with_reason(lines, file.name, where.strip(), why, added)
    if _END.fullmatch(where):
        lines = list(takewhile(lambda line: not _MARGIN.fullmatch(line[0]), lines)) or lines
    neighbour, is_before = _neighbour(lines, where, is_json)
    if _START.fullmatch(where) and neighbour is lines[0] and _stays_first(neighbour[0], file):
        is_before = False
    _require_new(lines, added, neighbour, is_placed=_is_placed(lines, where))
    if twin := _with_same_label(lines, added):
        if _UPDATES.match(why):
            note = "Repaired: changed the line with that label, as its reason says."
            return replacing(text, *twin.span(), _like(twin[0], added, True), note)
        if not _is_placed(lines, where):
            warning = f"The file already has {_shown(twin[0].strip())}, which stays."
    if _END.fullmatch(where) and file.suffix.lower() in _SECTIONED:
        warning = warning or _chance_section(lines, added, why)
    added = _like(_model(lines, neighbour, is_before), added, is_before)
    at = neighbour.start() if is_before else neighbour.end()
    if is_json:
        added = added.rstrip(", ")
        if is_before or neighbour[0].rstrip().endswith((",", "{", "[")):
            added += ","
        else:
            return replacing(text, at, at, f",\n{added}")
    return replacing(text, at, at, f"{added}\n" if is_before else f"\n{added}", "", warning)


def remove_line(text: str, file: PurePath, wanted: str, why: str = "") -> Replacement:
    lines, wanted = _lines(text), wanted.strip("\n")
    fits = _passages(text, wanted) if "\n" in wanted else _lines_with(lines, wanted)
    if len(fits) > 1 and file.suffix.lower() in delimited.SUFFIXES:
        fits = rows_with_cell(text, fits, wanted) or fits
    if len(fits) > 1 and file.suffix.lower() != ".json" and _means_several(wanted, why):
        return _without_all(text, fits, wanted)
    found = _only(fits, wanted, "remove_line")
    start, end = found.span()
    if file.suffix.lower() == ".json" and _CLOSING.match(text, end):
        comma = len(text[:start].rstrip()) - 1
        if text[comma : comma + 1] == "," and not found[0].rstrip().endswith(","):
            return replacing(text, comma, end, "")
    if end < len(text):
        end += 1
    elif start:
        start -= 1
    note = f"It removes: {_shown(found[0].strip())}"
    return replacing(text, start, end, "", note, _loss_warning(found[0], wanted))


def _means_several(wanted: str, why: str) -> bool:
    """`all the prints`, or a plural after the text: `the cancelled bookings`."""
    plural = rf"(?i)\b{re.escape(wanted.strip())}\W* [^\W\d]{{2,}}[^\Wsui]s\b(?!\.\w)"
    return bool(re.search(r"(?i)\b(?:all|every|both)\b", why) or re.search(plural, why))


def _without_all(text: str, lines: list[Line], wanted: str) -> Replacement:
    kept = "".join(text[line.end() + 1 : after.start()] for line, after in pairwise(lines))
    warning = f"{len(lines)} lines hold {_shown(wanted)}, and all are removed."
    end = min(len(text), lines[-1].end() + 1)
    return replacing(text, lines[0].start(), end, kept, warning=warning)


def _lines(text: str) -> list[Line]:
    return list(FILLED_LINE.finditer(text))


def _passages(text: str, wanted: str) -> list[Line]:
    lines = (rf"[ \t]*+{re.escape(line.strip())}[ \t]*+" for line in wanted.split("\n"))
    return list(re.finditer("(?m)^" + "\n".join(lines) + "$", text))


def _lines_with(lines: list[Line], wanted: str) -> list[Line]:
    """The lines that pass the strictest test that any passes. None goes by likeness."""
    bare, words, head = _bare(wanted), set(words_of(wanted)), _head(wanted)
    stripped, folded = wanted.strip(), bare.casefold()
    whole = rf"(?<![\w-]){re.escape(bare)}(?![\w-])"
    tests: list[Callable[[str], object]] = [
        lambda line: line.strip() == stripped,
        lambda line: _bare(line).casefold() == folded,
        re.compile(whole).search,
        re.compile(whole, re.IGNORECASE).search,
        lambda line: words and words <= set(words_of(line)),
        # A model fills in what it has not read: `flask==1.0`, `console.log('x')`, `Bob,2020`.
        lambda line: head and _head(line) == head,
    ]
    for test in tests if bare else ():
        if found := [line for line in lines if test(line[0])]:
            return found
    return []


def _head(line: str) -> list[str]:
    return words_of(re.split(r"[=:,;(<>~]", _bare(line))[0])


def _bare(line: str) -> str:
    return _MARKER.sub("", line, count=1).strip().strip("\"'")


def _only(found: list[Line], wanted: str, tool: str) -> Line:
    if len(found) != 1:
        count = f"{len(found)} lines hold" if found else "No line holds"
        raise Unclear(f"{count} {_shown(wanted)}.", wanted, tool)
    return found[0]


def _loss_warning(line: str, wanted: str) -> str:
    has_numbers = set(_NUMBER.findall(wanted)) <= set(_NUMBER.findall(line))
    if not (has_numbers and set(words_of(wanted)) <= set(words_of(line))):
        return f"The model asked to remove {_shown(wanted)}, which is not quite this line."
    items = re.split(r",\s+|\.\s+(?=[A-Z])", line)
    if len(items) > 2 and wanted.strip() in line and len(wanted) * 3 < len(line):
        return f"The whole line goes, and not only {_shown(wanted)}."
    return ""


def _neighbour(lines: list[Line], where: str, is_json: bool) -> tuple[Line, bool]:
    """The line to stand beside, and whether to stand before it."""
    side = _SIDE.fullmatch(where)
    anchor, direction = (side[2], side[1].lower()) if side else (where, "")
    is_before = direction in ("before", "above")
    if number := re.fullmatch(r"(?i)(?:line )?([1-9]\d{0,8})", anchor):
        offset = _offset_of_line(lines[0].string, int(number[1]))
        numbered = next((line for line in lines if line.start() >= offset), None)
        if numbered and not _lines_with(lines, anchor):
            return numbered, is_before or not side or numbered.start() > offset
    is_named = anchor.casefold() in (_bare(line[0]).casefold() for line in lines)
    if side and not is_named and not is_json and (edge := _EDGE.fullmatch(anchor)):
        return lines[0 if edge[1].lower() == "first" else -1], is_before
    # `after endpoint` and `before start_date` name lines, though they begin like places.
    if side and (words := words_of(anchor)):
        is_named = is_named or any(_head(line[0])[: len(words)] == words for line in lines)
    if not is_named and _START.fullmatch(anchor):
        return lines[min(1, len(lines) - 1)] if is_json else lines[0], True
    last = lines[max(0, len(lines) - 2)] if is_json else lines[-1]
    if not is_named and _END.fullmatch(anchor):
        return last, False
    found = _lines_with(lines, anchor)
    if not found and not side:  # Such as `fin`, or the list's own name.
        return last, False
    headings = [line for line in found if _HEADING.fullmatch(line[0])]
    line = _only(headings or found, anchor, "add_line")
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
    others = [line[0] for line in lines if _bare(line[0]) != _bare(added)]
    # The user's own words come last, and count most. The new line's words name no place.
    for said in reversed(re.sub(f"(?i){re.escape(_bare(added))}", "", why).split("\n")):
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
    pairs = zip(lines, [*lines[1:], ""], strict=False)
    return [a.strip() for a, b in pairs if _HEADING.fullmatch(a) and not _HEADING.fullmatch(b)]


def _section_named(lines: list[str], said: str, name: str) -> str:
    """`at the end of the toiletries`. Words of the file's own name mean the whole file."""
    words = set(words_of(said)) - set(words_of(name))
    named = [heading for heading in _sections(lines) if set() < set(words_of(heading)) <= words]
    return named[0] if len(named) == 1 else ""


def _chance_section(lines: list[Line], added: str, why: str) -> str:
    sections = _sections([line[0] for line in lines])
    if len(sections) < 2 or _HEADING.match(added) or _OF_FILE.search(why):
        return ""
    return f"No section was named, so it goes under the last one: {_shown(sections[-1])}"


def _line_named(lines: list[str], words: str) -> str:
    said = set(words_of(words))
    whole = [line for line in lines if set() < set(words_of(line)) <= said]
    if len(whole) == 1:
        return whole[0]
    index = line_described(whole or lines, words)
    return "" if index is None else (whole or lines)[index]


def _with_same_label(lines: list[Line], added: str) -> Line | None:
    """The one line that starts as `added` does, such as with `Saturday:` or `port =`."""
    if "\n" in added or not (label := _LABEL.match(_bare(added))):
        return None
    twins = [line for line in lines if _bare(line[0]).startswith(label[0])]
    return twins[0] if len(twins) == 1 else None


def _as_member(added: str) -> str:
    """`private: true` gets the quotes that JSON needs."""
    if not (pair := re.fullmatch(r"\s*([\w$@.-]+) *[:=] +(\S.*?),?", added)):
        return added
    is_literal = re.fullmatch(r'true|false|null|-?\d+(?:\.\d+)?|["\[{].*', pair[2])
    return f'"{pair[1]}": {pair[2] if is_literal else json.dumps(pair[2], ensure_ascii=False)}'


def _is_placed(lines: list[Line], where: str) -> bool:
    is_named = _SIDE.fullmatch(where) or _START.fullmatch(where) or _lines_with(lines, where)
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


def _require_new(lines: list[Line], added: str, neighbour: Line, *, is_placed: bool) -> None:
    """A repeated call must not add it twice. A line that is given a place may stand elsewhere."""
    wanted = [_bare(line).rstrip(",").casefold() for line in added.split("\n") if line.strip()]
    known = [_bare(line[0]).rstrip(",").casefold() for line in lines]
    if is_placed:
        at = lines.index(neighbour)
        known = known[max(0, at - len(wanted)) : at + len(wanted) + 1]
    if "\n".join(["", *wanted, ""]) in "\n".join(["", *known, ""]):
        raise AlreadySo(f"The file already has the line {_shown(added)}.")


def _model(lines: list[Line], neighbour: Line, is_before: bool) -> str:
    """Under a line that opens a block or a list, a new line looks like the next one."""
    following = lines[lines.index(neighbour) + 1 :]
    opens_block = neighbour[0].rstrip().endswith((":", "{", "["))
    return following[0][0] if opens_block and following and not is_before else neighbour[0]


def _like(neighbour: str, added: str, is_before: bool) -> str:
    """With the neighbour's indent and list marker, unless it has its own."""
    theirs, ours = (_opening(line) for line in (neighbour, added))
    indent = theirs[: len(theirs) - len(theirs.lstrip())]
    if added.startswith("#") or ours != ours.lstrip():
        return added
    if ours or not theirs.strip():
        return "\n".join(indent + line if line else line for line in added.split("\n"))
    marker = re.sub(r"\[[xX]\]", "[ ]", theirs)
    if not is_before:
        marker = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), marker)
    return "\n".join(marker + line for line in added.split("\n"))


def _opening(line: str) -> str:
    found = _MARKER.match(line)
    return found[0] if found else ""


def _shown(text: str) -> str:
    return shortened(one_line(text), 100)
