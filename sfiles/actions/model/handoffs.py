"""`write_handoff` and `read_handoff`."""

from sfiles.access.gate import Gate
from sfiles.actions.connection import Connection
from sfiles.actions.handoffs import Handoff, Handoffs
from sfiles.actions.model.call import Call, Reply
from sfiles.actions.news import News
from sfiles.base.display import show_path
from sfiles.base.refusal import Refusal

_LONGEST_NOTE = 4000


def write_handoff(
    gate: Gate,
    handoffs: Handoffs,
    connection: Connection,
    *,
    goal: str,
    tried: str,
    next_step: str,
    folder: str = "",
) -> Reply:
    if not goal.strip() or not next_step.strip():
        raise Refusal("goal and next_step must not be empty.", "Write a sentence for each.")
    if max(map(len, (goal, tried, next_step))) > _LONGEST_NOTE:
        raise Refusal("That is too long.", f"Keep each part under {_LONGEST_NOTE} characters.")
    if folder:
        place = handoffs.project_around(gate.existing(folder).path)
    else:
        place = handoffs.folder_of_latest_work()
    handoffs.save(Handoff(place, handoffs.clock(), goal, tried, next_step))
    connection.calls_since_handoff = 0
    return Reply(f"Handoff saved for {show_path(place)}. A new chat gets it with read_handoff.")


def read_handoff(call: Call, gate: Gate, handoffs: Handoffs, *, folder: str = "") -> Reply:
    if folder:
        place = gate.existing(folder).path
    else:
        written = handoffs.latest()
        place = written[0].folder if written else handoffs.folder_of_latest_work()
    found = handoffs.covering(place)
    tells = News(handoff=found.folder) if found else None
    return Reply(handoffs.text(place, call.room), is_private=True, tells=tells)
