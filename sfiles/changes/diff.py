"""Line diffs, drawn from a file's bytes before and after."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq
from typing import Literal, NamedTuple

from sfiles.base.encoding import Encoding, detect, split_lines
from sfiles.changes.packed_lines import packed

CONTEXT = 3


class Opcode(NamedTuple):
    same: bool
    old_from: int
    old_to: int
    new_from: int
    new_to: int


class Row(NamedTuple):
    """Line numbers count from 1. `text` has its line end."""

    sign: Literal[" ", "-", "+"]
    old: int | None
    new: int | None
    text: str


class Diff(NamedTuple):
    """`before` and `after` are the whole file's lines, so that a hunk can be coloured rightly."""

    before: Sequence[str]
    after: Sequence[str]
    hunks: list[list[Opcode]]

    @classmethod
    def of(cls, before: bytes, after: bytes, encoding: Encoding) -> "Diff":
        old, new = (
            split_lines(encoding.decode(side.removeprefix(encoding.mark)))
            for side in (before, after)
        )
        return cls(packed(old), packed(new), hunks_of(old, new))

    def rows(self, hunk: list[Opcode]) -> Iterator[Row]:
        for same, old_from, old_to, new_from, new_to in hunk:
            for index in range(old_from, old_to):
                new = index - old_from + new_from + 1 if same else None
                yield Row(" " if same else "-", index + 1, new, self.before[index])
            for index in range(new_from, new_to) if not same else ():
                yield Row("+", None, index + 1, self.after[index])

    @property
    def added(self) -> int:
        return sum(c.new_to - c.new_from for hunk in self.hunks for c in hunk if not c.same)

    @property
    def removed(self) -> int:
        return sum(c.old_to - c.old_from for hunk in self.hunks for c in hunk if not c.same)

    def unified(self) -> str:
        lines = []
        for hunk in self.hunks:
            first, last = hunk[0], hunk[-1]
            lines.append(
                f"@@ -{first.old_from + 1},{last.old_to - first.old_from}"
                f" +{first.new_from + 1},{last.new_to - first.new_from} @@"
            )
            lines += [row.sign + row.text.rstrip("\r\n") for row in self.rows(hunk)]
        return "\n".join(lines)


def diff_of(before: bytes, after: bytes, encoding_name: str = "") -> Diff:
    encoding = detect(before or after)
    # An ASCII file says nothing of how the new text was encoded.
    name = encoding_name if encoding_name and not encoding.mark else encoding.name
    return Diff.of(before, after, Encoding(name, encoding.mark))


def opcodes(old: Sequence[str | bytes], new: Sequence[str | bytes]) -> list[Opcode]:
    """Alternating runs of same and changed items. difflib takes minutes on a large file."""
    from rapidfuzz.distance import Indel, Levenshtein

    # Only the middle is numbered: an edit leaves most of a large file as it was.
    head = shared_start(old, new)
    tail = shared_start(old[head:][::-1], new[head:][::-1])
    numbers: dict[str | bytes, int] = {}
    left, right = (
        [numbers.setdefault(item, len(numbers)) for item in side[head : len(side) - tail]]
        for side in (old, new)
    )
    # The longest common subsequence reads best, but its memory grows with the product.
    small = len(left) * len(right) < 400_000_000
    found = Indel.opcodes(left, right) if small else Levenshtein.opcodes(left, right, score_hint=64)
    codes = [Opcode(True, 0, head, 0, head)] if head else []
    for tag, *span in found.as_list():
        code = Opcode(tag == "equal", *(head + index for index in span))
        if codes and codes[-1].same == code.same:
            codes[-1] = codes[-1]._replace(old_to=code.old_to, new_to=code.new_to)
        else:
            codes.append(code)
    ending = Opcode(True, len(old) - tail, len(old), len(new) - tail, len(new))
    return [*codes, ending] if tail else codes


def shared_start(old: Sequence[object], new: Sequence[object]) -> int:
    """How many items both start with."""
    return sum(takewhile(bool, map(eq, old, new)))


def hunks_of(old: Sequence[str | bytes], new: Sequence[str | bytes]) -> list[list[Opcode]]:
    hunks: list[list[Opcode]] = [[]]
    codes = opcodes(old, new)
    for position, code in enumerate(codes):
        same, old_from, old_to, new_from, new_to = code
        is_first, is_last = position == 0, position == len(codes) - 1
        if not same or (old_to - old_from <= 2 * CONTEXT and not is_first and not is_last):
            hunks[-1].append(code)
            continue
        kept = min(CONTEXT, old_to - old_from)
        if not is_first:
            hunks[-1].append(Opcode(True, old_from, old_from + kept, new_from, new_from + kept))
        if not is_last:
            hunks.append([Opcode(True, old_to - kept, old_to, new_to - kept, new_to)])
    return [hunk for hunk in hunks if hunk]
