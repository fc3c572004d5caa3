"""Edits as byte splices: whatever the guess at the encoding, nothing else can change."""

import codecs
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate

from sfiles.base.encoding import Decoded, Encoding, NotText, detect, split_lines
from sfiles.base.refusal import Refusal
from sfiles.changes.diff import hunks_of
from sfiles.changes.passages import Place, cuts_word
from sfiles.changes.proposal import Edit, Splice
from sfiles.changes.rewrite import rewritten
from sfiles.changes.steps import Stale, digest_of

LARGEST_EDITABLE = 50 * 10**6


def edit_at(data: bytes, decoded: Decoded, places: list[Place], everywhere: bool) -> Edit:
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
    return _edit(data, tuple(splices), encoding, everywhere)


def edit_between(before: bytes, after: bytes) -> Edit:
    """One splice a hunk, with its context, so that each can be found again."""
    old, new = _byte_lines(before), _byte_lines(after)
    offsets = [0, *accumulate(map(len, old))]
    splices = tuple(
        Splice(
            offsets[hunk[0].old_from],
            b"".join(old[hunk[0].old_from : hunk[-1].old_to]),
            b"".join(new[hunk[0].new_from : hunk[-1].new_to]),
        )
        for hunk in hunks_of(old, new)
    )
    return _edit(before, splices, detect(before), everywhere=False)


def without_hunks(before: bytes, after: bytes, left_out: Collection[int]) -> bytes:
    """`after`, but with these hunks of its diff (counted from 0) as they were."""
    mark = detect(after).mark
    old, new = (_byte_lines(side, keep_mark=False) for side in (before, after))
    for index, hunk in reversed(list(enumerate(hunks_of(old, new)))):
        if index in left_out:
            new[hunk[0].new_from : hunk[-1].new_to] = old[hunk[0].old_from : hunk[-1].old_to]
    return mark + b"".join(new)


def spliced(data: bytes, edit: Edit) -> bytes:
    """Raises Stale unless each passage still stands as often as it did."""
    splices = edit.splices if digest_of(data) == edit.base else _found_again(data, edit)
    pieces, position = [], 0
    for splice in splices:
        if splice.at < position:
            raise Stale("its passages now overlap")
        pieces += [data[position : splice.at], splice.added]
        position = splice.at + len(splice.removed)
    return b"".join([*pieces, data[position:]])


def is_made(data: bytes, edit: Edit) -> bool:
    """Whether the new text stands, and the old text only inside it."""
    first = edit.splices[0]
    inside = data.count(first.added) * first.added.count(first.removed)
    return first.added in data and (not first.removed or data.count(first.removed) <= inside)


def _edit(data: bytes, splices: tuple[Splice, ...], encoding: Encoding, everywhere: bool) -> Edit:
    edit = Edit(splices, digest_of(data), encoding.name, b"\r" in data, everywhere)
    with suppress(Stale):
        if tuple(_found_again(data, edit)) == splices:
            return edit
    return replace(edit, can_move=False)


def _cuts_word(data: bytes, at: int, passage: bytes, encoding: Encoding) -> bool:
    return any(
        cuts_word(
            encoding.decode(data[max(0, edge - 16) : edge]), encoding.decode(data[edge : edge + 16])
        )
        for edge in (at, at + len(passage))
    )


def _found_again(data: bytes, edit: Edit) -> list[Splice]:
    if not edit.can_move:
        raise Stale("the file has changed, and its passage cannot be told from another")
    try:
        encoding = detect(data)
    except NotText:
        raise Stale("the file is no longer text") from None
    new_bytes = b"".join(splice.added for splice in edit.splices)
    if encoding.name != edit.encoding and not (new_bytes.isascii() and b"\0" not in new_bytes):
        if not data.isascii():
            raise Stale("the file's encoding has changed")
        encoding = Encoding(edit.encoding)
    if (b"\r" in data) != edit.has_carriage_returns and (b"\n" in new_bytes or b"\r" in new_bytes):
        raise Stale("the file's line ends have changed")
    by_passage: dict[bytes, list[Splice]] = {}
    for splice in edit.splices:
        by_passage.setdefault(splice.removed, []).append(splice)
    moved = []
    for passage, splices in by_passage.items():
        if not passage:
            raise Stale("the file is no longer empty")
        offsets = list(_offsets(data, passage, encoding, len(passage) if edit.everywhere else 1))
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


def _byte_lines(data: bytes, *, keep_mark: bool = True) -> list[bytes]:
    encoding = detect(data)
    body = data[len(encoding.mark) :]
    lines = body.splitlines(keepends=True)
    if encoding.wide:
        wide = [encoding.encode(line) for line in split_lines(encoding.decode(body))]
        lines = wide if b"".join(wide) == body else [body]
    return [encoding.mark, *lines] if keep_mark and encoding.mark else lines
