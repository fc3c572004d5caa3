"""Files in the order of how well their names and text fit a question.

FTS5 names the likeliest passages, and only those are read and scored.
"""

import math
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from sfiles.access.gate import Checked
from sfiles.search.extraction import Passage
from sfiles.search.question import PART, Fit, Question, Term
from sfiles.search.store import SPAN, Entry, TextStore
from sfiles.search.texts import TextIndex
from sfiles.search.tokens import phrase, tokens

_MOST_FILES = 30
_MOST_BY_NAME = 15
_MOST_PASSAGES = 4
_MOST_COMPOUNDS = 50
# Once this much has been scored, only the files that FTS5 put first are still looked at.
_ENOUGH_CHARACTERS, _FEWEST_FILES = 400_000, 6
_FOLDER_SHARE = 0.5
_WORTH_SCORING = 0.25  # of what FTS5 gives the best passage
_MOST_ORDERED = 2000
_DEFINING = "def class function func fn struct enum interface type const"


@dataclass(frozen=True)
class Ranked:
    file: Checked
    entry: Entry | None
    score: float
    fits: list[tuple[Passage, Fit]]
    words: set[str]  # of the question, that its name or text has


def rank(
    texts: TextIndex, known: Mapping[str, Entry | None], question: Question, hinted: list[str]
) -> list[Ranked]:
    """Best first. A `hinted` file is put forward even if no word is in it."""
    store = texts.store
    passages = _likeliest(store, known, question)
    names = _by_name(texts, list(known), question)
    named = sorted(names, key=lambda path: (-question.weight_of(names[path]), len(path)))
    ranked, characters = [], 0
    favoured = [*hinted, *named[:_MOST_BY_NAME]]
    for count, path in enumerate(dict.fromkeys([*passages, *favoured])):
        if characters > _ENOUGH_CHARACTERS and count >= _FEWEST_FILES and path not in favoured:
            continue
        entry = known[path]
        if (entry and entry.kind == "closed") or not (file := texts.gate.passes(Path(path))):
            continue
        ids = sorted(passages.get(path, [])[:_MOST_PASSAGES])
        fits = [(passage, question.fit(passage.text)) for passage in store.passages(ids)]
        characters += sum(len(passage.text) for passage, _ in fits)
        score, words = _score(question, names.get(path, {}), fits)
        if path in hinted:
            score = 1.5 * score + 0.01
        if score:
            ranked.append(Ranked(file, entry, score, fits, words))
    return sorted(ranked, key=lambda each: (-each.score, each.file.path))


def _likeliest(
    store: TextStore, known: Mapping[str, Entry | None], question: Question
) -> dict[str, list[int]]:
    """The best files' best passages. On the way, it makes the question's rare terms heavier."""
    total, scores = store.passage_count(), defaultdict[int, float](float)
    holders = [(term, *_holders(store, term)) for term in question.terms]
    for term, starting, inside in holders:
        term.weight *= math.log(1 + (total + 1) / (max(1, len(starting) + len(inside)) + 0.5))
        for ids, weight in ((starting, term.weight), (inside, term.weight * PART)):
            for position, number in enumerate(ids):
                scores[number] += weight * (1 - 0.1 * position / len(ids))
    for expression in _exact_expressions(question):
        for number in store.matching(expression):
            scores[number] += question.whole_weight
    found: dict[str, list[int]] = {}
    least = 0.0
    for number in sorted(scores, key=scores.__getitem__, reverse=True):
        if not known.get(path := store.paths.get(number // SPAN, "")):
            continue
        least = least or _WORTH_SCORING * scores[number]
        if path not in found and (scores[number] < least or len(found) == _MOST_FILES):
            break
        found.setdefault(path, []).append(number)
    return found


def _holders(store: TextStore, term: Term) -> tuple[list[int], list[int]]:
    """The passages with a word that starts with the stem, and the others with it inside one."""
    if not (words := tokens(term.stem)):
        return [], []
    start = phrase(words) + ("*" if len(term.stem) > 2 else "")
    if 1 < len(starting := store.matching(start)) <= _MOST_ORDERED:
        starting = store.matching(start, best_first=True)
    longer = store.words_holding(term.stem, _MOST_COMPOUNDS) if term.may_be_inside else None
    compounds = " OR ".join(phrase([x]) for x in longer or [] if not x.startswith(term.stem))
    return starting, sorted(set(store.matching(compounds)) - set(starting)) if compounds else []


def _exact_expressions(question: Question) -> Iterator[str]:
    """For the very phrase, and for what may be a definition."""
    if words := tokens(question.phrase):
        yield phrase(words)
    if name := tokens(question.name):
        yield " OR ".join(phrase([keyword, *name]) for keyword in _DEFINING.split())


def _by_name(texts: TextIndex, paths: list[str], question: Question) -> dict[str, dict[str, float]]:
    """For each file whose path below its grant has some of the words: how like each it is."""
    # As one text, a line a path: there may be a great many.
    below = "\0" + "\0".join(paths)
    for root in texts.gate.rules.roots:
        below = below.replace("\0" + os.path.join(root, ""), "\0")
    below = below[1:].replace("\n", " ").replace("\0", "\n")
    names = re.sub(rf"(?m)^.*{re.escape(os.sep)}", "", below)
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for share, text in ((_FOLDER_SHARE, below), (1.0, names)):
        for row, likenesses in question.by_row(text)[0].items():
            found[paths[row]] |= {word: share * each for word, each in likenesses.items()}
    return found


def _score(
    question: Question, name: dict[str, float], fits: list[tuple[Passage, Fit]]
) -> tuple[float, set[str]]:
    """Having more of the words counts most; then having them together, or in the name."""
    anywhere = dict(name)
    for _, fit in fits:
        anywhere |= {word: max(each, anywhere.get(word, 0)) for word, each in fit.terms.items()}
    lines = [score for _, fit in fits for score in fit.lines.values()]
    size = sum(len(passage.text) for passage, _ in fits)
    # A long text holds many words by chance.
    focus = 1 / (1 + 0.15 * math.log1p(size / 3000))
    together = max(lines, default=0) * (1 + 0.04 * math.log1p(len(lines)))
    score = focus * question.weight_of(anywhere) + 0.8 * together + 0.9 * question.weight_of(name)
    return score, set(anywhere)
