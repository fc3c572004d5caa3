"""A document as paragraphs of text, and the steps that change them, whatever its format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple, Protocol

from sfiles.base.refusal import Refusal

Look = Literal["struck", "raised", "lowered"]
NOT_TEXT = "\ufffc"

BY_HAND = "Leave that part as it is, or ask the user to change it by hand."
FIELD = "a field, whose text the program fills in"
TRACKED = "a tracked change that has not been accepted or rejected"
PICTURE = "a picture or drawing"
NOTE = "the mark of a note or comment"
SYMBOL = "a symbol, tick box or equation"


class Stretch(NamedTuple):
    """New text, and the looks that it gains (True) or loses beside those of the text it follows."""

    text: str
    looks: tuple[tuple[Look, bool], ...] = ()


@dataclass(eq=False)
class Piece:
    """Text in one look. `lock` says what it is if it cannot be changed. Text that is added beside
    one that `stands_out`, such as a link, does not take its look."""

    text: str
    lock: str = ""
    stands_out: bool = False


@dataclass(eq=False)
class Paragraph:
    """In a table, `row` has the first paragraph under each column, or None where one is merged."""

    pieces: list[Piece] = field(default_factory=list)
    row: "list[Paragraph | None]" = field(default_factory=list, repr=False)

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def letters(self) -> list[Piece]:
        """For each letter, its piece."""
        return [piece for piece in self.pieces for _ in piece.text]


class Replace(NamedTuple):
    """The new text stands at the letter `like`, and takes its look. With None, it ends the
    paragraph, in the paragraph's usual look."""

    paragraph: Paragraph
    start: int
    end: int
    like: int | None
    text: Sequence[Stretch]


class Add(NamedTuple):
    """A paragraph. Beside a table's row, it stands outside the table."""

    paragraph: Paragraph
    is_after: bool
    like: Paragraph | None
    text: Sequence[Stretch]


class Remove(NamedTuple):
    paragraph: Paragraph


class AddRow(NamedTuple):
    paragraph: Paragraph
    is_after: bool
    cells: Sequence[Sequence[Stretch]]


class RemoveRow(NamedTuple):
    paragraph: Paragraph


Step = Replace | Add | Remove | AddRow | RemoveRow


class Editor(Protocol):
    """What a format offers, made from a file's bytes. `last` ends the body."""

    @property
    def paragraphs(self) -> Sequence[Paragraph]: ...
    @property
    def last(self) -> Paragraph: ...
    @property
    def warnings(self) -> Sequence[str]: ...

    def marked(self, marks: dict[Paragraph, tuple[str, str]]) -> bytes:
        """The file with these texts at the start and the end of these paragraphs."""

    def changed(self, steps: Sequence[Step]) -> bytes: ...


def cannot_change(what: str) -> Refusal:
    return Refusal(f"The change touches {what}.", BY_HAND)


def rewritten_pieces(
    paragraph: Paragraph, steps: Sequence[Replace]
) -> Iterator[tuple[Piece, list[Stretch]]]:
    """Each piece that the steps touch, with what it then holds."""
    letters = [[Stretch(letter)] for letter in paragraph.text]
    for step in steps:
        letters[step.start : step.end] = [[] for _ in range(step.start, step.end)]
    for step in steps:
        if step.like is not None:
            at = len(letters[step.like]) if step.like < step.start else 0
            letters[step.like][at:at] = step.text
    offset = 0
    for piece in paragraph.pieces:
        held = [each for letter in letters[offset : offset + len(piece.text)] for each in letter]
        joined = [
            Stretch("".join(each.text for each in group), looks)
            for looks, group in groupby(held, lambda each: each.looks)
        ]
        if piece.text and joined != [Stretch(piece.text)]:
            yield piece, joined
        offset += len(piece.text)
