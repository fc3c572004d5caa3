"""Reading PDF forms, and proposing filled copies."""

import os
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from sfiles.access.gate import Checked, Gate, Missing
from sfiles.actions.attachments import Attachments
from sfiles.actions.model.call import Call, Reply, whole_number
from sfiles.actions.model.submitting import Proposals
from sfiles.base.display import counted
from sfiles.base.refusal import Refusal
from sfiles.base.settings import Settings
from sfiles.changes.kinds.form_fill import FormFill, form_behind
from sfiles.changes.proposal import Proposal
from sfiles.changes.steps import digest_of
from sfiles.changes.trees import require_vacant
from sfiles.changes.workspace import LARGEST_EDITABLE
from sfiles.forms import api

_GUIDE = (
    "Sum the form up in the user's language. Ask for the answers together (by section if it is"
    " long; one by one on request), and have the user confirm anything you think you know."
    " Translate the answers into the form's language, then call fill_form with a `number: answer`"
    " line each (`on` marks a ○)."
)
_SHORT_GUIDE = "Ask the user, then call fill_form with `number: answer` lines."


@dataclass(frozen=True)
class Copy:
    """A filled copy as the next fill finds it: on disk, or as waiting fills will leave it."""

    form: Path
    content: bytes
    parents: tuple[int, ...] = ()


def read_form(
    call: Call,
    gate: Gate,
    attachments: Attachments,
    proposals: Proposals,
    settings: Settings,
    *,
    path: str = "",
    pages: str = "",
    part: str = "1",
) -> Reply:
    wanted = max(1, whole_number("part", part))
    file, origin = _open_form(gate, attachments, proposals, path)
    copy = _filled_copy(proposals, file)
    reading = api.read_form(copy.content if copy else file.read_bytes(LARGEST_EDITABLE), pages)
    notes = list(reading.notes)
    if copy and copy.parents:
        notes.append("It includes fills that still wait.")
    # The size of a part must not depend on the news, or the parts would shift between calls.
    limit = settings.reply_chars
    guide = "\n".join([_GUIDE if limit >= 2000 else _SHORT_GUIDE, *notes])
    parts = _parts(reading.text, max(200, limit - len(guide) - 2 * len(str(file)) - 160))
    if wanted > len(parts):
        raise Refusal(f"There is no part {wanted}.", f"Send a part from 1 to {len(parts)}.")
    head = f"{origin}{file}: {counted(reading.field_count, 'field')}."
    if len(parts) > 1:
        head += f" Part {wanted} of {len(parts)}."
        same_pages = f'pages="{pages}", ' if pages else ""
        head += f' Next: {same_pages}part="{wanted + 1}".' if wanted < len(parts) else ""
    if wanted == 1:
        head += f"\n{guide}"
    return Reply(f"{head}\n{parts[wanted - 1]}", is_private=True)


def fill_form(
    call: Call,
    gate: Gate,
    attachments: Attachments,
    proposals: Proposals,
    filling: Lock,
    *,
    path: str,
    answers: str,
    save_as: str = "",
) -> Reply:
    parsed = api.parse_answers(answers)
    file, origin = _open_form(gate, attachments, proposals, path)
    # One fill at a time, so that each builds on the last. The main lock stays free for keys.
    with filling:
        source = _filled_copy(proposals, file)
        target = _target(gate, file, save_as, is_copy=source is not None)
        form = source.form if source else file.path
        if target.path == form:
            raise Refusal("The original is never changed.", "Send another save_as, or none.")
        if not (earlier := _filled_copy(proposals, target)):
            _require_free(target)
        elif earlier.form != form:
            raise Refusal(f"{target} is a copy of another form.", "Send another save_as.")
        base = earlier or source
        filled = api.fill_form(base.content if base else file.read_bytes(LARGEST_EDITABLE), parsed)
        rows = tuple((f"{c.number}. {c.label}", c.old, c.new) for c in filled.changes)
        if not rows:
            return proposals.repeat_of(call) or Reply(
                f"{target if earlier else file} already has these answers."
            )
        replaces = digest_of(earlier.content) if earlier else ""
        change = FormFill(target.path, form, filled.pdf, replaces, rows, filled.values)
        extent, parents = counted(len(rows), "field"), earlier.parents if earlier else ()
        draft = Proposal(change, extent, filled.warnings, parents=parents)
        return proposals.submit(call, draft, origin.strip())


def _open_form(
    gate: Gate, attachments: Attachments, proposals: Proposals, path: str
) -> tuple[Checked, str]:
    if not path.strip():
        attached = [a for a in attachments.offered() if a.name.lower().endswith(".pdf")]
        if not attached:
            raise Refusal("No attached PDF is available.", "Send path, or call find_files.")
        return attachments.fetch(attached[0])
    try:
        return attachments.open_named(path)
    except Missing:
        if _filled_copy(proposals, planned := gate.check(gate.locate(path, to_read=True))):
            return planned, ""
        raise


def _target(gate: Gate, file: Checked, save_as: str, *, is_copy: bool) -> Checked:
    usual = file.path if is_copy else file.path.with_name(f"{file.path.stem}-filled.pdf")
    if not (name := save_as.strip()):
        return gate.check(usual, write=True)
    is_bare = "/" not in name and "\\" not in name
    path = gate.destination(f"{file.path.parent}/{name}" if is_bare else name).path
    if path.is_dir() or name.endswith(("/", "\\")):
        path /= usual.name
    elif path.suffix.lower() != ".pdf":
        path = path.with_name(f"{path.name}.pdf")
    return gate.check(path, write=True)


def _require_free(target: Checked) -> None:
    if os.path.lexists(target.path):
        raise Refusal(
            f"{target} exists, and is not as sfiles made it, so it is not replaced.",
            "Send save_as with a new name.",
        )
    require_vacant(target)


def _filled_copy(proposals: Proposals, file: Checked) -> Copy | None:
    """None unless sfiles made, or waits to make, exactly what stands at this path."""
    fills = [*proposals.staging.writing(file.path), *proposals.queue.applied_to(file.path)]
    content, parents = proposals.staging.as_waiting(file.path) if fills else (None, ())
    form = form_behind(content, fills) if content else None
    return Copy(form, content, parents) if form and content else None


def _parts(text: str, size: int) -> list[str]:
    parts = [""]
    for line in text.split("\n"):
        for start in range(0, len(line) or 1, size):
            piece = line[start : start + size]
            if len(parts[-1]) + len(piece) > size:
                parts.append("")
            parts[-1] += f"{piece}\n"
    return [part.rstrip("\n") for part in parts]
