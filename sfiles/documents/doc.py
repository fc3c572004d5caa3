"""Word's old format. No one library reads it truly, so three readings are joined.

office-oxide has the text: it knows what is deleted, hidden or raised. anydoc has the clause
numbers. Tick boxes and the places of notes and pictures, which office-oxide drops, are first
turned into stand-in characters, as [MS-DOC] describes them.
"""

import io
import re
import struct
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import count, pairwise

import anydoc
import olefile

from sfiles.documents import marks
from sfiles.documents.anydoc_text import labelled, parsed
from sfiles.documents.document import Document, File
from sfiles.documents.oxide_text import Node, lines_of, sections_of, text_of

# Letters that no one types, and that fit in one byte, as the text may have only one for each.
_NOTE, _COMMENT, _PICTURE, _BOX, _NOTHING = "\x81\x8d\x8f\x90\x9d"
_STAND_INS = {"\x02": _NOTE, "\x05": _COMMENT, "\x01": _PICTURE, "\x08": _PICTURE}
_SPECIAL = re.compile("(\x13 *FORMCHECKBOX[^\x15]*\x15)|\x13[^\x13-\x15]*|[\x01\x02\x05\x08]")
# The settings of a form field: the size of their header, its blanks, a version, and some bits.
_FIELD_SETTINGS = re.compile(rb"D\0\0{62}\xff{4}(..)....(..)", re.DOTALL)
_IS_BOX, _AS_BY_DEFAULT = 1, 25
_SET_FONT, _SET_SIZE = b"\x4f\x4a", b"\x43\x4a"
# In half points, and larger than any page.
_SYMBOL_SIZES = {3001: "Symbol", 3002: "Wingdings", 3003: "Wingdings 2"}
_LEFT_OUT = "Any hidden text, tracked removals and equations are left out."


def read(file: File) -> Document:
    copy = io.BytesIO(file.data)
    with olefile.OleFileIO(copy, write_mode=True) as parts:
        numbered = parsed(file.name, file.data, "doc")
        parts.write_stream("WordDocument", _with_stand_ins(parts))
        boxes = list(_boxes(parts.openstream("Data").read())) if parts.exists("Data") else []
        sections = sections_of(file.name, copy.getvalue(), "doc")
    nodes = [node for section in sections for node in section["elements"]]
    for node in _paragraphs(nodes):
        for run in node.get("content", ()):
            run["font_name"] = _SYMBOL_SIZES.get(run.get("font_size_half_pt"))
    _add_labels([node for node in nodes if "marker" not in node], numbered)
    body = "\n".join(lines_of(node for node in nodes if node["type"] != "image"))
    return marks.document_of([_spelled_out(body, boxes), *_margins(sections, nodes)], [_LEFT_OUT])


def _with_stand_ins(parts: "olefile.OleFileIO[str]") -> bytes:
    stream = bytearray(parts.openstream("WordDocument").read())
    table = parts.openstream("1Table" if stream[0x0B] & 0x02 else "0Table").read()
    _size_symbol_fonts(stream, table)
    (body_length,) = struct.unpack_from("<I", stream, 0x4C)
    (at,) = struct.unpack_from("<I", stream, 0x1A2)
    while table[at] == 1:  # formatting, which comes before the table of the text's pieces
        at += 3 + struct.unpack_from("<H", table, at + 1)[0]
    pieces = struct.unpack_from("<I", table, at + 1)[0] // 12
    bounds = struct.unpack_from(f"<{pieces + 1}I", table, at + 5)
    for index, (first, last) in enumerate(pairwise(bounds)):
        (start,) = struct.unpack_from("<I", table, at + 5 + 4 * len(bounds) + 8 * index + 2)
        width, encoding = 2, "utf-16-le"
        if start & 0x40000000:
            start, width, encoding = (start & 0x3FFFFFFF) // 2, 1, "latin-1"
        piece = slice(start, start + width * max(0, min(last, body_length) - first))
        text = stream[piece].decode(encoding, "surrogatepass")
        stream[piece] = _SPECIAL.sub(_stand_in, text).encode(encoding, "surrogatepass")
    return bytes(stream)


def _size_symbol_fonts(stream: bytearray, table: bytes) -> None:
    """office-oxide tells a run's size but not its font, so each symbol font becomes a size."""
    sizes = {font: size for size, font in _SYMBOL_SIZES.items()}
    swaps = {
        _SET_FONT + struct.pack("<H", index): _SET_SIZE + struct.pack("<H", sizes[font])
        for index, font in enumerate(_fonts(stream, table))
        if font in sizes
    }
    for place in _looks(stream, table):
        for font, size in swaps.items():
            if font in (look := bytes(stream[place])):
                stream[place] = re.sub(re.escape(font) + b"|(?s:%b..)" % _SET_SIZE, size, look)


