"""The first half of an exact search: ruling out the files that cannot hold a match.

The store does that for what it holds, and ripgrep for the rest. Neither decides what matches.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from sfiles.access import secrets
from sfiles.documents.formats import SUFFIXES
from sfiles.search import ripgrep
from sfiles.search.definitions import pattern_for
from sfiles.search.extraction import DOCUMENT_SUFFIXES, PICTURE_SUFFIXES
from sfiles.search.gaps import gaps_in
from sfiles.search.query import Query
from sfiles.search.store import SPAN, Entry, TextStore
from sfiles.search.survey import File, Survey, size_of
from sfiles.search.texts import TextIndex
from sfiles.search.tokens import OVERLONG, phrase, tokens

_SURELY_BINARY = (".pyc", ".so", ".o", ".a", ".mo", ".class", ".ttf", ".gz")
_MOST_EXPANSIONS = 600
# So little is read sooner than ripgrep is started.
_FEW_FILES, _FEW_BYTES = 20, 10**6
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
    store, files = texts.store, found.files
    known = texts.catch_up(f for f in files.values() if f.name.lower().endswith(DOCUMENT_SUFFIXES))
    gaps = gaps_in(known)
    likely = None if query.regex else _likely_passages(store, query.needle)
    candidates, unsieved = Candidates(gaps=found.unopened | gaps), []
    for path, file in files.items():
        entry = known[path] if path in known else _entry_of_plain(store, file, likely is None)
        if entry and entry.kind in ("document", "scans"):
            if ids := store.passage_ids(entry) if likely is None else likely.get(entry.id):
                candidates.documents[path] = ids
        elif entry and entry.kind == "text" and likely is not None:
            if entry.id in likely:
                candidates.texts.append(path)
        elif path not in gaps and not (entry and entry.kind in ("binary", "closed")):
            unsieved.append(path)
    if len(unsieved) > _FEW_FILES or sum(size_of(files[path]) for path in unsieved) > _FEW_BYTES:
        without = _ripgrep(found, ["--files-without-match", *query.sieve()], deadline)
        unsieved = [path for path in unsieved if path not in without]
    candidates.texts += [path for path in unsieved if not path.endswith(_SURELY_BINARY)]
    candidates.texts.sort()
    candidates.documents = dict(sorted(candidates.documents.items()))
    return candidates


def files_defining(found: Survey, name: str, deadline: float) -> set[str]:
    options = ["--files-with-matches", "--ignore-case", "--no-unicode", "--encoding=none"]
    return _ripgrep(found, [*options, f"--regexp={pattern_for(name)}"], deadline)


def _entry_of_plain(store: TextStore, file: File, is_sieved: bool) -> Entry | None:
    """Text that ripgrep will look at anyway is not asked whether it has changed."""
    entry = store.entries.get(file.path)
    return None if not entry or (is_sieved and entry.kind == "text") else store.entry(file)


def _likely_passages(store: TextStore, needle: str) -> dict[int, list[int]] | None:
    """By file id, or None if the index cannot tell. A match may start and end inside a word."""
    if not (words := tokens(needle)):
        return None
    first, *rest = words
    holders = store.words_holding(first, _MOST_EXPANSIONS, at_end=bool(rest))
    if holders is not None:
        choices = [phrase([word, *rest]) + ("*" if rest else "") for word in holders]
    elif rest:
        choices = [f"{phrase(rest)}*"]
    else:
        return None
    likely = defaultdict(list)
    for number in store.matching(" OR ".join([*choices, phrase([OVERLONG])])):
        likely[number // SPAN].append(number)
    return dict(likely)


def _ripgrep(found: Survey, arguments: list[str], deadline: float) -> set[str]:
    """It says nothing of a file that it takes for binary or cannot open, so those stay in."""
    aside = [*_LEFT_TO_THE_GATE, *(f"*{suffix}" for suffix in DOCUMENT_SUFFIXES)]
    types = [*(f"--type-add=aside:{pattern}" for pattern in aside), "--type-not=aside"]
    printed: set[str] = set()
    for walk in found.walks:
        status, paths = walk.run([*types, *arguments], deadline)
        if status is None:
            raise ripgrep.OutOfTime
        printed |= paths
    return printed


def texts_that_may_hold(found: Survey, text: str, deadline: float) -> list[str]:
    """For a caller with no use for documents. Each must still pass the gate."""
    without = _ripgrep(found, ["--files-without-match", *Query(text).sieve()], deadline)
    skipped = (*_SURELY_BINARY, *SUFFIXES, *PICTURE_SUFFIXES)
    return sorted(p for p in found.files if p not in without and not p.lower().endswith(skipped))
