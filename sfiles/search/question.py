"""Any words, or a whole question, as weighted terms; and how well a text answers to them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from sfiles.base.common_words import common_among
from sfiles.base.patterns import UNSPACED
from sfiles.reading.lines import unescaped
from sfiles.search.definitions import defines, name_in
from sfiles.search.tokens import plain

_MOST_TERMS = 24
_LONGEST_QUESTION = 1000
_MOST_OCCURRENCES = 3000
_LETTER = rf"[^\W_{UNSPACED}]|[\u0900-\u0dff]"  # Indic vowel signs are not letters to Python
_WORD = re.compile(rf"(?:{_LETTER})+")
_COMPOUND = re.compile(rf"(?:{_LETTER})+(?:-(?:{_LETTER})+)*")
_UNSPACED = re.compile(f"[{UNSPACED}]+")
_KANA = re.compile("[\u3040-\u309f]+")
_HUMP = re.compile(r"[A-Z](?<=[a-z0-9][A-Z])")
_JOINT = re.compile(r"-(\n?)[ \t]*([^\W_]+)")
# What may follow a stem in the commoner European languages, longest first.
_ENDINGS = """
ations ation ments ungen ancy ency ings ions ment ant ent ern ers ied ies ing ion ung al as ed
em en er es ly os a e i o s x y
""".split()  # noqa: SIM905
_EXACT, _SAME_STEM, PART = 1.0, 0.85, 0.4
# How much a word counts from one and two lines away, as a heading does for the line below it.
_NEARBY = {-2: 0.3, -1: 0.5, 1: 0.4, 2: 0.2}


@dataclass
class Term:
    word: str
    stem: str
    weight: float

    @property
    def may_be_inside(self) -> bool:
        """As `vertrag` is in `mietvertrag`. A short stem would be in too many."""
        return len(self.stem) >= 5 and not self.stem.isdigit()

    def occurrences(self, text: str) -> Iterator[tuple[int, float]]:
        """Where it is in plain text, and how good each likeness is."""
        is_unspaced = bool(_UNSPACED.match(self.stem))
        for found in islice(re.finditer(re.escape(self.stem), text), _MOST_OCCURRENCES):
            start = found.start()
            if is_unspaced:
                yield start, _EXACT
            elif start and _WORD.match(text, start - 1, start):
                if self.may_be_inside:
                    yield start, PART
            elif (whole := _WORD.match(text, start, start + 60)) and (fit := self._fit(whole[0])):
                yield start, fit

    def _fit(self, word: str) -> float:
        rest = word[len(self.stem) :]
        if word == self.word:
            return _EXACT
        if self.stem.isdigit():
            return 0 if rest[0].isdigit() else _SAME_STEM
        if len(self.stem) < 3:
            return _SAME_STEM if rest == "s" else 0
        is_ending = rest in _ENDINGS or (rest[:1] == self.stem[-1] and rest[1:] in _ENDINGS)
        if not rest or is_ending or (len(rest) <= 3 and len(self.stem) >= 5):
            return _SAME_STEM
        if not self.stem.isascii() and len(rest) <= 3:
            return _SAME_STEM
        return PART if len(self.stem) >= 4 else 0


@dataclass
class Fit:
    """Of a text. `terms` holds each word's best likeness, and `lines` each row's score."""

    terms: dict[str, float] = field(default_factory=dict)
    lines: dict[int, float] = field(default_factory=dict)
    columns: dict[int, int] = field(default_factory=dict)


class Question:
    def __init__(self, text: str) -> None:
        text = text[:_LONGEST_QUESTION]
        self.terms = list({term.word: term for term in _terms(text)}.values())[:_MOST_TERMS]
        quoted = re.search(r'["“„«`]([^"“”«»`]{3,})["”“»`]', text)
        asked = (quoted[1] if quoted else text).strip(" \t\n?!.\"'`¿？。")
        self.name = name_in(asked)
        # One plain word is no phrase: finding it exactly is no news.
        self.phrase = "" if _WORD.fullmatch(_humps_apart(asked)) else " ".join(plain(asked).split())

    @property
    def whole_weight(self) -> float:
        return sum(term.weight for term in self.terms) or 1

    def weight_of(self, likenesses: dict[str, float]) -> float:
        return sum(term.weight * likenesses.get(term.word, 0) for term in self.terms)

    def by_row(self, text: str) -> tuple[dict[int, dict[str, float]], dict[int, int]]:
        """For each row with any: each word's best likeness, and the column of the weightiest."""
        rows: dict[int, dict[str, float]] = defaultdict(dict)
        columns: dict[int, int] = {}
        folded = plain(readable := unescaped(text))
        apart = _humps_apart(readable)
        joined = _JOINT.sub(r"\2\1", folded)
        spellings = dict.fromkeys([folded, folded if apart == readable else plain(apart), joined])
        for term in sorted(self.terms, key=lambda term: -term.weight):
            for spelling in spellings:
                for row, column, likeness in _placed(spelling, term.occurrences(spelling)):
                    rows[row][term.word] = max(likeness, rows[row].get(term.word, 0))
                    columns.setdefault(row, column)
        return rows, columns

    def fit(self, text: str) -> Fit:
        rows, columns = self.by_row(text)
        fit = Fit(columns=columns)
        for row, own in rows.items():
            fit.terms |= {word: max(each, fit.terms.get(word, 0)) for word, each in own.items()}
            near = dict(own)
            for step, share in _NEARBY.items():
                for word, likeness in rows.get(row + step, {}).items():
                    near[word] = max(near.get(word, 0), share * likeness)
            fit.lines[row] = self.weight_of(near)
        self._reward_exactness(fit, text)
        return fit

    def _reward_exactness(self, fit: Fit, text: str) -> None:
        """The very phrase outranks any scattering of its words, and a definition any use."""
        reward = 3 * self.whole_weight
        if self.phrase:
            folded = plain(text)
            pattern = r"\s+".join(map(re.escape, self.phrase.split(" ")))
            found = islice(re.finditer(pattern, folded), _MOST_OCCURRENCES)
            places = _placed(folded, ((each.start(), _EXACT) for each in found))
            for row, column in {row: column for row, column, _ in places}.items():
                fit.lines[row] = fit.lines.get(row, 0) + reward
                fit.columns[row] = column
        if self.name and fit.lines:
            lines = text.split("\n")
            for row in fit.lines:
                if defines(lines[row], self.name):
                    fit.lines[row] += reward


