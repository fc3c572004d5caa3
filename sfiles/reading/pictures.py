"""Pictures that are small enough for a model to look at."""

import io

from PIL import Image, ImageOps

from sfiles.access.gate import Checked
from sfiles.base.refusal import Refusal
from sfiles.reading.paging import Reading

LONGEST_SIDE = 2000
MAY_BE_UNSEEN = "Some hosts do not show you pictures. If you see none, say so; do not guess."
_LARGEST_PNG = 500_000


def read_image(file: Checked, name: str) -> Reading:
    try:
        with file.open() as opened, Image.open(opened) as image:
            what = f"{name}: {image.format} image, {image.width}x{image.height} pixels"
            if getattr(image, "is_animated", False):
                what += ", first frame only"
            image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            picture = encoded(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError:
        raise Refusal(f"{file} is too large an image.", "Ask the user for a smaller one.") from None
    except (OSError, ValueError, SyntaxError):
        raise Refusal(
            f"{file} is an image that is damaged or of a kind that cannot be shown.",
            "Ask the user for it as PNG or JPEG.",
        ) from None
    return Reading(f"{what}.\n{MAY_BE_UNSEEN}", (picture,))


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
