"""The real value that a guessed one stands for. Unread, a model sends `2026` for `2024`."""

import re
from itertools import islice
from pathlib import PurePath

from sfiles.changes.reasons import place_described
from sfiles.changes.replacement import Replacement, replacing

_MOST_FOUND = 60
_TIME = r"(?i:\d\d?(?::\d\d)? ?[ap]m)|\d\d?:\d\d"
_SPAN_OF_TIME = re.compile(rf"\b({_TIME}) ?(?:[-–]|to) ?({_TIME})\b")
_EDGES = (r"(?i)\b(?:open|start|begin)(?:s|ing)?\b", r"(?i)\b(?:clos|finish|end|until)\w{0,3}\b")
# The first that fits both the guess and the new value says what to look for.
_KINDS = [
    re.compile(rf"(?<![\w.,:/@+-])(?:{pattern})(?![\w:/@-]|\.\w)")
    for pattern in (
        r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+",
        r"\d{4}-\d\d-\d\d",
        r"v?\d+\.\d+\.\d+",
        r"(?:\+\d{1,3} ?)?\d{3,5}(?:[ -]\d{3,6}){1,2}",
        _TIME,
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


def edge_of_hours(text: str, file: PurePath, sent: str, why: str) -> Replacement | None:
    """`closes at 6pm` means the end of `10am - 4pm`, where a model may put it at the start."""
    edges = [group for group, edge in enumerate(_EDGES, 1) if re.search(edge, why)]
    times = set(re.findall(_TIME, why))
    if len(edges) != 1 or len(times) != 1 or (time := times.pop()) not in sent:
        return None
    spans = list(islice(_SPAN_OF_TIME.finditer(text), _MOST_FOUND))
    index = place_described(text, file, [span.start() for span in spans], why) if spans else None
    if index is None or spans[index][edges[0]] == time:
        return None
    note = f"In {spans[index][0]}, it changes the time that its reason names."
    return replacing(text, *spans[index].span(edges[0]), time, note)
