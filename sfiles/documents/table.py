"""Finds the table in a CSV or a sheet: its header, its rows, and the rows that are not data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count, pairwise, takewhile
from operator import add
from typing import NamedTuple

from sfiles.base.refusal import Refusal
from sfiles.documents.columns import (
    Column,
    Entry,
    Style,
    holds_date,
    holds_number,
    is_telling,
    kind_of,
    read_column,
    text_of,
)
from sfiles.documents.delimited import dialect_of, records
from sfiles.documents.numbers import Number, is_code, read_number
from sfiles.documents.sheets import Cell, Sheet, column_name

MOST_COLUMNS = 1000
MOST_CELLS = 10_000_000
_TOP_ROWS = 50
_YEAR = re.compile(r"(?:19|20)\d\d")
_TOTAL_WORD = (
    r"(?:grand |sub-? ?|sous-)?total[es]?|totaal|sum|(?:zwischen|gesamt|end)?summe|(?:ins)?gesamt"
    r"(?:betrag|ergebnis)?|suma|summa|somme|razem|celkem|toplam|итого|всего|σύνολο|[合小总總][計计]"
    r"|average|durchschnitt"
)
_SAYS_TOTAL = re.compile(rf"\b(?:{_TOTAL_WORD})\b")
_IS_TOTAL = re.compile(rf"(?i)\W*(?:{_TOTAL_WORD})(?: \(.*\)| \d{{4}})?\W*")
_UNIT = re.compile(r"[(\[]\D{1,12}[)\]]|[-%$£€¥]|[A-Z]{3}|[kcm]?[gml]|pcs")
_RANGE = re.compile(r"([A-Z]+)(\d+):[A-Z]+(\d+)")


class Line(NamedTuple):
    """A row that is not empty, under the number that a spreadsheet shows."""

    row: int
    cells: list[Entry]

    @property
    def filled(self) -> list[Entry]:
        return [cell for cell in self.cells if cell]


@dataclass
class Table:
    """`left_out` holds the rows that are not data, under what they are."""

    columns: list[Column]
    rows: list[int]
    left_out: dict[str, list[Line]] = field(default_factory=dict)


def table_in_text(text: str) -> Table:
    dialect = dialect_of(text)
    lines = [
        Line(record.number, list(map(_tidy, record.fields)))
        for record in records(text, dialect)
        if "".join(record.fields).strip()
    ]
    return _table(lines, dialect.separator)


def table_in_sheet(sheet: Sheet) -> Table:
    used = sorted({at for row in sheet.rows for at in row.cells})
    _require_modest(len(sheet.rows), len(used))
    lines = {
        row.number: Line(row.number, [_entry(row.cells.get(at)) for at in used])
        for row in sheet.rows
    }
    # A label that is merged down over several rows belongs to each of them.
    places = {column_name(at): place for place, at in enumerate(used)}
    for found in filter(None, map(_RANGE.fullmatch, sheet.merged)):
        place, top, bottom = places.get(found[1]), int(found[2]), int(found[3])
        if place is None or top not in lines or holds_number(lines[top].cells[place]):
            continue
        for row in takewhile(lines.__contains__, range(top + 1, bottom + 1)):
            lines[row].cells[place] = lines[top].cells[place]
    return _table([line for line in lines.values() if line.filled], "")


def header_index(rows: Sequence[Sequence[Entry]]) -> int | None:
    """Which row holds the headings, below any title. None if the table has none."""
    top = [[cell for cell in row if cell] for row in rows[:_TOP_ROWS]]
    top = [[] if _is_remark(cells) else cells for cells in top]
    widest = max(map(len, top), default=0)
    wide = [at for at, cells in enumerate(top) if 2 * len(cells) > widest]
    headings: list[int] = []
    for passed, at in enumerate(wide):
        if all(map(_may_be_heading, top[at])):
            headings.append(at)
        elif headings:  # The first row of figures. Of those above it, the fullest is the header.
            return max(headings[:3], key=lambda each: len(top[each]))
        elif passed >= 5 or len(top[at]) == widest > 2:
            break
    if headings:
        return headings[0]
    # Headings may be dates or numbers, but then they differ in kind from what is below them.
    kinds = [[(holds_number(cell), holds_date(cell)) for cell in rows[at]] for at in wide[:2]]
    if len(kinds) == 2 and any(above[1] and below[0] for above, below in zip(*kinds, strict=False)):
        return wide[0]
    return None


def _is_remark(cells: list[Entry]) -> bool:
    """Such as `# exported on Monday`, or `Account:` and its number."""
    if not cells or not isinstance(first := cells[0], str):
        return False
    is_label = len(cells) == 2 and first.endswith(":") and not text_of(cells[1]).endswith(":")
    return is_label or first.startswith("# ")


def _may_be_heading(cell: Entry) -> bool:
    return bool(_YEAR.fullmatch(text_of(cell))) or not _is_figure(cell)


def _is_figure(cell: Entry) -> bool:
    return holds_number(cell) or holds_date(cell)


def _entry(cell: Cell | None) -> Entry:
    if cell is None:
        return ""
    if isinstance(cell.value, datetime):
        return cell.value
    if isinstance(cell.value, timedelta):
        return Number(cell.value / timedelta(hours=1), "hours")
    if isinstance(cell.value, float) and not is_code(cell.shown):
        shown = read_number(cell.shown, ".") or Number(cell.value)
        return shown._replace(value=cell.value)
    return _tidy(cell.shown)


def _tidy(text: str) -> str:
    """Spaces that nobody can see must not part `New York` from `New York`."""
    return " ".join(text.replace("\0", "").split())


def _require_modest(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise Refusal(
            f"It has {rows:,} rows of {columns:,} columns. A table may have {MOST_COLUMNS:,}"
            f" columns and {MOST_CELLS:,} cells.",
            "Ask the user for a part of it.",
        )


def _table(lines: list[Line], separator: str) -> Table:
    if not lines:
        raise Refusal("It is empty.", "Tell the user.")
    width = max(len(line.cells) for line in lines)
    _require_modest(len(lines), width)
    at = header_index([line.cells for line in lines[:_TOP_ROWS]])
    above, body = ([], lines) if at is None else (lines[:at], lines[at + 1 :])
    header = Line(0, [""] * width) if at is None else lines[at]
    left_out = {"above the header": above}
    body = _without_other_rows(header, body, left_out)
    _require_aligned(header, body)
    cells = [[_cell(line, place) for line in body] for place in range(len(header.cells))]
    rows, style = [line.row for line in body], Style(cells, separator)
    columns = [
        read_column(name, own, rows, style)
        for name, heading, own in zip(_names(header, above), header.cells, cells, strict=True)
        if heading or any(own)
    ]
    left_out["totals"] = _total_rows(body, columns)
    if totals := {line.row for line in left_out["totals"]}:
        for column in columns:
            pairs = zip(rows, column.values, strict=True)
            column.values = [value for row, value in pairs if row not in totals]
            column.unread = {row: text for row, text in column.unread.items() if row not in totals}
    kept = [row for row in rows if row not in totals]
    return Table(columns, kept, {what: found for what, found in left_out.items() if found})


def _cell(line: Line, place: int) -> Entry:
    return line.cells[place] if place < len(line.cells) else ""


def _require_aligned(header: Line, body: list[Line]) -> None:
    """An unquoted `1,234.50` or `Smith, Ann` moves every cell after it one column on."""
    for line in body:
        if any(line.cells[len(header.cells) :]):
            raise Refusal(
                f"Row {line.row} has {len(line.cells)} cells under {len(header.cells)} headings:"
                " a value may hold the separator and lack quotes, so totals would be wrong.",
                "Ask the user to mend that row.",
            )


def _names(header: Line, above: list[Line]) -> list[str]:
    """An empty heading takes the one right above it, or else its column's letter."""
    is_stacked = above and above[-1].row == header.row - 1 and len(above[-1].filled) > 1
    names: dict[str, str] = {}
    for place, cell in enumerate(header.cells):
        heading = cell or (_cell(above[-1], place) if is_stacked else "")
        name = text_of(heading) or f"column_{column_name(place)}"
        if name.casefold() in names:
            others = (f"{name}_{number}" for number in count(2))
            name = next(other for other in others if other.casefold() not in names)
        names[name.casefold()] = name
    return list(names.values())


