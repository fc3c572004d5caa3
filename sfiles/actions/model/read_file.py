"""`read_file`: a page of a file or an attachment."""

from dataclasses import replace
from io import BytesIO

from sfiles.access.gate import Checked, Gate, Missing
from sfiles.actions.attachments import Attachments
from sfiles.actions.model import unnamed
from sfiles.actions.model.about import part_about, range_in, room_for_top
from sfiles.actions.model.call import Call, Reply
from sfiles.actions.model.search import reply_with
from sfiles.actions.model.submitting import Proposals
from sfiles.actions.model.understanding import Interpreter
from sfiles.base.display import show_numbers
from sfiles.base.encoding import detect
from sfiles.base.refusal import Refusal
from sfiles.changes.seen import Seen
from sfiles.reading import files
from sfiles.reading.lines import as_text, blocks
from sfiles.reading.paging import Reading, Source, Wanted, page
from sfiles.reading.source_code import SourceCode
from sfiles.search.texts import TextIndex


def read_file(
    call: Call,
    gate: Gate,
    attachments: Attachments,
    seen: Seen,
    proposals: Proposals,
    texts: TextIndex,
    interpreter: Interpreter,
    *,
    path: str,
    lines: str = "",
    containing: str = "",
    pages: str = "",
    symbol: str = "",
    about: str = "",
) -> Reply:
    if about and not (lines or pages):
        lines, pages = range_in(about)
    if about and gate.roots() and interpreter.is_made_up(path):
        hits = unnamed.hits_instead(texts, path, about, call.room)
        if hits.is_empty:
            raise Refusal(unnamed.no_such_file(path), hits.text)
        # Told first that there is no such file, a small model overlooks what was found.
        found = reply_with(hits, gate, seen)
        return replace(found, text=f"A search of all files found this:\n{found.text}")
    try:
        file, origin = attachments.open_named(path)
    except Missing:
        missing = gate.check(gate.locate(path, to_read=True))
        if reply := _waiting_file(call, proposals, missing, lines, containing or symbol):
            return reply
        proposals.require_not_pending(missing)
        raise
    if numbers := _waiting_for(proposals, file):
        origin += f"Waiting changes are not in this text: {numbers}.\n"
    room, symbol = call.room - len(origin), symbol.strip()
    part = ""
    if symbol or not (lines or containing or pages):
        if about and not symbol:
            part, room = part_about(file, texts, about, room), room_for_top(about, room)
        part = part or _part_of_code(file, symbol, room)
    if part:
        reading = Reading(part)
    else:  # In any other file, a name can still be looked for.
        reading = files.read_file(file, room, lines, containing or symbol, pages)
    seen.note(file)
    return Reply(origin + reading.text, is_private=True, pictures=reading.pictures)


def _part_of_code(file: Checked, symbol: str, room: int) -> str:
    if not (code := SourceCode.of(file)):
        return ""
    return code.definition(symbol, room) if symbol else code.opening(room)


def _waiting_file(
    call: Call, proposals: Proposals, missing: Checked, lines: str, containing: str
) -> Reply | None:
    """A new text file that still waits, with any edits that wait behind it."""
    if not any(p.change.is_text for p in proposals.staging.writing(missing.path)):
        return None
    data, numbers = proposals.staging.as_waiting(missing.path)
    if data is None:
        return None
    note = f"This file is not made yet: {show_numbers(numbers[:10])} waits for the user.\n"
    source = Source(str(missing), lambda: blocks(as_text(BytesIO(data), detect(data))))
    text = page(source, Wanted.parse(lines, containing), call.room - len(note))
    return Reply(note + text, is_private=True)


def _waiting_for(proposals: Proposals, file: Checked) -> str:
    return show_numbers([p.number for p in proposals.queue.waiting if file.path in p.paths][:10])
