"""Which of several places an edit means, when only its reason says so.

A reason is the model's `why` and, where the chat plugin passed it on, the user's own message.
"""

import re
from collections.abc import Sequence
from pathlib import PurePath

from sfiles.base.common_words import common_among
from sfiles.base.words import shared_words, words_of
from sfiles.changes.headings import names_of_lines

_MOST_PLACES = 50
_LABEL = re.compile(r"\W*(\w[\w .'-]{0,40}?)\W{0,3}[:=]")
# They say what to do, and not where.
_IDLE_WORDS = frozenset(
    words_of("add change correct edit fix line make new not now put replace set update value")
)


def place_named(text: str, file: PurePath, offsets: Sequence[int], why: str) -> int | None:
    """The index of the one offset whose function, section or label the reason names."""
    if not words_of(why := why.replace(file.name, "")) or len(offsets) > _MOST_PLACES:
        return None
    return _named(_surroundings(text, file, offsets), why)


def place_described(text: str, file: PurePath, offsets: Sequence[int], why: str) -> int | None:
    """As `place_named`, or by words of its line and section: `the eggs`, `the database timeout`."""
    if not words_of(why := why.replace(file.name, "")) or len(offsets) > _MOST_PLACES:
        return None
    places = _surroundings(text, file, offsets)
    if (index := _named(places, why)) is None:
        index = line_described([line for _, line in places], why)
    if index is None:
        index = line_described([f"{section} {line}" for section, line in places], why)
    return index


def _surroundings(text: str, file: PurePath, offsets: Sequence[int]) -> list[tuple[str, str]]:
    """The section and the line of each offset."""
    lines = text.split("\n")
    sections = names_of_lines(file, lines)
    return [(sections[row], lines[row]) for row in (text.count("\n", 0, at) for at in offsets)]


def _named(places: Sequence[tuple[str, str]], why: str) -> int | None:
    names, said = [], words_of(why)
    for section, line in places:
        label = _LABEL.match(line)
        names.append({section.rpartition(".")[2], label[1] if label else ""} - {""})

    def is_said(name: str) -> bool:
        words = set(words_of(name))
        return len("".join(words)) > 1 and shared_words(words, said) == words

    shared = set.intersection(*names)
    named = [index for index, own in enumerate(names) if any(map(is_said, own - shared))]
    return named[0] if len(named) == 1 else None


def line_described(lines: Sequence[str], words: str) -> int | None:
    """The index of the line that has every one of the words which any of them has."""
    said = telling(words)
    shared = [shared_words(said, words_of(line)) for line in lines]
    found = set[str]().union(*shared)
    fits = [index for index, own in enumerate(shared) if own and own == found]
    return fits[0] if len(fits) == 1 else None


def telling(text: str) -> list[str]:
    """The words that could tell one line from another. Numbers are more often the new value."""
    words = words_of(text)
    idle = common_among(words) | _IDLE_WORDS
    return [word for word in words if word not in idle and not word.isdigit()]


def line_at(text: str, offset: int) -> str:
    end = text.find("\n", offset)
    return text[text.rfind("\n", 0, offset) + 1 : end if end >= 0 else None]
