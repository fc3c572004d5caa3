"""Checks a new formula, and works out the ones that a change moves, with formualizer."""

import math
import re
from collections.abc import Iterator
from datetime import datetime
from importlib.util import find_spec
from typing import NamedTuple

from xlsxwriter.worksheet import FUTURE_FUNCTIONS

from sfiles.base.display import one_line
from sfiles.base.refusal import Refusal
from sfiles.documents.writing.addresses import Position
from sfiles.documents.writing.package import CONTENT_TYPES, Package, zipped
from sfiles.documents.writing.splicing import Element, element, escaped
from sfiles.documents.writing.workbook import Workbook
from sfiles.documents.writing.worksheet import Worksheet

_NO_ENGINE = "sfiles cannot calculate on Windows on ARM"
_MAIN_TYPE = re.compile(rb"application/vnd[\w.-]+\.(?:macroEnabled|template)\.main\+xml")
_PLAIN_TYPE = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_DIMENSION = re.compile(rb"<(?:\w+:)?dimension [^>]*/>")
_TRUE_ERRORS = ("#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#N/A", "#NULL!")
_CALL = re.compile(r""""[^"]*"|'[^']*'|(?<![\w.])([A-Za-z][\w.]*)(?=\()""")


class _Calculated(NamedTuple):
    parts: dict[str, bytes]
    unknown: list[str]


def stored_formula(formula: str) -> str:
    """As a file spells it. Excel calls a file damaged if it cannot parse one."""
    if not find_spec("formualizer"):
        raise Refusal(f"{_NO_ENGINE}, so it cannot check a formula.", "Send a value.")
    import formualizer

    try:
        formualizer.parse(f"={formula}")
        # A comma that parts no arguments is a decimal comma, or a slip.
        is_valid = not any(
            token.value == "," and token.token_type == formualizer.TokenType.OpInfix
            for token in formualizer.tokenize(f"={formula}").tokens()
        )
    except (formualizer.ParserError, formualizer.TokenizerError):
        is_valid = False
    if not is_valid:
        raise Refusal(
            f"={one_line(formula[:80])} is not a formula that Excel can read.",
            "Write it as =SUM(B2,B3), or start with ' if it is text.",
        )

    def spelled(call: re.Match[str]) -> str:
        if not call[1]:
            return call[0]
        name = call[1].upper()
        return {None: "", 2: "_xlfn._xlws."}.get(FUTURE_FUNCTIONS.get(name), "_xlfn.") + name

    return _CALL.sub(spelled, formula)


def recalculate(before: Workbook, after: Workbook, now: datetime) -> str:
    """Stores in `after` each value that the change moves. Says why not, if some may be missed.

    Both are calculated and compared, so that a formula which the change does not reach keeps the
    value that Excel gave it.
    """
    if not any(any(after.sheet(name).formulas()) for name in after.parts):
        return ""
    try:
        old, new = _calculated(before.package, now), _calculated(after.package, now)
    except Refusal as refusal:
        after.calculate_on_opening()
        return refusal.reason
    doubt = f"it uses {', '.join(new.unknown[:3])}" if new.unknown else ""
    disagrees = False
    for name, part in after.parts.items():
        sheet, cells = after.sheet(name), {}
        for position, was, cell in _moved(Worksheet(old.parts[part]), Worksheet(new.parts[part])):
            kind, value = _value(cell)
            own = sheet.cell(position)
            if own and _value(own) == (kind, value):
                continue
            if not own or _extent(own) != _extent(cell):
                doubt = f"the result at {name}!{position} changes its size"
            elif kind == "e" and value not in _TRUE_ERRORS:
                doubt = doubt or f"{name}!{position} gives {value}"
            else:
                disagrees |= bool(own.find("v")) and not _is_close(_value(own), _value(was))
                cells[position] = _with_value(own, kind, value)
        after.package.parts[part] = sheet.with_cells(cells)
    if doubt or disagrees:
        after.calculate_on_opening()
    return doubt


def _calculated(package: Package, now: datetime) -> _Calculated:
    if not find_spec("formualizer"):
        raise Refusal(_NO_ENGINE)
    import formualizer

    # The copy that it is given hides what it would refuse: macros, and a wrongly stated size.
    parts = {name: _DIMENSION.sub(b"", xml, 1) for name, xml in package.parts.items()}
    parts[CONTENT_TYPES] = _MAIN_TYPE.sub(_PLAIN_TYPE, parts[CONTENT_TYPES])
    try:
        result = formualizer.recalculate_xlsx_bytes(
            zipped(parts), rng_seed=0, deterministic_timestamp_utc=now
        )
    except (OSError, formualizer.FormualizerHostError) as error:
        raise Refusal(one_line(str(error).rpartition(": ")[2][:100])) from None
    unknown = [function["name"] for function in result["summary"]["unknown_functions"]]
    return _Calculated(Package(result["bytes"]).parts, unknown)


def _moved(old: Worksheet, new: Worksheet) -> Iterator[tuple[Position, Element | None, Element]]:
    for number in new.rows_unlike(old):
        before = old.cells(number)
        for position, cell in new.cells(number).items():
            if not (was := before.get(position)) or was.xml != cell.xml:
                yield position, was, cell


def _value(cell: Element | None) -> tuple[str, str]:
    value = cell.find("v") if cell else None
    return cell.get("t", "n") if cell else "n", value.text if value else ""


def _is_close(one: tuple[str, str], other: tuple[str, str]) -> bool:
    if one[0] == other[0] == "n" and one[1] and other[1]:
        return math.isclose(float(one[1]), float(other[1]))
    return one == other


def _extent(cell: Element) -> str:
    return formula.get("ref") if (formula := cell.find("f")) else ""


def _with_value(cell: Element, kind: str, value: str) -> str:
    formula = cell.find("f")
    content = (formula.xml if formula else "") + element(f"{cell.prefix}v", escaped(value))
    return element(cell.tag, content, {**cell.attributes, "t": None if kind == "n" else kind})
