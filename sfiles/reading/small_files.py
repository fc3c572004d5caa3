"""A small file's whole text, for replies that spare the model a call to `read_file`."""

import re

from sfiles.access.gate import Checked
from sfiles.base.refusal import Refusal
from sfiles.reading.documents import TABLE_NOTICE, format_for
from sfiles.reading.files import read_file

_LARGEST_DOCUMENT = 200_000
_WHOLE = re.compile(r".*: lines 1-(\d+) of \1")


def small_text(file: Checked, longest: int) -> str | None:
    """Without line numbers, which a model would copy. None if it is longer, or has no text."""
    try:
        size = file.path.stat().st_size
        if size > (_LARGEST_DOCUMENT if format_for(file) else 4 * longest):
            return None
        heading, *lines = read_file(file, 2 * longest + 500).text.split("\n")
    except (Refusal, OSError):
        return None
    text = "\n".join(re.sub(r"^\d+\|", "", line) for line in lines if line != TABLE_NOTICE)
    return text if _WHOLE.fullmatch(heading) and len(text) <= longest else None
