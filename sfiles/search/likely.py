"""The passages that may hold a match, going by the store's index alone."""

import re
from collections import defaultdict

from sfiles.search.query import Query
from sfiles.search.regex_words import required_words
from sfiles.search.store import SPAN, TextStore
from sfiles.search.tokens import OVERLONG, phrase, plain, tokens

_MOST_EXPANSIONS, _MOST_STARS = 600, 20
# Not a space or a hyphen, which may stand inside a split word.
_STARTS_A_WORD = re.compile(r"""[_.,:;(<=/"'@#$]""")
_ENDS_A_WORD = re.compile(r"""[_.,:;()>=/"']\Z""")


def likely_passages(store: TextStore, query: Query) -> dict[int, list[int]] | None:
    """Their ids by their file's, or None if the index cannot tell."""
    needles = required_words(query.text) if query.regex else [query.needle]
    expressions = [_expression(store, needle) for needle in needles]
    if not (expressions and all(expressions)):
        return None
    likely = defaultdict(list)
    for number in store.matching(" OR ".join([*expressions, phrase([OVERLONG])])):
        likely[number // SPAN].append(number)
    return likely


def _expression(store: TextStore, needle: str) -> str:
    """For FTS5, or empty. A match may start and end inside a word."""
    if not (words := tokens(needle)):
        return ""
    first, *rest = words
    folded = plain(needle)
    star = "" if _ENDS_A_WORD.search(folded) else "*"
    if _STARTS_A_WORD.match(folded):
        return phrase(words) + star
    holders = store.words_holding(first, _MOST_EXPANSIONS, at_end=bool(rest) or not star)
    if holders is None:
        return phrase(rest) + star if rest else ""
    holders = holders or [first]
    if not rest:
        return " OR ".join(phrase([word]) for word in holders)
    # Each `*` has FTS5 gather every word that starts so, which is slow.
    if len(rest) == 1 and len(holders) <= _MOST_STARS:
        return " OR ".join(phrase([word, *rest]) + star for word in holders)
    starts = " OR ".join(phrase([word, *rest[:-1][:1]]) for word in holders)
    return f"(({starts}) AND {phrase(rest)}{star})"
