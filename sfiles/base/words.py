"""The words in a name, for telling which real name a model's own spelling of it means."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_ENDING = re.compile(r"e?s|.?(?:ing|ed)")


def words_of(name: str) -> list[str]:
    """`darkMode`, `dark_mode` and `Dark mode` have the same."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced)).casefold()
    return re.findall(r"[^\W_]+", plain)


def shared_words(words: Iterable[str], others: Sequence[str]) -> set[str]:
    """A word also counts with an ending, or without one: `debugging`, `Saturdays`."""
    return {word for word in words if any(_is_same(word, other) for other in others)}


def _is_same(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    if long.endswith("ing") and short == f"{long[:-3]}e":  # `bake`, `baking`
        return True
    return short == long or bool(long.startswith(short) and _ENDING.fullmatch(long[len(short) :]))
