"""`query_table`: totals, counts and look-ups in a CSV file or a sheet."""

from sfiles.actions.attachments import Attachments
from sfiles.actions.model.call import WAIT_SECONDS, Call, Reply
from sfiles.base.isolated import TooSlow, run_isolated
from sfiles.base.refusal import Refusal
from sfiles.changes.drafts import ShowsLines
from sfiles.reading.tables import query_file
from sfiles.reading.wording import NOW_ANSWER


def query_table(
    call: Call, attachments: Attachments, *, path: str, sql: str = "", sheet: str = ""
) -> Reply:
    file, origin = attachments.open_named(path)
    room = call.room - len(origin + NOW_ANSWER) - 2
    try:
        text = run_isolated(WAIT_SECONDS, query_file, file, sql, sheet, room)
    except TooSlow:
        raise Refusal("The query ran too long and was stopped.", "Send a simpler one.") from None
    except Refusal as refusal:
        raise ShowsLines(refusal.reason, refusal.next_step) from None
    closing = f"\n\n{NOW_ANSWER}" if sql else ""
    return Reply(origin + text + closing, is_private=True)
