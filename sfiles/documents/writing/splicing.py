"""XML elements that know their place in the bytes, so that a change rewrites nothing else."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from sfiles.base.display import one_line
from sfiles.base.refusal import Refusal

_TAG = re.compile(rb"""<(?:[^>"']+|"[^"]*"|'[^']*')*+>""")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(eq=False, slots=True)
class Element:
    """`name` has no prefix, as programs choose their own. `inside` is where its content starts."""

    source: bytes = field(repr=False)
    tag: str
    name: str
    attributes: dict[str, str]
    parent: "Element | None" = field(repr=False)
    start: int
    inside: int
    end: int
    text: str = ""
    children: list["Element"] = field(default_factory=list, repr=False)

    @property
    def prefix(self) -> str:
        return self.tag.removesuffix(self.name)

    @property
    def xml(self) -> str:
        return self.source[self.start : self.end].decode("utf-8")

    def get(self, name: str, default: str = "") -> str:
        named = (v for key, v in self.attributes.items() if key.rpartition(":")[2] == name)
        return next(named, default)

    def find(self, *path: str) -> "Element | None":
        child = next((child for child in self.children if child.name == path[0]), None)
        return child.find(*path[1:]) if child and path[1:] else child

    def descendants(self, *names: str) -> Iterator["Element"]:
        for child in self.children:
            if child.name in names:
                yield child
            yield from child.descendants(*names)

    def ancestor(self, *names: str) -> "Element | None":
        parent = self.parent
        while parent and parent.name not in names:
            parent = parent.parent
        return parent

    def replaced(self, xml: str) -> Splice:
        return Splice(self.start, self.end, xml)

    def preceded(self, xml: str) -> Splice:
        return Splice(self.start, self.start, xml)

    def followed(self, xml: str) -> Splice:
        return Splice(self.end, self.end, xml)

    def extended(self, xml: str) -> Splice:
        """With `xml` as its last child."""
        if self.inside == self.end:
            return Splice(self.end - len("/>"), self.end, f">{xml}</{self.tag}>")
        closing = self.source.rindex(b"<", self.start, self.end)
        return Splice(closing, closing, xml)

    def with_attributes(self, **changed: str | None) -> Splice:
        """None takes an attribute away. Can be made together with `extended`."""
        attributes = _attributes(self.attributes | changed)
        ending = "/>" if self.inside == self.end else ">"
        return Splice(self.start, self.inside - len(ending), f"<{self.tag}{attributes}")


def parse(source: bytes, start: int = 0, end: int | None = None) -> Element:
    """The element that lies between the two offsets, or the root."""
    top = current = Element(source, "", "", {}, None, 0, 0, 0)
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True

    def opened(tag: str, attributes: dict[str, str]) -> None:
        nonlocal current
        at = start + parser.CurrentByteIndex
        inside, name = _tag_end(source, at), tag.rpartition(":")[2]
        child = Element(source, tag, name, attributes, current, at, inside, inside)
        current.children.append(child)
        current = child

    def closed(_tag: str) -> None:
        nonlocal current
        if not source.endswith(b"/>", current.start, current.inside):
            current.end = _tag_end(source, start + parser.CurrentByteIndex)
        current = current.parent or top

    def read(text: str) -> None:
        current.text += text

    parser.StartElementHandler, parser.EndElementHandler = opened, closed
    parser.CharacterDataHandler = read
    try:
        parser.Parse(source[start:end], True)
    except expat.ExpatError as error:
        raise Refusal(
            f"The file holds XML that cannot be changed safely ({error}).",
            "Ask the user to open it and save it again.",
        ) from None
    return top.children[0]


def spliced(source: bytes, splices: Iterable[Splice]) -> bytes:
    """Insertions at one place keep their order."""
    pieces, position = [], 0
    for start, end, text in sorted(splices, key=lambda splice: (splice.start, splice.end)):
        if start < position:
            raise Refusal("Those changes overlap.", "Send them one at a time.")
        pieces += [source[position:start], text.encode("utf-8")]
        position = end
    return b"".join([*pieces, source[position:]])


def spliced_text(text: str, splices: Iterable[Splice]) -> str:
    """The splices are in order, and apart."""
    pieces, position = [], 0
    for start, end, added in splices:
        pieces += [text[position:start], added]
        position = end
    return "".join([*pieces, text[position:]])


def whole_lines(text: str, splices: Iterable[Splice]) -> list[Splice]:
    """The same change to a text, as splices of whole lines without their last line end."""
    widened: list[Splice] = []
    for start, end, added in splices:
        line_end = len(text) if (found := text.find("\n", end)) < 0 else found
        if widened and start <= widened[-1].end:
            earlier = widened.pop()
            first, head = earlier.start, earlier.text[: len(earlier.text) - (earlier.end - start)]
        else:
            first = text.rfind("\n", 0, start) + 1
            head = text[first:start]
        widened.append(Splice(first, line_end, head + added + text[end:line_end]))
    return widened


def element(tag: str, content: str = "", attributes: Mapping[str, str | None] | None = None) -> str:
    opening = f"<{tag}{_attributes(attributes or {})}"
    return f"{opening}>{content}</{tag}>" if content else f"{opening}/>"


def escaped(text: str) -> str:
    if found := _NOT_XML.search(text):
        raise Refusal(
            f"A document cannot hold the character {one_line(found[0])}.", "Leave it out."
        )
    return escape(text)


def _attributes(attributes: Mapping[str, str | None]) -> str:
    return "".join(f" {key}={quoteattr(v)}" for key, v in attributes.items() if v is not None)


def _tag_end(source: bytes, start: int) -> int:
    if not (tag := _TAG.match(source, start)):
        raise expat.ExpatError("an element comes from an entity")
    return tag.end()
