"""The text of the granted files that a chat message names, so that the model need not fetch it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Protocol

from sfiles.access import invented
from sfiles.access.gate import Checked, Gate
from sfiles.base.refusal import Refusal
from sfiles.changes.seen import Seen
from sfiles.reading.small_files import small_text

_MOST_FILES = 3
_MOST_NAMES = 12
_LONGEST_TEXT = 2500
_LONGEST_MESSAGE = 4000
# With an ending, as `a/b.txt` and `.gitignore` have, or one of the names that never has one.
_NAME = re.compile(r"[\w~:/\\.-]*\.[A-Za-z]\w{0,11}(?![\w/\\])|\b(?:\w+file|README|LICENSE)\b")


class Uses(Protocol):
    gate: Gate
    seen: Seen


def texts_for(parts: Uses, message: str, room: int) -> list[str]:
    texts = []
    for file in islice(dict.fromkeys(_named(parts.gate, message[:_LONGEST_MESSAGE])), _MOST_FILES):
        heading = f"The text of {file}:\n<file>\n"
        text = small_text(file, min(_LONGEST_TEXT, room - len(heading) - 10))
        if text is not None:
            texts.append(f"{heading}{text}\n</file>")
            room -= len(texts[-1]) + 1
            parts.seen.note(file)
    return texts


def _named(gate: Gate, message: str) -> Iterator[Checked]:
    for found in islice(_NAME.finditer(message), _MOST_NAMES):
        # A name may hold spaces, so the words before it are tried with it, the most first.
        before = re.findall(r"\S+ ", message[max(0, found.start() - 80) : found.start()])[-3:]
        spellings = ["".join(before[start:]) + found[0] for start in range(len(before) + 1)]
        with suppress(Refusal):
            if file := invented.first_meant(gate, [name.lstrip("\"'`(") for name in spellings]):
                yield file
