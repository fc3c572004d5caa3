"""The text printed on a page, as phrases with their places."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import pypdfium2
import pypdfium2.raw as pdfium
from pypdf import PageObject

from sfiles.forms.geometry import Box, around, upright
from sfiles.forms.objects import entry, items, numbers, text_of
from sfiles.forms.widgets import Kind, Widget, rotation_of

_BLANK = re.compile(r"_+|[.…·]{3,}|…+|-{4,}|[\ue000-\uf8ff\ufffd\ufffe□☐❑❏❒▢◻○◯►▶]+")
_ITEM_NUMBER = re.compile(r"\d+\.([a-z]\.)?|•")
_UNSPACED = re.compile("[\u3000-\u9fff\uff00-\uffef]{2}|.[,.;:)]")
_PRESENTATION_FORM = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]")


@dataclass(eq=False)
class Phrase:
    text: str
    box: Box
    size: float

    @property
    def has_words(self) -> bool:
        """False for a line number such as `3b`, a slash or a currency sign."""
        return bool(re.search(r"[^\W\d_]{2}|[\u3040-\ud7af]", self.text)) or (
            len(self.text) > 3 and not self.text.isascii()
        )


@dataclass
class Print:
    phrases: list[Phrase]
    sideways: str
    # A right-to-left page is mirrored, so that "left" means "earlier" in every later step.
    mirrored: bool
    blanks: list[Box]  # lines of underscores or dots

    def place(self, widget: Widget) -> Box:
        """A field that lies on a printed blank belongs to that blank's line of text."""
        box = widget.box
        under = [
            blank
            for blank in self.blanks
            if blank.shared_width(box) > box.width / 2 and box.y < blank.bottom < box.bottom + 7
        ]
        if under and box.height < 30 and widget.kind is not Kind.BOX:
            line = min(under, key=lambda blank: abs(blank.bottom - box.bottom))
            box = Box(max(box.left, line.left), line.top, min(box.right, line.right), line.bottom)
        return box.mirrored() if self.mirrored else box


def read_print(page: pypdfium2.PdfPage, widgets: list[Widget]) -> Print:
    glyphs, sideways = _glyphs(page)
    boxes = [widget.box for widget in widgets if widget.kind is Kind.BOX]
    pieces = list(_words(glyphs))
    blanks = [piece.box for piece in pieces if not piece.text]
    words = [piece for piece in pieces if piece.text and not _is_printed_box(piece, boxes)]
    mirrored = sum(_direction(word.text) * len(word.text) for word in words) < 0
    fields = [widget.box for widget in widgets]
    phrases = [
        _phrase(run, mirrored) for line in _lines(words) for run in _unbroken_runs(line, fields)
    ]
    return Print(phrases, " ".join(sideways.split()), mirrored, blanks)


def typed_on(page: PageObject, printed: Print) -> Iterator[Phrase]:
    """Labels that were added to the page as comments."""
    for note in items(entry(page, "/Annots")):
        corners, text = numbers(entry(note, "/Rect")), text_of(entry(note, "/Contents"))
        if entry(note, "/Subtype") == "/FreeText" and len(corners) == 4 and text.strip():
            box = upright(rotation_of(page), *corners)
            yield Phrase(" ".join(text.split()), box.mirrored() if printed.mirrored else box, 10)


def _is_printed_box(word: Phrase, boxes: list[Box]) -> bool:
    """A lone sign under a checkbox is the printed box, often a letter of a symbol font."""
    return (
        len(word.text) == 1
        and not word.text.isdigit()
        and any(box.holds(word.box) for box in boxes)
    )


