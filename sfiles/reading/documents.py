"""What runs in a child process: a damaged document can hang or crash the library that reads it.

Each reader is imported only when its kind of file turns up.
"""

from collections.abc import Sequence

from sfiles.access.gate import Checked
from sfiles.base.display import one_line, shortened
from sfiles.base.refusal import Refusal
from sfiles.reading.kinds import Kind, kind_of
from sfiles.reading.lines import blocks_of
from sfiles.reading.paging import Reading, Source, Wanted, page
from sfiles.reading.wording import short_path

SHEET_HEADING = "--- sheet "
_LONGEST_LINE = 2000
_MOST_SEARCHED = 20 * 10**6


def read_document(
    file: Checked, kind: Kind, wanted: Wanted, pages: str, budget: int
) -> Reading | None:
    """None for a notebook that does not parse: it is best shown as the text that it is."""
    name = short_path(file.path, budget // 5)
    if kind == "PDF":
        from sfiles.reading.pdf import read_pdf

        return read_pdf(file, name, wanted, pages, budget)
    if kind == "image":
        from sfiles.reading.pictures import read_image

        return read_image(file, name)
    if (text := _text_of(file, kind)) is None:
        return None
    notices = _sheet_starts(text) if kind == "spreadsheet" else []
    if pages.strip() not in ("", "1"):
        notices.append("This file has no pages: use lines.")
    return Reading(
        page(Source(f"{name} ({kind})", lambda: blocks_of(text), notices), wanted, budget)
    )


def searchable_texts(files: Sequence[Checked]) -> list[dict[str, str] | None]:
    """For each file its text by page, or under "" if it has no pages.

    Empty if it cannot be read, and None if it is a document by name alone.
    """
    return [_searchable(file) for file in files]


def _searchable(file: Checked) -> dict[str, str] | None:
    try:
        with file.open() as opened:
            kind = kind_of(file.path, opened.read(1024))
        if kind is None or kind == "image":
            return None
        if kind == "PDF":
            from sfiles.reading.pdf import page_texts

            texts = {f"page {number}": text for number, text in page_texts(file).items() if text}
        else:
            texts = {"": _text_of(file, kind) or ""}
    except Refusal:
        return {}
    return texts if sum(map(len, texts.values())) <= _MOST_SEARCHED else {}


def _text_of(file: Checked, kind: Kind) -> str | None:
    if kind == "Word document":
        from sfiles.reading.office import word_lines

        return _wrapped(word_lines(file))
    if kind == "spreadsheet":
        from sfiles.reading.office import sheet_lines

        return _wrapped(sheet_lines(file, SHEET_HEADING))
    from sfiles.reading.notebook import notebook_lines

    lines = notebook_lines(file)
    return None if lines is None else _wrapped(lines)


def _wrapped(lines: list[str]) -> str:
    """Nobody edits this text, so a long paragraph can be broken up rather than cut short."""
    pieces = []
    for line in "\n".join(lines).splitlines():
        start = 0
        while len(line) - start > _LONGEST_LINE:
            end = line.rfind(" ", start, start + _LONGEST_LINE) + 1 or start + _LONGEST_LINE
            pieces.append(line[start:end])
            start = end
        pieces.append(line[start:])
    return "\n".join(pieces)


def _sheet_starts(text: str) -> list[str]:
    starts = [
        f"{one_line(line.removeprefix(SHEET_HEADING).rpartition(', columns')[0])} at line {number}"
        for number, line in enumerate(text.split("\n"), 1)
        if line.startswith(SHEET_HEADING)
    ]
    return [shortened(f"Sheets: {', '.join(starts)}.", 600)] if len(starts) > 1 else []
