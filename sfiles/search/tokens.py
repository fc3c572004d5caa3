"""Text as the words that the store indexes. A file and a search are cut up in the same way."""

import re

from sfiles.base.folding import folded_text
from sfiles.base.patterns import LOOK_ALIKES, UNSPACED
from sfiles.reading.lines import unescaped

# Stands for a run of letters too long to index, in which anything might be found.
OVERLONG = "0overlong0"
_LONGEST_WORD = 100
_HYPHEN = re.compile(r"-\s*")
_AFTER_HYPHEN = re.compile(r"-\s*(\w+)")
_HUMP = re.compile(r"[A-Z](?<=[a-z0-9][A-Z])[a-z]+")
_SIGNS = re.compile(r"[^\w\x00-\x7f]")
_UNSPACED = re.compile(f"[{UNSPACED}]+")
_SPACE_SIGNS = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_BLOT_WORDS = bytes(32 if byte == 32 else 120 for byte in range(256))


def tokens(text: str) -> list[str]:
    """Hyphens are dropped, so that it does not matter whether one at a line's end is real."""
    return _spaced(_HYPHEN.sub("", plain(text))).decode().split()


def indexed(text: str) -> str:
    """The tokens in order, and then the later halves of `third-party` and `darkMode`."""
    if (readable := unescaped(text)) != text:
        text = f"{text}\n{readable}"
    folded = plain(text)
    halves = dict.fromkeys([*_AFTER_HYPHEN.findall(folded), *map(str.lower, _HUMP.findall(text))])
    words = _spaced(f"{_HYPHEN.sub('', folded)} {' '.join(halves)}")
    if b"x" * _LONGEST_WORD in words.translate(_BLOT_WORDS):
        words = b" ".join(w if len(w) < _LONGEST_WORD else OVERLONG.encode() for w in words.split())
    return words.decode()


def plain(text: str) -> str:
    """Without case or accents, and with one kind of quote, dash and space."""
    text = folded_text(text)
    if not text.isascii():
        for group in LOOK_ALIKES:
            for other in group[1:]:
                text = text.replace(other, group[0])
    return text


def phrase(words: list[str]) -> str:
    """For FTS5. A token holds no quote, so nothing in it can be taken as syntax."""
    return f'"{" ".join(words)}"'


def _spaced(text: str) -> bytes:
    """In a script without spaces each letter is a token, and a word is sought as a phrase."""
    if not text.isascii():
        text = _UNSPACED.sub(lambda run: f" {' '.join(run[0])} ", _SIGNS.sub(" ", text))
    return text.encode().translate(_SPACE_SIGNS)
