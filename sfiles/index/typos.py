"""Mends one slip a word, against the words that occur in names."""

import re
from collections.abc import Iterator
from itertools import groupby, product

from sfiles.index.area import SearchArea

_WORD = re.compile(r"([^\W\d_]{3,})")
_MOST_WORDS = 6
_MOST_CHOICES = 5
_MOST_TRIES = 10
_DOUBT = 100


def corrections(area: SearchArea, query: str) -> Iterator[list[str]]:
    """In groups, likeliest first. Each group doubts one more word that does occur in names."""
    pieces = _WORD.split(query)
    words = pieces[1::2]
    if len(words) > _MOST_WORDS:
        return
    choices = product(*(_choices(area, word) for word in words))
    readings = sorted((sum(cost for cost, _ in c), [word for _, word in c]) for c in choices)
    for _, group in groupby(readings[:_MOST_TRIES], lambda reading: reading[0] // _DOUBT):
        texts = []
        for _, mended in group:
            if mended != words:
                pieces[1::2] = mended
                texts.append("".join(pieces))
        yield texts


def _choices(area: SearchArea, word: str) -> list[tuple[int, str]]:
    """What the word could stand for, itself included, each with how unlikely that is."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    alike = " ".join(
        table.vocabulary.get(len(word) + extra, "")
        for part in area.parts
        for table in part
        for extra in (-1, 0, 1)
    ).split()
    found = process.extract(word, alike, scorer=OSA.distance, score_cutoff=1, limit=None)
    near = {other for other, _, _ in found}
    doubt = _DOUBT if word in near else 0
    others = sorted((doubt + _unlikeliness(word, other), other) for other in near - {word})
    # A word that no name holds whole may still be part of one.
    return [(0 if doubt else 4, word), *others[:_MOST_CHOICES]]


def _unlikeliness(typed: str, meant: str) -> int:
    """There are few ways to swap, double or drop a letter, and many to hit a wrong one."""
    if set(typed) == set(meant):
        return 1
    return 2 if len(meant) > len(typed) else 3
