"""What every format is given, and what it gives back."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sfiles.base.display import one_line
from sfiles.base.refusal import Refusal

_LONGEST_LINE = 2000
_HALF_LETTER = re.compile("[\ud800-\udfff]")


class Unreadable(Refusal):
    """`why` is a word or two, for a list of files that were passed over."""

    def __init__(self, reason: str, next_step: str = "", why: str = "") -> None:
        super().__init__(reason, next_step)
        self.why = why


@dataclass(frozen=True)
class File:
    """Recognising a scan's text takes seconds a page, and stops at `deadline` (monotonic)."""

    name: str
    data: bytes
    deadline: float = math.inf


@dataclass(frozen=True)
class Part:
    """Text and its place, such as "page 3". `about` follows the place in its heading."""

    place: str
    text: str
    about: str = ""
    is_scan: bool = False

    def __post_init__(self) -> None:
        """Libraries hand over an emoji as its two UTF-16 halves, which could not be stored."""
        for name in ("place", "text"):
            if not (text := getattr(self, name)).isascii() and _HALF_LETTER.search(text):
                whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                object.__setattr__(self, name, whole)

    @property
    def heading(self) -> str:
        return f"--- {self.place}{self.about} ---"

    def lines(self) -> list[str]:
        lines = [piece for line in self.text.splitlines() for piece in _wrapped(line)]
        return [self.heading, *lines] if self.place else lines


@dataclass(frozen=True)
class Document:
    """`notes` say what was left out. `extract` turns a reader's `attachments` into parts."""

    parts: Sequence[Part]
    notes: Sequence[str] = ()
    attachments: Sequence[File] = ()

    @property
    def text(self) -> str:
        return "\n".join(line for part in self.parts for line in part.lines())

    def attached_as(self, name: str) -> "Document":
        place = f"attachment {one_line(name)}"
        parts = [replace(p, place=f"{place}, {p.place}".removesuffix(", ")) for p in self.parts]
        return Document(parts, [f"In {place}: {note}" for note in self.notes], self.attachments)

    def followed_by(self, others: Sequence["Document"]) -> "Document":
        every = [self, *others]
        return Document(
            [part for each in every for part in each.parts],
            [note for each in every for note in each.notes],
            [file for each in every for file in each.attachments],
        )


def locked(name: str) -> Unreadable:
    reason = f"{name} is locked with a password."
    return Unreadable(reason, "Ask the user for an unlocked copy.", "locked")


def damaged(name: str) -> Unreadable:
    return Unreadable(f"{name} is damaged.", "Ask the user for another copy.", "damaged")


def too_big(name: str, limit: str) -> Unreadable:
    reason = f"{name} is too big to read: the limit is {limit}."
    return Unreadable(reason, "Ask the user for a part of it, or for text or CSV.", "too big")


def _wrapped(line: str) -> Iterator[str]:
    """A long paragraph is broken up, so that paging need not cut it short."""
    start = 0
    while len(line) - start > _LONGEST_LINE:
        end = line.rfind(" ", start, start + _LONGEST_LINE) + 1 or start + _LONGEST_LINE
        yield line[start:end]
        start = end
    yield line[start:]
