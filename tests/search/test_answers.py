"""`search`, and `find_files` with a question, as the model sees them."""

import re

import pytest

from sfiles.search.excerpts import best_lines
from tests.reading.samples import numbered
from tests.rig import write

FILES = {
    "diary.md": "What is the use? I do not know when it is, or where my day went.\n" * 60
    + "## March\nSaw Dr Köhler, the dentist.\nNext appointment: 4 June.\n"
    + "It is what it is.\n" * 60,
    "network.txt": "Router: attic\nWi-Fi password: tulip-88\n",
    "hours.txt": "Opening times\nSaturdays 10-14\n",
    "shopping.md": "- milk\n- two batteries\n",
    "wohnung.txt": "Der Mietvertrag läuft bis Mai.\n",
    "дом.txt": "Ключи от квартиры у соседа.\n",
    "plan.txt": "明天的预算会议在三楼举行。\n",
    "app.json": '{"darkMode": true}',
    "people.csv": "name,phone\n" + "".join(f"P{n},555-{n}\n" for n in range(300)) + "Maria,555-X\n",
    "src/a.py": "print(cart_total(1))\ncart_total(2)\n",
    "src/z.py": "def cart_total(items):\n    return 1\n",
}


@pytest.fixture
def files(shop):
    for name, text in FILES.items():
        write(shop / name, text)


def first_file(reply):
    return re.search(r"~/code/shop/([^\s,]+)", reply)[1]


async def test_any_words_lead_to_the_best_file(desk, files):
    for words, name in {
        "What is the wifi password?": "network.txt",
        "when do we open on saturday": "hours.txt",
        "hours": "hours.txt",
        "is there a battery to buy, zebra?": "shopping.md",
        "Bis wann gilt mein Vertrag?": "wohnung.txt",
        "Где ключ от квартира?": "дом.txt",
        "预算会议在哪里？": "plan.txt",
        "dark mode": "app.json",
        "dark_mode": "app.json",
        "cart_total": "src/z.py",
        "kohler": "diary.md",
        'NEAR(milk, "x) OR -': "shopping.md",
    }.items():
        reply = await desk.call("search", words=words)
        assert first_file(reply) == name and len(reply) < 2300, reply


async def test_a_small_file_is_shown_whole_and_counts_as_read(desk, files, shop):
    reply = await desk.call("search", words="router")
    assert "network.txt, whole file:\nRouter: attic\nWi-Fi password: tulip-88\n\n" in reply
    assert shop / "network.txt" in desk.ctx.seen and shop / "hours.txt" not in desk.ctx.seen


async def test_a_long_file_shows_its_best_lines_with_what_explains_them(desk, files):
    lines = numbered(await desk.call("search", words="When is my dentist appointment?"))
    assert [lines[n] for n in (61, 63)] == ["## March", "Next appointment: 4 June."]
    lines = numbered(await desk.call("search", words="What is Maria's phone number?"))
    assert lines == {1: "name,phone", 302: "Maria,555-X"}


async def test_a_rare_word_is_not_drowned_by_many_files_with_a_common_one(desk, shop):
    for number in range(45):
        write(shop / f"{number}.txt", f"invoice invoices pre{chr(97 + number % 26)}invoice")
    write(shop / "z.txt", "The plumber came.")
    assert first_file(await desk.call("search", words="invoice plumber")) == "z.txt"


async def test_a_stray_file_is_a_hint(desk, shop):
    for name in ("a.txt", "b.txt"):
        write(shop / name, "port 80")
    assert first_file(await desk.call("search", words="port", file="/path/to/b.txt")) == "b.txt"
    assert first_file(await desk.call("search", words="port", file="nope.txt")) == "a.txt"


async def test_with_nothing_found_the_few_files_are_listed_but_no_secret(desk, files, shop):
    write(shop / ".env", "zebra")
    write(shop / "export.csv", "name,url,username,password\nzebra,https://a.example,me,pw\n")
    for words in ("where is the zebra?", "?!", '"zebra"'):
        reply = await desk.call("search", words=words)
        assert "has the words" in reply and "hours.txt" in reply
        assert ".env" not in reply and "a.example" not in reply
    assert "No matches" in await desk.call("search_in_files", text="zebra")


async def test_quotes_slashes_and_stars_reach_the_other_searches(desk, files):
    assert "3 matching lines" in await desk.call("search", words='"cart_total("')
    assert "Matches 31-60 of 60" in await desk.call("search", words='"what it is"', page="2")
    assert numbered(await desk.call("search", words=r"/tulip-\d+/")) == {
        2: "Wi-Fi password: tulip-88"
    }
    assert re.findall(r"\w+\.\w+", await desk.call("search", words="*.json")) == ["app.json"]


async def test_find_files_takes_a_question_and_looks_inside(desk, files):
    assert "tulip-88" in await desk.call("find_files", query="Which file has the wifi password?")
    assert "tulip" not in await desk.call("find_files", query="password", folder="src")
    assert "milk" not in await desk.call("find_files", query="shopping")


def test_the_best_lines_of_one_text():
    lines = numbered(best_lines(FILES["diary.md"], "what is the dentist called", 120))
    assert lines[62] == "Saw Dr Köhler, the dentist." and len(lines) <= 4
    assert best_lines(FILES["diary.md"], "zebra", 500) == ""
