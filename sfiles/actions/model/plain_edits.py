"""The plain tools for changing a file. Each works out an ordinary edit, and hands it on."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.actions.model.call import Call, Forward, Reply
from sfiles.actions.model.submitting import Proposals
from sfiles.actions.model.writing import waiting_text
from sfiles.changes import guesses, line_edits, values
from sfiles.changes.drafts import ShowsLines
from sfiles.changes.hints import text_to_copy
from sfiles.changes.passages import with_newlines
from sfiles.changes.replacement import AlreadySo, Replacement, Unclear
from sfiles.changes.seen import Seen
from sfiles.documents import delimited
from sfiles.documents.writing.names import WORKBOOKS

Outcome = Reply | Forward


def edit_file(
    call: Call,
    gate: Gate,
    seen: Seen,
    proposals: Proposals,
    *,
    file: str,
    old_text: str,
    new_text: str,
) -> Outcome:
    if _suffix(gate, file) in WORKBOOKS:
        if not old_text.strip():
            return _new_rows(call, file, new_text, "")
        sent = {"path": file, "old_text": old_text, "new_text": new_text}
        return Forward(call, "propose_edit", sent)

    def work_out(text: str, path: Path) -> Replacement:
        return guesses.repaired(text, path, old_text, new_text)

    return _edit(call, gate, seen, proposals, file, work_out)


def set_value(
    call: Call, gate: Gate, seen: Seen, proposals: Proposals, *, file: str, name: str, value: str
) -> Outcome:
    if _suffix(gate, file) in (*WORKBOOKS, *delimited.SUFFIXES):
        cells = json.dumps({name.rstrip(":= "): value})
        return Forward(call, "propose_cells", {"path": file, "cells": cells})

    def work_out(text: str, path: Path) -> Replacement:
        return values.set_value(text, path, name, with_newlines(value))

    return _edit(call, gate, seen, proposals, file, work_out)


def add_line(
    call: Call,
    gate: Gate,
    seen: Seen,
    proposals: Proposals,
    *,
    file: str,
    text: str,
    where: str = "",
) -> Outcome:
    if _suffix(gate, file) in WORKBOOKS:
        return _new_rows(call, file, text, where)

    def work_out(whole: str, path: Path) -> Replacement:
        return line_edits.add_line(whole, path, with_newlines(text), where)

    return _edit(call, gate, seen, proposals, file, work_out)


def remove_line(
    call: Call, gate: Gate, seen: Seen, proposals: Proposals, *, file: str, text: str
) -> Outcome:
    def work_out(whole: str, path: Path) -> Replacement:
        return line_edits.remove_line(whole, path, with_newlines(text))

    return _edit(call, gate, seen, proposals, file, work_out)


def _suffix(gate: Gate, typed: str) -> str:
    return gate.locate(typed).suffix.lower()


def _new_rows(call: Call, file: str, text: str, where: str) -> Forward:
    hint = re.sub(r"[:=!\s]+", " ", where)
    if re.match(r"(?i)\s*(?:start|top|before|above|after|below|under)", where):
        call = replace(call, notes=(*call.notes, "A new row always goes under the last one."))
    rows = (f"+ {hint}: {row.removeprefix('+:')}" for row in text.splitlines() if row.strip())
    return Forward(call, "propose_cells", {"path": file, "cells": "\n".join(rows)})


def _edit(
    call: Call,
    gate: Gate,
    seen: Seen,
    proposals: Proposals,
    typed: str,
    work_out: Callable[[str, Path], Replacement],
) -> Outcome:
    if repeated := proposals.repeat_of(call):
        return repeated
    file, text = waiting_text(proposals, typed)
    text = with_newlines(text)
    try:
        found = work_out(text, file.path)
    except AlreadySo as already:
        return Reply(f"No change is needed in {file}. {already}", is_private=True)
    except Unclear as unclear:
        seen.note(file)
        shown = text_to_copy(text, unclear.near) if unclear.near else ""
        raise ShowsLines(unclear.reason, f"{unclear.next_step}\n{shown}") from None
    notes, warnings = ((said,) if said else () for said in (found.note, found.warning))
    call = replace(call, notes=call.notes + notes, warnings=call.warnings + warnings)
    sent = {"path": str(file.path), "old_text": found.old, "new_text": found.new}
    return Forward(call, "propose_edit", sent | {"on_waiting": True})
