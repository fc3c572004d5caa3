import os
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sfiles.access.rules import Rule
from sfiles.index import scan
from sfiles.index.keys import name_key
from sfiles.index.table import make_part

DOCUMENTS = [
    "Documents/2023/tax.pdf",
    "Documents/2022/tax.pdf",
    "Documents/syntax 120234.txt",
    "Documents/Annual Report_final.docx",
    "Documents/" + unicodedata.normalize("NFD", "Résumé Müller.pdf"),
    "Documents/Łódź Straße.txt",
    "Documents/ДОГОВОР аренды.pdf",
    "Documents/三月の請求書.pdf",
    "Documents/월간 보고서.hwp",
    "Documents/Λόγος/notes.txt",
    "Documents/invoice.pdf",
    "Documents/UserProfile.tsx",
    "Documents/ValidExample.md",
    "Documents/index.md",
    "Documents/sort.py",
    "web/app/[id]/page.tsx",
    "web/src/a.ts",
    "web/src/deep/b.ts",
    "web/c.js",
]


def test_every_kind_of_query(names):
    names.build(*DOCUMENTS)
    best = {
        "report annual": "Annual Report_final.docx",
        "nual port": "Annual Report_final.docx",
        "port": "Annual Report_final.docx",
        "annual-report": "Annual Report_final.docx",
        "annual.docx": "Annual Report_final.docx",
        '"INVOICE.PDF"': "invoice.pdf",
        "invoice?": "invoice.pdf",
        "~/Documents/invoice.pdf": "invoice.pdf",
        str(names.home / "Documents" / "invoice.pdf"): "invoice.pdf",
        "resume muller": DOCUMENTS[4].partition("/")[2],
        "RÉSUMÉ": DOCUMENTS[4].partition("/")[2],
        "lodz strasse": "Łódź Straße.txt",
        "договор": "ДОГОВОР аренды.pdf",
        "請求": "三月の請求書.pdf",
        "보고서": "월간 보고서.hwp",
        "ΛΟΓΟΣ": "Λόγος",
        "λογος notes": "Λόγος/notes.txt",
        "tax 2023": "2023/tax.pdf",
        "2022\\tax.pdf": "2022/tax.pdf",
        "user profile": "UserProfile.tsx",
    }
    found = {query: names.index.find(query) for query in best}
    documents = names.home / "Documents"
    assert {q: f.hits[0].path for q, f in found.items()} == {
        query: documents / name for query, name in best.items()
    }
    assert not any(f.corrected or f.building or f.more for f in found.values())

    for typed, meant, name in [
        ("invioce", "invoice", "invoice.pdf"),
        ("invoce.pdf", "invoice.pdf", "invoice.pdf"),
        ("anual reporrt", "annual report", "Annual Report_final.docx"),
        ("*invoce*.pdf", "invoice .pdf", "invoice.pdf"),
        ("profle", "profile", "UserProfile.tsx"),
        ("догавор", "договор", "ДОГОВОР аренды.pdf"),
        ("idex", "index", "index.md"),
        ("documnts tax 2023", "documents tax 2023", "2023/tax.pdf"),
    ]:
        mended = names.index.find(typed)
        assert (mended.corrected, mended.hits[0].path) == (meant, documents / name)

    a, b, c = "web/src/a.ts", "web/src/deep/b.ts", "web/c.js"
    for pattern, expected in {
        "**/*.ts": {a, b},
        "*.TS": {a, b},
        "src/*.ts": {a},
        "web/**/*.{ts,js}": {a, b, c},
        "web/*.{js}": {c},
        **{f"*.ts{gap}*.js": {a, b, c} for gap in (" ", ", ", "|", " OR ")},
        "*.(ts|js)": {a, b, c},
        "invoice *.pdf": {"Documents/invoice.pdf"},
        "*tax* *2022*": {"Documents/2022/tax.pdf"},
        "~/web/*.js": {c},
        "/web/*.js": set(),
        "[ab].ts": {a, b},
        "?.js": {c},
        "src/**": {a, b, "web/src/deep"},
        "src/*/": {"web/src/deep"},
        "app/[id]/*.tsx": {"web/app/[id]/page.tsx"},
        "łodz*": {"Documents/Łódź Straße.txt"},
        "*ος": {"Documents/Λόγος"},
        "*.rs": set(),
    }.items():
        assert set(names.find(pattern)) == expected, pattern

    assert names.find("tax", folder=documents / "2022") == ["Documents/2022/tax.pdf"]
    assert names.find("*.ts", folder=documents) == []
    odd = [
        "",
        " ",
        "-",
        "/",
        "\0",
        "\udcff",
        "\ud800",
        "[",
        "{a,b}" * 90,
        "*a" * 200 + "b",
        "zq " * 999,
    ]
    for query in [*odd, "*/" * 240 + "x", "[z-a]*", "zebra"]:
        assert names.find(query) == [], query


