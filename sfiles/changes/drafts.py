"""Drafts an edit from a model's two texts, on the file as it is or as waiting changes leave it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sfiles.access.gate import Checked
from sfiles.base.encoding import Decoded, NotText, decode, split_lines
from sfiles.base.refusal import Refusal
from sfiles.changes.diff import Diff, hunks_of
from sfiles.changes.edits import Patch, edit_at
from sfiles.changes.hints import lines_around, nearest_lines
from sfiles.changes.kinds.edit import Edit
from sfiles.changes.passages import (
    MOST_PLACES,
    Place,
    find_places,
    line_number,
    with_newlines,
)
from sfiles.changes.proposal import Proposal, text_proposal
from sfiles.changes.staging import Staging
from sfiles.changes.steps import with_splices
from sfiles.changes.warnings import edit_warnings

Finder = Callable[[str], list[Place]]


class ShowsLines(Refusal):
    """A refusal that quotes the file, and so counts as reading it."""


@dataclass(frozen=True)
class Located:
    file: Checked
    data: bytes
    decoded: Decoded
    places: list[Place]
    parents: tuple[int, ...]

    @property
    def rank(self) -> int:
        """Exact beats repaired, which beats not found."""
        return 0 if not self.places else 1 if self.places[0].repair else 2

    def excerpt(self, old: str) -> str:
        text = self.decoded.text
        if not self.places:
            return nearest_lines(text, with_newlines(old))
        return lines_around(text, line_number(text, self.places[0].start), old.count("\n") + 1)


def locate(staging: Staging, file: Checked, find: Finder, *, on_waiting: bool) -> Located:
    """Looks in the file as it is, unless `on_waiting`, and then as the waiting changes leave it.

    Only the changes that the passage needs become its parents.
    """

    def after(parents: Sequence[Proposal]) -> Located | None:
        workspace = staging.after(parents)
        if (data := workspace.read(file.path)) is None:
            return None
        decoded = decoded_text(file, data)
        staged = tuple(p.number for p in parents if p.number not in workspace.faults)
        return Located(file, data, decoded, find(decoded.text), staged)

    waiting = staging.writing(file.path)
    on_disk = None if on_waiting else after([])
    if on_disk and (on_disk.rank == 2 or not waiting):
        return on_disk
    if (best := after(waiting)) is None:
        raise Refusal(f"{file} does not exist.", "Use propose_new_file to make it.")
    if on_disk and on_disk.rank >= best.rank:
        return on_disk
    if not (best.places and best.parents):
        return best
    trial = staging.after(waiting)
    trial.splice(file.path, edit_at(best.data, best.decoded, best.places, True).splices)
    needed = staging.with_parents([p for p in waiting if p.number in trial.written_over])
    fewer = after(needed) if len(needed) < len(best.parents) else None
    is_alike = fewer and (fewer.rank, len(fewer.places)) == (best.rank, len(best.places))
    return fewer if fewer and is_alike else best


def passage_finder(old: str, new: str) -> Finder:
    def find(text: str) -> list[Place]:
        if old:
            return find_places(text, old, new)
        return [] if text else [Place(0, 0, "", with_newlines(new))]

    return find


def draft_edit(found: Located, old: str, everywhere: bool) -> Proposal:
    require_one_place(found, old, everywhere)
    patch, diff, warnings = patched(found, everywhere)
    repairs = dict.fromkeys(place.repair for place in found.places if place.repair)
    notes = [f"Repaired: {repair}." for repair in repairs]
    if everywhere:
        notes.append(f"Replaces every place: {len(patch.splices)}.")
    draft = text_proposal(Edit.of({found.file.path: patch}), [diff])
    return replace(draft, warnings=tuple(warnings), notes=tuple(notes), parents=found.parents)


def decoded_text(file: Checked, data: bytes) -> Decoded:
    try:
        return decode(data)
    except NotText:
        raise NotText(
            f"{file} is not a text file, so it cannot be edited.", "Tell the user."
        ) from None


def patched(
    found: Located, everywhere: bool, whole_words: bool = False
) -> tuple[Patch, Diff, list[str]]:
    """The patch, its diff and its warnings."""
    patch = edit_at(found.data, found.decoded, found.places, everywhere, whole_words)
    if (after := with_splices(found.data, patch.splices)) == found.data:
        raise Refusal("That edit changes nothing.", "Put the changed text in new_text.")
    encoding = found.decoded.encoding
    after_text = encoding.decode(after[len(encoding.mark) :])
    warnings = edit_warnings(found.file.path, found.decoded, after_text, found.places)
    return patch, _diff_of_passages(found, after_text), list(warnings)


def _diff_of_passages(found: Located, after: str) -> Diff:
    """Of the lines around the passages alone, as the file may have a million others."""
    before = found.decoded.text
    head = before.rfind("\n", 0, found.places[0].start) + 1
    line_end = before.find("\n", found.places[-1].end)
    tail = len(before) - line_end - 1 if line_end >= 0 else 0
    old, new = (split_lines(text[head : len(text) - tail]) for text in (before, after))
    return Diff(old, new, hunks_of(old, new))


def not_found(found: Located, old: str) -> Refusal:
    if not old:
        return Refusal(
            "old_text is empty.",
            "To add text, send a line of the file as old_text, and that line with your addition"
            " as new_text.",
        )
    if not found.decoded.text:
        return Refusal(f"{found.file} is empty.", 'Send old_text="".')
    return ShowsLines(
        f"old_text is not in {found.file}.",
        f"Copy it exactly from these lines, without the numbers:\n{found.excerpt(old)}",
    )


def require_one_place(found: Located, old: str, everywhere: bool) -> None:
    file, text, places = found.file, found.decoded.text, found.places
    if not places:
        raise not_found(found, old)
    if len(places) > MOST_PLACES:
        raise Refusal(f"old_text fits over {MOST_PLACES:,} places.", "Send a longer old_text.")
    if len(places) > 1 and not everywhere:
        lines = dict.fromkeys(str(line_number(text, place.start)) for place in places[:12])
        raise Refusal(
            f"old_text fits {len(places)} places in {file}, at line {', '.join(lines)}.",
            "Add a neighbouring line to both texts, or send replace_all=true to change them all.",
        )
