"""Numbered lines from text of any size, in bounded memory."""

import io
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple, TextIO

from sfiles.base.display import visible
from sfiles.base.encoding import Encoding
from sfiles.base.patterns import LOOK_ALIKES

LONGEST_NEEDLE = 1000
_BLOCK = 1 << 20
# JSON and many languages may spell `ö` as `\u00f6`.
_ESCAPE = re.compile(r"\\u(?!00[0-7])([0-9a-fA-F]{4})")
_CUT = "…[line cut]"


class Line(NamedTuple):
    """`text` starts `column` characters into a very long line. A match starts at `text[at]`."""

    number: int
    text: str
    at: int = 0
    column: int = 0

    def trimmed(self, length: int) -> "Line":
        """Only the part near the match, so that many very long lines can be held."""
        if len(self.text) <= length:
            return self
        start = max(0, self.at - length // 2)
        return Line(self.number, self.text[start:][:length], self.at - start, self.column + start)

    def shown(self, width: int) -> str:
        """The text, or else about `width` characters around the match, with the cuts marked."""
        fits = len(self.text) <= width and not self.column
        if fits and len(whole := visible(self.text)) <= width:
            return whole
        lead = width // 4
        before = visible(self.text[max(0, self.at - lead) : self.at])
        if self.column or self.at > lead or len(before) > lead:
            before = "…" + before[-lead:]
        return (before + visible(self.text[self.at : self.at + width]))[: width - len(_CUT)] + _CUT


class Block(NamedTuple):
    """Lines `number` to `last`. A very long line runs over several blocks, which overlap."""

    number: int
    last: int
    text: str
    column: int = 0

    def lines(self) -> list[str]:
        return self.text.split("\n")[: self.last - self.number + 1]

    def line(self, row: int, text: str, at: int = 0) -> Line:
        return Line(self.number + row, text, at, 0 if row else self.column)


def as_text(file: BinaryIO, encoding: Encoding) -> TextIO:
    """Reads from the start, with CRLF and a lone CR turned into LF."""
    file.seek(len(encoding.mark))
    errors = "replace" if encoding.wide else encoding.errors
    return io.TextIOWrapper(file, encoding.name, errors, newline=None)


def blocks(stream: TextIO) -> Iterator[Block]:
    number, column, overlap = 1, 0, ""
    while fresh := stream.read(_BLOCK):
        rest = stream.readline(_BLOCK)
        text = overlap + fresh + rest
        ends, closed = text.count("\n"), text.endswith("\n")
        yield Block(number, number + ends - closed, text, column)
        number += ends
        if closed or len(rest) < _BLOCK:
            column, overlap = 0, ""
        else:
            overlap = text[-2 * LONGEST_NEEDLE :]
            column = (0 if ends else column) + len(text) - text.rfind("\n") - 1 - len(overlap)


def blocks_of(text: str) -> Iterator[Block]:
    return blocks(io.StringIO(text, newline=None))


def every_line(block: Block) -> Iterator[Line]:
    return (block.line(row, text) for row, text in enumerate(block.lines()))


def look_alikes(needle: str) -> dict[str, str]:
    """The group of each sign in it that has one. With no word in it, the signs are the point."""
    groups = LOOK_ALIKES if any(map(str.isalnum, needle)) else ()
    return {sign: group for group in groups for sign in group if sign in needle}


def matching(block: Block, needle: str, match_case: bool = False) -> Iterator[Line]:
    """The lines that hold `needle`, or a part of it if it spans several. Look-alikes count."""

    groups = set(look_alikes(needle).values())
    may_be_escaped = not needle.isascii()

    def fold(text: str) -> str:
        if may_be_escaped:
            text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)
        if not text.isascii():
            for group in groups:
                for other in group[1:]:  # many times quicker than str.translate
                    text = text.replace(other, group[0])
        return unicodedata.normalize("NFC", text if match_case else text.casefold())

    haystack, needle = fold(block.text), fold(needle)
    found = haystack.find(needle)
    lines = block.lines() if found >= 0 else []
    row, counted_to, spanned = 0, 0, needle.count("\n", 0, -1)
    while found >= 0:
        row += haystack.count("\n", counted_to, found)
        counted_to = found
        text, at = lines[row], found - haystack.rfind("\n", 0, found) - 1
        if len(haystack) != len(block.text):  # folding moved things: ß became ss, say
            at = bisect_left(range(len(text)), at, key=lambda end: len(fold(text[:end])))
        yield block.line(row, text, at)
        yield from (block.line(row + more, lines[row + more]) for more in range(1, spanned + 1))
        line_end = haystack.find("\n", found + len(needle) - 1)
        found = haystack.find(needle, line_end + 1) if line_end >= 0 else -1