def test_the_best_come_first(names):
    ranked = [
        "code/shop/cart.py",
        "notes/cart.txt",
        "notes/cart list.txt",
        "notes/carton.txt",
        "notes/MyCart.txt",
        "notes/shopping cart.txt",
        "lib/site-packages/cart.py",
        "notes/descartes.txt",
    ]
    names.build(*ranked)
    assert names.find("cart") == ranked
    granted, bare = names.index.find("cart", limit=2).hits
    assert (granted.granted, granted.modified) == (True, granted.path.stat().st_mtime)
    assert (bare.granted, bare.modified, bare.is_folder) == (False, None, False)
    assert names.index.find("notes").hits[0].is_folder
    assert [names.index.find("cart", limit=limit).more for limit in (7, 8)] == [True, False]


def test_the_best_are_found_behind_a_crowd(names, gate, home):
    crowd = [f"a/{kind}{n}.txt" for n in range(40) for kind in ("xplan", "plans")]
    names.build(*crowd, "z/plan.txt", "code/shop/planet.txt", "zz/xplanation.txt")
    assert names.find("plan", limit=2) == ["z/plan.txt", "code/shop/planet.txt"]
    gate.rules.put(Rule(home / "a", "deny"))
    assert names.find("xplan", limit=2) == ["zz/xplanation.txt"]


def test_globs_give_the_newest_first(names, shop):
    for number in range(30):
        (shop / f"{number}.ts").touch()
        os.utime(shop / f"{number}.ts", (0, 1e9 + number * 7 % 30))
    newest = sorted(range(30), key=lambda number: -(number * 7 % 30))[:3]
    assert names.find("**/*.ts", limit=3) == [f"code/shop/{number}.ts" for number in newest]


WORD = st.text("abß", min_size=1, max_size=3)


@pytest.mark.parametrize("find", [scan._find, bytes.find], ids=["installed", "fallback"])
def test_a_scan_finds_what_a_plain_loop_finds(find, monkeypatch):
    monkeypatch.setattr(scan, "_find", find)

    @settings(max_examples=150, deadline=None, database=None)
    @given(st.dictionaries(WORD, st.sets(WORD)), st.lists(WORD, min_size=1), st.booleans())
    def check(tree, words, folders_count):
        listings = {
            f"/{folder}/".encode(): (0.0, "".join(f"\0{name}" for name in inside).encode())
            for folder, inside in tree.items()
        }
        table = make_part(listings, b"/home/").ordinary
        needles = [name_key(word.encode()) for word in words[:3]]
        offsets = scan.scan(table, (0, len(tree)), needles, folders_count)
        expected = [
            (f"/{folder}/".encode(), name.encode())
            for folder, inside in tree.items()
            for name in inside
            for key, path_key in [(name_key(name.encode()), name_key(folder.encode()))]
            if any(needle in key for needle in needles)
            and all(needle in key or (folders_count and needle in path_key) for needle in needles)
        ]
        assert sorted(map(table.entry, offsets)) == sorted(expected)

    check()


@pytest.mark.parametrize(
    ("query", "name"),
    [
        *((query, "W-2.pdf") for query in ("w2", "W2.pdf", "w 2", "w-2", "w–2", "w2 2023", "*w2*")),
        *((query, "Form W2 (copy).pdf") for query in ("w-2", "w 2", "form w-2")),
        ("w2", "Acme form W-2 signed.pdf"),
        ("w-2", "Acme form W–2 signed.pdf"),
        ("1099misc", "1099-MISC.pdf"),
        ("20230115", "scan 2023-01-15.png"),
        ("email", "E-mail from Bob.txt"),
        ("e-mail", "email.txt"),
        ("obrien", "O’Brien lease.pdf"),
        ("o'brien", "OBrien lease.pdf"),
        ("bobs notes", "Bob's notes.txt"),
        ("att", "AT&T bill.pdf"),
        ("r&d", "Budget R&D.xlsx"),
        ("usa", "U.S.A. visa.pdf"),
        ("u.s.a", "USA visa.pdf"),
        ("nodejs", "Node.js guide.md"),
        ("node.js", "nodejs guide.md"),
        ("getuserprofile", "get_user_profile.py"),
    ],
)
def test_punctuation_inside_a_word_never_matters(names, query, name):
    crowd = [f"code/shop/2023/a new {number}2 draft.txt" for number in ["", *range(150)]]
    names.make(*crowd, f"code/shop/2023/{name}")
    found = names.index.find(query)
    assert (found.hits[0].path.name, found.corrected) == (name, "")


def test_every_spelling_is_found_at_once(names):
    forms = ["W-2 2023.pdf", "W2 2022.pdf", "email.txt", "old e-mail.txt"]
    names.make(*(f"code/shop/{name}" for name in [*forms, "new 2.txt", "the mail.txt"]))
    for query, expected in {"w2": forms[:2], "email": forms[2:]}.items():
        assert sorted(names.find(query)) == [f"code/shop/{name}" for name in expected]


def test_a_slip_is_not_taken_for_two_words(names):
    names.make("code/shop/Makefile", "code/shop/make_field.py")
    assert names.find("makefie") == ["code/shop/Makefile"]
