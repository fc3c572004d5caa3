"""Turns a model's SQL into what it meant, where that is clear, and refuses what would mislead."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches

from rapidfuzz.distance import OSA
from sqlglot import exp

from sfiles.documents.columns import Column, text_of
from sfiles.documents.dates import month_named, read_date
from sfiles.documents.numbers import read_number
from sfiles.reading.tables.database import QueryFailed
from sfiles.reading.tables.parsing import parsed
from sfiles.reading.wording import quoted

_DATE_PARTS = {"year": "%Y", "month": "%m", "day": "%d"}
_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.In, exp.Between)
_PASSING_ON = (exp.Paren, exp.Coalesce, exp.Trim, exp.Max, exp.Min)
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Mod, exp.Neg, exp.Abs, exp.Round)


class NoSuchColumn(QueryFailed):
    pass


class Repair:
    """`query` is the mended query, `used` the columns it names, `labels` its results' names,
    `unmatched` the values that it seeks and no row has, and `guesses` what must be owned up to."""

    def __init__(self, sql: str, columns: list[Column], file_name: str) -> None:
        self._columns = columns
        self.used: list[Column] = []
        self.unmatched: list[tuple[Column, str]] = []
        self.guesses: dict[str, str] = {}
        self.query = parsed(sql, [column.name for column in columns], file_name)
        self._name_the_table()
        self._name_the_columns()
        self._show_the_groups()
        self.labels = [each.alias or each.sql(comments=False) for each in self.query.selects]
        self._mend_functions()
        for comparison in list(self.query.find_all(*_COMPARISONS)):
            self._mend_comparison(comparison)
        for column in self.query.find_all(exp.Column):
            self._require_number_if_reckoned(column)

    def column_of(self, node: exp.Expr | None) -> Column | None:
        if not isinstance(node, exp.Column):
            return None
        return next((each for each in self._columns if each.name == node.name), None)

    def _name_the_table(self) -> None:
        made_here = {cte.alias.lower() for cte in self.query.find_all(exp.CTE)}
        tables = [t for t in self.query.find_all(exp.Table) if t.name.lower() not in made_here]
        names = {table.name.lower() for table in tables}
        if len(names) > 1 or any(not n or n.startswith(("sqlite_", "pragma_")) for n in names):
            raise QueryFailed("the only table is data")
        for table in tables:
            table.set("alias", table.args.get("alias") or exp.TableAlias(this=table.this))
            table.set("this", exp.to_identifier("data"))
            table.set("db", None)
            table.set("catalog", None)
        lacks_table = not self.query.find(exp.From) and self.query.find(exp.Column, exp.Star)
        if lacks_table and isinstance(self.query, exp.Select):
            self.query.from_("data", copy=False)

    def _name_the_columns(self) -> None:
        aliases = {alias.alias.lower() for alias in self.query.find_all(exp.Alias)}
        for table in self.query.find_all(exp.TableAlias):
            aliases |= {name.name.lower() for name in table.columns}
        for literal in list(self.query.find_all(exp.Literal)):
            if _stands_for_a_column(literal) and self._meant_by(literal.name):
                literal.replace(exp.column(literal.name))
        for node in list(self.query.find_all(exp.Column)):
            if node.is_star:
                continue
            meant, is_alias = self._meant_by(node.name), node.name.lower() in aliases
            if meant and not (is_alias and _refers_to_results(node)):
                node.set("this", exp.to_identifier(meant.name))
                self.used.append(meant)
            elif is_alias or node.name.lower() == "rowid":
                continue
            elif self._is_sought_text(node):
                node.replace(exp.Literal.string(node.name))
            else:
                node.replace(self._guessed(node))
        if any(select.is_star for select in self.query.find_all(exp.Select)):
            self.used = self._columns

    def _show_the_groups(self) -> None:
        """Totals for each category mean nothing without the category beside them."""
        query = self.query
        if isinstance(query, exp.Select) and (group := query.args.get("group")):
            are_totals = all(each.find(exp.AggFunc) for each in query.selects)
            keys = [key.copy() for key in group.expressions if isinstance(key, exp.Column)]
            query.select(*keys if are_totals else [], copy=False)

    def _meant_by(self, name: str) -> Column | None:
        """`unit_price` is `Unit Price`, and `amount` is `Amount (EUR)`, if no other column is."""
        for simplified in (str, str.casefold, _letters, _without_unit):
            fitting = [each for each in self._columns if simplified(each.name) == simplified(name)]
            if len(fitting) == 1 and simplified(name):
                is_other_unit = simplified is _without_unit and _letters(name) != simplified(name)
                return None if is_other_unit else fitting[0]
        return None

    def _guessed(self, node: exp.Column) -> exp.Expr:
        """A slip of one letter, or the year or month of the only column of dates."""
        name = node.name
        slips = [each for each in self._columns if _is_slip(_letters(name), each.name)]
        dates = [each for each in self._columns if each.kind == "date"]
        if len(dates) == 1 and (part := name.lower()) in ("year", "month"):
            self.used += dates
            self.guesses[name] = f"the {part} of {quoted(dates[0].name)}"
            date = exp.column(dates[0].name)
            if node.parent and any("-" in each.name for each in _literals_in(node.parent)):
                return date  # which equals '2024-03' on any day in March
            return exp.Year(this=date) if part == "year" else exp.Month(this=date)
        if len(slips) == 1:
            self.used += slips
            self.guesses[name] = quoted(slips[0].name)
            return exp.column(slips[0].name)
        near = get_close_matches(name, [each.name for each in self._columns], 1)
        hint = "".join(f" (did you mean {quoted(each)}?)" for each in near)
        raise NoSuchColumn(f"there is no column {quoted(name)}{hint}")

    def _is_sought_text(self, node: exp.Column) -> bool:
        """As in `WHERE kind = "Food"`."""
        parent = node.parent
        if not isinstance(parent, (*_COMPARISONS, exp.Like, exp.ILike)) or node.arg_key == "this":
            return False
        compared = self._meant_by(parent.this.name) if isinstance(parent.this, exp.Column) else None
        is_number = compared and compared.kind == "number" and not read_number(node.name)
        return bool(node.this.quoted) and not is_number

    def _mend_functions(self) -> None:
        for node in reversed(list(self.query.walk())):
            if isinstance(node, exp.Div):
                node.set("typed", False)  # 7 / 2 is 3.5
            elif isinstance(node, exp.Year | exp.Month | exp.Day):
                node.replace(_date_part(node.key, node.this))
            elif isinstance(node, exp.Extract) and node.name.lower() in _DATE_PARTS:
                node.replace(_date_part(node.name.lower(), node.expression))
            elif isinstance(node, exp.Median):
                node.replace(exp.Anonymous(this="median", expressions=[node.this]))
            elif isinstance(node, exp.Replace) and self._holds_numbers(node.this):
                # Meant to clean up `1.234,50`, it would now take the point out of 1234.5.
                node.replace(node.this)

    def _holds_numbers(self, node: exp.Expr) -> bool:
        column = self.column_of(node)
        return column is not None and column.kind == "number"

    def _mend_comparison(self, comparison: exp.Expr) -> None:
        subject = comparison.this
        column = self.column_of(subject)
        for literal in _literals_in(comparison):
            if column:
                self._mend_value(column, literal, isinstance(comparison, exp.EQ | exp.NEQ | exp.In))
            elif (
                isinstance(subject, exp.TimeToStr)
                and subject.text("format") in _DATE_PARTS.values()
            ):
                number = month_named(literal.name) or literal.name
                literal.replace(exp.Literal.string(f"{number:0>2}"))
            elif subject.find(exp.TimeToStr) and (month := month_named(literal.name)):
                literal.replace(exp.Literal.number(month))

    def _mend_value(self, column: Column, literal: exp.Literal, is_sought: bool) -> None:
        text = literal.name
        if column.kind == "date":
            if date := read_date(text):
                literal.replace(exp.Literal.string(text_of(date)))
            elif not re.fullmatch(r"(?:\d{4}(?:-\d\d){0,2})?", text):
                raise QueryFailed(f"{quoted(text)} is not a clear date: write it as 2024-12-31")
        elif column.kind == "number" and literal.is_string and text:
            if not (number := read_number(text, ".")):
                raise QueryFailed(f"{column.name} holds numbers, and {quoted(text)} is none")
            literal.replace(exp.Literal.number(number.value))
        elif column.kind == "text" and is_sought and text:
            values = {str(value) for value in set(column.values) if value}
            same = {value.lower(): value for value in values if _plain(value) == _plain(text)}
            if not same:
                self.unmatched.append((column, text))
            elif text not in values:
                literal.replace(exp.Literal.string(same.get(text.lower(), min(same.values()))))
        elif column.kind == "text" and not literal.is_string:
            raise QueryFailed(f"{column.name} holds text, which is not more or less than a number")

    def _require_number_if_reckoned(self, node: exp.Column) -> None:
        """SQLite would take a word for 0, and a date for its year."""
        column, parent = self.column_of(node), node.parent
        while isinstance(parent, _PASSING_ON):
            parent = parent.parent
        is_cast = isinstance(parent, exp.Cast) and parent.to.is_type(*exp.DataType.NUMERIC_TYPES)
        if (
            not column
            or column.kind == "number"
            or not (is_cast or isinstance(parent, _ARITHMETIC))
        ):
            return
        if column.kind == "date":
            raise QueryFailed(f"{column.name} holds dates: count days with julianday()")
        for value in column.values:
            if isinstance(value, str) and not value.isdecimal():
                raise QueryFailed(f"{column.name} holds text, such as {quoted(value)}, not numbers")


def _is_slip(letters: str, heading: str) -> bool:
    """In a short name, or in a digit, one letter makes another word: `rate` is not `date`."""
    return any(
        min(len(letters), len(real)) > 4
        and OSA.distance(letters, real) == 1
        and re.findall(r"\d", letters) == re.findall(r"\d", real)
        for real in (_letters(heading), _without_unit(heading))
    )


def _stands_for_a_column(literal: exp.Literal) -> bool:
    """As in `SUM('Cost')` and `SUM(2024)`, where a fixed value would make no sense."""
    parent = literal.parent
    if isinstance(parent, exp.Sum | exp.Avg | exp.Min | exp.Max):
        return literal.is_string or len(literal.name) == 4
    is_tested = isinstance(parent, _COMPARISONS) and literal.arg_key == "this"
    is_listed = isinstance(parent, exp.Select | exp.Group | exp.Ordered)
    return literal.is_string and (is_tested or is_listed)


def _refers_to_results(node: exp.Column) -> bool:
    """`SUM(cost) AS cost ... ORDER BY cost` means the column first, and then the sum."""
    nearest = node.find_ancestor(exp.Order, exp.Having, exp.AggFunc)
    return isinstance(nearest, exp.Order | exp.Having)


def _literals_in(comparison: exp.Expr) -> Iterator[exp.Literal]:
    for node in list(comparison.iter_expressions()):
        if isinstance(node, exp.Literal) and node.arg_key != "this":
            yield node


def _date_part(part: str, date: exp.Expr) -> exp.Expr:
    text = exp.TimeToStr(this=date, format=exp.Literal.string(_DATE_PARTS[part]))
    return exp.cast(text, "INTEGER")


def _plain(text: str) -> str:
    """Without case, accents or stray spaces."""
    letters = unicodedata.normalize("NFKD", " ".join(text.casefold().split()))
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", _plain(name))


def _without_unit(name: str) -> str:
    return _letters(re.sub(r"[(\[].*[)\]]", "", name))
