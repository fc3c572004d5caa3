import io
import subprocess

import pypdfium2
import pytest
from PIL import Image, ImageOps

from tests.needs import need

SCALE = 2


@pytest.fixture(params=["pdfium", "poppler"])
def ink(request):
    """Renders a page, and gives the part at PDF coordinates with ink as non-zero pixels."""

    def render(pdf, x, y, width, height, page=1):
        if request.param == "pdfium":
            document = pypdfium2.PdfDocument(pdf)
            document.init_forms()
            picture = document[page - 1].render(scale=SCALE).to_pil().convert("L")
            document.close()
        else:
            pages = ["-f", str(page), "-l", str(page)]
            command = [need("pdftoppm"), "-gray", "-r", str(72 * SCALE), *pages, "-"]
            drawn = subprocess.run(command, input=pdf, capture_output=True, check=True)
            picture = Image.open(io.BytesIO(drawn.stdout))
        bottom = picture.height - y * SCALE
        part = picture.crop((x * SCALE, bottom - height * SCALE, (x + width) * SCALE, bottom))
        return ImageOps.invert(part).point(lambda shade: 255 * (shade > 110))

    return render
