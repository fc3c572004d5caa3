"""Opens a PDF as a form, or says plainly why it is not one."""

import io
from dataclasses import dataclass

import pypdfium2
from pypdf import PasswordType, PdfReader, PdfWriter
from pypdf.constants import UserAccessPermissions
from pypdf.errors import PyPdfError
from pypdf.generic import DictionaryObject

from sfiles.base.refusal import Refusal
from sfiles.forms.objects import entry, items
from sfiles.forms.scripts import unlock
from sfiles.forms.widgets import Kind, Widget, is_visible, page_widgets

_MAY_FILL = UserAccessPermissions.FILL_FORM_FIELDS | UserAccessPermissions.ADD_OR_MODIFY
_BY_HAND = "Read it with read_file, and tell the user what to write on it by hand."


@dataclass
class Document:
    pdf: PdfReader | PdfWriter
    printed: pypdfium2.PdfDocument  # the same file, for its text
    all_widgets: list[Widget]
    widgets: list[Widget]  # the visible ones
    encrypted: bool
    locked: str  # why it must not be filled, if so

    @property
    def notes(self) -> list[str]:
        """What holds for reading and filling alike."""
        notes = []
        if any(entry(widget.inherited("/AA"), "/C") for widget in self.widgets):
            notes.append("This form's own sums do not run here: give totals as answers too.")
        if any(widget.kind is Kind.SIGNATURE for widget in self.widgets):
            notes.append("The user must sign the filled copy themselves.")
        return notes


def open_document(data: bytes, *, to_change: bool = False) -> Document:
    if b"%PDF-" not in data[:1024]:
        raise Refusal("This file is not a PDF.", "Read it with read_file.")
    try:
        reader = _unlocked(data)
        pdf = PdfWriter(clone_from=reader, keep_initial_header=True) if to_change else reader
        form = entry(pdf.root_object, "/AcroForm") or DictionaryObject()
        pages = list(pdf.pages)
        found = [
            widget
            for number, page in enumerate(pages, 1)
            for widget in page_widgets(page, number, form)
        ]
        printed = pypdfium2.PdfDocument(data)
    except (PyPdfError, pypdfium2.PdfiumError, ValueError, KeyError, AttributeError, TypeError):
        raise _damaged() from None
    if len(printed) != len(pages):
        raise _damaged()
    visible = [widget for widget in found if is_visible(widget, pages[widget.page - 1])]
    has_fields = any(widget.kind is not Kind.SIGNATURE for widget in visible)
    redrawn = getattr(entry(pdf.root_object, "/NeedsRendering"), "value", False)
    if entry(form, "/XFA") is not None and (redrawn or not has_fields):
        raise Refusal(
            "This is a dynamic XFA form, which only Adobe Acrobat Reader can show and fill.",
            "Tell the user to fill it there, or to ask its issuer for an ordinary PDF form.",
        )
    if not has_fields:
        raise _without_fields(printed)
    unlock(found, pdf.root_object)
    return Document(pdf, printed, found, visible, reader.is_encrypted, _lock(reader, found))


def _unlocked(data: bytes) -> PdfReader:
    try:
        reader = PdfReader(io.BytesIO(data))
        if not reader.is_encrypted or reader.decrypt("") != PasswordType.NOT_DECRYPTED:
            return reader
    except NotImplementedError:  # locked with a certificate, or by a rights manager
        pass
    raise Refusal(
        "This PDF is locked with a password.",
        "Ask the user to open it in a PDF viewer and save a copy without the password.",
    )


def _damaged() -> Refusal:
    return Refusal("This PDF is damaged and cannot be opened.", "Ask the user for a fresh copy.")


def _without_fields(printed: pypdfium2.PdfDocument) -> Refusal:
    first_pages = (printed[index] for index in range(min(len(printed), 5)))
    if any(page.get_textpage().count_chars() for page in first_pages):
        return Refusal("This PDF is flat: it has text but no fields to fill.", _BY_HAND)
    return Refusal("This PDF is a scan: pictures of pages, with no fields to fill.", _BY_HAND)


def _lock(reader: PdfReader, widgets: list[Widget]) -> str:
    fields = [widget.holder for widget in widgets if widget.kind is Kind.SIGNATURE]
    fields += items(entry(reader.root_object, "/AcroForm", "/Fields"))
    certified = entry(reader.root_object, "/Perms", "/DocMDP")
    if certified or any(entry(field, "/V", "/ByteRange") for field in fields):
        return "This form is digitally signed, and filling it would break the signature."
    allowed = reader.user_access_permissions
    if allowed is not None and not allowed & _MAY_FILL:
        return "This form's author has locked it against filling."
    return ""
