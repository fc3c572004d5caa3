"""Text with its case and accents taken away, so that `Kohler` finds `Köhler`."""

import re
import unicodedata

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # with `+`, re cannot skip ahead
# Accents, and the vowel points of Hebrew and Arabic. In other scripts a mark makes another letter.
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0652]")
# Unicode gives these no plainer form. The last four are hints for breaking lines.
_BY_HAND = {"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"} | dict.fromkeys(
    "\xad\u200b\u2060\ufeff", ""
)


class _Plainer(dict[int, str]):
    """A table for str.translate that fills itself."""

    def __missing__(self, code: int) -> str:
        letter = chr(code).casefold()
        # Wide and narrow forms are only typography, but 10³ is not 103.
        if "\uff01" <= letter <= "\uffee":
            letter = unicodedata.normalize("NFKC", letter)
        if not unicodedata.category(letter[0]).startswith("S"):  # nor is ≠ an = with an accent
            letter = _ACCENT.sub("", unicodedata.normalize("NFD", letter))
        self[code] = plain = _BY_HAND.get(letter, unicodedata.normalize("NFC", letter))
        return plain


_PLAINER = _Plainer()


def folded_text(text: str) -> str:
    """Every line break stays, so that lines keep their numbers."""
    if text.isascii():
        return text.lower()
    # Most lines are ASCII even so, and those are many times quicker by themselves.
    lines = text.replace("\xad\n", "-\n").split("\n")
    return "\n".join([line.lower() if line.isascii() else _folded_line(line) for line in lines])


def _folded_line(line: str) -> str:
    line = unicodedata.normalize("NFC", line)
    return _BEYOND_ASCII.sub(lambda run: run[0].translate(_PLAINER), line).lower()
