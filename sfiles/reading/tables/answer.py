"""Runs a query and words the result so that a small model cannot take it for another."""

from typing import Any

from sqlglot import exp

from sfiles.access.gate import Checked
from sfiles.base.display import one_line, shortened
from sfiles.base.refusal import Refusal
from sfiles.documents.columns import Column
from sfiles.reading.tables.database import Database, QueryFailed, Result, quoted_name
from sfiles.reading.tables.loading import Loaded, load, notes_on
from sfiles.reading.tables.parsing import as_sqlite, tables_named, unwrapped
from sfiles.reading.tables.repair import NoSuchColumn, Repair
from sfiles.reading.wording import joined, notices_within, quoted

_FEW_VALUES, _MOST_VALUES = 12, 40
_MOST_BREAKDOWNS = 4
_LONGEST_CELL = 200
_NOT_ROW_BY_ROW = (exp.AggFunc, exp.Group, exp.Distinct, exp.Limit, exp.Join, exp.Window)


def answer(file: Checked, sql: str | None, sheet: str, room: int) -> str:
    if sql is None:
        return _Reply(next(load(file, sheet, [])), room).totals()
    sql = unwrapped(sql)
    tables = load(file, sheet, tables_named(sql))
    loaded = next(tables)
    if sql and not _has_columns(loaded, sql, file):
        loaded = next((other for other in tables if _has_columns(other, sql, file)), loaded)
    reply = _Reply(loaded, room)
    if not sql:
        return reply.overview("")
    try:
        return reply.result(Repair(sql, loaded.table.columns, file.path.name))
    except QueryFailed as failure:
        reason = f"The query was not run: {shortened(str(failure), 200)}."
        # A small model seldom tries again, so the refusal holds what it was likely after.
        raise Refusal(reason, reply.overview(reason)) from None


def _has_columns(loaded: Loaded, sql: str, file: Checked) -> bool:
    """A workbook's first sheet may be only its cover."""
    try:
        Repair(sql, loaded.table.columns, file.path.name)
    except QueryFailed as failure:
        return not isinstance(failure, NoSuchColumn)
    return True


