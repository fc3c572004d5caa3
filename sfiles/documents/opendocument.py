"""The text of OpenDocument files, which their writer, sheet and slide formats share.

anydoc misnumbers their clauses and runs comments into the text, so the XML is read here.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from sfiles.documents import marks
from sfiles.documents.archive import Archive, attribute, tag
from sfiles.documents.document import File, locked
from sfiles.documents.marks import Look
from sfiles.documents.numbering import Counter, Level, item

_MANIFEST = "META-INF/manifest.xml"
_SIGNS = {"tab": "\t", "line-break": "\n", "change": marks.TRACKED, "change-end": marks.TRACKED}
_SHAPES = {"frame", "custom-shape", "g", "rect", "ellipse", "caption"}
_MOST_REPEATS = 100
# Stands for a slide's number until the slide is drawn.
_FILLER = "<number>"


class OpenDocument:
    """`notes` and `comments` fill up as the text is read."""

    def __init__(self, file: File) -> None:
        self._archive = archive = Archive(file)
        if _MANIFEST in archive.names and b"encryption-data" in archive.read(_MANIFEST):
            raise locked(file.name)
        content = archive.xml("content.xml")
        self.shared = archive.xml("styles.xml") if "styles.xml" in archive.names else Element("")
        self.body = content.findall("{*}body/*")[0]
        self.notes: list[str] = []
        self.comments: list[str] = []
        groups = [each for each in (*self.shared, *content) if tag(each).endswith("styles")]
        self._styles = {(tag(s), attribute(s, "name")): s for group in groups for s in group}
        self._looks: dict[tuple[str, Look], Look] = {}
        # By a list's id, and by its style's name for the latest list in that style.
        self._counters: dict[str, Counter] = {}
        self._outline = Counter(_levels(self.shared.find(".//{*}outline-style")))

    def setting(self, style: str, name: str) -> str | None:
        """From a style, or else from those that it is based on."""
        seen = set()
        while style not in seen and (found := self._styles.get(("style", style))) is not None:
            seen.add(style)
            for key, value in (pair for each in (found, *found) for pair in each.items()):
                if key.endswith("}" + name):
                    return str(value)
            style = attribute(found, "parent-style-name")
        return None

    def look(self, style: str, around: Look) -> Look:
        if (style, around) not in self._looks:
            look = around._replace(font=self.setting(style, "font-name") or around.font)
            if line := self.setting(style, "text-line-through-style"):
                look = look._replace(struck=line != "none")
            if position := self.setting(style, "text-position"):
                lowered = position.startswith(("sub", "-"))
                look = look._replace(raised=not lowered and position[0] != "0", lowered=lowered)
            if self.setting(style, "display") == "none":
                look = look._replace(hidden=True)
            self._looks[style, around] = look
        return self._looks[style, around]

    def lines(self, parent: Element) -> Iterator[str]:
        for child in parent:
            yield from self._block(child)

    def margins(self) -> list[str]:
        return [marks.place("footnotes"), *self.notes, marks.place("comments"), *self.comments]

    def paragraph(self, element: Element) -> str:
        return self._inline(element, Look())

    def _block(self, element: Element) -> Iterator[str]:
        name = tag(element)
        if name == "p":
            yield self.paragraph(element)
        elif name == "h":
            yield self._heading(element)
        elif name == "list":
            yield from self._list(element, self._counter(element), 0)
        elif name == "table":
            yield from marks.table(list(self._rows(element)))
        elif name == "annotation":
            yield self._comment(element)
        elif name in _SHAPES:
            yield self.shape(element)
        elif name == "section" and attribute(element, "display") == "none":
            yield marks.HIDDEN
        elif name == "notes":
            if spoken := "\n".join(self.lines(element)).strip():
                yield marks.SPEAKER + spoken
        elif name not in ("tracked-changes", "forms"):
            yield from self.lines(element)

    def _heading(self, element: Element, label: str | None = None) -> str:
        level = min(int(attribute(element, "outline-level", "1")), 10)
        is_outlined = self.setting(attribute(element, "style-name"), "list-style-name") != ""
        if label is None and is_outlined and attribute(element, "is-list-header") != "true":
            label = self._outline.next(level - 1)
        return item("#" * level, 0, item(label or "", 0, self.paragraph(element)))

    def _counter(self, listing: Element) -> Counter:
        style = attribute(listing, "style-name")
        goes_on = attribute(listing, "continue-numbering") == "true"
        earlier = self._counters.get(attribute(listing, "continue-list", style if goes_on else "-"))
        counter = earlier or Counter(_levels(self._styles.get(("list-style", style))))
        self._counters[style] = self._counters[attribute(listing, "id", style)] = counter
        return counter

    def _list(self, listing: Element, counter: Counter, depth: int) -> Iterator[str]:
        for entry in listing:
            has_label = tag(entry) == "list-item"
            for child in entry:
                if tag(child) == "list":
                    yield from self._list(child, counter, depth + 1)
                elif tag(child) in ("p", "h"):
                    start = attribute(entry, "start-value")
                    label = counter.next(depth, int(start) if start else None) if has_label else ""
                    if tag(child) == "h":
                        yield self._heading(child, label)
                    elif text := self.paragraph(child):
                        yield item(label, depth, text)
                    has_label = False

    def _rows(self, table: Element) -> Iterator[list[str]]:
        for child in table:
            if tag(child) != "table-row":
                yield from self._rows(child)
                continue
            row = []
            for cell in child:
                text = "\n".join(self.lines(cell)) if tag(cell) == "table-cell" else ""
                row += [text] * min(repeats(cell, "columns"), _MOST_REPEATS)
            yield row

    def _inline(self, element: Element, around: Look) -> str:
        look = self.look(attribute(element, "style-name"), around)
        pieces = [_run(element.text, look)]
        for child in element:
            pieces += [self._piece(child, look), _run(child.tail, look)]
        return "".join(pieces)

    def _piece(self, element: Element, look: Look) -> str:
        name = tag(element)
        if name == "s":
            return " " * min(int(attribute(element, "c", "1")), _MOST_REPEATS)
        if name in _SIGNS or name in ("number", "ruby-text", "script") or element.text == _FILLER:
            return _SIGNS.get(name, "")
        if name in _SHAPES:
            return self.shape(element)
        if name == "annotation":
            return self._comment(element)
        if name == "note":
            label = f"[^{len(self.notes) + 1}]"
            self.notes.append(f"{label} " + "\n".join(self.lines(element)).lstrip())
            return label
        if attribute(element, "type").endswith("FORMCHECKBOX"):
            return marks.tick_box(any(attribute(each, "value") == "true" for each in element))
        if attribute(element, "is-hidden") == "true":
            return marks.HIDDEN
        return marks.link(self._inline(element, look), attribute(element, "href"))

    def _comment(self, element: Element) -> str:
        number = len(self.comments) + 1
        label = marks.comment(number, element.findtext("{*}creator", ""))
        self.comments.append(label + "\n".join(self.lines(element)))
        return marks.comment(number).rstrip()

    def shape(self, shape: Element) -> str:
        if (embedded := shape.find("{*}object")) is not None:
            return self._object(attribute(embedded, "href"))
        text = "\n".join(self.lines(shape))
        if shape.find("{*}image") is not None and shape.find("{*}table") is None:
            return marks.picture(shape.findtext("{*}desc") or shape.findtext("{*}title", "")) + text
        return f"\n{text}\n"

    def _object(self, folder: str) -> str:
        """An equation as it was typed, or a chart's figures."""
        name = self._archive.beside("", f"{folder}/content.xml")
        root = self._archive.xml(name) if name in self._archive.names else Element("")
        if tag(root) == "math":
            return f"${root.findtext('.//{*}annotation') or ' '.join(root.itertext())}$"
        if (figures := root.find(".//{*}chart/{*}table")) is not None:
            return "\n".join(["[chart]", *marks.table(list(self._rows(figures)))])
        return "[embedded object]"


def repeats(element: Element, what: str) -> int:
    return int(attribute(element, f"number-{what}-repeated", "1"))


def _run(text: str | None, look: Look) -> str:
    return marks.marked(re.sub(r"[ \t\r\n]+", " ", text), look) if text else ""


def _levels(style: Element | None) -> dict[int, Level]:
    levels = {}
    for each in style if style is not None else ():
        depth = int(attribute(each, "level", "1")) - 1
        first = attribute(each, "num-format")
        shown = min(int(attribute(each, "display-levels", "1")), depth + 1) if first else 0
        numbers = ".".join(f"%{level}%" for level in range(depth + 2 - shown, depth + 2))
        usual = attribute(each, "num-prefix") + numbers + attribute(each, "num-suffix")
        pattern = attribute(each, "num-list-format", usual) if first else ""
        is_bullet = tag(each).endswith(("bullet", "image"))
        start = int(attribute(each, "start-value", "1"))
        levels[depth] = Level("-" if is_bullet else pattern, first, start)
    return levels
