"""`list_folder`, and the overview that it gives with no path."""

from collections.abc import Iterator

from sfiles.access.gate import Gate
from sfiles.access.rules import Rule
from sfiles.actions.attachments import Attachments
from sfiles.actions.briefing import Briefing
from sfiles.actions.handoffs import Handoffs
from sfiles.actions.model.call import Call, Reply
from sfiles.actions.tool_groups import granted_projects
from sfiles.base.display import one_line, shortened, show_numbers, show_path, show_time
from sfiles.changes.queue import Queue
from sfiles.reading import listing

_LONGEST_OUTLINES = 4000  # The overview is a model's first call, so it stays small.
_MOST_POINTERS = 3


def list_folder(
    call: Call,
    gate: Gate,
    attachments: Attachments,
    briefing: Briefing,
    handoffs: Handoffs,
    queue: Queue,
    *,
    path: str = "",
) -> Reply:
    if not path or (path.strip() in (".", "./", "/", "~") and len(gate.roots()) != 1):
        return _overview(gate, attachments, briefing, handoffs, call.room)
    folder, origin = attachments.open_named("." if path.strip() == "/" else path)
    # Finding its move not made, a small model tries every other tool.
    touching = [p for p in queue.changes if folder.path in {t.parent for t in p.change.touches}]
    if numbers := show_numbers([proposal.number for proposal in touching[:10]]):
        origin += f"Waiting changes are not in this list: {numbers}. They need no more calls.\n"
    return Reply(origin + listing.list_folder(gate, folder, call.room - len(origin)))


def _overview(
    gate: Gate, attachments: Attachments, briefing: Briefing, handoffs: Handoffs, room: int
) -> Reply:
    head = [briefing.now()]
    if model := briefing.connection.model:
        head.append(f"Model: {model}")
    if attached := ", ".join(attachments.names()):
        head.append(f"Attached in the chat (use the name as path): {one_line(attached)}")
    rules = gate.rules.granted
    head += ["Granted folders:", *map(_describe, rules)] if rules else [str(gate.nothing_granted())]
    head += _to_read_first(gate, handoffs if briefing.config.settings.project_commands else None)
    # Each takes at most two thirds of what is left, so that the later parts get a place too.
    head.append(briefing.instructions(max(80, _left(head, room) * 2 // 3)))
    head.append(notes := briefing.notes(_left(head, room) * 2 // 3))
    text = "\n".join(filter(None, head))
    roots = [root for root in gate.roots() if not root.rule.memory] or gate.roots()
    share = min(room - len(text), _LONGEST_OUTLINES) // max(1, len(roots))
    for root in roots:
        heading = f"\n\nIn {root}:\n"
        if share - len(heading) >= 120:
            text += heading + listing.outline(gate, root, share - len(heading))
    return Reply(text, is_private=bool(notes))


def _left(lines: list[str], room: int) -> int:
    return room - sum(len(line) + 1 for line in lines)


def _describe(rule: Rule) -> str:
    access = "read-only" if rule.access == "read" else "read, propose"
    marks = "missing" if rule.missing else f"your memory; {access}" if rule.memory else access
    if reason := rule.blocked:
        marks = f"cannot be read: {reason}"
    note = f" The user's note: {shortened(one_line(rule.note), 400)}" if rule.note else ""
    return f"{show_path(rule.path)} ({marks}){note}"


def _to_read_first(gate: Gate, handoffs: Handoffs | None) -> Iterator[str]:
    projects = granted_projects(gate)
    for handoff in handoffs.latest()[:_MOST_POINTERS] if handoffs and projects else []:
        yield (
            f"A handoff of {show_time(handoff.written)} waits for {show_path(handoff.folder)}:"
            " call read_handoff to carry on that work."
        )
    folders = dict.fromkeys(folder.path for folder in [*gate.roots(), *projects])
    guides = filter(None, (gate.passes(folder / "AGENTS.md") for folder in folders))
    if found := [str(guide) for guide in guides if guide.path.is_file()][:_MOST_POINTERS]:
        yield f"Before you change a project, read its rules: {', '.join(found)}"
