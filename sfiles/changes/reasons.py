"""Which of several places an edit means, when the model says so only in its reason."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from sfiles.base.words import shared_words, words_of
from sfiles.changes.headings import names_of_lines

_MOST_PLACES = 50
_LABEL = re.compile(r"\W*(\w[\w .'-]{0,40}?)\W{0,3}[:=]")


def place_named(text: str, file: PurePath, offsets: Sequence[int], why: str) -> int | None:
    """The index of the one offset whose function, section or label the reason names."""
    if not (said := words_of(why.replace(file.name, ""))) or len(offsets) > _MOST_PLACES:
        return None
    lines = text.split("\n")
    headings = names_of_lines(file, lines)
    names = []
    for row in (text.count("\n", 0, offset) for offset in offsets):
        label = _LABEL.match(lines[row])
        names.append({headings[row].rpartition(".")[2], label[1] if label else ""} - {""})

    def is_said(name: str) -> bool:
        words = set(words_of(name))
        return len("".join(words)) > 1 and shared_words(words, said) == words

    shared = set.intersection(*names)
    named = [index for index, own in enumerate(names) if any(map(is_said, own - shared))]
    return named[0] if len(named) == 1 else None
