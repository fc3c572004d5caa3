import os
import re
import sys
import time
import unicodedata

import pytest

from sfiles.access.gate import Gate
from sfiles.access.rules import Rule
from sfiles.base.events import Events
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.search.exact import search
from sfiles.search.query import Query
from sfiles.search.survey import survey
from sfiles.search.texts import TextIndex
from tests.needs import posix_only
from tests.reading.samples import docx, numbered, paragraph, pdf


@pytest.fixture
def names(find, shop):
    def names(text, **options):
        return [path.relative_to(shop).as_posix() for path in find(text, **options).files]

    return names


def test_literal_and_case_blind_by_default(put, find, names, monkeypatch):
    monkeypatch.setenv("PATH", "")
    put("b.py", "x\nTotal(a.b)\ntotal(aXb)\n")
    put("a/c.py", "-v total(a.b)")
    assert find("total(a.b)").text == (
        '2 matching lines for "total(a.b)"\n'
        "~/code/shop/a/c.py\n1|-v total(a.b)\n~/code/shop/b.py\n2|Total(a.b)"
    )
    assert names("Total", match_case=True) == ["b.py"]
    assert names("-v ") == ["a/c.py"]
    assert "regex=true" in find("cat|dog").text


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "regex"), [("two\nthree", False), (r"^t\w+\nthree$", True), (r"two\s+thr", True)]
)
def test_a_match_may_span_lines(put, find, end, text, regex):
    put("a.txt", end.join(["one", "two", "three", "four"]))
    assert numbered(find(text, regex=regex).text) == {2: "two", 3: "three"}


def test_a_regex_does_not_run_from_one_file_into_the_next(put, find):
    put("a.txt", "end start\nend\n")
    put("b.txt", "start\nend start\n")
    text = find(r"end(?s:.)*?start", regex=True).text
    assert re.findall(r"(?m)^\d\|.*", text) == ["1|end start", "2|end start"]


@pytest.mark.parametrize("text", ["a(", "(?<=a)b", r"(a)\1", "a{999}{999}{999}"])
def test_a_bad_regex_is_refused(find, text):
    with pytest.raises(Refusal, match=r"regex is not valid: \w.*regex=false"):
        find(text, regex=True)


@pytest.mark.parametrize("text", ["", "\n", "a\0", "\udcff", "x" * 2000], ids=range(5))
def test_text_that_cannot_be_searched_for_is_refused(find, text):
    with pytest.raises(Refusal, match="Send"):
        find(text)


def test_a_regex_that_would_hang_python_is_answered(put, find):
    put("a.txt", "an ordinary sentence that goes on for a good while and then ends!\nfine words\n")
    assert numbered(find(r"^(\w+\s?)+$", regex=True).text) == {2: "fine words"}


def test_context(put, find):
    put("a.txt", "\n".join(["a", "b", "hit", "hit", "c", "d", "e", "hit"]))
    assert list(numbered(find("hit", around=1).text)) == [2, 3, 4, 5, 7, 8]
    assert 3 in numbered(find("hit", 300, around=500).text)


def test_what_is_skipped_and_what_is_not(put, names, home):
    (home / ".gitignore").write_text("*\n", encoding="utf-8")
    put(".gitignore", "build/\n*.log\n/src/made.py\n")
    ordinary = [".env.example", ".github/x.yml", "credentials.py", "src/credentials/a.py"]
    ignored = ["build/a.py", "src/a.log", "src/made.py", ".git/HEAD", "node_modules/a.py"]
    secret = [".env", ".ENV.local", "a.PEM", "id.key", ".ssh/a.py", ".netrc", ".git/config"]
    for name in ordinary + ignored + secret:
        put(name, "needle")
    put("a.dat", b"\0\1needle")
    assert names("needle") == ordinary
    for glob in ("*", "**/*", "{*,.*}"):
        assert names("needle", glob=glob) == ordinary
    for glob in ("*.log", "build/*", ".env", "*.pem", "node_modules/**"):
        assert names("needle", glob=glob) == []


