"""Makes steps in a Word document, by replacing only the XML of the runs that change."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from sfiles.base.refusal import Refusal
from sfiles.documents.writing.package import Package
from sfiles.documents.writing.paragraphs import (
    FIELD,
    SYMBOL,
    TRACKED,
    Add,
    AddRow,
    Paragraph,
    Piece,
    Remove,
    RemoveRow,
    Replace,
    Step,
    Stretch,
    cannot_change,
    rewritten_pieces,
)
from sfiles.documents.writing.splicing import Element, Splice, element, parse
from sfiles.documents.writing.word_runs import (
    REVISIONS,
    is_on,
    properties,
    properties_of,
    run_content,
    runs,
)
from sfiles.documents.writing.word_text import WordText, cells_of, span_of

_PARTS = ("header", "footer", "footnotes", "endnotes", "comments")
_MERGED = "cells that are merged across rows"
_RANGE_ENDS = tuple(
    f"{kind}{end}" for kind in ("bookmark", "commentRange", "perm") for end in ("Start", "End")
)
# What belongs to one paragraph, row or cell alone, and so is not given to a new one.
_NOT_COPIED = (*REVISIONS, "sectPr", "pageBreakBefore", "tblHeader", "vMerge", "tcPrChange")


class WordEditor:
    def __init__(self, data: bytes) -> None:
        self._package = package = Package(data)
        self._parts: dict[Paragraph, str] = {}
        self._paragraphs: dict[Element, Paragraph] = {}
        self._elements: dict[Paragraph | Piece, Element] = {}
        self._twins: dict[Paragraph, list[Paragraph]] = {}
        self._originals: dict[tuple[object, ...], list[Paragraph]] = {}
        self._read(package.main, "body")
        body = [each for xml, each in self._paragraphs.items() if not xml.ancestor("txbxContent")]
        self.last = next((each for each in reversed(body) if each.text.strip()), body[-1])
        for kind in _PARTS:
            for part in package.related(package.main, kind).values():
                self._read(part, kind)
        self.paragraphs = list(self._twins)
        self.warnings = list(self._warnings())

    def _read(self, part: str, kind: str) -> None:
        text = WordText(parse(self._package.parts[part]))
        self._paragraphs |= text.paragraphs
        self._elements.update(text.elements.items())
        copies: dict[Element | None, list[Paragraph]] = defaultdict(list)
        for xml, paragraph in text.paragraphs.items():
            self._parts[paragraph], self._elements[paragraph] = part, xml
            copies[xml.ancestor("Choice", "Fallback")].append(paragraph)
        # A text box is stored twice, for new and old readers, and sections often repeat a header.
        # Such twins are shown once, so they change together.
        for holder, paragraphs in copies.items():
            key = (holder.parent if holder else kind, *(each.text for each in paragraphs))
            originals = self._originals.setdefault(key, paragraphs)
            for original, twin in zip(originals, paragraphs, strict=True):
                self._twins.setdefault(original, []).append(twin)

    def marked(self, marks: dict[Paragraph, tuple[str, str]]) -> bytes:
        splices: dict[str, list[Splice]] = defaultdict(list)
        for original, texts in marks.items():
            for paragraph in self._twins[original]:
                xml = self._elements[paragraph]
                opens, closes = (runs([Stretch(text)], [], xml.prefix) for text in texts)
                first = next(child for child in xml.children if child.name != "pPr")
                splices[self._parts[paragraph]] += [first.preceded(opens), xml.extended(closes)]
        return self._package.with_splices(splices)

    def changed(self, steps: Sequence[Step]) -> bytes:
        steps = [s._replace(paragraph=twin) for s in steps for twin in self._twins[s.paragraph]]
        gone = {self._whole(step) for step in steps if isinstance(step, Remove | RemoveRow)}
        made: dict[str, list[Splice]] = defaultdict(list)
        replacing: dict[Paragraph, list[Replace]] = defaultdict(list)
        for step in steps:
            part = self._parts[step.paragraph]
            match step:
                case Replace():
                    replacing[step.paragraph].append(step)
                case Add():
                    made[part].append(self._added(step))
                case AddRow():
                    made[part].append(self._added_row(step))
                case _:
                    # Two removals may both take away the table that they empty.
                    removals = self._removed(self._whole(step), gone)
                    made[part] += [each for each in removals if each not in made[part]]
        for paragraph, replacements in replacing.items():
            made[self._parts[paragraph]] += self._replaced(paragraph, replacements)
        return self._package.with_splices(made)

    def _warnings(self) -> Iterator[str]:
        yield from self._package.warnings
        for name in self._package.related(self._package.main, "settings").values():
            settings = parse(self._package.parts[name])
            if is_on(settings, "trackRevisions"):
                yield "The document tracks changes, and this one is not tracked."
            protection = settings.find("documentProtection")
            if protection and protection.get("enforcement") in ("1", "true", "on"):
                yield "The document is protected against editing in Word."

    def _whole(self, step: Step) -> Element:
        """The paragraph or the row that a step is about."""
        xml = self._elements[step.paragraph]
        return (xml.ancestor("tr") or xml) if isinstance(step, AddRow | RemoveRow) else xml

    def _replaced(self, paragraph: Paragraph, steps: list[Replace]) -> Iterator[Splice]:
        xml = self._elements[paragraph]
        controls: dict[Element, str] = {}
        for piece, stretches in rewritten_pieces(paragraph, steps):
            text = self._elements[piece]
            yield text.replaced("".join(_within_run(each, text) for each in stretches))
            if control := text.ancestor("sdt"):
                controls[control] = "".join(each.text for each in stretches)
        for control, content in controls.items():
            yield from _answered(control, content)
        if last := [each for step in steps if step.like is None for each in step.text]:
            yield xml.extended(runs(last, self._usual_look(paragraph), xml.prefix))

    def _usual_look(self, paragraph: Paragraph | None) -> list[Element]:
        """That of most of its text, or of its paragraph mark if it has none."""
        if paragraph is None:
            return []
        weights: Counter[str] = Counter()
        looks = {"": properties_of(self._elements[paragraph].find("pPr"), "rPr")}
        for piece in paragraph.pieces:
            if piece in self._elements and not piece.stands_out:
                look = properties_of(self._elements[piece].parent, "rPr")
                key = "".join(each.xml for each in look)
                looks[key] = look
                weights[key] += len(piece.text)
        usual = looks[max(weights, key=lambda key: weights[key], default="")]
        return [each for each in usual if each.name not in (*REVISIONS, "strike", "dstrike")]

    def _paragraph(self, like: Paragraph | None, text: Sequence[Stretch], prefix: str) -> str:
        shape = _copied(self._elements[like] if like else None, "pPr")
        return element(f"{prefix}p", shape + runs(text, self._usual_look(like), prefix))

    def _added(self, step: Add) -> Splice:
        beside = self._elements[step.paragraph]
        if step.paragraph.row:
            row = beside.ancestor("tr") or beside
            if row is not _neighbours(row)[-1 if step.is_after else 0]:
                raise Refusal("That line would be in a table.", "Put a | between each two cells.")
            beside = beside.ancestor("tbl") or beside
        xml = self._paragraph(step.like, step.text, beside.prefix)
        gap = element(f"{beside.prefix}p") if _is_spaced(beside) and not _is_item(xml) else ""
        return beside.followed(gap + xml) if step.is_after else beside.preceded(xml + gap)

    def _added_row(self, step: AddRow) -> Splice:
        beside = self._whole(step)
        rows = _neighbours(beside)
        # A row under the headings looks like the next one, not like the headings.
        like = rows[1] if step.is_after and beside is rows[0] and len(rows) > 1 else beside
        cells, column = "", 0
        for cell in cells_of(like):
            text = step.cells[column] if column < len(step.cells) else ()
            first = self._paragraphs.get(next(cell.descendants("p")))
            content = _copied(cell, "tcPr") + self._paragraph(first, text, cell.prefix)
            cells += element(cell.tag, content)
            column += span_of(cell)
        for below in rows[rows.index(beside) + 1 :][:1] if step.is_after else [beside]:
            if any(merge.get("val") != "restart" for merge in below.descendants("vMerge")):
                raise cannot_change(_MERGED)
        xml = element(like.tag, _copied(like, "trPr") + cells)
        return beside.followed(xml) if step.is_after else beside.preceded(xml)

    def _removed(self, xml: Element, gone: set[Element]) -> list[Splice]:
        self._require_removable(xml)
        ends = "".join(end.xml for end in xml.descendants(*_RANGE_ENDS))
        siblings = _neighbours(xml)
        if xml.name == "tr":
            if any(xml.descendants("vMerge")):
                raise cannot_change(_MERGED)
            if gone.issuperset(siblings) and (table := xml.ancestor("tbl")):
                ends = "".join(end.xml for end in table.descendants(*_RANGE_ENDS))
                return [table.replaced(ends)]
            return [xml.replaced(ends)]
        # A section's settings live in its last paragraph, and one must follow each table.
        at = siblings.index(xml)
        earlier = next((each for each in reversed(siblings[:at]) if each not in gone), None)
        later = siblings[at + 1] if at + 1 < len(siblings) else None
        is_alone = not any(each and each.name == "p" for each in (earlier, later))
        is_needed = is_alone and (later is None or (earlier and later.name == "tbl"))
        if is_needed or xml.find("pPr", "sectPr"):
            shape = xml.find("pPr")
            return [xml.replaced(element(xml.tag, (shape.xml if shape else "") + ends))]
        if later and _is_spaced(xml):
            return [xml.replaced(ends), later.replaced("")]
        return [xml.replaced(ends)]

    def _require_removable(self, xml: Element) -> None:
        held = (self._paragraphs.get(each) for each in (xml, *xml.descendants("p")))
        locks = [piece.lock for each in held if each for piece in each.pieces if piece.lock]
        if lock := next((each for each in locks if each not in (FIELD, SYMBOL)), ""):
            raise cannot_change(lock)
        # A field can go, but only as a whole.
        if FIELD in locks and not any(xml.descendants("fldChar", "fldSimple")):
            raise cannot_change(FIELD)
        ends = Counter(mark.get("fldCharType") for mark in xml.descendants("fldChar"))
        if ends["begin"] != ends["end"]:
            raise cannot_change(FIELD)
        if any(xml.descendants("ins", "del")):
            raise cannot_change(TRACKED)


def _within_run(stretch: Stretch, text: Element) -> str:
    """Text in another look ends the run that it stands in, and starts it again afterwards."""
    prefix, like = text.prefix, properties_of(text.parent, "rPr")
    if not stretch.looks:
        return run_content(stretch.text, prefix)
    like = [each for each in like if each.name not in REVISIONS]
    again = properties(like, Stretch(""), prefix)
    return f"</{prefix}r>{runs([stretch], like, prefix)}<{prefix}r>{again}"


def _answered(control: Element, text: str) -> Iterator[Splice]:
    """A content control keeps its state apart from its text: ticked, or showing a grey prompt."""
    if checked := control.find("sdtPr", "checkbox", "checked"):
        if text not in ("☒", "☐"):
            raise Refusal("A tick box can only be ☒ or ☐.", "Send one of those.")
        yield checked.with_attributes(**{f"{checked.prefix}val": "1" if text == "☒" else "0"})
    if prompt := control.find("sdtPr", "showingPlcHdr"):
        yield prompt.replaced("")
        styles = control.descendants("rStyle")
        yield from (style.replaced("") for style in styles if style.get("val") == "PlaceholderText")


def _copied(holder: Element | None, name: str) -> str:
    if not holder or not (found := holder.find(name)):
        return ""
    kept = (
        _copied(found, "rPr") if each.name == "rPr" else each.xml
        for each in found.children
        if each.name not in _NOT_COPIED
    )
    return element(found.tag, "".join(kept))


def _neighbours(xml: Element) -> list[Element]:
    siblings = xml.parent.children if xml.parent else []
    return [each for each in siblings if each.name in ("p", "tbl", "tr", "sdt")]


def _is_spaced(xml: Element) -> bool:
    """Whether empty paragraphs set it apart, as in many a letter."""
    siblings = _neighbours(xml)
    at = siblings.index(xml)
    around = [*siblings[max(0, at - 1) : at], *siblings[at + 1 : at + 2]]
    return bool(around) and xml.name == "p" and all(map(_is_empty, around))


def _is_empty(xml: Element) -> bool:
    bare = all(child.name == "pPr" for child in xml.children)
    return xml.name == "p" and bare and not xml.find("pPr", "sectPr")


def _is_item(xml: str) -> bool:
    return "numPr>" in xml
