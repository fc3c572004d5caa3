"""One small TrueType font a fill, made of just the glyphs that were drawn.

Copying outlines treats TrueType, CFF, collections and variable fonts alike, and gives every
viewer the one kind of font that all of them draw.
"""

import hashlib
import io
from functools import cached_property

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, IndirectObject

from sfiles.forms.fonts import EM
from sfiles.forms.objects import add_object, add_stream, pdf_text, put
from sfiles.forms.shaping import Glyph

ASCENT, DESCENT = 800, 220


class EmbeddedFont:
    def __init__(self, writer: PdfWriter) -> None:
        self._writer = writer
        self._codes: dict[Glyph, int] = {}
        self._dictionary = DictionaryObject()

    @cached_property
    def reference(self) -> IndirectObject:
        return add_object(self._writer, self._dictionary)

    def code(self, glyph: Glyph) -> int:
        return self._codes.setdefault(glyph._replace(x=0, y=0), len(self._codes) + 1)

    def finish(self) -> None:
        """Call it once, after the last `code`."""
        if not self._codes:
            return
        writer, program = self._writer, self._program()
        # Viewers may take two fonts of one name for the same font.
        tag = "".join(chr(65 + byte % 26) for byte in hashlib.sha256(program).digest()[:6])
        name = f"/{tag}+Answers"
        descriptor = {
            "/Type": "/FontDescriptor",
            "/FontName": name,
            "/Flags": 4,
            "/FontBBox": [-EM, -EM // 2, 2 * EM, EM + DESCENT],
            "/ItalicAngle": 0,
            "/Ascent": ASCENT,
            "/Descent": -DESCENT,
            "/CapHeight": 730,
            "/StemV": 80,
            "/FontFile2": add_stream(writer, program, {"/Length1": len(program)}),
        }
        system = {"/Registry": pdf_text("Adobe"), "/Ordering": pdf_text("Identity")}
        glyphs = {
            "/Type": "/Font",
            "/Subtype": "/CIDFontType2",
            "/BaseFont": name,
            "/CIDSystemInfo": {**system, "/Supplement": 0},
            "/FontDescriptor": add_object(writer, descriptor),
            "/CIDToGIDMap": "/Identity",
            "/W": [1, [glyph.advance for glyph in self._codes]],
        }
        for key, value in {
            "/Type": "/Font",
            "/Subtype": "/Type0",
            "/BaseFont": name,
            "/Encoding": "/Identity-H",
            "/DescendantFonts": [add_object(writer, glyphs)],
            "/ToUnicode": add_stream(writer, self._to_unicode(), {}),
        }.items():
            put(self._dictionary, key, value)

    def _program(self) -> bytes:
        outlines, advances = {".notdef": TTGlyphPen(None).glyph()}, {".notdef": 0}
        for glyph, code in self._codes.items():
            pen = TTGlyphPen(None)
            glyph.font.draw(glyph.id, Cu2QuPen(pen, max_err=1))
            outlines[f"g{code}"], advances[f"g{code}"] = pen.glyph(), max(0, glyph.advance)
        builder = FontBuilder(EM)
        builder.font.recalcTimestamp = False  # the same answers give the same bytes
        builder.updateHead(created=0, modified=0)
        builder.setupGlyphOrder(list(outlines))
        builder.setupCharacterMap({})
        builder.setupGlyf(outlines)
        builder.setupHorizontalMetrics(
            {name: (advances[name], getattr(shape, "xMin", 0)) for name, shape in outlines.items()}
        )
        builder.setupHorizontalHeader(ascent=ASCENT, descent=-DESCENT)
        builder.setupNameTable({"familyName": "Answers", "styleName": "Regular"})
        builder.setupPost(keepGlyphNames=False)
        program = io.BytesIO()
        builder.save(program)
        return program.getvalue()

    def _to_unicode(self) -> bytes:
        # A glyph with no letter of its own maps to a word joiner, or viewers invent one.
        pairs = [
            f"<{code:04x}> <{(glyph.text or chr(0x2060)).encode('utf-16-be').hex()}>"
            for glyph, code in self._codes.items()
        ]
        lines = [
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
            "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
            "1 begincodespacerange <0000> <ffff> endcodespacerange",
        ]
        for start in range(0, len(pairs), 100):  # the most that one block may hold
            block = pairs[start : start + 100]
            lines += [f"{len(block)} beginbfchar", *block, "endbfchar"]
        lines.append("endcmap CMapName currentdict /CMap defineresource pop end end")
        return "\n".join(lines).encode("ascii")
