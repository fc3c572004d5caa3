"""The first half of an exact search: ruling out the files that cannot hold a match.

The store does that for what it holds, and ripgrep for the rest. Neither decides what matches.
"""

from dataclasses import dataclass, field

from sfiles.access import secrets
from sfiles.documents.formats import SUFFIXES
from sfiles.search.definitions import pattern_for
from sfiles.search.extraction import DOCUMENT_SUFFIXES, PICTURE_SUFFIXES
from sfiles.search.gaps import gaps_in
from sfiles.search.likely import likely_passages
from sfiles.search.query import Query
from sfiles.search.survey import File, Survey
from sfiles.search.texts import TextIndex

_SURELY_BINARY = (".pyc", ".so", ".o", ".a", ".mo", ".class", ".ttf", ".gz")
# So little is read sooner than ripgrep is started.
_FEW_FILES, _FEW_BYTES = 20, 10**6
_MOST_NAMED = 10_000
_LEFT_TO_THE_GATE = (
    *secrets.SECRET_NAMES,
    *(f"*{suffix}" for suffix in (*secrets.SECRET_EXTENSIONS, ".key")),
    ".env.*",
)


@dataclass
class Candidates:
    """`texts` are read from the disk. For each of `documents`, these passages are read."""

    texts: list[str] = field(default_factory=list)
    documents: dict[str, list[int]] = field(default_factory=dict)
    gaps: dict[str, str] = field(default_factory=dict)


def find_candidates(texts: TextIndex, found: Survey, query: Query, deadline: float) -> Candidates:
    store, known = texts.store, texts.catch_up(found.files, DOCUMENT_SUFFIXES)
    if (likely := likely_passages(store, query)) is not None:
        known = {
            path: entry
            for path, entry in known.items()
            if not entry or entry.id in likely or entry.kind not in ("text", "document")
        }
    gaps = gaps_in(
        {p: entry for p, entry in known.items() if p.lower().endswith(DOCUMENT_SUFFIXES)}
    )
    candidates, unsieved = Candidates(gaps=found.unopened | gaps), []
    for path, entry in known.items():
        if entry and entry.kind in ("document", "scans"):
            if ids := store.passage_ids(entry) if likely is None else likely.get(entry.id):
                candidates.documents[path] = ids
        elif entry and entry.kind == "text" and likely is not None and not query.regex:
            candidates.texts.append(path)  # a regex's few words rule out too little
        elif path not in gaps and not (entry and entry.kind in ("binary", "closed")):
            unsieved.append(path)
    candidates.texts += _sieved(found, unsieved, query, deadline)
    candidates.texts.sort()
    candidates.documents = dict(sorted(candidates.documents.items()))
    return candidates


def files_defining(found: Survey, paths: list[str], name: str, deadline: float) -> set[str]:
    options = ["--files-with-matches", "--ignore-case", "--no-unicode", "--encoding=none"]
    return _ripgrep(found, paths, [*options, f"--regexp={pattern_for(name)}"], deadline)


def texts_that_may_hold(found: Survey, text: str, deadline: float) -> list[str]:
    """For a caller with no use for documents. Each must still pass the gate."""
    skipped = (*_SURELY_BINARY, *SUFFIXES, *PICTURE_SUFFIXES)
    paths = [path for path in found.files if not path.lower().endswith(skipped)]
    return sorted(_sieved(found, paths, Query(text), deadline))


def _sieved(found: Survey, paths: list[str], query: Query, deadline: float) -> list[str]:
    """ripgrep says nothing of a file that it takes for binary or cannot open, so those stay in."""
    paths = [path for path in paths if not path.endswith(_SURELY_BINARY)]
    if len(paths) <= _FEW_FILES and sum(File(p, found.files[p]).size for p in paths) <= _FEW_BYTES:
        return paths
    without = _ripgrep(found, paths, ["--files-without-match", *query.sieve()], deadline)
    return [path for path in paths if path not in without]


def _ripgrep(found: Survey, paths: list[str], arguments: list[str], deadline: float) -> set[str]:
    """It may look at more than `paths`: naming them is only worth it if that spares many."""
    aside = [*_LEFT_TO_THE_GATE, *(f"*{suffix}" for suffix in DOCUMENT_SUFFIXES)]
    types = [*(f"--type-add=aside:{pattern}" for pattern in aside), "--type-not=aside"]
    only = paths if len(paths) <= min(_MOST_NAMED, len(found.files) / 2) else None
    printed: set[str] = set()
    for walk in found.walks:
        printed |= walk.run([*types, *arguments], deadline, only)
    return printed
