"""Measures form reading and filling on a folder of PDFs: `python benchmarks/forms.py FOLDER`.

FOLDER holds the PDFs and a labels.json, whose format is in docs/forms.md.
"""

import io
import json
import logging
import re
import shutil
import subprocess
import sys
import time
import unicodedata
from pathlib import Path

import pypdfium2
from PIL import Image, ImageChops
from pypdf import PdfReader

from sfiles.base.refusal import Refusal
from sfiles.forms.document import open_document
from sfiles.forms.fields import Form
from sfiles.forms.filling import fill
from sfiles.forms.geometry import upright
from sfiles.forms.reading import compare, read
from sfiles.forms.widgets import Kind, rotation_of

SAMPLES = ["Zażółć", "Иван", "Ελένη", "山田太郎", "مرحبا", "नमस्ते"]
MARKER = re.compile(r"\[#(\d+) [^\]]*\]")
SCALE = 1.5


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


def misplaced(pdf, pairs):
    """The labels that are not next to their field's marker, on the proper side, or inside it."""
    form = Form(open_document(pdf))
    texts = {page: read(pdf, str(page)).text for page in {pair["page"] for pair in pairs}}
    wrong = []
    for pair in pairs:
        page, text = pair["page"], texts[pair["page"]]
        box = upright(rotation_of(form.document.pdf.pages[page - 1]), *pair["rect"])
        spots = form.page(page).spots
        spot = next(s for s in spots if s.widget.name == pair["field"] and s.widget.box.holds(box))
        markers = list(MARKER.finditer(text))
        at = [int(marker[1]) for marker in markers].index(form.field_at(spot).number)
        if pair["position"] == "after":
            end = markers[at + 1].start() if at + 1 < len(markers) else len(text)
            near = text[markers[at].start() : end]
        else:
            near = text[markers[at - 1].end() if at else 0 : markers[at].end()]
        if squeezed(pair["label"]) not in squeezed(near):
            wrong.append(pair["label"])
    return wrong


def answer_everything(form):
    """A new value for every writable field, and one option of each group."""
    answers, groups = {}, set()
    for number, field in form.fields.items():
        widget = field.widget
        if not widget.writable or groups & {widget.identity, widget.group}:
            continue
        if widget.kind is Kind.TEXT:
            answers[number] = SAMPLES[number % len(SAMPLES)][: widget.max_length or None]
        elif widget.kind is not Kind.BOX:
            current = " ".join(widget.shown(widget.value).split())
            answers[number] = [c for c in ["x", *widget.choices] if c != current][-1]
        elif widget.value == "off" or not form.rivals(field):
            answers[number] = "on" if widget.value == "off" else "off"
        if number in answers:
            groups |= {widget.identity, widget.group}
    return answers


def with_pdfium(pdf, page):
    document = pypdfium2.PdfDocument(pdf)
    document.init_forms()
    picture = document[page - 1].render(scale=SCALE).to_pil().convert("RGB")
    document.close()
    return picture


def with_poppler(pdf, page):
    command = ["pdftoppm", "-cropbox", "-r", str(72 * SCALE), "-f", str(page), "-l", str(page), "-"]
    drawn = subprocess.run(command, input=pdf, capture_output=True, check=True).stdout
    return Image.open(io.BytesIO(drawn))


def unseen(filled, form, answers, render):
    """The answered numbers that look the same as they do in a copy with those fields cleared."""
    marked = {number: answer for number, answer in answers.items() if answer != "off"}
    cleared = fill(filled, dict.fromkeys(marked, "")).pdf
    widgets = {number: form.fields[number].widget for number in marked}
    missing = []
    for page in sorted({widget.page for widget in widgets.values()}):
        sheet = form.document.pdf.pages[page - 1]
        paper = upright(rotation_of(sheet), *map(float, sheet.cropbox))
        change = ImageChops.difference(render(filled, page), render(cleared, page))
        for number, widget in widgets.items():
            box = widget.box
            x, y = box.left - paper.left, box.top - paper.top
            area = [round(SCALE * edge) for edge in (x, y, x + box.width, y + box.height)]
            if widget.page == page and not change.crop(area).getbbox():
                missing.append(number)
    return missing


def timed(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def plain_text(pdf):
    return [page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages]


def main(folder):
    logging.disable()
    labels = json.loads((folder / "labels.json").read_text(encoding="utf-8"))["forms"]
    renderers = [with_pdfium] + [with_poppler] * bool(shutil.which("pdftoppm"))
    forms = answered = hidden = ours = peers = 0
    for path in sorted(folder.glob("*.pdf")):
        pdf = path.read_bytes()
        try:
            _, reading = timed(read, pdf, "")
        except Refusal as refusal:
            print(f"{path.name}: {refusal.reason}")
            continue
        form = Form(open_document(pdf))
        answers = answer_everything(form)
        filled, filling = timed(fill, pdf, answers)
        compare(filled.pdf, filled.values)
        missing = {r.__name__: unseen(filled.pdf, form, answers, r) for r in renderers}
        print(
            f"{path.name}: {len(answers)} answers, read {reading:.2f} s, filled {filling:.2f} s",
            *(f"NOT SEEN {name}: {numbers}" for name, numbers in missing.items() if numbers),
        )
        forms, answered = forms + 1, answered + len(answers)
        hidden += len({number for numbers in missing.values() for number in numbers})
        ours, peers = ours + reading, peers + timed(plain_text, pdf)[1]
    wrong = [
        f"{name}: {label}"
        for name, pairs in labels.items()
        for label in misplaced((folder / name).read_bytes(), pairs)
    ]
    total = sum(map(len, labels.values()))
    print(f"\n{forms} forms, {answered} answers stored and read back, {hidden} not seen")
    print(f"Labels placed rightly: {total - len(wrong)} of {total}", *wrong, sep="\n  ")
    print(f"Reading takes {ours / peers:.2f} times as long as pypdf's plain text extraction")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
