"""A PDF's text by pages, with pictures of the pages that have none."""

import math
import re
from dataclasses import replace
from itertools import groupby

from sfiles.access.gate import Checked
from sfiles.base.pages import parse_pages
from sfiles.documents.document import Part
from sfiles.documents.ocr import NO_TIME, UNREAD
from sfiles.documents.pdf import Pages, is_form, notes, opened, picture
from sfiles.reading.lines import blocks_of
from sfiles.reading.paging import PAGE_LINES, Reading, Source, Wanted, page
from sfiles.reading.scans import scan_notices

MOST_PAGES = 20
MOST_PICTURES = 5
_MOST_FILTERED = 1000
_FRAME = 450


def read_pdf(
    file: Checked, name: str, wanted: Wanted, pages: str, budget: int, deadline: float
) -> Reading:
    with file.open() as stream, opened(str(file), stream) as pdf:
        asked = parse_pages(pages, len(pdf))
        book = Pages(pdf)
        if wanted.containing:
            taken = asked[:_MOST_FILTERED]
            wanted = replace(wanted, containing=" ".join(wanted.containing.split()) or " ")
            parts = {number: book.part(number, deadline) for number in taken}
            lines = [
                f"({part.place}{', recognised' if part.is_scan else ''}) {line}"
                for part in parts.values()
                for line in _unbroken(part.text, wanted.containing).splitlines()
            ]
            notices = ["To read around a line, send its page as pages, with no lines."]
            if unread := [n for n, part in parts.items() if part.about in UNREAD]:
                notices.insert(0, f"Scanned pages were not searched: {_spelled(unread)}.")
        else:
            taken = asked[-MOST_PAGES:] if wanted.tail else asked[:MOST_PAGES]
            parts = _gathered(book, taken, budget if wanted == Wanted() else None, deadline)
            taken, lines = list(parts), [line for part in parts.values() for line in part.lines()]
            notices = scan_notices(parts.values(), with_pictures=True)
        if is_form(pdf):
            notices.insert(0, "This is a form: call read_form for its fields and answers.")
        rest = [number for number in asked if number > taken[-1]]
        rest = rest or list(range(taken[-1] + 1, len(pdf) + 1))
        noun = "pages" if len(taken) > 1 else "page"
        source = Source(
            f"{name} (PDF, {noun} {_spelled(taken)} of {len(pdf)})",
            lambda: blocks_of("\n".join(lines)),
            notices + notes(pdf),
            resend=f'pages="{_spelled(taken)}", ',
            afterwards=f'More: call read_file with pages="{_spelled(rest)}".' if rest else "",
        )
        text = page(source, wanted, budget)
        scans = [number for number, part in parts.items() if part.is_scan and part.heading in text]
        return Reading(text, tuple(picture(pdf, number) for number in scans))


def _gathered(
    book: Pages, numbers: list[int], budget: int | None, deadline: float
) -> dict[int, Part]:
    """With a budget, as many pages as fit whole."""
    parts: dict[int, Part] = {}
    size, lines, scans = _FRAME, 0, 0
    for number in numbers:
        part = book.part(number, deadline if scans < MOST_PICTURES else -math.inf)
        size += sum(len(line) + 5 for line in part.lines())
        lines += len(part.lines())
        scans += part.is_scan
        overflows = budget and (size > budget or lines > PAGE_LINES)
        if parts and (overflows or scans > MOST_PICTURES or part.about == NO_TIME):
            break
        parts[number] = part
    return parts


def _unbroken(text: str, phrase: str) -> str:
    """A PDF breaks its lines anywhere, even in a word, so those that part the phrase are joined."""
    signs = {" ": r"\s+", "-": "-\n?"}
    pattern = "(?:-\n)?".join(signs.get(letter, re.escape(letter)) for letter in phrase)

    def rejoined(found: re.Match[str]) -> str:
        whole = " ".join(found[0].replace("-\n", "-" if "-" in phrase else "").split())
        return whole if phrase.strip() else found[0]

    return re.sub(pattern, rejoined, text, flags=re.IGNORECASE)


def _spelled(numbers: list[int]) -> str:
    """`1-3,7`, as parse_pages reads it."""
    runs = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    spans = ([number for _, number in run] for _, run in runs)
    return ",".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans)
