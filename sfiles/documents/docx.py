"""Word documents. anydoc reads them, once what it would miss has been spelled out in the XML."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from sfiles.documents import marks
from sfiles.documents.anydoc_text import lines_of, parsed
from sfiles.documents.archive import Archive, attribute, is_on, link_id, namespace, tag
from sfiles.documents.document import Document, File
from sfiles.documents.marks import Look

_MARGINS = ("footnotes", "endnotes", "header", "footer", "comments")
_REFERENCES = {
    "footnoteReference": "footnotes",
    "endnoteReference": "endnotes",
    "commentReference": "comments",
}
# With their text, more would pass anydoc's own limit, and only after many seconds.
_MOST_ELEMENTS = 10**6
_STYLES = "word/styles.xml"
# They say nothing of the text, and are often most of a short document's bytes.
_UNUSED_STYLES = re.compile(
    rb'<w:style w:type="table"[^<>]*[^/]>.*?(?:</w:style>|\Z)|<w:lsd[^>]*/>', re.DOTALL
)
# These stay beside their sign. Without a field's start, its instructions would read as text.
_KEPT = ("fldChar", "drawing", "pict")
_SIGNS = {"tab": marks.TAB, "ptab": marks.TAB, "noBreakHyphen": "-"}


def read(file: File) -> Document:
    archive = Archive(file)
    name = archive.main_part("word/document.xml")
    root = archive.xml(name, _MOST_ELEMENTS)
    styles = _UNUSED_STYLES.sub(b"", archive.read(_STYLES)) if _STYLES in archive.names else b"<a/>"
    word = _Word(archive, namespace(root), fromstring(styles))
    word.spell_out(root)
    for body in root.findall("{*}body"):
        body.extend(list(word.margins()))
    # The notes are in the body now, and anydoc must not list them again.
    emptied = dict.fromkeys(
        archive.linked(name, "footnotes", "endnotes", "stylesWithEffects"), b"<a/>"
    )
    touched_up = archive.with_parts({name: root, _STYLES: styles, **emptied})
    return marks.document_of(lines_of(parsed(file.name, touched_up, "docx")))


class _Word:
    def __init__(self, archive: Archive, space: str, styles: Element) -> None:
        self._archive = archive
        self._w = space
        self._styles = {attribute(s, "styleId"): s for s in styles if tag(s) == "style"}
        self._looks: dict[tuple[str, str], Look] = {}
        # By margin, the number that each note or comment has in the text, under its id.
        self._numbers: dict[str, dict[str, int]] = {margin: {} for margin in _MARGINS}

    def spell_out(self, root: Element) -> None:
        w = self._w
        for paragraph in list(root.iter(f"{w}p")):
            style = attribute(paragraph.find(f"{w}pPr/{w}pStyle"), "val")
            for run in self._runs(paragraph):
                self._spell_out_run(run, style)
            if not self._styles and (label := _plain_label(paragraph, style)):
                paragraph.insert(0, self._run(label))
            if _is_gone(paragraph, w):
                paragraph[:] = [child for child in paragraph if tag(child) != "pPr"]
        for embedded in root.iter(f"{w}altChunk"):
            embedded.tag = f"{w}p"
            embedded[:] = [self._run("[embedded document, left out]")]
        for table in root.iter(f"{w}tbl"):
            table[:] = [row for row in _unwrapped(table) if row.find(f"{w}trPr/{w}del") is None]

    def margins(self) -> Iterator[Element]:
        """Notes, headers, footers and comments, as paragraphs to follow the body."""
        for margin in _MARGINS:
            for name in sorted(self._archive.names):
                if re.fullmatch(rf"word/{margin}\d*\.xml", name):
                    root = self._archive.xml(name)
                    self.spell_out(root)
                    self._unlink(root, name)
                    heading = Element(f"{self._w}p")
                    heading.append(self._run(marks.place(margin)))
                    yield heading
                    for child in root:
                        yield from self._entry(child, margin)

    def _entry(self, entry: Element, margin: str) -> list[Element]:
        if tag(entry) not in ("footnote", "endnote", "comment"):
            return [entry]
        if attribute(entry, "type", "normal") != "normal":  # the rule above the notes
            return []
        label = self._reference(margin, entry, attribute(entry, "author"))
        if (first := entry.find(f".//{self._w}p")) is not None:
            first.insert(0, self._run(label.rstrip() + " "))
        return list(entry)

    def _unlink(self, root: Element, name: str) -> None:
        """In the body, the ids of another part's links would name other things."""
        links = self._archive.links(name)
        for element in root.iter():
            if tag(element) == "r" and element.find(".//{*}blip") is not None:
                element.append(self._text(marks.picture()))
            if tag(element) == "hyperlink" and (found := links.get(link_id(element))):
                text = "".join(element.itertext())
                element.append(self._run(marks.link(text, found.target).removeprefix(text)))
            element.attrib = {k: v for k, v in element.items() if "/relationships}" not in k}

    def _runs(self, parent: Element) -> Iterator[Element]:
        """A paragraph's own runs. A tracked removal gives way to a mark."""
        for index, child in enumerate(parent):
            name = tag(child)
            if child.tag == f"{self._w}r":
                yield child
            elif name in ("del", "moveFrom"):
                parent[index] = self._run(marks.TRACKED)
            elif name != "pPr":
                yield from self._runs(child)
                if name == "ins":
                    child.append(self._run(marks.TRACKED))

    def _spell_out_run(self, run: Element, paragraph_style: str) -> None:
        own = run.find(f"{self._w}rPr")
        run_style = attribute(own.find(f"{self._w}rStyle"), "val") if own is not None else ""
        if (styles := (paragraph_style, run_style)) not in self._looks:
            self._looks[styles] = self._styled(self._styled(Look(), paragraph_style), run_style)
        look = _with(self._looks[styles], own)
        if own is not None and (shift := own.find(f"{self._w}position")) is not None:
            look = _shifted(look, attribute(shift, "val"), "".join(run.itertext()))
        children = []
        for child in run:
            if tag(child) == "t":
                child.text = marks.marked(child.text or "", look)
            sign = self._sign(child, look)
            if sign:
                children.append(self._text(sign))
            if not sign or tag(child) in _KEPT:
                children.append(child)
        run[:] = children

    def _sign(self, element: Element, look: Look) -> str | None:
        name = tag(element)
        if name in _REFERENCES:
            return self._reference(_REFERENCES[name], element).rstrip()
        if name == "sym":
            sign = chr(int(attribute(element, "char", "20"), 16))
            return marks.marked(sign, look._replace(font=attribute(element, "font")))
        if name == "fldChar":
            return _form_answer(element)
        if name == "ruby":  # Japanese with its pronunciation above it
            return "".join(text.text or "" for text in element.iterfind("{*}rubyBase//{*}t"))
        return _drawn(element) if name in ("drawing", "pict") else _SIGNS.get(name)

    def _reference(self, margin: str, element: Element, author: str = "") -> str:
        numbers = self._numbers[margin]
        number = numbers.setdefault(attribute(element, "id"), len(numbers) + 1)
        if margin == "comments":
            return marks.comment(number, author)
        return f"[^{number}]" if margin == "footnotes" else f"[^end{number}]"

    def _styled(self, look: Look, name: str) -> Look:
        chain: list[Element] = []
        while (style := self._styles.get(name)) is not None and style not in chain:
            chain.append(style)
            name = attribute(style.find("{*}basedOn"), "val")
        for style in reversed(chain):
            look = _with(look, style.find("{*}rPr"))
        return look

    def _run(self, text: str) -> Element:
        run = Element(f"{self._w}r")
        run.append(self._text(text))
        return run

    def _text(self, text: str) -> Element:
        element = Element(f"{self._w}t", {"xml:space": "preserve"})
        element.text = text
        return element


