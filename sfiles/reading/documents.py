"""A document as a reply. `read_document` runs in a child process."""

from collections.abc import Sequence

from sfiles.access.gate import Checked
from sfiles.base.display import one_line, shortened
from sfiles.base.refusal import Refusal
from sfiles.documents.document import Document, File, Unreadable
from sfiles.documents.formats import IMAGE, LARGEST, PDF, Format, extract, format_of
from sfiles.reading.lines import blocks_of
from sfiles.reading.paging import MAY_BE_UNSEEN, Reading, Source, Wanted, page
from sfiles.reading.wording import short_path

_MOST_SEARCHED = 20 * 10**6


def format_for(file: Checked) -> Format | None:
    with file.open() as opened:
        return format_of(file.path.name, opened.read(1024))


def read_document(
    file: Checked, found: Format, wanted: Wanted, pages: str, budget: int
) -> Reading | None:
    """None for a notebook that does not parse: it is best shown as the text that it is."""
    name = short_path(file.path, budget // 5)
    if found == PDF:
        from sfiles.reading.pdf import read_pdf

        return read_pdf(file, name, wanted, pages, budget)
    if found == IMAGE:
        from sfiles.documents.image import shown

        what, picture = shown(File(str(file), file.read_bytes(LARGEST)))
        return Reading(f"{name}: {what}.\n{MAY_BE_UNSEEN}", (picture,))
    try:
        document = extract(str(file), file.read_bytes(LARGEST))
    except Unreadable:
        if found.kind == "notebook":
            return None
        raise
    notices = [*document.notes, *_sheet_starts(document)]
    if pages.strip() not in ("", "1"):
        notices.append("This file has no pages: use lines.")
    text = document.text
    source = Source(f"{name} ({found.kind})", lambda: blocks_of(text), notices)
    return Reading(page(source, wanted, budget))


def searchable_texts(files: Sequence[Checked]) -> list[dict[str, str] | None]:
    """For each file its text by page, or under "" if it has no pages.

    Empty if it cannot be read, and None if it is a document by name alone.
    """
    return [_searchable(file) for file in files]


def _searchable(file: Checked) -> dict[str, str] | None:
    try:
        if (found := format_for(file)) in (None, IMAGE):
            return None
        document = extract(str(file), file.read_bytes(LARGEST), recognise=False)
    except Refusal:
        return {}
    texts = (
        {p.place: p.text for p in document.parts if p.text} if found == PDF else {"": document.text}
    )
    return texts if sum(map(len, texts.values())) <= _MOST_SEARCHED else {}


def _sheet_starts(document: Document) -> list[str]:
    starts, line = [], 1
    for part in document.parts:
        if part.place.startswith("sheet "):
            starts.append(f"{one_line(part.place.removeprefix('sheet '))} at line {line}")
        line += len(part.lines())
    return [shortened(f"Sheets: {', '.join(starts)}.", 600)] if len(starts) > 1 else []
