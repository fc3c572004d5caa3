"""`remember`: a new note in the memory folder. `Proposals` makes it at once, like any note."""

from dataclasses import replace

from sfiles.actions.memory import FULL, Memory
from sfiles.actions.model.call import Call, Reply
from sfiles.actions.model.submitting import Proposals
from sfiles.base.display import shortened, visible
from sfiles.base.refusal import Refusal
from sfiles.changes.diff import diff_of
from sfiles.changes.kinds.new_file import NewFile
from sfiles.changes.proposal import text_proposal

_LONGEST = 2000


def remember(call: Call, memory: Memory, proposals: Proposals, *, text: str) -> Reply:
    if not (folder := memory.folder()):
        raise Refusal("The memory folder is missing.", "Tell the user.")
    if not (text := visible(text.replace("\r\n", "\n").strip())):
        raise Refusal("text is empty.", "Send the fact to remember, as a sentence.")
    if len(text) > _LONGEST:
        raise Refusal(f"A note holds {_LONGEST:,} characters at most.", "Send a shorter text.")
    data = f"{text}\n".encode()
    with memory.naming:
        if known := next((note for note in memory.notes() if note.says(text)), None):
            return Reply(f"That is already remembered, in {known.file}: {shortened(text, 200)}")
        if repeated := proposals.repeat_of(call):
            return repeated
        if not memory.has_room(1, len(data)):
            raise Refusal(f"No more fits: {FULL}.", f"Ask the user to delete notes in {folder}.")
        file = memory.free_place(folder, [proposal.path for proposal in proposals.queue.waiting])
        draft = text_proposal(NewFile(file.path, data), [diff_of(b"", data)])
        # With a reason of its own, it joins no task of the changes that wait.
        return proposals.submit(replace(call, why=call.why or "Remember"), draft)