def _is_gone(paragraph: Element, w: str) -> bool:
    """A clause that is wholly removed or hidden takes no number."""
    mark = paragraph.find(f"{w}pPr/{w}rPr")
    if mark is None or not any(tag(e) in ("del", "moveFrom", "vanish") and is_on(e) for e in mark):
        return False
    return not marks.unmarked("".join(paragraph.itertext())).strip()


def _unwrapped(table: Element) -> Iterator[Element]:
    """anydoc drops the rows that a content control holds, such as a form's repeating lines."""
    for child in table:
        if tag(child) in ("sdt", "sdtContent", "customXml"):
            yield from _unwrapped(child)
        else:
            yield child


def _with(look: Look, properties: Element | None) -> Look:
    """anydoc sees struck text for itself."""
    for each in properties if properties is not None else ():
        match tag(each):
            case "vanish":
                look = look._replace(hidden=is_on(each))
            case "vertAlign":
                height = attribute(each, "val")
                look = look._replace(raised=height == "superscript", lowered=height == "subscript")
            case "rFonts":
                look = look._replace(font=attribute(each, "ascii", look.font))
    return look


def _drawn(drawing: Element) -> str | None:
    """A mark for what anydoc passes over, or gives only the figures of."""
    inside = {tag(each): each for each in drawing.iter()}
    if "textpath" in inside:
        return f"[lettering: {attribute(inside['textpath'], 'string')}]"
    if "chart" in inside:
        return "[chart]"
    is_known = inside.keys() & {"blip", "imagedata", "txbxContent", "relIds"}
    return None if is_known or tag(drawing) == "pict" else marks.picture()


def _shifted(look: Look, half_points: str, text: str) -> Look:
    """A digit or two raised by hand is a power. A longer run was only nudged into line."""
    if len(text) > 3 or not re.fullmatch(r"-?([4-9]|\d\d+)", half_points):
        return look
    return look._replace(raised=int(half_points) > 0, lowered=int(half_points) < 0)


def _form_answer(field: Element) -> str | None:
    """An old tick box or drop-down list keeps its answer in its settings, not in the text."""
    if (box := field.find("{*}ffData/{*}checkBox")) is not None:
        checked = box.find("{*}checked")
        return marks.tick_box(is_on(box.find("{*}default") if checked is None else checked))
    if entries := field.findall("{*}ffData/{*}ddList/{*}listEntry"):
        usual = attribute(field.find(".//{*}default"), "val", "0")
        chosen = int(attribute(field.find(".//{*}result"), "val", usual))
        return attribute(entries[chosen], "val") if chosen < len(entries) else None
    return None


def _plain_label(paragraph: Element, style: str) -> str:
    """A file that a script wrote may name Word's own styles without defining them."""
    if heading := re.fullmatch(r"Heading([1-6])", style):
        return "#" * int(heading[1]) + " "
    listed = paragraph.find("{*}pPr/{*}numPr")
    return "- " if listed is not None and not len(listed) else ""
