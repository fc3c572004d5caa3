"""Which files an exact search matches and how often, and the order in which lines are shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from sfiles.access.gate import Checked
from sfiles.search.candidates import files_defining, find_candidates
from sfiles.search.definitions import defines, name_in
from sfiles.search.finder import Finder, Hit
from sfiles.search.survey import survey
from sfiles.search.texts import TextIndex

# About as many files as a first page can name are counted, each up to so many lines.
_MOST_FILES, _MOST_LINES = 200, 1000
# Counting a word that is on more pages than this would mean reading a whole library.
_MOST_PAGES, _MOST_BOOKS = 1500, 30
# Each file gets this many lines before any gets more, so that none buries the others.
_FIRST_SHARE = 3
_READING_SECONDS = 5


@dataclass(frozen=True)
class Counted:
    """A file's first hits, definitions before the others."""

    path: str
    hits: list[Hit]
    is_whole: bool
    defines: bool

    @property
    def count(self) -> str:
        return f"{len(self.hits):,}{'' if self.is_whole else '+'}"


@dataclass
class Tally:
    """It keeps what it has if time runs out. `later` are candidates that were not looked at."""

    files: list[Counted] = field(default_factory=list)
    later: list[str] = field(default_factory=list)
    complete: bool = True

    @property
    def of_all(self) -> str:
        """Such as " of 412", or empty if that is not known."""
        is_known = self.complete and not self.later and all(file.is_whole for file in self.files)
        return f" of {sum(len(file.hits) for file in self.files):,}" if is_known else ""

    def count(self, finder: Finder, texts: TextIndex, folders: Sequence[Checked]) -> None:
        query, deadline = finder.query, finder.deadline - _READING_SECONDS
        found = survey(finder.gate, folders, deadline, query.glob)
        self.complete = found.complete
        finder.candidates = candidates = find_candidates(texts, found, query, deadline)
        name = "" if query.regex else name_in(query.text)
        if name and len(candidates.texts) > _MOST_FILES:
            defining = files_defining(found, candidates.texts, name, deadline)
            candidates.texts.sort(key=lambda path: path not in defining)
        self._add(finder, candidates.texts, _MOST_FILES, _MOST_LINES, name)
        pages = candidates.documents
        if query.regex or sum(map(len, pages.values())) <= _MOST_PAGES:
            self._add(finder, list(pages), _MOST_FILES, _MOST_LINES)
        else:
            fullest = sorted(pages, key=lambda path: -len(pages[path]))
            self._add(finder, fullest, _MOST_BOOKS, _FIRST_SHARE)
        if query.is_several_words:
            self.files.sort(key=lambda file: -len(file.hits))
        self.files.sort(key=lambda file: not file.defines)

    def first_shares(self) -> list[Hit]:
        return [hit for file in self.files for hit in file.hits[:_FIRST_SHARE]]

    def in_order(self, finder: Finder, most: int) -> Iterator[Hit]:
        """The same order for every page. No more than `most` will be asked for."""
        yield from self.first_shares()
        for file in self.files:
            yield from file.hits[_FIRST_SHARE:]
            if not file.is_whole:
                for hits in finder.hits([file.path], most):
                    yield from hits[len(file.hits) :]
        for hits in finder.hits(self.later, most):
            yield from hits

    def _add(
        self, finder: Finder, paths: list[str], most_files: int, most_lines: int, name: str = ""
    ) -> None:
        for count, hits in enumerate(islice(finder.hits(paths, most_lines), most_files), 1):
            path = hits[0][0].path
            definitions = [(text, line) for text, line in hits if defines(line.text, name)]
            ordered = list(dict.fromkeys(definitions + hits)) if definitions else hits
            self.files.append(Counted(path, ordered, len(hits) < most_lines, bool(definitions)))
            if count == most_files:
                self.later += paths[paths.index(path) + 1 :]
