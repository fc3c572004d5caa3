"""Real forms, where a folder of them lies beside the project. The benchmark renders them too."""

import json
from pathlib import Path

import pytest

from benchmarks.forms import answer_everything, misplaced
from sfiles.forms.document import open_document
from sfiles.forms.fields import Form
from sfiles.forms.filling import fill
from sfiles.forms.fonts import Fonts

FOLDER = Path(__file__).parents[3] / "shared" / "forms"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="there is no folder of public forms")


def test_labels_stand_by_their_markers():
    forms = json.loads((FOLDER / "labels.json").read_text(encoding="utf-8"))["forms"]
    wrong = [
        label
        for name, pairs in forms.items()
        for label in misplaced((FOLDER / name).read_bytes(), pairs)
    ]
    assert len(wrong) <= 0.05 * sum(map(len, forms.values())), wrong


@pytest.mark.parametrize(
    "name",
    ["de-membership", "demo-arabic", "demo-fancy-fields", "jp-jlpt", "lu-160f", "us-uscis-ar11"],
)
def test_every_field_fills_and_keeps_its_number(name):
    pdf = (FOLDER / f"{name}.pdf").read_bytes()
    form = Form(open_document(pdf))
    answers = answer_everything(form)
    if Fonts("").missing("".join(answers.values())):
        pytest.skip("this computer lacks a font for one of the scripts")
    filled = fill(pdf, answers)
    copy = Form(open_document(filled.pdf)).fields
    assert [f.widget.box for f in copy.values()] == [f.widget.box for f in form.fields.values()]
    assert {n: copy[n].widget.value for n, _ in filled.values} == dict(filled.values)
    assert set(answers) <= set(dict(filled.values))


def test_a_row_of_two_questions_and_a_field_that_a_script_unlocks():
    legal_aid = fill((FOLDER / "de-prozesskostenhilfe.pdf").read_bytes(), {66: "on", 122: "on"})
    own, partners = (change.label for change in legal_aid.changes)
    assert own.startswith("Unterhalt? Ja") and "Ehegatt" not in own
    assert partners.startswith("Unterhalt? Ja") and "Ehegatt" in partners
    assert fill((FOLDER / "us-uscis-ar11.pdf").read_bytes(), {10: "4"}).changes[0].new == "4"
