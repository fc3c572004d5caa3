"""Makes steps in an RTF file, by replacing only the bytes of the text that changes."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from sfiles.base.refusal import Refusal
from sfiles.documents.writing import paragraphs as locks
from sfiles.documents.writing.paragraphs import (
    NOT_TEXT,
    Add,
    Paragraph,
    Piece,
    Remove,
    Replace,
    Step,
    Stretch,
    cannot_change,
    rewritten_pieces,
)
from sfiles.documents.writing.splicing import Splice, spliced

START = "{\\rtf"
_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\(?P<sign>[^'\\{}])"
    rb"|(?P<text>(?:\\'[0-9a-fA-F]{2}|\\[\\{}]|[^\\{}\r\n])+)|[{}]"
)
_BYTE = re.compile(rb"\\'(..)|\\?(.)", re.DOTALL)
_SIGNS = {
    "tab": "\t", "line": "\n", "emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘",
    "rquote": "’", "ldblquote": "“", "rdblquote": "”", "~": "\xa0", "_": "-",
}  # fmt: skip
_PARAGRAPH_ENDS = ("par", "\n", "\r", "cell", "nestcell", "sect")
_UNSHOWN = ("*", "fonttbl", "colortbl", "stylesheet", "info", "listtext", "pntext", "nonshppict")
_OBJECTS = {"pict": locks.PICTURE, "object": locks.PICTURE, "chftn": locks.NOTE}
_STORIES = re.compile(r"footnote|(header|footer)[lrf]?|shptxt")
_CODE_PAGES = {
    128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256,
    186: 1257, 204: 1251, 222: 874, 238: 1250,
}  # fmt: skip
_SWITCHES = {"struck": ("\\strike0", "\\strike"), "raised": ("\\nosupersub", "\\super")}
_SWITCHES["lowered"] = ("\\nosupersub", "\\sub")
# Control words that say nothing of how a paragraph or its text looks.
_NOT_LOOKS = ("rtf", "page", "pagebb", "row", "trowd", "sectd", "revised", "strike", "striked")


@dataclass
class _Group:
    """What braces save and restore. `controls` has the look, since the last reset."""

    paragraph: list[Paragraph]
    controls: tuple[str, ...] = ()
    is_shown: bool = True
    fallbacks: int = 1
    font: int = 0
    flags: frozenset[str] = frozenset()


@dataclass
class _Place:
    start: int
    end: int
    controls: tuple[str, ...] = field(default=())


def escaped(text: str) -> str:
    """In ASCII, whatever the file's code page. Each group sets its own count of fallbacks."""
    text = re.sub(r"[\\{}]", r"\\\g<0>", text).replace("\t", "\\tab ").replace("\n", "\\line ")
    return in_ascii(text)


def in_ascii(source: str) -> str:
    def coded(found: re.Match[str]) -> str:
        units = memoryview(found[0].encode("utf-16", "surrogatepass")[2:]).cast("h")
        return "{\\uc1" + "".join(f"\\u{unit}?" for unit in units) + "}"

    return re.sub(r"[^\x00-\x7f]+", coded, source)


def source_in_place_of(old: str, new: str) -> str:
    """RTF source as it can be written. It must open and close the groups that `old` does."""
    if _unmatched_braces(old) != _unmatched_braces(new):
        raise Refusal("That would leave the RTF's braces unmatched.", "Send plain text instead.")
    return in_ascii(new)


def _unmatched_braces(source: str) -> str:
    unmatched: list[str] = []
    for brace in re.findall(r"\\.|([{}])", source):
        if brace == "}" and unmatched[-1:] == ["{"]:
            unmatched.pop()
        elif brace:
            unmatched.append(brace)
    return "".join(unmatched)


def from_text(text: str) -> bytes:
    """A new file, from RTF source or from plain text."""
    if not text.lstrip().startswith(START):
        body = "".join(f"{escaped(line)}\\par\n" for line in text.splitlines())
        text = f"{START}1\\ansi\\deff0{{\\fonttbl{{\\f0 Calibri;}}}}\\pard\\f0\\fs22\n{body}}}"
    return source_in_place_of("", text.lstrip()).encode("ascii")


