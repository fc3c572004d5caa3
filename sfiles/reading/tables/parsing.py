"""SQL as a model sends it, fenced and with names unquoted, to a tree and back."""

import logging
import re

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError

from sfiles.reading.tables.database import QueryFailed, quoted_name
from sfiles.reading.wording import quoted

LONGEST = 20_000
_FENCED = re.compile(r"```(?:sql\w*)?(.*?)(?:```|$)", re.DOTALL | re.IGNORECASE)
_QUOTED = r"""'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--.*"""
_CURLY = re.compile(rf"{_QUOTED}|[‘’]([^‘’]*)[‘’]|[“”]([^“”]*)[“”]")
_TOP = re.compile(r"(?is)select\s+top\s+(\d+)\s(.*)")
_AFTER_FROM = re.compile(r"(?i)\b(?:from|join)\s+(?:[\"'`\[]([^\"'`\]]+)|([^\s,;()]+))")
_FILE_AFTER_FROM = r"(?<=from )[^\s'\"`\[(]*[-./\\][^\s,;)]*"
_BEFORE_A_VALUE = r"(?:\b(?:select|where|and|or|by|distinct)\s|[,(])\s*"
_KEYWORDS = {"from", "to", "in", "on", "by", "check", "values", "table", "limit", "default", "with"}

logging.getLogger("sqlglot").disabled = True


def unwrapped(sql: str) -> str:
    if fenced := _FENCED.search(sql):
        sql = fenced[1]
    sql = sql.strip().rstrip("; \n")
    if len(sql) > 1 and sql[0] == sql[-1] and sql[0] in "`\"'":
        sql = sql[1:-1]
    if top := _TOP.fullmatch(sql):
        sql = f"SELECT {top[2]} LIMIT {top[1]}"
    return _CURLY.sub(
        lambda found: f'"{found[1] or found[2]}"' if found.lastindex else found[0], sql
    )


def tables_named(sql: str) -> list[str]:
    names = (in_quotes or bare for in_quotes, bare in _AFTER_FROM.findall(sql))
    return [name for name in names if name.lower() != "data"]


def as_sqlite(query: exp.Expr) -> str:
    return query.sql("sqlite", identify=True, comments=False)


def parsed(sql: str, columns: list[str], file_name: str) -> exp.Query:
    if len(sql) > LONGEST:
        raise QueryFailed(f"it is longer than {LONGEST:,} characters")
    sql = _with_names_quoted(sql, columns, file_name)
    try:
        statements = [each for each in sqlglot.parse(sql, read="sqlite") if each]
    except ParseError as error:
        near = error.errors[0]["highlight"] if error.errors else sql
        raise QueryFailed(f"it is not valid SQL near {quoted(near)}") from None
    except (SqlglotError, RecursionError):
        raise QueryFailed("it is not valid SQL") from None
    if len(statements) != 1 or not isinstance(statements[0], exp.Query):
        raise QueryFailed("only one SELECT can be run, and nothing was changed")
    return statements[0]


def _with_names_quoted(sql: str, columns: list[str], file_name: str) -> str:
    """Those that no parser could take: `Unit Price`, `Amount (EUR)`, `From`, `my costs.csv`."""
    files = [rf"(?<=from ){re.escape(name)}" for name in (file_name, file_name.rpartition(".")[0])]
    awkward = [name for name in columns if not name.isidentifier() and re.search(r"[^\W\d]", name)]
    longest_first = map(re.escape, sorted(awkward, key=len, reverse=True))
    names = "|".join([*files, _FILE_AFTER_FROM, *longest_first])
    patterns = [rf"(?<!\w)()({names})(?!\w)"]
    if keywords := "|".join(_KEYWORDS.intersection(map(str.lower, columns))):
        patterns.append(rf"({_BEFORE_A_VALUE})({keywords})\b")

    def in_quotes(found: re.Match[str]) -> str:
        return found[1] + quoted_name(found[2]) if found[2] else found[0]

    for pattern in patterns:
        sql = re.sub(f"{_QUOTED}|{pattern}", in_quotes, sql, flags=re.IGNORECASE)
    return sql
