"""Writes cells in a CSV file, by replacing only their own text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from sfiles.base.display import one_line
from sfiles.base.encoding import decode
from sfiles.base.refusal import Refusal
from sfiles.documents.delimited import Record, dialect_of, is_formula, records
from sfiles.documents.numbers import decimal_marks
from sfiles.documents.sheets import Cell, Row, Sheet
from sfiles.documents.writing.entries import Write

_LARGEST = 5 * 10**6


class CsvFile:
    def __init__(self, data: bytes) -> None:
        if len(data) > _LARGEST:
            reason = f"Cells can be set in a CSV file of up to {_LARGEST // 10**6} MB."
            raise Refusal(reason, "Call propose_edit with the row's text.")
        self._data, decoded = data, decode(data)
        self._text, self._encoding = decoded.text, decoded.encoding
        self._dialect = dialect_of(self._text)
        self._records = list(records(self._text, self._dialect))

    def sheet(self) -> Sheet:
        rows = (
            Row(each.number, {at: Cell(text, text) for at, text in enumerate(each.fields) if text})
            for each in self._records
        )
        return Sheet("", [row for row in rows if row.cells])

    def written(self, writes: Sequence[Write]) -> bytes:
        by_row: dict[int, dict[int, str]] = defaultdict(dict)
        for (_, position), text, _ in writes:
            by_row[position.row][position.column - 1] = text
        lines = [self._text[record.start : record.end] for record in self._records]
        end = self._records[-1].end if self._records else self._dialect.start
        ends = (found[0] for line in reversed(lines) if (found := re.search(r"\r?\n\Z|\r\Z", line)))
        line_end, last = (
            next(ends, "\n"),
            next((r for r in reversed(self._records) if any(r.fields)), None),
        )
        is_open = bool(lines) and not lines[-1].endswith(("\r", "\n"))
        for number, texts in sorted(by_row.items()):
            if number > len(lines) + 1:
                raise Refusal(f"The file ends at row {len(lines)}.", "Add a row with +: a | b | c.")
            if number > len(lines):
                if is_open:  # the file goes on ending without a line end
                    lines[-1] += line_end
                lines.append("" if is_open else line_end)
            lines[number - 1] = self._line(lines[number - 1], texts, last)
        return self._encoded(self._text[: self._dialect.start] + "".join(lines) + self._text[end:])

    def _line(self, line: str, texts: dict[int, str], last: Record | None) -> str:
        body = line.rstrip("\r\n")
        fields = self._fields(body)
        models = self._fields(self._text[last.start : last.end].rstrip("\r\n")) if last else []
        fields += [""] * (max(texts) + 1 - len(fields))
        for at, text in texts.items():
            like = fields[at] or "".join(models[at : at + 1])
            needs_quotes = re.search(f'[\r\n"{re.escape(self._dialect.separator)}]', text)
            if needs_quotes or like.lstrip(" ").startswith('"'):
                text = '"' + text.replace('"', '""') + '"'
            fields[at] = like.removesuffix(like.lstrip(" ")) + text
        return self._dialect.separator.join(fields) + line[len(body) :]

    def _fields(self, line: str) -> list[str]:
        """As they are written, with their quotes and spaces."""
        separator = re.escape(self._dialect.separator)
        field = f'( *(?:"(?:[^"]|"")*+")?[^{separator}]*){separator}'
        return re.findall(field, line + self._dialect.separator)

    def _encoded(self, text: str) -> bytes:
        encoding = self._encoding
        try:
            if encoding.mark + encoding.encode(self._text) == self._data:
                return encoding.mark + encoding.encode(text)
            fault = f"This file cannot be changed safely as {encoding.name}."
        except UnicodeEncodeError as error:
            letters = one_line(error.object[error.start : error.end][:10])
            fault = f"The file's encoding ({encoding.name}) cannot hold {letters}."
        raise Refusal(fault, "Ask the user to save it as UTF-8.")


def csv_warnings(writes: Sequence[Write]) -> Iterator[str]:
    for target, text, _ in writes:
        if is_formula(text):
            yield f"{target} starts with {text[0]}, so a spreadsheet would run it as a formula."
        elif marks := decimal_marks([text]):
            usual = decimal_marks(target.grid.column(target.position.column)[:200])
            if len(usual) == 1 and usual != marks:
                yield f'The other numbers in the column of {target} have a decimal "{usual.pop()}".'
