from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.base.store import Store
from sfiles.privacy.details import details
from sfiles.privacy.fingerprints import Checker, Fingerprints
from sfiles.privacy.labels import ACCOUNT, CARD, EMAIL, ID, KEY, PHONE
from sfiles.privacy.normalising import possible_normal_forms

DAY = 24 * 3600
ADDRESS = "jane.doe@example.org"
# Joined here so that scanners for leaked keys leave this file alone.
TOKEN = "ghp" + "_a8Kq2Lm9Xz4Tb7Nc1Vd5Rf3Hg6Jy0Pw2Se8U"

# What the model read, its kind, and ways in which the model might repeat it.
DETAILS = [
    (
        f"Write to <{ADDRESS}>.",
        EMAIL,
        [
            "who is JANE.DOE@EXAMPLE.ORG?",
            "jane.doe @ example . org",
            "https://s.test/?q=find%20jane.doe%40example.org&n=1",
            "q=jane%252Edoe%2540example.org",
            "jane.doe&#64;example.org",
            r"first\njane.doe\u0040example.org",
            "ｊａｎｅ．ｄｏｅ＠ｅｘａｍｐｌｅ．ｏｒｇ",
        ],
    ),
    (f"邮箱{ADDRESS}谢谢", EMAIL, [ADDRESS]),
    ('Account number [#94 text max 17 = "44556677"]', ACCOUNT, ["4455 6677"]),
    ("DB_PASSWORD=Winter24", KEY, ["winter24"]),
    ("2345 6789 0123", ID, ["234567890123"]),
    ("1 85 05 78 006 084 36", ID, ["185057800608436"]),
    (f"Jane ({ADDRESS})", EMAIL, [ADDRESS]),
    ("/signup?email=jane.doe%40example.org", EMAIL, [ADDRESS]),
    ("jürgen.müller@beispiel.de", EMAIL, ["J%C3%BCrgen.M%C3%BCller%40beispiel.de"]),
    ("a.very.long.name.indeed+news@mail.some-university.ac.uk", EMAIL, []),
    ("(415) 555-0132", PHONE, ["4155550132", "+1 415.555.0132", "tel:%2B14155550132"]),
    ("1-415-555-0132", PHONE, ["415 555 0132"]),
    ("+1 (415) 555-0132", PHONE, ["415-555-0132", "4 1 5 5 5 5 0 1 3 2"]),
    ("2024-01-05 415-555-0199 415-555-0132 12", PHONE, ["4155550132", "4155550199"]),
    ("+44 (0)20 7946 0958", PHONE, ["020 7946 0958", "00442079460958"]),
    ("020 7946 0958", PHONE, ["+44 20 7946 0958"]),
    ("Ann,07700900123,Leeds", PHONE, ["+447700900123"]),
    ("01.23.45.67.89", PHONE, ["+33 1 23 45 67 89"]),
    ("0049 30 1234567", PHONE, ["030/1234567"]),
    ("030 / 1234567", PHONE, ["+49301234567"]),
    ("Phone: 555 0132", PHONE, ["555-0132"]),
    ("٠٢٠ ٧٩٤٦ ٠٩٥٨", PHONE, ["02079460958"]),
    ("415\u2011555\u20110132", PHONE, ["415-555-0132"]),
    ("4111 1111 1111 1111 12/27", CARD, ["4111111111111111", "4111-1111+1111%201111"]),
    ('card = "378282246310005"', CARD, ["3782 822463 10005"]),
    ("DE89 3704 0044 0532 0130 00", ACCOUNT, ["de89370400440532013000"]),
    ("BE68 5390 0754 7034 EUR", ACCOUNT, ["BE68539007547034", "539-0075470-34"]),
    ("GB82WEST12345698765432", ACCOUNT, ["gb82 west 1234 5698 7654 32"]),
    ("Account no. 31926819", ACCOUNT, ["3192 6819"]),
    ("account_number = 31926819", ACCOUNT, ["31926819"]),
    ("Account [#12 text: 31926819]", ACCOUNT, ["31926819"]),
    ("Ann,739182645501,Leeds", ACCOUNT, ["7391-8264-5501"]),
    ("078-05-1120", ID, ["078051120", "078 05 1120"]),
    ("Passport X1234567", ID, ["x 1234567"]),
    ("QQ 12 34 56 C", ID, ["qq123456c"]),
    ("12345678Z", ID, ["12.345.678-z"]),
    ("529.982.247-25", ID, ["52998224725"]),
    ("3f2b8c1e-9d4a-4e7b-8a6c-5d1e2f3a4b5c", ID, ["3F2B8C1E9D4A4E7B8A6C5D1E2F3A4B5C"]),
    (f"export T={TOKEN}", KEY, [TOKEN.upper(), TOKEN[4:]]),
    ("AKIA" + "IOSFODNN7EXAMPLE", KEY, ["akiaiosfodnn7example"]),
    ("use q8Zr4TnV2xLp9KwB7mYc3HdF here", KEY, ["q8Zr 4TnV 2xLp 9KwB 7mYc 3HdF"]),
    ('"apiKey": "9f8e7d6c5b4a39281706f5e4"', KEY, ["9F8E7D6C5B4A39281706F5E4"]),
    ("password: Tr0ub4dor&3", KEY, ["Tr0ub4dor%263"]),
    (ADDRESS, EMAIL, ["jane dot doe at example dot org", "jane.doe[at]example.org"]),
    ('"bankAccount": "31926819"', ACCOUNT, ["3192 6819"]),
    ("Account number:\n31926819", ACCOUNT, ["31926819"]),
    ("Ann,31926819,Leeds", ACCOUNT, ["3192-6819"]),
    ("8 (912) 345-67-89", PHONE, ["+7 912 345 67 89"]),
    ("4111.1111.1111.1111", CARD, ["4111111111111111"]),
    ("Passport No: C01X00T47", ID, ["c01 x00 t47"]),
    ("11010519491231002X", ID, ["110105 19491231 002x"]),
    ("the wifi password is Sommer2024!", KEY, ["Sommer2024"]),
]

