"""A filled form's pages as pictures, for the user to look at before it is saved."""

import io

from PIL import Image, ImageDraw

from sfiles.forms.document import Document, open_document
from sfiles.forms.fields import Form
from sfiles.forms.widgets import Widget, paper_of

MOST_PAGES = 20
_LONGEST_SIDE = 1600  # pixels of one page
_MARGIN = 3
_FRAME = "#e8590c"


def draw(pdf: bytes, numbers: tuple[int, ...]) -> list[tuple[int, bytes]]:
    document = open_document(pdf)
    fields = Form(document).fields
    answered = [fields[number].widget for number in numbers if number in fields]
    document.printed.init_forms()  # or the pages would lack the answers
    wanted = sorted({widget.page for widget in answered}) or [1]
    return [(number, _page(document, number, answered)) for number in wanted[:MOST_PAGES]]


def _page(document: Document, number: int, answered: list[Widget]) -> bytes:
    page = document.printed[number - 1]
    image: Image.Image = page.render(scale=_LONGEST_SIDE / max(page.get_size())).to_pil()
    paper = paper_of(document.pdf.pages[number - 1])
    scale, pen = image.width / paper.width, ImageDraw.Draw(image)
    for box in (widget.box for widget in answered if widget.page == number):
        left, top = (box.left - paper.left) * scale, (box.top - paper.top) * scale
        right, bottom = left + box.width * scale, top + box.height * scale
        frame = left - _MARGIN, top - _MARGIN, right + _MARGIN, bottom + _MARGIN
        pen.rectangle(frame, outline=_FRAME, width=2)
    image.save(packed := io.BytesIO(), "PNG", compress_level=1)
    return packed.getvalue()
