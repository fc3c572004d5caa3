"""Syntax colours and changed words, as spans over a line."""

import re
import time
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

from rich.text import Span

from sfiles.changes.diff import opcodes

LONGEST_COLOURED_LINE = 2000
_MOST_COLOURED = 1_000_000  # characters; Pygments takes some seconds for as many
_WORD = re.compile(r"\w+|\s+|.")
_STYLES = {
    "Comment": "syntax.comment",
    "Keyword.Type": "syntax.type",
    "Keyword.Constant": "syntax.number",
    "Keyword": "syntax.keyword",
    "Operator.Word": "syntax.keyword",
    "Literal.String": "syntax.string",
    "Literal.Number": "syntax.number",
    "Name.Function": "syntax.function",
    "Name.Tag": "syntax.function",
    "Name.Decorator": "syntax.number",
    "Name.Attribute": "syntax.type",
    "Name.Builtin": "syntax.type",
    "Name.Class": "syntax.type",
    "Name.Exception": "syntax.type",
    "Generic.Heading": "key",
    "Generic.Subheading": "key",
    "Generic.Strong": "strong",
}


def colours(file_name: str, lines: Sequence[str]) -> list[list[Span]]:
    """For each line from the file's first, so that a hunk inside a string is right. Blocks."""
    from pygments.lexers import find_lexer_class_for_filename

    lexer = find_lexer_class_for_filename(file_name)
    source = "".join(f"{line[:LONGEST_COLOURED_LINE]}\n" for line in lines)[:_MOST_COLOURED]
    if not lexer or not source:
        return []
    spans: list[list[Span]] = [[]]
    column = 0
    for token, text in lexer(stripnl=False).get_tokens(source):
        style = _style_of(token)
        for number, piece in enumerate(text.split("\n")):
            if number:
                spans.append([])
                column = 0
                if len(spans) % 10 == 0:
                    time.sleep(0)  # lets the event loop in, which else waits 5 ms for each turn
            if style and piece:
                spans[-1].append(Span(column, column + len(piece), style))
            column += len(piece)
    return spans


def changed_words(old: str, new: str) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The stretches of each line that the other lacks."""
    old_words, new_words = _WORD.findall(old), _WORD.findall(new)
    old_at, new_at = ([0, *accumulate(map(len, words))] for words in (old_words, new_words))
    codes = opcodes(old_words, new_words)
    # A space that two changed words happen to share would only chop up the emphasis.
    changed = [
        code
        for code in codes
        if not code.same
        or (code in codes[1:-1] and old_words[code.old_from : code.old_to] == [" "])
    ]
    return (
        [(old_at[code.old_from], old_at[code.old_to]) for code in changed],
        [(new_at[code.new_from], new_at[code.new_to]) for code in changed],
    )


@cache
def _style_of(token: tuple[str, ...]) -> str:
    names = (".".join(token[:depth]) for depth in range(len(token), 0, -1))
    return next((_STYLES[name] for name in names if name in _STYLES), "")
