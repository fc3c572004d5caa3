"""The real value that a guessed one stands for. Unread, a model sends `2026` for `2024`."""

import re
from itertools import islice
from pathlib import PurePath

from sfiles.changes.reasons import place_described

_MOST_FOUND = 60
# The first that fits both the guess and the new value says what to look for.
_KINDS = [
    re.compile(rf"(?<![\w.,:/@+-])(?:{pattern})(?![\w:/@-]|\.\w)")
    for pattern in (
        r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+",
        r"\d{4}-\d\d-\d\d",
        r"v?\d+\.\d+\.\d+",
        r"(?:\+\d{1,3} ?)?\d{3,5}(?:[ -]\d{3,6}){1,2}",
        r"(?i:\d\d?(?::\d\d)? ?[ap]m)|\d\d?:\d\d",
        r"(?:19|20)\d\d",
    )
]
_NUMBER = re.compile(r"(?<![\w.:/-])\d+(?:\.\d+)?(?![\w:/-]|\.\d)")


def value_meant(
    text: str, file: PurePath, guess: str, new: str, why: str
) -> tuple[int, int] | None:
    """The span of the file's only value of that kind, or of the one that the reason describes."""
    kinds = (kind for kind in (*_KINDS, _NUMBER) if kind.fullmatch(guess) and kind.fullmatch(new))
    if not (kind := next(kinds, None)):
        return None
    found = list(islice(kind.finditer(text), _MOST_FOUND))
    if any(each[0] == new for each in found) and kind is not _NUMBER:
        return None  # The change may be made already, or have been sent the wrong way round.
    if len(found) == 1 and kind is not _NUMBER:
        return found[0].span()
    if kind is _NUMBER:
        found = [each for each in found if ("." in each[0]) == ("." in guess)]
    found = [each for each in found if each[0] == guess] or found
    index = place_described(text, file, [each.start() for each in found], why) if found else None
    return None if index is None or found[index][0] == new else found[index].span()
