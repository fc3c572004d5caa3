"""Writes cells in an Excel workbook, by replacing only their own XML."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial

from sfiles.base.refusal import Refusal
from sfiles.documents.writing.addresses import Area, Position, area_of, copied
from sfiles.documents.writing.cell_values import Formula, Typed, typed
from sfiles.documents.writing.entries import Write
from sfiles.documents.writing.formulas import recalculate, stored_formula
from sfiles.documents.writing.grid import Target
from sfiles.documents.writing.splicing import Element, element, escaped
from sfiles.documents.writing.workbook import Workbook

_ADDS_UP = re.compile(r"(?:SUM|SUBTOTAL)\((?:\d+,)?(?:\$?([A-Z]+)\$?\d+:\$?\1\$?\d+|\w*\[)")


class WrittenWorkbook:
    """`values` are what was written, and `old_formulas` what that took the place of."""

    def __init__(self, data: bytes, writes: Sequence[Write], now: datetime) -> None:
        before, self._book = Workbook(data), Workbook(data)
        self.values: dict[Target, Typed] = {}
        self.old_formulas: dict[Target, str] = {}
        self.warnings = self._book.package.warnings
        for grid in dict.fromkeys(write.target.grid for write in writes):
            self._write_sheet(grid.name, [write for write in writes if write.target.grid is grid])
        if self.old_formulas:
            self._book.drop_calculation_order()
        if doubt := recalculate(before, self._book, now):
            self.warnings.append(
                f"Formulas could not all be recalculated here ({doubt}), so totals may show old"
                " values until Excel opens the file. It is told to recalculate."
            )
        self.data = self._book.package.to_bytes()

    def _write_sheet(self, name: str, writes: list[Write]) -> None:
        sheet, cells = self._book.sheet(name), {}
        formulas = dict(sheet.formulas())
        grid = writes[0].target.grid
        last_row = [f.text for at, f in formulas.items() if at.row == grid.last_row]
        has_totals = any(map(_ADDS_UP.search, last_row))
        fixed = list(self._fixed_areas(name, formulas))
        for target, text, is_in_new_row in writes:
            position = target.position
            for area, free, what in fixed:
                if area.holds(position) and position != free and (text or not is_in_new_row):
                    raise Refusal(
                        f"{target} is {what}.", f"Use {free}." if free else "Tell the user."
                    )
            like = position
            if is_in_new_row and not sheet.cell(position) and grid.last_row not in grid.headers:
                like = Position(grid.last_row - 1 if has_totals else grid.last_row, position.column)
            style = sheet.style_at(like)
            code = self._book.format_code(style)
            try:
                value = typed(text, code, partial(grid.column, position.column))
            except Refusal as refusal:
                raise Refusal(f"{target}: {refusal.reason}", refusal.next_step) from None
            if value.code:
                style = self._book.style_with(style, value.code)
            self.values[target] = value
            cells[position] = self._cell(sheet.frame.prefix, position, value, style)
            if position in formulas:
                self.old_formulas[target] = _formula_at(position, formulas)
        cells |= dict(_unshared(formulas, set(cells)))
        self._book.package.parts[self._book.parts[name]] = sheet.with_cells(cells)
        if added := [write.target.position.row for write in writes if write.is_in_new_row]:
            self._extend_tables(name, grid.last_row, max(added))
            if has_totals:
                self.warnings.append(
                    f"The totals in row {grid.last_row} leave out the new row, which is under them."
                )
        self.warnings += _broken_rules(sheet.frame, writes)

    def _fixed_areas(
        self, name: str, formulas: dict[Position, Element]
    ) -> Iterator[tuple[Area, Position | None, str]]:
        """Where nothing can be written, but for one cell perhaps, and why."""
        for merged in self._book.sheet(name).frame.descendants("mergeCell"):
            if area := area_of(merged.get("ref")):
                yield area, area.first, f"covered by the merged cell {area}"
        for formula in formulas.values():
            area = area_of(formula.get("ref"))
            if area and area.first != area.last and formula.get("t") != "shared":
                yield area, None, f"part of one formula's result, which fills {area}"
        for table in self._book.tables(name).values():
            if (area := area_of(table.get("ref"))) and table.get("headerRowCount") != "0":
                headings = Area(area.first, Position(area.first.row, area.last.column))
                yield headings, None, "a heading of an Excel table, which formulas use by name"

    def _cell(self, prefix: str, position: Position, typed: Typed, style: int) -> str:
        value, kind = typed.value, None
        if isinstance(value, datetime):
            is_1904 = self._book.counts_from_1904
            value -= datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30)
        if isinstance(value, timedelta):
            value /= timedelta(days=1)
        if isinstance(value, Formula):
            content = element(f"{prefix}f", escaped(stored_formula(value)))
        elif isinstance(value, bool):
            kind, content = "b", element(f"{prefix}v", "1" if value else "0")
        elif isinstance(value, float):
            content = element(f"{prefix}v", repr(value).removesuffix(".0"))
        elif value:
            # In a sheet, _x0041_ spells A.
            literal = escaped(re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", value))
            text = element(f"{prefix}t", literal, {"xml:space": "preserve"})
            kind, content = "inlineStr", element(f"{prefix}is", text)
        else:
            content = ""
        attributes = {"r": str(position), "s": str(style) if style else None, "t": kind}
        return element(f"{prefix}c", content, attributes)

    def _extend_tables(self, name: str, last_row: int, new_last_row: int) -> None:
        """As Excel does when a row is typed just under a table."""
        for part, table in self._book.tables(name).items():
            area = area_of(table.get("ref"))
            if area and area.last.row == last_row and table.get("totalsRowCount", "0") == "0":
                longer = str(Area(area.first, Position(new_last_row, area.last.column)))
                holders = [table, *table.descendants("autoFilter")]
                self._book.package.change(part, [h.with_attributes(ref=longer) for h in holders])


def _formula_at(position: Position, formulas: dict[Position, Element]) -> str:
    """A formula that is shared by many cells is stored in the first alone."""
    own = formulas[position]
    if own.text or own.get("t") != "shared":
        return own.text
    firsts = (at for at, each in formulas.items() if each.text and each.get("si") == own.get("si"))
    return next((copied(formulas[first].text, first, position) for first in firsts), "")


def _unshared(
    formulas: dict[Position, Element], overwritten: set[Position]
) -> Iterator[tuple[Position, str]]:
    """Gives their own formula to the cells that shared one with an overwritten cell."""
    firsts = {
        formula.get("si"): position
        for position, formula in formulas.items()
        if position in overwritten and formula.get("t") == "shared" and formula.text
    }
    for position, formula in formulas.items():
        first, cell = firsts.get(formula.get("si")), formula.parent
        if first and cell and position not in overwritten:
            own = element(formula.tag, escaped(copied(formulas[first].text, first, position)))
            yield position, cell.xml.replace(formula.xml, own, 1)


def _broken_rules(frame: Element, writes: list[Write]) -> Iterator[str]:
    protection = frame.find("sheetProtection")
    if protection and protection.get("sheet") in ("1", "true"):
        yield f"The sheet {writes[0].target.grid.name} is protected in Excel."
    for rule in frame.descendants("dataValidation"):
        choices = rule.find("formula1")
        if rule.get("type") != "list" or not choices or not choices.text.startswith('"'):
            continue
        areas = [area for area in map(area_of, rule.get("sqref").split()) if area]
        allowed = [choice.strip() for choice in choices.text.strip('"').split(",")]
        for target, text, _ in writes:
            if text and text not in allowed and any(area.holds(target.position) for area in areas):
                yield f"{target} is meant to hold one of: {', '.join(allowed)}."