def _without_other_rows(
    header: Line, body: list[Line], left_out: dict[str, list[Line]]
) -> list[Line]:
    left_out["the header again"] = [line for line in body if line.cells == header.cells]
    body = [line for line in body if line.cells != header.cells]
    figures = [
        place
        for place in range(len(header.cells))
        if kind_of([_cell(line, place) for line in body[:_TOP_ROWS]]) != "text"
    ]

    def has_words_for_figures(line: Line) -> bool:
        found = [place for place in figures if is_telling(_cell(line, place))]
        return bool(found) and not any(map(_is_figure, line.filled))

    def has_headings(line: Line) -> bool:
        return len(line.filled) > 1 and has_words_for_figures(line)

    is_units = body and all(_UNIT.fullmatch(text_of(cell)) for cell in body[0].filled)
    if is_units and (has_words_for_figures(body[0]) or set(body[0].filled) == {"-"}):
        body, left_out["units"] = body[1:], body[:1]
    gaps = [at for at, (one, two) in enumerate(pairwise(body), 1) if two.row > one.row + 1]
    for gap in gaps:
        # Under a gap, and perhaps a title, stands another header with rows of its own.
        first = gap + 1 if len(body[gap].filled) == 1 else gap
        if first + 1 < len(body) and has_headings(body[first]):
            body, left_out["another table"] = body[:gap], body[gap:]
            break
    # Lone words at the foot are notes if a gap sets them apart, or they stand where figures do.
    foot = len(body)
    while len(header.filled) > 1 and foot > 1 and _is_lone_text(body[foot - 1]):
        foot -= 1
    for at in range(foot, len(body)):
        is_apart = at in gaps or _is_remark(body[at].filled) or _is_labelled_total(body[at - 1])
        if is_apart or has_words_for_figures(body[at]):
            body, left_out["notes"] = body[:at], body[at:]
            break
    return body


