"""A chat message as LM Studio's document reader leaves it.

The reader escapes nothing, so a document can imitate any of its markers. Where there is doubt,
text counts as the document's and not as the user's.
"""

import re
from dataclasses import dataclass

_WHOLE_FILES = "This is a Enriched Context Generation scenario."
_OPENINGS = (
    _WHOLE_FILES,
    "The following citations were found",
    "Important: No citations were found",
)
_PASTE_START = re.compile(r"^\*\* (.{1,300}) full content \*\*", re.MULTILINE)
_QUERY = re.compile(r"User [Qq]uery:")


@dataclass(frozen=True)
class Paste:
    """The text of one file, with its markers."""

    name: str
    text: str


def split(message: str) -> tuple[str, str]:
    """The reader's text, if there is any, and the user's own words, which follow it."""
    # Anywhere, since another plugin may have written in front of it.
    if not any(opening in message for opening in _OPENINGS) and not _PASTE_START.search(message):
        return "", message
    start = max((found.end() for found in _QUERY.finditer(message)), default=len(message))
    return message[:start], message[start:]


def pastes(reader_text: str) -> list[Paste]:
    """Each runs to the last end marker with its name, so markers inside it are only text."""
    found: list[Paste] = []
    position = reader_text.find(_WHOLE_FILES)
    while position >= 0 and (start := _PASTE_START.search(reader_text, position)):
        marker = f"** end of {start[1]} **"
        if (end := reader_text.rfind(marker, start.end())) < 0:
            break
        position = end + len(marker)
        found.append(Paste(start[1], reader_text[start.start() : position]))
    return found


def cut(reader_text: str, paste: Paste) -> str:
    return reader_text.replace(paste.text, f"(The text of {paste.name} is left out.)", 1)
