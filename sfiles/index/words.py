"""Queries made of words, best hits first."""

import heapq
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice

from sfiles.index.area import Entry, SearchArea, Section
from sfiles.index.keys import BOND, name_key, text_key
from sfiles.index.scan import scan
from sfiles.index.table import Table

# How well a name fits, best first. The last is `idex` in `ValidExample`.
WHOLE_NAME, FIRST_WORDS, PREFIX, WORD_STARTS, ANYWHERE, BY_ACCIDENT = range(6)
_PARTLY_IN_FOLDER = 2  # so `2023/tax.pdf` beats `syntax 120234.txt` for `tax 2023`
_HUMP = re.compile(rb"[a-z][A-Z]")

# A section's number, and an offset in its table.
_Place = tuple[int, int]


def by_words(area: SearchArea, spellings: list[str], wanted: int) -> Iterator[tuple[int, Entry]]:
    """Yields each entry, perhaps more than once, with its fit. The first spelling is as typed."""
    ordinary, clutter = area.layers

    def hits(
        sections: list[Section], words: list[bytes], worst: int, handicap: float
    ) -> Iterator[tuple[float, int, Entry | None]]:
        yield handicap, 0, None  # puts off the search until the merge gets this far
        for fit, entry in _ranked(sections, words, wanted):
            if fit > worst:
                return
            if worst == BY_ACCIDENT or _ends_words(words, name_key(entry[1])):
                yield fit + handicap, fit, entry

    searches = []
    for number, spelling in enumerate(spellings):
        if words := [word.replace(BOND.encode(), b" ") for word in text_key(spelling).split()]:
            # Another spelling must start a word: `w2` does not mean `new 2`.
            loosest = ANYWHERE if len(words) > 1 else WORD_STARTS
            worst = loosest if number else BY_ACCIDENT
            # Clutter passes only vague hits, and only with a name that fits well. Several words
            # that make up a whole name are stronger evidence than one.
            handicap = 0.5 + (PREFIX if len(words) > 1 else WORD_STARTS)
            searches += [hits(ordinary, words, worst, 0), hits(clutter, words, worst, handicap)]
    for _, fit, entry in heapq.merge(*searches, key=lambda hit: hit[0]):
        if entry:
            yield fit, entry


def _ends_words(words: list[bytes], key: bytes) -> bool:
    """A word that was broken up must be there whole: `makefie` is a slip, not `make_field`."""
    broken = (word for word in words if word in key and re.fullmatch(rb"\D+[ .]\D+", word))
    return all(re.search(re.escape(word) + rb"(?![a-z])", key) for word in broken)


def _ranked(sections: list[Section], words: list[bytes], size: int) -> Iterator[tuple[int, Entry]]:
    """Ranking every hit would be the cost, so only a sample is, and a wider one on demand."""
    phrase = b" ".join(words)
    complete = False
    while not complete:
        places, complete = _sample(sections, words, size)
        ranked = []
        for number, offset in places:
            section = sections[number]
            keys = section.table.keys
            key = keys[offset + 1 : keys.find(b"\0", offset + 1)]
            named = words if len(words) == 1 else [word for word in words if word in key]
            if len(named) == len(words):
                fit = _fit(section.table, offset, key, phrase, words)
            else:
                fit = _fit(section.table, offset, key, b" ".join(named), named)
                fit = max(fit, min(fit + _PARTLY_IN_FOLDER, ANYWHERE))
            ranked.append((fit, not section.grants(offset), len(key), number, offset))
        for fit, _, _, number, offset in sorted(ranked):
            yield fit, sections[number].table.entry(offset)
        size *= 8


def _sample(sections: list[Section], words: list[bytes], size: int) -> tuple[set[_Place], bool]:
    """Hits of each good kind, granted ones first, and whether they are all that there are."""
    phrase = b" ".join(words)
    # A longer word is usually rarer, and so leaps further.
    words = sorted(set(words), key=lambda word: (-len(word), word))
    whole = [(number, section.whole) for number, section in enumerate(sections)]
    granted = [
        (number, span) for number, section in enumerate(sections) for span in section.granted
    ]
    places: set[_Place] = set()

    def gather(needles: list[bytes], most: int = size, folders_count: bool = False) -> bool:
        """Returns whether there may be more."""
        hits = (
            (number, offset)
            for number, span in spans
            for offset in scan(sections[number].table, span, needles, folders_count)
        )
        found = list(islice(hits, most))
        places.update(found)
        return len(found) == most

    spans = whole
    if not gather(words, size * 2, folders_count=True):
        return places, True
    # Every hit up to the last one found is in hand, so the narrower needles start from there.
    last, offset = max(places)
    reached = bisect_right(sections[last].table.starts, offset) - 1
    rest = [(last, (reached, sections[last].whole[1])), *whole[last + 1 :]]
    # A narrower needle is needed only where a wider one finds too much.
    for spans in (granted, rest):
        if spans is granted and not gather(words, folders_count=True):
            continue
        if not gather([b"\0" + phrase]):
            if len(words) > 1:
                gather(words)
            elif not gather([b" " + words[0]]):
                gather([phrase + b"."])  # where the short names are
        elif not gather([b"\0" + phrase + b"."]):
            gather([b"\0" + phrase + b"\0"])
            gather([b"\0" + phrase + b" "])
    return places, False


def _fit(table: Table, offset: int, key: bytes, phrase: bytes, words: list[bytes]) -> int:
    if key.startswith(phrase):
        following = key[len(phrase) : len(phrase) + 1]
        if following in b".":  # also true at the end of the name
            return WHOLE_NAME
        return FIRST_WORDS if following == b" " else PREFIX
    if len(words) > 1 and set(words) <= (own := set(key.partition(b".")[0].split())):
        return FIRST_WORDS if len(own) == len(words) else PREFIX
    fit = WORD_STARTS
    for word in words:
        at = key.find(word)
        if at and word[:1] != b"." and key[at - 1] != ord(".") and b" " + word not in key:
            # The name itself still has its capitals.
            spelled = table.names[offset + at : offset + at + 1 + len(word)]
            if not _HUMP.match(spelled):
                fit = max(fit, BY_ACCIDENT if _HUMP.search(spelled) else ANYWHERE)
    return fit
