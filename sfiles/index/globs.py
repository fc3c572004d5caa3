"""Queries such as `src/**/*.{ts,tsx}`, newest hits first."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice

from sfiles.base.globs import MOST_FORMS, Glob, Reached, plain_globs
from sfiles.index.area import Entry, SearchArea, Section
from sfiles.index.keys import fold, text_key
from sfiles.index.scan import scan
from sfiles.index.table import Span

_WILD = re.compile(r"\[.*\]|[*?]")
_BETWEEN_GLOBS = re.compile(r"(?: *[,;|] *| or )(?=\*)")
# Dates are not stored, so each hit costs a `stat`. Granted hits are all dated.
_DATED_ELSEWHERE = 1000


def is_glob(query: str) -> bool:
    return bool(_WILD.search(query) or re.search(r"\{.*,.*\}", query))


def by_glob(area: SearchArea, query: str) -> Iterator[Entry]:
    """Granted hits come before the others. An entry may be yielded more than once."""
    # A space parts globs only after a suffix: `tax *.pdf` is not every PDF.
    query = re.sub(r"(\.\w+) +(?=\*)", r"\1,", query)
    forms = (part for form in plain_globs(query) for part in _BETWEEN_GLOBS.split(form))
    globs = [_GlobSearch(form) for form in islice(forms, MOST_FORMS)]
    for sections in area.layers:
        yield from _newest_first(
            entry
            for section in sections
            for span in section.granted
            for glob in globs
            for entry in glob.entries(section, span)
        )
        rest = (
            entry
            for section in sections
            for g in globs
            for entry in g.entries(section, section.whole)
        )
        while batch := list(islice(rest, _DATED_ELSEWHERE)):
            yield from _newest_first(batch)


class _GlobSearch:
    """A glob may start at any folder, unless it starts with a slash."""

    def __init__(self, pattern: str) -> None:
        self._glob = Glob(pattern, anywhere=not pattern.startswith("/"))
        self._only_folders = pattern.endswith("/")
        self._reached = cache(self._follow)
        *folders, name = self._glob.steps
        self._names_folders = set(folders) != {"**"}
        literals = [text_key(piece) for piece in _WILD.split(f"\0{name}\0")]
        self._needles = [piece for piece in literals if piece.strip(b"\0")] or [b"\0"]

    def entries(self, section: Section, span: Span) -> Iterator[Entry]:
        table, glob = section.table, self._glob
        for offset in scan(table, span, self._needles):
            folder, name = table.entry(offset)
            if name.rstrip(b"/") and (name.endswith(b"/") or not self._only_folders):
                reached = self._reached(folder) if self._names_folders else glob.start
                if glob.ends_with(reached, fold(os.fsdecode(name.rstrip(b"/")))):
                    yield folder, name

    def _follow(self, folder: bytes) -> Reached:
        above, slash, last = folder[:-1].rpartition(b"/")
        if not last:
            return self._glob.start
        return self._glob.after(self._reached(above + slash), fold(os.fsdecode(last)))


def _newest_first(entries: Iterable[Entry]) -> Iterator[Entry]:
    dated = []
    for folder, name in entries:
        with suppress(OSError):
            dated.append((-os.lstat(folder + name).st_mtime, folder, name))
    return ((folder, name) for _, folder, name in sorted(dated))
