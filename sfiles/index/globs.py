"""Queries such as `src/**/*.{ts,tsx}`, newest hits first."""

import fnmatch
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice

from sfiles.base.patterns import plain_globs
from sfiles.index.ground import Entry, Ground, Zone
from sfiles.index.keys import fold, text_key
from sfiles.index.scan import scan
from sfiles.index.table import Span

_WILD = re.compile(r"\[.*\]|[*?]")
_BETWEEN_GLOBS = re.compile(r"(?: *[,;|] *| or )(?=\*)")
_MOST_FORMS = 32
# Dates are not stored, so each hit costs a `stat`. Granted hits are all dated.
_DATED_ELSEWHERE = 1000


def is_glob(query: str) -> bool:
    return bool(_WILD.search(query) or re.search(r"\{.*,.*\}", query))


def by_glob(ground: Ground, query: str) -> Iterator[Entry]:
    """Granted hits come before the others. An entry may be yielded more than once."""
    # A space parts globs only after a suffix: `tax *.pdf` is not every PDF.
    query = re.sub(r"(\.\w+) +(?=\*)", r"\1,", query)
    forms = (part for form in plain_globs(query) for part in _BETWEEN_GLOBS.split(form))
    globs = [_Glob(form) for form in islice(forms, _MOST_FORMS)]
    for zones in ground.layers:
        yield from _newest_first(
            entry
            for zone in zones
            for span in zone.granted
            for glob in globs
            for entry in glob.entries(zone, span)
        )
        rest = (entry for zone in zones for g in globs for entry in g.entries(zone, zone.whole))
        while batch := list(islice(rest, _DATED_ELSEWHERE)):
            yield from _newest_first(batch)


class _Glob:
    """It may start at any folder, unless it starts with a slash. fnmatch cannot be made to hang."""

    def __init__(self, pattern: str) -> None:
        *folders, name = pattern.rstrip("/").split("/")
        if name == "**":
            folders, name = [*folders, "**"], "*"
        self._only_folders = pattern.endswith("/")
        self._steps = folders if folders[:1] == [""] else ["**", *folders]
        self._name_fits = re.compile(fnmatch.translate(name)).match
        self._folder_fits = cache(self._follow)
        literals = [text_key(piece) for piece in _WILD.split(f"/{name}/".replace("/", "\0"))]
        self._needles = [piece for piece in literals if piece.strip(b"\0")] or [b"\0"]

    def entries(self, zone: Zone, span: Span) -> Iterator[Entry]:
        table, anywhere = zone.table, set(self._steps) == {"**"}
        for offset in scan(table, span, self._needles):
            folder, name = table.entry(offset)
            if (
                name.rstrip(b"/")
                and (name.endswith(b"/") or not self._only_folders)
                and self._name_fits(fold(os.fsdecode(name.rstrip(b"/"))))
                and (anywhere or len(self._steps) in self._folder_fits(folder))
            ):
                yield folder, name

    def _follow(self, folder: bytes) -> frozenset[int]:
        """Each count of steps that can use up the folder's path."""
        steps = self._steps
        if not folder:
            counts = {0}
        else:
            above, slash, last = folder[:-1].rpartition(b"/")
            name = fold(os.fsdecode(last))
            counts = {
                count + (steps[count] != "**")
                for count in self._folder_fits(above + slash)
                if count < len(steps) and fnmatch.fnmatchcase(name, steps[count])
            }
        for count, step in enumerate(steps):
            if step == "**" and count in counts:
                counts.add(count + 1)
        return frozenset(counts)


def _newest_first(entries: Iterable[Entry]) -> Iterator[Entry]:
    dated = []
    for folder, name in entries:
        with suppress(OSError):
            dated.append((-os.lstat(folder + name).st_mtime, folder, name))
    return ((folder, name) for _, folder, name in sorted(dated))
