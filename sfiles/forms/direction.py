"""The order in which mixed left-to-right and right-to-left text is drawn.

This is the implicit part of Unicode's bidirectional algorithm (UAX #9). Explicit embeddings
count as neutral: a form's answer has no use for them.
"""

import re
import unicodedata
from itertools import groupby
from typing import TypeVar

T = TypeVar("T")

# One letter a class, so that the rules can be regular expressions. "." is neutral.
_CLASSES = {"L": "L", "R": "R", "AL": "A", "EN": "e", "AN": "a", "ES": "+", "ET": "%", "CS": ","}
_CLASSES |= {"NSM": "m", "BN": "m"}


def is_right_to_left(text: str) -> bool:
    return _classes(text).strip("ea+%,m.")[:1] in ("R", "A")


def levels(text: str, right_to_left: bool) -> list[int]:
    """A level for each character: odd ones run right to left."""
    base = "R" if right_to_left else "L"
    kinds = base + _classes(text) + base
    kinds = re.sub("(.)m+", lambda run: run[1] * len(run[0]), kinds)
    kinds = re.sub("A[^LRA]*", lambda run: run[0].replace("e", "a"), kinds).replace("A", "R")
    kinds = re.sub("(?<=e)[+,](?=e)", "e", re.sub("(?<=a),(?=a)", "a", kinds))
    kinds = re.sub("%+(?=e)|(?<=e)%+", lambda run: "e" * len(run[0]), kinds)
    kinds = re.sub("L[^LR]*", lambda run: run[0].replace("e", "L"), re.sub("[+%,]", ".", kinds))
    sides = list(re.sub("[ea]", "R", kinds))
    for pair in re.finditer(r"\([^()]*\)|\[[^\[\]]*\]", f" {text}"):
        if inside := set(sides[pair.start() : pair.end()]) - {"."}:
            before = "".join(sides[: pair.start()]).rstrip(".")[-1]
            sides[pair.start()] = sides[pair.end() - 1] = base if base in inside else before
    settled = re.sub(
        r"(?<=([LR]))\.+(?=([LR]))",
        lambda run: (run[1] if run[1] == run[2] else base) * len(run[0]),
        "".join(sides),
    )
    return [
        2 if kind in "ea" else 1 if side == "R" else 2 * right_to_left
        for kind, side in zip(kinds[1:-1], settled[1:-1], strict=True)
    ]


def drawing_order(runs: list[tuple[int, T]]) -> list[tuple[int, T]]:
    """Runs with their levels, from left to right."""
    for level in (2, 1):
        groups = groupby(runs, lambda run: run[0] >= level)  # noqa: B023
        runs = [run for turn, group in groups for run in list(group)[:: -1 if turn else 1]]
    return runs


def _classes(text: str) -> str:
    return "".join(_CLASSES.get(unicodedata.bidirectional(letter), ".") for letter in text)
