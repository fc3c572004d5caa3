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

from sfiles.forms.geometry import Box, around, upright
from sfiles.forms.widgets import Kind, Widget

_BLANK = re.compile(r"_+|[.…·]{3,}|…+|-{4,}|[\ue000-\uf8ff\ufffd\ufffe□☐❑❏❒▢◻○◯►▶]+")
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


def read_print(page: pypdfium2.PdfPage, widgets: list[Widget]) -> Print:
    glyphs, sideways = _glyphs(page)
    boxes = [widget.box for widget in widgets if widget.kind is Kind.BOX]
    words = [
        word
        for word in _words(glyphs)
        # A lone sign under a checkbox is the printed box, often a letter of a symbol font.
        if not (len(word.text) == 1 and _is_printed_box(word, boxes))
    ]
    mirrored = sum(_direction(word.text) * len(word.text) for word in words) < 0
    fields = [widget.box for widget in widgets]
    phrases = [
        _phrase(run, mirrored) for line in _lines(words) for run in _unbroken_runs(line, fields)
    ]
    return Print(phrases, " ".join(sideways.split()), mirrored)


def _is_printed_box(word: Phrase, boxes: list[Box]) -> bool:
    return not word.text.isdigit() and any(box.holds(word.box) for box in boxes)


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
    word: list[Phrase] = []
    for glyph in [*glyphs, None]:
        if word and not (glyph and _touch(word[-1], glyph)):
            blanked = _BLANK.sub(lambda blank: " " * len(blank[0]), "".join(g.text for g in word))
            for piece in re.finditer(r"\S+", blanked):
                kept = word[piece.start() : piece.end()]
                size = max(glyph.size for glyph in kept)
                if piece[0] not in ".·":  # a leader of spaced dots
                    yield Phrase(_readable(piece[0]), around(glyph.box for glyph in kept), size)
            word = []
        if glyph:
            word.append(glyph)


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
        wide = word.box.left - last.box.right > 0.9 * max(word.size, last.size)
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
        ordered += reversed(list(words)) if turned else words
    text = ordered[0].text
    for last, word in zip(ordered, ordered[1:], strict=False):
        text += " " * (last.box.shared_width(word.box) < -0.08 * word.size) + word.text
    return Phrase(text, box.mirrored() if mirrored else box, max(word.size for word in run))


def _direction(text: str) -> int:
    """1 for left to right, -1 for right to left, 0 for digits and signs."""
    classes = set(map(unicodedata.bidirectional, text))
    return -1 if classes & {"R", "AL"} else int("L" in classes)
