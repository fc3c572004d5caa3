"""pypdf's objects, read without trusting their types and made from plain Python values."""

import codecs
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote_to_bytes

from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    IndirectObject,
    NameObject,
    NullObject,
    NumberObject,
    PdfObject,
    StreamObject,
    TextStringObject,
)


def entry(node: object, *path: str) -> Any:
    """The value at the end of `path`, or None if any step is missing or of the wrong type."""
    for key in path:
        value = node.get(key) if isinstance(node, dict) else None
        node = None if value is None else value.get_object()
    return None if isinstance(node, NullObject) else node


def items(array: object) -> list[Any]:
    return [item.get_object() for item in array] if isinstance(array, list) else []


def numbers(array: object) -> list[float]:
    return [float(item) for item in items(array) if isinstance(item, int | float)]


def whole(value: object) -> int:
    return int(value) if isinstance(value, int | float) else 0


def lineage(node: object) -> Iterator[DictionaryObject]:
    """A widget, then the fields above it."""
    for _ in range(50):  # a damaged file's parents can form a ring
        if not isinstance(node, DictionaryObject):
            return
        yield node
        node = entry(node, "/Parent")


def text_of(value: object) -> str:
    if isinstance(value, StreamObject):
        value = value.get_data()
    if isinstance(value, NameObject):
        # Some writers escape a name twice.
        escaped = value[1:].encode("utf-8", "surrogateescape").replace(b"%", b"%25")
        return unquote_to_bytes(re.sub(rb"#(?=[0-9a-fA-F]{2})", b"%", escaped)).decode(
            "utf-8", "replace"
        )
    if isinstance(value, bytes):
        wide = value.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE))
        value = value.decode("utf-16" if wide else "utf-8-sig", "replace")
    if not isinstance(value, str | int | float):
        return ""
    return re.sub(r"\r\n?", "\n", str(value)).replace("\0", "")


def pdf_value(value: object) -> PdfObject:
    """A plain `str` becomes a name; text must come as a TextStringObject."""
    if isinstance(value, PdfObject):
        return value
    if isinstance(value, dict):
        return DictionaryObject({NameObject(key): pdf_value(item) for key, item in value.items()})
    if isinstance(value, list):
        return ArrayObject(map(pdf_value, value))
    if isinstance(value, str):
        return NameObject(value)
    return NumberObject(value) if isinstance(value, int) else FloatObject(value)


def pdf_text(text: str) -> TextStringObject:
    # PDF's own 8-bit encoding would make "þÿ" a byte order mark.
    wide = codecs.BOM_UTF16_BE + text.encode("utf-16-be")
    return TextStringObject(text if text.isascii() else wide)


def put(node: DictionaryObject, key: str, value: object) -> None:
    node[NameObject(key)] = pdf_value(value)


def subdictionary(node: DictionaryObject, key: str) -> DictionaryObject:
    if not isinstance(entry(node, key), DictionaryObject):
        put(node, key, {})
    found: DictionaryObject = entry(node, key)
    return found


def add_object(writer: PdfWriter, value: object) -> IndirectObject:
    return writer._add_object(pdf_value(value))  # pypdf has no public way


def add_stream(writer: PdfWriter, data: bytes, entries: dict[str, object]) -> IndirectObject:
    stream = DecodedStreamObject()
    stream.set_data(data)
    for key, value in entries.items():
        put(stream, key, value)
    return add_object(writer, stream.flate_encode())


def _keep_the_bytes_of_names() -> None:
    """pypdf reads a name in a guessed encoding and writes it as UTF-8.

    That would change a Shift JIS checkbox's export value, and part a font with a GBK name from
    the page that uses it.
    """

    def decode(data: Any, errors: str = "") -> tuple[str, int]:
        return bytes(data).decode("utf-8", "surrogateescape"), len(data)

    def encode(name: NameObject) -> bytes:
        raw = name[1:].encode("utf-8", "surrogateescape")
        return b"/" + re.sub(rb"[^!-~]|[#%/()<>\[\]{}]", lambda odd: b"#%02X" % odd[0][0], raw)

    codec = codecs.CodecInfo(codecs.utf_8_encode, decode)
    codecs.register(lambda name: codec if name == "pdf_name" else None)
    NameObject.CHARSETS = ("pdf_name",)  # type: ignore[assignment]
    NameObject.renumber = encode  # type: ignore[method-assign, assignment]


_keep_the_bytes_of_names()
