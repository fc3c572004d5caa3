"""The text of the granted files that a chat message names, so that the model need not fetch it."""

from typing import Protocol

from sfiles.access import invented
from sfiles.access.gate import Gate
from sfiles.actions.model import wishes
from sfiles.actions.model.about import is_table, pointer, totals_of
from sfiles.changes.seen import Seen
from sfiles.reading.small_files import small_text
from sfiles.reading.wording import joined

_MOST_FILES = 3
_LONGEST_TEXT = 2500
_ANSWER = "Answer in one sentence of plain words, not JSON."
_LEAST_ROOM = 400
_LONGEST_MESSAGE = 4000


class Uses(Protocol):
    gate: Gate
    seen: Seen


def texts_for(parts: Uses, message: str, room: int) -> tuple[list[str], str]:
    """Also a line to follow a question that they answer, or a small model would read them again."""
    texts, message = [], message[:_LONGEST_MESSAGE]
    named, is_question = invented.named_in(parts.gate, message), wishes.is_question(message)
    room -= len(_ANSWER) + 2
    for file in named[:_MOST_FILES] or invented.called_in(parts.gate, message):
        heading = f"The text of {file}:\n```\n"
        text = small_text(file, min(_LONGEST_TEXT, room - len(heading) - 10))
        if text is not None:
            shown = f"{heading}{text}\n```"
            if is_question and (left := min(room - len(shown) - 1, _LONGEST_TEXT)) > _LEAST_ROOM:
                shown = joined(shown, totals_of(file, left) or pointer(text, message, left))
            texts.append(shown)
            room -= len(shown) + 1
            parts.seen.note(file)
    # Kept from its tools, it picks the wrong total.
    is_answered = len(texts) == len(named) > 0 and not any(map(is_table, named))
    return texts, _ANSWER if is_question and is_answered else ""
