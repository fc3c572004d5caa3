"""The real lines to show a model whose passage did not fit."""

from sfiles.base.display import shortened
from sfiles.base.encoding import split_lines

_MOST_LINES = 14
_MOST_SEARCHED = 200_000


def lines_around(text: str, first: int, count: int) -> str:
    """Numbered as read_file numbers them, from just before line `first`."""
    start = max(0, first - 3)
    lines = split_lines(text)[start : start + min(count + 4, _MOST_LINES)]
    return "\n".join(
        f"{number}|" + shortened(line.rstrip("\r\n"), 300)
        for number, line in enumerate(lines, start + 1)
    )


def nearest_lines(text: str, passage: str) -> str:
    """Likeness only ever picks what to show, never what to change."""
    from rapidfuzz import fuzz, process

    wanted = [line.strip()[:200] for line in passage.split("\n")]
    lines = [line.strip()[:200] for line in split_lines(text)[:_MOST_SEARCHED]]
    anchor = wanted.index(max(wanted, key=len))

    def likeness(start: int) -> float:
        window = "\n".join(lines[start : start + min(len(wanted), 30)])
        return fuzz.ratio("\n".join(wanted[:30]), window)

    close = process.extract(wanted[anchor], lines, scorer=fuzz.ratio, limit=10)
    best = max((max(0, index - anchor) for _, _, index in close), key=likeness, default=0)
    return lines_around(text, best + 1, len(wanted))
