"""Queries made of words, best hits first."""

from collections.abc import Iterator
from itertools import islice

from sfiles.index.ground import Entry, Ground, Zone
from sfiles.index.keys import text_key
from sfiles.index.scan import scan
from sfiles.index.table import Span

_WHOLE_NAME, _FIRST_WORDS, _PREFIX, _WORD_STARTS, _ANYWHERE = range(5)
_PARTLY_IN_FOLDER = 2  # so `2023/tax.pdf` beats `syntax 120234.txt` for `tax 2023`


def by_words(ground: Ground, query: str, wanted: int) -> Iterator[Entry]:
    """Ranking every hit would be the cost, so only a sample is, and a wider one on demand.

    An entry may be yielded more than once.
    """
    phrase = text_key(query)
    if not phrase.split():
        return
    for zones in ground.layers():
        size, complete = wanted, False
        while not complete:
            samples = [_sample(zone, phrase, size) for zone in zones]
            ranked = [
                (*rank, number, offset)
                for number, (zone, (offsets, _)) in enumerate(zip(zones, samples, strict=True))
                for rank, offset in _ranks(zone, offsets, phrase)
            ]
            for *_, number, offset in sorted(ranked):
                yield zones[number].table.entry(offset)
            size, complete = size * 8, all(is_all for _, is_all in samples)


def _sample(zone: Zone, phrase: bytes, size: int) -> tuple[set[int], bool]:
    """Hits among which are the best `size`, and whether they are all that there are."""
    # A longer word is usually rarer, and so leaps further.
    words = sorted(set(phrase.split()), key=len, reverse=True)
    offsets = set(islice(scan(zone.table, zone.whole, words, True), size * 2))
    if len(offsets) < size * 2:
        return offsets, True

    def gather(span: Span, needles: list[bytes], folders_count: bool = False) -> bool:
        """Returns whether there may be more."""
        found = list(islice(scan(zone.table, span, needles, folders_count), size))
        offsets.update(found)
        return len(found) == size

    for span in dict.fromkeys([*zone.granted, zone.whole]):
        if span != zone.whole and not gather(span, words, True):
            continue
        if gather(span, [b"\0" + phrase]):
            # The narrower needles are needed only where a wide one finds too much.
            if not gather(span, [b"\0" + phrase + b"."]):
                gather(span, [b"\0" + phrase + b" "])
            gather(span, [b"\0" + phrase + b"\0"])
        elif len(words) == 1:
            gather(span, [b" " + words[0]])
        else:
            gather(span, words)
    return offsets, False


def _ranks(
    zone: Zone, offsets: set[int], phrase: bytes
) -> Iterator[tuple[tuple[int, bool, int], int]]:
    """By how well the name fits, then granted first, then shorter first."""
    keys, starts = zone.table.keys, zone.table.starts
    granted = [range(starts[first], starts[last]) for first, last in zone.granted]
    words = phrase.split()
    for offset in offsets:
        key = keys[offset + 1 : keys.find(b"\0", offset + 1)]
        if len(words) == 1 or len(named := [word for word in words if word in key]) == len(words):
            fit = _fit(key, phrase, words)
        else:
            fit = _fit(key, b" ".join(named), named) + _PARTLY_IN_FOLDER
        outside = True
        for stretch in granted:
            outside = outside and offset not in stretch
        yield (fit, outside, len(key)), offset


def _fit(key: bytes, phrase: bytes, words: list[bytes]) -> int:
    if key.startswith(phrase):
        following = key[len(phrase) : len(phrase) + 1]
        if following in b".":  # also true at the end of the name
            return _WHOLE_NAME
        return _FIRST_WORDS if following == b" " else _PREFIX
    spaced = b" " + key
    for word in words:
        if b" " + word not in spaced and b"." + word.lstrip(b".") not in key:
            return _ANYWHERE
    if len(words) > 1 and sorted(key.partition(b".")[0].split()) == sorted(words):
        return _FIRST_WORDS
    return _WORD_STARTS
