"""Numbers as people write them: `1.234,50 €`, `(12.00)`, `7.5%`, `1'000`."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

Mark = Literal[".", ","]

_CURRENCY = (
    r"[A-Z]{0,2}\$|[£¥¢₠-₿฿円元]|kr\.?|zł|Kč|Ft|lei|Fr\.|Rs\.?|руб\.?|[Ee]uros?|USD|EUR|GBP|CHF|JPY"
    r"|CNY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|INR|BRL|MXN|ZAR|TRY|RUB|UAH|ILS|KRW|SGD|HKD|AED"
)
_NUMBER = re.compile(
    rf"(?P<before>[-+( ]*)(?P<prefix>{_CURRENCY})?(?P<inside>[-+( ]*)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?:[.,]-|(?P<exponent>[eE][-+]?\d{1,2}))?"
    rf"(?P<closing>[-) ]*)(?P<suffix>{_CURRENCY}|%)?(?P<after>[-) ]*(?:[CD][Rr])?)"
)
_SIGNS = {"": 1, "+": 1, "CR": 1, "-": -1, "()": -1, "DR": -1}
# Thousands in threes, or in twos above the first three as in India.
_GROUPED = r"(?:\d*|[1-9]\d{{0,2}}(?:[{0}' ]\d{{3}})+|[1-9]\d?(?:{0}\d\d)+{0}\d{{3}})(?:{1}\d+)?"
_DIGITS: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(_GROUPED.format(",", r"\.")),
    ",": re.compile(_GROUPED.format(r"\.", ",")),
}
_LOOK_ALIKES = str.maketrans("−–—‐‑’٫٬", "-----'.,", "\u200b\u200e\u200f")
_PLAIN = re.compile(r"-?[0-9]{1,15}(?:\.([0-9]{1,2}))?")
_CODE = re.compile(r"0\d+|\d{16,}|\+\d{9,}")
_LONGEST = 60


class Number(NamedTuple):
    """7.5% is 0.075, as in a spreadsheet. `unit` is "%", a currency as written, or empty."""

    value: float
    unit: str = ""
    places: int = 0


def readings(text: str) -> dict[Mark, Number]:
    """What the text means under each decimal mark that fits it. Empty if it is no number."""
    if len(text) > _LONGEST:
        return {}
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
    if not (found := _NUMBER.fullmatch(text.strip())):
        return {}
    around = "".join(found.group("before", "inside", "closing", "after"))
    sign = _SIGNS.get(around.replace(" ", "").upper())
    if sign is None:
        return {}
    unit = found["prefix"] or found["suffix"] or ""
    exponent = int((found["exponent"] or "e0")[1:]) - (2 if unit == "%" else 0)
    meanings = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(found["digits"]):
            whole, _, fraction = found["digits"].partition(mark)
            value = float(f"{''.join(filter(str.isdigit, whole))}.{fraction}e{exponent}")
            meanings[mark] = Number(sign * value, unit, len(fraction))
    return meanings


def is_number(text: str) -> bool:
    return bool(readings(text))


def is_code(text: str) -> bool:
    """Digits that a number would spoil: 00501, a card number, a phone number."""
    return bool(_CODE.fullmatch(text.strip()))


def read_number(text: str, mark: Mark | None = None) -> Number | None:
    """`mark` settles `1.234`, which without it is None, as is anything that is no number."""
    if plain := _PLAIN.fullmatch(text):  # most cells, and far quicker
        return Number(float(text), "", len(plain[1] or ""))
    meanings = readings(text)
    if len(set(meanings.values())) == 1:
        return meanings.popitem()[1]
    return meanings.get(mark) if mark else None


def decimal_marks(texts: Iterable[str]) -> set[Mark]:
    """The marks that these texts prove to be in use: none, one or, in a muddle, both."""
    return {mark for found in map(readings, texts) if len(found) == 1 for mark in found}
