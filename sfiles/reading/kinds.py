"""Which files need more than decoding to be read."""

from pathlib import Path
from typing import Literal

Kind = Literal["PDF", "Word document", "spreadsheet", "notebook", "image"]

ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_WORD = (".docx", ".docm", ".dotx", ".doc")
_SHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_IMAGE_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*")
_IMAGES = (".bmp", ".webp", ".avif", ".ico", ".heic", ".heif")
DOCUMENT_SUFFIXES = (".pdf", *_WORD, *_SHEETS)


def kind_of(path: Path, start: bytes) -> Kind | None:
    """The first bytes outrank the name: many an exported `.xls` is plain text."""
    suffix = path.suffix.lower()
    if start.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in start):
        return "PDF"
    if start.startswith(_IMAGE_STARTS) or (suffix in _IMAGES and b"\0" in start):
        return "image"
    if start.startswith((ZIP, OLD_OFFICE)) and suffix in _WORD + _SHEETS:
        return "Word document" if suffix in _WORD else "spreadsheet"
    return "notebook" if suffix == ".ipynb" else None
