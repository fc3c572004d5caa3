"""Draws what a widget shows. Viewers print this drawing, not the stored value."""

import re
from collections.abc import Iterator
from itertools import groupby

from pypdf import PdfWriter
from pypdf.generic import IndirectObject, StreamObject

from sfiles.forms.direction import drawing_order, is_right_to_left, levels
from sfiles.forms.embedding import ASCENT, DESCENT, EmbeddedFont
from sfiles.forms.fonts import EM
from sfiles.forms.objects import add_stream, entry, numbers, put, subdictionary, text_of, whole
from sfiles.forms.shaping import Glyph, Shaper, clusters, width
from sfiles.forms.widgets import OFF, Flag, Kind, Widget

_NUMBER = r"(?:\d+\.?\d*|\.\d+)"
_COLOUR = re.compile(rf"(?:{_NUMBER}\s+){{4}}k|(?:{_NUMBER}\s+){{3}}rg|{_NUMBER}\s+g")
_SIZE = re.compile(rf"({_NUMBER})\s+Tf")
_LEADING = 1.15
_LINE_HEIGHT = (ASCENT + DESCENT) / EM
_MIDDLE = (ASCENT - DESCENT) / 2 / EM  # from a line's middle down to its baseline
_AUTOMATIC, _LEGIBLE, _SMALLEST = 11.0, 5.0, 4.0  # points
_SELECTED = "0.6 0.76 0.86 rg"


class _Canvas:
    """A widget's own rectangle, turned so that its text runs level."""

    def __init__(self, widget: Widget) -> None:
        self.widget, node = widget, widget.node
        x0, y0, x1, y1 = numbers(entry(node, "/Rect"))
        self.turns = whole(entry(node, "/MK", "/R")) // 90 % 4
        self.width, self.height = (abs(x1 - x0), abs(y1 - y0))[:: -1 if self.turns % 2 else 1]
        self.edge = numbers(entry(node, "/MK", "/BC"))
        thickness = entry(node, "/BS", "/W")
        thickness = thickness if isinstance(thickness, int | float) else 1
        self.border = float(thickness) if self.edge else 0.0
        self.margin = min(self.border + 1.5, self.width / 8)
        self.room = self.width - 2 * self.margin
        style = text_of(self.widget.inherited("/DA"))
        self.colour = " ".join((_COLOUR.findall(style) or ["0 g"])[-1].split())
        self.size = float((_SIZE.findall(style) or [0])[-1]) or _AUTOMATIC

    def frame(self) -> Iterator[str]:
        w, h, line = self.width, self.height, self.border
        if paper := _paint(numbers(entry(self.widget.node, "/MK", "/BG"))):
            yield f"{paper} 0 0 {w:.2f} {h:.2f} re f"
        if line and (ink := _paint(self.edge)):
            yield f"{ink.upper()} {line:.2f} w"
            style = entry(self.widget.node, "/BS", "/S")
            if style == "/U":
                yield f"0 {line / 2:.2f} m {w:.2f} {line / 2:.2f} l S"
            else:
                yield "[3] 0 d" if style == "/D" else ""
                yield f"{line / 2:.2f} {line / 2:.2f} {w - line:.2f} {h - line:.2f} re S"
            for cell in range(1, self.cells):
                yield f"{w * cell / self.cells:.2f} 0 m {w * cell / self.cells:.2f} {h:.2f} l S"

    @property
    def cells(self) -> int:
        is_comb = self.widget.has(Flag.COMB) and not self.widget.multiline
        return self.widget.max_length if is_comb and self.widget.max_length < self.width else 0

    def start(self, length: float, right_to_left: bool) -> float:
        """Where a line of this length begins."""
        alignment = whole(self.widget.inherited("/Q")) or 2 * right_to_left
        return self.margin + max(0, self.room - length) * min(alignment, 2) / 2


