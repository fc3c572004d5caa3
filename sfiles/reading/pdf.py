"""A PDF's text by pages, with pictures of the pages that have none."""

import re
from dataclasses import replace
from itertools import groupby
from typing import Any

from sfiles.access.gate import Checked
from sfiles.base.pages import parse_pages
from sfiles.documents.document import Part
from sfiles.documents.pdf import is_form, opened, page_part, picture
from sfiles.reading.lines import blocks_of
from sfiles.reading.paging import MAY_BE_UNSEEN, PAGE_LINES, Reading, Source, Wanted, page

MOST_PAGES = 20
MOST_PICTURES = 5
_MOST_FILTERED = 1000
_FRAME = 450


def read_pdf(file: Checked, name: str, wanted: Wanted, pages: str, budget: int) -> Reading:
    with file.open() as stream, opened(str(file), stream) as pdf:
        asked = parse_pages(pages, len(pdf))
        if wanted.containing:
            taken = asked[:_MOST_FILTERED]
            wanted = replace(wanted, containing=" ".join(wanted.containing.split()) or " ")
            texts = {n: _unbroken(page_part(pdf, n).text, wanted.containing) for n in taken}
            lines = [f"(page {n}) {line}" for n in taken for line in texts[n].splitlines()]
            scans: dict[int, Part] = {}
            notices = ["To read around a line, send its page as pages, with no lines."]
            if not all(texts.values()):
                notices.insert(0, "Pages with no text, such as scans, were not searched.")
        else:
            taken = asked[-MOST_PAGES:] if wanted.tail else asked[:MOST_PAGES]
            parts = _gathered(pdf, taken, budget if wanted == Wanted() else None)
            taken, lines = list(parts), [line for part in parts.values() for line in part.lines()]
            scans = {number: part for number, part in parts.items() if part.is_scan}
            notices = [f"Scanned pages come as pictures. {MAY_BE_UNSEEN}"] if scans else []
        if is_form(pdf):
            notices.insert(0, "This is a form: call read_form for its fields and answers.")
        rest = [number for number in asked if number > taken[-1]]
        rest = rest or list(range(taken[-1] + 1, len(pdf) + 1))
        source = Source(
            f"{name} (PDF, page{'s' * (len(taken) > 1)} {_spelled(taken)} of {len(pdf)})",
            lambda: blocks_of("\n".join(lines)),
            notices,
            resend=f'pages="{_spelled(taken)}", ',
            afterwards=f'More: call read_file with pages="{_spelled(rest)}".' if rest else "",
        )
        text = page(source, wanted, budget)
        return Reading(text, tuple(picture(pdf, n) for n in scans if scans[n].heading in text))


def _gathered(pdf: Any, numbers: list[int], budget: int | None) -> dict[int, Part]:
    """With a budget, as many pages as fit whole."""
    parts: dict[int, Part] = {}
    size, lines, scans = _FRAME, 0, 0
    for number in numbers:
        part = page_part(pdf, number)
        size += sum(len(line) + 5 for line in part.lines())
        lines += len(part.lines())
        scans += part.is_scan
        overflows = budget and (size > budget or lines > PAGE_LINES)
        if parts and (overflows or scans > MOST_PICTURES):
            break
        parts[number] = part
    return parts


def _unbroken(text: str, phrase: str) -> str:
    """A PDF breaks its lines anywhere, so those that part the phrase are joined."""
    pattern = r"(?i)" + r"\s+".join(map(re.escape, phrase.split()))
    return re.sub(pattern, lambda found: " ".join(found[0].split()), text)


def _spelled(numbers: list[int]) -> str:
    """`1-3,7`, as parse_pages reads it."""
    runs = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    spans = ([number for _, number in run] for _, run in runs)
    return ",".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans)
