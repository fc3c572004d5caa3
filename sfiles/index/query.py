"""From a query to hits that exist and may be shown."""

import os
import re
import stat
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from sfiles.index.area import Entry, SearchArea
from sfiles.index.globs import by_glob, is_glob
from sfiles.index.hits import Hit
from sfiles.index.keys import fold
from sfiles.index.spellings import further_spellings, spellings
from sfiles.index.typos import corrections
from sfiles.index.visibility import Visibility, is_private
from sfiles.index.words import ANYWHERE, BY_ACCIDENT, by_words

_LONGEST = 500
_FEW = 10
# `*w2*.pdf` asks for no more than its words do, so it may be mended as they are.
_STARRED_WORD = re.compile(r"(?:\*\*/)?\*([\w'&-]+)\*(\.\w+)?")


@dataclass(frozen=True)
class Search:
    """`reached` holds the granted folders that can be reached without following a link."""

    area: SearchArea
    visible: Visibility
    reached: Set[bytes] | None
    wanted: int

    def answer(self, query: str) -> tuple[list[Hit], str]:
        """Tries ever looser readings. Returns the hits, and the correction if one was needed."""
        home = fold(os.fsdecode(self.visible.scope.home))
        query = fold(query[:_LONGEST]).replace("\0", " ").replace("\\", "/").strip(" \t\r\n\"'`")
        query = query.removeprefix("./")
        if query.startswith("~/"):
            query = home + query[2:]
        if is_glob(query):
            _, hits = self._shown((0, entry) for entry in by_glob(self.area, query))
            if word := _STARRED_WORD.fullmatch(query):
                query = f"{word[1]} {word[2] or ''}"
            if hits or ("*" in query and " " not in query):
                return hits, ""
        query = query.removeprefix(home).replace("*", " ").replace("?", " ").strip(" /")
        fit, hits = self._by_words(query)
        if not hits and "." in query.lstrip("."):  # `tax.pdf` for `tax 2023.pdf`
            fit, hits = self._by_words(" .".join(query.rsplit(".", 1)))
        if fit >= ANYWHERE or (query.isalpha() and len(hits) < min(_FEW, self.wanted)):
            further = further_spellings(self.area, query)
            if any(by_words(self.area, ["", *further], self.wanted)):
                fit, hits = self._by_words(query, further)
        if fit >= BY_ACCIDENT:
            for group in corrections(self.area, query):
                # Of two that fit as well, the commoner is likelier.
                tries = [(*self._by_words(mended), mended) for mended in group]
                if better := [tried for tried in tries if tried[0] < BY_ACCIDENT]:
                    return min(better, key=lambda tried: (tried[0], -len(tried[1])))[1:]
        return hits, ""

    def _by_words(self, query: str, further: Sequence[str] = ()) -> tuple[int, list[Hit]]:
        return self._shown(by_words(self.area, [*spellings(query), *further], self.wanted))

    def _shown(self, entries: Iterable[tuple[int, Entry]]) -> tuple[int, list[Hit]]:
        """The hits, after the best of their fits."""
        best = BY_ACCIDENT
        hits: list[Hit] = []
        seen: set[Entry] = set()
        for fit, entry in entries:
            if entry not in seen:
                seen.add(entry)
                if hit := self._hit(*entry):
                    hits.append(hit)
                    best = min(best, fit)
                    if len(hits) == self.wanted:
                        break
        return best, hits

    def _hit(self, folder: bytes, name: bytes) -> Hit | None:
        if self._is_behind_link(folder) and folder + name not in self.area.granted:
            return None
        text = os.fsdecode(folder + name.rstrip(b"/"))
        try:
            status = os.lstat(text)
        except OSError:
            return None
        is_folder = stat.S_ISDIR(status.st_mode)
        if is_folder != name.endswith(b"/") or stat.S_ISLNK(status.st_mode):
            return None
        path = Path(text)
        standing = self.visible.standing(path)
        granted = standing == "granted"
        if standing == "hidden" or is_private(path, status, granted):
            return None
        if not granted and self.visible.is_in_dot_folder(folder):
            return None
        return Hit(path, is_folder, granted, status.st_mtime if granted else None)

    def _is_behind_link(self, folder: bytes) -> bool:
        unreached = self.reached is not None and folder not in self.reached
        return unreached and folder.startswith(self.area.granted)
