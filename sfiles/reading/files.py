"""`read_file`: tells what kind of file it is, and hands it to the reader for that kind."""

import os
import re
from collections.abc import Iterator

from sfiles.access.gate import Checked
from sfiles.base.display import show_size
from sfiles.base.encoding import Encoding, NotText, detect_file
from sfiles.base.isolated import TooBig, TooSlow, run_isolated
from sfiles.base.refusal import Refusal, refusing_with
from sfiles.documents import delimited
from sfiles.documents.document import Unreadable
from sfiles.reading.documents import TABLE_NOTICE, format_for, read_document
from sfiles.reading.lines import Block, as_text, blocks
from sfiles.reading.paging import NO_PAGES, SECONDS, Reading, Source, Wanted, page
from sfiles.reading.wording import short_path

_COUNTED_SIZE = 50 * 10**6
_SOURCE = "source"


def read_file(
    file: Checked, budget: int, lines: str = "", containing: str = "", pages: str = ""
) -> Reading:
    wanted = Wanted.parse(lines, containing)
    pages = pages.strip().lower()
    notices = [TABLE_NOTICE] if file.path.suffix.lower() in delimited.SUFFIXES else []
    with refusing_with(f"{file} cannot be read", "Tell the user."):
        found = format_for(file)
        if found and not (found.is_text and _wants_source(pages, containing)):
            try:
                return run_isolated(SECONDS, read_document, file, found, wanted, pages, budget)
            except (Unreadable, TooSlow, TooBig) as refusal:
                if not found.is_text:
                    raise
                notices.append(f"This is its source, not the {found.kind}. {refusal.reason}")
        return Reading(page(_plain(file, pages, budget, notices), wanted, budget))


def _wants_source(pages: str, containing: str) -> bool:
    return pages == _SOURCE or bool(re.search(r"</?[a-z]+[ >]|\w=\"", containing))


def _plain(file: Checked, pages: str, budget: int, notices: list[str]) -> Source:
    with file.open() as opened:
        size = os.fstat(opened.fileno()).st_size
        try:
            encoding = detect_file(opened)
        except NotText:
            raise Refusal(
                f"{file} is a binary file ({show_size(size)}), not text.",
                "Ask the user for it as text, PDF, .docx or .xlsx.",
            ) from None

    def afresh() -> Iterator[Block]:
        with file.open() as opened:
            yield from blocks(as_text(opened, encoding))

    too_big = size > _COUNTED_SIZE
    facts = ", ".join(filter(None, [show_size(size) if too_big else "", _guess(encoding)]))
    title = short_path(file.path, budget // 5) + (f" ({facts})" if facts else "")
    if pages not in ("", "1", _SOURCE):
        notices = [NO_PAGES, *notices]
    resend = f'pages="{_SOURCE}", ' if pages == _SOURCE else ""
    return Source(title, afresh, notices, too_big, resend)


def _guess(encoding: Encoding) -> str:
    return f"encoding guessed: {encoding.name}" if encoding.guessed else ""
