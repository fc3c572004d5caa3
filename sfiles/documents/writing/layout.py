"""Which letter of which paragraph each letter of a document's shown text is.

The reader adds numbers, bars and marks, and puts notes last. Rather than repeat its rules, this has
it read a copy in which each paragraph begins and ends with a mark of its own.
"""

import re
import unicodedata
from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from sfiles.documents.writing.paragraphs import Editor, Paragraph

# What the reader writes for something that is not text, and around text that has a look.
OBJECT_MARK = r"\[(?:picture(?:: [^\]\n]*)?|\^\w+|comment \d+)\]"
_MARK = re.compile(rf"{OBJECT_MARK}| <[^\s<>]+>|\$[^$\n]+\$|~~|[\^_]\(")
# Private-use characters, which no reader gives a meaning: sixteen digits, and two signs.
_DIGITS = "".join(map(chr, range(0xF7A00, 0xF7A10)))
_OPENS, _CLOSES = "\U000f7a10", "\U000f7a11"
_WRITTEN = str.maketrans("0123456789abcdef", _DIGITS)
_PARAGRAPH_MARK = re.compile(f"([{_DIGITS}]+[{_OPENS}{_CLOSES}])")


class Letter(NamedTuple):
    paragraph: Paragraph
    at: int


@dataclass(frozen=True)
class Line:
    """`prefix` is the reader's own: a heading's signs, a bullet, an automatic number."""

    start: int
    text: str
    paragraphs: list[Paragraph]
    prefix: str

    @property
    def is_row(self) -> bool:
        return bool(self.paragraphs and self.paragraphs[0].row)


class Layout:
    def __init__(self, shown: str, editor: Editor, read: Callable[[bytes], str]) -> None:
        self.shown = shown
        self._spans = _spans(shown, editor, read)
        self._aligned = cache(self._align)
        texts = shown.split("\n")
        self._starts = [0, *accumulate(len(text) + 1 for text in texts[:-1])]
        held: list[list[Paragraph]] = [[] for _ in texts]
        for paragraph, (start, end) in self._spans.items():
            for number in range(self.line_at(start), self.line_at(end) + 1):
                held[number].append(paragraph)
        self.lines = [
            Line(start, text, paragraphs, self._prefix(start, paragraphs))
            for start, text, paragraphs in zip(self._starts, texts, held, strict=True)
        ]

    def line_at(self, offset: int) -> int:
        return bisect(self._starts, offset) - 1

    def letters(self, line: Line) -> list[Letter | None]:
        """One for each of the line's characters; None for what the reader added."""
        found = {
            offset: Letter(paragraph, at)
            for paragraph in line.paragraphs
            for offset, at in self._aligned(paragraph).items()
        }
        return [found.get(line.start + offset) for offset in range(len(line.text))]

    def _prefix(self, line_start: int, paragraphs: list[Paragraph]) -> str:
        if not paragraphs or paragraphs[0].row:
            return ""
        return self.shown[line_start : max(line_start, self._spans[paragraphs[0]][0])]

    def _align(self, paragraph: Paragraph) -> dict[int, int]:
        start, end = self._spans[paragraph]
        real, shown = paragraph.text, self.shown[start:end]
        lines = self.lines[self.line_at(start) : self.line_at(end) + 1]
        for inner_start, inner_end in (self._spans[p] for line in lines for p in line.paragraphs):
            if start < inner_start and inner_end <= end:  # a text box, shown inside its paragraph
                left, right = inner_start - start, inner_end - start
                shown = shown[:left] + "\0" * (right - left) + shown[right:]
        shown = _MARK.sub(lambda mark: mark[0] if mark[0] in real else "\0" * len(mark[0]), shown)
        return {
            start + block.a + step: block.b + step
            for block in Indel.opcodes(_folded(shown), _folded(real)).as_matching_blocks()
            for step in range(block.size)
        }


def _folded(text: str) -> list[str]:
    """A raised 6 is shown as ⁶, and in a table a line break as a space and a bar as ¦."""
    text = re.sub(r"\s", " ", text).replace("¦", "|")
    return [unicodedata.normalize("NFKC", letter) for letter in text]


def _spans(
    shown: str, editor: Editor, read: Callable[[bytes], str]
) -> dict[Paragraph, tuple[int, int]]:
    filled = [each for each in editor.paragraphs if each.text.strip()]
    names = {f"{number:x}".translate(_WRITTEN): each for number, each in enumerate(filled)}
    marks = {each: (name + _OPENS, name + _CLOSES) for name, each in names.items()}
    pieces = _PARAGRAPH_MARK.split(read(editor.marked(marks)))
    texts, found = pieces[::2], pieces[1::2]
    # The marks keep spaces that are otherwise trimmed, and move where a long line is broken.
    blocks = Levenshtein.opcodes("".join(texts), shown, score_hint=64).as_list()
    starts = [block[1] for block in blocks]
    offsets = {}
    for mark, offset in zip(found, accumulate(map(len, texts)), strict=False):
        _, source_start, _, start, end = blocks[bisect(starts, offset) - 1]
        offsets[mark] = min(end, start + offset - source_start)
    spans = {
        paragraph: (offsets[opens], offsets[closes])
        for paragraph, (opens, closes) in marks.items()
        if opens in offsets
        and closes in offsets
        and shown[offsets[opens] : offsets[closes]].strip()
    }
    return dict(sorted(spans.items(), key=lambda item: item[1]))
