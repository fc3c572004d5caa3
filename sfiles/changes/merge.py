"""Takes one change's lines out of a file that has moved on, and leaves every other byte."""

from bisect import bisect_left
from itertools import chain

from sfiles.base.display import show_path
from sfiles.base.encoding import detect
from sfiles.changes.diff import Diff, Opcode, diff_of, opcodes
from sfiles.changes.edits import byte_lines
from sfiles.changes.steps import Stale
from sfiles.changes.workspace import Sides


class Overlap(Stale):
    """Later work is on the same lines. `own` and `later` have just the hunks that meet."""

    def __init__(self, sides: Sides, now: bytes, own: Opcode, later: Opcode) -> None:
        super().__init__(f"later work in {show_path(sides.path)} is on the same lines")
        self.path = sides.path
        self.own = _near(diff_of(sides.before or b"", sides.after), own.new_from, own.new_to)
        self.later = _near(diff_of(sides.after, now), later.new_from, later.new_to)


def reverted(sides: Sides, now: bytes) -> bytes:
    """`now`, with the lines that the change wrote as they were before it."""
    encoding, found = detect(sides.before or sides.after), detect(now)
    if (found.mark, found.wide) != (encoding.mark, encoding.wide) or (
        found.guessed != encoding.guessed and not (now.isascii() or (sides.before or b"").isascii())
    ):
        raise Stale(f"the encoding of {show_path(sides.path)} has changed")
    # With one more line end, a last line that had none equals the same line with others after it.
    line_ends = (encoding.encode(end) for end in ("\r\n", "\n", "\r"))
    end = next((end for end in line_ends if end in now), encoding.encode("\n"))
    before, after, current = (
        byte_lines((side or b"") + end, keep_mark=False)
        for side in (sides.before, sides.after, now)
    )
    later = [code for code in opcodes(after, current) if not code.same]
    later_ends = [code.old_to for code in later]
    pieces, position = [], 0
    for own in (code for code in opcodes(before, after) if not code.same):
        index = bisect_left(later_ends, own.new_from)
        shift = later[index - 1].new_to - later[index - 1].old_to if index else 0
        for other in later[index : index + 2]:
            if _meet(own, other):
                raise Overlap(sides, now, own, other)
            if other.old_to <= own.new_from:
                shift = other.new_to - other.old_to
        pieces += [current[position : own.new_from + shift], before[own.old_from : own.old_to]]
        position = own.new_to + shift
    merged = b"".join(chain(*pieces, current[position:]))
    if not merged.endswith(end):
        raise Stale(f"the line ends of {show_path(sides.path)} have changed")
    return found.mark + merged.removesuffix(end)


def _meet(own: Opcode, later: Opcode) -> bool:
    """Neighbours do not meet, unless both put lines into one gap, where neither comes first."""
    same_gap = own.new_from == own.new_to == later.old_from == later.old_to
    return same_gap or (own.new_from < later.old_to and later.old_from < own.new_to)


def _near(diff: Diff, start: int, end: int) -> Diff:
    hunks = [hunk for hunk in diff.hunks if hunk[0].new_from <= end and start <= hunk[-1].new_to]
    return diff._replace(hunks=hunks)
