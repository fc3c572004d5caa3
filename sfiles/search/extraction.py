"""A file as the passages that the store keeps. For a document, this runs in a child process."""

import os
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sfiles.access.gate import Checked
from sfiles.base.display import one_line
from sfiles.base.encoding import NotText, detect_file
from sfiles.documents.document import Document, Unreadable, damaged, too_big
from sfiles.documents.formats import LARGEST, PDF, SUFFIXES, WEB_PAGE, extract
from sfiles.documents.ocr import RECOGNISED, UNREAD
from sfiles.reading.documents import format_for
from sfiles.reading.lines import as_text
from sfiles.search.tokens import indexed

MOST_CHARACTERS = 20 * 10**6
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp")
DOCUMENT_SUFFIXES = (*SUFFIXES, *WEB_PAGE.suffixes, *PICTURE_SUFFIXES)

# A `long` file is text that is not stored. `scans` is a document with pictures yet to be read.
Kind = Literal["text", "document", "scans", "long", "binary", "unreadable", "closed"]


class Passage(NamedTuple):
    """A page, a sheet or a whole file. `first` is its first line's number in read_file."""

    place: str
    first: int
    text: str


class Packed(NamedTuple):
    place: str
    first: int
    compressed: bytes
    words: str


@dataclass(frozen=True)
class Extracted:
    kind: Kind
    passages: tuple[Packed, ...] = ()
    why: str = ""


def extracted(file: Checked, recognition_seconds: float = 0) -> Extracted:
    """Scans are left for later, unless there is time to recognise them."""
    if found := format_for(file):
        deadline = time.monotonic() + recognition_seconds
        try:
            document = extract(str(file), file.read_bytes(LARGEST), deadline=deadline)
            return _from_document(str(file), document, is_paged=found == PDF)
        except Unreadable:
            if not found.is_text:
                raise
    with file.open() as opened:
        try:
            encoding = detect_file(opened)
        except NotText:
            if file.path.suffix.lower() in SUFFIXES:
                raise damaged(str(file)) from None
            return Extracted("binary")
        if os.fstat(opened.fileno()).st_size > MOST_CHARACTERS:
            return Extracted("long")
        return Extracted("text", (_packed(Passage("", 1, as_text(opened, encoding).read())),))


def unpacked(compressed: bytes) -> str:
    return zlib.decompress(compressed).decode("utf-8", "surrogatepass")


def _from_document(name: str, document: Document, is_paged: bool) -> Extracted:
    if sum(len(part.text) for part in document.parts) > MOST_CHARACTERS:
        raise too_big(name, f"{MOST_CHARACTERS:,} characters")
    has_scans = any(part.about in UNREAD for part in document.parts)
    passages = tuple(map(_packed, _passages(document, is_paged)))
    return Extracted("scans" if has_scans else "document", passages)


def _passages(document: Document, is_paged: bool) -> Iterator[Passage]:
    """A heading is left out, unless it holds a name that a person may look for."""
    number = 1
    for part in document.parts:
        lines = part.lines()
        is_named = part.place.startswith(("sheet ", "attachment "))
        skipped = 1 if part.place and not is_named else 0
        place = part.place
        if part.about == RECOGNISED:
            place += ", recognised text"
        elif "hidden" in part.about.partition("(")[0]:
            place += ", hidden"
        if text := "\n".join(lines[skipped:]):
            yield Passage(one_line(place), number + skipped, text)
        if not is_paged:
            number += len(lines)


def _packed(passage: Passage) -> Packed:
    compressed = zlib.compress(passage.text.encode("utf-8", "surrogatepass"), 1)
    return Packed(passage.place, passage.first, compressed, indexed(passage.text))