def test_a_subfolder_keeps_the_projects_ignore_rules(put, names, shop):
    put(".gitignore", "build/\n*.log\n/src/made.py\n")
    for name in ("src/a.py", "src/a.log", "src/made.py", "build/b.py", "node_modules/x/c.js"):
        put(name, "needle")
    assert names("needle", folder=shop / "src") == ["src/a.py"]
    assert names("needle", folder=shop / "build") == ["build/b.py"]
    assert names("needle", folder=shop / "node_modules" / "x") == ["node_modules/x/c.js"]
    assert names("needle", folder=shop / "src" / "a.log") == ["src/a.log"]


@pytest.mark.parametrize(
    ("glob", "expected"),
    [
        ("*.py", "a.py src/b.PY src/ui/c.py"),
        (".py", "a.py src/b.PY src/ui/c.py"),
        ("src/*.py", "src/b.PY"),
        ("./src\\**\\*.py", "src/b.PY src/ui/c.py"),
        ("shop/*.py", "a.py"),
        ("ui/", "src/ui/c.py src/ui/d.js"),
        ("*.{js, md}", "e.md src/ui/d.js"),
        ("{*.{js,md},a.*}", "a.py e.md src/ui/d.js"),
        ("*.{md}", "e.md"),
        ("md", "e.md"),
        ("*.(js|md)", "e.md src/ui/d.js"),
        ("*.js OR *.md", "e.md src/ui/d.js"),
        ("*.js, *.md", "e.md src/ui/d.js"),
        ("*.py !src", "a.py"),
        ("shop*", ""),
    ],
)
def test_globs(put, names, glob, expected):
    for name in ("a.py", "src/b.PY", "src/ui/c.py", "src/ui/d.js", "e.md"):
        put(name, "needle")
    assert names("needle", glob=glob) == expected.split()


def test_a_glob_may_be_a_whole_path_with_brackets_in_it(put, names, shop):
    put("app/[id]/page.tsx", "needle")
    for glob in (f"{shop}/app/[id]/*", "~/code/shop/app/[id]/*.tsx"):
        assert names("needle", glob=glob) == ["app/[id]/page.tsx"]


def test_text_that_was_not_meant_literally_gets_advice(put, find, read):
    path = put("a.txt", "cat")
    for text, advice in {"cat|dog": "regex=true", '"cat"': "without the quotes"}.items():
        assert advice in find(text).text
        assert advice in read(path, containing=text).text


@pytest.mark.parametrize("denied", ["private", "odd [a] {b} !c é"])
def test_closed_places_are_not_read_and_leave_no_trace(put, shop, home, denied):
    put("own/config.toml")
    (home / ".lmstudio-home-pointer").write_text(str(shop / "models"), encoding="utf-8")
    gate = Gate(DataFolder(shop / "own"))
    gate.rules.put(Rule(shop))
    gate.rules.put(Rule(shop / denied, "deny"))
    put(".gitignore", "!*\n")
    texts = TextIndex(DataFolder(shop / "own"), gate, Events())
    root, query = gate.check(shop), Query("needle", glob="**")
    before = search(texts, [root], query, 8000)
    for folder in ("own", "models", denied, ".ssh"):
        put(f"{folder}/a.txt", "needle")
        put(f"{folder}/broken.pdf", "%PDF-")
    put(".env", "needle")
    found = survey(gate, [root], time.monotonic() + 60)
    assert set(map(os.path.basename, found.files)) == {".gitignore", ".env"}
    put(".env.local", "needle\n" * 100)
    assert search(texts, [root], query, 8000) == before
    gate.rules.put(Rule((again := put(f"{denied}/open/b.txt", "needle")).parent))
    assert search(texts, [root], query, 8000).files == (again,)
    texts.stop()


def test_a_faulty_ignore_file_does_no_harm(put, find, shop):
    put(".gitignore", b"[z-a]\n{a\n\xff\n")
    put("src/a.txt", "needle")
    for folder in (shop, shop / "src"):
        assert find("needle", folder=folder).text.splitlines()[1:] == [
            *("~/code/shop/src/a.txt", "1|needle")
        ]