def _fonts(stream: bytearray, table: bytes) -> Iterator[str]:
    at, length = struct.unpack_from("<II", stream, 0x112)
    entry = at + 4
    while entry < at + length:
        end = entry + table[entry] + 1
        yield table[entry + 40 : end].decode("utf-16-le", "replace").partition("\0")[0]
        entry = end


def _looks(stream: bytearray, table: bytes) -> Iterator[slice]:
    """Where each run's formatting is, in the pages of 512 bytes that hold it."""
    at, length = struct.unpack_from("<II", stream, 0xFA)
    for number in struct.unpack_from(f"<{length // 8}I", table, at + 4 * (length // 8 + 1)):
        page = 512 * number
        runs = stream[page + 511]
        for offset in filter(None, stream[page + 4 * runs + 4 : page + 5 * runs + 4]):
            start = page + 2 * offset + 1
            yield slice(start, start + stream[start - 1])


def _stand_in(found: re.Match[str]) -> str:
    return _BOX.ljust(len(found[0]), _NOTHING) if found[1] else _STAND_INS.get(found[0], found[0])


def _boxes(data: bytes) -> Iterator[str]:
    for found in _FIELD_SETTINGS.finditer(data):
        bits, name_length = (int.from_bytes(field, "little") for field in found.groups())
        state = bits >> 2 & 0x1F
        if state == _AS_BY_DEFAULT:
            state = data[found.end() + 2 * name_length + 2]
        if bits & 0x03 == _IS_BOX:
            yield marks.tick_box(bool(state))


def _spelled_out(body: str, boxes: list[str]) -> str:
    states = iter(boxes if len(boxes) == body.count(_BOX) else ())
    notes, comments = count(1), count(1)
    body = re.sub(_BOX, lambda _: next(states, marks.UNKNOWN_BOX), body)
    # A note's mark is raised, and is known for one without that.
    body = re.sub(_NOTE, lambda _: f"[^{next(notes)}]", body)
    body = re.sub(_COMMENT, lambda _: marks.comment(next(comments)).rstrip(), body)
    return body.replace(_PICTURE, marks.picture()).replace(_NOTHING, "")


def _margins(sections: list[Node], nodes: list[Node]) -> Iterator[str]:
    notes = [node for node in nodes if node.get("marker") not in (None, "comment")]
    yield marks.place("footnotes")
    for number, note in enumerate(notes, 1):
        yield f"[^{number}] " + "\n".join(lines_of(note["content"])).lstrip()
    for section in sections:
        for key, margin in section.items():
            if key.endswith(("header", "footer")) and margin:
                yield from (marks.place(key.rpartition("_")[2]), *lines_of(margin["content"]))
    yield marks.place("comments")
    for number, note in enumerate((n for n in nodes if n.get("marker") == "comment"), 1):
        yield marks.comment(number, note.get("author", "")) + "\n".join(lines_of(note["content"]))


def _add_labels(nodes: list[Node], numbered: anydoc.Document) -> None:
    """Pairs the paragraphs of the two readings, which differ where text is deleted or hidden."""
    ours = [node for node in _paragraphs(nodes) if _letters(text_of(node))]
    theirs = [(label, text) for label, text in labelled(numbered.blocks) if _letters(text)]
    keys = [_letters(text_of(node)) for node in ours], [_letters(text) for _, text in theirs]
    for _, start, end, their_start, their_end in SequenceMatcher(None, *keys).get_opcodes():
        if end - start != their_end - their_start:
            continue
        for node, (label, text) in zip(ours[start:end], theirs[their_start:their_end], strict=True):
            bare, own = marks.unmarked(text), marks.unmarked(text_of(node)).strip()
            if text != bare == text_of(node):  # struck by its style, which only anydoc follows
                node["content"] = [{"type": "text", "text": text}]
            # A heading's number comes as part of its text.
            if node["type"] == "heading" and not label and bare.strip().endswith(own):
                label = bare.strip().removesuffix(own).strip()
            if label:
                node["label"] = label


def _paragraphs(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.get("type") in ("paragraph", "heading"):
            yield node
            continue
        for key in ("items", "rows", "cells", "content"):
            yield from _paragraphs(node.get(key, ()))
        if nested := node.get("nested"):
            yield from _paragraphs([nested])


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)