def _is_lone_text(line: Line) -> bool:
    return len(line.filled) == 1 and not _is_figure(line.filled[0])


def _is_labelled_total(line: Line) -> bool:
    words = [text_of(cell) for cell in line.filled if not holds_number(cell)]
    return len(words) == 1 and bool(_IS_TOTAL.fullmatch(words[0]))


def _total_rows(body: list[Line], columns: list[Column]) -> list[Line]:
    """A shop may be called Total, so the word alone does not decide.

    The row must add up the rows above it, or else hold nothing but that word and numbers.
    """
    amounts = [column.values for column in columns if column.kind == "number"]
    labels = [column.values for column in columns if column.kind != "number"]
    texts = {text for column in columns for text in column.unread.values()}.union(*labels)
    words = {text for text in texts if isinstance(text, str) and _SAYS_TOTAL.search(text.lower())}
    labelled = {at for at, line in enumerate(body) if not words.isdisjoint(line.cells)}
    is_foot_bare = len(body) > 2 and labels and all(map(holds_number, body[-1].filled))

    def sums(start: int, end: int) -> list[float]:
        return [sum(v for v in each[start:end] if isinstance(v, float)) for each in amounts]

    totals, start = [], 0
    whole = section = sums(0, 0)
    for at in sorted(labelled | {len(body) - 1} if is_foot_bare else labelled):
        between, own = sums(start, at), sums(at, at + 1)
        whole, section = list(map(add, whole, between)), list(map(add, section, between))
        is_plain = _is_labelled_total(body[at]) and (len(labels) > 1 or at >= len(body) - 3)
        start = at
        if is_plain or _adds_up(own, section) or _adds_up(own, whole):
            totals.append(body[at])
            section, start = sums(0, 0), at + 1
    return totals


def _adds_up(row: list[float], sums: list[float]) -> bool:
    """In its last amount, or in most: a quantity alone may agree by chance."""
    agree = [abs(value - total) < 0.011 for value, total in zip(row, sums, strict=True) if value]
    return bool(agree) and (agree[-1] or 2 * sum(agree) > len(agree))
