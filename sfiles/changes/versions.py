"""A file that is about to be changed, and in which way it can be. Quick to import."""

import json
from dataclasses import dataclass
from typing import NamedTuple

from sfiles.access.gate import Checked
from sfiles.base.encoding import decode
from sfiles.base.refusal import Refusal
from sfiles.documents import delimited
from sfiles.documents.formats import format_of
from sfiles.documents.writing.names import MADE_FROM_TEXT, require_makeable, require_writable


class Passage(NamedTuple):
    """What an edit asks for."""

    old: str
    new: str
    everywhere: bool = False
    whole_words: bool = False


@dataclass(frozen=True)
class Version:
    """A file's bytes, and the waiting changes that are in them."""

    file: Checked
    data: bytes
    parents: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if self.data:
            require_writable(self.file.path, self.data)
        else:
            require_makeable(self.file.path)

    @property
    def module(self) -> str:
        """The name of its reader, if it has one."""
        found = format_of(self.file.path.name, self.data[:1024])
        return found.module if found else ""

    @property
    def is_document(self) -> bool:
        """Whether it is changed by the text that read_file shows, rather than by its bytes."""
        if not self.data:
            return self.file.path.suffix.lower() in MADE_FROM_TEXT
        if self.module == "notebook":
            return _parses(self.data)
        return self.module in ("docx", "rtf", "xlsx")

    @property
    def is_workbook(self) -> bool:
        return self.module == "xlsx"

    @property
    def has_cells(self) -> bool:
        return self.is_workbook or self.file.path.suffix.lower() in delimited.SUFFIXES


def _parses(notebook: bytes) -> bool:
    """A damaged one is mended as the text that it is."""
    try:
        return isinstance(json.loads(decode(notebook).text)["cells"], list)
    except (Refusal, ValueError, LookupError, TypeError, RecursionError):
        return False
