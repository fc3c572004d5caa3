"""Dates as people write them: `2024-03-01`, `1.3.24`, `03/01/2024 2:30 PM`, `1. März 2024`."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Literal

Order = Literal["day first", "month first"]

# English, German, French, Spanish, Italian, Portuguese and Dutch. Any clear start of one counts.
_MONTHS = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_TIME = re.compile(
    r"(?:t|,? +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)? ?(?:z|utc|gmt|[-+]\d\d:?\d\d)?$"
)
_YEAR, _DAY, _NAME = r"(?P<year>\d{4}|\d\d)", r"(?P<day>\d\d?)", r"(?P<name>[^\W\d]{3,10})"
_WEEKDAY, _NTH = r"(?:[^\W\d]+\.?,? )?", r"(?:st|nd|rd|th|er)?"
_CLEAR = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<year>\d{{4}})[-/.年] ?(?P<month>\d\d?)[-/.月] ?{_DAY}[.日]?",
        rf"{_DAY}\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        rf"{_WEEKDAY}{_DAY}{_NTH}[-/. ]*(?:de )?{_NAME}[-/., ]*(?:de )?{_YEAR}",
        rf"{_WEEKDAY}{_NAME}[-/. ]+{_DAY}{_NTH}[-/, ]+{_YEAR}",
    )
]
_BY_ORDER: dict[Order, re.Pattern[str]] = {
    "day first": re.compile(rf"{_DAY}[-/](?P<month>\d\d?)[-/]{_YEAR}"),
    "month first": re.compile(rf"(?P<month>\d\d?)[-/.]{_DAY}[-/.]{_YEAR}"),
}
_LONGEST = 60


def readings(text: str) -> dict[Order, datetime]:
    """What the text means under each order that fits it. Empty if it is no date.

    The time is the clock's as written: a zone after it is passed over.
    """
    if len(text) > _LONGEST:
        return {}
    text = unicodedata.normalize("NFKC", text).strip().lower()
    clock = (0, 0, 0)
    if time := _TIME.search(text):
        text, hour = text[: time.start()], int(time[1])
        if time[4]:
            hour = hour % 12 + (12 if time[4] == "pm" else 0)
        clock = (hour, int(time[2]), int(time[3] or 0))
    for pattern in _CLEAR:
        if date := _date(pattern.fullmatch(text), clock):
            return dict.fromkeys(_BY_ORDER, date)
    dates = {order: _date(pattern.fullmatch(text), clock) for order, pattern in _BY_ORDER.items()}
    return {order: date for order, date in dates.items() if date}


def read_date(text: str, order: Order | None = None) -> datetime | None:
    """`order` settles `01/02/2024`, which without it is None, as is anything that is no date."""
    meanings = readings(text)
    if len(set(meanings.values())) == 1:
        return meanings.popitem()[1]
    return meanings.get(order) if order else None


def date_orders(texts: Iterable[str]) -> set[Order]:
    """The orders that these texts prove to be in use: none, one or, in a muddle, both."""
    return {order for found in map(readings, texts) if len(found) == 1 for order in found}


@lru_cache(maxsize=256)
def month_named(name: str) -> int | None:
    fitting = [
        number
        for number, names in enumerate(_MONTHS, 1)
        if any(each.startswith(name.lower()) for each in names.split())
    ]
    return fitting[0] if len(fitting) == 1 and len(name) >= 3 else None


def _date(found: re.Match[str] | None, clock: tuple[int, int, int]) -> datetime | None:
    if not found:
        return None
    parts = found.groupdict()
    month = month_named(parts["name"]) if "name" in parts else int(parts["month"])
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 50 else 1900
    with suppress(ValueError):
        return datetime(year, month or 0, int(parts["day"]), *clock)
    return None