@posix_only
def test_links_lead_nowhere_new(put, shop, home, find):
    (home / "diary.txt").write_text("needle", encoding="utf-8")
    (shop / "away").symlink_to(home)
    (shop / "away.pdf").symlink_to(home / "diary.txt")
    (shop / "soft.txt").symlink_to(put(".env", "needle"))
    os.link(shop / ".env", shop / "hard.txt")
    assert find("needle").text.startswith('No matches for "needle".\nTry')


@posix_only
def test_a_fifo_is_skipped_with_a_notice(put, shop, find):
    put("a.txt", "needle")
    os.mkfifo(shop / "pipe")
    assert find("needle").text.splitlines()[1] == "Skipped 1 file (pipe or device): pipe"


def test_a_cloud_placeholder_is_not_opened(put, find, monkeypatch):
    monkeypatch.setattr("sfiles.search.survey.is_placeholder", lambda status: status.st_size == 7)
    monkeypatch.setattr("sfiles.search.survey.HAS_CLOUD_FILES", True)
    put("docs/Far é.txt", "needle!")
    near = put("docs/near.txt", "needle")
    hits = find("needle")
    assert hits.files == (near,)
    assert "Skipped 1 file (only in the cloud): Far é.txt" in hits.text
    put(".gitignore", "near.*\n")
    assert find("needle").files == (near,)  # so it was not read


def test_an_app_bundle_is_not_searched(put, find):
    put("Tool.app/Contents/a.txt", "needle")
    site = put("example.app/a.txt", "needle")
    assert find("needle").files == (site,)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_names(put, find):
    put("a\nb\udcff.txt", "needle")
    assert "~/code/shop/a␊b<FF>.txt\n1|needle" in find("needle").text


@pytest.mark.parametrize(
    ("line", "word", "name"),
    [
        ("Un café à 5 €", "CAFÉ", "cp1252"),
        ("Herr Löwis grüßt", "löwis", "cp1252"),
        ("Zażółć gęślą jaźń", "gęślą", "cp1250"),
        ("Привет, как дела", "привет", "cp1251"),
        ("Привет, как дела", "привет", "koi8_r"),
        ("日本語のテキスト", "日本語", "shift_jis"),
        ("这是一个中文文件", "中文", "gbk"),
        ("한국어 문서입니다", "문서", "euc_kr"),
        *(("Un café noir", "CAFÉ", name) for name in ("utf-16", "utf-16-be", "utf-32")),
    ],
)
def test_words_are_found_in_any_encoding(put, find, line, word, name):
    put("a.txt", f"first line\r\n{line} end\r\n".encode(name))
    for hits in (find(word), find("END"), find(f"{word}|zebra", regex=True)):
        assert numbered(hits.text) == {2: f"{line} end"}


@pytest.mark.parametrize("word", ["café", "Löwis", "résumé", "Łódź"])
def test_a_letter_and_its_accent_may_be_stored_apart(put, names, word):
    put("a.txt", unicodedata.normalize("NFD", word))
    put("b.txt", word)
    put("c.txt", word[1:])
    assert names(word) == names(unicodedata.normalize("NFD", word)) == ["a.txt", "b.txt"]


@pytest.mark.parametrize("name", ["utf-8", "cp1252", "utf-16", "docx"])
@pytest.mark.parametrize("typed", ["don't", "don’t", '"pay" 9-5', "“pay” 9–5", "café's"])
def test_quotes_and_dashes_match_their_look_alikes(put, find, read, name, typed):
    lines = ["don’t “pay” 9–5 at café’s", "donét épayé 9é5", "don't \"pay\" 9-5 at café's"]
    for count, line in enumerate(lines):
        content = docx(paragraph(line)) if name == "docx" else line.encode(name)
        path = put("a.docx" if name == "docx" else "a.txt", content)
        expected = {} if count == 1 else {1: line}
        assert numbered(find(typed).text) == numbered(read(path, containing=typed).text) == expected


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("LÖWIS", rb"L\u00f6wis"),
        ("привет", rb"\u041F\u0440\u0438\u0432\u0435\u0442"),
        (r"L\u00f6wis", rb"L\u00f6wis"),
        ("by 1 March", "by 1\xa0March".encode()),
        ("by 1 March", b"by\xa01 March"),
        ("by 1\xa0March", b"by 1 March"),
        ("Total\xa0", "Total\xa0:".encode()),
    ],
)
def test_escapes_and_hard_spaces_are_seen_through(put, find, read, typed, stored):
    path = put("a.json", b'{\n"a": "%b"\n}' % stored)
    assert list(numbered(find(typed).text)) == [2]
    assert list(numbered(read(path, containing=typed).text)) == [2]


