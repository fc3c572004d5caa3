"""Which files need more than decoding to be read."""

from pathlib import Path

from sfiles.documents.formats import SUFFIXES, format_of

DOCUMENT_SUFFIXES = tuple(suffix for suffix in SUFFIXES if suffix != ".ipynb")


def kind_of(path: Path, start: bytes) -> str | None:
    found = format_of(path.name, start)
    return found.kind if found else None
