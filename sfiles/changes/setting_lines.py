"""Finds the named values in a text, whatever its format: TOML, INI, YAML, JSON, code or a list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

FILLED_LINE = re.compile(r"(?m)^[^\S\n]*+\S.*")
_LONGEST_LINE = 2000
_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_OPENING = (
    r"\s*+(?:(?:[-*+•]|\d+[.)])\s+)?(?:\*\*)?"
    r"(?:(?:export|const|let|var|val|static|final|public|private|set|ENV|ARG)\s+)*+"
)
_KEY = rf"(?P<key>{_QUOTED}|[$@-]{{0,2}}\w(?:[^=:：({{<>~,;|\t]|(?<= )\([^()]*\)){{0,80}}?)"
_TYPE = r"(?::\s*[\w\[\]<>.| ]+?(?=\s=\s))?"
_SIGN = r"(?:\*\*)?\s*(?P<sign>[=:：](?!//)[=>]?|[<>~?]=)(?:\*\*)?\s*+"
_ASSIGNMENT = re.compile(rf"{_OPENING}{_KEY}{_TYPE}{_SIGN}(?P<rest>.*)")
# A label and what belongs to it, with no sign between them: `Port 22`, `Tea - 3.50`, `Ann, 555`.
_LABELLED = re.compile(
    rf"{_OPENING}(?:\|\s*|#define\s+)?{_KEY}"
    r"(?P<sign>\s*[,|\t]\s*|\s+[-–—]\s+|\s+(?=[$€£]?\d)|(?<=\w)\s+(?=\S+$))(?P<rest>\S.*)"
)
_INSIDE_BRACKETS = re.compile(
    rf"(?<=[{{(,;\s])(?P<key>{_QUOTED}|[\w-]++)\s*(?P<sign>:|=(?!=))\s*"
    rf"(?P<value>{_QUOTED}|\[[^\[\]]*\]|[^\s,;(){{}}\[\]<>\"']++(?![(]))"
)
_ELEMENT = re.compile(r"<(?P<key>[\w:.-]++)[^<>]*(?P<sign>>)(?P<value>[^<>]*)</(?P=key)>")
_HEADING = re.compile(r"\s*\[+([^\[\]=,]+)\]+\s*(?:[#;].*)?|#+\s+(.+)")
_VALUE = re.compile(rf"(?:{_QUOTED})(?=\s*(?:[,;#]|//|$))|.*?(?=[,;|]?\s*$|[,;]?\s+(?:#|//|;) )")
_COMMENT = re.compile(r"\s*(?:#(?!define)|//|;|/\*)")


@dataclass(frozen=True)
class Setting:
    """`start` and `end` are those of its value, with any quotes."""

    key: str
    above: tuple[str, ...]  # the section, and the keys that it is nested in
    start: int
    end: int
    is_assigned: bool  # by a sign, and not only by standing after a label

    @property
    def name(self) -> str:
        return ".".join([*self.above, self.key])


def settings_in(text: str, *, has_headings: bool = False) -> Iterator[Setting]:
    """`text` has only `\\n` for line ends. With `has_headings`, `#` starts a section."""
    section: tuple[str, ...] = ()
    nesting: list[tuple[int, str]] = []
    for found in FILLED_LINE.finditer(text):
        line, offset = found[0], found.start()
        is_comment = bool(_COMMENT.match(line))
        if len(line) > _LONGEST_LINE or (is_comment and not has_headings):
            continue
        if heading := _HEADING.fullmatch(line):
            section, nesting = ((heading[1] or heading[2]).strip(),), []
            continue
        indent = len(line) - len(line.lstrip())
        nesting = [(depth, key) for depth, key in nesting if depth < indent]
        above = (*section, *(key for _, key in nesting))
        if opened := re.fullmatch(r"\W*(\w[\w .-]*?)\W*[:{\[]\s*", line):
            nesting.append((indent, opened[1]))
        else:
            yield from _on_line(line, offset, above)


def _on_line(line: str, offset: int, above: tuple[str, ...]) -> Iterator[Setting]:
    whole = _ASSIGNMENT.fullmatch(line)
    inner = list(_ELEMENT.finditer(line))
    if bracket := re.match(rf"(?:{_QUOTED}|[^{{(<\"'])*+[{{(<]", line):
        inner += _INSIDE_BRACKETS.finditer(line, bracket.end())
    if not whole and not inner:
        whole = _LABELLED.fullmatch(line)
    if whole and (value := _VALUE.match(line, whole.start("rest"))):
        key, is_assigned = _unquoted(whole["key"]), whole.re is _ASSIGNMENT
        yield Setting(key, above, offset + value.start(), offset + value.end(), is_assigned)
        above = (*above, key)
    for found in inner:
        start, end = found.span("value")
        yield Setting(_unquoted(found["key"]), above, offset + start, offset + end, True)


def _unquoted(key: str) -> str:
    return key.strip("\"'* ")
