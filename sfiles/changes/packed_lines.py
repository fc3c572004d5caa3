"""A file's lines in one string. A list of them takes several times the file's size."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any
from weakref import WeakValueDictionary


class PackedLines(Sequence[str]):
    def __init__(self, text: str, lines: Sequence[str]) -> None:
        self._text = text
        self._starts = array("I", accumulate(map(len, lines), initial=0))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __iter__(self) -> Iterator[str]:
        return (self._text[start:end] for start, end in pairwise(self._starts))

    def __getitem__(self, which: Any) -> Any:
        chosen = range(len(self))[which]
        return list(map(self._line, chosen)) if isinstance(chosen, range) else self._line(chosen)

    def _line(self, index: int) -> str:
        return self._text[self._starts[index] : self._starts[index + 1]]


_in_use: WeakValueDictionary[str, PackedLines] = WeakValueDictionary()


def packed(lines: Sequence[str]) -> PackedLines:
    """Equal texts are kept once: in a task, each edit starts from the text that another leaves."""
    text = "".join(lines)
    return _in_use.setdefault(text, PackedLines(text, lines))
