"""Changes a Word or RTF document by its shown text, and reads the result back."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property

from sfiles.base.refusal import Refusal
from sfiles.documents.formats import extract
from sfiles.documents.writing.layout import Layout
from sfiles.documents.writing.lines import added_after, pattern_of, steps_for
from sfiles.documents.writing.paragraphs import BY_HAND, Editor, Step
from sfiles.documents.writing.splicing import Splice, spliced_text

_PART_HEADING = re.compile(r"^--- .+ ---$", re.MULTILINE)


class Prose:
    def __init__(self, name: str, data: bytes, editor: Callable[[bytes], Editor]) -> None:
        self._name, self._data = name, data
        self.text = self._read(data)
        self._editor = editor(data)
        self.warnings = self._editor.warnings

    def is_likely(self, splice: Splice) -> bool:
        """Not so a passage in a part's heading, or a number that the program counts itself."""
        lines = self._layout.lines
        line = lines[self._layout.line_at(splice.start)]
        return splice.end > line.start + len(line.prefix if line.paragraphs else line.text)

    def edited(self, splices: Sequence[Splice]) -> tuple[bytes, str]:
        """The file, and its text as it was read back."""
        return self._made(steps_for(self._layout, splices), spliced_text(self.text, splices))

    def extended(self, text: str) -> tuple[bytes, str]:
        """With these paragraphs at the end of the body."""
        heading = _PART_HEADING.search(self.text)
        end = heading.start() if heading else len(self.text)
        wanted = f"{self.text[:end]}\n{text}\n{self.text[end:]}"
        return self._made(added_after(self._layout, self._editor.last, text), wanted)

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self.text, self._editor, self._read)

    def _read(self, data: bytes) -> str:
        return extract(self._name, data, recognise=False).text

    def _made(self, steps: list[Step], wanted: str) -> tuple[bytes, str]:
        if not steps:
            raise Refusal(
                "That edit changes no text: numbers, bullets, heading signs and a comment's author"
                " are not text.",
                "Change the words themselves.",
            )
        data = self._editor.changed(steps)
        if self._words(text := self._read(data)) != self._words(wanted):
            raise Refusal(f"{self._name} would not read as asked after that change.", BY_HAND)
        return data, text

    def _words(self, text: str) -> str:
        """Without what may rightly differ: numbering, spacing, empty cells and empty parts."""
        patterns = {pattern_of(line.prefix) for line in self._layout.lines if line.prefix}
        prefix = "|".join(sorted(patterns, key=len, reverse=True)) or "(?!)"
        bare = re.sub(f"(?m)^(?:{prefix})+", "", _PART_HEADING.sub("", text))
        return re.sub(r"[\s|~^_()/;]", "", unicodedata.normalize("NFKC", bare))
