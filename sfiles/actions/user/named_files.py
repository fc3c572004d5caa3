"""The text of the granted files that a chat message names, so that the model need not fetch it."""

from typing import Protocol

from sfiles.access import invented
from sfiles.access.gate import Gate
from sfiles.actions.model import wishes
from sfiles.actions.model.about import pointer, totals_of
from sfiles.changes.seen import Seen
from sfiles.reading.small_files import small_text
from sfiles.reading.wording import joined

_MOST_FILES = 3
_LONGEST_TEXT = 2500
_ANSWER = (
    "The file is already read: answer this question from its text, in one sentence, with no tool."
)
_LEAST_ROOM = 400
_LONGEST_MESSAGE = 4000


class Uses(Protocol):
    gate: Gate
    seen: Seen


def texts_for(parts: Uses, message: str, room: int) -> list[str]:
    texts, message = [], message[:_LONGEST_MESSAGE]
    named, is_question = invented.named_in(parts.gate, message), wishes.is_question(message)
    for file in named[:_MOST_FILES] or invented.called_in(parts.gate, message):
        heading = f"The text of {file}:\n```\n"
        text = small_text(file, min(_LONGEST_TEXT, room - len(heading) - 10))
        if text is not None:
            texts.append(f"{heading}{text}\n```")
            if is_question and (left := room - len(texts[-1]) - 1) > _LEAST_ROOM:
                extra = totals_of(file, min(left, _LONGEST_TEXT)) or pointer(text, message, left)
                texts[-1] = joined(texts[-1], extra.strip())
            room -= len(texts[-1]) + 1
            parts.seen.note(file)
    has_all = named and len(texts) == len(named)
    return [*texts, _ANSWER] if is_question and has_all else texts
