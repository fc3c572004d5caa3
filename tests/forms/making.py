"""Writes small PDF forms byte by byte, so that they owe nothing to the code under test."""

import io

READ_ONLY, REQUIRED, MULTILINE, PASSWORD, RADIO = 1, 2, 1 << 12, 1 << 13, 1 << 15
PUSH, COMBO, EDITABLE, MULTI_SELECT, COMB = 1 << 16, 1 << 17, 1 << 18, 1 << 21, 1 << 24
WIDTH, HEIGHT = 600, 400


def string(text):
    return f"<feff{text.encode('utf-16-be').hex()}>"


class Sheet:
    """A form under construction. Places are PDF points, from the bottom left corner."""

    def __init__(self, *, form="", catalog="", page=""):
        self.objects = ["", ""]  # the catalog and the page tree
        self.pages = []
        self.fields = []
        self.extras = form, catalog, page
        self.font = self.add("<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>")
        self.new_page()

    def add(self, body):
        self.objects.append(body)
        return f"{len(self.objects)} 0 R"

    def stream(self, content, entries=""):
        return self.add(f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream")

    def new_page(self):
        self.content, self.annotations = [], []
        self.pages.append((self.content, self.annotations))

    def print(self, x, y, text, size=10):
        self.content.append(f"BT /Helv {size} Tf {x} {y} Td <{text.encode('ascii').hex()}> Tj ET")

    def widget(self, x, y, width, height, entries):
        corners = f"/Rect [{x} {y} {x + width} {y + height}]"
        self.annotations.append(
            self.add(f"<< /Type /Annot /Subtype /Widget {corners} {entries} >>")
        )
        return self.annotations[-1]

    def field(self, name, x, y, width=150, height=16, *, kind="Tx", flags=0, more=""):
        entries = f"/FT /{kind} /T {string(name)} /Ff {flags} {more}"
        self.fields.append(self.widget(x, y, width, height, entries))

    def choice(self, name, x, y, options, height=16, *, flags=COMBO, more=""):
        listed = " ".join(
            string(option) if isinstance(option, str) else f"[{' '.join(map(string, option))}]"
            for option in options
        )
        self.field(name, x, y, 150, height, kind="Ch", flags=flags, more=f"/Opt [{listed}] {more}")

    def mark(self, state, drawing="2 2 6 6 re f"):
        on = self.stream(drawing, "/Subtype /Form /BBox [0 0 10 10]")
        return f"/AP << /N << /{state} {on} >> >> /AS /Off"

    def checkbox(self, name, x, y, state="Yes"):
        self.field(name, x, y, 10, 10, kind="Btn", more=self.mark(state))

    def radio(self, name, options):
        """`options` maps each on-state to its place."""
        parent = self.add("")
        slot = len(self.objects) - 1
        kids = [
            self.widget(x, y, 10, 10, f"/Parent {parent} {self.mark(state)}")
            for state, (x, y) in options.items()
        ]
        self.objects[slot] = (
            f"<< /FT /Btn /Ff {RADIO} /T {string(name)} /Kids [{' '.join(kids)}] >>"
        )
        self.fields.append(parent)

    def pdf(self):
        form, catalog, page = self.extras
        fonts = f"<< /Font << /Helv {self.font} >> >>"
        kids = [
            self.add(
                f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {WIDTH} {HEIGHT}] /Resources {fonts} "
                f"/Contents {self.stream(' '.join(content))} /Annots [{' '.join(notes)}] {page} >>"
            )
            for content, notes in self.pages
        ]
        self.objects[0] = (
            f"<< /Type /Catalog /Pages 2 0 R {catalog} /AcroForm << /DR {fonts} "
            f"/DA (/Helv 10 Tf 0 g) /Fields [{' '.join(self.fields)}] {form} >> >>"
        )
        self.objects[1] = f"<< /Type /Pages /Kids [{' '.join(kids)}] /Count {len(kids)} >>"
        text, table = "%PDF-1.7\n", "0000000000 65535 f \n"
        for number, body in enumerate(self.objects, 1):
            table += f"{len(text):010} 00000 n \n"
            text += f"{number} 0 obj\n{body}\nendobj\n"
        size = len(self.objects) + 1
        trailer = f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(text)}\n%%EOF\n"
        return f"{text}xref\n0 {size}\n{table}{trailer}".encode("ascii")


def sample_form(**extras) -> bytes:
    """Two pages with every kind of field.

    1 Name, 2 Postcode (5 cells), 3 Married: yes, 4 Married: no, 5 Send me news (a checkbox),
    6 Country (Germany, France or Japan), 7 Languages (any of English, Hindi, Greek),
    8 Office use (read-only), and on page 2, 9 Remarks (multiline).
    """
    sheet = Sheet(**extras)
    sheet.print(40, 370, "Library card application", 14)
    labels = {340: "Name", 310: "Postcode", 280: "Married", 220: "Country", 190: "Languages"}
    for y, label in (labels | {120: "Office use"}).items():
        sheet.print(40, y, label)
    sheet.field("name", 110, 336, 200)
    sheet.field("postcode", 110, 306, 100, flags=COMB, more="/MaxLen 5")
    sheet.radio("married", {"Ja": (110, 279), "Nein": (170, 279)})
    sheet.print(124, 280, "yes")
    sheet.print(184, 280, "no")
    sheet.checkbox("news", 40, 249, "Wanted")
    sheet.print(54, 250, "Send me news")
    sheet.choice("country", 110, 216, [("DE", "Germany"), ("FR", "France"), ("JP", "Japan")])
    sheet.choice("languages", 110, 155, ["English", "Hindi", "Greek"], 45, flags=MULTI_SELECT)
    sheet.field("office", 110, 116, flags=READ_ONLY, more="/V (A-17)")
    sheet.new_page()
    sheet.print(40, 370, "Remarks")
    sheet.field("remarks", 40, 286, 200, 80, flags=MULTILINE)
    return sheet.pdf()


def encrypted(pdf, password, permissions=None):
    from pypdf import PdfWriter

    writer, locked = PdfWriter(clone_from=io.BytesIO(pdf)), io.BytesIO()
    limits = {} if permissions is None else {"permissions_flag": permissions}
    writer.encrypt(password, "owner", algorithm="AES-128", **limits)
    writer.write(locked)
    return locked.getvalue()
