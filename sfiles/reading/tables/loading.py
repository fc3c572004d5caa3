"""From a file to its table, with notes on everything that a total could hide."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from sfiles.access.gate import Checked
from sfiles.base.encoding import NotText, decode
from sfiles.base.refusal import Refusal
from sfiles.documents.columns import Column, text_of
from sfiles.documents.formats import format_of, sheets_of
from sfiles.documents.sheets import Sheet
from sfiles.documents.table import Line, Table, table_in_sheet, table_in_text
from sfiles.reading.wording import quoted

LARGEST = 50 * 10**6


@dataclass
class Loaded:
    """`notes` hold for any query."""

    title: str
    table: Table
    notes: list[str]


def load(file: Checked, sheet: str, sql_tables: list[str]) -> Iterator[Loaded]:
    """The tables that may be meant: the sheet that is named, or else each visible one."""
    name, data = file.path.name, file.read_bytes(LARGEST)
    if not format_of(name, data[:1024]):
        try:
            table = table_in_text(decode(data).text)
        except NotText:
            raise Refusal(f"{name} is not a CSV file or a spreadsheet.", "Tell the user.") from None
        yield Loaded(name, table, _left_out(table))
        return
    sheets = [each for each in sheets_of(name, data) if each.rows]
    first, *others = _choices(sheets, sheet, sql_tables)
    yield _from_sheet(name, first, [] if sheet else sheets)
    for other in others:
        with suppress(Refusal):
            yield _from_sheet(name, other, sheets)


def _from_sheet(name: str, chosen: Sheet, sheets: list[Sheet]) -> Loaded:
    table = table_in_sheet(chosen)
    notes = _left_out(table)
    if hidden := sorted({row.number for row in chosen.rows if row.hidden} & set(table.rows)):
        notes.append(f"Hidden in the sheet, but counted here: {_rows(hidden)}.")
    if others := [each for each in sheets if each is not chosen]:
        notes.append(f"Other sheets, not counted (send sheet): {_listed(others)}.")
    return Loaded(f"{name}, sheet {_listed([chosen])}", table, notes)


def notes_on(column: Column) -> list[str]:
    notes = [column.doubt] if column.doubt else []
    if column.unread:
        examples = [f"{quoted(text, 24)} in row {row}" for row, text in column.unread.items()]
        more = f" and {len(examples) - 3:,} more" if len(examples) > 3 else ""
        notes.append(f"left out, not readable as a {column.kind}: {', '.join(examples[:3])}{more}.")
    if len(units := sorted(column.units - {""})) > 1:
        notes.append(f"it mixes {' and '.join(units)}, which are not converted.")
    elif units == ["%"]:
        mixed = " Some of its numbers have no % sign." if "" in column.units else ""
        notes.append(f"percentages are fractions, so 7.5% is 0.075.{mixed}")
    return [f"{column.name}: {note}" for note in notes]


def _choices(sheets: list[Sheet], wanted: str, sql_tables: list[str]) -> list[Sheet]:
    if not sheets:
        raise Refusal("It is empty.", "Tell the user.")
    named = {each.name.strip().casefold(): each for each in sheets}
    if not (wanted := wanted.strip(" \"'").casefold()):
        in_query = [named[name] for name in map(str.casefold, sql_tables) if name in named]
        return in_query[:1] or [each for each in sheets if not each.hidden] or sheets[:1]
    by_position = {str(number): each for number, each in enumerate(sheets, 1)}
    # A model makes up "Sheet1" where there is only one sheet to mean.
    only = sheets[0] if len(sheets) == 1 and wanted in ("sheet1", "sheet 1", "data") else None
    if found := named.get(wanted) or by_position.get(wanted) or only:
        return [found]
    raise Refusal(
        f"It has no sheet {quoted(wanted)} with cells.", f"Its sheets: {_listed(sheets)}."
    )


def _listed(sheets: list[Sheet]) -> str:
    return ", ".join(each.name + (" (hidden)" if each.hidden else "") for each in sheets[:30])


def _left_out(table: Table) -> list[str]:
    return [
        f"Not counted ({what}): {_rows([line.row for line in lines])}, {_start(lines[0])}."
        for what, lines in table.left_out.items()
    ]


def _start(line: Line) -> str:
    return quoted(" | ".join(map(text_of, line.filled)), 60)


def _rows(numbers: list[int]) -> str:
    if len(numbers) > 5:
        return f"{len(numbers):,} rows between {numbers[0]} and {numbers[-1]}"
    return ("rows " if len(numbers) > 1 else "row ") + ", ".join(map(str, numbers))
