"""Edits as byte splices: whatever the guess at the encoding, nothing else can change."""

import codecs
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate, starmap

from sfiles.base.encoding import Decoded, Encoding, NotText, detect, split_lines
from sfiles.base.records import stored
from sfiles.base.refusal import Refusal
from sfiles.changes.diff import hunks_of
from sfiles.changes.passages import Place, cuts_word
from sfiles.changes.rewrite import rewritten
from sfiles.changes.steps import Splice, Stale, digest_of, with_splices


@stored("Patch", "splices base encoding has_carriage_returns everywhere can_move whole_words")
@dataclass(frozen=True)
class Patch:
    """The offsets hold for the file whose digest is `base`; in any other they are found anew."""

    splices: tuple[Splice, ...]
    base: str
    encoding: str
    has_carriage_returns: bool
    everywhere: bool = False
    can_move: bool = True  # false if only a line number told its passage from another
    whole_words: bool = False  # its passage does not count inside a longer word


def edit_at(
    data: bytes, decoded: Decoded, places: list[Place], everywhere: bool, whole_words: bool = False
) -> Patch:
    text, encoding = decoded.text, decoded.encoding
    splices, offset, position = [], len(encoding.mark), 0
    for place in places:
        if place.start < position:
            continue
        skipped, passage = text[position : place.start], text[place.start : place.end]
        start = offset + len(encoding.encode(skipped))
        removed = data[start : start + len(encoding.encode(passage))]
        if encoding.decode(data[offset:start]) != skipped or encoding.decode(removed) != passage:
            raise Refusal(
                f"This file cannot be edited safely as {encoding.name}.",
                "Ask the user to save it as UTF-8.",
            )
        added = _encoded(rewritten(text, place), encoding, passage, removed)
        splices.append(Splice(start, removed, added, _cuts_word(data, start, removed, encoding)))
        offset, position = start + len(removed), place.end
    return _patch(data, tuple(splices), encoding, everywhere, whole_words)


def edit_between(before: bytes, after: bytes) -> Patch:
    """One splice a hunk, with its context, so that each can be found again."""
    old, new = byte_lines(before), byte_lines(after)
    offsets = [0, *accumulate(map(len, old))]
    splices = tuple(
        Splice(
            offsets[hunk[0].old_from],
            b"".join(old[hunk[0].old_from : hunk[-1].old_to]),
            b"".join(new[hunk[0].new_from : hunk[-1].new_to]),
        )
        for hunk in hunks_of(old, new)
    )
    return _patch(before, splices, detect(before), everywhere=False)


def without_hunks(before: bytes, after: bytes, left_out: Collection[int]) -> bytes:
    """`after`, but with these hunks of its diff (counted from 0) as they were."""
    mark = detect(after).mark
    old, new = (byte_lines(side, keep_mark=False) for side in (before, after))
    for index, hunk in reversed(list(enumerate(hunks_of(old, new)))):
        if index in left_out:
            new[hunk[0].new_from : hunk[-1].new_to] = old[hunk[0].old_from : hunk[-1].old_to]
    return mark + b"".join(new)


def placed(data: bytes, patch: Patch) -> Sequence[Splice]:
    """Raises Stale unless each passage still stands as often as it did."""
    return patch.splices if digest_of(data) == patch.base else _found_again(data, patch)


def spliced(data: bytes, patch: Patch) -> bytes:
    return with_splices(data, placed(data, patch))


def is_made(data: bytes, patch: Patch) -> bool:
    """Whether the new text stands, and the old text only inside it."""
    first = patch.splices[0]
    inside = data.count(first.added) * first.added.count(first.removed)
    return first.added in data and (not first.removed or data.count(first.removed) <= inside)


def _patch(
    data: bytes,
    splices: tuple[Splice, ...],
    encoding: Encoding,
    everywhere: bool,
    whole_words: bool = False,
) -> Patch:
    patch = Patch(
        splices, digest_of(data), encoding.name, b"\r" in data, everywhere, whole_words=whole_words
    )
    with suppress(Stale):
        if tuple(_found_again(data, patch)) == splices:
            return patch
    return replace(patch, can_move=False)


def _cuts_word(data: bytes, at: int, passage: bytes, encoding: Encoding) -> bool:
    return any(starmap(cuts_word, _edges(data, at, passage, encoding)))


