"""Rich Text. anydoc reads it, once what it would miss or misread has been spelled out."""

import re
from dataclasses import dataclass, field, replace

from sfiles.documents import marks
from sfiles.documents.anydoc_text import lines_of, parsed
from sfiles.documents.document import Document, File
from sfiles.documents.marks import Look
from sfiles.documents.symbols import is_symbol_font

_TOKEN = re.compile(
    r"(?P<word>\\(?!u-?\d)(?P<name>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?)"
    r"|(?P<text>(?:[^\\{}]+|\\u-?\d+ ?|\\'..|\\[\\{}~_-])+)|\\.|.",
    re.DOTALL,
)
_LETTER = re.compile(r"\\u(-?\d+) ?(?:\\'..|[^\\])?|\\'(..)|\\?([^\r\n])")
_FONT = re.compile(r"\\f(\d+)(?:\\\w+ ?|\{[^{}]*\})* ?([^\\{};]+)")
_MARGINS = {"annotation": "comments"} | {
    margin + pages: margin for margin in ("header", "footer") for pages in ("", "l", "r", "f")
}
# Groups whose text is not the document's, and must reach anydoc as it is.
_NOT_TEXT = {"fonttbl", "stylesheet", "listtable", "info", "pict", "objdata", "fldinst", "listtext"}
_UNSET = "25"


@dataclass
class _Group:
    """What holds between a pair of braces. `out` is where its tokens go."""

    out: list[str]
    look: Look = field(default_factory=Look)
    is_deleted: bool = False
    is_text: bool = True


def read(file: File) -> Document:
    # Latin-1 carries each byte through unchanged; anydoc decodes them.
    source = _Speller(file.data.decode("latin-1")).spelled_out()
    return marks.document_of(lines_of(parsed(file.name, source.encode("latin-1"), "rtf")))


class _Speller:
    def __init__(self, source: str) -> None:
        self._source = source
        table = source[source.find("\\fonttbl") :].partition("}}")[0]
        self._fonts = {number: name.strip() for number, name in _FONT.findall(table)}
        self._body: list[str] = []
        self._groups = [_Group(self._body)]
        self._margins: dict[str, list[list[str]]] = {"header": [], "footer": [], "comments": []}

    def spelled_out(self) -> str:
        at = 0
        while token := _TOKEN.match(self._source, at):
            at, group = token.end(), self._groups[-1]
            if token["name"] == "bin":
                at += max(0, int(token["number"] or 0))
            elif token["word"]:
                self._word(token)
            elif token["text"]:
                group.out.append(_marked(token[0], group))
            elif token[0] == "{":
                self._groups.append(replace(group))
                group.out.append("{")
            elif token[0] != "}":
                group.out.append(token[0])
            elif len(self._groups) > 2:
                self._groups.pop()
                self._groups[-1].out.append("}")
            else:
                break
        return "".join(self._body) + self._after_the_body() + "}"

    def _after_the_body(self) -> str:
        text = ""
        for margin, entries in self._margins.items():
            text += r"\par\pard\plain " + _escaped(marks.place(margin))
            for entry in dict.fromkeys(map("".join, entries)):
                text += r"\par\pard\plain{" + entry + "}"
        return text + r"\par"

    def _word(self, token: re.Match[str]) -> None:
        name, group = token["name"], self._groups[-1]
        is_on = token["number"] != "0"
        if name in _MARGINS:
            self._start_margin(name, group)
            return
        group.out.append(token[0])
        if name in _NOT_TEXT:
            group.is_text = False
        elif name in ("plain", "footnote"):
            group.look, group.is_deleted = Look(), False
        elif name in ("super", "sub", "nosupersub"):
            group.look = group.look._replace(raised=name == "super", lowered=name == "sub")
        elif name in ("up", "dn"):
            is_far = int(token["number"] or 6) > 3  # half points
            raised, lowered = is_far and name == "up", is_far and name == "dn"
            if is_far:
                group.look = group.look._replace(raised=raised, lowered=lowered)
        elif name == "v":
            group.look = group.look._replace(hidden=is_on)
        elif name == "f":
            group.look = group.look._replace(font=self._fonts.get(token["number"], ""))
        elif name == "deleted":
            group.is_deleted = is_on
        elif name == "tab" and group.is_text:
            group.out[-1] = _escaped(marks.TAB)
        elif name == "field":
            group.out.insert(-1, self._tick_box(token.end()))

    def _start_margin(self, name: str, group: _Group) -> None:
        """The group is left empty, and its content goes after the body."""
        entries = self._margins[_MARGINS[name]]
        if group.out[-1] == "\\*":
            group.out.pop()
        entry = []
        if name == "annotation":
            label = marks.comment(len(entries) + 1)
            group.out.append(_escaped(label.rstrip()))
            entry.append(_escaped(label))
        entries.append(entry)
        group.out, group.look = entry, Look()

    def _tick_box(self, at: int) -> str:
        instructions = self._source[at : at + 4000].partition("\\fldrslt")[0]
        if "FORMCHECKBOX" not in instructions:
            return ""
        states = dict(re.findall(r"\\ff(res|defres)(\d+)", instructions))
        state = states.get("res", _UNSET)
        if state == _UNSET and states:
            state = states.get("defres", "0")
        return _escaped(marks.UNKNOWN_BOX if state == _UNSET else marks.tick_box(state == "1"))


def _marked(text: str, group: _Group) -> str:
    look = group.look
    if not group.is_text or not text.strip("\r\n"):
        return text
    if group.is_deleted:
        return _escaped(marks.TRACKED)
    if look.hidden or is_symbol_font(look.font):
        return _escaped(marks.marked("".join(map(_letter, _LETTER.finditer(text))), look))
    if look.raised or look.lowered:
        start, end = marks.RAISED if look.raised else marks.LOWERED
        return _escaped(start) + text + _escaped(end)
    return text


def _letter(found: re.Match[str]) -> str:
    if found[1]:
        return chr(int(found[1]) % 0x10000)
    return chr(int(found[2], 16)) if found[2] else found[3]


def _escaped(text: str) -> str:
    """RTF counts in signed 16-bit numbers."""
    units = memoryview(text.encode("utf-16-le", "surrogatepass")).cast("h")
    return "{\\uc0" + "".join(f"\\u{unit} " for unit in units) + "}" if text else ""
