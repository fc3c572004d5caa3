"""Text as positioned glyphs, and lines that fit a width. Lengths are in thousandths of an em."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from typing import Any, NamedTuple

from fontTools.unicodedata import script

from sfiles.forms.direction import drawing_order, levels
from sfiles.forms.fonts import EM, REGULAR, Font, Fonts

HAS_HARFBUZZ = find_spec("uharfbuzz") is not None  # it has no wheel for Windows on ARM
_SHARED_SCRIPTS = ("Zyyy", "Zinh")
# A word with its trailing spaces; or one Chinese or Japanese letter with its punctuation.
_UNBREAKABLE = re.compile(r"[\u3040-\u9fff][、。，）」！？]* *|[^ \u3040-\u9fff]+ *| +")


class Glyph(NamedTuple):
    font: Font
    id: int
    advance: int
    text: str  # what copying it from the page gives
    x: int
    y: int


def width(glyphs: list[Glyph]) -> int:
    return sum(glyph.advance for glyph in glyphs)


def clusters(text: str) -> list[str]:
    """Each letter with the marks that sit on it."""
    found: list[str] = []
    for letter in text:
        if found and unicodedata.category(letter) in ("Mn", "Mc", "Me", "Cf"):
            found[-1] += letter
        else:
            found.append(letter)
    return found


class Shaper:
    def __init__(self, fonts: Fonts) -> None:
        self.fonts = fonts
        self._opened = cache(_for_harfbuzz)
        self._width = cache(lambda text: width(self.shape(text, False)))

    def shape(self, line: str, right_to_left: bool) -> list[Glyph]:
        """The glyphs of one line, from left to right."""
        keys = zip(levels(line, right_to_left), _scripts(line), strict=True)
        runs = [
            (level, piece)
            for (level, _), run in groupby(zip(keys, line, strict=True), lambda pair: pair[0])
            for piece in self._by_font("".join(letter for _, letter in run))
        ]
        return [
            glyph
            for level, (font, text) in drawing_order(runs)
            for glyph in self._shape_run(font, text, level % 2 == 1)
        ]

    def wrap(self, paragraph: str, room: float) -> list[str]:
        lines, used = [""], 0
        for word in _UNBREAKABLE.findall(paragraph):
            for piece in clusters(word) if self._width(word.rstrip()) > room else [word]:
                if lines[-1] and used + self._width(piece.rstrip()) > room:
                    lines.append("")
                    used = 0
                lines[-1] += piece
                used += self._width(piece)
        return [line.rstrip() for line in lines]

    def _by_font(self, text: str) -> Iterator[tuple[Font, str]]:
        """One font for the whole run if there is one, so that its letters join."""
        if font := self.fonts.covering(text):
            yield font, text
            return
        pieces = (
            piece
            for cluster in clusters(text)
            for piece in ([cluster] if self.fonts.covering(cluster) else cluster)
        )
        for font, run in groupby(pieces, self.fonts.covering):
            if font:
                yield font, "".join(run)

    def _shape_run(self, font: Font, text: str, backwards: bool) -> Iterator[Glyph]:
        if not HAS_HARFBUZZ:
            for letter in filter(font.glyph_of, text):
                glyph = font.glyph_of(letter)
                yield Glyph(font, glyph, font.advance(glyph), letter, 0, 0)
            return
        import uharfbuzz as harfbuzz

        buffer = harfbuzz.Buffer()
        buffer.add_codepoints([ord(letter) for letter in text])
        buffer.direction = "rtl" if backwards else "ltr"
        buffer.language = self.fonts.language
        buffer.guess_segment_properties()
        # Without optional ligatures, "fi" stays two letters for whoever searches the page.
        harfbuzz.shape(self._opened(font), buffer, {"liga": False})
        starts = sorted({info.cluster for info in buffer.glyph_infos})
        ends = dict(zip(starts, [*starts[1:], len(text)], strict=True))
        shaped = zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
        for start, group in groupby(shaped, lambda pair: pair[0].cluster):
            cluster, letters = list(group), text[start : ends[start]]
            letters = letters[::-1] if backwards else letters
            for at, (info, place) in enumerate(cluster):
                own = letters[at:] if at == len(cluster) - 1 else letters[at : at + 1]
                yield Glyph(
                    font, info.codepoint, place.x_advance, own, place.x_offset, place.y_offset
                )


def undrawable(text: str) -> bool:
    """Without HarfBuzz, letters that join, combine or run from the right would be drawn wrongly."""
    return not HAS_HARFBUZZ and any(
        unicodedata.category(letter).startswith("M")
        or unicodedata.bidirectional(letter) in ("R", "AL")
        for letter in text
    )


def _for_harfbuzz(font: Font) -> Any:
    import uharfbuzz as harfbuzz

    face = harfbuzz.Face(harfbuzz.Blob.from_file_path(str(font.path)), font.index)
    opened = harfbuzz.Font(face)
    opened.scale = (EM, EM)
    opened.set_variations({"wght": REGULAR})
    return opened


def _scripts(text: str) -> Iterator[str]:
    """Spaces, digits and marks belong to the script before them."""
    current = ""
    for letter in text:
        if (own := script(letter)) not in _SHARED_SCRIPTS:
            current = own
        yield current
