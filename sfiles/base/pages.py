"""Page ranges as a model types them."""

import re

from sfiles.base.display import counted, one_line, shortened
from sfiles.base.refusal import Refusal

_RANGE = re.compile(r"(\d{1,9})(?:(-)(\d{1,9})?)?")


def parse_pages(text: str, page_count: int) -> list[int]:
    """`3`, `1-5`, `4-` or `1,3,5` as sorted page numbers from 1. No text means every page.

    A range may run past the last page, since a model cannot know the count before it asks.
    """
    tidy = re.sub(r"pages?|[\[\]\"']", "", text.lower())
    tidy = re.sub(r"\s*(?:[-–—]|\.\.|to)\s*", "-", tidy).strip()
    if tidy in ("", "all"):
        return list(range(1, page_count + 1))
    pages: set[int] = set()
    for part in re.split(r"[\s,;]+", tidy.removesuffix(",")):
        found = _RANGE.fullmatch(part)
        if not found or (found[3] and int(found[3]) < int(found[1])):
            raise Refusal(
                f'"{shortened(one_line(text), 40)}" is not a list of pages.',
                'Send pages such as "3", "1-5" or "1,3,5".',
            )
        first = int(found[1])
        if not 1 <= first <= page_count:
            raise Refusal(
                f"There is no page {first}: the file has {counted(page_count, 'page')}.",
                f"Send pages from 1 to {page_count}.",
            )
        last = int(found[3] or (page_count if found[2] else first))
        pages.update(range(first, min(last, page_count) + 1))
    return sorted(pages)
