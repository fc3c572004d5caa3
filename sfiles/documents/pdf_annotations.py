"""What was added to a PDF's page: form answers, notes, highlights and strikes."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote

from pypdfium2 import raw

from sfiles.base.display import shortened
from sfiles.documents import marks
from sfiles.documents.pdf_text import Box

_KINDS = {
    raw.FPDF_ANNOT_TEXT: "note",
    raw.FPDF_ANNOT_FREETEXT: "typed note",
    raw.FPDF_ANNOT_HIGHLIGHT: "highlighted",
    raw.FPDF_ANNOT_UNDERLINE: "underlined",
    raw.FPDF_ANNOT_SQUIGGLY: "underlined",
    raw.FPDF_ANNOT_STRIKEOUT: "struck out",
    raw.FPDF_ANNOT_CARET: "inserted",
    raw.FPDF_ANNOT_STAMP: "stamp",
    raw.FPDF_ANNOT_INK: "handwriting",
    raw.FPDF_ANNOT_FILEATTACHMENT: "attached file",
}
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


def annotations(page: Any) -> Iterator[tuple[int, Any]]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        yield raw.FPDFAnnot_GetSubtype(annotation), annotation
        raw.FPDFPage_CloseAnnot(annotation)


def remarks(pdf: Any, page: Any, letters: Any) -> tuple[list[str], list[Box]]:
    """A line for each, and the rules with which some strike text out."""
    lines, rules = [], []
    unticked: list[str] = []
    for kind, annotation in annotations(page):
        is_unseen = raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN
        if is_unseen or kind in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            continue
        if kind == raw.FPDF_ANNOT_WIDGET:
            lines.append(_answer(pdf.formenv, annotation))
            unticked += _unticked(pdf.formenv, annotation)
            continue
        areas = list(_areas(annotation))
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            rules += [Box(left, right, -(low + top) / 2, 0) for left, low, right, top in areas]
        covered = " ".join(letters.get_text_bounded(*area) for area in areas).strip()
        said = _text(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        if said or kind in _KINDS:
            label = _KINDS.get(kind, "note") + (f' "{covered}"' if covered else "")
            lines.append(marks.cell(f"[{label}] {said}"))
    # On a blank form, that no box is ticked is not worth the room.
    if unticked and any(line.startswith("[answer]") for line in lines):
        lines.append(shortened(marks.cell(f"[not ticked] {'; '.join(unticked)}"), 300))
    return list(dict.fromkeys(filter(None, lines))), rules


def _answer(form: Any, widget: Any) -> str:
    """Empty for a field that has none."""
    if not form:
        answer = _text(raw.FPDFAnnot_GetStringValue, widget, b"V")
        name = _text(raw.FPDFAnnot_GetStringValue, widget, b"T")
        return marks.cell(f"[answer] {name}: {answer}") if answer not in ("", "Off") else ""
    answer = _text(raw.FPDFAnnot_GetFormFieldValue, form, widget)
    if raw.FPDFAnnot_GetFormFieldType(form, widget) in _BOXES:
        is_ticked = raw.FPDFAnnot_IsChecked(form, widget)
        name = unquote(answer.replace("#", "%"))  # a PDF name escapes its bytes with #
        answer = f"{marks.tick_box(True)} {name}" if is_ticked else ""
    elif raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        answer = ""
    return marks.cell(f"[answer] {_name(form, widget)}: {answer}") if answer.strip() else ""


def _unticked(form: Any, widget: Any) -> list[str]:
    is_box = form and raw.FPDFAnnot_GetFormFieldType(form, widget) == raw.FPDF_FORMFIELD_CHECKBOX
    is_off = is_box and _text(raw.FPDFAnnot_GetFormFieldValue, form, widget) in ("", "Off")
    return [_name(form, widget)] if is_off else []


def _name(form: Any, widget: Any) -> str:
    name = _text(raw.FPDFAnnot_GetFormFieldAlternateName, form, widget)
    return (name or _text(raw.FPDFAnnot_GetFormFieldName, form, widget).rpartition(".")[2])[:120]


def _areas(annotation: Any) -> Iterator[tuple[float, float, float, float]]:
    """Left, bottom, right and top of each stretch of text that it marks."""
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad := raw.FS_QUADPOINTSF())
        across, up = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield min(across), min(up), max(across), max(up)


def _text(getter: Callable[..., int], *arguments: Any) -> str:
    """pdfium says how many bytes it needs, and is then asked again."""
    buffer = ctypes.create_string_buffer(size := getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
