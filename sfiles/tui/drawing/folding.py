"""A very long line, with the stretches far from any change folded away."""

from rich.text import Text

_SHORT = 300  # characters; such a line always shows whole
_KEPT_FOR_A_LINE = 20  # characters beside a change, for each line of context
_LEAST_FOLDED = 60


def folded(line: Text, changed: list[tuple[int, int]], context: int) -> Text:
    """`changed` holds the stretches that must show, in order. With none, its start shows."""
    if len(line) <= _SHORT:
        return line
    kept = _KEPT_FOR_A_LINE * context
    shown = [(start - kept, stop + kept) for start, stop in changed] or [(0, 2 * kept)]
    edges, shown_to = [], 0
    for start, stop in [*shown, (len(line), len(line))]:
        if start - shown_to >= _LEAST_FOLDED:
            edges += [shown_to, start]
        shown_to = max(shown_to, stop)
    result = Text()
    for number, piece in enumerate(line.divide(edges)):
        if number % 2:
            result.append(f" ⋯ {len(piece):,} unchanged characters ⋯ ", "fold")
        else:
            result.append_text(piece)
    return result
