"""A made-up library of PDFs and office files, with words planted where a search must find them."""

import random
import re
from collections import Counter
from functools import partial
from itertools import accumulate
from pathlib import Path

from benchmarks.tree import kept, library_sources
from sfiles.documents.writing.new_word import from_markdown
from sfiles.documents.writing.new_workbook import from_csv
from tests.reading.samples import pdf

PDFS, OFFICE_FILES, PAGES = 500, 2000, 60
# Each stands once in the last file of each kind.
RARE_WORD, RARE_PHRASE = "zebracrossing", "return the value of every string"


def library(share: float) -> Path:
    return kept(f"library-{share:g}", partial(_fill, share))


def _fill(share: float, folder: Path) -> None:
    """Words from Python's standard library, as unevenly frequent as those of a language."""
    seen: Counter[bytes] = Counter()
    for source in library_sources():
        seen.update(re.findall(rb"\b[a-z]{2,14}\b", source.read_bytes()))
    words = [word.decode() for word, _ in seen.most_common(30_000)]
    weights = list(accumulate(1 / (rank + 3) for rank in range(len(words))))
    draw = partial(random.Random(1).choices, words, cum_weights=weights)

    def lines(count: int, length: int, is_planted: bool) -> list[str]:
        made = [" ".join(draw(k=length)) for _ in range(count)]
        return [*made, RARE_WORD, RARE_PHRASE] if is_planted else made

    def book(is_last: bool) -> bytes:
        return pdf(*(lines(45, 11, is_last and page == PAGES) for page in range(1, PAGES + 1)))

    def letter(is_last: bool) -> bytes:
        return from_markdown("\n\n".join(lines(20, 50, is_last)))

    def table(is_last: bool) -> bytes:
        rows = (f"{n},{text},{n * 7 % 500}.25" for n, text in enumerate(lines(100, 4, is_last)))
        return from_csv("\n".join(["number,item,price", *rows]))[0]

    kinds = {"pdf": (PDFS, book), "docx": (OFFICE_FILES * 0.7, letter)}
    kinds["xlsx"] = (OFFICE_FILES * 0.3, table)
    for suffix, (whole, make) in kinds.items():
        for number in range(1, (count := max(1, round(whole * share))) + 1):
            path = folder / f"shelf {number // 50}" / f"{draw()[0]} {number}.{suffix}"
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(make(number == count))
