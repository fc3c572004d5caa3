"""A form as text with numbered markers."""

import textwrap
from collections.abc import Iterator

from sfiles.base.display import show_numbers
from sfiles.base.pages import parse_pages
from sfiles.base.refusal import Refusal
from sfiles.forms.document import open_document
from sfiles.forms.fields import Form, Page
from sfiles.forms.layout import Item, Spot
from sfiles.forms.markers import marker, plain
from sfiles.forms.results import FormReading, Values
from sfiles.forms.widgets import Kind

_LINE = 380


def read(pdf: bytes, pages: str) -> FormReading:
    document = open_document(pdf)
    count = len(document.printed)
    wanted = parse_pages(pages, count)
    form = Form(document)
    lines: list[str] = []
    for number in wanted:
        lines.append(f"--- Page {number} of {count} ---")
        page = form.page(number)
        if twin := next((n for n in wanted if n < number and _repeats(form, page, n)), None):
            lines.append(f"(A copy of page {twin}, with the same fields.)")
        else:
            lines += _page_lines(form, page)
    notes = [document.locked] if document.locked else document.notes
    if textless := [number for number in wanted if _lacks_text(form.page(number))]:
        notes.append(
            f"Page {', '.join(map(str, textless))} has little or no readable text, so the labels "
            "are the fields' own names. Check them with the user."
        )
    return FormReading("\n".join(lines), len(form.fields), tuple(notes))


def compare(pdf: bytes, values: Values) -> None:
    fields = Form(open_document(pdf)).fields
    wrong = [n for n, value in values if n not in fields or fields[n].widget.value != value]
    if wrong:
        raise Refusal(
            f"The filled copy does not hold the answers to {show_numbers(wrong[:20])}.",
            "Read the form and fill it again.",
        )


def _repeats(form: Form, page: Page, earlier: int) -> bool:
    """Forms in triplicate would take three times the room."""
    other = form.page(earlier)
    fields = {spot.widget.identity for spot in page.spots}
    if not fields or not fields <= {spot.widget.identity for spot in other.spots}:
        return False
    return len(page.words - other.words) < len(page.words) / 10


def _lacks_text(page: Page) -> bool:
    return sum(map(len, page.words)) < 2 * len(page.spots)


def _page_lines(form: Form, page: Page) -> Iterator[str]:
    listed: dict[str, int] = {}
    for row in page.rows:
        line = ""
        for piece in (piece for item in row for piece in _pieces(form, item, listed)):
            if line and len(line) + len(piece) >= _LINE:
                yield line
                line = ""
            line = f"{line} {piece}".lstrip()
        yield line
    yield from textwrap.wrap(plain(page.sideways), _LINE)


def _pieces(form: Form, item: Item, listed: dict[str, int]) -> list[str]:
    if not isinstance(item, Spot):
        return textwrap.wrap(plain(item.text), _LINE)
    if item.widget.kind is Kind.SIGNATURE:
        mark = "[signature]"
    else:
        mark = marker(item, form.field_at(item).number, listed)
    whole = f"{plain(item.lead)} {mark}".lstrip()
    return [whole] if len(whole) < _LINE else [plain(item.lead), mark]