ORDINARY = """
2024-01-05 2024/01/05 05.01.2024 01/05/2024 20240105 2024-01-05T10:20:30.123456Z 05-01-24
01.02.2024 12:30 and 2024-01-05 10:20:30,123 and 20240105102030 and 2019-2024
v1.2.3 10.0.19041.1234 120.0.6099.109 1.2.3-beta.4 react@18.2.0 @types/node@20.11.5
192.168.100.200:8080 127.0.0.1
src/cart.py:1234567:    return total
x = 3.141592653589793 + 1234567.891 - 1_000_000 * 1e-9
MOD = 1000000007; LIMIT = 2147483647; sizes = [1024, 2048, 4294967296]
seed = (seed * 1103515245 + 12345) & 0x7fffffff
1024 2048 4096 8192 and 2020 2021 2022 2023
created: 1700000123 and 1700000123456
commit 9fceb02d0ae598e95dc970b74767f19372d61af8
git@github.com:acme/shop.git logo@2x.png y = x@self.weight z = a@b.transpose()
@pytest.mark.parametrize("a", [1]) def test_utf8_to_base64_conversion_works(): pass
class Base64EncodedStringParser2(HTTP2ConnectionHandler): MAX_UINT32_VALUE = 0xFFFFFFFF
token = response.access_token; key = self.keys[0]; password = get_password2()
key = "sha256_digest"; secret: Optional[str]; token = sk_learn_model_v2_name
CVE-2021-44228 RFC3339 ISO-8859-1 #ff00aa 1920x1080 $1,234,567.89
@@ -100,200 +100,210 @@
https://bugs.example.org/show_bug.cgi?id=698272 DRAFT202012 "\\U00002248" IPv6LinkLocalAllNodes
logs/2026-12-25T15_10_22_329Z-debug-0.log heap:4345298944 maxSize: 543162368
drwxr-xr-x 0 1970-01-01 12:00:00 sizes = [1, 31926819, 3]
"integrity": "sha512-q8Zr4TnV2xLp9KwB7mYc3HdF/7mYc3HdFq8Zr4TnV2xLp9KwB+a=="
"""


class Clock:
    now = 1_800_000_000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def prints(data, store, clock):
    return Fingerprints(data, store, clock)


@pytest.mark.parametrize(("shown", "kind", "repeats"), DETAILS, ids=range(len(DETAILS)))
def test_a_detail_matches_however_it_is_written(shown, kind, repeats):
    for page in (shown, f"11|x\n12|{shown}\n13|y", f"a.txt:12: {shown}"):
        known = details(page)
        for text in (shown, *repeats):
            assert {
                known[normal_form]
                for normal_form in possible_normal_forms(text)
                if normal_form in known
            } == {kind}, text


@pytest.mark.parametrize("line", ORDINARY.strip().splitlines(), ids=lambda line: line[:12])
def test_dates_versions_and_code_do_not_count(line):
    assert details(f"100001|{line}\n100002|{line}") == {}


