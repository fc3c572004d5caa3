"""Bytes to text without loss: a byte that is not valid in the encoding becomes a surrogate."""

import codecs
import re
from dataclasses import dataclass

from sfiles.base.refusal import Refusal

# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
]
_BINARY_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"%PDF-", b"PK\x03\x04")
_CONTROL_BYTES = re.compile(rb"[\x01-\x06\x0e-\x19\x1c-\x1e]")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class NotText(Refusal):
    pass


@dataclass(frozen=True)
class Encoding:
    name: str
    mark: bytes = b""
    guessed: bool = False

    @property
    def errors(self) -> str:
        wide = self.name.startswith(("utf-16", "utf-32"))
        return "surrogatepass" if wide else "surrogateescape"

    def encode(self, text: str) -> bytes:
        return text.encode(self.name, self.errors)

    def decode(self, data: bytes) -> str:
        try:
            return data.decode(self.name, self.errors)
        except UnicodeDecodeError:  # such as UTF-16 that is cut off in the middle of a unit
            return data.decode(self.name, "replace")


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: Encoding


def decode(data: bytes) -> Decoded:
    encoding = detect(data)
    return Decoded(encoding.decode(data[len(encoding.mark) :]), encoding)


def detect(data: bytes) -> Encoding:
    """The encoding of a file, or of a sample from its start. Raises NotText."""
    for mark, name in _MARKS:
        if data.startswith(mark):
            return Encoding(name, mark)
    start = data[:8192]
    if b"\0" in start and (wide := _unmarked_utf16(start)):
        return wide
    controls = len(_CONTROL_BYTES.findall(start))
    if b"\0" in start or start.startswith(_BINARY_STARTS) or controls > 2 + len(start) / 10:
        raise NotText("it is not a text file")
    if data.isascii() or _is_mostly_utf8(data):
        return Encoding("utf-8")
    from sfiles.base.legacy import guess_legacy

    name = guess_legacy(data)
    return Encoding(name, guessed=True)


def split_lines(text: str) -> list[str]:
    """Lines with their ends. str.splitlines would also break at form feed and U+2028."""
    return _LINE.findall(text)


def _is_mostly_utf8(data: bytes) -> bool:
    """Legacy text seldom forms valid sequences, so a few stray bytes do not outvote them."""
    text = codecs.getincrementaldecoder("utf-8")("ignore").decode(data)
    stray = len(data) - len(text.encode("utf-8"))
    valid = len(text) - len(text.encode("ascii", "ignore"))
    return valid >= max(1, stray) and (stray == 1 or valid >= 2 * stray or _is_cut(data))


def _is_cut(data: bytes) -> bool:
    """Whether the only fault is a last character that the sample cut in two."""
    try:
        codecs.getincrementaldecoder("utf-8")().decode(data)
    except UnicodeDecodeError:
        return False
    return True


def _unmarked_utf16(start: bytes) -> Encoding | None:
    even, odd = start[0::2], start[1::2]
    for name, low, high in (("utf-16-le", even, odd), ("utf-16-be", odd, even)):
        mostly_ascii = len(high) > 3 and high.count(0) > len(high) * 0.7
        if mostly_ascii and b"\0" not in low and len(_CONTROL_BYTES.findall(low)) < len(low) / 20:
            return Encoding(name, guessed=True)
    return None
