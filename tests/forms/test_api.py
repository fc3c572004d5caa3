"""The calls that cross into the child process, and files that cannot be filled."""

import subprocess
import sys

import pytest
from pypdf.constants import UserAccessPermissions

from sfiles.base.refusal import Refusal
from sfiles.forms import api
from sfiles.forms.filling import fill
from sfiles.forms.reading import read
from sfiles.forms.results import FieldChange
from tests.forms.making import Sheet, encrypted, sample_form


def test_a_form_is_read_filled_and_verified():
    form = sample_form()
    assert api.is_fillable(form)
    assert api.read_form(form, "2").text.endswith("Remarks [#9 text multiline]")
    filled = api.fill_form(form, {1: "Ада", 6: "japan"})
    assert filled.changes == (
        FieldChange(1, "Name", "", "Ада"),
        FieldChange(6, "Country", "", "Japan"),
    )
    api.verify(filled.pdf, filled.values)
    with pytest.raises(Refusal, match="#1, #6"):
        api.verify(form, filled.values)


def test_junk_is_not_fillable():
    assert not api.is_fillable(b"%PDF-1.7 junk")


def test_the_parent_imports_no_pdf_library():
    code = "import sys, sfiles.forms.api; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert "sfiles.forms.api" in loaded
    assert not {"pypdf", "pypdfium2", "fontTools", "uharfbuzz"} & set(loaded)


def flat():
    sheet = Sheet()
    sheet.print(40, 300, "Name: ________")
    return sheet.pdf()


def signed():
    sheet = Sheet()
    sheet.field("name", 40, 300)
    sheet.field("seal", 0, 0, 0, 0, kind="Sig", more="/V << /ByteRange [0 1 2 3] >>")
    return sheet.pdf()


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (flat, "is flat"),
        (lambda: Sheet().pdf(), "is a scan"),
        (lambda: Sheet(form="/XFA []").pdf(), "dynamic XFA"),
        (lambda: sample_form(form="/XFA []", catalog="/NeedsRendering true"), "dynamic XFA"),
        (lambda: encrypted(sample_form(), "secret"), "locked with a password"),
        (lambda: sample_form()[:300], "damaged"),
        (lambda: b"", "not a PDF"),
    ],
)
def test_what_is_no_form_is_explained(make, reason):
    with pytest.raises(Refusal, match=reason):
        read(make(), "")
    with pytest.raises(Refusal, match=reason):
        fill(make(), {1: "x"})


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (signed, "digitally signed"),
        (lambda: encrypted(sample_form(), "", UserAccessPermissions.PRINT), "against filling"),
    ],
)
def test_a_locked_form_is_read_but_not_filled(make, reason):
    assert reason in read(make(), "").notes[0]
    with pytest.raises(Refusal, match=reason):
        fill(make(), {1: "x"})
