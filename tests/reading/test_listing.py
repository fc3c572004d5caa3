import os
import re
import sys

import pytest

from sfiles.access.gate import Gate
from sfiles.access.rules import Rule
from sfiles.base.locations import DataFolder
from sfiles.reading.listing import list_folder, outline
from tests.needs import posix_only
from tests.reading.samples import pdf


@pytest.fixture
def listed(gate, shop):
    def listed(path=shop, budget=8000):
        text = list_folder(gate, gate.check(path), budget)
        assert len(text) <= budget
        return re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d", "TIME", text)

    return listed


def test_folders_come_first_and_numbers_sort_by_value(put, listed):
    for name in ("b10.txt", "B2.txt", "src/a.py", ".env", ".env.example"):
        put(name, "x" * 1500)
    assert listed().splitlines() == [
        "~/code/shop: 1 folder, 4 files",
        "src/  TIME",
        "B2.txt  1.5 kB  TIME",
        "b10.txt  1.5 kB  TIME",
        ".env  (secret, never read)",
        ".env.example  1.5 kB  TIME",
    ]


def test_an_empty_folder(listed, gate, shop):
    assert listed() == "~/code/shop is an empty folder."
    assert outline(gate, gate.check(shop), 300) == "(empty)"


def test_a_file_gets_its_size_kind_and_time(put, listed):
    text = listed(put("a.txt", "x" * 1500))
    assert text == "~/code/shop/a.txt: text file, 1.5 kB (1,500 bytes), changed TIME"
    assert ": PDF, " in listed(put("a.pdf", pdf(["x"])))
    assert ": binary file, 2 B" in listed(put("a.bin", b"\0\1"))


def test_10000_entries_are_cut_with_the_count(gate, shop, listed):
    for number in range(10_000):
        os.close(os.open(f"{shop}/{number}.jpg", os.O_CREAT))
    for budget in (300, 8000):
        text = listed(budget=budget)
        assert f"Only {text.count('TIME')} of 10,000 entries" in text
        assert "call search" in text and "\n0.jpg" in text
    assert re.search(r"\(\+9,9\d\d more\)$", outline(gate, gate.check(shop), 300))


def test_closed_places_are_left_out_even_from_the_count(put, shop, home):
    for name in ("open/a.txt", "open/private/b.txt", "own/state.db", "models/chat.json"):
        put(name)
    (home / ".lmstudio-home-pointer").write_text(str(shop / "models"), encoding="utf-8")
    gate = Gate(DataFolder(shop / "own"))
    gate.rules.put(Rule(shop))
    gate.rules.put(Rule(shop / "open" / "private", "deny"))
    assert list_folder(gate, gate.check(shop), 300).startswith("~/code/shop: 1 folder, 0 files")
    assert outline(gate, gate.check(shop), 300) == "open/ a.txt"


@posix_only
def test_links_are_not_followed_out_of_a_grant(put, shop, home, gate, listed):
    (home / "diary.txt").touch()
    (shop / "away").symlink_to(home)
    (shop / "key").symlink_to(put(".env"))
    (shop / "near").symlink_to(put("a.txt"))
    (shop / "loop").symlink_to("loop")
    os.mkfifo(shop / "pipe")
    text = listed()
    assert "away  (link that cannot be followed)\nkey  (link that cannot be followed)" in text
    assert "near  (link to ~/code/shop/a.txt)\npipe  (pipe or device)" in text
    assert "diary" not in outline(gate, gate.check(shop), 8000)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_names_are_listed_safely(put, listed):
    for name in ("a\nb", "c\udcff", "d[/]", "e\x1b[2J"):
        put(name)
    names = [row.split("  ")[0] for row in listed().splitlines()[1:]]
    assert names == ["d[/", "a␊b", "c<FF>", "e␛[2J"]


def test_the_outline_is_two_levels_deep(put, gate, shop):
    for name in ("src/a.py", "src/ui/b.py", "node_modules/c.js", "keyrings/d", "README.md"):
        put(name)
    lines = outline(gate, gate.check(shop), 300).splitlines()
    assert lines == ["keyrings/", "node_modules/", "src/ ui/, a.py", "README.md"]


@pytest.mark.parametrize("folders", [8, 60])
def test_the_outline_shrinks_to_its_budget(put, gate, shop, folders):
    for number in range(folders * 5):
        put(f"folder{number // 5}/a-long-name-{number}.txt")
    text = outline(gate, gate.check(shop), 300)
    assert len(text) <= 300
    assert "folder7/" in text and "more)" in text
