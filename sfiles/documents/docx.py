"""Word documents."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from sfiles.documents.archive import OLD_OFFICE, unzipped
from sfiles.documents.document import Document, File, Part, Unreadable

_WORD_BODY = re.compile(r"word/document\d*\.xml")
_WORD_EXTRAS = re.compile(r"word/(header|footer|footnotes|endnotes|comments)\d*\.xml")
_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Formatting, tracked removals, and the second copy of a text box that is kept for older readers.
_NOT_TEXT = {"pPr", "rPr", "del", "moveFrom", "Fallback", "rt"}


def read(file: File) -> Document:
    """The body as it reads with tracked changes accepted, then headers, notes and comments."""
    if file.data.startswith(OLD_OFFICE):
        raise Unreadable(
            f"{file.name} is in Word's old format, or locked with a password.",
            "Ask the user to save it as an unlocked .docx or PDF.",
            "not supported",
        )
    archive = unzipped(file)
    names = sorted(archive.namelist())
    places = {next(filter(_WORD_BODY.fullmatch, names), "word/document.xml"): ""}
    places |= {found[0]: found[1] for found in map(_WORD_EXTRAS.fullmatch, names) if found}
    parts = (
        Part(place, "\n".join(_paragraphs(ElementTree.fromstring(archive.read(name)))))
        for name, place in places.items()
    )
    return Document([part for part in parts if part.text])


def _name(element: Element) -> str:
    """Without its namespace, which differs between Word's ordinary and strict formats."""
    return element.tag.rpartition("}")[2]


def _paragraphs(parent: Element) -> Iterator[str]:
    for child in parent:
        if _name(child) == "p":
            if text := _run_text(child).strip():
                yield _marker(child) + text
        elif _name(child) == "tr":
            cells = (cell for cell in child if _name(cell) in ("tc", "sdt"))
            texts = [" ".join(_paragraphs(cell)).replace("\n", " ") for cell in cells]
            if any(texts):
                yield " | ".join(texts)
        elif _name(child) not in _NOT_TEXT:
            yield from _paragraphs(child)


def _run_text(element: Element) -> str:
    name = _name(element)
    if name in _NOT_TEXT:
        return ""
    if name == "t":
        return element.text or ""
    inner = "".join(map(_run_text, element))
    return f"\n{inner}\n" if name == "p" else _SIGNS.get(name, inner)


def _marker(paragraph: Element) -> str:
    """Markdown's signs for a heading and a list item."""
    style = paragraph.find("{*}pPr/{*}pStyle")
    named = "".join(style.attrib.values()) if style is not None else ""
    if heading := re.fullmatch(r"Heading([1-6])|Title", named):
        return "#" * int(heading[1] or 1) + " "
    is_item = paragraph.find("{*}pPr/{*}numPr") is not None
    return "- " if is_item or named.startswith(("ListBullet", "ListNumber")) else ""
