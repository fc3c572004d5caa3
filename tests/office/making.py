"""Small Word and Excel files, and a look inside them."""

import io
import re
import zipfile

import xlsxwriter

from sfiles.documents.writing.new_word import from_markdown
from sfiles.documents.writing.package import zipped

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
MC = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
BODY, SHEET = "word/document.xml", "xl/worksheets/sheet1.xml"


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def xml_of(data, part=BODY):
    return parts_of(data)[part].decode("utf-8")


def changed_parts(before, after):
    old, new = parts_of(before), parts_of(after)
    return {name for name in old | new if old.get(name) != new.get(name)}


def with_xml(data, part, old, new):
    parts = parts_of(data)
    assert old.encode() in parts[part]
    return zipped(parts | {part: parts[part].replace(old.encode(), new.encode())})


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, shape=""):
    content = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{shape}</w:pPr>{content}</w:p>"


def field(code, result):
    start, middle, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{start}<w:r><w:instrText>{code}</w:instrText></w:r>{middle}{run(result)}{end}"


def docx(*blocks, **margins):
    """`margins` are parts such as header1, each with its XML."""
    parts = parts_of(from_markdown(""))
    parts[BODY] = f"<w:document {W} {MC}><w:body>{''.join(blocks)}</w:body></w:document>".encode()
    for name, xml in margins.items():
        kind = name.rstrip("12")
        root = {"header": "hdr", "footer": "ftr"}.get(kind, kind)
        parts[f"word/{name}.xml"] = f"<w:{root} {W}>{xml}</w:{root}>".encode()
        link = f'<Relationship Id="{name}" Type="{RELATIONS}/{kind}" Target="{name}.xml"/></'
        listing = "word/_rels/document.xml.rels"
        parts[listing] = parts[listing].replace(b"</", link.encode())
    return zipped(parts)


def texts_in(data, look):
    """The text of the runs whose properties hold `look`."""
    runs = (each for each in re.findall("<w:r>.*?</w:r>", xml_of(data)) if look in each)
    return "".join(re.sub("<[^>]*>", "", each) for each in runs)


def xlsx(fill):
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        fill(book, book.add_worksheet("Costs"))
    return with_xml(packed.getvalue(), "xl/workbook.xml", ' fullCalcOnLoad="1"', "")


def budget(more=lambda book, sheet: None):
    def fill(book, sheet):
        pounds = book.add_format({"num_format": '"£"#,##0.00'})
        sheet.write_row("A1", ["Item", "March", "April"])
        sheet.write_column("A2", ["Rent", "Food", "Total"])
        sheet.write_row("B2", [900, 900], pounds)
        sheet.write_row("B3", [200, 250], pounds)
        sheet.write_formula("B4", "=SUM(B2:B3)", pounds, 1100)
        sheet.write_formula("C4", "=SUM(C2:C3)", pounds, 1150)
        more(book, sheet)

    return xlsx(fill)