def _glyphs(page: pypdfium2.PdfPage) -> tuple[list[Phrase | None], str]:
    """The upright characters in the file's order, with None for a space; then all the others."""
    textpage, rotation = page.get_textpage(), page.get_rotation()
    paper = upright(rotation, *page.get_bbox())
    handle, rect, matrix = textpage.raw, pdfium.FS_RECTF(), pdfium.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    glyphs: list[Phrase | None] = []
    sideways = ""
    for index in range(textpage.count_chars()):
        code = pdfium.FPDFText_GetUnicode(handle, index)
        letter = "-" if code == 2 else chr(min(code, 0x10FFFF))  # 2 is a hyphen at a line's end
        if letter.isspace() or unicodedata.category(letter) == "Cc":
            glyphs.append(None)
            sideways += " "
            continue
        pdfium.FPDFText_GetMatrix(handle, index, matrix)
        if 10 < (math.degrees(math.atan2(matrix.b, matrix.a)) - rotation) % 360 < 350:
            sideways += letter
            continue
        pdfium.FPDFText_GetLooseCharBox(handle, index, rect)
        pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
        loose = upright(rotation, rect.left, rect.bottom, rect.right, rect.top)
        baseline = upright(rotation, x.value, y.value, x.value, y.value).top
        # Fonts lie about their height more often than about their size, but do both.
        size = pdfium.FPDFText_GetFontSize(handle, index) * math.hypot(matrix.c, matrix.d)
        if not loose.height / 3 < size < loose.height * 2:
            size = loose.height
        if size > 1 and paper.holds(loose):
            box = Box(loose.left, baseline - 0.75 * size, loose.right, baseline + 0.15 * size)
            glyphs.append(Phrase(letter, box, size))
    return glyphs, _readable(sideways)


def _words(glyphs: list[Phrase | None]) -> Iterator[Phrase]:
    """A blank comes as a word without text."""
    word: list[Phrase] = []
    for glyph in [*glyphs, None]:
        if word and not (glyph and _touch(word[-1], glyph)):
            yield from _split_at_blanks(word)
            word = []
        if glyph:
            word.append(glyph)


def _split_at_blanks(word: list[Phrase]) -> Iterator[Phrase]:
    text = "".join(glyph.text for glyph in word)
    if word[0].box.x > word[-1].box.x and _direction(text) >= 0:  # printed from its end
        word, text = word[::-1], text[::-1]
    for piece in re.finditer(r"\S+| +", _BLANK.sub(lambda blank: " " * len(blank[0]), text)):
        glyphs = word[piece.start() : piece.end()]
        if piece[0] not in (".", "·"):  # a leader of spaced dots
            box, size = around(glyph.box for glyph in glyphs), max(glyph.size for glyph in glyphs)
            yield Phrase(_readable(piece[0].strip()), box, size)


def _touch(first: Phrase, second: Phrase) -> bool:
    return first.box.level_with(second.box) and first.box.shared_width(second.box) > -first.size / 3


def _readable(text: str) -> str:
    """Joins surrogate pairs, and spells out ligatures and Arabic's joined shapes."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)


def _lines(words: list[Phrase]) -> Iterator[list[Phrase]]:
    line: list[Phrase] = []
    for word in sorted(words, key=lambda word: word.box.y):
        if line and word.box.y - line[-1].box.y > 0.15 * word.size:
            yield line
            line = []
        line.append(word)
    if line:
        yield line


def _unbroken_runs(line: list[Phrase], fields: list[Box]) -> Iterator[list[Phrase]]:
    """A wide gap or a field ends a phrase."""
    first, *rest = sorted(line, key=lambda word: word.box.left)
    fields = [field for field in fields if field.level_with(first.box)]
    run = [first]
    for word in rest:
        last = run[-1]
        if word.text == last.text and last.box.holds(word.box):
            continue  # printed twice, to look bold
        wide = word.box.left - last.box.right > (
            2.2 if len(run) == 1 and _ITEM_NUMBER.fullmatch(last.text) else 0.9
        ) * max(word.size, last.size)
        if wide or any(last.box.right - 2 < field.x < word.box.left + 2 for field in fields):
            yield run
            run = []
        run.append(word)
    yield run


def _phrase(run: list[Phrase], mirrored: bool) -> Phrase:
    box = around(word.box for word in run)
    against = 1 if mirrored else -1
    ordered: list[Phrase] = []
    for turned, words in groupby(
        reversed(run) if mirrored else run, lambda word: _direction(word.text) == against
    ):
        ordered += list(words)[:: -1 if turned else 1]
    text = ordered[0].text
    for word in ordered[1:]:
        text += word.text if _UNSPACED.match(text[-1] + word.text) else f" {word.text}"
    return Phrase(text, box.mirrored() if mirrored else box, max(word.size for word in run))


def _direction(text: str) -> int:
    """1 for left to right, -1 for right to left, 0 for digits and signs."""
    classes = set(map(unicodedata.bidirectional, text))
    return -1 if classes & {"R", "AL"} else int("L" in classes)
