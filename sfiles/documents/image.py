"""Photos and scans, and pictures that are small enough for a model to look at."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PIL import Image, ImageOps

from sfiles.documents.document import Document, File, Unreadable, too_big
from sfiles.documents.ocr import scan_part

LONGEST_SIDE = 2000
SCAN_SIDE = 3300
_LARGEST_PNG = 500_000


def read(file: File) -> Document:
    """Only a TIFF's frames are pages; other formats' are an animation."""
    with _opened(file) as image:
        pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        places = [f"page {number}" for number in range(1, pages + 1)] if pages > 1 else ["image"]
        parts = (
            scan_part(p, "", partial(_page, image, at), file.deadline)
            for at, p in enumerate(places)
        )
        return Document(list(parts))


def shown(file: File) -> tuple[str, bytes]:
    """What kind of image it is, and the picture for the model."""
    with _opened(file) as image:
        what = f"{image.format} image, {image.width}x{image.height} pixels"
        if getattr(image, "is_animated", False):
            what += ", first frame only"
        image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
        return what, encoded(ImageOps.exif_transpose(image))


def encoded(image: Image.Image) -> bytes:
    """PNG keeps screenshots sharp; JPEG keeps photographs small. Metadata is left behind."""
    flat = _on_white(image, LONGEST_SIDE)
    flat.save(packed := io.BytesIO(), "PNG", compress_level=3)
    if packed.tell() > _LARGEST_PNG:
        flat.save(packed := io.BytesIO(), "JPEG", quality=85)
    return packed.getvalue()


def for_recognition(image: Image.Image) -> bytes:
    """Empty for a picture of one shade, on which there is nothing to recognise."""
    grey = _on_white(image, SCAN_SIDE).convert("L")
    grey.save(packed := io.BytesIO(), "PPM")
    return b"" if grey.getcolors(1) else packed.getvalue()


def _page(image: Image.Image, index: int) -> bytes:
    image.seek(index)
    image.draft(None, (SCAN_SIDE, SCAN_SIDE))
    return for_recognition(ImageOps.exif_transpose(image))


def _on_white(image: Image.Image, longest_side: int) -> Image.Image:
    if image.mode.startswith("I;16"):
        image = image.point(lambda value: value / 256)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((longest_side, longest_side))
    flat = Image.new("RGB", image.size, "white")
    flat.paste(image, mask=image if image.mode == "RGBA" else None)
    return flat


@contextmanager
def _opened(file: File) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(file.data)) as image:
            yield image
    except Image.DecompressionBombError:
        raise too_big(file.name, "178 million pixels") from None
    except (OSError, ValueError, SyntaxError):
        raise Unreadable(
            f"{file.name} is an image that is damaged or of a kind that cannot be shown.",
            "Ask the user for it as PNG or JPEG.",
            "damaged",
        ) from None
