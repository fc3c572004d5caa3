"""`read_file(about)`: the part of a file that some free words ask for."""

import re
from contextlib import suppress

from sfiles.access.gate import Checked
from sfiles.actions.model import wishes
from sfiles.base.encoding import decode
from sfiles.base.isolated import run_isolated
from sfiles.base.refusal import Refusal
from sfiles.base.words import words_of
from sfiles.changes.reasons import line_described
from sfiles.changes.replacement import next_call
from sfiles.documents import delimited
from sfiles.documents.writing.names import WORKBOOKS
from sfiles.reading.documents import format_for
from sfiles.reading.paging import SECONDS
from sfiles.reading.small_files import small_text
from sfiles.reading.source_code import SourceCode
from sfiles.reading.tables import query_file
from sfiles.reading.wording import NOW_ANSWER, joined, short_path
from sfiles.search.answer import answer
from sfiles.search.excerpts import best_lines
from sfiles.search.texts import TextIndex

_SMALL_FILE = 3000
_LONGEST_PART = 2000
_LONGEST_POINTER = 200
_TOP = 1200
_LARGEST_SEARCHED = 20 * 10**6
_TABLES = (*delimited.SUFFIXES, *WORKBOOKS, ".xls", ".ods")
_PAGES = re.compile(r"(?i)(?:the )?(?:pages?|slides?) (\d+(?: ?[-,] ?\d+)*)")
_LINES = re.compile(
    r"(?i)(?:the )?(?:lines? \d+|(?:lines? )?\d+ ?(?:-|to) ?\d+|(?:first|last) \d+(?: lines)?)"
)
_MEANS_ALL = re.compile(
    r"(?i)(?:\W*\b(?:all|everything|whole|entire|full|summar\w+|overview"
    r"|the|of|file|document|text|contents?|code)\b)*\W*"
)
_TO_CHANGE = re.compile(r"(?i)(?:to |the lines? to |what to )?(?:fix|correct|change|update|edit)\b")
_MORE = 'This is only a part. For more, call read_file with about="all" or about="lines 1-80".'


def range_in(about: str) -> tuple[str, str]:
    """The lines, and the pages, if the words are nothing but one of those."""
    if pages := _PAGES.fullmatch(about.strip()):
        return "", pages[1].replace(" ", "")
    is_range = _LINES.fullmatch(about.strip()) and not re.fullmatch(r"(19|20)\d\d-\d+", about)
    return about if is_range else "", ""


def part_about(file: Checked, texts: TextIndex, about: str, room: int) -> str:
    """Empty if the file is best read from its top."""
    title = short_path(file.path, room // 5)
    totals = totals_of(file, min(room // 2, _LONGEST_PART))
    step = _next_step(about)
    room -= len(title + totals + step + _MORE) + 20
    if (whole := small_text(file, min(room, _SMALL_FILE))) is not None:
        left = room - len(whole)
        lead = best_line(totals, about, left) if totals else pointer(whole, about, left)
        return joined(lead, f"{title}, whole file:", whole, totals) + step
    if _MEANS_ALL.fullmatch(about[:200]):
        return ""
    lines = best_part(file, texts, about, min(room, _LONGEST_PART))
    return joined(lines, totals, _MORE) + step if lines or totals else ""


def pointer(text: str, words: str, room: int) -> str:
    """A line to stand first, since a small model answers with the first, and cannot count."""
    said, count = best_line(text, words, room), len(_filled_lines(text))
    if not said and count > 1 and wishes.asks_for_count(words):
        said = f"The file has {count} lines, not counting empty ones and # headings."
    return said if len(said) < room else ""


def best_line(text: str, words: str, room: int) -> str:
    lines = _filled_lines(text)
    if not (index := line_described(lines, words)):
        return ""
    # A line that holds nothing but the words is a title, and the answer is below it.
    if set(words_of(lines[index])) <= set(words_of(words)) or lines[index].endswith(":"):
        return ""
    said = f"Found: {lines[index].strip()}"
    return said if len(said) < min(room, _LONGEST_POINTER) else ""


def _filled_lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip() and line[0] != "#"]


def room_for_top(about: str, room: int) -> int:
    """Where no word fits, a full page would swamp a small model."""
    return room if _MEANS_ALL.fullmatch(about[:200]) else min(room, _TOP)


def best_part(file: Checked, texts: TextIndex, about: str, room: int) -> str:
    """The definition that the words name, or the lines that fit them best. It may be empty."""
    if (code := SourceCode.of(file)) and (name := code.mentioned_in(about)):
        return code.definition(name, room)
    if format_for(file):
        hits = answer(texts, [file], about, room)
        return hits.text if hits.files else ""
    with suppress(Refusal):
        text = re.sub(r"\r\n?", "\n", decode(file.read_bytes(_LARGEST_SEARCHED)).text)
        if lines := best_lines(text, about, room):
            return f"{short_path(file.path, room // 5)}, best lines:\n{lines}"
    return ""


def is_table(file: Checked) -> bool:
    return file.path.suffix.lower() in _TABLES


def totals_of(file: Checked, room: int) -> str:
    """Shown a table's rows, a model adds them up itself, and gets it wrong."""
    if is_table(file):
        with suppress(Refusal):
            return run_isolated(SECONDS, query_file, file, None, "", room)
    return ""


def _next_step(about: str) -> str:
    """Unless it is led on, a small model says that a change is made, or reads the file again."""
    return "\n\n" + (next_call("edit_file") if _TO_CHANGE.match(about) else NOW_ANSWER)
