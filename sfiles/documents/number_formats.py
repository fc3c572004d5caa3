"""A number as a spreadsheet shows it under a format code such as `"£"#,##0.00`.

Dates are the exception: they are always year-month-day, which cannot be misread.
"""

import datetime
import math
import operator
import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from sfiles.documents.sheets import Cell, moment_cell

# The formats that a file names by number alone.
BUILT_IN = {
    **{1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00"},
    **dict.fromkeys((5, 6), "$#,##0;($#,##0)"),
    **dict.fromkeys((7, 8), "$#,##0.00;($#,##0.00)"),
    **{12: "# ?/?", 13: "# ??/??", 46: "[h]:mm:ss", 48: "##0.0E+0"},
    **dict.fromkeys((*range(14, 18), 22, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    **dict.fromkeys((18, 20, 32, 34), "h:mm"),
    **dict.fromkeys((19, 21, 33, 35, 45, 47), "h:mm:ss"),
    **dict.fromkeys((37, 38, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((39, 40, 43, 44), "#,##0.00;(#,##0.00)"),
}
_TOKEN = re.compile(r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|e[+-]|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d*\.?\d+)\]")
_TESTS = {
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt},
    **{">=": operator.ge, "=": operator.eq, "<>": operator.ne},
}
SIGN = re.compile(r"[-−–(▲△]|[CD][Rr]")
_DIGITS = ("0", "#", "?")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
_DAY = 86400


@dataclass(frozen=True)
class _Section:
    """One of a code's parts between semicolons. `signs` is what is not quoted text."""

    condition: tuple[str, float] | None
    signs: str
    before: str
    pattern: tuple[str, ...]
    after: str
    scale: Decimal


def number_cell(value: float, code: str, from_1904: bool = False) -> Cell:
    if code in ("", "General", "@") or not math.isfinite(value):
        return Cell(value, _general(value))
    sections = _sections(code)
    try:
        if re.search(r"[ymdhs]", sections[0].signs) and not re.match(
            r"[^s]*[0#]", sections[0].signs
        ):
            return _time_cell(value, sections[0].signs, from_1904)
    except OverflowError:
        return number_cell(value, "")
    section = _chosen(sections, value)
    number = Decimal(_general(abs(value))) * section.scale
    shown = (section.before + _digits(number, section.pattern) + section.after).strip()
    # A negative number that is told by its colour alone, or not at all, still gets its sign.
    is_signed = section is not sections[0] and SIGN.search(shown)
    if value < 0 and not is_signed and section.pattern:
        shown = "-" + shown
    return Cell(value, shown or _general(value))


def _general(value: float) -> str:
    """At a spreadsheet's own precision, where 0.1 + 0.2 is 0.3. A card's number stays whole."""
    if 10**15 <= abs(value) < 2**53:
        return f"{value:.0f}"
    text = f"{value:.15g}"
    return f"{Decimal(text):f}" if 1e-10 < abs(value) < 1e-4 else text


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[_Section]:
    groups: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            groups.append([])
        else:
            groups[-1].append(token)
    return [_section(tokens) for tokens in groups[:3] if "@" not in tokens] or [_section([])]


def _section(tokens: list[str]) -> _Section:
    conditions = [(found[1], float(found[2])) for found in map(_CONDITION.match, tokens) if found]
    signs = "".join(t for t in tokens if len(t) == 1 or re.fullmatch(r"(?i)\[(h+|m+|s+)\]", t))
    places = [at for at, t in enumerate(tokens) if t in (*_DIGITS, ".") or t.lower() == "general"]
    if not any(tokens[at] != "." for at in places):
        places = []
    start, end = (places[0], places[-1] + 1) if places else (0, 0)
    while "/" in tokens[start : end + 1] and tokens[end : end + 1] and tokens[end] in "/123456789":
        end += 1
    # Commas after the digits count in thousands.
    thousands = len(re.findall(r"[0#?](,*)(?![0#?,])|$", signs)[-2:][0])
    return _Section(
        conditions[0] if conditions else None,
        signs.lower(),
        "".join(map(_literal, tokens[:start])),
        tuple(tokens[start:end]),
        "".join(_literal(token) for token in tokens[end:] if token != ","),
        Decimal(100) ** signs.count("%") / 1000**thousands,
    )


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":  # a colour, a condition or padding
        return ""
    return token.strip('"') if token[0] == '"' else token[-1]


def _chosen(sections: list[_Section], value: float) -> _Section:
    usual = [(">" if len(sections) > 2 else ">=", 0.0), ("<", 0.0)]
    for section, default in zip(sections[:-1], usual, strict=False):
        test, bound = section.condition or default
        if _TESTS[test](value, bound):
            return section
    return sections[-1]


def _digits(number: Decimal, pattern: tuple[str, ...]) -> str:
    plain = "".join(token for token in pattern if token[0] not in '"\\').lower()
    if not pattern:
        return ""
    if "general" in plain:
        return _general(float(number))
    if "/" in plain and "?" in plain:
        return _fraction(number, plain, has_whole=len(plain.partition("/")[0].strip()) > 1)
    decimals = re.sub(r"[^0#?]", "", plain.partition("e")[0].partition(".")[2])
    if "e+" in plain or "e-" in plain:
        return f"{float(number):.{len(decimals)}E}"
    rounded = number.quantize(Decimal(1).scaleb(-len(decimals)), context=_EXACT)
    whole, _, fraction = f"{rounded:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    slots = pattern[: pattern.index(".")] if "." in pattern else pattern
    return _whole(whole, slots) + (f".{fraction}" if fraction else "")


def _whole(digits: str, slots: tuple[str, ...]) -> str:
    """Filled from the right, with any text between the slots, as in a phone number."""
    if "," in slots:
        return f"{int(digits):,}"
    left, text = list(digits.lstrip("0") if "0" in slots or "?" in slots else digits), ""
    for slot in reversed(slots):
        if slot not in _DIGITS:
            text = _literal(slot) + text
        elif left or slot == "0":
            text = (left.pop() if left else "0") + text
    return "".join(left) + text


def _fraction(number: Decimal, pattern: str, has_whole: bool) -> str:
    below = pattern.partition("/")[2]
    if below.isdigit() and int(below):
        over, under = round(number * int(below)), int(below)
    else:
        over, under = Fraction(number).limit_denominator(10 ** len(below) - 1).as_integer_ratio()
    whole, rest = divmod(over, under)
    if not rest:
        return str(whole)
    return f"{whole} {rest}/{under}" if whole and has_whole else f"{over}/{under}"


def _time_cell(days: float, signs: str, from_1904: bool) -> Cell:
    places = min(signs.count("0"), 3)
    span = datetime.timedelta(seconds=round(days * _DAY, places))
    if re.search(r"[yd]", signs) or not re.search(r"[hs\[]", signs):
        # Excel believes in 29 February 1900.
        start = datetime.datetime(1899, 12, 31 if days < 60 else 30)
        return moment_cell((datetime.datetime(1904, 1, 1) if from_1904 else start) + span)
    if "[" not in signs and days >= 1:
        span = span - datetime.timedelta(days=span.days)
    minutes, seconds = divmod(abs(int(span.total_seconds())), 60)
    shown = (
        f"{'-' if days < 0 else ''}{minutes // 60:0{2 if 'hh' in signs else 1}}:{minutes % 60:02}"
    )
    if "s" in signs:
        shown += f":{seconds:02}" + f"{abs(span).microseconds / 10**6:.{places}f}"[1:]
    is_duration = "[" in signs or days < 0
    return Cell(span if is_duration else (datetime.datetime.min + span).time(), shown)
