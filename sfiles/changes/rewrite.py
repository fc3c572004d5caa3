"""The text that takes a passage's place: what the model left as it was keeps the file's form."""

import re

from sfiles.base.encoding import split_lines
from sfiles.base.regex import lazy_regex
from sfiles.changes.diff import opcodes
from sfiles.changes.passages import Place

_TOKEN = lazy_regex(r"(?:\w[\u0300-\u036f\u3099\u309a]*)+|.", re.DOTALL)
_LINE_END = lazy_regex(r"\r\n|\r|\n")


def rewritten(text: str, place: Place) -> str:
    passage = text[place.start : place.end]
    real, old, new = _LINE_END.split(passage), place.old.split("\n"), place.new.split("\n")
    # The last line has no end inside the passage: if lines follow it, they take the next one's.
    ends = [*_LINE_END.findall(passage), _line_end_near(text, place.end) if len(new) > 1 else ""]
    lines: list[tuple[str, str]] = []
    for same, old_from, old_to, new_from, new_to in opcodes(old, new):
        written = real[old_from:old_to]
        if not same:
            written = _merged(written, old[old_from:old_to], new[new_from:new_to])
        last = max(old_from, old_to - 1)
        lines += [
            (line, ends[min(old_from + index, last, len(ends) - 1)])
            for index, line in enumerate(written)
        ]
    return "".join(line + end for line, end in lines[:-1]) + lines[-1][0]


def _merged(real: list[str], old: list[str], new: list[str]) -> list[str]:
    """Within changed lines, unchanged words keep the file's quotes, dashes and accents."""
    spelled, true = (
        _TOKEN.findall("\n".join(line.rstrip(" \t") for line in side)) for side in (old, real)
    )
    if spelled == true or len(spelled) != len(true) or not new:
        return new
    wanted = _TOKEN.findall("\n".join(new))
    return "".join(
        "".join(true[old_from:old_to] if same else wanted[new_from:new_to])
        for same, old_from, old_to, new_from, new_to in opcodes(spelled, wanted)
    ).split("\n")


def _line_end_near(text: str, offset: int) -> str:
    if following := _LINE_END.search(text, offset):
        return following[0]
    last_break = max(text.rfind("\n"), text.rfind("\r"))
    line = "".join(split_lines(text[max(0, last_break - 1) : last_break + 1])[-1:])
    return line[len(line.rstrip("\r\n")) :] or "\n"
