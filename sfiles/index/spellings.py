"""The same words with punctuation put in or left out: `w2` for `W-2`, `node.js` for `nodejs`."""

import re
from collections.abc import Iterator
from itertools import islice

from sfiles.index.area import SearchArea
from sfiles.index.keys import BOND

_LETTER, _SIGN = r"[^\W\d_]", r"[^\W_]"
_INSIDE_A_WORD = re.compile(rf"(?<=(?<!{_SIGN}){_SIGN})[-_](?={_SIGN})|\b['&]\b")
_IN_CODE = re.compile(rf"{BOND}|(?<=\b{_LETTER}) (?=\d)")
_BY_DIGIT = re.compile(rf"(?<={_LETTER})(?=\d)|(?<=\d)(?={_LETTER})")
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)([01]\d)([0-3]\d)(?!\d)")
_WORD = re.compile(rf"({_LETTER}{{3,30}})")
_MOST_WORDS = 6
_MOST_PIECES = 4
_MOST_TRIES = 6


def spellings(query: str) -> list[str]:
    """The query, then what it as likely means. A lone letter alone would match nearly any name."""
    typed = _INSIDE_A_WORD.sub(BOND, query)
    joined = _IN_CODE.sub("", typed)
    parted = _DATE.sub(rf"\1{BOND}\2{BOND}\3", _BY_DIGIT.sub(BOND, joined))
    return list(dict.fromkeys([typed, joined, parted]))


def further_spellings(area: SearchArea, query: str) -> list[str]:
    """Without its dots, or with one of its words broken up."""
    further = [query.replace(".", joint) for joint in ("", BOND) if "." in query.strip(".")]
    pieces = _WORD.split(query)
    if len(pieces) <= 2 * _MOST_WORDS + 1:
        for at in range(1, len(pieces), 2):
            broken = islice(_broken(area, pieces[at]), _MOST_TRIES)
            further += ["".join([*pieces[:at], word, *pieces[at + 1 :]]) for word in broken]
    return further


def _broken(area: SearchArea, word: str) -> Iterator[str]:
    """Into initials, or into words that occur in names."""
    if len(word) <= 3:
        yield ".".join(word)
    for count in range(2, _MOST_PIECES + 1):
        partings = [p for p in _partings(area, word, count) if sum(len(x) == 1 for x in p) < 2]
        yield from map(BOND.join, partings)
        yield from (".".join(p) for p in partings if count == 2 and len(p[1]) in (2, 3))
        if partings:
            return


def _partings(area: SearchArea, word: str, count: int) -> Iterator[list[str]]:
    if count == 1:
        yield from [[word]] if area.has_word(word) else []
        return
    for cut in range(len(word) - count + 1, 0, -1):
        if area.has_word(word[:cut]):
            yield from ([word[:cut], *rest] for rest in _partings(area, word[cut:], count - 1))
