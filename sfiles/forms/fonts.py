"""Finds a font for each piece of text: the bundled one, or else one of the system's."""

import io
import logging
import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from fontTools.pens.recordingPen import DecomposingRecordingPen, RecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTCollection, TTFont

EM = 1000  # every font is scaled to this, the unit of PDF's glyph widths
REGULAR = 400
BUNDLED = Path(__file__).parent / "font" / "DejaVuSans.ttf"

_USUAL = re.compile(
    "notosans|nirmala|msyh|yugoth|malgun|segoeui|leelaw|hiragino|applesdgothic|kohinoor|sangam"
)
_STYLED = re.compile("italic|oblique|condensed|mono|serif")
# Chinese, Japanese and Korean share characters but not their shapes.
_FOR_LANGUAGE = {
    "ja": "cjk|yugoth|meiryo|角",
    "ko": "cjk|malgun|applesdgothic",
    "zh": "cjk|msyh|gb",
}

logging.getLogger("fontTools").setLevel(logging.ERROR)  # it remarks on many sound fonts


@dataclass(eq=False)
class Font:
    """One face in a file. `off_regular` is how far its weight lies from regular."""

    path: Path
    index: int = 0
    off_regular: int = 0

    def draws(self, letter: str) -> bool:
        if unicodedata.category(letter) in ("Cc", "Cs"):
            return False
        try:
            glyph = self.glyph_of(letter)
            outline = RecordingPen()
            if glyph:
                self.draw(glyph, outline)
        except Exception:  # damaged, or it holds pictures in place of outlines
            return False
        return bool(outline.value)

    def glyph_of(self, letter: str) -> int:
        return self._glyphs.get(ord(letter), 0)

    def get_glyph_name(self, glyph: int) -> str:
        return str(self._whole.getGlyphName(glyph))

    def advance(self, glyph: int) -> int:
        return round(float(self._outlines[self.get_glyph_name(glyph)].width) * self._scale)

    def draw(self, glyph: int, pen: Any) -> None:
        outline = DecomposingRecordingPen(self._outlines)
        self._outlines[self.get_glyph_name(glyph)].draw(outline)
        outline.replay(TransformPen(pen, (self._scale, 0, 0, self._scale, 0, 0)))

    @cached_property
    def _glyphs(self) -> dict[int, int]:
        with TTFont(self.path, fontNumber=self.index, lazy=True) as face:
            # Made-up names spare it the parsing of every outline's real one.
            face.setGlyphOrder(list(map(str, range(face["maxp"].numGlyphs))))
            return {code: int(name) for code, name in (face.getBestCmap() or {}).items()}

    @cached_property
    def _whole(self) -> Any:
        return TTFont(io.BytesIO(self.path.read_bytes()), fontNumber=self.index, lazy=True)

    @cached_property
    def _outlines(self) -> Any:
        return self._whole.getGlyphSet(location={"wght": REGULAR})

    @cached_property
    def _scale(self) -> float:
        return EM / int(self._whole["head"].unitsPerEm)


class Fonts:
    def __init__(self, sample: str) -> None:
        """`sample` is text from the form and its answers, to tell the language of Han letters."""
        kana, hangul = re.search("[ぁ-ヺ]", sample), re.search("[가-힣]", sample)
        self.language = "ja" if kana else "ko" if hangul else "zh"
        self._used = [Font(BUNDLED)]
        self._chosen: dict[frozenset[str], Font | None] = {}

    def covering(self, text: str) -> Font | None:
        letters = frozenset(filter(_needs_glyph, text))
        if letters not in self._chosen:
            fits = (font for font in self._candidates() if all(map(font.draws, letters)))
            font = self._chosen[letters] = next(fits, None)
            if font and font not in self._used:
                self._used.append(font)
        return self._chosen[letters]

    def missing(self, text: str) -> list[str]:
        return [c for c in dict.fromkeys(text) if c != "\n" and self.covering(c) is None]

    def _candidates(self) -> Iterator[Font]:
        yield from self._used
        yield from self._installed

    @cached_property
    def _installed(self) -> list[Font]:
        def rank(font: Font) -> tuple[object, ...]:
            name = font.path.stem.lower().replace(" ", "")
            is_styled = bool(_STYLED.search(name)) or font.off_regular > 100
            local, usual = re.search(_FOR_LANGUAGE[self.language], name), _USUAL.search(name)
            return is_styled, not local, not usual, font.off_regular, len(name), name

        found = (
            Path(parent, name)
            for folder in font_folders()
            for parent, _, names in os.walk(folder)
            for name in names
            if name.lower().endswith((".ttf", ".otf", ".ttc", ".otc"))
        )
        # Apple's LastResort has a placeholder for every character.
        paths = (path for path in found if "lastresort" not in path.stem.lower())
        return sorted(filter(None, map(_regular_face, paths)), key=rank)


def font_folders() -> list[Path]:
    home = Path.home()
    if sys.platform == "win32":
        local = Path(os.environ.get("LOCALAPPDATA") or home / "AppData/Local")
        windows = Path(os.environ.get("WINDIR") or "C:/Windows")
        return [windows / "Fonts", local / "Microsoft/Windows/Fonts"]
    if sys.platform == "darwin":
        return [Path("/System/Library/Fonts"), Path("/Library/Fonts"), home / "Library/Fonts"]
    shared = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    own = os.environ.get("XDG_DATA_HOME") or home / ".local/share"
    return [*(Path(folder, "fonts") for folder in (*shared, own)), home / ".fonts"]


def _regular_face(path: Path) -> Font | None:
    """Of the faces in a file, the nearest to regular. Names do not tell: W0 is a hairline."""
    try:
        with path.open("rb") as file:
            is_collection = file.read(4) == b"ttcf"
            file.seek(0)
            faces = TTCollection(file, lazy=True) if is_collection else [TTFont(file, lazy=True)]
            found = [
                Font(
                    path, index, 0 if "fvar" in face else abs(face["OS/2"].usWeightClass - REGULAR)
                )
                for index, face in enumerate(faces)
                if face["OS/2"].fsType & 0xF != 2  # or its maker forbids embedding
            ]
    except Exception:  # fontTools raises many kinds on a damaged font
        return None
    return min(found, key=lambda font: font.off_regular, default=None)


def _needs_glyph(letter: str) -> bool:
    """Shaping deals with spaces, joiners and variation selectors by itself."""
    is_selector = "\ufe00" <= letter <= "\ufe0f" or "\U000e0100" <= letter <= "\U000e01ef"
    return not is_selector and unicodedata.category(letter) not in ("Cf", "Zs")
