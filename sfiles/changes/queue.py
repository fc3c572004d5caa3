"""Every proposal, stored. The waiting ones are also kept in memory."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from sfiles.base.events import Clock
from sfiles.base.records import dump, load
from sfiles.base.refusal import Refusal
from sfiles.base.store import Store
from sfiles.changes.proposal import MOVES, Copy, Launch, Move, Proposal, State

MOST_WAITING = 500
_NEXT_TURN = "(SELECT coalesce(max(turn), 0) + 1 FROM proposals)"


class Queue:
    def __init__(self, store: Store, counter: Path, clock: Clock) -> None:
        self._store = store
        self._counter = counter  # the last number once more, in case the store is damaged
        self._clock = clock
        self.waiting: tuple[Proposal, ...] = ()
        self._large: dict[tuple[int, int], Proposal] = {}
        self._reload()
        store.after_rollback.append(self._reload)

    def _reload(self) -> None:
        self._large.clear()
        self.waiting = tuple(self._select("state = 'waiting' ORDER BY number"))

    def require_room(self) -> None:
        if len(self.waiting) >= MOST_WAITING:
            raise Refusal(
                f"{MOST_WAITING} changes are already waiting.",
                "Ask the user to apply or reject them first.",
            )

    def add(self, draft: Proposal) -> Proposal:
        with self._store.transaction():
            number = self._store.run("INSERT INTO proposals VALUES (NULL, '', 0, '', '')")
            with suppress(OSError):
                self._counter.write_text(str(number), encoding="ascii")
            return self.save(replace(draft, number=number, proposed_at=self._clock()))

    def move(self, proposal: Proposal, state: State) -> Proposal:
        if state not in MOVES[proposal.state]:
            raise Refusal(f"#{proposal.number} {describe_state(proposal.state)}.")
        return self.save(replace(proposal, state=state, decided_at=self._clock()))

    def save(self, proposal: Proposal) -> Proposal:
        self._store.run(
            f"UPDATE proposals SET state = ?, turn = {_NEXT_TURN}, summary = ?, record = ?"
            " WHERE number = ?",
            proposal.state,
            json.dumps(summary_of(proposal)),
            dump(proposal),
            proposal.number,
        )
        others = [other for other in self.waiting if other.number != proposal.number]
        others += [proposal] if proposal.state == "waiting" else []
        self.waiting = tuple(sorted(others, key=lambda other: other.number))
        return proposal

    def get(self, number: int) -> Proposal:
        found = [proposal for proposal in self.waiting if proposal.number == number]
        if found := found or self._select("number = ?", min(number, 2**62)):
            return found[0]
        raise Refusal(f"There is no #{number}.")

    def state_of(self, number: int) -> State:
        (row,) = self._store.rows("SELECT state FROM proposals WHERE number = ?", number)
        state: State = row[0]
        return state

    def decided(self, limit: int) -> list[Proposal]:
        """The latest decision first."""
        return self._select("+state != 'waiting' ORDER BY turn DESC LIMIT ?", limit)

    def last_applied(self) -> Proposal | None:
        return next(iter(self._select("state = 'applied' ORDER BY turn DESC LIMIT 1")), None)

    def applied_to(self, path: Path) -> list[Proposal]:
        """The last few changes to `path` that are still in effect, the latest first."""
        condition = "state = 'applied' AND instr(summary, ?) ORDER BY turn DESC LIMIT 5"
        return [p for p in self._select(condition, json.dumps(str(path))) if p.path == path]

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
        ((record,),) = self._store.rows("SELECT record FROM proposals WHERE number = ?", number)
        proposal: Proposal = load(record)
        if len(record) > 100_000:
            self._large = dict([*self._large.items(), ((number, turn), proposal)][-4:])
        return proposal


def describe_state(state: State) -> str:
    special = {
        "waiting": "is still waiting",
        "ran": "was run, which cannot be undone",
        "replaced": "was replaced by an amended proposal",
    }
    return special.get(state, f"was already {state}")


def summary_of(proposal: Proposal) -> dict[str, Any]:
    """The proposal as `status --json` shows it."""
    summary: dict[str, Any] = {
        "number": proposal.number,
        "kind": proposal.kind,
        "path": str(proposal.path),
    }
    if proposal.state != "waiting":
        summary["backup"] = proposal.backup and str(proposal.backup)
    if isinstance(proposal.change, Copy | Move):
        summary["sources"] = [str(source) for source in proposal.change.sources]
    if isinstance(proposal.change, Launch):
        summary["command"] = proposal.change.shown
    return summary
