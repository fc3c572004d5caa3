"""The plain words that a regex cannot match without, so that the store can rule files out."""

import re

_PIECE = re.compile(
    r"""
    \\[xuUpP]\{[^}]*\} | \\(?:x..|u.{4}|U.{8}|[pP].|.)  # an escape
    | \[\^?+\]?+(?:\\.|[^][\\])*\]                      # a class with no other inside it
    | \{[^}]*\}                                         # a count
    | .
    """,
    re.VERBOSE | re.DOTALL,
)
_LITERAL = re.compile(r"""[\w ,:;=<>/@#%&~!'"`-]|\\[][.()*+?{}|^$/-]""", re.ASCII)
_FREE_SPACING = re.compile(r"\(\?[a-zA-Z-]*x")
_FEWEST_LETTERS = 3


def required_words(regex: str) -> list[str]:
    """Every match holds at least one of these. Empty when in doubt."""
    pieces = _PIECE.findall(regex)
    if "[" in pieces or _FREE_SPACING.search(regex):
        return []
    # Each branch as its literal text, with a line break for anything else, a group included.
    branches, depth = [""], 0
    for piece in pieces:
        if piece == "(":
            depth += 1
        elif piece == ")":
            depth -= 1
        if depth:
            continue
        if piece == "|":
            branches.append("")
        elif piece[0] in "?*+{":
            branches[-1] = branches[-1][:-1] + "\n"
        else:
            branches[-1] += piece[-1] if _LITERAL.fullmatch(piece) else "\n"
    longest = [max(branch.split("\n"), key=_letters) for branch in branches]
    return longest if min(map(_letters, longest)) >= _FEWEST_LETTERS else []


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))
