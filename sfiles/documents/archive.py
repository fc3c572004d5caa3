"""The zip of XML parts that most office formats are, opened under limits."""

import io
import posixpath
import zipfile
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, tostring

from sfiles.documents.document import File, damaged, locked, too_big

ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_MOST_UNPACKED = 200 * 10**6
_MOST_ELEMENTS = 2 * 10**6
_MARKUP = (".xml", ".rels", ".bin", ".opf", ".xhtml", ".html", ".htm")
_ENCRYPTED = 0x1


class Link(NamedTuple):
    """From one part to another, or to an address. `kind` is such as "slide" or "hyperlink"."""

    kind: str
    target: str


class Archive:
    def __init__(self, file: File) -> None:
        self._name = file.name
        self._zip = zipfile.ZipFile(io.BytesIO(file.data))
        entries = self._zip.infolist()
        self.names = {entry.filename for entry in entries}
        if any(entry.flag_bits & _ENCRYPTED for entry in entries):
            raise locked(file.name)
        self._require_small(sum(e.file_size for e in entries if e.filename.endswith(_MARKUP)))

    def read(self, name: str) -> bytes:
        if name not in self.names:
            raise damaged(self._name)
        self._require_small(size := self._zip.getinfo(name).file_size)
        with self._zip.open(name) as part:
            return part.read(size)  # with no size, a part that lies is unpacked whole

    def xml(self, name: str, most_elements: int = _MOST_ELEMENTS) -> Element:
        data = self.read(name)
        if data.count(b"<") - data.count(b"</") > most_elements:
            raise too_big(self._name, f"{most_elements:,} XML elements")
        return ElementTree.fromstring(data)

    def links(self, name: str = "") -> dict[str, Link]:
        """An Office part's links by their ids. With no name, those of the package."""
        folder, base = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{base}.rels")
        links = {}
        for each in self.xml(listing) if listing in self.names else ():
            target = each.get("Target", "")
            if each.get("TargetMode") != "External":
                target = self.beside(name, target)
            links[each.get("Id", "")] = Link(each.get("Type", "").rpartition("/")[2], target)
        return links

    def linked(self, name: str, *kinds: str) -> list[str]:
        links = self.links(name).values()
        return [target for kind, target in links if kind in kinds and target in self.names]

    def main_part(self, usual: str) -> str:
        return next(iter(self.linked("", "officeDocument")), usual)

    def beside(self, name: str, address: str) -> str:
        """The part that an address in the part `name` leads to."""
        path = posixpath.normpath(posixpath.join(posixpath.dirname(name), address)).lstrip("/")
        return path if path in self.names else unquote(path)

    def with_parts(self, changed: Mapping[str, Element | bytes]) -> bytes:
        """A copy for another reader. Pictures and other media are left empty."""
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as copy:
            for name in self.names:
                if (part := changed.get(name)) is not None:
                    copy.writestr(
                        name, part if isinstance(part, bytes) else tostring(part, "unicode")
                    )
                else:
                    copy.writestr(name, self.read(name) if name.endswith((".xml", ".rels")) else "")
        return packed.getvalue()

    def _require_small(self, size: int) -> None:
        if size > _MOST_UNPACKED:
            raise too_big(self._name, f"{_MOST_UNPACKED // 10**6} MB unpacked")


def tag(element: Element) -> str:
    """Without its namespace, which differs between versions of one format."""
    return element.tag.rpartition("}")[2]


def namespace(element: Element) -> str:
    """With its braces, ready to go before a name."""
    return element.tag.removesuffix(tag(element))


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """In whichever namespace it is."""
    pairs = element.items() if element is not None else ()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), default)


def link_id(element: Element) -> str:
    """The key of `Archive.links` that an element names. It may have a plain `id` besides."""
    return next((value for key, value in element.items() if key.endswith("relationships}id")), "")


def is_on(switch: Element | None) -> bool:
    """Office's switches, such as `<strike/>`, are on unless their value says otherwise."""
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")
