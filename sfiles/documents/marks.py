"""How what a person sees beyond the letters is written in plain text. Nothing is escaped.

A reader wraps each run of text with `marked`, and `settled` later joins neighbouring runs and
spells them out. Between the two, the wrapping is Unicode's noncharacters, which are meant for a
program's own use and pass through other libraries unharmed.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sfiles.documents.document import Document, Part
from sfiles.documents.symbols import in_font, without_font

STRUCK = "\ufdd0", "\ufdd1"
RAISED = "\ufdd2", "\ufdd3"
LOWERED = "\ufdd4", "\ufdd5"
ENDS = STRUCK[1] + RAISED[1] + LOWERED[1]
# What stands where text was hidden or a change was tracked, so that a note can say so.
HIDDEN, TRACKED = "\ufdd6", "\ufdd7"
TAB = "\ufdd8"
UNKNOWN_BOX = "[tick box, state unknown]"
SPEAKER = "Speaker's notes: "
_PLACE = "\ufdd9"
_NOTES = {HIDDEN: "Hidden text is left out.", TRACKED: "Tracked changes are shown as accepted."}
_MARK = re.compile("[\ufdd0-\ufdd9]")
_SMALL = "0123456789+-−=()"
_ABOVE = str.maketrans(_SMALL + "n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ")
_BELOW = str.maketrans(_SMALL, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
_PLAIN_WHEN_RAISED = re.compile(r"st|nd|rd|th|er|re|ème|[\W_]*|\[.*\]")
_LONGEST_ADDRESS = 100
_WIDEST_SPAN = 64


class Look(NamedTuple):
    struck: bool = False
    raised: bool = False
    lowered: bool = False
    hidden: bool = False
    font: str = ""


def marked(text: str, look: Look) -> str:
    if look.hidden:
        return HIDDEN if text.strip() else ""
    text = in_font(text, look.font)
    if look.raised:
        text = text.join(RAISED)
    elif look.lowered:
        text = text.join(LOWERED)
    return text.join(STRUCK) if look.struck else text


def settled(text: str) -> str:
    if text.isascii():
        return text
    if _MARK.search(text):
        text = text.replace(HIDDEN, "").replace(TRACKED, "").replace(TAB, "\t")
        for (start, end), spell in (STRUCK, _struck), (RAISED, _raised), (LOWERED, _lowered):
            pieces = re.split(f"{start}([^{start}{end}]*){end}", text.replace(end + start, ""))
            pieces[1::2] = map(spell, pieces[1::2])
            text = "".join(pieces)
    return without_font(unmarked(text))


def unmarked(text: str) -> str:
    return _MARK.sub("", text)


def place(name: str, about: str = "") -> str:
    """A line that starts a new part."""
    return f"{_PLACE}{name}{_PLACE}{about}{_PLACE}"


def slide(number: int, is_hidden: bool) -> str:
    return place(f"slide {number}", ": hidden" if is_hidden else "")


def document_of(lines: Iterable[str], notes: Sequence[str] = ()) -> Document:
    """Settles marked lines, drops the empty ones, and parts them at each `place`."""
    text = "\n".join(lines)
    pieces = ["", "", *text.split(_PLACE)]
    parts = []
    for name, about, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        kept = [line.rstrip() for line in settled(body).split("\n") if line.strip()]
        if kept or name.startswith("slide"):
            parts.append(Part(name, "\n".join(kept), about))
    # Sections often repeat one header.
    parts = list(dict.fromkeys(parts))
    return Document(parts, [*notes, *(note for mark, note in _NOTES.items() if mark in text)])


def picture(description: str = "") -> str:
    words = " ".join(description.split())
    return f"[picture: {words[:200]}]" if words else "[picture]"


def tick_box(ticked: bool) -> str:
    return "☒" if ticked else "☐"


def link(text: str, address: str) -> str:
    """Only an address that leads out of the document, and that the text does not give away."""
    bare = re.sub(r"^(https?://|mailto:)", "", address)
    if bare == address or bare.rstrip("/") in text or not text.strip():
        return text
    if len(address) > _LONGEST_ADDRESS:
        address = "/".join(address.split("/")[:3])[:_LONGEST_ADDRESS] + "/…"
    return f"{text} <{address}>"


def comment(number: int | str, author: str = "") -> str:
    """What starts a comment's own text. In the body, `[comment 1]` stands where it applies."""
    return f"[comment {number}] {author}: " if author else f"[comment {number}] "


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    """A merged cell is followed by empty ones, so that every cell stays in its column."""
    if all(len(row) == 1 for row in rows):
        return [row[0] for row in rows]
    return [" | ".join(map(cell, row)) for row in rows if any(map(str.strip, row))]


def spread(rows: Iterable[Iterable[tuple[str, int, int]]]) -> list[list[str]]:
    """A grid, from cells that each say how many columns and rows they span."""
    grid: list[list[str]] = []
    covered_until: dict[int, int] = {}
    for number, cells in enumerate(rows):
        row: list[str] = []
        grid.append(row)
        for text, across, down in cells:
            while covered_until.get(len(row), 0) > number:
                row.append("")
            for filling in [text] + [""] * (min(across, _WIDEST_SPAN) - 1):
                covered_until[len(row)] = number + down
                row.append(filling)
    return grid


def cell(text: str) -> str:
    """On one line, and with nothing in it that looks like the bar between two cells."""
    return " ".join(text.split()).replace(" | ", " ¦ ")


def _struck(text: str) -> str:
    return re.sub(r"\S(?:[^\n]*\S)?", r"~~\g<0>~~", text)


def _raised(text: str) -> str:
    return text if _PLAIN_WHEN_RAISED.fullmatch(text.strip()) else _small(text, _ABOVE, "^")


def _lowered(text: str) -> str:
    return _small(text, _BELOW, "_")


def _small(text: str, letters: dict[int, int], sign: str) -> str:
    if all(ord(letter) in letters or letter.isspace() for letter in text):
        return text.translate(letters)
    return text.replace(text.strip(), f"{sign}({text.strip()})")