def _edges(data: bytes, at: int, passage: bytes, encoding: Encoding) -> Iterator[tuple[str, str]]:
    """The text on either side of the passage's start, and of its end."""
    for edge in (at, at + len(passage)):
        left, right = data[max(0, edge - 16) : edge], data[edge : edge + 16]
        yield encoding.decode(left), encoding.decode(right)


def joins_letters(left: str, right: str) -> bool:
    """Whether two texts meet inside a word. Chinese and Japanese mark no word's end."""
    meeting = left[-1:] + right[:1]
    return len(meeting) == 2 and all(
        (letter == "_" or unicodedata.category(letter)[0] in "LNM")
        and unicodedata.east_asian_width(letter) not in ("W", "F")
        for letter in meeting
    )


def _found_again(data: bytes, patch: Patch) -> list[Splice]:
    if not patch.can_move:
        raise Stale("the file has changed, and its passage cannot be told from another")
    try:
        encoding = detect(data)
    except NotText:
        raise Stale("the file is no longer text") from None
    new_bytes = b"".join(splice.added for splice in patch.splices)
    if encoding.name != patch.encoding and not (new_bytes.isascii() and b"\0" not in new_bytes):
        if not data.isascii():
            raise Stale("the file's encoding has changed")
        encoding = Encoding(patch.encoding)
    if (b"\r" in data) != patch.has_carriage_returns and (b"\n" in new_bytes or b"\r" in new_bytes):
        raise Stale("the file's line ends have changed")
    by_passage: dict[bytes, list[Splice]] = {}
    for splice in patch.splices:
        by_passage.setdefault(splice.removed, []).append(splice)
    moved = []
    for passage, splices in by_passage.items():
        if not passage:
            raise Stale("the file is no longer empty")
        offsets = list(_offsets(data, passage, encoding, len(passage) if patch.everywhere else 1))
        if patch.whole_words:
            offsets = [
                at
                for at in offsets
                if not any(starmap(joins_letters, _edges(data, at, passage, encoding)))
            ]
        if len(offsets) != len(splices):
            now = f"now stands {len(offsets)} times" if offsets else "is no longer"
            raise Stale(f"its passage {now} in the file")
        moved += [replace(splice, at=at) for splice, at in zip(splices, offsets, strict=True)]
    if any(not s.cuts_word and _cuts_word(data, s.at, s.removed, encoding) for s in moved):
        raise Stale("its passage is now part of a longer word")
    return sorted(moved, key=lambda splice: splice.at)


def _offsets(data: bytes, passage: bytes, encoding: Encoding, stride: int) -> Iterator[int]:
    """Where `passage` stands, other than from the middle of a character."""
    unit = len(encoding.encode("\n"))
    at = data.find(passage)
    while at >= 0:
        whole = at % unit == 0
        if not encoding.name.startswith("utf"):
            decoder = codecs.getincrementaldecoder(encoding.name)("replace")
            decoder.decode(data[data.rfind(b"\n", 0, at) + 1 : at])
            whole = not decoder.getstate()[0]
        if whole:
            yield at
        at = data.find(passage, at + (stride if whole else 1))


def _encoded(text: str, encoding: Encoding, passage: str, removed: bytes) -> bytes:
    try:
        if encoding.encode(passage) == removed:
            return encoding.encode(text)
        # Some legacy encodings have two codes for one character: keep the one the file uses.
        ends = accumulate(len(encoding.encode(letter)) for letter in passage)
        codes = {
            letter: removed[end - len(encoding.encode(letter)) : end]
            for letter, end in zip(passage, ends, strict=True)
        }
        return b"".join(codes.get(letter) or encoding.encode(letter) for letter in text)
    except UnicodeEncodeError as error:
        raise Refusal(
            f"The file's encoding ({encoding.name}) cannot hold "
            f"{error.object[error.start : error.end][:10]}.",
            "Write new_text without that, or ask the user to save the file as UTF-8.",
        ) from None


def byte_lines(data: bytes, *, keep_mark: bool = True) -> list[bytes]:
    encoding = detect(data)
    body = data[len(encoding.mark) :]
    lines = body.splitlines(keepends=True)
    if encoding.wide:
        wide = [encoding.encode(line) for line in split_lines(encoding.decode(body))]
        lines = wide if b"".join(wide) == body else [body]
    return [encoding.mark, *lines] if keep_mark and encoding.mark else lines
