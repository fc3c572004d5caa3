"""Adds a line once, looking like its neighbours."""

import json
import re
from pathlib import PurePath

from sfiles.changes.lines.finding import (
    Line,
    bare_text,
    filled_lines,
    opening_of,
    shown,
)
from sfiles.changes.lines.placing import spot_for
from sfiles.changes.replacement import AlreadySo, Replacement, replacing
from sfiles.changes.rows import as_row
from sfiles.documents import delimited

_LABEL = re.compile(r"[^\W\d][\w .-]{0,40}?(?:: | ?=)")
_UPDATES = re.compile(r"(?i)(?:to )?(?:update|change|set|correct)\b")


def add_line(text: str, file: PurePath, added: str, where: str = "", why: str = "") -> Replacement:
    """`where` is `start`, `end`, or `before` or `after` and some text of a line."""
    added, is_json = added.strip("\n"), file.suffix.lower() == ".json"
    if not text.strip():
        return Replacement(text, added + "\n")
    lines, warning = filled_lines(text), ""
    if file.suffix.lower() in delimited.SUFFIXES and "\n" not in added:
        added, warning = as_row(text, added)
    if is_json and text.lstrip().startswith("{"):
        added = _as_member(added)
    lines, neighbour, is_before, is_placed, doubt = spot_for(added, lines, file, where, why)
    _require_new(lines, added, neighbour, is_placed=is_placed)
    if twin := _with_same_label(lines, added):
        if _UPDATES.match(why):
            note = "Repaired: changed the line with that label, as its reason says."
            return replacing(text, *twin.span(), _like(twin[0], added, True), note)
        if not is_placed:
            warning = f"The file already has {shown(twin[0].strip())}, which stays."
    added = _like(_model(lines, neighbour, is_before), added, is_before)
    at = neighbour.start() if is_before else neighbour.end()
    if is_json:
        added = added.rstrip(", ")
        if is_before or neighbour[0].rstrip().endswith((",", "{", "[")):
            added += ","
        else:
            return replacing(text, at, at, f",\n{added}")
    added = f"{added}\n" if is_before else f"\n{added}"
    return replacing(text, at, at, added, warning=warning or doubt)


def _with_same_label(lines: list[Line], added: str) -> Line | None:
    """The one line that starts as `added` does, such as with `Saturday:` or `port =`."""
    if "\n" in added or not (label := _LABEL.match(bare_text(added))):
        return None
    twins = [line for line in lines if bare_text(line[0]).startswith(label[0])]
    return twins[0] if len(twins) == 1 else None


def _as_member(added: str) -> str:
    """`private: true` gets the quotes that JSON needs."""
    if not (pair := re.fullmatch(r"\s*([\w$@.-]+) *[:=] +(\S.*?),?", added)):
        return added
    is_literal = re.fullmatch(r'true|false|null|-?\d+(?:\.\d+)?|["\[{].*', pair[2])
    return f'"{pair[1]}": {pair[2] if is_literal else json.dumps(pair[2], ensure_ascii=False)}'


def _require_new(lines: list[Line], added: str, neighbour: Line, *, is_placed: bool) -> None:
    """A repeated call must not add it twice. A line that is given a place may stand elsewhere."""
    wanted = [bare_text(line).rstrip(",").casefold() for line in added.split("\n") if line.strip()]
    known = [bare_text(line[0]).rstrip(",").casefold() for line in lines]
    if is_placed:
        at = lines.index(neighbour)
        known = known[max(0, at - len(wanted)) : at + len(wanted) + 1]
    if "\n".join(["", *wanted, ""]) in "\n".join(["", *known, ""]):
        raise AlreadySo(f"The file already has the line {shown(added)}.")


def _model(lines: list[Line], neighbour: Line, is_before: bool) -> str:
    """Under a line that opens a block or a list, a new line looks like the next one."""
    following = lines[lines.index(neighbour) + 1 :]
    opens_block = neighbour[0].rstrip().endswith((":", "{", "["))
    return following[0][0] if opens_block and following and not is_before else neighbour[0]


def _like(neighbour: str, added: str, is_before: bool) -> str:
    """With the neighbour's indent and list marker, unless it has its own."""
    theirs, ours = (opening_of(line) for line in (neighbour, added))
    indent = theirs[: len(theirs) - len(theirs.lstrip())]
    if added.startswith("#") or ours != ours.lstrip():
        return added
    if ours or not theirs.strip():
        return "\n".join(indent + line if line else line for line in added.split("\n"))
    marker = re.sub(r"\[[xX]\]", "[ ]", theirs)
    if not is_before:
        marker = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), marker)
    return "\n".join(marker + line for line in added.split("\n"))