class RtfEditor:
    warnings = ()

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._places: dict[Piece, _Place] = {}
        self._ends: dict[Paragraph, _Place] = {}
        self._code_page = 1252
        self._font_pages: dict[int, int] = {}
        self._row: list[Paragraph | None] = []
        self._row_ends: dict[Paragraph | None, int] = {}
        self._stories: list[tuple[str, list[Paragraph]]] = []
        self._skipped = 0
        self._read(body := [Paragraph()])
        # Sections often repeat a header. Such twins are shown once, so they change together.
        self._twins = {paragraph: [paragraph] for paragraph in body}
        originals: dict[tuple[object, ...], list[Paragraph]] = {}
        for number, (kind, story) in enumerate(self._stories):
            key = (kind or number, *(each.text for each in story))
            for original, twin in zip(originals.setdefault(key, story), story, strict=True):
                self._twins.setdefault(original, []).append(twin)
        self.paragraphs = list(self._twins)
        self.last = next((each for each in reversed(body) if each.text.strip()), body[0])

    def marked(self, marks: dict[Paragraph, tuple[str, str]]) -> bytes:
        splices = []
        for original, (opens, closes) in marks.items():
            for paragraph in self._twins[original]:
                places = [self._places[p] for p in paragraph.pieces if p.text.strip(NOT_TEXT)]
                if places:
                    splices.append(Splice(places[0].start, places[0].start, escaped(opens)))
                    splices.append(Splice(places[-1].end, places[-1].end, escaped(closes)))
        return spliced(self._data, splices)

    def changed(self, steps: Sequence[Step]) -> bytes:
        splices: list[Splice] = []
        replacing: dict[Paragraph, list[Replace]] = defaultdict(list)
        for step in (s._replace(paragraph=t) for s in steps for t in self._twins[s.paragraph]):
            if isinstance(step, Replace):
                replacing[step.paragraph].append(step)
            elif isinstance(step, Remove):
                splices += self._removed(step.paragraph)
            elif isinstance(step, Add) and (step.is_after or not step.paragraph.row):
                splices.append(self._added(step))
            else:
                raise cannot_change("the rows of a table, which in RTF cannot be added or removed")
        for paragraph, replacements in replacing.items():
            for piece, stretches in rewritten_pieces(paragraph, replacements):
                splices.append(self._written(self._places[piece], stretches))
            end = self._ends[paragraph].start
            if last := [each for step in replacements if step.like is None for each in step.text]:
                splices.append(self._written(_Place(end, end), last))
        return spliced(self._data, splices)

    def _written(self, place: _Place, stretches: Sequence[Stretch]) -> Splice:
        text = _source_of(stretches)
        # A control word just before would swallow the text's first letters, or a space.
        if re.search(rb"\\[a-zA-Z]+-?\d*\Z", self._data[max(0, place.start - 48) : place.start]):
            text = f" {text}"
        return Splice(place.start, place.end, text)

    def _added(self, step: Add) -> Splice:
        shaped = [self._places[p] for p in step.like.pieces if p.text] if step.like else []
        usual = max(shaped, key=lambda place: place.end - place.start, default=_Place(0, 0))
        added = f"{{\\pard\\plain{''.join(usual.controls)} {_source_of(step.text)}\\par}}"
        end = self._ends[step.paragraph]
        if row := step.paragraph.row:
            at = self._row_ends.get(row[-1], end.end)
            return Splice(at, at, added)
        if not step.is_after:
            start = self._places[step.paragraph.pieces[0]].start
            return Splice(start, start, added)
        return Splice(end.end, end.end, added if end.end > end.start else f"\\par {added}")

    def _removed(self, paragraph: Paragraph) -> Iterator[Splice]:
        for piece in paragraph.pieces:
            if piece.lock:
                raise cannot_change(piece.lock)
            yield self._written(self._places[piece], ())
        yield self._written(self._ends[paragraph], ())

    def _read(self, body: list[Paragraph]) -> None:
        groups, position = [_Group(body)], 0
        while token := _TOKEN.search(self._data, position):
            position, group = token.end(), groups[-1]
            word = (token["word"] or token["sign"] or b"").decode("latin-1")
            if token[0] == b"{":
                groups.append(replace(group))
            elif token[0] == b"}" and len(groups) > 1:
                self._skipped = 0
                groups.pop()
                if len(groups) == 1 or group.paragraph is not groups[-1].paragraph:
                    self._ends[group.paragraph[-1]] = _Place(token.start(), token.start())
            elif word == "bin":
                position += max(0, int(token["number"] or 0))
            elif token["text"]:
                self._read_text(token, group)
            elif word:
                self._read_control(word, int(token["number"] or 1), token, group)

    def _read_text(self, token: re.Match[bytes], group: _Group) -> None:
        units = list(_BYTE.finditer(self._data, *token.span()))
        skipped, units = units[: self._skipped], units[self._skipped :]
        self._skipped -= len(skipped)
        if skipped and group.is_shown:  # they stand in for the \u before, and go with it
            self._places[group.paragraph[-1].pieces[-1]].end = skipped[-1].end()
        if units and group.is_shown:
            raw = b"".join(
                bytes.fromhex(unit[1].decode()) if unit[1] else unit[2] for unit in units
            )
            page = self._font_pages.get(group.font, self._code_page)
            self._note(codecs.decode(raw, f"cp{page}", "replace"), units[0].start(), token, group)

    def _read_control(self, word: str, number: int, token: re.Match[bytes], group: _Group) -> None:
        if word == "f":
            group.font = number
        elif word == "fcharset" and number in _CODE_PAGES:
            self._font_pages[group.font] = _CODE_PAGES[number]
        elif word == "ansicpg" and number in (1252, *_CODE_PAGES.values()):
            self._code_page = number
        elif word == "uc":
            group.fallbacks = number
        if story := _STORIES.fullmatch(word):
            group.paragraph, group.is_shown = [Paragraph()], True
            self._stories.append((story[1], group.paragraph))
        elif not group.is_shown:
            return
        elif word in _UNSHOWN or word in _OBJECTS:
            if word in _OBJECTS:
                group.paragraph[-1].pieces.append(piece := Piece(NOT_TEXT, _OBJECTS[word]))
                self._places[piece] = _Place(*token.span())
            group.is_shown = word == "chftn"
        elif word == "u":
            self._note(chr(number % 0x10000), token.start(), token, group)
            self._skipped = group.fallbacks
        elif word in _SIGNS:
            self._note(_SIGNS[word], token.start(), token, group)
        elif word in _PARAGRAPH_ENDS:
            self._end_paragraph(word, token, group)
        else:
            self._follow_look(word, number, token, group)

    def _follow_look(self, word: str, number: int, token: re.Match[bytes], group: _Group) -> None:
        if word == "plain":
            group.flags &= {"fldrslt", "intbl"}
        elif word == "pard":
            group.controls, group.flags = (), group.flags - {"intbl"}
        elif word == "row":
            self._row_ends |= dict.fromkeys(self._row, token.end())
            self._row = []
        elif word in ("fldrslt", "deleted", "revised", "v", "intbl"):
            group.flags = group.flags | {word} if number else group.flags - {word}
        elif token["word"] and word not in _NOT_LOOKS and len(group.controls) < 100:
            group.controls += (token[0].decode("ascii").rstrip(),)

    def _end_paragraph(self, word: str, token: re.Match[bytes], group: _Group) -> None:
        paragraph = group.paragraph[-1]
        self._ends[paragraph] = _Place(*token.span())
        if word == "cell" or "intbl" in group.flags:
            paragraph.row = self._row
        if word == "cell":
            self._row.append(paragraph)
        group.paragraph.append(Paragraph())

    def _note(self, text: str, start: int, token: re.Match[bytes], group: _Group) -> None:
        lock = locks.FIELD if "fldrslt" in group.flags else ""
        if group.flags & {"deleted", "revised"}:
            lock = locks.TRACKED
        if group.flags & {"deleted", "v"}:
            text, lock = NOT_TEXT, lock or "hidden text"
        pieces = group.paragraph[-1].pieces
        if pieces and "\udc00" <= text <= "\udfff" and "\ud800" <= pieces[-1].text <= "\udbff":
            pair = (pieces[-1].text + text).encode("utf-16", "surrogatepass")
            pieces[-1].text, self._places[pieces[-1]].end = pair.decode("utf-16"), token.end()
            return
        pieces.append(Piece(text, lock))
        self._places[pieces[-1]] = _Place(start, token.end(), group.controls)


def _source_of(stretches: Sequence[Stretch]) -> str:
    source = ""
    for text, looks in stretches:
        switches = "".join(
            _SWITCHES[look][1] if is_on else _SWITCHES[look][0] for look, is_on in looks
        )
        source += f"{{{switches} {escaped(text)}}}" if switches else escaped(text)
    return source
