"""Names and queries in the form in which they are compared."""

import os
import unicodedata

from sfiles.base.patterns import LOOK_ALIKES
from sfiles.base.regex import lazy_regex

# Latin, Greek and Cyrillic accents, then Hebrew and Arabic vowel points.
_MARKS = lazy_regex("[\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u064b-\u065f\u0670]")
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
    | {sign: alike[0] for alike in LOOK_ALIKES for sign in alike[1:]}
)
_GAPS = b"_-,'&()[]\t\n\r"
# In a query, a gap whose two sides must stand together.
BOND = "\x01"
# The slash after a folder's name becomes an end mark, so that folders rank as files do.
ASCII_KEY = bytes.maketrans(_GAPS + b"/", b" " * len(_GAPS) + b"\0").lower()


def fold(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare.translate(_PLAIN))


def text_key(folded: str) -> bytes:
    """With spaces for whatever parts words. Dots stay, so that `cart.py` is one needle."""
    return folded.replace("/", " ").encode("utf-8", "surrogatepass").translate(ASCII_KEY)


def name_key(name: bytes) -> bytes:
    return text_key(fold(os.fsdecode(name)))
