"""Drafts an edit from a model's two texts, on the file as it is or as waiting changes leave it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from sfiles.access.gate import Checked
from sfiles.base.encoding import Decoded, NotText, decode, split_lines
from sfiles.base.refusal import Refusal
from sfiles.changes.diff import Diff, hunks_of
from sfiles.changes.edits import edit_at, spliced
from sfiles.changes.hints import lines_around, nearest_lines
from sfiles.changes.passages import MOST_PLACES, Place, find_places, line_number, with_newlines
from sfiles.changes.plans import bytes_after
from sfiles.changes.proposal import Proposal
from sfiles.changes.steps import Stale
from sfiles.changes.warnings import edit_warnings


class ShowsLines(Refusal):
    """A refusal that quotes the file, and so counts as reading it."""


@dataclass(frozen=True)
class Located:
    data: bytes
    decoded: Decoded
    places: list[Place]
    parents: tuple[Proposal, ...]

    @property
    def rank(self) -> int:
        """Exact beats repaired, which beats not found."""
        return 0 if not self.places else 1 if self.places[0].repair else 2

    def excerpt(self, old: str) -> str:
        text = self.decoded.text
        if not self.places:
            return nearest_lines(text, with_newlines(old))
        return lines_around(text, line_number(text, self.places[0].start), old.count("\n") + 1)


def locate(
    file: Checked, data: bytes | None, waiting: Sequence[Proposal], old: str, new: str
) -> Located:
    """`waiting` are the changes to this file. Only those that the passage needs become parents."""

    def after(parents: Sequence[Proposal]) -> Located | None:
        content, used, unmet = data, [], {proposal.number for proposal in waiting}
        for parent in parents:
            if unmet.isdisjoint(parent.parents):
                with suppress(Stale):
                    content = bytes_after(content, parent.change)
                    used.append(parent)
                    unmet.remove(parent.number)
        return None if content is None else _look(file, content, old, new, tuple(used))

    on_disk = after([])
    if on_disk and (on_disk.rank == 2 or not waiting):
        return on_disk
    best = after(waiting)
    if best is None:
        raise Refusal(f"{file} does not exist.", "Use propose_new_file to make it.")
    if on_disk and on_disk.rank >= best.rank:
        return on_disk
    # Drop the changes that the passage does not need: halves first, as there may be hundreds.
    size = len(best.parents)
    while size:
        size, parents = size // 2, best.parents
        for start in reversed(range(0, len(parents), size or 1)):
            dropped = {parent.number for parent in parents[start : start + (size or 1)]}
            fewer = after([other for other in best.parents if other.number not in dropped])
            if fewer and (fewer.rank, len(fewer.places)) == (best.rank, len(best.places)):
                best = fewer
    return best


def draft_edit(file: Checked, found: Located, old: str, everywhere: bool) -> Proposal:
    _require_one_place(file, found, old, everywhere)
    edit = edit_at(found.data, found.decoded, found.places, everywhere)
    before, encoding = found.data, found.decoded.encoding
    if (after := spliced(before, edit)) == before:
        raise Refusal("That edit changes nothing.", "Put the changed text in new_text.")
    after_text = encoding.decode(after[len(encoding.mark) :])
    repairs = dict.fromkeys(place.repair for place in found.places if place.repair)
    notes = [f"Repaired: {repair}." for repair in repairs]
    if everywhere:
        notes.append(f"Replaces every place: {len(edit.splices)}.")
    return Proposal(
        file.path,
        edit,
        _extent(found, after_text),
        warnings=tuple(edit_warnings(file.path, found.decoded, after_text, found.places)),
        notes=tuple(notes),
        parents=tuple(parent.number for parent in found.parents),
    )


def _extent(found: Located, after: str) -> str:
    """From the lines around the passages alone, as the file may have a million others."""
    before = found.decoded.text
    head = before.rfind("\n", 0, found.places[0].start) + 1
    line_end = before.find("\n", found.places[-1].end)
    tail = len(before) - line_end - 1 if line_end >= 0 else 0
    old, new = (split_lines(text[head : len(text) - tail]) for text in (before, after))
    return Diff(old, new, hunks_of(old, new)).extent


def _look(file: Checked, data: bytes, old: str, new: str, parents: tuple[Proposal, ...]) -> Located:
    try:
        decoded = decode(data)
    except NotText:
        raise Refusal(
            f"{file} is not a text file, so it cannot be edited.", "Tell the user."
        ) from None
    if old:
        return Located(data, decoded, find_places(decoded.text, old, new), parents)
    places = [] if decoded.text else [Place(0, 0, "", with_newlines(new))]
    return Located(data, decoded, places, parents)


def _require_one_place(file: Checked, found: Located, old: str, everywhere: bool) -> None:
    text, places = found.decoded.text, found.places
    if not old and not places:
        raise Refusal(
            "old_text is empty.",
            "To add text, send a line of the file as old_text, and that line with your addition"
            " as new_text.",
        )
    if not text and not places:
        raise Refusal(f"{file} is empty.", 'Send old_text="".')
    if not places:
        raise ShowsLines(
            f"old_text is not in {file}.",
            f"Copy it exactly from these lines, without the numbers:\n{found.excerpt(old)}",
        )
    if len(places) > MOST_PLACES:
        raise Refusal(f"old_text fits over {MOST_PLACES:,} places.", "Send a longer old_text.")
    if len(places) > 1 and not everywhere:
        lines = dict.fromkeys(str(line_number(text, place.start)) for place in places[:12])
        raise Refusal(
            f"old_text fits {len(places)} places in {file}, at line {', '.join(lines)}.",
            "Add a neighbouring line to both texts, or send replace_all=true to change them all.",
        )
