"""Documents and sheets through the model's tools, from the call to the undo."""

import json

import pytest

from sfiles.actions.model import documents
from sfiles.documents.formats import extract
from sfiles.documents.writing.new_word import from_markdown
from tests.office.making import budget, docx, paragraph
from tests.office.test_word import RTF
from tests.rig import write

LETTER = "Dear Ann,\n\nThe rent is due on **3 March**.\n\n- Keys\n- Meter"
CODE = {"cell_type": "code", "metadata": {}, "source": ['name = "Ann"\n', "print(name)"]}
OUTPUT = {"output_type": "stream", "name": "stdout", "text": ["Ann\n"]}
NOTEBOOK = json.dumps({"cells": [CODE | {"outputs": [OUTPUT]}], "nbformat": 4}, indent=1)


@pytest.fixture
def in_process(monkeypatch):
    """Starting a child takes most of a call's time."""
    monkeypatch.setattr(documents, "run_isolated", lambda _, work, *a, **k: work(*a, **k))


def text_of(path):
    return extract(path.name, path.read_bytes()).text


async def test_a_letter_is_reviewed_applied_and_undone_to_the_same_bytes(desk, shop):
    path = write(shop / "letter.docx", before := from_markdown(LETTER))
    await desk.call("propose_edit", path=str(path), old_text="3 March", new_text="9 May")
    assert "\n-The rent is due on 3 March.\n+The rent is due on 9 May.\n" in await desk.do(
        "pending"
    )
    assert path.read_bytes() == before
    await desk.do("apply 1")
    assert "due on 9 May." in text_of(path)
    await desk.do("undo")
    assert path.read_bytes() == before


async def test_cells_are_reviewed_as_a_table_with_the_totals_that_move(desk, shop, in_process):
    path = write(shop / "budget.xlsx", before := budget())
    reply = await desk.call("propose_cells", path=str(path), cells="B2: 950")
    assert "Costs!B2 (Rent March): £900.00 becomes £950.00." in reply
    await desk.call("propose_cells", path=str(path), cells={"Food March": 210})
    rows = [" ".join(line.split()) for line in (await desk.do("pending")).split("\n")]
    assert "Costs!B4 | Total | March | £1,150.00 | £1,160.00" in rows
    await desk.do("apply all")
    assert "Total | £1,160.00" in text_of(path)
    await desk.do("undo 2")
    await desk.do("undo 1")
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("tool", "sent", "row"),
    [
        ("set_value", {"name": "rent in April", "value": "950"}, "Rent | £900.00 | £950.00"),
        ("set_value", {"name": "Costs!A3", "value": "Food: all"}, "Food: all | £200.00"),
        ("edit_file", {"old_text": "250", "new_text": "1,250"}, "Food | £200.00 | £1,250.00"),
        ("edit_file", {"old_text": "B3", "new_text": "5"}, "Food | £5.00"),
        ("edit_file", {"old_text": "Food: 250", "new_text": "Food: 5"}, "£200.00 | £5.00"),
        ("edit_file", {"old_text": "Food", "new_text": "Meals"}, "Meals | £200.00"),
        ("edit_file", {"old_text": "Rent | £900.00", "new_text": "Rent | 5"}, "Rent | £5.00 | £9"),
        ("add_line", {"text": "Gas, 4, 5"}, "row 5: Gas | £4.00 | £5.00"),
        ("add_line", {"text": "Call Ann", "where": "end of Notes"}, "row 2: Call Ann"),
        ("remove_line", {"text": "Food"}, "row 4: Total | £900.00 | £900.00"),
    ],
)
async def test_the_plain_tools_change_a_workbook(desk, shop, in_process, tool, sent, row):
    data = budget(lambda book, _: book.add_worksheet("Notes").write("A1", "To do"))
    path = write(shop / "budget.xlsx", data)
    await desk.call(tool, file="budget.xlsx", **sent)
    await desk.do("apply 1")
    assert row in text_of(path)


@pytest.mark.parametrize(
    ("tool", "sent"),
    [
        ("set_value", {"name": "Rent", "value": "1"}),
        ("edit_file", {"old_text": "900", "new_text": "1"}),
        ("edit_file", {"old_text": "Rent", "new_text": "1"}),
    ],
)
async def test_an_unclear_cell_is_refused_with_the_choices(desk, shop, in_process, tool, sent):
    write(shop / "budget.xlsx", budget())
    refusal = await desk.refused(tool, file="budget.xlsx", **sent)
    assert "Costs!B2 (Rent March), Costs!C2 (Rent April)" in refusal


async def test_the_plain_tools_change_a_letter_one_call_upon_another(desk, shop, in_process):
    body = map(paragraph, ["Dear Ann,", "Date: 3 March", "Old news"])
    path = write(shop / "letter.docx", docx(*body, footer1=paragraph("Page")))
    await desk.call("edit_file", file="letter.docx", old_text="Ann", new_text="Beth")
    await desk.call("set_value", file="letter.docx", name="date", value="9 May")
    await desk.call("remove_line", file="letter.docx", text="old news")
    await desk.call("add_line", file="letter.docx", text="Yours")
    await desk.do("apply all")
    assert text_of(path) == "Dear Beth,\nDate: 9 May\nYours\n--- footer ---\nPage"


