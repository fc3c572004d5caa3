"""`query_table`: SQL over one CSV file or sheet."""

from sfiles.access.gate import Checked


def query_file(file: Checked, sql: str | None, sheet: str, room: int) -> str:
    """Call it in a child process, which can be ended. Only that one loads the SQL parser.

    With None for `sql`, it gives the table's totals and nothing else.
    """
    from sfiles.reading.tables.answer import answer

    return answer(file, sql, sheet, room)
