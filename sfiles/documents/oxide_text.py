"""The office-oxide library's reading of an old Word or PowerPoint file, as marked lines."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

import office_oxide

from sfiles.documents import marks
from sfiles.documents.document import damaged, locked
from sfiles.documents.marks import Look
from sfiles.documents.numbering import item

Node = dict[str, Any]


def sections_of(name: str, data: bytes, kind: Literal["doc", "ppt"]) -> list[Node]:
    try:
        sections: list[Node] = office_oxide.Document.from_bytes(data, kind).to_ir()["sections"]
    except office_oxide.OfficeOxideError as error:
        is_locked = any(word in str(error).lower() for word in ("encrypt", "password"))
        raise locked(name) if is_locked else damaged(name) from None
    return sections


def lines_of(nodes: Iterable[Node], depth: int | None = None) -> Iterator[str]:
    """A paragraph in a list gets its `label`, or else a bullet. `depth` is that list's."""
    for node in nodes:
        match node["type"]:
            case "heading":
                yield item("#" * node["level"], 0, item(node.get("label", ""), 0, text_of(node)))
            case "paragraph" if text := text_of(node):
                yield item(node.get("label", "" if depth is None else "-"), depth or 0, text)
            case "list":
                yield from _list(node, 0)
            case "table":
                yield from marks.table(_rows(node))
            case "image":
                yield marks.picture(node.get("alt_text") or "")
            case "text_box":
                yield from lines_of(node["content"])


def text_of(node: Node) -> str:
    return "".join(map(_inline, node.get("content", ())))


def _inline(node: Node) -> str:
    if node["type"] == "line_break":
        return "\n"
    height = node.get("vertical_align")
    look = Look(
        struck=node.get("strikethrough", False),
        raised=height == "superscript",
        lowered=height == "subscript",
        font=node.get("font_name") or "",
    )
    return marks.link(marks.marked(node.get("text", ""), look), node.get("hyperlink") or "")


def _list(listing: Node, depth: int) -> Iterator[str]:
    for entry in listing["items"]:
        yield from lines_of(entry["content"], depth)
        if nested := entry.get("nested"):
            yield from _list(nested, depth + 1)


def _rows(table: Node) -> list[list[str]]:
    return marks.spread(
        [
            ("\n".join(lines_of(cell["content"])), cell.get("col_span", 1), cell.get("row_span", 1))
            for cell in row["cells"]
        ]
        for row in table["rows"]
    )
