"""The paragraphs in one part of a Word document, and what in them cannot be changed."""

from sfiles.documents.writing import paragraphs as locks
from sfiles.documents.writing.paragraphs import NOT_TEXT, Paragraph, Piece
from sfiles.documents.writing.splicing import Element
from sfiles.documents.writing.word_runs import SIGNS, is_on

_OBJECTS = {
    **dict.fromkeys(("drawing", "pict", "object", "AlternateContent"), locks.PICTURE),
    **dict.fromkeys(("footnoteReference", "endnoteReference", "commentReference"), locks.NOTE),
    **dict.fromkeys(("footnoteRef", "endnoteRef", "annotationRef"), locks.NOTE),
    **dict.fromkeys(("sym", "oMath", "oMathPara", "ruby", "checkBox"), locks.SYMBOL),
    **dict.fromkeys(("del", "moveFrom"), locks.TRACKED),
}
_TYPED_FIELDS = ("HYPERLINK", "FORMTEXT")  # their text is the writer's own
_FILLED_IN = "a content control that Word fills in"


class WordText:
    """`paragraphs` is by each one's w:p. `elements` has each piece's w:t, w:tab or the like."""

    def __init__(self, root: Element) -> None:
        self.paragraphs: dict[Element, Paragraph] = {}
        self.elements: dict[Piece, Element] = {}
        self._fields: list[str] = []
        self._read(root, Paragraph(), "")
        for row in root.descendants("tr"):
            self._note_row(row)

    def _read(self, parent: Element, paragraph: Paragraph, lock: str) -> None:
        for child in parent.children:
            name = child.name
            if name == "p":
                self.paragraphs[child] = Paragraph()
                self._read(child, self.paragraphs[child], lock)
            elif name in ("pPr", "rPr", "sdtPr", "trPr"):
                continue
            elif name in _OBJECTS:
                paragraph.pieces.append(Piece(NOT_TEXT, _OBJECTS[name]))
                if _OBJECTS[name] == locks.PICTURE:  # a text box has paragraphs of its own
                    self._read(child, Paragraph(), lock)
            elif parent.name == "r" and (name == "t" or name in SIGNS):
                self._note_text(child, parent, paragraph, lock)
            else:
                self._follow_fields(child)
                self._read(child, paragraph, lock or _lock_of(child))

    def _note_text(self, text: Element, run: Element, paragraph: Paragraph, lock: str) -> None:
        if is_on(run, "rPr", "vanish"):
            paragraph.pieces.append(Piece("", "hidden text"))
            return
        if text.get("type") in ("page", "column"):
            lock = "a page or column break"
        elif not all(map(_is_typed, self._fields)):
            lock = locks.FIELD
        is_link = bool(self._fields or run.ancestor("hyperlink", "fldSimple"))
        shift = run.find("rPr", "vertAlign")
        is_shifted = shift is not None and shift.get("val") != "baseline"
        is_box = text.text in ("☒", "☐")
        piece = Piece(SIGNS.get(text.name, text.text), lock, is_link or is_shifted or is_box)
        paragraph.pieces.append(piece)
        self.elements[piece] = text

    def _follow_fields(self, mark: Element) -> None:
        """A field's start, code and end are runs of their own, perhaps paragraphs apart."""
        kind = mark.get("fldCharType") if mark.name == "fldChar" else ""
        if kind == "begin":
            self._fields.append("")
        elif kind == "end" and self._fields:
            self._fields.pop()
        elif mark.name == "instrText" and self._fields:
            self._fields[-1] += mark.text

    def _note_row(self, row: Element) -> None:
        skipped = row.find("trPr", "gridBefore")
        columns: list[Paragraph | None] = [None] * _count(skipped, 0)
        paragraphs = []
        for cell in cells_of(row):
            own = (p for p in cell.descendants("p") if p.ancestor("tc") is cell)
            held = [self.paragraphs[each] for each in own if each in self.paragraphs]
            paragraphs += held
            merge = cell.find("tcPr", "vMerge")
            is_covered = merge is not None and merge.get("val") != "restart"
            columns.append(held[0] if held and not is_covered else None)
            columns += [None] * (span_of(cell) - 1)
        # A table of one column is shown as plain paragraphs.
        for paragraph in paragraphs if len(columns) > 1 else ():
            paragraph.row = columns


def cells_of(row: Element) -> list[Element]:
    return [cell for cell in row.descendants("tc") if cell.ancestor("tr") is row]


def span_of(cell: Element) -> int:
    return _count(cell.find("tcPr", "gridSpan"), 1)


def _count(columns: Element | None, default: int) -> int:
    """Word's tables have 63 columns at most."""
    return min(63, int(columns.get("val", "1"))) if columns else default


def _is_typed(code: str) -> bool:
    return code.strip().upper().startswith(_TYPED_FIELDS)


def _lock_of(holder: Element) -> str:
    if holder.name in ("ins", "moveTo") or (holder.name == "tr" and holder.find("trPr", "ins")):
        return locks.TRACKED
    if holder.name == "fldSimple" and not _is_typed(holder.get("instr")):
        return locks.FIELD
    if holder.name == "sdt" and holder.find("sdtPr", "dataBinding"):
        return _FILLED_IN
    return ""
