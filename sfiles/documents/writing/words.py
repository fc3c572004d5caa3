"""Changes within a line. Only the words that differ are replaced, so the rest keeps its look."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel

from sfiles.base.display import one_line
from sfiles.base.refusal import Refusal
from sfiles.documents.writing.layout import OBJECT_MARK, Letter
from sfiles.documents.writing.paragraphs import BY_HAND, Look, Replace, Stretch, cannot_change

_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "₀₁₂₃₄₅₆₇₈₉₊₋"
_LONGEST_PHRASE = 7  # four words and their spaces
_WORD = re.compile(
    rf"{OBJECT_MARK}|[{_RAISED}]+|[{_LOWERED}]+|\d+|[^\W\d_{_RAISED}{_LOWERED}]+|.", re.DOTALL
)
_MARKED: dict[Look, re.Pattern[str]] = {
    "struck": re.compile(r"~~(?=\S)(.+?)(?<=\S)~~"),
    "raised": re.compile(r"\^\(([^()]+)\)"),
    "lowered": re.compile(r"(?<=\S)_\(([^()]+)\)"),
}


class _Word(NamedTuple):
    text: str
    looks: frozenset[Look]
    start: int


def stretches_of(text: str) -> list[Stretch]:
    """The text of a new paragraph or cell."""
    return _stretches(_words(text), frozenset())


def replacements(old: str, letters: Sequence[Letter | None], new: str) -> Iterator[Replace]:
    """`letters` has one for each character of `old`."""
    before, after = _words(old), _words(new)
    looks = {word.start + at: word.looks for word in before for at in range(len(word.text))}
    for removed, added, offset in _differences(before, after, len(old)):
        if removed:
            yield from _replaced(removed, added, letters)
        else:
            yield _inserted(added, offset, letters, looks)


def _words(text: str) -> list[_Word]:
    looks: list[frozenset[Look]] = [frozenset()] * len(text)
    signs: set[int] = set()
    for look, pattern in _MARKED.items():
        for found in pattern.finditer(text):
            signs |= {*range(found.start(), found.start(1)), *range(found.end(1), found.end())}
            for at in range(*found.span(1)):
                looks[at] |= {look}
    return [
        _Word(word[0], looks[word.start()], word.start())
        for word in _WORD.finditer(text)
        if word.start() not in signs
    ]


def _differences(
    before: list[_Word], after: list[_Word], length: int
) -> Iterator[tuple[list[_Word], list[_Word], int]]:
    """What goes, what comes, and where."""
    spans: list[list[int]] = []
    keys = ([(word.text, word.looks) for word in side] for side in (before, after))
    for tag, start, end, new_start, new_end in Indel.opcodes(*keys).as_list():
        if tag == "equal":
            continue
        # A space that two phrases happen to share does not make them two changes.
        if spans and all(word.text == " " for word in before[spans[-1][1] : start]):
            spans[-1][1], spans[-1][3] = end, new_end
        else:
            spans.append([start, end, new_start, new_end])
    for start, end, new_start, new_end in spans:
        offset = before[start].start if start < len(before) else length
        for removed, added in _word_for_word(before[start:end], after[new_start:new_end]):
            if [word[:2] for word in removed] != [word[:2] for word in added]:
                yield removed, added, offset


def _word_for_word(
    removed: list[_Word], added: list[_Word]
) -> list[tuple[list[_Word], list[_Word]]]:
    """So that "on 3 March" keeps a bold date. A longer passage that is reworded stays whole."""
    old, new = (
        [list(chunk) for _, chunk in groupby(side, lambda word: word.text == " ")]
        for side in (removed, added)
    )
    if not (old and new) or (len(old) != len(new) and len(old) > _LONGEST_PHRASE):
        return [(removed, added)]
    last = min(len(old), len(new)) - 1
    rest = list(chain(*old[last:])), list(chain(*new[last:]))
    pairs = []
    for was, now in [*zip(old[:last], new[:last], strict=True), rest]:
        is_alike = len(was) == len(now)  # such as 1st and 2nd
        pairs += [([a], [b]) for a, b in zip(was, now, strict=True)] if is_alike else [(was, now)]
    return pairs


def _replaced(
    removed: list[_Word], added: list[_Word], letters: Sequence[Letter | None]
) -> Iterator[Replace]:
    found: list[tuple[Letter, _Word]] = []
    for word in removed:
        for letter in letters[word.start : word.start + len(word.text)]:
            if letter:
                found.append((letter, word))
            elif word.text.strip():
                raise _not_text(removed)
    if not found:
        raise _not_text(removed)
    first, word = next(((each, word) for each, word in found if word.text.strip()), found[0])
    text = _stretches(added, word.looks, first.paragraph.text[first.at] != word.text[0])
    for paragraph, group in groupby((each for each, _ in found), lambda each: each.paragraph):
        places = [each.at for each in group]
        start, end = places[0], places[-1] + 1
        if lock := next((piece.lock for piece in paragraph.letters()[start:end] if piece.lock), ""):
            raise cannot_change(lock)
        if paragraph is first.paragraph:
            yield Replace(paragraph, start, end, first.at, text)
        else:
            yield Replace(paragraph, start, end, start, ())


def _inserted(
    added: list[_Word],
    offset: int,
    letters: Sequence[Letter | None],
    looks: dict[int, frozenset[Look]],
) -> Replace:
    """Joins the letter before, as typing would, unless the one after suits better."""
    shown = [at for at in looks if at < offset][-1:] + [at for at in looks if at >= offset][:1]
    beside = [(letter, at) for at in shown if (letter := letters[at])]
    pieces = {letter: letter.paragraph.letters()[letter.at] for letter, _ in beside}
    usable = [(letter, at) for letter, at in beside if not pieces[letter].lock]
    usual = [(letter, at) for letter, at in usable if not pieces[letter].stands_out]
    last = next((letter for letter in reversed(letters) if letter), None)
    if not usual and last and all(at < offset for at in shown):
        end = len(last.paragraph.text)
        if "\n" not in last.paragraph.text[last.at :]:
            return Replace(last.paragraph, end, end, None, _stretches(added, frozenset()))
    if not usable:
        raise cannot_change(pieces[beside[0][0]].lock) if beside else _not_text(added)
    letter, at = (usual or usable)[0]
    place = letter.at + 1 if at < offset else letter.at
    return Replace(letter.paragraph, place, place, letter.at, _stretches(added, looks[at]))


def _stretches(
    words: list[_Word], like: frozenset[Look], is_shifted: bool = False
) -> list[Stretch]:
    """`is_shifted`: it replaces a plain digit that is shown raised or lowered, as in 10⁶."""
    stretches = []
    for text, looks, _ in words:
        if re.fullmatch(OBJECT_MARK, text):
            raise Refusal(f"{one_line(text)} is not text, and cannot be added or moved.", BY_HAND)
        changed = {look: look in looks for look in sorted(looks ^ like)}
        if is_shifted and text[0] in _RAISED + _LOWERED:
            changed["raised" if text[0] in _RAISED else "lowered"] = True
            text = unicodedata.normalize("NFKC", text)
        elif is_shifted:
            changed.setdefault("raised", False)
        stretches.append(Stretch(text, tuple(changed.items())))
    return [
        Stretch("".join(each.text for each in group), looks)
        for looks, group in groupby(stretches, lambda each: each.looks)
    ]


def _not_text(words: list[_Word]) -> Refusal:
    text = one_line("".join(word.text for word in words).strip()[:60])
    return cannot_change(f'a picture, note, symbol, equation or link address, in "{text}"')
