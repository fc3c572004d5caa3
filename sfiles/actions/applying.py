"""Applies and undoes changes, one or a whole task, and records it. Callers hold `lock`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from threading import RLock

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import within
from sfiles.access.rules import Rule
from sfiles.actions.config import Config
from sfiles.actions.news import NewsQueue
from sfiles.actions.tool_groups import ToolGroups
from sfiles.base.display import shortened, show_path
from sfiles.base.events import Events
from sfiles.base.refusal import Refusal, reason_of
from sfiles.base.store import Store
from sfiles.changes.changelog import Changelog
from sfiles.changes.journal import Intent, Journal, Plan
from sfiles.changes.merge import Overlap
from sfiles.changes.preview import preview_of
from sfiles.changes.proposal import (
    Proposal,
    State,
    described,
    in_staging_order,
    name_of,
    show_ranges,
)
from sfiles.changes.queue import Queue
from sfiles.changes.seen import Seen
from sfiles.changes.staging import Staging, stage
from sfiles.changes.steps import Put, Rename, Stale, Step
from sfiles.changes.undo import stage_undo
from sfiles.changes.workspace import Sides, Workspace
from sfiles.index.names import NameIndex

_MOST_SHOWN = 3000  # characters of each side of an overlap


class _StalePart(Stale):
    def __init__(self, part: Proposal, reason: str) -> None:
        super().__init__(reason)
        self.part = part


@dataclass(eq=False, repr=False)
class Applier:
    lock: RLock
    gate: Gate
    store: Store
    queue: Queue
    staging: Staging
    journal: Journal
    changelog: Changelog
    seen: Seen
    index: NameIndex
    news: NewsQueue
    tool_groups: ToolGroups
    config: Config
    events: Events

    def why_stale(self, proposal: Proposal) -> str:
        return self.staging.why_stale(proposal)

    def apply(self, proposals: Sequence[Proposal]) -> str:
        return f"Applied {described(proposals)}. {self.make(proposals)}"

    def make(self, proposals: Sequence[Proposal]) -> str:
        """All or nothing. Returns a sentence about the commit, if there is one."""
        self._require_parents(proposals)
        try:
            parts, plans = self._planned_in_some_order(proposals)
            known = list(self._known_to_model(parts, plans))
            news = "" if parts[0].is_automatic else self._news_of(proposals)
            commits = self._perform(parts, plans, "applied", news)
        except _StalePart as stale:
            raise stale_refusal([stale.part], stale, proposals) from None
        except Stale as stale:
            raise stale_refusal(proposals, stale) from None
        except (Refusal, OSError) as fault:
            with suppress(Refusal), self.store.transaction():
                for part in proposals:
                    self.queue.save(replace(part, remark=reason_of(fault), is_automatic=False))
            self.events.publish("proposal")
            reason = f"{name_of(proposals)} was not applied: {reason_of(fault)}"
            raise Refusal(reason, "It is still waiting.") from None
        for file in known:
            self.seen.note(file)
        return self._finish(parts, plans, commits, is_undo=False)

    def undo(self, proposals: Sequence[Proposal]) -> str:
        """All or nothing."""
        name, parts = name_of(proposals), self.queue.latest_first(proposals)
        workspace, plans = Workspace(self.gate, thorough=True), []
        try:
            for part in parts:
                stage_undo(workspace := workspace.fork(part.number), part)
                plans.append(Plan(part.number, "undo", self._rule(part), workspace.steps))
            commits = self._perform(parts, plans, "undone", f"{name} was undone.")
        except (Refusal, OSError) as fault:
            raise self._not_undone(proposals, part, fault) from None
        return f"Undid {described(proposals)}. {self._finish(parts, plans, commits, is_undo=True)}"

    def settle(
        self,
        proposals: Sequence[Proposal],
        state: State,
        news: str,
        backups: Sequence[Path | None] = (),
    ) -> None:
        """One transaction holds the new states, the history's entries and the model's news."""
        with self.store.transaction():
            settled = self.queue.move(proposals, state)
            if state in ("applied", "undone", "ran"):
                for proposal, backup in zip_longest(settled, backups):
                    self.changelog.add(proposal, backup)
            if news:
                self.news.tell(news, is_cue=state == "rejected" and bool(proposals[0].remark))
            if state not in ("applied", "waiting"):
                self._tell_of_orphans(proposals)

    def announce(self, sentence: str) -> str:
        """Ends a decision of the user's."""
        self.changelog.flush()
        self.events.publish("decision", sentence.strip())
        return sentence.strip()

    def _planned_in_some_order(
        self, proposals: Sequence[Proposal]
    ) -> tuple[Sequence[Proposal], list[Plan]]:
        """The order proposed is for a task that, say, moves a folder and then adds a file to it."""
        usual = in_staging_order(proposals)
        try:
            return usual, self._planned(usual)
        except _StalePart:
            if [part.number for part in usual] != [part.number for part in proposals]:
                with suppress(_StalePart):
                    return proposals, self._planned(proposals)
            raise

    def _planned(self, parts: Sequence[Proposal]) -> list[Plan]:
        workspace, plans = Workspace(self.gate, thorough=True), []
        for part in parts:
            try:
                if orphaned := self.staging.why_orphaned(part):
                    raise Stale(orphaned)
                stage(workspace := workspace.fork(part.number), part)
                rule, verify = self._rule(part), partial(_verify, part, workspace.sides)
            except Stale as stale:
                raise _StalePart(part, stale.reason) from None
            plans.append(Plan(part.number, part.kind, rule, workspace.steps, verify))
        return plans

    def _tell_of_orphans(self, proposals: Sequence[Proposal]) -> None:
        numbers = {proposal.number for proposal in proposals}
        orphans = [p.number for p in self.queue.waiting if not numbers.isdisjoint(p.parents)]
        if orphans:
            self.news.tell(
                f"So {show_ranges(orphans)}, which built on that, went stale."
                " Read the file, and propose again what is still wanted.",
                is_cue=True,
            )

    def _require_parents(self, parts: Sequence[Proposal]) -> None:
        outside = {p.number for p in self.queue.waiting} - {part.number for part in parts}
        for part in parts:
            if parents := sorted(outside.intersection(part.parents)):
                reason = f"#{part.number} builds on {show_ranges(parents)}."
                raise Refusal(reason, "Nothing was changed. Apply that first.")

    def _rule(self, proposal: Proposal) -> Rule:
        """The folder that holds a change to several grants may have no rule of its own."""
        rules = map(self.gate.rules.governing, (proposal.path, *proposal.paths))
        if not (rule := next(filter(None, rules), None)):
            raise Stale(f"{show_path(proposal.path)} is not granted")
        return rule

    def _perform(
        self, parts: Sequence[Proposal], plans: Sequence[Plan], state: State, news: str
    ) -> list[Callable[[str], str]]:
        """Its last act is the moment of change. Returns the commits that are left to finish."""

        from sfiles.changes.commits import begin_commit

        def record(intents: list[Intent]) -> None:
            done = [replace(part, remark="") for part in parts]
            if state == "applied":
                done = [
                    replace(
                        part, steps=intent.steps, backup=intent.backup, with_task=len(parts) > 1
                    )
                    for part, intent in zip(done, intents, strict=True)
                ]
            self.settle(done, state, news, [intent.backup for intent in intents])

        committed: dict[Path, list[Step]] = {}
        for plan in plans:
            for step in plan.steps:
                is_covered = plan.rule.commit and within(step.path, plan.rule.path)
                rule = plan.rule if is_covered else self.gate.rules.governing(step.path)
                if rule and rule.commit:
                    committed.setdefault(rule.path, []).append(step)
        author = self.config.settings.commit_author
        commits = [begin_commit(steps, author) for steps in committed.values()]
        self.journal.perform(plans, record)
        return commits

    def _finish(
        self,
        parts: Sequence[Proposal],
        plans: Sequence[Plan],
        commits: Sequence[Callable[[str], str]],
        *,
        is_undo: bool,
    ) -> str:
        """The change is made, so nothing that fails here may say otherwise."""
        from sfiles.changes.commits import commit_message

        message = commit_message(parts, plans[0].rule.path, is_undo=is_undo)
        reports = dict.fromkeys(finish(message) for finish in commits)
        steps = [step for plan in plans for step in plan.steps]
        moved = [step.source for step in steps if isinstance(step, Rename)]
        self.changelog.flush()
        try:
            self.index.touched([step.path for step in steps] + moved)
            if not all(isinstance(step, Put) and step.before and step.after for step in steps):
                self.tool_groups.update()  # A project may have come or gone.
        except (Refusal, OSError) as fault:
            self.events.publish("notice", f"After {name_of(parts)}: {reason_of(fault)}")
        return " ".join(reports)

    def _known_to_model(
        self, parts: Sequence[Proposal], plans: Sequence[Plan]
    ) -> Iterator[Checked]:
        """The files whose new text it will know, since it knows what its own change does."""
        for part, plan in zip(parts, plans, strict=True):
            for step in plan.steps if not part.amends else ():
                is_written = isinstance(step, Put) and isinstance(step.source, bytes)
                file = self.gate.passes(step.path) if is_written else None
                if file and (not file.path.exists() or self.seen.is_current(file)):
                    yield file

    def _news_of(self, proposals: Sequence[Proposal]) -> str:
        news = f"{name_of(proposals)} was applied."
        for proposal in (proposal for proposal in proposals if proposal.amends):
            diffs = preview_of(self.staging, proposal).shown.diffs
            own = f"#{proposal.number} is the user's own version of #{proposal.amends}"
            if len(diffs) == 1:
                news += f" {own}, so read the file again before you edit it:\n"
                news += shortened(diffs[0].diff.unified(), 800)
            else:
                news += f" {own}. {' '.join(proposal.notes[1:])}"
        return news

    def _not_undone(
        self, proposals: Sequence[Proposal], part: Proposal, fault: Refusal | OSError
    ) -> Refusal:
        reason, way_back = f"{name_of(proposals)} was not undone: {reason_of(fault)}", ""
        if isinstance(fault, Stale):
            path = fault.path if isinstance(fault, Overlap) else part.path
            for latest in self.queue.applied_to(path)[:1]:
                if all(latest.number != proposal.number for proposal in proposals):
                    way_back = f" Undo #{latest.number} first."
            if part.backup:
                way_back += f" The earlier version is in {show_path(part.backup)}"
        if isinstance(fault, Overlap):
            way_back += f"\nWhat #{part.number} did:\n{shortened(fault.own.unified(), _MOST_SHOWN)}"
            way_back += f"\nWhat was done later:\n{shortened(fault.later.unified(), _MOST_SHOWN)}"
        return Refusal(reason, f"Nothing was changed.{way_back}")


def stale_refusal(
    stale: Sequence[Proposal], fault: Refusal, within: Sequence[Proposal] = ()
) -> Refusal:
    reason = f"{name_of(stale)} is stale: {reason_of(fault)}"
    if len(within) > len(stale):
        return Refusal(
            f"{name_of(within)} was not applied, as {reason}",
            f"Nothing was changed. Reject {name_of(stale)} to apply the rest.",
        )
    return Refusal(reason, "Nothing was changed. Reject it, and ask the model to propose it again.")


def _verify(proposal: Proposal, written: Sequence[Sides]) -> None:
    """The journal has already read these bytes back from the disk."""
    for sides in written:
        proposal.change.verify(sides.after)
