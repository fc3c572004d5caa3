import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sfiles.checks.digest import digest_from, excerpt_of
from sfiles.checks.output import LONGEST_LINE, MOST_CHARS, MOST_LINES, Output


def output_of(data, size=4096):
    output = Output()
    for start in range(0, len(data), size):
        output.feed(data[start : start + size])
    output.feed(b"", last=True)
    return output


def lines_of(output):
    return [output.line(index) for index in range(len(output))]


def digest_of(text, limit, failed=True):
    output = output_of(text.encode())
    excerpt = excerpt_of(output, failed=failed, reach=len(output))
    return digest_from(excerpt, output.dropped + len(output), limit)


@pytest.mark.parametrize("size", [1, 4096])
@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("a\r\n\r\nb\r\r\nc", ["a", "", "b", "c"]),
        ("10%\r50%\r100%\ndone\n", ["100%", "done"]),
        ("a 1\nb 1\n\x1b[2A\x1b[Ka 2\n\x1b[2Kb 2\nend", ["a 2", "b 2", "end"]),
        ("keep\nx\ny\n\x1b[2F\x1b[Jz\n", ["keep", "z"]),
        ("wait |\x08/\x08-", ["wait -"]),
        ("old\x1b[2K\x1b[1Gnew", ["new"]),
        ("a\x1b[999999Ab\x1b[999999Bc", ["c"]),
        ("\x1b[31ma\nb\x1b[0m\nc", ["\x1b[31ma", "\x1b[31mb\x1b[0m", "c"]),
        ("\x1b]52;c;aGk=\x07\x1b]8;;u\x1b\\a\x1b[?25l\x1b(B\x1b[2J\x1bc\x1b[6n", ["a"]),
        ("a\x07\x9b\u202e[red]日本\x1b", ["a␇<U+009B><U+202E>[red]日本␛"]),
    ],
)
def test_output_reads_as_on_a_terminal_however_it_is_split(text, lines, size):
    assert lines_of(output_of(text.encode(), size)) == lines


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("café €5", "cp1252"),
        ("Ошибка в файле", "cp866"),
        ("テスト失敗", "cp932"),
        ("hi", "utf-16-le"),
    ],
)
def test_other_encodings_are_read_beside_utf8(text, encoding):
    assert lines_of(output_of("naïve ✓\n".encode() + text.encode(encoding))) == ["naïve ✓", text]


@pytest.mark.parametrize(
    "piece",
    [b"y\n", b"x" * 99, b"x" * 3000 + b"\n", b"\x1b[31m" * 9, b"\x1b]" + b"x" * 99],
    ids=len,
)
def test_memory_is_bounded(piece):
    lines = lines_of(output_of(piece * min(100_000, 6_000_000 // len(piece))))
    assert len(lines) <= MOST_LINES * 1.05
    assert sum(map(len, lines)) <= MOST_CHARS * 1.1
    assert all(len(line) <= LONGEST_LINE + 1 for line in lines)


PIECES = [
    b"\x1b",
    b"[",
    b"]",
    b"31",
    b"m",
    b"A",
    b"K",
    b"J",
    b"\r",
    b"\n",
    b"\x08",
    b"\xff",
    b"\x9b",
]


@settings(deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=3)), st.integers(1, 9))
def test_no_control_but_colour_gets_through(pieces, size):
    for line in lines_of(output_of(b"".join(pieces), size)):
        assert not re.search("[\0-\x08\n-\x1f\x7f-\x9f]", re.sub(r"\x1b\[[0-9;:]*m", "", line))


NOISE = "".join(f"test_error_{n} PASSED\n" for n in range(500))
FAILURE = "\x1b[31mFAIL\x1b[0m cart\n  wanted 8\n  got 7\n"


def test_a_digest_favours_failures_and_marks_gaps():
    digest = digest_of(f"{NOISE}{FAILURE}{NOISE}1 of 1001 went badly\n", 300)
    assert "FAIL cart\n  wanted 8\n  got 7\n" in digest
    assert digest.endswith("1 of 1001 went badly")
    assert re.match(r"\[\d+ more lines\]\n", digest)


def test_a_digest_leaves_out_nodes_own_frames():
    own = "Error: no\n    at add (/shop/cart.js:1:65)\n"
    inner = "    at run (node:async_hooks:145:48)\n    node:internal/test_runner/harness:255:12\n"
    assert digest_of(f"{own}{inner}1 failed\n", 500) == f"{own}1 failed"


def test_a_passing_runs_digest_is_its_end():
    assert "FAIL" not in digest_of(FAILURE + NOISE, 300, failed=False)


@pytest.mark.parametrize("limit", [1, 20, 60, 500, 5000])
def test_a_digest_keeps_to_its_limit(limit):
    assert 0 < len(digest_of((FAILURE + "x" * 900 + NOISE) * 3, limit)) <= limit


def test_short_output_is_given_whole():
    assert digest_of("a\n\nb\n", 10) == "a\nb"
    assert digest_of("", 10) == ""


def test_a_list_keeps_its_start_however_long_it_is():
    output = output_of(b"branch\n" + b"file\n" * 30_000)
    excerpt = excerpt_of(output, failed=False, reach=0, listed_lines=2)
    assert digest_from(excerpt, 30_001, 100) == "branch\nfile\n[29,999 more lines]"
