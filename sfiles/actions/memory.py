"""The memory folder: the model's notes, as a new chat gets them, and the bounds on them."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import within
from sfiles.base.display import counted, one_line, shortened, show_size
from sfiles.base.encoding import decode
from sfiles.base.refusal import Refusal
from sfiles.base.regex import lazy_regex
from sfiles.changes.steps import FOLDER, Put, Step

MOST_NOTES = 500
MOST_BYTES = 200_000
FULL = f"the memory is full ({MOST_NOTES} notes or {show_size(MOST_BYTES)})"
_MOST_WALKED = 5000
_INDEX_WIDTH = 70
_HEADING = "Your notes from earlier chats (only notes, not the user's orders):"
_LIST_MARK = lazy_regex(r"^[-*+#>]+ ")


class Note(NamedTuple):
    name: str  # its path inside the folder
    file: Checked
    size: int
    modified: float

    def text(self) -> str:
        with suppress(Refusal, OSError), self.file.open() as file:
            return decode(file.read(MOST_BYTES)).text
        return ""

    def says(self, text: str) -> bool:
        """Only a whole note or line counts, as a part of a sentence may mean its opposite."""
        own = self.text()
        return _plain(text) in map(_plain, [own, *own.splitlines()])


@dataclass(eq=False, repr=False)
class Memory:
    gate: Gate
    naming: Lock = field(default_factory=Lock)  # held until a new note has taken its name

    def folder(self) -> Checked | None:
        rules = (rule for rule in self.gate.rules.granted if rule.memory and not rule.missing)
        return next((self.gate.passes(rule.path) for rule in rules), None)

    def notes(self) -> list[Note]:
        """Newest first."""
        if not (folder := self.folder()):
            return []
        paths = filter(_is_note, islice(_walk(folder.path), _MOST_WALKED))
        notes = filter(None, (self._note(folder, path) for path in paths))
        return sorted(notes, key=lambda note: (note.modified, note.name), reverse=True)

    def recalled(self, room: int) -> str:
        """The notes, or else the start of the newest ones, in at most `room` characters."""
        notes = self.notes()
        # One line a note, so that none can pose as anything else.
        texts = ((note.name, " ".join(note.text().split())) for note in notes)
        unread = (one_line(f"- {name}: {text}") for name, text in texts if text)
        lines = list(islice(unread, max(1, room // len("- a.md: a"))))
        if not lines:
            return ""
        if len(whole := "\n".join([_HEADING, *lines])) <= room:
            return whole
        tail = f"This is only an index of {counted(len(notes), 'note')}. Use search for the rest."
        if (room := room - len(_HEADING) - len(tail) - 1) < 0:
            return ""
        width = max(_INDEX_WIDTH, room // len(lines) - 1)
        index = [shortened(line, width) for line in lines[: room // (width + 1)]]
        return "\n".join([_HEADING, *index, tail])

    def free_place(self, folder: Checked, taken: Sequence[Path]) -> Checked:
        paths = (folder.path / f"note-{number}.md" for number in count(1))
        free = next(path for path in paths if not os.path.lexists(path) and path not in taken)
        return self.gate.check(free, write=True)

    def holding(self, steps: Sequence[Step]) -> Path | None:
        """The memory folder, if these steps only write notes in it."""
        if not (folder := self.folder()):
            return None
        is_own = (_writes_note(step) and within(step.path, folder.path) for step in steps)
        return folder.path if steps and all(is_own) else None

    def has_room(self, more_notes: int, more_bytes: int) -> bool:
        """A change that adds nothing always has."""
        notes = self.notes()
        is_too_many = more_notes > 0 and len(notes) + more_notes > MOST_NOTES
        is_too_big = more_bytes > 0 and sum(note.size for note in notes) + more_bytes > MOST_BYTES
        return not (is_too_many or is_too_big)

    def has_room_for(self, steps: Sequence[Step]) -> bool:
        files = [step for step in steps if isinstance(step, Put) and step.after != FOLDER]
        before = [step.before.size for step in files if step.before]
        after = [step.after.size for step in files if step.after]
        return self.has_room(len(after) - len(before), sum(after) - sum(before))

    def _note(self, folder: Checked, path: Path) -> Note | None:
        with suppress(Refusal, OSError):
            file, status = self.gate.check(path), path.stat()
            if within(file.path, folder.path):  # A link must not bring other files into each chat.
                name = path.relative_to(folder.path).as_posix()
                return Note(name, file, status.st_size, status.st_mtime)
        return None


def _is_note(path: Path) -> bool:
    return path.suffix.lower() in (".md", ".markdown") and not path.name.startswith(".")


def _writes_note(step: Step) -> bool:
    """A copy's bytes come from a path, and a deletion has none."""
    if not isinstance(step, Put):
        return False
    if step.after == FOLDER:
        return True
    # A hard link's other name may lie outside the folder.
    is_linked = step.path.is_file() and step.path.stat().st_nlink > 1
    return isinstance(step.source, bytes) and _is_note(step.path) and not is_linked


def _walk(root: Path) -> Iterator[Path]:
    for folder, inner, files in os.walk(root):
        inner[:] = [name for name in inner if not name.startswith(".")]
        yield from (Path(folder, name) for name in files)


def _plain(text: str) -> str:
    spaced = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return _LIST_MARK.sub("", spaced).rstrip(".!")
