"""`search`: names and contents at once, for any words."""

from sfiles.access.gate import Gate
from sfiles.actions.model.call import Call, Reply
from sfiles.changes.seen import Seen
from sfiles.search.answer import Hits, answer
from sfiles.search.texts import TextIndex


def search(
    call: Call, gate: Gate, texts: TextIndex, seen: Seen, *, words: str, hint: str = ""
) -> Reply:
    if not (folders := gate.roots()):
        raise gate.nothing_granted()
    return reply_with(answer(texts, folders, words, call.room, hint=hint), gate, seen)


def reply_with(hits: Hits, gate: Gate, seen: Seen) -> Reply:
    """A file whose text is shown counts as read."""
    for file in filter(None, map(gate.passes, hits.files)):
        seen.note(file)
    return Reply(hits.text, is_private=bool(hits.files))
