"""`query_table`: totals, counts and look-ups in a CSV file or a sheet."""

import re

from sfiles.access.gate import Checked
from sfiles.actions.attachments import Attachments
from sfiles.actions.model.call import WAIT_SECONDS, Call, Forward, Reply
from sfiles.base.isolated import TooSlow, run_isolated
from sfiles.base.refusal import Refusal
from sfiles.changes.drafts import ShowsLines
from sfiles.reading.small_files import small_text
from sfiles.reading.tables import query_file
from sfiles.reading.wording import NOW_ANSWER

_LONGEST_LIST = 3000


def query_table(
    call: Call, attachments: Attachments, *, path: str, sql: str = "", sheet: str = ""
) -> Reply | Forward:
    file, origin = attachments.open_named(path)
    if sql and _is_plain_list(file):  # Its first line would be taken for a heading.
        return Forward(call, "read_file", {"path": path, "about": sql})
    room = call.room - len(origin + NOW_ANSWER) - 2
    try:
        text = run_isolated(WAIT_SECONDS, query_file, file, sql, sheet, room)
    except TooSlow:
        raise Refusal("The query ran too long and was stopped.", "Send a simpler one.") from None
    except Refusal as refusal:
        raise ShowsLines(refusal.reason, refusal.next_step) from None
    closing = f"\n\n{NOW_ANSWER}" if sql else ""
    return Reply(origin + text + closing, is_private=True)


def _is_plain_list(file: Checked) -> bool:
    text = small_text(file, _LONGEST_LIST) if file.path.suffix.lower() in (".txt", ".md") else None
    return text is not None and not re.search(r"[,;|\t]|^\W?\d[\d.]*$", text, re.MULTILINE)
