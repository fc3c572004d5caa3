"""Reading and filling PDF forms. All but `parse_answers` block while a child process works."""

from collections.abc import Iterable

from sfiles.base.isolated import run_isolated
from sfiles.base.refusal import Refusal
from sfiles.forms.answers import parse_answers
from sfiles.forms.results import FieldChange, Filled, FormReading, Values

__all__ = [
    "FieldChange",
    "Filled",
    "FormReading",
    "fill_form",
    "is_fillable",
    "parse_answers",
    "pictures",
    "read_form",
    "verify",
]

DEADLINE_SECONDS = 35


def read_form(pdf: bytes, pages: str = "") -> FormReading:
    return run_isolated(DEADLINE_SECONDS, _read, pdf, pages)


def fill_form(pdf: bytes, answers: dict[int, str]) -> Filled:
    return run_isolated(DEADLINE_SECONDS, _fill, pdf, answers)


def verify(pdf: bytes, values: Iterable[tuple[int, str]]) -> None:
    """Refuses unless the file stores these values, as `Filled.values` gave them."""
    run_isolated(DEADLINE_SECONDS, _verify, pdf, tuple(values))


def pictures(pdf: bytes, numbers: Iterable[int]) -> list[tuple[int, bytes]]:
    """The number and a PNG of each page that holds one of these fields, which are framed."""
    return run_isolated(DEADLINE_SECONDS, _pictures, pdf, tuple(numbers))


def is_fillable(pdf: bytes) -> bool:
    try:
        return run_isolated(DEADLINE_SECONDS, _is_fillable, pdf)
    except Refusal:
        return False


# These run in the child, so the parent never imports a PDF library.


def _read(pdf: bytes, pages: str) -> FormReading:
    from sfiles.forms.reading import read

    return read(pdf, pages)


def _fill(pdf: bytes, answers: dict[int, str]) -> Filled:
    from sfiles.forms.filling import fill

    return fill(pdf, answers)


def _verify(pdf: bytes, values: Values) -> None:
    from sfiles.forms.reading import compare

    compare(pdf, values)


def _pictures(pdf: bytes, numbers: tuple[int, ...]) -> list[tuple[int, bytes]]:
    from sfiles.forms.picture import draw

    return draw(pdf, numbers)


def _is_fillable(pdf: bytes) -> bool:
    from sfiles.forms.document import open_document

    document = open_document(pdf)
    return not document.locked and any(widget.writable for widget in document.widgets)
