"""`query_table`: totals, counts and look-ups in a CSV file or a sheet."""

from sfiles.actions.attachments import Attachments
from sfiles.actions.model.call import WAIT_SECONDS, Call, Reply
from sfiles.base.isolated import TooSlow, run_isolated
from sfiles.base.refusal import Refusal
from sfiles.changes.drafts import ShowsLines
from sfiles.reading.tables import query_file


def query_table(
    call: Call, attachments: Attachments, *, path: str, sql: str = "", sheet: str = ""
) -> Reply:
    file, origin = attachments.open_named(path)
    try:
        text = run_isolated(WAIT_SECONDS, query_file, file, sql, sheet, call.room - len(origin))
    except TooSlow:
        raise Refusal("The query ran too long and was stopped.", "Send a simpler one.") from None
    except Refusal as refusal:
        raise ShowsLines(refusal.reason, refusal.next_step) from None
    return Reply(origin + text, is_private=True)
