import datetime

import pytest
import xlsxwriter

from sfiles.access.gate import Gate
from sfiles.access.rules import Rule
from sfiles.base.refusal import Refusal
from sfiles.documents.dates import read_date
from sfiles.documents.numbers import read_number
from sfiles.reading.tables import database, query_file
from tests.rig import write

HEADER = "Date,Category,Shop,Unit Price,Qty\n"
ROWS = (
    "2024-01-15,Food,Café Köhler,12.50,2\n"
    '2024-01-31,Rent,Total,"1,200.00",1\n'
    "2024-02-03,food,Aldi,7.25,3\n"
    "2024-03-20,Travel,Rail,(20.00),1\n"
)
COSTS = HEADER + ROWS
TOTAL = 'SELECT SUM("Unit Price") AS t, COUNT(*) AS n FROM data'


@pytest.fixture
def ask(data, shop):
    gate = Gate(data)
    gate.rules.put(Rule(shop))

    def ask(content, sql="", name="my costs.csv", sheet="", room=8000):
        file = shop / name if content is None else write(shop / name, content)
        try:
            return query_file(gate.check(file), sql, sheet, room)
        except Refusal as refusal:
            return f"Refused: {refusal}"

    return ask


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("1.234,50 €", 1234.5), ("$1,234.50", 1234.5), ("1\u202f234,5", 1234.5), ("1'000", 1000)],
        *[("(12.00)", -12), ("−£5", -5), ("5-", -5), ("12.50 DR", -12.5), ("12,-", 12)],
        *[("7,5 %", 0.075), ("1,23,456.00", 123456), ("１２", 12), ("1E3", 1000), ("0.123", 0.123)],
        *[("1.234", None), ("1.2.3", None), ("12 34", None), ("(5", None), ("nan", None)],
    ],
)
def test_numbers(text, value):
    assert getattr(read_number(text), "value", None) == value


@pytest.mark.parametrize(
    "text",
    ["2024-03-14", "14.3.24", "3/14/2024", "14/03/2024", "14. März 2024", "Thu, March 14th, 2024"],
)
def test_dates(text):
    assert read_date(text) == datetime.datetime(2024, 3, 14)
    assert read_date(f"{text} 12:30 AM") == datetime.datetime(2024, 3, 14, 0, 30)


@pytest.mark.parametrize(
    "content",
    [
        COSTS,
        COSTS.replace("\n", "\r\n").encode("utf-16"),
        COSTS.replace("\n", ",,\r").encode("cp1252"),
        "sep=,\n" + COSTS,
        "Costs, 2024\n\nAccount:,12345\n" + COSTS.replace("\n", "\n,,,,\n"),
        HEADER + ",,,(EUR),pcs\n" + ROWS,
        HEADER + ",,,,-\n" + ROWS,
        COSTS + "Total,,,1199.75,7\n",
        COSTS + "\n,,Summe,999,\nAverage,,,3,\nPrinted on Monday\n",
        COSTS + ",,,1199.75,7\n",
        COSTS.replace("2024-02-03", ",January total,,1212.50,3\n" + HEADER + "2024-02-03"),
        COSTS + "\nBudget\nWhat,Why,Who,Limit\nFood,x,y,300\n",
        "Umsätze, März\nDate;Shop;Unit Price\n1.3.24;A, B;1.200\n2.3.24;C;-0,25 €\n;D;1\n;E;-1",
        "Unit Price\n1200,50\n-0,75\n1\n-1\n",
    ],
    ids=range(14),
)
def test_a_file_totals_the_same_however_it_was_saved(ask, content):
    reply = ask(content, TOTAL)
    assert "t = 1199.75\nn = 4" in reply and "assumed" not in reply


