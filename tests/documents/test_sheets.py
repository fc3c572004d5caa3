import pytest

from sfiles.documents.document import Unreadable
from sfiles.documents.formats import extract
from sfiles.documents.number_formats import number_cell
from tests.reading.samples import xlsx, zipped

ACCOUNTING = r'_-* #,##0.00\ "€"_-;\-* #,##0.00\ "€"_-;_-* "-"??\ "€"_-;_-@_-'


def opendocument(kind, body, **parts):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text"))
    content = f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return zipped({"content.xml": f"<office:all {spaces}>{content}</office:all>", **parts})


def ods(rows, columns, cell):
    return opendocument(
        "spreadsheet",
        f'<table:table table:name="A"><table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell table:number-columns-repeated="{columns}" {cell}</table:table-cell>'
        "</table:table-row></table:table>",
    )


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (501, "00000", "00501"),
        (12.5, '"£"#,##0.00', "£12.50"),
        (12.5, "[$£-809]#,##0.00", "£12.50"),
        (0.075, "0.0%", "7.5%"),
        (2.675, "0.00", "2.68"),
        (-5, "0.00;[Red]0.00", "-5.00"),
        (-1500, "#,##0;(#,##0)", "(1,500)"),
        (-1234.5, ACCOUNTING, "-1,234.50 €"),
        (0, ACCOUNTING, "- €"),
        (1234567, '0.0,,"M"', "1.2M"),
        (1234.5, "#,##0.00 USD", "1,234.50 USD"),
        (1.5, "# ?/?", "1 1/2"),
        (123456789, "000-00-0000", "123-45-6789"),
        (4111111111111111, "0", "4111111111111111"),
        (0.00001234, "General", "0.00001234"),
        (45352, "d/m/yy", "2024-03-01"),
        (1.5625, "[h]:mm", "37:30"),
        (0.00105, "mm:ss.0", "0:01:30.7"),
    ],
)
def test_a_number_as_formatted(value, code, shown):
    assert number_cell(float(value), code).shown == shown


def test_a_far_cell_costs_one_line():
    rows = (
        '<row><c><v>1</v></c></row><row r="1048576" hidden="1"><c r="Z1048576"><v>2</v></c></row>'
    )
    text = extract("a.xlsx", xlsx(A=rows)).text
    assert text.splitlines()[1:] == ["row 1: 1", "row 1048576 (hidden): Z1048576: 2"]


def test_repeated_cells_cost_only_if_they_hold_something():
    assert extract("a.ods", ods(1048576, 16384, ">")).text == ""
    with pytest.raises(Unreadable, match="2,000,000 cells"):
        extract("a.ods", ods(1048576, 16384, "><text:p>x</text:p>"))


def test_a_negative_number_that_is_only_red_gets_its_sign():
    data = ods(1, 1, 'office:value="-5"><text:p>5.00</text:p>')
    assert extract("a.ods", data).text.endswith("row 1: -5.00")


@pytest.mark.parametrize("name", ["a.ods", "a.odt", "a.odp"])
def test_a_locked_opendocument_file(name):
    data = opendocument("text", "", **{"META-INF/manifest.xml": "<a><encryption-data/></a>"})
    with pytest.raises(Unreadable, match="locked"):
        extract(name, data)
