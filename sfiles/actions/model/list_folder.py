"""`list_folder`, and the overview that it gives with no path."""

import time

from sfiles.access.gate import Gate
from sfiles.access.rules import Rule
from sfiles.actions.attachments import Attachments
from sfiles.actions.model.call import Call, Reply
from sfiles.base.display import one_line, shortened, show_path
from sfiles.base.events import Clock
from sfiles.reading import listing


def list_folder(
    call: Call, gate: Gate, attachments: Attachments, clock: Clock, *, path: str = ""
) -> Reply:
    if not path or (path.strip() in (".", "./", "/", "~") and len(gate.roots()) != 1):
        return Reply(_overview(gate, attachments, clock, call.room))
    folder, origin = attachments.open_named("." if path.strip() == "/" else path)
    return Reply(origin + listing.list_folder(gate, folder, call.room - len(origin)))


def _overview(gate: Gate, attachments: Attachments, clock: Clock, room: int) -> str:
    head = [time.strftime("Now: %A %Y-%m-%d %H:%M", time.localtime(clock()))]
    if attached := ", ".join(attachments.names()):
        head.append(f"Attached in the chat (use the name as path): {one_line(attached)}")
    rules = gate.rules.granted
    head += ["Granted folders:", *map(_describe, rules)] if rules else [str(gate.nothing_granted())]
    text, roots = "\n".join(head), gate.roots()
    # The overview is a model's first call, so it stays small even when there is room.
    share = (min(room, 4000) - len(text)) // max(1, len(roots))
    for root in roots:
        heading = f"\n\nIn {root}:\n"
        if share - len(heading) >= 120:
            text += heading + listing.outline(gate, root, share - len(heading))
    return text


def _describe(rule: Rule) -> str:
    access = (
        "missing" if rule.missing else "read-only" if rule.access == "read" else "read, propose"
    )
    note = f" The user's note: {shortened(one_line(rule.note), 400)}" if rule.note else ""
    return f"{show_path(rule.path)} ({access}){note}"