@pytest.mark.parametrize(
    ("sql", "answer"),
    [
        ("```sql\nSELECT SUM(Qty) FROM costs;\n```", "= 7\n"),
        ("select sum(Unit Price) from my costs.csv where category = 'FOOD'", "= 19.75"),
        ('SELECT SUM(c.unit_price * qty) FROM ~/a-b.csv c WHERE category = "Food"', "= 46.75"),
        ("SELECT SUM('Qty') WHERE shop = “cafe kohler”", "= 2"),
        ("SELECT SUM(Qty) / 2 FROM data", "= 3.5\n"),
        ("SELECT SUM(Qty) FROM data WHERE MONTH(Date) = 'January'", "= 3\n"),
        ("SELECT SUM(Qty) FROM data WHERE month = '2024-01'", "= 3\n"),
        ("SELECT SUM(Qty) FROM data WHERE strftime('%m', Date) = 1", "= 3\n"),
        ("SELECT SUM(Qty) FROM data WHERE EXTRACT(YEAR FROM Date) = '2024'", "= 7\n"),
        ("SELECT SUM(Qty) FROM data WHERE Date BETWEEN '31/01/2024' AND '2024-02'", "= 4\n"),
        ("SELECT SUM(Qty) FROM data WHERE [Unit Price] > '$10'", "= 3\n"),
        ("SELECT SUM(CAST(REPLACE(\"Unit Price\", '.', '') AS REAL)) FROM data", "= 1199.75"),
        ("SELECT TOP 1 Shop FROM data ORDER BY qty DESC", "Shop = Aldi"),
        ("SELECT category, SUM(qty) qty FROM t GROUP BY 1 ORDER BY qty DESC", "qty\nFood | 5\n"),
        ("WITH x AS (SELECT qty q FROM data) SELECT MEDIAN(q) FROM x", "= 1.5"),
        ("SELECT SUM(qty) OVER (ORDER BY date) FROM data", "2\n3\n6\n7"),
        ("SELECT * FROM data WHERE Shop LIKE 'al%'", "Unit Price = 7.25"),
    ],
)
def test_a_query_with_one_meaning_is_repaired(ask, sql, answer):
    reply = ask(COSTS, sql)
    assert reply.startswith("Result") and answer in reply.partition("For each")[0] + "\n"


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ('SELECT SUM("Net Price") FROM data', 'no column "Net Price" (did you mean "Unit Price"'),
        ("SELECT SUM(Rate) FROM data", 'no column "Rate"'),
        ('SELECT COUNT(*) FROM data WHERE Qty > "Limt"', 'no column "Limt"'),
        ("SELECT SUM(Shop) FROM data", "adds up text"),
        ("SELECT SUM(Shop * Qty) FROM data", "Shop holds text"),
        ("SELECT MAX(Date) - MIN(Date) FROM data", "holds dates"),
        ("SELECT * FROM data WHERE Date > '01/02/2024'", "not a clear date"),
        ("SELECT * FROM data JOIN customers", "only table is data"),
        ("SELECT * FROM sqlite_master", "only table is data"),
        ("SELECT load_extension('x')", "not authorized"),
        ("ATTACH 'other.db' AS x", "only one SELECT"),
        ("SELECT 1; DELETE FROM data", "only one SELECT"),
        ("VACUUM INTO 'copy.db'", "only one SELECT"),
        ("SELECT zeroblob(1e9)", "too big"),
        (
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT MAX(i) FROM n",
            "long",
        ),
        ("SELECT SUM(", "not valid SQL"),
    ],
)
def test_a_refusal_shows_the_columns_and_their_totals(ask, monkeypatch, sql, reason):
    monkeypatch.setattr(database, "_SECONDS", 0.1)
    reply = ask(COSTS, sql)
    assert reply.startswith("Refused") and reason in reply
    assert '"Unit Price" (number)' in reply and "total Unit Price = 1199.75" in reply


def test_with_no_sql_it_shows_columns_kinds_and_rows(ask):
    reply = ask(COSTS)
    assert '"Date" (date, 2024-01-15 to 2024-03-20), "Category" (text)' in reply
    assert "2024-01-31 | Rent | Total | 1200.00 | 1" in reply


def test_a_total_comes_with_the_total_for_each_value(ask):
    reply = ask(COSTS, TOTAL)
    assert "- Food: t = 19.75, n = 2" in reply and "- 2024-01: t = 1212.50" in reply


def test_a_slip_in_a_name_is_mended_and_owned_up_to(ask):
    reply = ask(COSTS, "SELECT SUM(unit_prize) FROM t WHERE catgory = 'food' AND month = 'Feb'")
    assert '= 7.25\n"unit_prize" is taken as "Unit Price".' in reply
    assert '"month" is taken as the month of "Date".' in reply
    assert "Refused" in ask("Sales 2023,n\n1,2\n", "SELECT SUM(sales_2024) FROM data")


def test_listed_rows_come_with_their_total(ask):
    reply = ask(COSTS, "SELECT shop, qty FROM data WHERE category = 'food' ORDER BY qty")
    assert reply.endswith("Aldi | 3\nAll matching rows: total Qty = 5, rows = 2")
    assert ask(COSTS, "SELECT qty AS q FROM data WHERE q < 2").endswith("Qty = 2, rows = 2")


def test_a_column_of_many_values_is_broken_down_if_there_is_room(ask):
    content = "shop,n\n" + "".join(f"s{n % 30},1\n" for n in range(90))
    assert "- s29: SUM(n) = 3" in ask(content, "SELECT SUM(n) FROM data")


def test_spellings_that_look_alike_share_one_total(ask):
    content = "a,n\nKöhler,1\nKo\u0308hler,2\nKÖHLER,4\nKöhler.,8\nＫöhler,16\nKohl,32\n"
    reply = ask(content, "SELECT SUM(n) FROM data WHERE a = 'Köhler'")
    assert "= 31\n" in reply and "count as one" in reply


