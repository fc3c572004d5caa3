"""A table in SQLite's memory, on which a query can read, and do nothing else."""

import sqlite3
import time
from decimal import Decimal
from itertools import islice
from statistics import median
from typing import Any, NamedTuple

from sfiles.documents.columns import Column
from sfiles.documents.numbers import read_number

MOST_ROWS = 1000
# Of the processor's time, so that a busy computer does not stop a sound query.
_SECONDS, _SECONDS_A_ROW = 3.0, 20e-6
_LONGEST_VALUE = 10**7
_ALLOWED = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}


class Result(NamedTuple):
    rows: list[tuple[Any, ...]]
    headings: list[str]
    has_more: bool


class QueryFailed(Exception):
    pass


class Database:
    def __init__(self, columns: list[Column]) -> None:
        self._connection = connection = sqlite3.connect(":memory:")
        self._seconds = _SECONDS + _SECONDS_A_ROW * len(columns[0].values)
        self._not_numbers: list[str] = []
        self._add_functions()
        connection.execute("PRAGMA temp_store = MEMORY")
        connection.execute(f"CREATE TABLE data ({', '.join(map(_declaration, columns))})")
        connection.executemany(
            f"INSERT INTO data VALUES ({', '.join('?' * len(columns))})",
            zip(*(column.values for column in columns), strict=True),
        )
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
        connection.set_authorizer(_authorise)

    def run(self, sql: str) -> Result:
        deadline = time.process_time() + self._seconds
        self._connection.set_progress_handler(lambda: time.process_time() > deadline, 50_000)
        self._not_numbers.clear()
        try:
            cursor = self._connection.execute(sql)
            rows = list(islice(cursor, MOST_ROWS + 1))
        except (sqlite3.Error, ValueError) as error:
            if self._not_numbers:
                raise QueryFailed(f'it adds up text, such as "{self._not_numbers[0]}"') from None
            is_endless = str(error) == "interrupted"
            raise QueryFailed("it ran too long and was stopped" if is_endless else error) from None
        return Result(
            rows[:MOST_ROWS], [each[0] for each in cursor.description], len(rows) > MOST_ROWS
        )

    def _add_functions(self) -> None:
        not_numbers = self._not_numbers

        def exact(value: float | str) -> Decimal:
            if not isinstance(value, str):
                return Decimal(repr(value))
            if number := read_number(value):
                return Decimal(repr(number.value))
            not_numbers.append(value[:40])
            raise ValueError(value)

        class Sum:
            """SQLite's own takes any text for zero, and gathers binary rounding errors."""

            def __init__(self) -> None:
                self.total, self.count = Decimal(), 0

            def step(self, value: float | str | None) -> None:
                if value is not None:
                    self.total, self.count = self.total + exact(value), self.count + 1

            def inverse(self, value: float | str | None) -> None:
                if value is not None:
                    self.total, self.count = self.total - exact(value), self.count - 1

            def value(self) -> float | None:
                return float(self.total) if self.count else None

            def finalize(self) -> float | None:
                return self.value()

        class Average(Sum):
            def value(self) -> float | None:
                return float(self.total / self.count) if self.count else None

        class Median(list[Decimal]):
            def step(self, value: float | str | None) -> None:
                if value is not None:
                    self.append(exact(value))

            def finalize(self) -> float | None:
                return float(median(self)) if self else None

        windowed: dict[str, Any] = {"sum": Sum, "total": Sum, "avg": Average}
        for name, aggregate in windowed.items():
            self._connection.create_window_function(name, 1, aggregate)
        self._connection.create_aggregate("median", 1, Median)  # type: ignore[arg-type]
        self._connection.create_collation("period", _compare_periods)


def quoted_name(name: str) -> str:
    """In backticks: SQLite takes an unknown name in double quotes for a text."""
    return "`" + name.replace("`", "``").replace("\0", "") + "`"


def _declaration(column: Column) -> str:
    kinds = {"number": "NUMERIC", "text": "TEXT COLLATE NOCASE", "date": "TEXT COLLATE period"}
    return f"{quoted_name(column.name)} {kinds[column.kind]}"


def _compare_periods(one: str, other: str) -> int:
    """A day equals any time on it, and a month any day in it, so that no range ends early."""
    shortest = min(len(one), len(other)) or None
    if one[:shortest] == other[:shortest]:
        return 0
    return -1 if one < other else 1


def _authorise(
    action: int, table: str | None, _: str | None, database: str | None, *__: Any
) -> int:
    is_own_read = action == sqlite3.SQLITE_READ and (table == "data" or database is None)
    return sqlite3.SQLITE_OK if is_own_read or action in _ALLOWED else sqlite3.SQLITE_DENY
