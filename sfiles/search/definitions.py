"""Telling the line that defines a name from those that use it, in any common language."""

import re
from functools import lru_cache

_NAME = re.compile(r"(?:[^\W\d]\w*(?:\.|::))*([^\W\d]\w*)(?:\(\)?)?")
_MODIFIERS = (
    r"export|default|declare|pub(?:\(\w+\))?|public|private|protected|internal|static|final"
    r"|abstract|sealed|async|unsafe|extern|inline|override|open|data|local|typedef|const"
)
_KEYWORDS = (
    r"def|class|function\*?|func(?: \([^)]*\))?|fn|fun|sub|struct|enum|union|interface|trait|type"
    r"|record|module|namespace|object|const|let|var|val|static|#define|macro_rules!"
)
_NOT_A_TYPE = re.compile(r"\s*(?:return|else|if|while|for|switch|match|await|new|throw|go|defer)\b")
_LONGEST_LINE = 300


def name_in(text: str) -> str:
    """`total` for `total`, `Cart.total` or `total()`. Empty if the text is not one name."""
    found = _NAME.fullmatch(text.strip())
    return found[1] if found else ""


def pattern_for(name: str) -> str:
    """For one line. Both Python and ripgrep understand it."""
    by_keyword = rf"[ \t]*(?:(?:{_MODIFIERS}) )*(?:{_KEYWORDS}) (?:self\.)?{name}\b"
    at_top_level = rf"{name} ?(?::[^=\n]+)?=[^=]"
    like_c = rf"[ \t]*(?:[\w<>\[\],:*&?]+ [*&]*)*(?:\w+::)?{name} ?\([^;()\n]*\)[^;=()\n]*\{{"
    unbraced = rf"[ \t]*(?:[\w<>\[\],:*&?]+ [*&]*)+(?:\w+::)?{name}\(\w+[ *&][^;()\n]*\)\r?$"
    return f"^(?:{by_keyword}|{at_top_level}|{like_c}|{unbraced})"


def defines(line: str, name: str) -> bool:
    is_possible = name and len(line) <= _LONGEST_LINE
    return bool(is_possible and not _NOT_A_TYPE.match(line) and _compiled(name).match(line))


@lru_cache(maxsize=16)
def _compiled(name: str) -> re.Pattern[str]:
    return re.compile(pattern_for(name), re.IGNORECASE)
