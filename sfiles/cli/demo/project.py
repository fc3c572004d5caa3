"""The demo's home folder: a small shop with a bug, a letter, a budget, a form and downloads."""

import io
import os
import venv
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.access.rules import Rule
from sfiles.base.locations import DataFolder
from sfiles.base.settings import save_setting
from sfiles.documents.writing.new_word import from_markdown

CHECK = r".venv\Scripts\python check.py" if os.name == "nt" else ".venv/bin/python check.py"
_CART = '''\
"""A shopping cart."""

from dataclasses import dataclass, field

VAT = 0.19


@dataclass
class Item:
    name: str
    price: float
    count: int = 1


@dataclass
class Cart:
    items: list[Item] = field(default_factory=list)

    def add(self, name: str, price: float, count: int = 1) -> None:
        self.items.append(Item(name, price, count))

    def total(self) -> float:
        """The price of everything in the cart."""
        return sum(item.price for item in self.items)

    def tax(self) -> float:
        return round(self.total() * VAT, 2)
'''
_CHECK = '''\
"""Checks the cart's sums, slowly enough to watch."""

import sys
import time

from src.cart import Cart

CASES = [
    ("an empty cart costs nothing", [], 0),
    ("one item costs its price", [("tea", 4.5)], 4.5),
    ("prices add up", [("tea", 4.5), ("cup", 8)], 12.5),
    ("three cups cost three times as much", [("cup", 8, 3)], 24),
    ("cents stay whole", [("clip", 0.1), ("pin", 0.2)], 0.3),
]
failures = 0
for number, (name, items, wanted) in enumerate(CASES):
    print(f"[{'#' * 4 * number:20}]", end="\\r", flush=True)
    time.sleep(0.4)
    cart = Cart()
    for item in items:
        cart.add(*item)
    if cart.total() == wanted:
        print(f"\\033[32mPASS\\033[0m {name:22}")
    else:
        print(f"\\033[31mFAIL\\033[0m {name}: got {cart.total()}, not {wanted}")
        failures += 1
print(f"\\033[1m{len(CASES) - failures} passed, {failures} failed\\033[0m")
sys.exit(bool(failures))
'''
BASKET = """\
// Draws the basket in the corner of every page.
import { fetchCart, removeItem } from "./api.js";

export function formatPrice(amount) {
  return "EUR " + amount;
}

function row(item) {
  const line = document.createElement("li");
  line.className = "basket-row";
  line.dataset.name = item.name;
  line.onclick = () => removeItem(item.name);
  line.append(formatPrice(item.price));
  return line;
}

export async function drawBasket(list) {
  const cart = await fetchCart();
  list.replaceChildren(...cart.items.map(row));
  list.hidden = false;
}
"""
_LETTER = """\
# Notice to end the lease

Dear Sir or Madam,

I will move out of **1 Tea Lane** on 31 March.

Please send the deposit to the account that you have on file.

Yours faithfully,

Zoë Example
"""
_COSTS = [("Rent", 850, 850), ("Food", 320, 305), ("Travel", 64, 58)]
_DOWNLOADS = ["invoice-0412.txt", "invoice-0519.txt", "invoice-0603.txt", "tea-prices.csv"]
_FILES = {
    **{f"Downloads/{name}": f"{name}\n" for name in _DOWNLOADS},
    "code/shop/web/basket.js": BASKET,
    "code/shop/src/cart.py": _CART,
    "code/shop/check.py": _CHECK,
    "code/shop/README.md": "# Shop\n\nA smal shop that sells tea.\n",
    "code/shop/pyproject.toml": '[project]\nname = "shop"\nversion = "1.0"\n',
    "code/shop/.env": "PAYMENT_KEY=not-a-real-key\n",
    "code/shop/customers/list.csv": "name,town\n",
    "Documents/recipes/scones.md": "# Scones\n\nFlour, butter, milk.\n",
    "Documents/tax/receipts.csv": "date,amount\n",
}


def furnish(home: Path, data: DataFolder) -> None:
    for name, text in _FILES.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(text.encode("utf-8"))
    shop, papers = home / "code" / "shop", home / "Documents" / "papers"
    papers.mkdir()
    (papers / "notice.docx").write_bytes(from_markdown(_LETTER))
    (papers / "budget.xlsx").write_bytes(_budget())
    (papers / "library-card.pdf").write_bytes(_form(["Name", "Street", "Town"]))
    # Python is the one program that is sure to be here, so the check is a plain command line.
    venv.create(shop / ".venv", symlinks=os.name != "nt")
    data.create()
    (data / "names").mkdir()  # or a first start's notice would seem to speak of the real home
    save_setting(data / "config.toml", "tools.shell", True)
    save_setting(data / "config.toml", "tools.reorganize", True)
    rules = Gate(data).rules
    rules.put(Rule(shop))
    rules.put(Rule(shop / "customers", "deny"))
    rules.put(Rule(papers))
    rules.put(Rule(home / "Downloads"))
    rules.put(Rule(home / "Documents" / "recipes", "read", note="in English"))


def _budget() -> bytes:
    from xlsxwriter import Workbook

    with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet, money = book.add_worksheet("Costs"), book.add_format({"num_format": '"€"#,##0'})
        sheet.write_row("A1", ["Item", "March", "April"])
        for row, cost in enumerate(_COSTS, 1):
            sheet.write_row(row, 0, cost, money)
        sheet.write("A5", "Total")
        sheet.write_formula("B5", "=SUM(B2:B4)", money, sum(march for _, march, _ in _COSTS))
        sheet.write_formula("C5", "=SUM(C2:C4)", money, sum(april for _, _, april in _COSTS))
    return file.getvalue()


def _form(labels: list[str]) -> bytes:
    from pypdf import PdfWriter
    from pypdf.generic import ContentStream, NameObject, read_object

    writer = PdfWriter()
    page = writer.add_blank_page(420, 300)

    def parsed(source: str) -> object:
        return read_object(io.BytesIO(source.encode("ascii")), None)

    fonts = "<< /Font << /Helv << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    printed = ["BT /Helv 14 Tf 40 260 Td (Library card application) Tj ET"]
    fields = parsed(f"<< /DR {fonts} /DA (/Helv 10 Tf 0 g) /Fields [] >>")
    assert isinstance(fields, dict)
    for number, label in enumerate(labels):
        y = 220 - 30 * number
        printed.append(f"BT /Helv 10 Tf 40 {y} Td ({label}) Tj ET")
        box = f"/Rect [100 {y - 4} 340 {y + 12}]"
        field = parsed(f"<< /Type /Annot /Subtype /Widget /F 4 /FT /Tx /T ({label}) {box} >>")
        assert isinstance(field, dict)
        fields["/Fields"].append(writer.add_annotation(0, field).indirect_reference)
    content = ContentStream(None, writer)
    content.set_data("\n".join(printed).encode("ascii"))
    page.replace_contents(content)
    page[NameObject("/Resources")] = parsed(fonts)
    writer.root_object[NameObject("/AcroForm")] = fields
    writer.write(file := io.BytesIO())
    return file.getvalue()
