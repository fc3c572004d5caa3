"""What a page calls a value: by the words in front of it, or by its column's heading."""

import re
from collections.abc import Iterator
from functools import lru_cache

EMAIL, PHONE, CARD, ACCOUNT, KEY, ID = KINDS = (
    "email address",
    "phone number",
    "card number",
    "account number",
    "key",
    "ID",
)
Found = Iterator[tuple[str, bytes]]

LABEL_REACH = 48
_WIDEST_TABLE, _MOST_COLUMNS = 100, 12
_NAMED = {"phone": PHONE, "account": ACCOUNT, "id": ID, "key": KEY}
_NAMES = rb"""(?<![a-z])(?:
      (?P<phone> (?:tele|cell)?phone|t[e\xe9]l(?:[e\xe9](?:fon[oe]?|phone))?|mobile?|m[o\xf3]vil
               | handy|fax )
    | (?P<account> account|acct|a/c|routing|sort\ code|konto|compte|cuenta|card|iban )
    | (?P<id> (?<![?&])id|ssn|sin|tin|ein|nhs|mrn|dni|passport|licen[cs]e|policy|member
            | patient|customer|employee|security|insurance )
    )(?:[ _-]?(?:number|nummer|num|no|nr|id))?"""
_LABEL = re.compile(_NAMES + rb"(?![a-z(])[^9]{0,16}(?:\#9+[^9]{1,16})?$", re.VERBOSE)
_HEADING = re.compile(
    rb"(?:%b|(?P<key>passwor[dt]|secret|token|api.?key))[\W\d]*(?:value)?$" % _NAMES, re.VERBOSE
)
_IN_LABELS = bytes.maketrans(b",;0123456789", b"\n\n9999999999")
_HUMP = re.compile(rb"(?<=[a-z])(?=[A-Z][a-z])")
_LINE_AFTER_COLON = re.compile(rb": *\n(?:9+\|)? *$")

# Against a page's shape. Code has brackets, operators, or a space after each comma.
_HEADING_LINE = re.compile(
    rb"""\n(?:9++\|)?+(?:aaa\ 9++:\ )?+(?=[Aa"|])(?![^\n]*999)
    [^\n,;\t|=:{]*+(?:([;\t|]|,(?!\ ))[^\n,;\t|=:{]*+)++(?=\n)""",
    re.VERBOSE,
)
_LINE_NUMBER = rb"(?:\d++\|)?+(?:row \d++: )?+"
_VALUE = rb"(?!\d{4}[/-]\d\d[/-]|\d\d?/\d\d?/)(?=[A-Za-z\d /-]*?\d{3})[A-Za-z\d /-]++"
_PASSWORD = rb"""(?=[^\s"D]*?\d)[^\s"D]++"""


def label_in(before: bytes) -> str | None:
    """The kind of detail that these words announce."""
    before = before.translate(_IN_LABELS)
    if b":\n" in before:
        before = _LINE_AFTER_COLON.sub(b": ", before)
    return _kind(_LABEL, before.rpartition(b"\n")[2])


def headed_cells(text: bytes, shape: bytes) -> Found:
    """The values under a heading such as `Account`, in CSV, a spreadsheet or a table."""
    done = 0
    for line in _HEADING_LINE.finditer(b"\n" + shape):
        start, end, delimiter = line.start(), line.end() - 1, line[1]
        headings = re.sub(b"^" + _LINE_NUMBER, b"", text[start:end]).split(delimiter)
        kinds = [_kind(_HEADING, name.strip()) for name in headings[:_WIDEST_TABLE]]
        columns = [(index, kind) for index, kind in enumerate(kinds) if kind][:_MOST_COLUMNS]
        if columns and start >= done:
            rows = rb"(?:\n%b[^\nD]*+[D].*+)*+" % _LINE_NUMBER
            done = next(re.compile(rows.replace(b"D", delimiter)).finditer(text, end)).end()
            for index, kind in columns:
                for value in _column(index, delimiter, kind).findall(text, end, done):
                    yield kind, value.lstrip(b"0") if kind == PHONE else value


def _column(index: int, delimiter: bytes, kind: str) -> re.Pattern[bytes]:
    """Matches that cell of a row, if it could be a detail. `D` stands for the delimiter."""
    earlier = rb"""(?:[^\n"D]*+[D]| ?(?:"[^\n"]*+")++ ?[D])""" * index
    value = _PASSWORD if kind == KEY else _VALUE
    pattern = rb"""\n%b%b *+"?(%b)"? *(?![^\nD])""" % (_LINE_NUMBER, earlier, value)
    return re.compile(pattern.replace(b"D", delimiter))


@lru_cache(512)
def _kind(pattern: re.Pattern[bytes], words: bytes) -> str | None:
    found = pattern.search(_HUMP.sub(b" ", words).lower())
    return _NAMED[found.lastgroup or ""] if found else None
