"""One sheet's XML. A row is parsed only when it is asked for, as there may be a million."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping

from sfiles.documents.writing.addresses import Area, Position, area_of, position_of
from sfiles.documents.writing.splicing import Element, Splice, element, parse, spliced

_CELLS = re.compile(rb"<(?:\w+:)?sheetData(?:\s*/>|[^>]*>.*</(?:\w+:)?sheetData>)", re.DOTALL)
_ROW = re.compile(rb"<(?:\w+:)?row\b([^>]*?)(?:/>|>.*?</(?:\w+:)?row>)", re.DOTALL)
_ROW_NUMBER = re.compile(rb"""\sr=["'](\d+)""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s/>]")


class Worksheet:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self._spans: dict[int, tuple[int, int]] = {}
        self._rows: dict[int, Element] = {}
        number = 0
        for row in _ROW.finditer(source, *next(_CELLS.finditer(source)).span()):
            stated = _ROW_NUMBER.search(row[1])
            number = int(stated[1]) if stated else number + 1
            self._spans[number] = row.span()
        spans = list(self._spans.values()) or [(0, 0)]
        # All but the rows. What stands before them keeps its offsets.
        self.frame = parse(source[: spans[0][0]] + source[spans[-1][1] :])

    def row(self, number: int) -> Element | None:
        if number in self._spans and number not in self._rows:
            self._rows[number] = parse(self.source, *self._spans[number])
        return self._rows.get(number)

    def cells(self, number: int) -> dict[Position, Element]:
        cells, position, row = {}, Position(number, 0), self.row(number)
        for cell in row.children if row else ():
            if cell.name == "c":
                position = position_of(cell.get("r")) or Position(number, position.column + 1)
                cells[position] = cell
        return cells

    def cell(self, position: Position) -> Element | None:
        return self.cells(position.row).get(position)

    def formulas(self) -> Iterator[tuple[Position, Element]]:
        for number, span in self._spans.items():
            if _FORMULA.search(self.source, *span):
                for position, cell in self.cells(number).items():
                    if formula := cell.find("f"):
                        yield position, formula

    def rows_unlike(self, other: "Worksheet") -> list[int]:
        return [n for n in self._spans if self._row_bytes(n) != other._row_bytes(n)]

    def style_at(self, position: Position) -> int:
        """An empty cell takes its row's style, or else its column's."""
        if cell := self.cell(position):
            return int(cell.get("s", "0"))
        if (row := self.row(position.row)) and row.get("customFormat") in ("1", "true"):
            return int(row.get("s", "0"))
        for columns in self.frame.descendants("col"):
            if int(columns.get("min")) <= position.column <= int(columns.get("max")):
                return int(columns.get("style", "0"))
        return 0

    def with_cells(self, cells: Mapping[Position, str]) -> bytes:
        """The sheet with this XML in these cells' places."""
        by_row: dict[int, dict[Position, str]] = defaultdict(dict)
        for position in sorted(cells):
            by_row[position.row][position] = cells[position]
        splices, numbers, first_rows = self._widened(cells), list(self._spans), ""
        for number, written in by_row.items():
            if row := self.row(number):
                splices += self._into_row(row, self.cells(number), written)
                continue
            xml = element(f"{self.frame.prefix}row", "".join(written.values()), {"r": str(number)})
            if not numbers:
                first_rows += xml
                continue
            above = bisect(numbers, number)
            at = self._spans[numbers[above - 1]][1] if above else self._spans[numbers[0]][0]
            splices.append(Splice(at, at, xml))
        if first_rows:
            splices.append(next(self.frame.descendants("sheetData")).extended(first_rows))
        return spliced(self.source, splices)

    def _row_bytes(self, number: int) -> bytes:
        start, end = self._spans.get(number, (0, 0))
        return self.source[start:end]

    def _into_row(
        self, row: Element, present: dict[Position, Element], written: dict[Position, str]
    ) -> Iterator[Splice]:
        last = ""
        for position, xml in written.items():
            if position in present:
                yield present[position].replaced(xml)
            elif following := next((c for at, c in present.items() if at > position), None):
                yield following.preceded(xml)
            else:
                last += xml
        if last:
            yield row.extended(last)
        if written.keys() - present.keys():
            yield row.with_attributes(spans=None)  # only a hint, and now a wrong one

    def _widened(self, cells: Mapping[Position, str]) -> list[Splice]:
        """Some readers stop at the size that the sheet states."""
        dimension = self.frame.find("dimension")
        if not dimension or not (stated := area_of(dimension.get("ref"))):
            return []
        needed = Area.around([*stated, *cells])
        return [dimension.with_attributes(ref=str(needed))] if needed != stated else []
