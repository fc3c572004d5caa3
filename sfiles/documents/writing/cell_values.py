"""What a text means when it is entered in a cell: a number, a date, a formula, or itself."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from sfiles.base.display import one_line
from sfiles.base.refusal import Refusal
from sfiles.documents import dates, numbers
from sfiles.documents.dates import Order
from sfiles.documents.numbers import Number

Kind = Literal["general", "text", "date", "time", "percent", "padded", "number"]

_LITERAL = re.compile(r'"[^"]*"|\\.|[_*].|\[(?![hms]+\])[^\]]*\]')
_CLOCK = re.compile(r"(\d{1,4}):([0-5]\d)(?::([0-5]\d))?")
_LONGEST_TEXT = 32_767


class Formula(str):
    """Without its equals sign."""


class Typed(NamedTuple):
    """`code` is the number format that it needs, if the cell's own will not do."""

    value: Formula | str | float | bool | datetime | timedelta
    code: str = ""


def kind_of(code: str) -> Kind:
    bare = _LITERAL.sub("", code).lower().partition(";")[0]
    if bare in ("general", ""):
        return "general"
    if bare == "@":
        return "text"
    if re.search("[hs]", bare) and not re.search("[dy]", bare):
        return "time"
    if re.search("[dmy]", bare):
        return "date"
    if "%" in bare:
        return "percent"
    return "padded" if bare.startswith("00") else "number"


def typed(text: str, code: str, column: Callable[[], list[str]]) -> Typed:
    """For a cell with this number format. Its column may settle 01/02/2026."""
    kind = kind_of(code)
    if len(text) > _LONGEST_TEXT:
        raise Refusal(f"A cell holds {_LONGEST_TEXT:,} characters at most.", "Send less.")
    if text.startswith("'") or kind == "text":
        return Typed(text.removeprefix("'"))
    if text.startswith("=") and text[1:]:
        return Typed(Formula(text[1:]))
    if text.upper() in ("TRUE", "FALSE"):
        return Typed(text.upper() == "TRUE")
    if numbers.is_code(text) and kind != "padded":
        return Typed(text)
    if clock := _CLOCK.fullmatch(text):
        hours, minutes, seconds = map(int, clock.groups("0"))
        span = timedelta(hours=hours, minutes=minutes, seconds=seconds)
        return Typed(span, "" if kind == "time" else "[h]:mm:ss" if clock[3] else "[h]:mm")
    if dates.readings(text):
        date = _date(text, code, column)
        return (
            Typed(date, "" if kind == "date" else date_code(date))
            if date.year > 1900
            else Typed(text)
        )
    if numbers.is_number(text):
        return _number(text, kind)
    return Typed(text)


def date_code(date: datetime) -> str:
    if date.second:
        return "yyyy-mm-dd hh:mm:ss"
    return "yyyy-mm-dd hh:mm" if date.hour or date.minute else "yyyy-mm-dd"


def number_code(number: Number, text: str) -> str:
    """A format that shows the number much as it was written."""
    decimals = "." + "0" * number.places if number.places else ""
    if number.unit == "%":
        return f"0{decimals}%"
    if not number.unit:
        return f"0{decimals}" if decimals and text.endswith("0") else ""
    if text.lstrip("-+( ").startswith(number.unit):
        return f'"{number.unit}"#,##0{decimals}'
    return f'#,##0{decimals} "{number.unit}"'


def _number(text: str, kind: Kind) -> Typed:
    # Sheets are shown with a decimal point, whatever their owner's language.
    number = numbers.read_number(text) or numbers.readings(text)["."]
    if kind in ("date", "time"):
        raise Refusal(
            f"That cell holds a {kind}, and {one_line(text)} is not one.",
            "Write it as 2026-03-31." if kind == "date" else "Write it as 7:30.",
        )
    if kind == "percent" and number.unit != "%" and abs(number.value) >= 1:
        raise Refusal(
            f"That cell shows a percentage, so {text} would be {number.value * 100:g}%.",
            f"Write it with its sign, as {text}%.",
        )
    is_unshown = (number.unit == "%" and kind != "percent") or (number.unit and kind == "general")
    return Typed(number.value, number_code(number, text) if is_unshown else "")


def _date(text: str, code: str, column: Callable[[], list[str]]) -> datetime:
    if date := dates.read_date(text):
        return date
    orders: set[Order] = dates.date_orders(column())
    if first := re.match("[dm]", _LITERAL.sub("", code).lower()):
        orders = {"day first" if first[0] == "d" else "month first"}
    if len(orders) == 1 and (date := dates.read_date(text, orders.pop())):
        return date
    either = " or ".join(f"{each:%Y-%m-%d}" for each in dates.readings(text).values())
    raise Refusal(f"{one_line(text)} could be either of two dates.", f"Write it as {either}.")
