"""A document as a reply. `read_document` runs in a child process."""

import re
import time
from dataclasses import replace
from itertools import accumulate

from sfiles.access.gate import Checked
from sfiles.base.display import one_line, shortened
from sfiles.base.pages import parse_pages
from sfiles.documents.document import Document, File, Part
from sfiles.documents.formats import IMAGE, LARGEST, PDF, WEB_PAGE, Format, extract, format_of
from sfiles.reading.lines import blocks_of
from sfiles.reading.paging import NO_PAGES, Reading, Source, Wanted, page
from sfiles.reading.scans import RECOGNITION_SECONDS, scan_notices
from sfiles.reading.web_pages import is_source
from sfiles.reading.wording import joined, short_path

TABLE_NOTICE = "For a sum or a count, call query_table: do not add up rows yourself."


def format_for(file: Checked) -> Format | None:
    """None for what is read as plain text, which a web page's source is."""
    with file.open() as opened:
        start = opened.read(1024)
    found = format_of(file.path.name, start)
    return None if found == WEB_PAGE and is_source(file, start) else found


def read_document(file: Checked, found: Format, wanted: Wanted, pages: str, budget: int) -> Reading:
    name = short_path(file.path, budget // 5)
    deadline = time.monotonic() + RECOGNITION_SECONDS
    if found == PDF:
        from sfiles.reading.pdf import read_pdf

        return read_pdf(file, name, wanted, pages, budget, deadline)
    data = file.read_bytes(LARGEST)
    document = extract(str(file), data, deadline=deadline)
    if found == IMAGE:
        return _image(File(str(file), data), document, name, wanted, budget)
    source = _source(f"{name} ({found.kind})", document, wanted, pages)
    if found.kind == "spreadsheet":
        source.notices.append(TABLE_NOTICE)
    if found == WEB_PAGE:
        source.notices.append('For its HTML, with links and scripts, send pages="source".')
    return Reading(page(source, wanted, budget))


def _image(file: File, document: Document, name: str, wanted: Wanted, budget: int) -> Reading:
    from sfiles.documents.image import shown

    what, picture = shown(file)
    notices = scan_notices(document.parts, with_pictures=True)
    if not any(part.text for part in document.parts):
        about = document.parts[0].about.removeprefix(": ")
        return Reading(shortened(joined(f"{name}: {what}; {about}.", *notices), budget), (picture,))
    source = Source(f"{name} ({what})", lambda: blocks_of(document.text), notices)
    return Reading(page(source, wanted, budget), (picture,))


def _source(title: str, document: Document, wanted: Wanted, pages: str) -> Source:
    notices = [*scan_notices(document.parts, with_pictures=False), *document.notes]
    slides = [part for part in document.parts if re.fullmatch(r"slide \d+", part.place)]
    resend = ""
    if slides and pages.strip():
        numbers = parse_pages(pages, len(slides))
        document = replace(document, parts=[slides[number - 1] for number in numbers])
        resend = f'pages="{one_line(pages)}", '
    elif pages.strip() not in ("", "1"):
        notices.append(NO_PAGES)
    parts = [part.lines() for part in document.parts]
    starts = list(zip(accumulate(map(len, parts), initial=1), document.parts, strict=False))
    notices += _where(starts, wanted)
    if wanted.containing and len(starts) > 1:
        parts = [_placed(part, lines) for part, lines in zip(document.parts, parts, strict=True)]
    text = "\n".join(line for lines in parts for line in lines)
    return Source(title, lambda: blocks_of(text), notices, resend=resend)


def _where(starts: list[tuple[int, Part]], wanted: Wanted) -> list[str]:
    """The heading that a later page of lines has left behind, and where each sheet starts."""
    notices = []
    earlier = [part for line, part in starts if wanted.tail or line < wanted.first]
    if earlier and earlier[-1].place and wanted.first not in (line for line, _ in starts):
        verb = "Ends" if wanted.tail else "Starts"
        notices.append(f"{verb} in {earlier[-1].place}{earlier[-1].about}.")
    sheets = [
        f"{one_line(part.place.removeprefix('sheet '))} at line {line}"
        for line, part in starts
        if part.place.startswith("sheet ")
    ]
    if len(sheets) > 1:
        notices.append(shortened(f"Sheets: {', '.join(sheets)}.", 600))
    return notices


def _placed(part: Part, lines: list[str]) -> list[str]:
    """A line that is shown without its heading says where it stands."""
    if not part.place:
        return lines
    place = part.place + re.sub(r", columns A to \w+$", "", part.about)
    return [lines[0], *(f"{line}  ({place})" for line in lines[1:])]
