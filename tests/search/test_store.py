"""The store of extracted text: what it finds, how it follows files, and what it forgets."""

import asyncio
import io

import pytest
from PIL import Image, ImageDraw, ImageFont

from sfiles.search.regex_words import required_words
from tests.needs import need
from tests.reading.samples import docx, numbered, paragraph, pdf
from tests.rig import opened_desk, write


def stored(data):
    return b"".join(path.read_bytes() for path in data.root.glob("search.db*"))


async def until(desk, condition):
    changed = asyncio.Event()
    stop = desk.ctx.events.subscribe(lambda _: desk.ctx.loop.call_soon_threadsafe(changed.set))
    while not condition():
        await changed.wait()
        changed.clear()
    stop()


async def test_a_documents_words_are_found_however_they_are_written(desk, shop):
    lines = ["no third-", "party may use inter-", "national law of", "the sea"]
    write(shop / "a.pdf", pdf(["first page"], lines))
    write(
        shop / "b.docx", docx(paragraph("Köhler, Straße, Łódź") + paragraph("明天的预算会议 10³"))
    )
    for text, expected in {
        "third-party": [2, 3],
        "international law of the": [3, 4, 5],
        "ird-part": [2, 3],
        "nationa": [4],
        "KOHLER": [1],
        "strasse, lodz": [1],
        "预算": [2],
        "103": [],
        "会预": [],
    }.items():
        assert list(numbered(await desk.call("search_in_files", text=text))) == expected, text
    assert "No matches" in await desk.call("search_in_files", text="Kohler", match_case=True)
    assert "a.pdf (page 2)\n5|the sea" in await desk.call(
        "search_in_files", text=r"^the s\w+$", regex=True
    )
    reply = await desk.call("search_in_files", text="sea party")
    assert "No line has exactly" in reply and "a.pdf" in reply and "b.docx" not in reply


@pytest.mark.parametrize("is_stored", [False, True])
async def test_plain_text_gives_the_same_by_ripgrep_and_by_the_store(desk, shop, is_stored):
    for number in range(25):
        write(shop / f"{number}.txt", "nothing here")
    forms = {
        "plain": b"Mr KOHLERS",
        "accent": "Köhler".encode(),
        "legacy": "Herr Köhler grüßt".encode("cp1252"),
        "wide": "Kohler".encode("utf-32"),
        "escaped": rb"K\u00f6hler",
        "split": b"Koh-\r\nler",
        "soft and split": "Koh\xad\nler".encode(),
        "apart": "Ko\u0308hler".encode(),
        "wide letters": "Ｋｏｈｌｅｒ".encode(),
        "soft": "Koh\xadler".encode(),
        "blob": b"a" * 40_000 + b"kohler",
    }
    for name, content in forms.items():
        write(shop / f"{name}.txt", content)
    if is_stored:
        await desk.call("search", words="anything")
    reply = await desk.call("search_in_files", text="kohler")
    assert [name for name in forms if f"/{name}.txt" not in reply] == []


async def test_it_follows_changes_and_is_safe_to_delete_or_damage(data, gate, shop):
    async def finds(words):
        return "whole file" in await desk.call("search", words=words)

    async with opened_desk(data) as desk:
        path = write(shop / "a.txt", "walrus")
        assert await finds("walrus")
        write(path, "narwhals")
        assert await finds("narwhal") and not await finds("walrus")
        path.rename(shop / "b.txt")
        assert "a.txt" not in await desk.call("search", words="narwhal")
        desk.ctx.texts.store.close()  # Windows cannot delete an open file
        (data / "search.db").unlink()
        assert await finds("narwhal")
    (data / "search.db").write_bytes(b"not a database" * 500)
    async with opened_desk(data) as desk:
        assert await finds("narwhal")


@pytest.mark.parametrize("command", ["revoke {}", "grant {} deny"])
async def test_a_folder_that_is_taken_back_leaves_no_word_behind(desk, data, home, shop, command):
    write(shop / "a.txt", "walrus")
    folder = write(home / "letters" / "dearest.txt", "zebra").parent
    write(shop / "secrets.json", "quagga")
    await desk.do(f"grant {folder}")
    await desk.call("search", words="zebra")
    assert b"zebra" in stored(data) and b"quagga" not in stored(data)
    await desk.do(command.format(folder))
    assert b"zebra" not in stored(data) and b"dearest" not in stored(data)
    assert b"walrus" in stored(data)


async def test_files_are_read_ahead_once_and_the_unreadable_are_named(
    data, gate, shop, monkeypatch
):
    write(shop / "a.docx", docx(paragraph("walrus")))
    write(shop / "broken.pdf", "%PDF-1.4")
    async with opened_desk(data) as desk:
        desk.ctx.texts.start()
        await until(desk, lambda: desk.ctx.texts.progress().done == 2)
        assert desk.ctx.texts.progress().unreadable == 1
        reply = await desk.call("search_in_files", text="zebra")
        assert "in the files that were searched.\nSkipped 1 file (damaged): broken.pdf" in reply
    monkeypatch.setattr("sfiles.search.texts._PATIENCE_ALONE", 0)
    async with opened_desk(data) as desk:
        assert numbered(await desk.call("search_in_files", text="walrus")) == {1: "walrus"}


async def test_a_photos_words_are_found_and_marked(desk, shop, monkeypatch):
    need("tesseract")
    monkeypatch.setattr("sfiles.search.texts._PATIENCE_ALONE", 150)
    photo = Image.new("L", (700, 120), "white")
    ImageDraw.Draw(photo).text((20, 30), "The tenant pays rent", font=ImageFont.load_default(48))
    photo.save(packed := io.BytesIO(), "PNG")
    write(shop / "photo.png", packed.getvalue())
    reply = await desk.call("search_in_files", text="tenant")
    assert "recognised text" in reply and "The tenant pays rent" in reply


@pytest.mark.parametrize(
    ("regex", "words"),
    [
        (r"def \w+_cache\(", ["_cache("]),
        (r"colou?red|gre+y tones", ["colo", "y tones"]),
        (r"(?i)(walrus|seal)? pup{0,2}ies\b", ["ies"]),
        (r"\x41bc\p{Greek}\u0041[]abcd]\d{3,100}", []),
        (r"[[:alpha:]abcdef]", []),
        (r"(?x) wal rus # remark", []),
        (r"walrus|\d+", []),
    ],
)
def test_only_the_words_that_a_regex_needs_rule_files_out(regex, words):
    assert required_words(regex) == words


async def test_the_store_rules_out_no_file_that_matches(desk, shop, monkeypatch):
    monkeypatch.setattr("sfiles.search.candidates._FEW_FILES", 0)
    for number in range(4):
        write(shop / f"{number}.txt", "nothing here")
    write(shop / "[id] é" / "a.py", "def lru_cache(size): that was the begin-\nning\n")
    write(shop / "b.py", "lru_cache, hat was begun")
    await desk.call("search", words="anything")
    for text in ("_cache(", "ache(", "(siz", "hat was the", "at was the beginn", ": that w"):
        reply = await desk.call("search_in_files", text=text)
        assert "a.py" in reply and "b.py" not in reply, text
    reply = await desk.call("search_in_files", text=r"def \w+_cache\(|zebra", regex=True)
    assert "a.py" in reply and "b.py" not in reply
    write(shop / "0.txt", "def new_cache():")
    assert "0.txt" in await desk.call("search_in_files", text=r"def \w+_cache\(", regex=True)