def _terms(text: str) -> Iterator[Term]:
    pieces = _WORD.findall(plain(_humps_apart(text)))
    wholes = [word.replace("-", "") for word in _COMPOUND.findall(plain(text))]
    runs = _UNSPACED.findall(plain(text))
    common = common_among(pieces)
    telling = [word for word in wholes + pieces if word not in common]
    for word in telling if telling or runs else pieces:
        is_slight = len(word) < 3 and not word.isdigit()
        yield Term(word, _stem(word), 0.5 if is_slight else 1)
    for run in runs:
        for pair in (run[at : at + 2] for at in range(max(1, len(run) - 1))):
            # Hiragana mostly spells Japanese grammar.
            yield Term(pair, pair, 0.2 if _KANA.search(pair) else 0.7)


def _stem(word: str) -> str:
    """Rough, and the same for every language: `Term` judges what follows it in the text."""
    if not word.isalpha():
        return word
    if not word.isascii():
        return word[: max(3, len(word) - 2)] if len(word) > 5 else word[: max(3, len(word) - 1)]
    for ending in _ENDINGS:
        stem = word.removesuffix(ending)
        shortest = 3 if ending in ("s", "es", "e", "y", "ed", "ies", "ied", "ing") else 4
        if stem != word and len(stem) >= shortest + (len(ending) > 3):
            is_doubled = len(stem) > 3 and stem[-1] == stem[-2] and ending in ("ed", "ing")
            return stem[:-1] if is_doubled else stem
    return word


def _humps_apart(text: str) -> str:
    return _HUMP.sub(r" \g<0>", text)


def _placed(text: str, found: Iterator[tuple[int, float]]) -> Iterator[tuple[int, int, float]]:
    """Turns offsets, in rising order, into rows and columns."""
    row = counted_to = line_start = 0
    for offset, likeness in found:
        if breaks := text.count("\n", counted_to, offset):
            row += breaks
            line_start = text.rfind("\n", counted_to, offset) + 1
        counted_to = offset
        yield row, offset - line_start, likeness