def test_a_value_that_no_row_has_is_answered_with_the_real_ones(ask):
    reply = ask(COSTS, "SELECT COUNT(*) FROM data WHERE category = 'Groceries'")
    assert reply.startswith("No row matches") and 'values: "Food", "Rent"' in reply
    assert "- Food: total Unit Price = 19.75" in reply
    assert 'No row has Category "x"' in ask(COSTS, f"{TOTAL} WHERE category IN ('x', 'rent')")


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("a,b\nx,1\ny,2\nz,1O\n", ["= 3", 'not readable as a number: "1O" in row 4']),
        ("a;b\nx;1.234\ny;2\n", ["= 1236", "1.234 is ambiguous"]),
        ("a;b;c\nx;1.234;0.5\ny;2;1\n", ["= 3.234"]),
        ("a;b\nx;1,5\ny;2.5\nz;1.234\n", ["= 4.0", '"1.234" in row 4']),
        ("a,b\nx,$1\ny,€2\n", ["mixes $ and €"]),
        ("a,b\nx,7.5%\ny,10%\n", ["= 0.175 (17.5%)"]),
        ("a,b\nx,0.1\ny,0.2\nz,-0.3\n", ["= 0.0\n"]),
        ("a,b\nx,1\nTotal Wine,5\ny,2\nTotal,8\n", ["= 8", "(totals): row 5"]),
        ("a,b\nx,1,234.50\ny,2\n", ["Refused", "Row 2 has 3 cells under 2 headings"]),
        ('a,b\n"x,1\ny,2\n', ["Refused", "Row 2 opens a quote"]),
        ("a,b\n", ["No row matches"]),
        ("\n", ["Refused", "empty"]),
        (b"\0\1\2\0", ["Refused", "not a CSV"]),
    ],
)
def test_nothing_is_misread_in_silence(ask, content, said):
    reply = ask(content, "SELECT SUM(b) FROM data")
    assert all(words in reply for words in said), reply


def test_the_order_of_day_and_month_is_taken_from_the_column_or_said(ask):
    sql = "SELECT MIN(d) FROM data"
    assert "= 2024-01-02" in (reply := ask("d\n01/02/2024\n01/13/2024\n", sql))
    assert "assumed" not in reply
    assert "Day first was assumed: 2024-02-01" in ask("d\n01/02/2024\n01/03/2024\n", sql)


def test_dates_that_lost_their_format(ask):
    assert "Date = 2024-01-01" in ask("Date\n45292\n", "SELECT Date FROM data")


def test_a_range_of_days_includes_the_whole_last_day(ask):
    content = "d,n\n2024-01-31 18:00,1\n2024-02-01 00:00,2\n"
    assert "= 1" in ask(content, "SELECT SUM(n) FROM data WHERE d <= '2024-01-31'")


def test_awkward_headings_and_codes(ask):
    content = "From,Zip,,Cost (EUR),Zip,2024\nAnn,00501,x,2,7,1\nBo,12345,y,3,8,2\n"
    reply = ask(content, "SELECT From, zip, column_C, Cost (EUR), Zip_2 FROM data WHERE cost < 9")
    assert "Ann | 00501 | x | 2 | 7" in reply
    assert "= 3" in ask(content, "SELECT SUM(2024) FROM data")
    assert "= 3" in ask("x,1\ny,2\n", "SELECT SUM(column_B) FROM data")


@pytest.mark.parametrize("sql", ["", "SELECT * FROM data", "SELECT SUM(n) FROM data", "SELECT x"])
def test_a_reply_fits_its_room(ask, sql):
    content = "kind,n\n" + "".join(f"kind {n % 9} {'x' * 50},{n}\n" for n in range(2000))
    reply = ask(content, sql, room=400)
    assert len(reply.removeprefix("Refused: ")) <= 400
    assert ("Only the first" in reply) == ("*" in sql)


def test_a_workbook(ask, shop):
    with xlsxwriter.Workbook(shop / "b.xlsx") as book:
        book.add_worksheet("Notes").write_column("A1", ["Note", "hello"])
        sheet = book.add_worksheet("Costs")
        sheet.merge_range("B1:E1", "Costs of 2024")
        sheet.write_row("B3", ["Kind", "Day", "Zip", "Cost"])
        sheet.merge_range("B4:B5", "Food")
        sheet.write("B6", "Rent")
        day, zip_code, pounds = (
            book.add_format({"num_format": each}) for each in ("d/m/yy", "00000", '"£"0.00')
        )
        for row, cost in enumerate([1.5, 2, 100], 3):
            sheet.write(row, 2, datetime.datetime(2024, 1, row), day)
            sheet.write(row, 3, 501, zip_code)
            sheet.write(row, 4, cost, pounds)
        sheet.set_row(4, options={"hidden": True})
        sheet.write("B7", "Total")
        sheet.write_formula("E7", "=SUM(E4:E6)", None, 103.5)
    assert "Other sheets, not counted (send sheet): Costs" in ask(None, name="b.xlsx")
    assert "sheet Costs" in ask(None, "SELECT SUM(cost) FROM data", "b.xlsx").partition("\n")[0]
    assert "Its sheets: Notes, Costs" in ask(None, name="b.xlsx", sheet="Other")
    reply = ask(None, "SELECT SUM(cost) FROM costs WHERE day > '2024-01-01'", "b.xlsx")
    assert "= 103.5" in reply
