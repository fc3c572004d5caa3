"""The anydoc library's reading of a file, as marked lines.

Its own Markdown is not used: that escapes the user's characters and drops pictures.
"""

from collections.abc import Iterable, Iterator

import anydoc

from sfiles.documents import marks
from sfiles.documents.document import damaged, locked, too_big
from sfiles.documents.numbering import item, numeral

_FIRST = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}


def parsed(name: str, data: bytes, kind: anydoc.Format) -> anydoc.Document:
    try:
        return anydoc.to_document(data, kind)
    except anydoc.EncryptedError:
        raise locked(name) from None
    except anydoc.ResourceLimitError as error:
        raise too_big(name, f"what its reader can hold ({error.limit})") from None
    except anydoc.ConvertError:
        raise damaged(name) from None


def lines_of(document: anydoc.Document, quote: str = "") -> list[str]:
    """`quote` goes before a quotation, which is what a slide's notes come as."""
    writer = _Writer({note.id: n for n, note in enumerate(document.notes, 1)}, quote)
    lines = [*writer.lines(document.blocks), marks.place("footnotes")]
    for number, note in enumerate(document.notes, 1):
        lines.append(f"[^{number}] " + "\n".join(writer.lines(note.blocks)).lstrip())
    return lines


def labelled(blocks: Iterable[anydoc.Block], label: str = "") -> Iterator[tuple[str, str]]:
    """Each paragraph's number or bullet, and its text with only strikes marked."""
    for block in blocks:
        if (content := block.content) is not None:
            inlines = (inner for each in content for inner in each.content or [each])
            yield label, "".join(map(_bare, inlines))
        elif listing := block.list:
            for own, inner in _items(listing):
                yield from labelled(inner, own)
        elif table := block.table:
            cells = (slot.cell for row in table.grid for slot in row)
            yield from labelled(inner for cell in cells if cell for inner in cell.blocks)
        else:
            yield from labelled(block.blocks or ())
        label = ""


def _bare(inline: anydoc.Inline) -> str:
    text = inline.text or ""
    return text.join(marks.STRUCK) if inline.style and inline.style.strike else text


def _items(listing: anydoc.List) -> Iterator[tuple[str, list[anydoc.Block]]]:
    first = _FIRST.get(listing.marker, "1")
    for number, entry in enumerate(listing.items, listing.start):
        usual = "-" if listing.marker == "bullet" else f"{numeral(number, first)}."
        yield entry.marker_label or usual, entry.blocks


class _Writer:
    def __init__(self, note_numbers: dict[str, int], quote: str) -> None:
        self._note_numbers = note_numbers
        self._quote = quote

    def lines(self, blocks: Iterable[anydoc.Block], depth: int = 0) -> Iterator[str]:
        for block in blocks:
            if (content := block.content) is not None:
                text = self._text(content)
                yield item("#" * (block.level or 0), 0, text)
            elif listing := block.list:
                yield from self._list(listing, depth)
            elif table := block.table:
                yield from marks.table([list(map(self._cell, row)) for row in table.grid])
            elif quoted := block.blocks:
                yield self._quote + "\n".join(self.lines(quoted, depth))
            elif text := block.text or "":
                yield f"${text}$" if block.kind == "math" else text

    def _list(self, listing: anydoc.List, depth: int) -> Iterator[str]:
        for label, blocks in _items(listing):
            text = "\n".join(self.lines(blocks, depth + 1))
            # An item that only holds a deeper list has no label of its own.
            is_bare = not text.strip() or blocks[0].kind == "list"
            yield text if is_bare else item(label, depth, text)

    def _cell(self, slot: anydoc.CellSlot) -> str:
        return "\n".join(self.lines(cell.blocks)) if (cell := slot.cell) else ""

    def _text(self, inlines: Iterable[anydoc.Inline]) -> str:
        return "".join(map(self._inline, inlines))

    def _inline(self, inline: anydoc.Inline) -> str:
        text = inline.text or ""
        match inline.kind:
            case "text":
                return _bare(inline)
            case "link" if inline.target:
                return marks.link(self._text(inline.content or ()), inline.target.value)
            case "image":
                return marks.picture(inline.alt or "")
            case "note_ref":
                return f"[^{self._note_numbers.get(inline.note_id or '', '?')}]"
            case "line_break":
                return "\n"
            case "math":
                return f"${text}$"
            case "checkbox":
                return marks.tick_box(bool(inline.checked))
        return text
