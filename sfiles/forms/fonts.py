"""Finds a font for each piece of text: the bundled one, or else one of the system's."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import uharfbuzz as harfbuzz
from fontTools.pens.recordingPen import RecordingPen

EM = 1000  # every font is scaled to this, the unit of PDF's glyph widths
BUNDLED = Path(__file__).parent / "font" / "DejaVuSans.ttf"

_USUAL = re.compile(
    "notosans|nirmala|msyh|yugoth|malgun|segoeui|leelaw|hiragino|applesdgothic|kohinoor|sangam"
)
_STYLED = re.compile("bold|black|heavy|light|thin|italic|oblique|condensed|mono|serif|bd$")
# Chinese, Japanese and Korean share characters but not their shapes.
_FOR_LANGUAGE = {
    "ja": "cjk|yugoth|meiryo|角",
    "ko": "cjk|malgun|applesdgothic",
    "zh": "cjk|msyh|gb",
}


class Fonts:
    def __init__(self, sample: str) -> None:
        """`sample` is text from the form and its answers, to tell the language of Han letters."""
        kana, hangul = re.search("[ぁ-ヺ]", sample), re.search("[가-힣]", sample)
        self.language = "ja" if kana else "ko" if hangul else "zh"
        self._opened: dict[Path, harfbuzz.Font | None] = {}
        self._used: list[harfbuzz.Font] = []
        self._chosen: dict[frozenset[str], harfbuzz.Font | None] = {}

    def covering(self, text: str) -> harfbuzz.Font | None:
        letters = frozenset(filter(_needs_glyph, text))
        if letters not in self._chosen:
            fits = (font for font in self._candidates() if all(_draws(font, c) for c in letters))
            font = self._chosen[letters] = next(fits, None)
            if font and font not in self._used:
                self._used.append(font)
        return self._chosen[letters]

    def missing(self, text: str) -> list[str]:
        return [c for c in dict.fromkeys(text) if c != "\n" and self.covering(c) is None]

    def _candidates(self) -> Iterator[harfbuzz.Font]:
        yield from filter(None, [self._open(BUNDLED)])
        yield from self._used
        yield from filter(None, map(self._open, self._system_files))

    def _open(self, path: Path) -> harfbuzz.Font | None:
        if path not in self._opened:
            self._opened[path] = _load(path)
        return self._opened[path]

    @cached_property
    def _system_files(self) -> list[Path]:
        def rank(path: Path) -> tuple[object, ...]:
            name = path.stem.lower().replace(" ", "")
            styled, usual = _STYLED.search(name), _USUAL.search(name)
            local = re.search(_FOR_LANGUAGE[self.language], name)
            return bool(styled), not local, not usual, len(name), name

        found = (
            Path(parent, name)
            for folder in font_folders()
            for parent, _, names in os.walk(folder)
            for name in names
            if name.lower().endswith((".ttf", ".otf", ".ttc", ".otc"))
        )
        # Apple's LastResort has a placeholder for every character.
        return sorted((path for path in found if "lastresort" not in path.stem.lower()), key=rank)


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


def _load(path: Path) -> harfbuzz.Font | None:
    try:
        face = harfbuzz.Face(harfbuzz.Blob.from_file_path(str(path)))
    except (harfbuzz.HarfBuzzError, OSError, UnicodeError):
        return None
    licence = int.from_bytes(face.reference_table("OS/2").data[8:10])
    if licence & 0xF == 2:  # its maker forbids embedding
        return None
    font = harfbuzz.Font(face)
    font.scale = (EM, EM)
    return font


def _needs_glyph(letter: str) -> bool:
    """Shaping deals with spaces, joiners and variation selectors by itself."""
    is_selector = "\ufe00" <= letter <= "\ufe0f" or "\U000e0100" <= letter <= "\U000e01ef"
    return not is_selector and unicodedata.category(letter) not in ("Cf", "Zs")


def _draws(font: harfbuzz.Font, letter: str) -> bool:
    glyph = unicodedata.category(letter) not in ("Cc", "Cs") and font.get_nominal_glyph(ord(letter))
    if not glyph:
        return False
    # Colour emoji fonts map a character to a picture, which has no outline.
    outline = RecordingPen()
    font.draw_glyph_with_pen(glyph, outline)
    return bool(outline.value)
