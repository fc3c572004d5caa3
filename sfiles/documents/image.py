"""Photos and scans, and pictures that are small enough for a model to look at."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageOps

from sfiles.documents.document import Document, File, Part, Unreadable, too_big

LONGEST_SIDE = 2000
_LARGEST_PNG = 500_000


def read(file: File) -> Document:
    with _opened(file):
        return Document([Part("", "", is_scan=True)])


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
    if image.mode.startswith("I;16"):
        image = image.point(lambda value: value / 256)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    flat = Image.new("RGB", image.size, "white")
    flat.paste(image, mask=image if image.mode == "RGBA" else None)
    flat.save(packed := io.BytesIO(), "PNG", compress_level=3)
    if packed.tell() > _LARGEST_PNG:
        flat.save(packed := io.BytesIO(), "JPEG", quality=85)
    return packed.getvalue()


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
