"""Stores answers in a copy of a form, and draws them."""

import io
import re
from collections import defaultdict

from pypdf import PdfWriter
from pypdf.generic import BooleanObject, DictionaryObject

from sfiles.base.display import one_line, show_numbers, visible
from sfiles.base.refusal import Refusal
from sfiles.forms.appearance import Painter
from sfiles.forms.checking import check, doubts
from sfiles.forms.document import Document, open_document
from sfiles.forms.fields import Field, Form
from sfiles.forms.fonts import Fonts
from sfiles.forms.objects import entry, pdf_text, put, subdictionary, text_of
from sfiles.forms.results import FieldChange, Filled
from sfiles.forms.shaping import Shaper, undrawable
from sfiles.forms.widgets import OFF, Kind, Widget

_HELVETICA = {
    "/Type": "/Font",
    "/Subtype": "/Type1",
    "/BaseFont": "/Helvetica",
    "/Encoding": "/WinAnsiEncoding",
}


def fill(pdf: bytes, answers: dict[int, str]) -> Filled:
    document = open_document(pdf, to_change=True)
    if document.locked:
        raise Refusal(document.locked, "Ask the user for a copy that is free to fill.")
    writer = document.pdf
    assert isinstance(writer, PdfWriter)
    form = Form(document)
    fonts = Fonts("".join([*answers.values(), *(field.label for field in form.fields.values())]))
    values = check(form, answers, fonts)
    changes = [
        _change(form, form.fields[number], value)
        for number, value in values.items()
        if value != form.fields[number].widget.value
    ]

    painter = Painter(writer, Shaper(fonts))
    cramped = _write(form, values, painter)
    _take_over_drawing(form, values, painter, fonts)
    painter.finish()
    warnings = [*doubts(form, values), *_drop_what_a_fill_breaks(document), *document.notes]
    if cramped:
        warnings.insert(
            0, f"Too long for its box, so tiny or cut off: {show_numbers(cramped)}. Shorten it."
        )
    # Dropping replaced drawings and their fonts keeps a copy from growing with each fill.
    writer.compress_identical_objects(remove_duplicates=False, remove_unreferenced=True)
    copy = io.BytesIO()
    writer.write(copy)
    return Filled(copy.getvalue(), tuple(changes), tuple(values.items()), tuple(warnings))


def _change(form: Form, field: Field, value: str) -> FieldChange:
    widget = field.widget
    label, is_sure = form.captions[widget]
    if not is_sure:
        label += " (label unsure)"
    old, new = (visible(widget.shown(stored)) for stored in (widget.value, value))
    return FieldChange(field.number, one_line(label), old, new)


def _write(form: Form, values: dict[int, str], painter: Painter) -> list[int]:
    """Returns the numbers whose answers do not fit."""
    namesakes: dict[object, list[Widget]] = defaultdict(list)
    for widget in form.document.all_widgets:
        namesakes[widget.identity].append(widget)
    seen = set(form.document.widgets)
    cramped = []
    for number, value in values.items():
        first = form.fields[number].widget
        widgets = namesakes[first.identity]
        if first.kind is not Kind.BOX:
            for widget in widgets:
                _store_text(widget, value)
        elif value == "on" or first.value == "on":
            _store_state(widgets, first.on_state if value == "on" else OFF)
        fitted = [painter.draw(widget) or widget not in seen for widget in widgets]
        if not all(fitted):
            cramped.append(number)
    return cramped


def _store(widget: Widget, value: object) -> None:
    # A widget's own copy would hide its field's value; rich text would override it.
    for node in (widget.node, widget.holder):
        for stale in ("/V", "/RV", "/I"):
            node.pop(stale, None)
    put(widget.holder, "/V", value)


def _store_state(widgets: list[Widget], state: str) -> None:
    for widget in widgets:
        shown = state if widget.on_state == state else OFF
        _store(widget, state)
        put(widget.node, "/AS", shown)


def _store_text(widget: Widget, value: str) -> None:
    several = widget.kind is Kind.LIST and "\n" in value
    _store(widget, list(map(pdf_text, value.split("\n"))) if several else pdf_text(value))
    widget.node.pop("/AS", None)
    if widget.kind is not Kind.TEXT and widget.selected:
        put(widget.holder, "/I", widget.selected)
    _keep_editable(widget)


def _keep_editable(widget: Widget) -> None:
    """A viewer redraws an edited field in the font that /DA names, so there must be one."""
    style = text_of(widget.inherited("/DA"))
    if not re.search(r"/\S+\s+[\d.]+\s+Tf", style):
        fonts = subdictionary(subdictionary(widget.form, "/DR"), "/Font")
        if "/Helv" not in fonts:
            put(fonts, "/Helv", _HELVETICA)
        mended, count = re.subn(r"/\s+(?=[\d.]+\s+Tf)", "/Helv ", style)
        put(widget.node, "/DA", pdf_text(mended if count else f"/Helv 0 Tf {style or '0 g'}"))


def _take_over_drawing(form: Form, values: dict[int, str], painter: Painter, fonts: Fonts) -> None:
    """NeedAppearances makes viewers discard our drawings. Without it, all drawing is ours."""
    acro_form: DictionaryObject = form.document.widgets[0].form
    if not getattr(entry(acro_form, "/NeedAppearances"), "value", False):
        return
    put(acro_form, "/NeedAppearances", BooleanObject(False))
    drawn = {form.fields[number].widget.identity for number in values}
    for widget in form.document.widgets:
        if widget.kind is Kind.SIGNATURE or widget.identity in drawn:
            continue
        if widget.kind is Kind.BOX:
            put(widget.node, "/AS", widget.on_state if widget.value == "on" else OFF)
        shown = widget.shown(widget.value)
        if not fonts.missing(shown) and not undrawable(shown):
            painter.draw(widget)


def _drop_what_a_fill_breaks(document: Document) -> list[str]:
    root = document.pdf.root_object
    warnings = []
    # Acrobat would show the XFA twin's old data, and complain of the rights' broken signature.
    root.pop("/Perms", None)
    if document.widgets[0].form.pop("/XFA", None) is not None:
        warnings.append("The copy is an ordinary PDF form: the original's XFA scripts do not run.")
    if document.encrypted:
        warnings.append("The original is encrypted against changes; the copy is not.")
    return warnings
