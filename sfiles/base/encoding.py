"""Bytes to text without loss: a byte that is not valid in the encoding becomes a surrogate."""

import codecs
import io
import re
from typing import BinaryIO, NamedTuple

from sfiles.base.refusal import Refusal
from sfiles.base.regex import lazy_regex

_OTHER_ALPHABETS = (
    *("cp1251", "koi8_r", "cp866"),  # Cyrillic
    *("cp1253", "iso8859_7", "cp1255", "cp1256"),  # Greek, Hebrew, Arabic
)
LEGACY_ENCODINGS = (
    *("cp1252", "mac_roman", "cp850"),  # Western
    *("cp1250", "iso8859_2", "cp1254"),  # Central European, Turkish
    *_OTHER_ALPHABETS,
    *("cp932", "euc_jp", "gb18030", "cp950", "cp949"),  # Japanese, Chinese, Korean
)
# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
]
_BINARY_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"%PDF-", b"PK\x03\x04")
_CONTROL_BYTES = bytes([*range(0x01, 0x07), *range(0x0E, 0x1A), *range(0x1C, 0x1F)])
_LINE = lazy_regex(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
# An accented letter inside a Latin word, or a curly quote or dash.
_SURELY_UTF8 = lazy_regex(rb"[a-zA-Z][\xc3-\xc5][\x80-\xbf](?![\xa0-\xc1])|\xe2\x80[\x90-\xa6]")
_STRETCH = 8192
_MOST_STRETCHES = 32
_FURTHEST = 256 * 10**6


class NotText(Refusal):
    pass


class Encoding(NamedTuple):
    name: str
    mark: bytes = b""
    guessed: bool = False

    @property
    def wide(self) -> bool:
        return self.name.startswith(("utf-16", "utf-32"))

    @property
    def errors(self) -> str:
        return "surrogatepass" if self.wide else "surrogateescape"

    def encode(self, text: str) -> bytes:
        return text.encode(self.name, self.errors)

    def decode(self, data: bytes) -> str:
        try:
            return data.decode(self.name, self.errors)
        except UnicodeDecodeError:  # such as UTF-16 that is cut off in the middle of a unit
            return data.decode(self.name, "replace")


class Decoded(NamedTuple):
    text: str
    encoding: Encoding


def decode(data: bytes) -> Decoded:
    encoding = detect(data)
    return Decoded(encoding.decode(data[len(encoding.mark) :]), encoding)


def detect(data: bytes) -> Encoding:
    """The encoding of a file, or of a sample from its start. Raises NotText."""
    return detect_file(io.BytesIO(data))


def detect_file(file: BinaryIO) -> Encoding:
    """As `detect` on the whole content, in bounded memory. Leaves the position anywhere."""
    file.seek(0)
    start = file.read(_STRETCH)
    for mark, name in _MARKS:
        if start.startswith(mark):
            return Encoding(name, mark)
    if b"\0" in start and (wide := _unmarked_utf16(start)):
        return wide
    controls = len(start) - len(start.translate(None, _CONTROL_BYTES))
    zeros = start.count(0)
    # An export or a crash can leave one zero byte among many lines of plain text.
    is_stray = zeros == 1 and not controls and start.count(b"\n") >= 3
    if (
        (zeros and not is_stray)
        or start.startswith(_BINARY_STARTS)
        or controls > 2 + len(start) / 10
    ):
        raise NotText("it is not a text file")
    sample = _beyond_ascii(start, file)
    if not sample or _is_mostly_utf8(sample):
        return Encoding("utf-8")
    return Encoding(guess_legacy(sample), guessed=True)


def guess_legacy(data: bytes) -> str:
    """The encoding of text that is not UTF-8."""
    import chardet

    # ASCII and repeats say nothing, and in source code or a table they drown the rest.
    words = dict.fromkeys(word for word in data.split() if not word.isascii())
    sample = b" ".join(words)
    # In another alphabet a whole word is beyond ASCII, not just a letter here and there.
    unlikely = () if re.search(rb"[\x80-\xff]{2}(?!\w)", sample) else _OTHER_ALPHABETS
    found = chardet.detect(
        sample,
        max_bytes=3000,
        include_encodings=[name for name in LEGACY_ENCODINGS if name not in unlikely],
        prefer_superset=True,
        compat_names=False,
    )
    # An accent or a currency sign alone fits many encodings, of which this is the commonest.
    is_telling = found["confidence"] > 0.03 or len({byte for byte in sample if byte > 127}) > 6
    return found["encoding"] if found["encoding"] and is_telling else "cp1252"


def split_lines(text: str) -> list[str]:
    """Lines with their ends. str.splitlines is far quicker, but breaks at more than those."""
    if any(letter in text for letter in "\v\f\x1c\x1d\x1e\x85\u2028\u2029"):
        return _LINE.findall(text)
    return text.splitlines(keepends=True)


def _beyond_ascii(stretch: bytes, file: BinaryIO) -> bytes:
    """The first stretches that say anything about the encoding, however deep they lie."""
    telling: list[bytes] = []
    for _ in range(_FURTHEST // _STRETCH):
        if not stretch or len(telling) == _MOST_STRETCHES:
            break
        if not stretch.isascii():
            telling.append(stretch)
        stretch = file.read(_STRETCH)
    return b"".join(telling)


def _is_mostly_utf8(data: bytes) -> bool:
    """Legacy text seldom forms valid sequences, so a few stray bytes do not outvote them."""
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    text = decoder.decode(data)
    cut_off, _ = decoder.getstate()
    stray = len(data) - len(cut_off) - len(text.encode("utf-8"))
    valid = len(text) - len(text.encode("ascii", "ignore"))
    if valid >= max(1, 2 * stray + len(cut_off)):
        return True
    return 4 * len(_SURELY_UTF8.findall(data)) >= stray + len(cut_off)


def _unmarked_utf16(start: bytes) -> Encoding | None:
    even, odd = start[0::2], start[1::2]
    for name, low, high in (("utf-16-le", even, odd), ("utf-16-be", odd, even)):
        mostly_ascii = len(high) > 3 and high.count(0) > len(high) * 0.7
        printable = len(low.translate(None, _CONTROL_BYTES + b"\0"))
        if mostly_ascii and printable > len(low) * 0.9:
            return Encoding(name, guessed=True)
    return None
