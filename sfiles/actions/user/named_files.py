"""The text of the granted files that a chat message names, so that the model need not fetch it."""

from typing import Protocol

from sfiles.access import invented
from sfiles.access.gate import Gate
from sfiles.changes.seen import Seen
from sfiles.reading.small_files import small_text

_MOST_FILES = 3
_LONGEST_TEXT = 2500
_LONGEST_MESSAGE = 4000


class Uses(Protocol):
    gate: Gate
    seen: Seen


def texts_for(parts: Uses, message: str, room: int) -> list[str]:
    texts = []
    for file in invented.named_in(parts.gate, message[:_LONGEST_MESSAGE])[:_MOST_FILES]:
        heading = f"The text of {file}:\n```\n"
        text = small_text(file, min(_LONGEST_TEXT, room - len(heading) - 10))
        if text is not None:
            texts.append(f"{heading}{text}\n```")
            room -= len(texts[-1]) + 1
            parts.seen.note(file)
    return texts
