"""E-books: their pages in reading order."""

import re

from sfiles.base.encoding import decode
from sfiles.documents import marks
from sfiles.documents.archive import Archive, attribute
from sfiles.documents.document import Document, File, Unreadable
from sfiles.documents.html import page_text

_ENCRYPTION = "META-INF/encryption.xml"


def read(file: File) -> Document:
    archive = Archive(file)
    index = attribute(archive.xml("META-INF/container.xml").find(".//{*}rootfile"), "full-path")
    book = archive.xml(index)
    files = {each.get("id"): each.get("href", "") for each in book.iterfind(".//{*}item")}
    names = [archive.beside(index, files[e.get("idref")]) for e in book.iterfind(".//{*}itemref")]
    if _ENCRYPTION in archive.names:
        sealed = archive.xml(_ENCRYPTION).iterfind(".//{*}CipherReference")
        if any(archive.beside("", attribute(each, "URI")) in names for each in sealed):
            reason = f"{file.name} is locked by copy protection."
            raise Unreadable(reason, "Tell the user.", "locked")
    sheets = (name for name in sorted(archive.names) if name.endswith(".css"))
    sheet = "".join(archive.read(name).decode("utf-8", "replace") for name in sheets)
    lines = []
    for number, name in enumerate(names, 1):
        source = _with_end_tags(decode(archive.read(name)).text)
        lines += [marks.place(f"section {number}"), page_text(source, sheet=sheet)]
    return marks.document_of(lines)


def _with_end_tags(source: str) -> str:
    """To a browser's parser, XHTML's `<title/>` never ends."""
    return re.sub(
        r"<(title|script|style|a|span|div|td|sup|sub)\b([^<>]*)/>", r"<\1\2></\1>", source
    )