async def test_a_name_is_replaced_only_as_a_whole_word(desk, shop, in_process):
    path = write(shop / "a.docx", from_markdown("Ann's Annual\n\n# For Ann"))
    await desk.call("rename_everywhere", file="a.docx", old_name="Ann", new_name="Jo")
    await desk.do("apply 1")
    assert text_of(path) == "Jo's Annual\n# For Jo"


async def test_a_second_try_at_one_passage_is_a_rival_of_the_first(desk, shop, in_process):
    path = write(shop / "letter.docx", from_markdown(LETTER))
    await desk.edit(path, "3 March", "9 May")
    reply = await desk.call("propose_edit", path=str(path), old_text="3 March", new_text="8 May")
    assert "overlaps #1" in reply


async def test_a_csv_cell_is_set_by_its_headings(desk, shop, in_process):
    path = write(shop / "costs.csv", "item;cost\r\nRent;900\r\nFood;2,5\r\n")
    await desk.call("set_value", file="costs.csv", name="rent", value="950")
    await desk.do("apply 1")
    assert path.read_bytes() == b"item;cost\r\nRent;950\r\nFood;2,5\r\n"


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("a.docx", "# Plan\n\n- Tea", "# Plan\n- Tea"),
        ("a.xlsx", "zip,note\n00501,=1+1", "row 2: 00501 | =1+1"),
        ("a.rtf", "Grüße", "Grüße"),
    ],
)
async def test_a_new_document_is_a_real_one(desk, shop, in_process, name, text, shown):
    await desk.call("create_file", file=name, text=text)
    empty = write(shop / f"empty-{name}", "")
    await desk.call("propose_edit", path=str(empty), old_text="", new_text=text)
    await desk.do("apply all")
    assert shown in text_of(shop / name) and empty.read_bytes() == (shop / name).read_bytes()


@pytest.mark.parametrize("name", ["a.xls", "a.DOC", "a.ppt", "a.pdf", "a.odt"])
async def test_text_is_never_written_under_a_binary_name(desk, shop, name):
    assert "Name it ." in await desk.refused("propose_new_file", path=name, content="a,b")
    write(shop / "a.txt", "a,b")
    assert "is text" in await desk.refused("copy_files", source="a.txt", destination=name)
    write(shop / name, "")
    assert "Name it ." in await desk.refused("propose_edit", path=name, old_text="", new_text="a")


@pytest.mark.parametrize("lock", ["~$ntract-2026.docx", ".~lock.contract-2026.docx#"])
async def test_an_open_file_is_not_changed_or_restored(desk, shop, in_process, lock):
    path = write(shop / "contract-2026.docx", before := from_markdown(LETTER))
    await desk.edit(path, "Ann", "Beth")
    write(shop / lock, "")
    assert "is open in" in await desk.refused(
        "edit_file", file=path.name, old_text="a", new_text=""
    )
    assert lock in await desk.cannot("apply 1") and path.read_bytes() == before
    (shop / lock).unlink()
    await desk.do("apply 1")
    write(shop / lock, "")
    assert "is open in" in await desk.cannot("undo") and "Beth" in text_of(path)


async def test_a_notebook_is_edited_by_its_cells_and_stays_valid(desk, shop, in_process):
    path = write(shop / "a.ipynb", NOTEBOOK)
    refusal = await desk.refused("propose_edit", path=str(path), old_text='": 4', new_text="")
    assert "would no longer open" in refusal
    await desk.edit(path, 'name = "Ann"\nprint', 'name = "Zoë"\n\nprint')
    await desk.edit(path, '"nbformat": 4', '"nbformat": 4, "nbformat_minor": 5')
    await desk.do("apply all")
    source = ['name = "Zoë"\n', "\n", "print(name)"]
    cell = CODE | {"source": source, "outputs": [OUTPUT]}
    assert json.loads(path.read_bytes()) == {"cells": [cell], "nbformat": 4, "nbformat_minor": 5}


async def test_lines_are_added_to_a_notebooks_code_not_its_output(desk, shop, in_process):
    path = write(shop / "a.ipynb", NOTEBOOK)
    await desk.call("add_line", file="a.ipynb", text="import os", where="start")
    assert "no longer parse" in await desk.call("add_line", file="a.ipynb", text="exit(")
    await desk.do("apply all")
    (cell,) = json.loads(path.read_bytes())["cells"]
    assert cell["source"] == ["import os\n", 'name = "Ann"\n', "print(name)\n", "exit("]


async def test_rtf_is_edited_as_shown_or_as_source_and_stays_ascii(desk, shop, in_process):
    path = write(shop / "a.rtf", RTF)
    await desk.edit(path, "Café", "Thé")
    await desk.edit(path, r"\qc\i", r"\qc\b Ö")
    await desk.do("apply all")
    assert path.read_bytes().isascii() and text_of(path) == "Thé Arial €5\nÖ«End"