@pytest.mark.parametrize("prefix", ["", "{}|", "{0}|row {0}: "])
@pytest.mark.parametrize("delimiter", [",", ";", "\t", " | "])
def test_a_heading_labels_its_column(prefix, delimiter):
    rows = [
        ["Account No.", "Name", "Account balance", "Phone 1", "ssn", "password", "Member since"],
        ["7654321", '"Lee, Ann"', "1234567", "555 0132", "0780511", "Winter24", "201904"],
        ["2024-01-05", "Bo", "234567", "", "AB-44719"],
        ["The table ends here."],
        ["8837261", "Cy"],
    ]
    page = "\n".join(prefix.format(n) + delimiter.join(row) for n, row in enumerate(rows, 1))
    assert details(f"privacy: local\n{page}") == {
        b"7654321": ACCOUNT,
        b"5550132": PHONE,
        b"0780511": ID,
        b"ab44719": ID,
        b"winter24": KEY,
    }


def test_a_number_parted_among_a_forms_fields_is_one_detail():
    page = '[#5 text max 3 = "078"] [#6 text max 2 "Middle" = "05"] [#7 text = "1120"]'
    assert details(page) == {b"078051120": ID}


@pytest.mark.parametrize("restart", [False, True])
def test_a_detail_is_found_in_a_long_text(prints, restart):
    prints.record(ADDRESS)
    if restart:
        prints.close()
    words = " ".join(f"word{number}" for number in range(1000))
    assert (prints.check(words), prints.check(f"{words} {ADDRESS}")) == ([], [EMAIL])


@settings(max_examples=60, deadline=None, database=None)
@given(st.text(st.sampled_from("0149 -+().@%&#;\\uxAZaé٣²\n\udc80"), max_size=60))
def test_any_text_holds_the_details_that_were_found_in_it(text):
    assert set(details(text)) <= set(possible_normal_forms(text))


def test_near_misses_do_not_match(prints):
    prints.record(f"{ADDRESS} (415) 555-0132 4111 1111 1111 1111")
    assert (
        prints.check("john.doe@example.org 515-555-0132 415-555-0133 4111 1111 example.org") == []
    )
    assert prints.check(f"4111111111111111 {ADDRESS}") == [EMAIL, CARD]


def test_closing_moves_them_to_the_database_and_the_text_is_nowhere(prints, data, store, clock):
    prints.record(f"{ADDRESS} 078-05-1120")
    on_disk = b"".join(file.read_bytes() for file in data.root.iterdir())
    prints.close()
    on_disk += b"".join(file.read_bytes() for file in data.root.iterdir())
    assert not any(piece in on_disk for piece in (b"jane", b"078051120", b"078-05"))
    assert len(store.rows("SELECT * FROM fingerprints")) == 2
    assert Checker(data, clock).check(ADDRESS) == [EMAIL]


def test_each_install_has_its_own_key(prints, store, clock, tmp_path):
    other = DataFolder(tmp_path / "other")
    other.create()
    with closing(Store(other / "state.db")) as other_store:
        for each in (prints, Fingerprints(other, other_store, clock)):
            each.record(ADDRESS)
            each.close()
        ours, theirs = (s.rows("SELECT digest FROM fingerprints") for s in (store, other_store))
    assert ours and ours != theirs


@pytest.mark.parametrize("restart", [False, True])
def test_they_expire_30_days_after_they_were_last_shown(prints, clock, store, restart):
    prints.record(f"{ADDRESS} 078-05-1120")
    if restart:
        prints.close()
    clock.now += 29 * DAY
    assert prints.count() == 2
    prints.record(ADDRESS)
    clock.now += 2 * DAY
    assert prints.check(f"{ADDRESS} 078-05-1120") == [EMAIL]
    prints.close()
    assert store.rows("SELECT kind FROM fingerprints") == [(EMAIL,)]


def test_clearing_elsewhere_forgets_all_and_recording_goes_on(prints, data, store, clock):
    prints.record("078-05-1120")
    prints.close()
    prints.record(ADDRESS)
    Fingerprints(data, store, clock).clear()
    assert prints.count() == 0
    prints.record(ADDRESS)
    assert prints.check(f"{ADDRESS} 078-05-1120") == [EMAIL]


def test_a_line_cut_short_by_a_crash_spoils_no_other(prints, data):
    prints.record("078-05-1120")
    with (data / "fingerprints.log").open("ab") as log:
        log.write(b"\n1800000000\tkey\tabc\x00\xff")
    prints.record(ADDRESS)
    assert prints.check(f"{ADDRESS} 078-05-1120") == [EMAIL, ID]


def test_a_detail_that_cannot_be_recorded_is_refused(prints, data):
    (data / "fingerprints.log").mkdir()
    with pytest.raises(Refusal, match="cannot write its records"):
        prints.record(ADDRESS)
