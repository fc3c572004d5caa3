"""Seeded property tests: edits against plain byte arithmetic, and the queue against a model."""

import asyncio
import codecs
import shutil
from itertools import pairwise

from hypothesis import HealthCheck, assume, given, seed, settings
from hypothesis import strategies as st

from sfiles.base.encoding import NotText, decode
from sfiles.changes.diff import diff_of, opcodes
from sfiles.changes.edits import edit_at, edit_between, spliced, without_hunks
from sfiles.changes.passages import find_places
from tests.rig import opened_desk, write

ALPHABETS = {
    ("utf-8", b""): "ab \té日😀\x0c\u2028",
    ("utf-8", codecs.BOM_UTF8): "ab é日",
    ("utf-16-le", codecs.BOM_UTF16_LE): "ab é日😀上",
    ("utf-16-be", codecs.BOM_UTF16_BE): "ab é日😀上",
    ("utf-32-le", codecs.BOM_UTF32_LE): "ab é😀",
    ("cp1252", b""): "ab é€ü’",
    ("cp1251", b""): "ab привет",
    ("koi8_r", b""): "ab привет",
    ("shift_jis", b""): "ab 日本語の表ソ",
    ("euc_jp", b""): "ab 日本語の",
    ("gbk", b""): "ab 中文的是",
    ("big5", b""): "ab 中文的許功",
    ("euc_kr", b""): "ab 한국어는",
}
ENDS = st.sampled_from(["\n", "\r\n", "\r"])
SEEDED = settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))


@st.composite
def files(draw):
    """An encoding, and the bytes that stand before and after a passage."""
    name, mark = draw(st.sampled_from(list(ALPHABETS)))
    lines = st.lists(st.tuples(st.text(ALPHABETS[name, mark], max_size=12), ENDS), max_size=5)
    head, tail = ("".join(text + end for text, end in draw(lines)) for _ in range(2))
    stray = draw(st.sampled_from([b"", b"\x99", b"\xff"])) if name == "utf-8" else b""
    return name, mark + head.encode(name), tail.encode(name) + stray


@seed(1)
@settings(SEEDED, max_examples=600)
@given(files(), ENDS, st.text("xy \n$\\", max_size=12), st.booleans())
def test_bytes_outside_the_passage_never_change(file, end, new, moved):
    name, head, tail = file
    data = head + f"<<ONE{end}TWO>>".encode(name) + tail
    decoded = decode(data)
    (place,) = find_places(decoded.text, "<<ONE\nTWO>>", new)
    edit = edit_at(data, decoded, [place], everywhere=False)
    if moved:
        tail += " more".encode(name)
        data += " more".encode(name)
    after = spliced(data, edit)
    assert after.startswith(head) and after.endswith(tail)
    written = after[len(head) : len(after) - len(tail)].decode(name)
    assert written.replace("\r\n", "\n").replace("\r", "\n").split() == new.split()


@seed(2)
@settings(SEEDED, max_examples=1500)
@given(*[st.text("ab \t\n\r’'1|\\n", max_size=size) for size in (24, 7, 7)])
def test_any_repair_changes_only_the_place_that_it_found(text, old, new):
    assume(old)
    decoded = decode(data := text.encode())
    for place in find_places(text, old, new)[:1]:
        after = spliced(data, edit_at(data, decoded, [place], everywhere=False)).decode()
        assert after.startswith(text[: place.start]) and after.endswith(text[place.end :])
        assert len(after) >= len(text) - (place.end - place.start)


@seed(3)
@settings(SEEDED, max_examples=200)
@given(files(), st.data())
def test_an_amendment_gives_exactly_the_bytes_that_were_saved(file, data):
    name, head, tail = file
    filler = "same\n".encode(name) * 8
    before = head + "old\n".encode(name) + filler + "old\n".encode(name) + tail
    after = head + "new\n".encode(name) + filler + data.draw(st.sampled_from([b"", filler])) + tail
    try:
        hunks = range(len(diff_of(before, after).hunks))
        assert spliced(before, edit_between(before, after)) == after
    except NotText:
        assume(False)
    assert without_hunks(before, after, hunks) == before
    assert without_hunks(before, after, ()) == after


STEPS = st.tuples(
    st.sampled_from(["propose"] * 3 + ["apply"] * 3 + ["reject", "outside", "undo", "restart"]),
    st.integers(0, 5),
    st.integers(0, 3),
)


@seed(4)
@settings(SEEDED, max_examples=15)
@given(st.lists(STEPS, min_size=12, max_size=30), st.sampled_from(["utf-8", "utf-16"]), ENDS)
def test_any_sequence_agrees_with_a_simple_model(gate, data, shop, steps, encoding, end):
    """In the model a file is four cells, and an edit swaps one cell's unique word for another."""
    for leftover in data.root.glob("state.db*"):
        leftover.unlink()
    shutil.rmtree(data / "backups", ignore_errors=True)
    cells, waiting, applied = [f"<start{n}>" for n in range(4)], {}, []

    def content():
        return "".join(f"é {cell}{end}" for cell in cells).encode(encoding)

    async def act(desk, verb, pick, cell, word):
        number = sorted(waiting)[pick % len(waiting)] if waiting else None
        if verb == "propose":
            waiting[await desk.edit(file, cells[cell], word)] = cell, cells[cell], word
        elif verb == "outside":
            cells[cell] = word
            write(file, content())
        elif verb == "reject" and number:
            await desk.do(f"reject {number}")
            del waiting[number]
        elif verb == "apply" and number:
            cell, old, new = waiting[number]
            await (desk.do if cells[cell] == old else desk.cannot)(f"apply {number}")
            if cells[cell] == old:
                cells[cell] = new
                applied.append((number, cell, old, new))
                del waiting[number]
        elif verb == "undo":
            possible = applied and applied[-1][3] in cells
            await (desk.do if possible else desk.cannot)("undo")
            if possible:
                _, cell, old, _ = applied.pop()
                cells[cell] = old

    async def play(remaining):
        async with opened_desk(data) as desk:
            for index, (verb, pick, cell) in remaining:
                await act(desk, verb, pick, cell, f"<word{index}>")
                status = await desk.status()
                assert file.read_bytes() == content()
                assert [entry["number"] for entry in status["applied"]] == [a[0] for a in applied]
                assert {entry["number"]: entry["stale"] for entry in status["waiting"]} == {
                    number: cells[cell] != old for number, (cell, old, _) in waiting.items()
                }
                if verb == "restart":
                    return True
        return False

    file, remaining = write(shop / "a.txt", content()), enumerate(steps)
    while asyncio.run(play(remaining)):
        pass


@seed(4)
@SEEDED
@given(*[st.lists(st.sampled_from("abc"), max_size=12)] * 2)
def test_a_diff_turns_the_old_lines_into_the_new_in_alternating_runs(old, new):
    codes = opcodes(old, new)
    assert [item for code in codes for item in old[code.old_from : code.old_to]] == old
    assert [item for code in codes for item in new[code.new_from : code.new_to]] == new
    assert all(old[c.old_from : c.old_to] == new[c.new_from : c.new_to] for c in codes if c.same)
    assert all(first.same != second.same for first, second in pairwise(codes))
