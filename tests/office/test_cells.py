"""Cells in workbooks and CSV files, and new workbooks."""

import io
from datetime import UTC, date, datetime

import pytest
from python_calamine import CalamineWorkbook

from sfiles.base.refusal import Refusal
from sfiles.documents.writing.addresses import Position, copied
from sfiles.documents.writing.cells import with_cells
from sfiles.documents.writing.entries import entries_in
from sfiles.documents.writing.new_workbook import from_csv
from tests.office.making import SHEET, budget, changed_parts, with_xml, xlsx, xml_of

NOW = datetime(2026, 3, 1, tzinfo=UTC)


def changed(data, cells, name="a.xlsx"):
    return with_cells(name, data, entries_in(cells), NOW)


def values_in(data):
    return CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0).to_python()


def test_a_cell_changes_its_totals_follow_and_nothing_else_is_touched():
    def more(book, sheet):
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Costs!$B$2:$B$3"})
        sheet.insert_chart("E1", chart)
        book.add_worksheet("Year").write_formula("A1", "=Costs!B4*12", None, 13200)
        book.add_worksheet("Clock").write_formula("A1", "=NOW()+RAND()", None, 1)

    before = budget(more)
    result = changed(before, "B2: 950")
    assert result.written == (("Costs!B2", "Rent", "March", "£900.00", "£950.00"),)
    assert result.moved == (
        ("Costs!B4", "Total", "March", "£1,100.00", "£1,150.00"),
        ("Year!A1", "", "", "13200", "13800"),
    )
    assert changed_parts(before, result.data) == {SHEET, "xl/worksheets/sheet2.xml"}
    assert not result.warnings and result.data == changed(before, "B2: 950").data


@pytest.mark.parametrize(
    "cells",
    [
        "C3: 1",
        "costs!c3 = 1",
        "'Costs'!$C$3: 1",
        "Food April: 1",
        "April's food: £1",
        '{"C3": 1}',
        "my April food cost: 1",
    ],
)
def test_ways_to_name_a_cell(cells):
    assert changed(budget(), cells).written[0][::4] == ("Costs!C3", "£1.00")


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ("Rent: 1", r"fits 2 cells: Costs!B2 \(Rent March\), Costs!C2 \(Rent April\)"),
        ("Gas: 1", "Rows: Rent, Food, Total. Columns: Item, March, April"),
        ("April: 1", r"fits 3 cells: Costs!C2"),
        ("Rent in May: 1", "No cell is called"),
        ("Other!A1: 1", "The sheets are: Costs"),
        ("B2:B3: 1", "range"),
        ("B2: 1\nB2: 2", "two values"),
        ("B2: 900", "already hold"),
        ("B2: =SUM(B3", "not a formula"),
        ("B2: =1,5*2", "not a formula"),
        ("B2: 03/04/2026", "2026-04-03 or 2026-03-04"),
        ("+: a | b | c | d", "4 cells"),
        ("F1: x", "merged cell E1:F1"),
        ("E2: 8", "800%"),
    ],
)
def test_refusals(cells, said):
    def more(book, sheet):
        sheet.merge_range("E1:F1", "", book.add_format())
        sheet.write_blank("E2", None, book.add_format({"num_format": "0%"}))

    with pytest.raises(Refusal, match=said):
        changed(budget(more), cells)


@pytest.mark.parametrize(
    ("code", "text", "value"),
    [
        ("General", "00501", "00501"),
        ("00000", "00501", 501),
        ("@", "12", "12"),
        ("General", "'=1+1", "=1+1"),
        ("General", "a<b & _x0041_", "a<b & _x0041_"),
        ("General", "1,200", 1200),
        ("General", "7.5%", 0.075),
        ("General", "2026-04-03", date(2026, 4, 3)),
        ("dd/mm/yyyy", "03/04/2026", date(2026, 4, 3)),
        ("General", "true", True),
    ],
)
def test_a_value_gets_the_type_that_its_cell_calls_for(code, text, value):
    data = xlsx(lambda book, sheet: sheet.write("A1", 7, book.add_format({"num_format": code})))
    assert values_in(changed(data, f"A1: {text}").data) == [[value]]


def test_formulas_are_warned_of_and_a_shared_one_lives_on():
    data = with_xml(budget(), SHEET, "<f>SUM(B2", '<f t="shared" ref="B4:C4" si="0">SUM(B2')
    data = with_xml(data, SHEET, "<f>SUM(C2:C3)</f>", '<f t="shared" si="0"/>')
    result = changed(data, 'B4: 5\nD4: =maxifs(C2:C4,C2:C4,">0")\nC2: 1')
    assert result.warnings[0] == "It overwrites the formula in Costs!B4: =SUM(B2:B3)"
    assert result.warnings[1].startswith("It writes a formula in Costs!D4")
    assert values_in(result.data)[3] == ["Total", 5, 251, 251]
    assert "<f>SUM(C2:C3)</f>" in xml_of(result.data, SHEET)
    assert "_xlfn.MAXIFS" in xml_of(result.data, SHEET)


