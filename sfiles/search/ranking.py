"""Files in the order of how well their names and text fit a question.

FTS5 names the likeliest passages, and only those are read and scored.
"""

import math
import os
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sfiles.access.gate import Checked
from sfiles.search.extraction import Passage
from sfiles.search.question import Fit, Question, Term
from sfiles.search.store import SPAN, Entry, TextStore
from sfiles.search.texts import TextIndex
from sfiles.search.tokens import phrase, tokens

_MOST_FILES = 40
_MOST_BY_NAME = 15
_MOST_PASSAGES = 4
_MOST_COMPOUNDS = 50
# Once this much has been scored, only the files that FTS5 put first are still looked at.
_ENOUGH_CHARACTERS, _FEWEST_FILES = 400_000, 6
_FOLDER_SHARE = 0.5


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
    expressions = _weigh(store, question)
    names = _by_name(texts, list(known), question)
    named = sorted(names, key=lambda path: (-question.weight_of(names[path]), len(path)))
    passages = _likeliest(store, known, question, expressions)
    ranked, characters = [], 0
    favoured = [*hinted, *named[:_MOST_BY_NAME]]
    for count, path in enumerate(dict.fromkeys([*passages][:_MOST_FILES] + favoured)):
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


def _weigh(store: TextStore, question: Question) -> list[str]:
    """Makes rare terms heavier. Returns the FTS5 expressions for those that are anywhere."""
    total, expressions = store.count(), []
    for term in question.terms:
        expression = _expression(store, term)
        if count := store.count(expression) if expression else 0:
            expressions.append(expression)
        term.weight *= math.log(1 + (total + 1) / (max(1, count) + 0.5))
    return expressions


def _expression(store: TextStore, term: Term) -> str:
    if not (words := tokens(term.stem)):
        return ""
    if len(term.stem) < 3:
        return phrase(words)
    inside = store.words_holding(term.stem, _MOST_COMPOUNDS) if term.may_be_inside else None
    compounds = [phrase([word]) for word in inside or [] if not word.startswith(term.stem)]
    return " OR ".join([f"{phrase(words)}*", *compounds])


def _likeliest(
    store: TextStore, known: Mapping[str, Entry | None], question: Question, expressions: list[str]
) -> dict[str, list[int]]:
    """Each file's passages, best first. Those with the very phrase or a definition lead."""
    leading = []
    if name := tokens(question.name):
        keywords = (
            "def",
            "class",
            "function",
            "func",
            "fn",
            "struct",
            "interface",
            "type",
            "const",
        )
        leading.append(" OR ".join(phrase([keyword, *name]) for keyword in keywords))
    if words := tokens(question.phrase):
        leading.append(phrase(words))
    found = defaultdict(list)
    for expression in filter(None, [*leading, " OR ".join(expressions)]):
        for number in store.ranked(expression):
            path = store.paths.get(number // SPAN, "")
            if known.get(path) and len(found[path]) < _MOST_PASSAGES and number not in found[path]:
                found[path].append(number)
    return dict(found)


def _by_name(texts: TextIndex, paths: list[str], question: Question) -> dict[str, dict[str, float]]:
    """For each file whose path below its grant has some of the words: how like each it is."""
    roots = tuple(os.path.join(root, "") for root in texts.gate.rules.roots)
    below = [next((p[len(root) :] for root in roots if p.startswith(root)), p) for p in paths]
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for share, pick in ((_FOLDER_SHARE, 0), (1.0, 2)):
        names = (path.rpartition(os.sep)[pick].replace("\n", " ") for path in below)
        for row, likenesses in question.by_row("\n".join(names))[0].items():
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
