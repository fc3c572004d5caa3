"""Drafts one edit of every place, in many files, where a text stands as a whole word."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sfiles.access.gate import Checked
from sfiles.base.display import counted
from sfiles.base.encoding import NotText, decode
from sfiles.base.refusal import Refusal
from sfiles.changes.drafts import Located, patched
from sfiles.changes.edits import joins_letters
from sfiles.changes.kinds.edit import Edit
from sfiles.changes.passages import LINE_END, MOST_PLACES, Place, with_newlines
from sfiles.changes.proposal import Proposal, text_proposal
from sfiles.changes.staging import Staging
from sfiles.changes.warnings import link_warnings

_MOST_BYTES = 200 * 10**6
_MOST_WARNINGS = 10


def draft_replacement(
    staging: Staging, files: Sequence[Checked], old: str, new: str
) -> Proposal | None:
    """In the files as waiting changes leave them. It builds only on those that it needs."""
    waiting = staging.writing(*(file.path for file in files))
    if not (found := _located(staging, waiting, files, old, new)):
        return None
    draft = _draft(found)
    if not waiting:
        return draft
    draft.change.stage(trial := staging.after(waiting))
    needed = staging.with_parents(p for p in waiting if p.number in trial.written_over)
    fewer = _located(staging, needed, files, old, new)
    counts = [[(one.file, len(one.places)) for one in each] for each in (found, fewer)]
    return _draft(fewer) if counts[0] == counts[1] else draft


def _located(
    staging: Staging, parents: Sequence[Proposal], files: Sequence[Checked], old: str, new: str
) -> list[Located]:
    workspace, found, size, count = staging.after(parents), [], 0, 0
    staged = tuple(sorted(p.number for p in parents if p.number not in workspace.faults))
    for file in files:
        data = workspace.read(file.path) or b""
        with suppress(NotText):
            decoded = decode(data)
            if places := word_places(decoded.text, with_newlines(old), with_newlines(new)):
                found.append(Located(file, data, decoded, places, staged))
                count += len(places)
        if (size := size + len(data)) > _MOST_BYTES or count > MOST_PLACES:
            raise Refusal(
                f"That is over {MOST_PLACES:,} places or {_MOST_BYTES // 10**6} MB of files.",
                "Send a smaller folder.",
            )
    return found


def word_places(text: str, old: str, new: str) -> list[Place]:
    """Nothing is repaired, as nobody has checked each place."""
    return [
        Place(*found.span(), old, new)
        for found in re.finditer(LINE_END.join(map(re.escape, old.split("\n"))), text)
        if not any(joins_letters(text[at - 1 : at], text[at : at + 1]) for at in found.span())
    ]


def _draft(files: Sequence[Located]) -> Proposal:
    patches, diffs, warnings = {}, [], []
    for found in files:
        try:
            patches[found.file.path], diff, signs = patched(found, True, whole_words=True)
        except Refusal as refusal:
            raise Refusal(f"{found.file}: {refusal.reason}", refusal.next_step) from None
        diffs.append(diff._replace(before=[], after=[]))  # Only its counts are needed.
        signs += link_warnings(found.file.path)
        warnings += [f"{found.file.path.name}: {sign}" for sign in signs]
    count = sum(len(found.places) for found in files)
    return replace(
        text_proposal(Edit.of(patches), diffs),
        warnings=tuple(warnings[:_MOST_WARNINGS]),
        notes=(f"Replaces {counted(count, 'place')} in {counted(len(patches), 'file')}.",),
        parents=files[0].parents,
    )