def test_a_point_that_may_part_thousands_is_warned_of():
    assert "decimal point" in changed(budget(), "B2: 1.300").warnings[0]


def test_a_name_and_an_amount_make_a_row_with_the_amount_in_its_column():
    data, _ = from_csv("Item,Due,Cost\nCar insurance,2026-03-01,80")
    assert values_in(changed(data, "+: Gas: 40\ninsurance: 90").data)[1:] == [
        ["Car insurance", date(2026, 3, 1), 90],
        ["Gas", "", 40],
    ]


def test_a_copied_formula_moves_only_its_relative_references():
    formula = "LOG10(A1)+$A1+A$1+SUM(A:A,1:1)+'Q1 A1'!A1&\"A1\"&T[A1]"
    expected = "LOG10(B3)+$A3+B$1+SUM(B:B,3:3)+'Q1 A1'!B3&\"A1\"&T[A1]"
    assert copied(formula, Position(1, 1), Position(3, 2)) == expected


def test_what_cannot_be_calculated_is_left_to_excel():
    result = changed(budget(lambda _, sheet: sheet.write("D2", "=MINE(B2)", None, 7)), "B2: 1")
    assert "it uses MINE" in result.warnings[0]
    assert 'fullCalcOnLoad="1"' in xml_of(result.data, "xl/workbook.xml")
    assert [row[1:] for row in values_in(result.data)[1::2]] == [[1, 900, 7], [201, 1150, ""]]


def test_a_workbook_with_macros_keeps_them_and_is_recalculated():
    macros = io.BytesIO(b"macros")
    data = budget(lambda book, _: book.add_vba_project(macros, is_stream=True))
    result = changed(data, "B2: 1", "a.xlsm")
    assert changed_parts(data, result.data) == {SHEET} and result.moved[0][-1] == "£201.00"


def test_new_rows_look_like_the_last_and_lengthen_a_table():
    def fill(book, sheet):
        sheet.add_table("A1:B2", {"name": "T", "columns": [{"header": "Item"}, {"header": "Cost"}]})
        sheet.write_row("A2", ["Tea", 3], book.add_format({"num_format": "0.00"}))
        book.add_worksheet("Sum").write_formula("A1", "=SUM(T[Cost])", None, 3)

    result = changed(xlsx(fill), "+: Jam | 4\n+: Egg, 1,200")
    assert [row[-1] for row in (*result.written, *result.moved)] == [
        *("Jam", "4.00", "Egg", "1200.00", "1207")
    ]
    assert xml_of(result.data, "xl/tables/table1.xml").count('ref="A1:B4"') == 2
    assert "leave out the new row" in changed(budget(), "+: Gas | 1 | 2").warnings[0]


@pytest.mark.parametrize(
    ("before", "cells", "after"),
    [
        ('a;b\r\n"x";1,5\r\ny;2\n', "A2: é;\nB3: 3", 'a;b\r\n"é;";1,5\r\ny;3\n'),
        (
            '"a","b"\r\n"x",1',
            '+: say "hi" | 2\n+: z | 3',
            '"a","b"\r\n"x",1\r\n"say ""hi""",2\r\n"z",3',
        ),
        ('a, b\n"two\nlines", 1\nx, 2\n', "x: 5", 'a, b\n"two\nlines", 1\nx, 5\n'),
        ("sep=;\na;b\nx;1\n\n", "B2: 2\n+: y;3", "sep=;\na;b\nx;2\ny;3\n"),
        ("", "+: a | b", "a,b\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_csv_keeps_its_form(before, cells, after, encoding):
    assert changed(before.encode(encoding), cells, "a.csv").data == after.encode(encoding)


def test_a_csv_warns_of_formulas_and_refuses_what_its_encoding_lacks():
    data = "name,café\nthé à la crème,1\n".encode("cp1252")
    assert "run it as a formula" in changed(data, "B2: =1+1", "a.csv").warnings[0]
    assert not changed(data, "B2: -5", "a.csv").warnings
    with pytest.raises(Refusal, match="cannot hold 日本"):
        changed(data, "B2: 日本", "a.csv")


def test_a_huge_sheet_is_refused_before_it_is_read():
    with pytest.raises(Refusal, match="up to 5 MB"):
        changed(b"a,b\n" * 1_300_000, "B2: 1", "a.csv")
    with pytest.raises(Refusal, match="up to 15 MB"):
        changed(with_xml(budget(), SHEET, "<sheetData>", " " * 15_000_000 + "<broken"), "B2: 1")


def test_a_damaged_workbook_is_called_so():
    with pytest.raises(Refusal, match="damaged"):
        changed(budget()[:900], "B2: 1")


def test_a_new_workbook_has_types_and_no_formulas():
    data, warnings = from_csv(
        "zip;cost;day;note\n00501;1.234,50;31.03.2026;=1+1\n10001;2,5;;03/04/26"
    )
    assert values_in(data)[1:] == [
        ["00501", 1234.5, date(2026, 3, 31), "=1+1"],
        ["10001", 2.5, "", "03/04/26"],
    ]
    assert "<f>" not in xml_of(data, SHEET) and "03/04/26" in warnings[0]
