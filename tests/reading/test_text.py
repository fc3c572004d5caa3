import io
import os
import re
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sfiles.base.encoding import Encoding, split_lines
from sfiles.base.refusal import Refusal
from sfiles.reading import lines, paging
from sfiles.reading.paging import Wanted
from tests.needs import posix_only
from tests.reading.samples import numbered

THOUSAND = "".join(f"line {number}\n" for number in range(1, 1001))


def test_a_short_file_is_shown_whole(put, read):
    reading = read(put("a.py", "x = 1\n\n\ty\n"))
    assert reading.text == "~/code/shop/a.py: lines 1-3 of 3\n1|x = 1\n2|\n3|\ty"
    assert reading.pictures == ()


def test_an_empty_file(put, read):
    assert read(put("a.txt")).text == "~/code/shop/a.txt is empty."


@pytest.mark.parametrize(
    ("asked", "first", "last"),
    [
        ("", 1, 300),
        ("301-600", 301, 600),
        ("301", 301, 600),
        ("1-5000", 1, 300),
        ("990-2000", 990, 1000),
        ("0-2", 1, 2),
        ("7-7", 7, 7),
        ("Lines 5 to 9", 5, 9),
        ("L5–L9", 5, 9),
        ("[5, 9]", 5, 9),
        ("100,200", 100, 200),
        ("900-1,000", 900, 1000),
        ("1,000", 1000, 1000),
        ("5:9", 5, 9),
        ("801-end", 801, 1000),
        ("first 3", 1, 3),
        ("last 40", 961, 1000),
        ("the last 3 lines", 998, 1000),
        ("tail -3", 998, 1000),
        ("-3", 998, 1000),
        ("last 5000", 701, 1000),
    ],
)
def test_ranges(put, read, asked, first, last):
    text = read(put("a.txt", THOUSAND), lines=asked).text
    assert numbered(text) == {number: f"line {number}" for number in range(first, last + 1)}
    assert f"lines {first}-{last} of 1000" in text.splitlines()[0]


@pytest.mark.parametrize("asked", ["9-5", "some", "1-2-3", "last 0", "5+9", "1,3,5"])
def test_a_bad_range_is_refused_with_examples(asked):
    with pytest.raises(Refusal, match='"last 40"'):
        Wanted.parse(asked, "")


def test_a_line_past_the_end_is_refused_with_the_count(put, read):
    with pytest.raises(Refusal, match="has 1,000 lines"):
        read(put("a.txt", THOUSAND), lines="1001")


@pytest.mark.parametrize("budget", [300, 1000, 8000])
@pytest.mark.parametrize("containing", ["", "NE 1"])
def test_following_the_replies_reads_every_line_once(put, read, budget, containing):
    path, asked, seen = put(f"{'long-name' * 9}/a.txt", THOUSAND), "1", []
    while asked:
        text = read(path, budget, lines=asked, containing=containing).text
        seen += numbered(text).values()
        asked = "".join(re.findall(r'More: call read_file with lines="(.*)"', text))
    assert seen == [line for line in THOUSAND.splitlines() if containing.lower() in line]


def test_a_tail_that_does_not_fit_keeps_the_end(put, read):
    text = read(put("a.txt", THOUSAND), 300, lines="last 100").text
    assert max(numbered(text)) == 1000
    assert text.endswith(f'-{min(numbered(text)) - 1}".')


def test_the_filter_is_literal_and_blind_to_case_and_accents_form(put, read):
    path = put("a.txt", "A.C\nabc\ncafe\u0301\nSTRASSE\na.c\n")
    assert list(numbered(read(path, containing="a.c").text)) == [1, 5]
    assert list(numbered(read(path, containing="a.c", lines="last 1").text)) == [5]
    assert list(numbered(read(path, containing="CAFÉ").text)) == [3]
    assert list(numbered(read(path, containing="straße").text)) == [4]
    assert 'no line contains "zebra"' in read(path, containing="zebra").text


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("ab\r\n\f\u2028日", max_size=80), st.sampled_from(["utf-8", "utf-16-le", "cp932"]))
def test_blocks_hold_the_lines_that_the_editor_sees(text, name):
    text = text.encode(name, "ignore").decode(name)
    found = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "_BLOCK", 4)
        patch.setattr(lines, "LONGEST_NEEDLE", 1)
        for block in lines.blocks(lines.as_text(io.BytesIO(text.encode(name)), Encoding(name))):
            for line in lines.every_line(block):
                found[line.number] = found.get(line.number, "")[: line.column] + line.text
    assert list(found.values()) == [line.rstrip("\r\n") for line in split_lines(text)]


