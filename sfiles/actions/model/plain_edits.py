"""The plain tools for changing a file. Each works out an ordinary edit, and hands it on."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sfiles.access import invented
from sfiles.access.gate import Checked, Gate
from sfiles.actions.model import unnamed, wishes
from sfiles.actions.model.about import best_part
from sfiles.actions.model.call import Call, Forward, Reply
from sfiles.actions.model.submitting import Proposals
from sfiles.actions.model.writing import waiting_text
from sfiles.base.display import shortened
from sfiles.base.refusal import Refusal
from sfiles.changes import guesses, values
from sfiles.changes.drafts import ShowsLines
from sfiles.changes.hints import nearest_lines
from sfiles.changes.lines import adding, removing
from sfiles.changes.passages import with_newlines
from sfiles.changes.reasons import line_described
from sfiles.changes.replacement import AlreadySo, Replacement, Unclear
from sfiles.changes.seen import Seen
from sfiles.documents import delimited
from sfiles.documents.writing.names import WORKBOOKS
from sfiles.search.texts import TextIndex

Outcome = Reply | Forward
WorkOut = Callable[[str, Path], Replacement]
_MOST_SHOWN = 1500
_ROOM_FOR_STEPS = 380


@dataclass(frozen=True)
class Editor:
    gate: Gate
    seen: Seen
    proposals: Proposals
    texts: TextIndex

    def suffix_of(self, typed: str) -> str:
        return self.gate.locate(typed).suffix.lower()

    def edit(self, call: Call, typed: str, work_out: WorkOut, clue: str = "") -> Outcome:
        """`clue` is text that the file holds, by which it is found if its name is made up."""
        if repeated := self.proposals.repeat_of(call):
            return repeated
        try:
            file, text = self._text_of(typed)
        except Refusal:
            if not (clue.strip() and invented.is_invented(self.gate, typed)):
                raise
            file, text = self._text_of(self._holder(call, typed, work_out, clue))
            warning = f"{unnamed.no_such_file(typed)} Of the files found, only this one fits."
            call = replace(call, warnings=(*call.warnings, warning), hold="its path was a guess")
        try:
            found = work_out(text, file.path)
        except AlreadySo as already:
            return Reply(f"No change is needed in {file}. {already}", is_private=True)
        except Unclear as unclear:
            self.seen.note(file)
            shown = self._text_to_copy(call, file, text, unclear.near)
            steps = f"Step 1 of 2 is done.\n{shown}\n\n{unclear.next_step}"
            raise ShowsLines(unclear.reason, steps) from None
        notes, warnings = ((said,) if said else () for said in (found.note, found.warning))
        call = replace(call, notes=call.notes + notes, warnings=call.warnings + warnings)
        sent = {"path": str(file.path), "old_text": found.old, "new_text": found.new}
        return Forward(call, "propose_edit", sent | {"on_waiting": True})

    def would_change(self, typed: str, work_out: WorkOut) -> bool:
        try:
            file, text = self._text_of(typed)
            work_out(text, file.path)
        except (Refusal, AlreadySo):
            return False
        return True

    def _text_to_copy(self, call: Call, file: Checked, text: str, near: str) -> str:
        """Without line numbers, which would get copied."""
        room = min(call.room - _ROOM_FOR_STEPS, _MOST_SHOWN)
        if len(text) <= room:
            return f"{file}, whole file:\n{text.rstrip()}"
        lines = best_part(file, self.texts, f"{near[:200]} {call.reason}", room)
        lines = lines or f"{file}, nearest lines:\n{nearest_lines(text, near)}"
        return shortened(re.sub(r"(?m)^\d+\|", "", lines), room)

    def _text_of(self, typed: str) -> tuple[Checked, str]:
        file, text = waiting_text(self.proposals, typed)
        return file, with_newlines(text)

    def _holder(self, call: Call, typed: str, work_out: WorkOut, clue: str) -> str:
        def check(path: str) -> None:
            file, text = self._text_of(path)
            with suppress(AlreadySo):
                work_out(text, file.path)

        return unnamed.only_fit(self.texts, typed, clue, call.room, check)


def edit_file(call: Call, editor: Editor, *, file: str, old_text: str, new_text: str) -> Outcome:
    if editor.suffix_of(file) in WORKBOOKS:
        if not old_text.strip():
            return _new_rows(call, file, new_text, "")
        sent = {"path": file, "old_text": old_text, "new_text": new_text}
        return Forward(call, "propose_edit", sent)

    def work_out(text: str, path: Path) -> Replacement:
        return guesses.repaired(text, path, old_text, new_text, call.reason)

    return editor.edit(call, file, work_out, old_text)


def set_value(call: Call, editor: Editor, *, file: str, name: str, value: str) -> Outcome:
    if editor.suffix_of(file) in (*WORKBOOKS, *delimited.SUFFIXES):
        cells = json.dumps({name.rstrip(":= "): value})
        return Forward(call, "propose_cells", {"path": file, "cells": cells})

    renaming = rf"(?i:renam\w+) .*\b{re.escape(name)}\W+to\W+{re.escape(value)}\b"
    if (
        name.isidentifier()
        and value.isidentifier()
        and re.search(renaming, call.reason[:_MOST_SHOWN])
    ):
        sent = {"old_name": name, "new_name": value, "file": file}
        return Forward(call, "rename_everywhere", sent)

    def work_out(text: str, path: Path) -> Replacement:
        return values.set_value(text, path, name, with_newlines(value), call.reason)

    if editor.proposals.repeat_of(call) and editor.would_change(file, work_out):
        call = call.meaning(call.digest, call.why)  # Its reason names another section.
    return editor.edit(call, file, work_out, name)


def add_line(call: Call, editor: Editor, *, file: str, text: str, where: str = "") -> Outcome:
    if editor.suffix_of(file) in WORKBOOKS:
        return _new_rows(call, file, text, where)

    def work_out(whole: str, path: Path) -> Replacement:
        return adding.add_line(whole, path, with_newlines(text), where, _reason_for(call, text))

    return editor.edit(call, file, work_out)


def remove_line(call: Call, editor: Editor, *, file: str, text: str) -> Outcome:
    def work_out(whole: str, path: Path) -> Replacement:
        return removing.remove_line(whole, path, with_newlines(text), call.reason)

    return editor.edit(call, file, work_out, text)


def _reason_for(call: Call, added: str) -> str:
    """Of a message that orders several things, only the part about this line says where it goes."""
    jobs = wishes.jobs_in(call.asked)
    if len(jobs) < 2:
        return call.reason
    index = line_described(jobs, added)
    return call.why if index is None else f"{call.why}\n{jobs[index]}"


def _new_rows(call: Call, file: str, text: str, where: str) -> Forward:
    hint = re.sub(r"[:=!\s]+", " ", where)
    if re.match(r"(?i)\s*(?:start|top|before|above|after|below|under)", where):
        call = replace(call, notes=(*call.notes, "A new row always goes under the last one."))
    rows = (f"+ {hint}: {row.removeprefix('+:')}" for row in text.splitlines() if row.strip())
    return Forward(call, "propose_cells", {"path": file, "cells": "\n".join(rows)})
