"""Filled copies and attachments, through the tools."""

import re

import pytest

from sfiles.actions.user import folders
from sfiles.base.refusal import Refusal
from sfiles.forms.api import read_form
from tests.forms.making import Sheet, sample_form
from tests.lmstudio.user_files import attach
from tests.rig import tree_of, write

ATTACHMENTS = "Documents/sfiles attachments"


@pytest.fixture
def form(shop):
    return write(shop / "form.pdf", sample_form())


async def test_fills_add_up_while_they_wait_and_undo_takes_them_back(desk, shop, form):
    before = tree_of(shop)
    reading = await desk.call("read_form", path="form.pdf")
    assert "[#1 text" in reading and "user's language" in reading and "privacy: local" in reading
    assert await desk.propose("fill_form", path="form.pdf", answers="1: Иван\n2: 12345") == 1
    assert await desk.propose("fill_form", path="form.pdf", answers="1: Иван\n2: 12345") == 1
    assert (
        await desk.propose("fill_form", path="form-filled.pdf", answers={"6": "Japan", "2": ""})
        == 2
    )
    assert re.search(r"2\. Postcode.* \| 12345 \| \n", await desk.do("pending"))
    assert tree_of(shop) == before
    await desk.do("apply all")
    await desk.do(f"apply {await desk.propose('fill_form', path='form.pdf', answers='3: on')}")
    text = read_form((shop / "form-filled.pdf").read_bytes()).text
    assert "Иван" in text and "12345" not in text and "[#3 ●" in text
    await desk.do("undo 1 2 3")
    assert tree_of(shop) == before


async def test_only_a_copy_that_sfiles_made_is_replaced(desk, shop, form):
    write(shop / "form-filled.pdf", sample_form())
    assert "save_as" in await desk.refused("fill_form", path="form.pdf", answers="1: A")
    said = await desk.refused("fill_form", path="form.pdf", answers="1: A", save_as="form.pdf")
    assert "never changed" in said
    said = await desk.refused(
        "fill_form", path="form.pdf", answers="2: toolong\n99: x", save_as="b"
    )
    assert "2" in said and "99" in said
    await desk.do("autoapply shop")
    assert "waits" in await desk.call("fill_form", path="form.pdf", answers="1: A", save_as="mine")
    write(shop / "mine.pdf", "the user's own")
    assert "stale" in await desk.cannot("apply")


async def test_a_fill_that_does_not_read_back_is_taken_back(desk, shop, form, monkeypatch):
    def disagree(pdf, values):
        raise Refusal("#1 did not read back.")

    await desk.propose("fill_form", path="form.pdf", answers="1: A")
    monkeypatch.setattr("sfiles.forms.api.verify", disagree)
    assert "did not read back" in await desk.cannot("apply")
    assert list(tree_of(shop)) == ["form.pdf"]


async def test_a_long_reading_comes_in_parts_that_hold_every_field(desk, form):
    desk.set("reply_chars", 500)
    parts = [await desk.call("read_form", path="form.pdf")]
    while "Next: part" in parts[-1]:
        parts.append(await desk.call("read_form", path="form.pdf", part=len(parts) + 1))
    assert len(parts) > 1 and max(map(len, parts)) <= 500
    assert sorted(re.findall(r"\[#(\d)", "".join(parts))) == list("123456789")


async def test_the_first_attachment_asks_and_a_revoke_stands(desk, home):
    stored = attach("Antrag.pdf", sample_form())
    assert "Antrag.pdf" in await desk.call("list_folder")
    assert "press y" in await desk.refused("read_form")
    assert not (home / ATTACHMENTS).exists()
    folders.answer(desk.ctx, desk.ctx.requests[0], True)
    assert f"~/{ATTACHMENTS}/Antrag.pdf" in await desk.call("read_form")
    await desk.do(f"apply {await desk.propose('fill_form', path='Antrag.pdf', answers='1: A')}")
    assert sorted(tree_of(home / ATTACHMENTS)) == ["Antrag-filled.pdf", "Antrag.pdf"]
    assert "LM Studio's own" in await desk.refused("read_file", path=str(stored))
    await desk.do(f"revoke {home / ATTACHMENTS}")
    await desk.refused("read_form")
    assert "Attached" not in await desk.call("list_folder")
    assert not desk.ctx.requests


async def test_a_newer_attachment_of_the_same_name_gets_its_own(desk, home):
    await desk.do(f"grant {home / ATTACHMENTS}")
    attach("notes.txt", b"first", age=60)
    assert "1|first" in await desk.call("read_file", path="notes.txt")
    attach("notes.txt", b"second")
    assert "1|second" in await desk.call("read_file", path="notes.txt")
    assert sorted(tree_of(home / ATTACHMENTS).values()) == [b"first", b"second"]
    desk.set("attachments.folder", "off")
    assert "Attached" not in await desk.call("list_folder")


async def test_the_user_can_hand_over_any_single_file_but_a_secret(desk, home):
    folders.attach(desk.ctx, write(home / "letter.txt", "Dear"))
    assert "1|Dear" in await desk.call("read_file", path="letter.txt")
    with pytest.raises(Refusal, match="secret"):
        folders.attach(desk.ctx, write(home / ".netrc", "x"))


async def test_attachments_and_granted_files_do_not_get_in_each_others_way(desk, shop, home):
    await desk.do(f"grant {home / ATTACHMENTS}")
    write(shop / "notes.txt", "granted")
    attach("notes.txt", b"from the chat")
    assert "attached/notes.txt" in await desk.call("list_folder")
    bare = await desk.call("read_file", path="notes.txt")
    assert "1|granted" in bare and "attached/notes.txt" in bare
    assert "1|from the chat" in await desk.call(
        "search_in_files", text="chat", folder="attached/notes.txt"
    )
    assert "1|granted" in await desk.call("read_file", path="notes.txt")
    assert "shop/new.txt" in await desk.call("propose_new_file", path="new.txt", content="x")


async def test_boxes_that_are_one_choice_displace_each_other(desk, shop):
    sheet = Sheet()
    for index in range(2):
        sheet.checkbox(f"status[{index}]", 100, 300 - 30 * index, state=str(index + 1))
    write(shop / "tax.pdf", sheet.pdf())
    assert "only one" in await desk.refused("fill_form", path="tax.pdf", answers="1: on\n2: on")
    assert "one line" in await desk.refused("fill_form", path="tax.pdf", answers="1: on, 2: on")
    for answer in ("1: on", "2: on"):
        await desk.propose("fill_form", path="tax.pdf", answers=answer)
    assert re.findall("#\\d ([○●])", await desk.call("read_form", path="tax-filled.pdf")) == [
        "○",
        "●",
    ]


async def test_a_radio_group_with_such_a_name_is_still_one_choice(desk, shop):
    sheet = Sheet()
    sheet.radio("status[0]", {"1": (100, 300), "0": (100, 270)})
    write(shop / "tax.pdf", sheet.pdf())
    assert "only one" in await desk.refused("fill_form", path="tax.pdf", answers="1: on\n2: on")


async def test_a_phrase_is_found_in_a_document_across_its_line_break(desk, shop):
    sheet = Sheet()
    sheet.print(50, 300, "Send a check or money")
    sheet.print(50, 286, "order today")
    write(shop / "letter.pdf", sheet.pdf())
    assert "check or money" in await desk.call("search_in_files", text="money order")