@pytest.mark.parametrize("sign", ["—", "’", "\xa0", "-"])
def test_a_sign_alone_is_sought_as_it_stands(put, find, read, sign):
    lines = ["a—b", "a’b", "a\xa0b", "a-b", "a'b c"]
    path = put("a.txt", "\n".join(lines))
    for text in (find(sign).text, read(path, containing=sign).text):
        assert list(numbered(text).values()) == [f"a{sign}b"]


def test_a_log_with_zero_bytes_far_down_is_searched(put, find):
    put("a.txt", b"line\n" * 3000 + b"\0\0\nneedle\n")
    assert numbered(find("needle").text) == {3002: "needle"}


@pytest.mark.parametrize("regex", [False, True])
def test_a_hit_deep_in_a_long_line(put, find, regex):
    put("a.js", "é" * 3_000_000 + "needle=7" + "y" * 2_000_000)
    assert re.fullmatch(
        r"…é+needle=7y+…\[line cut\]", numbered(find("needle", regex=regex).text)[1]
    )


@pytest.mark.parametrize(("budget", "count"), [(300, 4), (2000, 20), (8000, 100)])
@pytest.mark.parametrize("regex", [False, True])
def test_pages_hold_each_hit_once_even_when_news_trims_the_budget(put, find, budget, count, regex):
    for file in range(count // 2):
        put(f"{'deep/' * 9}{file:02}.txt", f"id{2 * file} {'x' * 500}\nid{2 * file + 1}\n")
    seen, page = [], 1
    while page:
        text = find("id", budget + page % 2 * budget // 10, page=page, regex=regex).text
        seen += map(int, re.findall(r"\|id(\d+)", text))
        page = int("".join(re.findall(r"page=(\d+)", text)) or 0)
    assert seen == list(range(count))
    with pytest.raises(Refusal, match=r"The last is page=[34]\."):
        find("id", budget, page=99)


def test_documents_are_searched_and_the_unreadable_counted(put, find):
    put("a.PDF", pdf(["nothing"], ["first", "the Needle"]))
    put("b.docx", docx(paragraph("title") + paragraph("a needle")))
    put("broken.pdf", "%PDF-1.4")
    put("ignored.pdf", pdf(["needle"]))
    put(".gitignore", "ignored.pdf")
    assert find("needle").text.splitlines()[1:] == [
        "Skipped 1 file (damaged): broken.pdf",
        *("~/code/shop/a.PDF (page 2)", "3|the Needle", "~/code/shop/b.docx", "2|a needle"),
    ]


def test_documents_left_at_the_deadline_are_counted(put, find, monkeypatch):
    monkeypatch.setattr("sfiles.search.texts._PATIENCE_ALONE", 0)
    put("a.pdf", pdf(["needle"]))
    assert "1 file not read yet, so search again soon: a.pdf" in find("needle").text


def test_the_deadline_is_owned_up_to(put, find, monkeypatch):
    monkeypatch.setattr("sfiles.search.exact.SECONDS", -1)
    put("a.txt", "needle")
    assert "did not finish" in find("needle").text


def test_overlapping_folders_give_each_hit_once(put, gate, texts, shop):
    put("src/a.txt", "needle")
    folders = [gate.check(shop), gate.check(shop / "src")]
    assert search(texts, folders, Query("needle"), 300).text.startswith("1 matching line")
