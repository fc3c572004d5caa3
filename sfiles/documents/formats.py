"""Which format a file is in, and the way in to its reader.

A damaged file can hang or crash the library that reads it, so call `extract` and `sheets_of` in
a child process.
"""

import importlib
import math
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Protocol, runtime_checkable
from xml.etree.ElementTree import ParseError

from sfiles.access.secrets import is_secret, lists_passwords
from sfiles.base.display import show_size
from sfiles.base.encoding import NotText, decode
from sfiles.documents.archive import OLD_OFFICE, ZIP
from sfiles.documents.document import Document, File, Part, Unreadable, damaged, locked, too_big
from sfiles.documents.sheets import Sheet

LARGEST = 200 * 10**6
_DEEPEST_ATTACHMENT = 4
NOT_ON_EVERY_SYSTEM = {"anydoc": ".docx, .doc, .rtf and .pptx", "office_oxide": ".doc and .ppt"}
# A locked .docx, .xlsx or .pptx is kept as a stream of this name, in the old kind of container.
_LOCKED_PACKAGE = "EncryptedPackage".encode("utf-16-le")
# What the readers and their libraries raise at a file that is not as its format says.
_MALFORMED = (
    *(zipfile.BadZipFile, zlib.error, ParseError, struct.error, NotText),
    *(LookupError, ValueError, OverflowError, EOFError, OSError),
)


class Reader(Protocol):
    """What a format's module offers."""

    def read(self, file: File) -> Document: ...


@runtime_checkable
class SheetReader(Protocol):
    """What a spreadsheet's module offers besides."""

    def sheets(self, file: File) -> list[Sheet]: ...


@dataclass(frozen=True)
class Format:
    """It takes a file with one of its `suffixes` that begins with one of its `starts`.

    `is_text` says that the file is itself text, which can be read and edited as such.
    """

    kind: str
    module: str
    suffixes: tuple[str, ...]
    starts: tuple[bytes, ...] = (b"",)
    is_text: bool = False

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
WEB_PAGE = Format("web page", "html", (".html", ".htm", ".xhtml"), is_text=True)
_WORD = (".docx", ".docm", ".dotx", ".dotm", ".doc", ".dot")
_EXCEL = (".xlsx", ".xlsm", ".xltx", ".xltm", ".xls")
_POWERPOINT = (".pptx", ".pptm", ".ppsx", ".potx", ".ppt", ".pps")
FORMATS = (
    PDF,
    Format("Word document", "docx", _WORD, (ZIP,)),
    Format("Word document", "doc", _WORD, (OLD_OFFICE,)),
    Format("Rich Text document", "rtf", (".rtf", ".doc"), (b"{\\rtf",), is_text=True),
    Format("text document", "odt", (".odt", ".ott"), (ZIP,)),
    Format("spreadsheet", "xlsx", _EXCEL, (ZIP,)),
    Format("spreadsheet", "xls", (*_EXCEL, ".xlsb"), (OLD_OFFICE,)),
    Format("spreadsheet", "xlsb", (".xlsb",), (ZIP,)),
    Format("spreadsheet", "ods", (".ods", ".ots"), (ZIP,)),
    Format("slides", "pptx", _POWERPOINT, (ZIP,)),
    Format("slides", "ppt", _POWERPOINT, (OLD_OFFICE,)),
    Format("slides", "odp", (".odp", ".otp"), (ZIP,)),
    Format("e-book", "epub", (".epub",), (ZIP,)),
    Format("mail", "eml", (".eml",), is_text=True),
    Format("mail", "msg", (".msg",), (OLD_OFFICE,)),
    Format("notebook", "notebook", (".ipynb",), is_text=True),
    WEB_PAGE,
)
# Not web pages, as most of those are a program's source.
SUFFIXES = tuple(dict.fromkeys(s for each in FORMATS if each != WEB_PAGE for s in each.suffixes))


def format_of(name: str, start: bytes) -> Format | None:
    """The first bytes outrank the name: many an exported `.xls` is plain text."""
    suffix = PurePath(name).suffix.lower()
    if start.startswith(PDF.starts) or (suffix in PDF.suffixes and b"%PDF-" in start):
        return PDF
    if start.startswith(IMAGE.starts) or (suffix in IMAGE.suffixes and b"\0" in start):
        return IMAGE
    if suffix in (".xls", ".doc") and re.search(rb"(?i)<html|<table", start) and b"\0" not in start:
        return WEB_PAGE
    takers = (each for each in FORMATS if suffix in each.suffixes and start.startswith(each.starts))
    return next(takers, None)


def is_locked_package(data: bytes) -> bool:
    return data.startswith(OLD_OFFICE) and _LOCKED_PACKAGE in data


def extract(name: str, data: bytes, recognise: bool = True, deadline: float = math.inf) -> Document:
    """Recognising a scan's text takes seconds a page, and stops at `deadline` (monotonic)."""
    return _extracted(File(name, data, deadline if recognise else -math.inf), 0)


def sheets_of(name: str, data: bytes) -> list[Sheet]:
    with _reader(file := File(name, data)) as reader:
        if not isinstance(reader, SheetReader):
            raise Unreadable(f"{name} is not a spreadsheet.", "Call read_file.", "not supported")
        return reader.sheets(file)


def _extracted(file: File, depth: int) -> Document:
    with _reader(file) as reader:
        document = reader.read(file)
    inner = [_attachment(each, depth + 1).attached_as(each.name) for each in document.attachments]
    return replace(document, attachments=()).followed_by(inner)


def _attachment(file: File, depth: int) -> Document:
    """One that cannot be read is still named, with the reason."""
    try:
        if is_secret(Path(file.name or "unnamed")) or lists_passwords(file.data):
            why = "a secret file"
        elif depth > _DEEPEST_ATTACHMENT:
            why = "nested too deep"
        elif format_of(file.name, file.data[:1024]):
            inner = _extracted(file, depth)
            return replace(inner, parts=inner.parts or [Part("", "")])
        else:
            return Document([Part("", decode(file.data).text)])
    except Unreadable as refusal:
        why = refusal.why
    except NotText:
        why = f"a binary file of {show_size(len(file.data))}"
    return Document([Part("", "", f": not read ({why})")])


@contextmanager
def _reader(file: File) -> Iterator[Reader]:
    name = file.name
    if not (found := format_of(name, file.data[:1024])):
        raise Unreadable(f"{name} is not a document.", "Call read_file.", "not supported")
    if found.module != "msg" and is_locked_package(file.data):
        raise locked(name)
    try:
        yield found.reader
    except ModuleNotFoundError as error:
        if error.name not in NOT_ON_EVERY_SYSTEM:
            raise
        raise Unreadable(
            f"{name} cannot be read here: the {error.name} library has no build for this system.",
            "Ask the user to save it as PDF or OpenDocument.",
            "not supported",
        ) from None
    except RecursionError:
        raise too_big(name, "about 200 levels of nesting") from None
    except _MALFORMED:
        raise damaged(name) from None
