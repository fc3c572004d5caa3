"""Numbered lines from text of any size, in bounded memory."""

import io
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import BinaryIO, NamedTuple, TextIO

from sfiles.base.display import visible
from sfiles.base.encoding import Encoding
from sfiles.base.folding import folded_text
from sfiles.base.patterns import LOOK_ALIKES, UNSPACED

LONGEST_NEEDLE = 1000
_BLOCK = 1 << 20
# JSON and many languages may spell `ö` as `\u00f6`.
_ESCAPE = re.compile(r"\\u(?!00[0-7])([0-9a-fA-F]{4})")
_UNSPACED = re.compile(f"[{UNSPACED}]+")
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


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)


def matching(
    block: Block, needle: str, match_case: bool = False, *, any_gaps: bool = False
) -> Iterator[Line]:
    """The lines that hold `needle`, or a part of it if it spans several.

    Look-alikes count, and so does a word that a hyphen splits at a line's end. `any_gaps` is for
    a document, which breaks its lines anywhere.
    """
    groups = set(look_alikes(needle).values())
    may_be_escaped = not needle.isascii() or not re.search(r"\\|u[0-9a-fA-F]{4}", needle)
    is_exact = match_case or not folded_text(needle)  # such as a soft hyphen alone

    def fold(text: str) -> str:
        if may_be_escaped:
            text = unescaped(text)
        if not text.isascii():
            for group in groups:
                for other in group[1:]:  # many times quicker than str.translate
                    text = text.replace(other, group[0])
        return unicodedata.normalize("NFC", text) if is_exact else folded_text(text)

    haystack = fold(block.text)
    pattern = _pattern(fold(needle), any_gaps, "-\n" in haystack)
    found = pattern.search(haystack)
    lines = block.lines() if found else []
    row, counted_to = 0, 0
    while found:
        row += haystack.count("\n", counted_to, found.start())
        counted_to = found.start()
        text, at = lines[row], found.start() - haystack.rfind("\n", 0, found.start()) - 1
        may_have_moved = not text.isascii() or "\\" in text  # ß became ss, say
        if may_have_moved and len(fold(text[:at])) != at:
            at = bisect_left(range(len(text)), at, key=lambda end: len(fold(text[:end])))
        yield block.line(row, text, at)
        for more in range(row + 1, row + 1 + found[0].count("\n", 0, -1)):
            yield block.line(more, lines[more])
        line_end = haystack.find("\n", found.end() - 1)
        found = pattern.search(haystack, line_end + 1) if line_end >= 0 else None


@lru_cache(maxsize=16)
def _pattern(needle: str, any_gaps: bool, has_split_words: bool) -> re.Pattern[str]:
    """No piece of it can match in two ways, so it cannot take long."""
    if any_gaps:
        needle = " ".join(needle.split()) or needle
    pieces = [re.escape(needle[0])]
    for before, letter in pairwise(needle):
        if has_split_words and letter.isalnum() and before == "-":
            pieces.append(r"(?:\n *)?")
        elif has_split_words and letter.isalpha() and before.isalpha():
            pieces.append(r"(?:-\n *)?")
        if any_gaps and _UNSPACED.fullmatch(before + letter):
            pieces.append(r"\s*")
        pieces.append(r"\s+" if any_gaps and letter == " " != before else re.escape(letter))
    return re.compile("".join(pieces))
