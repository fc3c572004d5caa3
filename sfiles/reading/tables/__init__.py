"""`query_table`: SQL over one CSV file or sheet."""

from sfiles.access.gate import Checked


def query_file(file: Checked, sql: str, sheet: str, room: int) -> str:
    """Call it in a child process, which can be ended. Only that one loads the SQL parser."""
    from sfiles.reading.tables.answer import answer

    return answer(file, sql, sheet, room)