class Painter:
    def __init__(self, writer: PdfWriter, shaper: Shaper) -> None:
        self._writer = writer
        self._shaper = shaper
        self._font = EmbeddedFont(writer)

    def finish(self) -> None:
        self._font.finish()

    def draw(self, widget: Widget) -> bool:
        """Draws the stored value. False if it is cut off or too small to read."""
        canvas = _Canvas(widget)
        if widget.kind is Kind.BOX:
            self._draw_box(canvas)
            return True
        text = widget.shown(widget.value)
        if widget.kind is Kind.TEXT and widget.has(Flag.PASSWORD):
            text = "*" * len(text)
        if widget.kind is Kind.LIST:
            marks, fits = self._list(canvas)
        elif not text:
            marks, fits = [], True
        elif canvas.cells:
            marks, fits = self._comb(canvas, text)
        else:
            text = text if widget.multiline else text.replace("\n", " ")
            marks, fits = self._lines(canvas, text, _SMALLEST)
            if not fits and widget.selected:
                # Nobody can shorten a listed choice: the form means its beginning to show.
                marks, fits = self._lines(canvas, text, canvas.size)[0], True
        # A viewer that edits the field replaces what lies between BMC and EMC.
        clip = f"0 0 {canvas.width:.2f} {canvas.height:.2f} re W n"
        drawing = self._stream(canvas, ["/Tx BMC q", clip, *marks, "Q EMC"])
        put(widget.node, "/AP", {"/N": drawing})
        return fits

    def _draw_box(self, canvas: _Canvas) -> None:
        """Keeps the form's own mark if it has one."""
        widget = canvas.widget
        if _is_sound(entry(widget.node, "/AP", "/N", widget.on_state), widget):
            return
        side = min(canvas.width, canvas.height)
        x, y = (canvas.width - side) / 2, (canvas.height - side) / 2
        tick = [
            f"q {side:.2f} 0 0 {side:.2f} {x:.2f} {y:.2f} cm {canvas.colour.upper()}",
            "0.12 w 1 J 1 j 0.22 0.5 m 0.42 0.26 l 0.78 0.76 l S Q",
        ]
        states = {widget.on_state: self._stream(canvas, tick), OFF: self._stream(canvas, [])}
        put(subdictionary(widget.node, "/AP"), "/N", states)

    def _lines(self, canvas: _Canvas, text: str, smallest: float) -> tuple[list[str], bool]:
        """Shrinks the text until it fits."""
        size = max(smallest, min(canvas.size, canvas.height / _LINE_HEIGHT))
        paragraphs = [(paragraph, is_right_to_left(paragraph)) for paragraph in text.split("\n")]
        while True:
            lines = [
                (line, right_to_left)
                for paragraph, right_to_left in paragraphs
                for line in self._broken(canvas, paragraph, size)
            ]
            height = size * ((len(lines) - 1) * _LEADING + _LINE_HEIGHT)
            fits = height <= canvas.height + 0.01 and (
                canvas.widget.multiline
                or width(self._shaper.shape(*lines[0])) * size / EM <= canvas.room
            )
            if fits or size <= smallest:
                break
            size = max(smallest, size * 0.95)
        spare = max(0, canvas.height - height) / 2
        top = canvas.height - (min(spare, canvas.margin) if canvas.widget.multiline else spare)
        marks = []
        for at, (line, right_to_left) in enumerate(lines):
            glyphs = self._shaper.shape(line, right_to_left)
            x = canvas.start(width(glyphs) * size / EM, right_to_left)
            y = top - size * (ASCENT / EM + at * _LEADING)
            marks.append(self._show(canvas, glyphs, size, x, y))
        return marks, fits and size >= min(_LEGIBLE, canvas.size)

    def _broken(self, canvas: _Canvas, paragraph: str, size: float) -> list[str]:
        if canvas.widget.multiline:
            return self._shaper.wrap(paragraph, canvas.room * EM / size)
        return [paragraph]

    def _comb(self, canvas: _Canvas, text: str) -> tuple[list[str], bool]:
        right_to_left, cells = is_right_to_left(text), clusters(text)
        directions = levels("".join(cell[0] for cell in cells), right_to_left)
        ordered = drawing_order(list(zip(directions, cells, strict=True)))
        letters = [self._shaper.shape(cell, level % 2 == 1) for level, cell in ordered]
        cell = canvas.width / canvas.cells
        widest = max(1, *map(width, letters))
        size = min(canvas.size, canvas.height / _LINE_HEIGHT, cell * EM / widest)
        alignment = min(2, whole(canvas.widget.inherited("/Q")) or 2 * right_to_left)
        first = max(0, canvas.cells - len(letters)) * alignment // 2
        y = canvas.height / 2 - size * _MIDDLE
        marks = [
            self._show(canvas, glyphs, size, (at + 0.5) * cell - width(glyphs) * size / EM / 2, y)
            for at, glyphs in enumerate(letters, first)
        ]
        return marks, len(letters) <= canvas.cells

    def _list(self, canvas: _Canvas) -> tuple[list[str], bool]:
        """Scrolls to the first selection. Where that hides another, shows only the selections."""
        widget = canvas.widget
        size = min(canvas.size, canvas.height / _LEADING)
        step = size * _LEADING
        count = max(1, int((canvas.height - canvas.border) / step))
        options, chosen = widget.options, widget.selected
        top = 0 if max(chosen, default=0) < count else min(chosen[0], len(options) - count)
        put(widget.holder, "/TI", top)
        if chosen and chosen[-1] >= top + count:
            return self._lines(canvas, ", ".join(options[at].shown for at in chosen), _SMALLEST)
        marks = []
        for row, option in enumerate(options[top : top + count]):
            y = canvas.height - canvas.border - (row + 1) * step
            if top + row in chosen:
                inner = canvas.width - 2 * canvas.border
                marks.append(f"{_SELECTED} {canvas.border:.2f} {y:.2f} {inner:.2f} {step:.2f} re f")
            right_to_left = is_right_to_left(option.shown)
            glyphs = self._shaper.shape(option.shown, right_to_left)
            fitting = min(size, canvas.room * EM / max(1, width(glyphs)))
            x = canvas.start(width(glyphs) * fitting / EM, right_to_left)
            marks.append(self._show(canvas, glyphs, fitting, x, y + step / 2 - fitting * _MIDDLE))
        return marks, True

    def _show(self, canvas: _Canvas, glyphs: list[Glyph], size: float, x: float, y: float) -> str:
        if not glyphs:
            return ""
        steps = [f"BT {canvas.colour} /Answers {size:.2f} Tf {x:.2f} {y:.2f} Td"]
        for (right, up), run in groupby(glyphs, lambda glyph: (glyph.x, glyph.y)):
            codes = "".join(f"{self._font.code(glyph):04x}" for glyph in run)
            moved = f"{up * size / EM:.2f} Ts [{-right} <{codes}> {right}] TJ 0 Ts"
            steps.append(moved if right or up else f"<{codes}> Tj")
        return " ".join([*steps, "ET"])

    def _stream(self, canvas: _Canvas, marks: list[str]) -> IndirectObject:
        content = "\n".join(["q", *canvas.frame(), "Q", *marks])
        cos, sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[canvas.turns]
        fonts = {"/Answers": self._font.reference} if "/Answers" in content else {}
        entries: dict[str, object] = {
            "/Type": "/XObject",
            "/Subtype": "/Form",
            "/BBox": [0, 0, canvas.width, canvas.height],
            "/Matrix": [cos, sin, -sin, cos, 0, 0],
            "/Resources": {"/Font": fonts},
        }
        return add_stream(self._writer, content.encode("ascii", "ignore"), entries)


def _is_sound(drawing: object, widget: Widget) -> bool:
    """Some forms ship an empty mark, or one in a font that they lack."""
    if not isinstance(drawing, StreamObject) or not (content := drawing.get_data().strip()):
        return False
    fonts = entry(drawing, "/Resources", "/Font") or entry(widget.form, "/DR", "/Font") or {}
    used = re.findall(r"(/\S*)\s+[\d.]+\s+Tf", content.decode("latin-1"))
    return all(name in fonts for name in used)


def _paint(colour: list[float]) -> str:
    operator = {1: "g", 3: "rg", 4: "k"}.get(len(colour))
    return " ".join([*(f"{part:.3f}" for part in colour), operator]) if operator else ""