@pytest.mark.parametrize(
    ("text", "name", "guess"),
    [
        ("café €5", "cp1252", "cp1252"),
        ("日本語", "shift_jis", "cp932"),
        ("café 日本語", "utf-8-sig", None),
        ("café 日本語", "utf-16", None),
        ("café 日本語", "utf-32", None),
    ],
)
def test_encodings(put, read, text, name, guess):
    shown = read(put("a.txt", f"one\r\n{text}\r\n".encode(name))).text
    assert numbered(shown) == {1: "one", 2: text}
    assert f"encoding guessed: {guess}" in shown if guess else "guessed" not in shown


def test_a_cut_off_character_does_not_stop_the_reading(put, read):
    assert numbered(read(put("a.txt", "one\ntwo".encode("utf-16")[:-1])).text)[1] == "one"


@pytest.mark.parametrize("budget", [300, 8000])
def test_control_characters_count_at_the_size_that_they_are_shown(put, read, budget):
    text = read(put("a.txt", ("\u202e" * 3000 + "\n") * 3), budget).text
    assert "1|<U+202E>" in text
    assert "[line cut]" in text


def test_a_200_mb_log_in_bounded_memory(shop, read):
    with (path := shop / "big.log").open("wb") as file:
        for _ in range(200):
            file.write((b"INFO " + b"x" * 994 + b"\n") * 1000)
        file.write(b"ERROR disk full\nbye\n")
    tracemalloc.start()
    start = read(path).text
    tail = read(path, lines="last 3").text
    errors = read(path, containing="error").text
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    path.unlink()
    assert start.startswith("~/code/shop/big.log (200 MB): lines 1-7\n")
    assert list(numbered(tail)) == [200_000, 200_001, 200_002]
    assert numbered(errors) == {200_001: "ERROR disk full"}
    assert peak < 30 * 10**6


@pytest.mark.parametrize("place", [3_000_000, 2 * 2**20 - 7])
def test_a_5_mb_line_is_cut_and_a_filter_shows_the_hit(put, read, place):
    path = put("a.js", "top\n" + "ß" * place + "Needle=7" + "y" * 2_000_000 + "\nend\n")
    shown = numbered(read(path).text)
    assert (shown[1], shown[3]) == ("top", "end")
    assert shown[2].endswith("ß…[line cut]")
    assert re.fullmatch(
        r"…ß+Needle=7y+…\[line cut\]", numbered(read(path, containing="needle").text)[2]
    )


def test_a_long_line_that_fits_a_page_is_not_cut(put, read):
    path = put("a.md", "a" * 5000 + "\n" + "b" * 5000)
    assert numbered(read(path).text) == {1: "a" * 5000}
    assert numbered(read(path, lines="2").text) == {2: "b" * 5000}


def test_a_reading_ends_at_its_deadline(put, read, monkeypatch):
    monkeypatch.setattr(paging, "SECONDS", -1)
    with pytest.raises(Refusal, match="too big to go through"):
        read(put("a.txt", THOUSAND), containing="x")


def test_a_binary_file_and_a_folder_are_refused(put, read, shop):
    with pytest.raises(Refusal, match="binary file"):
        read(put("a.bin", bytes(range(256))))
    with pytest.raises(Refusal, match="list_folder"):
        read(shop)


@posix_only
def test_a_fifo_is_refused_at_once(shop, read):
    os.mkfifo(shop / "pipe.pdf")
    with pytest.raises(Refusal, match="pipe or device"):
        read(shop / "pipe.pdf")


def test_a_cloud_placeholder_is_refused(put, read, monkeypatch):
    monkeypatch.setattr("sfiles.access.gate.is_placeholder", lambda status: True)
    with pytest.raises(Refusal, match="only in the cloud"):
        read(put("a.txt", "text"))
