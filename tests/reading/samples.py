"""Small documents, written out from their formats."""

import io
import re
import zipfile

from PIL import Image

OFFICE = "http://schemas.openxmlformats.org"


def numbered(text):
    """A reply's lines by their numbers."""
    return {int(number): line for number, line in re.findall(r"(?m)^(\d+)\|(.*)$", text)}


def image(size, kind="PNG", mode="RGB", **options):
    Image.new(mode, size).save(packed := io.BytesIO(), kind, **options)
    return packed.getvalue()


def pdf(*pages, form=False):
    """Each page is its lines of text, or its drawing as one string, or None for a scan."""
    field = "<</Type/Annot/Subtype/Widget/FT/Tx/T(name)/Rect[9 9 99 29]>>"
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[{'3 0 R' * form}]>>>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        field,
    ]
    for lines in pages:
        drawing = "600 0 0 800 0 0 cm BI /W 1/H 1/BPC 8/CS/G ID a EI"
        if isinstance(lines, str):
            drawing = lines
        elif lines is not None:
            drawing = "BT /F 9 Tf 11 TL 40 800 Td " + "".join(f"({x})' " for x in lines) + "ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects) + 2} 0 R"
            f"/Annots[{'3 0 R' * form}]"
            f"/Resources<</Font<</F {4 + 2 * len(pages)} 0 R>>>>>>",
            f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
        ]
    objects.append("<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>")
    text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF"
    return (text + table + trailer).encode("ascii")


def zipped(parts):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


def paragraph(text):
    return f"<p><r><t>{text}</t></r></p>"


def docx(body, **extras):
    parts = {"document": f"<body>{body}</body>", **extras}
    space = f"{OFFICE}/wordprocessingml/2006/main"
    return zipped({f"word/{n}.xml": f'<{n} xmlns="{space}">{x}</{n}>' for n, x in parts.items()})


def xlsx(**sheets):
    """Each sheet is its rows as XML. Style 1 is a date, and style 2 a date with a time."""
    main = f'xmlns="{OFFICE}/spreadsheetml/2006/main"'
    link = f"{OFFICE}/officeDocument/2006/relationships"
    listed = "".join(
        f'<sheet name="{name}" sheetId="{n}" r:id="{name}"/>' for n, name in enumerate(sheets, 1)
    )

    def links(kind, targets, folder=""):
        each = (
            f'<Relationship Id="{n}" Type="{link}/{kind}" Target="{folder}{n}.xml"/>'
            for n in targets
        )
        space = f"{OFFICE}/package/2006/relationships"
        return f'<Relationships xmlns="{space}">{"".join(each)}</Relationships>'

    styles = "".join(f'<xf numFmtId="{number}"/>' for number in (0, 14, 22))
    return zipped(
        {
            "_rels/.rels": links("officeDocument", ["xl/workbook"]),
            "xl/workbook.xml": f'<workbook {main} xmlns:r="{link}"><sheets>{listed}</sheets>'
            "</workbook>",
            "xl/_rels/workbook.xml.rels": links("worksheet", sheets, "worksheets/"),
            "xl/styles.xml": f"<styleSheet {main}><cellXfs>{styles}</cellXfs></styleSheet>",
        }
        | {
            f"xl/worksheets/{name}.xml": f"<worksheet {main}><sheetData>{rows}</sheetData>"
            "</worksheet>"
            for name, rows in sheets.items()
        }
    )
