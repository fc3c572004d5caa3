"""What a reply says about pages that are pictures."""

from collections.abc import Iterable

from sfiles.documents.document import Part
from sfiles.documents.ocr import NO_TESSERACT, RECOGNISED

# This leaves time to reply with the pages that were read.
RECOGNITION_SECONDS = 22


def scan_notices(parts: Iterable[Part], with_pictures: bool) -> list[str]:
    outcomes = {part.about for part in parts if part.is_scan}
    notices = []
    if outcomes and with_pictures:
        notices.append(
            "Some hosts do not show you pictures. If you see none, say so; do not guess."
        )
    if RECOGNISED in outcomes:
        notices.insert(0, "Text recognised from a picture (OCR) may have mistakes.")
    if NO_TESSERACT in outcomes:
        notices.append(
            "To have pictures read, the user can install tesseract: see `sfiles doctor`."
        )
    return notices
