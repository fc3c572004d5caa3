"""Every proposal, stored. The waiting ones are also kept in memory."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from sfiles.base.events import Clock
from sfiles.base.locations import DataFolder
from sfiles.base.records import dump, load
from sfiles.base.refusal import Refusal
from sfiles.base.store import Store
from sfiles.changes import format1, kinds  # noqa: F401 (the kinds register their records)
from sfiles.changes.contents import Contents, Lost
from sfiles.changes.proposal import MOVES, Proposal, State

MOST_WAITING = 500
TOGETHER_SECONDS = 120  # a small model on a slow machine can take this long over one call
_NEXT_TURN = "(SELECT coalesce(max(turn), 0) + 1 FROM proposals)"


class Queue:
    def __init__(self, store: Store, data: DataFolder, clock: Clock) -> None:
        self._store = store
        self._counter = data / "last-number"  # once more, in case the store is damaged
        self._contents = Contents(data / "contents")
        self._clock = clock
        self.waiting: tuple[Proposal, ...] = ()
        self._states: dict[int, State] = {}
        self._large: dict[tuple[int, int], Proposal] = {}
        self._upgrade()
        self._reload()
        store.after_rollback.append(self._reload)

    def _upgrade(self) -> None:
        """Rows from format 1 have no task. They are rewritten all together or not at all."""
        if numbers := self._store.rows("SELECT number FROM proposals WHERE task IS NULL"):
            with self._store.transaction():
                for (number,) in numbers:
                    self._write(format1.proposal_from(self._record(number)), turn="turn")

    def _reload(self) -> None:
        self._states.clear()
        self._large.clear()
        self.waiting = tuple(self._select("state = 'waiting' ORDER BY number"))

    @property
    def changes(self) -> list[Proposal]:
        """The waiting proposals that are not runs."""
        return [proposal for proposal in self.waiting if not proposal.launch]

    def require_room(self, count: int = 1) -> None:
        if len(self.waiting) + count > MOST_WAITING:
            raise Refusal(
                f"{len(self.waiting)} changes are already waiting.",
                "Ask the user to apply or reject them first.",
            )

    def add(self, draft: Proposal) -> Proposal:
        with self._store.transaction():
            number = self._store.run("INSERT INTO proposals VALUES (NULL, '', 0, '', '', 0)")
            with suppress(OSError):
                self._counter.write_text(str(number), encoding="ascii")
            ((highest,),) = self._store.rows("SELECT max(task) FROM proposals")
            task = draft.task or highest + 1
            return self.save(replace(draft, number=number, task=task, proposed_at=self._clock()))

    def task_to_join(self, why: str) -> int:
        """That of changes with the same reason or, with none, of those just made. Else 0."""
        recent = self._clock() - TOGETHER_SECONDS
        automatic = [p for p in self.decided(1) if p.is_automatic and p.state == "applied"]
        for other in (*reversed(self.changes), *automatic):
            is_lasting = bool(why) and other.state == "waiting"
            if _same_words(other.why, why) and (is_lasting or other.proposed_at > recent):
                return other.task
        return 0

    def move(self, proposals: Sequence[Proposal], state: State) -> list[Proposal]:
        """Those that are decided together have the same time."""
        for proposal in proposals:
            if state not in MOVES[proposal.state]:
                raise Refusal(f"#{proposal.number} {describe_state(proposal.state)}.")
        now = self._clock()
        return [self.save(replace(p, state=state, decided_at=now)) for p in proposals]

    def save(self, proposal: Proposal) -> Proposal:
        with self._store.transaction():
            self._write(proposal, turn=_NEXT_TURN)
            others = [other for other in self.waiting if other.number != proposal.number]
            others += [proposal] if proposal.state == "waiting" else []
            self.waiting = tuple(sorted(others, key=lambda other: other.number))
            self._states[proposal.number] = proposal.state
            if len(self._states) > 4 * MOST_WAITING:
                self._states = {other.number: other.state for other in (*self.waiting, proposal)}
        return proposal

    def _write(self, proposal: Proposal, turn: str) -> None:
        self._store.run(
            f"UPDATE proposals SET state = ?, turn = {turn}, task = ?, summary = ?, record = ?"
            " WHERE number = ?",
            proposal.state,
            proposal.task,
            json.dumps(summary_of(proposal)),
            dump(proposal, self._contents.keep),
            proposal.number,
        )

    def get(self, number: int) -> Proposal:
        found = [proposal for proposal in self.waiting if proposal.number == number]
        if found := found or self._select("number = ?", min(number, 2**62)):
            return found[0]
        raise Refusal(f"There is no #{number}.")

    def in_state(self, number: int, state: State) -> Proposal:
        if (proposal := self.get(number)).state != state:
            raise Refusal(f"#{number} {describe_state(proposal.state)}.")
        return proposal

    def state_of(self, number: int) -> State:
        if number not in (states := self._states):
            ((state,),) = self._store.rows("SELECT state FROM proposals WHERE number = ?", number)
            return states.setdefault(number, state)
        return states[number]

    def numbers_in_task(self, task: int, *states: State) -> tuple[int, ...]:
        query = "SELECT number, state FROM proposals WHERE task = ? ORDER BY number"
        if not (rows := self._store.rows(query, min(task, 2**62))):
            raise Refusal(f"There is no task {task}.")
        return tuple(number for number, state in rows if state in states)

    def latest_first(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        """By when they were decided. The clock may not tell the parts of one task apart."""
        query = "SELECT turn FROM proposals WHERE number = ?"
        return sorted(proposals, key=lambda p: self._store.rows(query, p.number), reverse=True)

    def decided(self, limit: int) -> list[Proposal]:
        """The latest decision first."""
        return self._select("+state != 'waiting' ORDER BY turn DESC LIMIT ?", limit)

    def last_applied(self) -> Proposal | None:
        return next(iter(self._select("state = 'applied' ORDER BY turn DESC LIMIT 1")), None)

    def applied_to(self, path: Path) -> list[Proposal]:
        """The last few changes to `path` that are still in effect, the latest first."""
        condition = "state = 'applied' AND instr(summary, ?) ORDER BY turn DESC LIMIT 5"
        return [p for p in self._select(condition, json.dumps(str(path))) if path in p.paths]

    def applied_as_json(self) -> str:
        """Oldest first. Nothing is parsed, as there may be tens of thousands."""
        rows = self._store.rows("SELECT summary FROM proposals WHERE state='applied' ORDER BY turn")
        return f"[{', '.join(summary for (summary,) in rows)}]"

    def continue_after(self, number: int) -> None:
        """Numbers are never reused, even when the records had to be started afresh."""
        with suppress(OSError, ValueError):
            number = max(number, int(self._counter.read_bytes()[:15]))
        self._store.run("INSERT INTO sqlite_sequence VALUES ('proposals', ?)", number)

    def _select(self, condition: str, *values: object) -> list[Proposal]:
        rows = self._store.rows(f"SELECT number, turn FROM proposals WHERE {condition}", *values)
        return [self._large.get(row) or self._load(*row) for row in rows]

    def _load(self, number: int, turn: int) -> Proposal:
        """A copy of 20,000 files takes a second to load, so the last few such are kept."""
        record = self._record(number)
        try:
            proposal: Proposal = load(record, self._contents.fetch)
        except Lost as lost:
            proposal = replace(load(record, lambda digest: b""), lost=lost.reason)
        if len(record) > 100_000:
            self._large = dict([*self._large.items(), ((number, turn), proposal)][-4:])
        return proposal

    def _record(self, number: int) -> str:
        ((record,),) = self._store.rows("SELECT record FROM proposals WHERE number = ?", number)
        return str(record)


def _same_words(first: str, second: str) -> bool:
    return first.casefold().rstrip(".") == second.casefold().rstrip(".")


def describe_state(state: State) -> str:
    special = {
        "waiting": "is still waiting",
        "ran": "was run, which cannot be undone",
        "replaced": "was replaced by an amended proposal",
        "withdrawn": "was withdrawn by the model",
    }
    return special.get(state, f"was already {state}")


def summary_of(proposal: Proposal) -> dict[str, Any]:
    """The proposal as `status --json` shows it."""
    summary: dict[str, Any] = {
        "number": proposal.number,
        "task": proposal.task,
        "why": proposal.why,
        "kind": proposal.kind,
        "path": str(proposal.path),
    }
    if proposal.state != "waiting":
        summary["backup"] = proposal.backup and str(proposal.backup)
    if len(paths := proposal.paths) > 1:
        summary["paths"] = list(map(str, paths))
    return summary | proposal.proposed.particulars
