"""Which format a file is in, and the way in to its reader.

A damaged file can hang or crash the library that reads it, so call `extract` and `sheets_of` in
a child process.
"""

import importlib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePath
from typing import Protocol, runtime_checkable
from xml.etree.ElementTree import ParseError

from sfiles.documents.archive import OLD_OFFICE, ZIP
from sfiles.documents.document import Document, File, Unreadable, damaged
from sfiles.documents.sheets import Sheet

LARGEST = 200 * 10**6


class Reader(Protocol):
    """What a format's module offers."""

    def read(self, file: File) -> Document: ...


@runtime_checkable
class SheetReader(Protocol):
    """What a spreadsheet's module offers besides."""

    def sheets(self, file: File) -> list[Sheet]: ...


@dataclass(frozen=True)
class Format:
    """It takes a file with one of its `suffixes` that begins with one of its `starts`."""

    kind: str
    module: str
    suffixes: tuple[str, ...]
    starts: tuple[bytes, ...] = (b"",)

    @property
    def reader(self) -> Reader:
        """Imported only when its kind of file turns up."""
        return importlib.import_module(f"sfiles.documents.{self.module}")


PDF = Format("PDF", "pdf", (".pdf",), (b"%PDF-",))
IMAGE = Format(
    "image",
    "image",
    (".bmp", ".webp", ".avif", ".ico", ".heic", ".heif"),
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"),
)
FORMATS = (
    PDF,
    Format("Word document", "docx", (".docx", ".docm", ".dotx", ".doc"), (ZIP, OLD_OFFICE)),
    Format("spreadsheet", "xlsx", (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), (ZIP, OLD_OFFICE)),
    Format("notebook", "notebook", (".ipynb",)),
)
SUFFIXES = tuple(dict.fromkeys(suffix for each in FORMATS for suffix in each.suffixes))


def format_of(name: str, start: bytes) -> Format | None:
    """The first bytes outrank the name: many an exported `.xls` is plain text."""
    suffix = PurePath(name).suffix.lower()
    if start.startswith(PDF.starts) or (suffix in PDF.suffixes and b"%PDF-" in start):
        return PDF
    if start.startswith(IMAGE.starts) or (suffix in IMAGE.suffixes and b"\0" in start):
        return IMAGE
    takers = (each for each in FORMATS if suffix in each.suffixes and start.startswith(each.starts))
    return next(takers, None)


def extract(name: str, data: bytes, recognise: bool = True) -> Document:
    with _reader(name, data) as reader:
        return reader.read(File(name, data, recognise))


def sheets_of(name: str, data: bytes) -> list[Sheet]:
    with _reader(name, data) as reader:
        if not isinstance(reader, SheetReader):
            raise Unreadable(f"{name} is not a spreadsheet.", "Call read_file.", "not supported")
        return reader.sheets(File(name, data))


@contextmanager
def _reader(name: str, data: bytes) -> Iterator[Reader]:
    if not (found := format_of(name, data[:1024])):
        raise Unreadable(f"{name} is not a document.", "Call read_file.", "not supported")
    try:
        yield found.reader
    except (zipfile.BadZipFile, zlib.error, ParseError, KeyError, EOFError, OSError):
        raise damaged(name) from None
