"""Hands plans to the journal and records the result. Callers hold the lock of `Proposals`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.actions.config import Config
from sfiles.actions.news import NewsQueue
from sfiles.actions.tool_groups import ToolGroups
from sfiles.base.display import shortened, show_numbers
from sfiles.base.events import Events
from sfiles.base.refusal import Refusal, why
from sfiles.base.store import Store
from sfiles.changes.changelog import Changelog
from sfiles.changes.commits import Commit
from sfiles.changes.journal import Intent, Journal
from sfiles.changes.plans import plan, target_of
from sfiles.changes.preview import Previews
from sfiles.changes.proposal import FormFill, Proposal, State
from sfiles.changes.queue import Queue
from sfiles.changes.seen import Seen
from sfiles.changes.steps import Put, Rename, Stale, Step
from sfiles.index.names import NameIndex


@dataclass(frozen=True)
class Applier:
    gate: Gate
    store: Store
    queue: Queue
    previews: Previews
    journal: Journal
    changelog: Changelog
    seen: Seen
    index: NameIndex
    news: NewsQueue
    tool_groups: ToolGroups
    config: Config
    events: Events

    def make(self, proposal: Proposal, *, tell: bool) -> tuple[Proposal, str]:
        """Applies a change to files. Also returns a sentence about its commit, if it has one."""
        number = proposal.number
        if parents := [p.number for p in self.queue.waiting if p.number in proposal.parents]:
            raise Refusal(f"#{number} builds on {show_numbers(parents)}.", "Apply that first.")
        try:
            self.previews.require_parents_alive(proposal)
            steps = plan(self.gate, proposal)
            target = target_of(self.gate, proposal)
            is_known = proposal.kind == "new" or (
                proposal.path in self.seen and not self.seen.is_outdated(target)
            )
            message = self._news_of(proposal) if tell else ""
            made = self.perform(proposal, "applied", steps, message)
        except Stale as stale:
            raise stale_refusal(proposal, stale) from None
        except (Refusal, OSError) as fault:
            reason = f"{why(fault)}." if isinstance(fault, OSError) else fault.reason
            with suppress(Refusal):
                self.queue.save(replace(proposal, remark=reason))
            self.events.publish("proposal")
            raise Refusal(f"#{number} was not applied: {reason}", "It is still waiting.") from None
        if is_known and not proposal.amends:  # The model knows what its own change did.
            self.seen.note(target)
        return made

    def perform(
        self, proposal: Proposal, state: State, steps: Sequence[Step], message: str
    ) -> tuple[Proposal, str]:
        """Takes the proposal to `applied` or `undone` by these steps."""

        def record(intent: Intent) -> Proposal:
            done = replace(proposal, remark="")
            if state == "applied":
                done = replace(done, steps=tuple(map(_lean, intent.steps)), backup=intent.backup)
            return self.settle(done, state, message, intent.backup)

        rule = target_of(self.gate, proposal).rule
        label = proposal.kind if state == "applied" else "undo"
        commit = self._begin_commit(steps) if rule.commit and steps else lambda message: ""
        verify = self._read_back(proposal) if state == "applied" else lambda: None
        done = self.journal.perform(proposal.number, label, rule.path, steps, record, verify)
        self.changelog.flush()
        moved = [step.source for step in steps if isinstance(step, Rename)]
        self.index.touched([step.path for step in steps] + moved)
        if proposal.kind != "edit":
            self.tool_groups.update()
        name = proposal.path.relative_to(rule.path).as_posix()
        return done, commit(f"{label.capitalize()}: {name}\n\nsfiles change {proposal.number}")

    def settle(
        self, proposal: Proposal, state: State, message: str, backup: Path | None = None
    ) -> Proposal:
        """One transaction holds the new state, the history's entry and the model's news."""
        with self.store.transaction():
            settled = self.queue.move(proposal, state)
            if state in ("applied", "undone", "ran"):
                self.changelog.add(settled, backup)
            if message:
                self.news.tell(message)
        return settled

    def _news_of(self, proposal: Proposal) -> str:
        if not proposal.amends or not (diff := self.previews.of(proposal).diff):
            return f"#{proposal.number} was applied."
        return (
            f"#{proposal.number} was applied. It is the user's own version of #{proposal.amends},"
            f" so read the file again before you edit it:\n{shortened(diff.unified(), 800)}"
        )

    def _read_back(self, proposal: Proposal) -> Callable[[], None]:
        def verify() -> None:
            if isinstance(change := proposal.change, FormFill):
                from sfiles.forms import api

                written = target_of(self.gate, proposal).read_bytes(len(change.content))
                api.verify(written, change.values)

        return verify

    def _begin_commit(self, steps: Sequence[Step]) -> Callable[[str], str]:
        """A commit that fails is reported, and never holds up or takes back the change."""
        try:
            commit = Commit(steps, self.config.settings.commit_author)
        except Refusal as refusal:
            report = f"Not committed: {refusal.reason}."
            return lambda message: report

        def finish(message: str) -> str:
            try:
                commit.finish(message)
            except Refusal as refusal:
                return f"Not committed: {refusal.reason}."
            return "Committed."

        return finish


def stale_refusal(proposal: Proposal, stale: Refusal) -> Refusal:
    return Refusal(
        f"#{proposal.number} is stale: {stale.reason.rstrip('.')}.",
        "Nothing was changed. Reject it, and ask the model to propose it again.",
    )


def _lean(step: Step) -> Step:
    """The record needs no second copy of the new bytes: undo restores from the backup."""
    return replace(step, source=None) if isinstance(step, Put) else step
