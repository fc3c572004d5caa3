"""Changes the RTF or JSON of a document itself, and sees that it stays valid."""

from collections.abc import Sequence

from sfiles.base.encoding import decode
from sfiles.base.refusal import Refusal
from sfiles.documents.formats import extract
from sfiles.documents.writing import rtf
from sfiles.documents.writing.splicing import Splice, spliced_text


class Source:
    warnings = ()

    def __init__(self, name: str, data: bytes) -> None:
        file = decode(data)
        self._name, self._encoding, self.text = name, file.encoding, file.text

    def is_likely(self, splice: Splice) -> bool:
        return True

    def edited(self, splices: Sequence[Splice]) -> tuple[bytes, str]:
        """The file, and its text as it was read back."""
        if self.text.startswith(rtf.START):
            splices = [
                Splice(start, end, rtf.source_in_place_of(self.text[start:end], text))
                for start, end, text in splices
            ]
        text = spliced_text(self.text, splices)
        try:
            data = self._encoding.mark + self._encoding.encode(text)
            extract(self._name, data, recognise=False)
        except (Refusal, UnicodeEncodeError):
            raise Refusal(
                f"{self._name} would no longer open after that change.",
                "Send the text as read_file shows it.",
            ) from None
        return data, text