class _Reply:
    def __init__(self, loaded: Loaded, room: int) -> None:
        self._loaded, self._room = loaded, room
        self._columns = loaded.table.columns
        self._database = Database(self._columns)
        self._count = len(loaded.table.rows)
        self._title = f"{shortened(loaded.title, room // 5)} ({_rows(self._count)})"

    def overview(self, said: str) -> str:
        """What the table holds, in the room that is left after `said`."""
        room = self._room - len(said) - 1
        described = ", ".join(f'"{each.name}" ({_kind(each)})' for each in self._columns)
        head = f"{self._title} is the table data. Columns: {described}."
        head = joined(shortened(head, room // 2), self._notes(self._columns, room // 3))
        first = self._database.run("SELECT * FROM data LIMIT 3")
        sample = [] if said else ["First rows:", *(self._row(r, self._columns) for r in first.rows)]
        return _within(room, head, sample + self._totals())

    def totals(self) -> str:
        """Empty for a table with nothing to add up."""
        if not (amounts := [each for each in self._columns if each.kind == "number"]):
            return ""
        head = joined(f"Totals of {self._title}:", self._notes(self._columns, self._room // 3))
        return _within(self._room, head, [*self._totals(), *map(self._spread, amounts[:4])])

    def _spread(self, column: Column) -> str:
        kinds = (exp.Max, exp.Min, exp.Avg)
        query = exp.select(*(kind(this=exp.column(column.name)) for kind in kinds)).from_("data")
        [row] = self._database.run(as_sqlite(query)).rows
        labels = [f"{word} single {column.name}" for word in ("biggest", "smallest", "average")]
        return self._labelled(labels, [column] * 3, row, ", ")

    def result(self, repair: Repair) -> str:
        result = self._database.run(as_sqlite(repair.query))
        sources = [_source(repair, each) for each in repair.query.selects]
        labels = repair.labels
        if repair.query.is_star:
            labels = result.headings
            sources = [repair.column_of(exp.column(name)) for name in labels]
        missed = joined(
            *(self._not_found(column, text) for column, text in repair.unmatched),
            *(f"{quoted(name)} is taken as {meant}." for name, meant in repair.guesses.items()),
        )
        is_total = _is_ungrouped_total(repair.query)
        if not result.rows or (is_total and not self._has_matches(repair.query)):
            said = joined("No row matches the query.", shortened(missed, self._room // 3))
            return joined(said, self.overview(said))
        notes = joined(
            shortened(missed, self._room // 4), self._notes(repair.used, self._room // 3)
        )
        room = self._room - len(notes) - 1
        if len(result.rows) > 1:
            sums = shortened(self._sums_of_rows(repair.query, sources), room // 3)
            listing = self._listing(labels, sources, result, room - len(sums) - 1)
            return joined(listing, sums, notes)
        head = f"Result from {self._title}{_scope(repair.query) if is_total else ''}:\n"
        head += shortened(self._labelled(labels, sources, result.rows[0], "\n"), room - len(head))
        parts = self._breakdowns(repair.query, labels, sources) if is_total else []
        return _within(self._room, joined(head, notes), parts)

    def _listing(
        self, labels: list[str], sources: list[Column | None], result: Result, room: int
    ) -> str:
        count = ("more than " if result.has_more else "") + _rows(len(result.rows))
        head = shortened(f"Result from {self._title}, {count}:\n{' | '.join(labels)}", room // 2)
        lines = [self._row(row, sources) for row in result.rows]
        whole = joined(head, *lines)
        if len(whole) <= room and not result.has_more:
            return whole
        advice = "Only the first {:,} are shown. Do not add them up: use SUM, COUNT or WHERE."
        kept = _within(room - len(advice) - 2, head, lines)
        return joined(kept, advice.format(kept.count("\n") - head.count("\n")))

    def _sums_of_rows(self, query: exp.Query, sources: list[Column | None]) -> str:
        """A model that lists the rows means to add them up, and cannot."""
        is_plain = isinstance(query, exp.Select) and len(list(query.find_all(exp.Select))) == 1
        if not is_plain or query.find(*_NOT_ROW_BY_ROW):
            return ""
        if not (amounts := [each for each in sources if each and each.kind == "number"]):
            return ""
        labels, sums = _sums(amounts)
        # Its own results stay, as its WHERE may name them.
        [row] = self._database.run(as_sqlite(query.select(*sums))).rows
        row = row[len(row) - len(sums) :]
        return f"All matching rows: {self._labelled(labels, [*amounts, None], row, ', ')}"

    def _has_matches(self, query: exp.Query) -> bool:
        return bool(self._database.run(as_sqlite(query.select("1", append=False).limit(1))).rows)

    def _totals(self) -> list[str]:
        amounts = [each for each in self._columns if each.kind == "number"][:8]
        labels, sums = _sums(amounts)
        sources: list[Column | None] = [*amounts, None]
        query = exp.select(*sums).from_("data")
        [row] = self._database.run(as_sqlite(query)).rows
        whole = f"All rows: {self._labelled(labels, sources, row, ', ')}"
        return [whole, *self._breakdowns(query, labels, sources)]

    def _breakdowns(
        self, query: exp.Query, labels: list[str], sources: list[Column | None]
    ) -> list[str]:
        """A model often leaves out the WHERE, and then finds its answer among these."""
        assert isinstance(query, exp.Select)
        parts: list[str] = []
        for name, key in self._groupings():
            grouped = query.select(key).group_by(key).order_by(key, append=False).limit(100)
            rows = self._database.run(as_sqlite(grouped)).rows
            if len(rows) > 1:
                lines = (
                    f"- {self._cell(value, None)}: {self._labelled(labels, sources, row, ', ')}"
                    for *row, value in rows
                )
                parts.append(joined(f"For each {name}:", *lines))
            if len(parts) == _MOST_BREAKDOWNS:
                break
        return parts

    def _groupings(self) -> list[tuple[str, exp.Expr]]:
        """Columns with few values, the first dates' months or years, then columns with more."""
        few = [each for each in self._columns if self._has_few(each, _FEW_VALUES)]
        found: list[tuple[str, exp.Expr]] = [(each.name, exp.column(each.name)) for each in few]
        for column in [each for each in self._columns if each.kind == "date"][:1]:
            for period, length in (("month", 7), ("year", 4)):
                if len({str(day)[:length] for day in set(column.values) if day}) <= _FEW_VALUES:
                    key = f"SUBSTR({quoted_name(column.name)}, 1, {length})"
                    found.append((period, exp.maybe_parse(key, dialect="sqlite")))
                    break
        most = min(_MOST_VALUES, self._count // 2)
        more = [each for each in self._columns if self._has_few(each, most) and each not in few]
        return found + [(each.name, exp.column(each.name)) for each in more[:1]]

    def _has_few(self, column: Column, most: int) -> bool:
        values = set(column.values) - {None}
        if column.kind == "number":  # years, not amounts
            are_years = all(value in range(1900, 2100) for value in values)
            return are_years and len(values) <= min(most, self._count - 1)
        return column.kind == "text" and len({str(v).lower() for v in values}) <= most

    def _not_found(self, column: Column, text: str) -> str:
        values = [str(value) for value in dict.fromkeys(column.values) if value]
        values.sort(key=lambda value: text.casefold() not in value.casefold())
        shown = ", ".join(map(quoted, values[:20])) + (", …" if len(values) > 20 else "")
        return f"No row has {column.name} {quoted(text)}. Its values: {shown}."

    def _notes(self, used: list[Column], room: int) -> str:
        columns = {column.name: column for column in used}.values()
        notes = [note for column in columns for note in notes_on(column)] + self._loaded.notes
        return notices_within(notes, room)

    def _labelled(self, labels: list[str], sources: list[Column | None], row: Any, gap: str) -> str:
        cells = zip(labels, row, sources, strict=True)
        return gap.join(f"{label} = {self._cell(value, source)}" for label, value, source in cells)

    def _row(self, row: tuple[Any, ...], sources: list[Column] | list[Column | None]) -> str:
        return " | ".join(map(self._cell, row, sources))

    @staticmethod
    def _cell(value: object, source: Column | None) -> str:
        if value is None:
            return "(empty)"
        if not isinstance(value, int | float) or not abs(value) < 1e15:
            return shortened(one_line(str(value)), _LONGEST_CELL)
        places = source.places if source and "%" not in source.units else 0
        # Twelve digits hide binary noise, and the column's own places keep every cent.
        text = f"{value:.{places}f}"
        if abs(float(text) - value) > abs(value) * 1e-14:
            text = f"{value:.12g}" if abs(value) < 1e9 else f"{value:.3f}"
        if source and len(source.units) == 1 and (unit := min(source.units)):
            return f"{text} ({value * 100:.10g}%)" if unit == "%" else f"{text} {unit}"
        return text


def _sums(amounts: list[Column]) -> tuple[list[str], list[exp.Expr]]:
    """Labels and expressions for each column's total, then for the count of rows."""
    sums = [exp.Sum(this=exp.column(each.name)) for each in amounts]
    labels = [f"total {each.name}" for each in amounts]
    return [*labels, "rows"], [*sums, exp.Count(this=exp.Star())]


def _source(repair: Repair, selected: exp.Expr) -> Column | None:
    """The column whose unit and decimal places a result has, if it is plainly one."""
    node = selected.unalias()
    while isinstance(node, exp.Sum | exp.Avg | exp.Min | exp.Max | exp.Round):
        node = node.this
    return repair.column_of(node)


def _is_ungrouped_total(query: exp.Query) -> bool:
    if not isinstance(query, exp.Select) or any(map(query.args.get, ("group", "having", "joins"))):
        return False
    is_flat = len(list(query.find_all(exp.Select))) == 1 and not query.find(exp.Window)
    has_total = any(each.find(exp.AggFunc) for each in query.selects)
    return is_flat and has_total and bool(query.find(exp.Table)) and not query.is_star


def _scope(query: exp.Query) -> str:
    where = query.args.get("where")
    return f", where {shortened(where.this.sql('sqlite'), 80)}" if where else ", all rows together"


def _kind(column: Column) -> str:
    if column.kind == "date":
        days = [str(day)[:10] for day in set(column.values) if day]
        return f"date, {min(days)} to {max(days)}" if days else "date"
    return ", ".join([column.kind, *sorted(column.units - {""})])


def _rows(count: int) -> str:
    return f"{count:,} row" + ("" if count == 1 else "s")


def _within(room: int, head: str, parts: list[str]) -> str:
    """`head`, and as many whole parts as fit."""
    for part in parts:
        if len(head) + 1 + len(part) > room:
            break
        head += f"\n{part}"
    return head
