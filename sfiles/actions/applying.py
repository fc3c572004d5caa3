"""Hands plans to the journal and records the result. Callers hold the context's lock."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sfiles.actions import news, tool_groups
from sfiles.actions.context import Context
from sfiles.base.display import shortened, show_numbers
from sfiles.base.refusal import Refusal, why
from sfiles.changes.commits import Commit
from sfiles.changes.journal import Intent
from sfiles.changes.plans import plan, target_of
from sfiles.changes.proposal import FormFill, Proposal, State
from sfiles.changes.steps import Put, Rename, Stale, Step


def make(ctx: Context, proposal: Proposal, *, tell: bool) -> tuple[Proposal, str]:
    """Applies a change to files. Also returns a sentence about its commit, if it has one."""
    number = proposal.number
    if parents := [p.number for p in ctx.queue.waiting if p.number in proposal.parents]:
        raise Refusal(f"#{number} builds on {show_numbers(parents)}.", "Apply that first.")
    try:
        ctx.previews.require_parents_alive(proposal)
        steps = plan(ctx.gate, proposal)
        target = target_of(ctx.gate, proposal)
        is_known = proposal.kind == "new" or (
            proposal.path in ctx.seen and not ctx.seen.is_outdated(target)
        )
        message = _news_of(ctx, proposal) if tell else ""
        made = perform(ctx, proposal, "applied", steps, message)
    except Stale as stale:
        raise stale_refusal(proposal, stale) from None
    except (Refusal, OSError) as fault:
        reason = f"{why(fault)}." if isinstance(fault, OSError) else fault.reason
        with suppress(Refusal):
            ctx.queue.save(replace(proposal, remark=reason))
        ctx.events.publish("proposal")
        raise Refusal(f"#{number} was not applied: {reason}", "It is still waiting.") from None
    if is_known and not proposal.amends:  # The model knows what its own change did.
        ctx.seen.note(target)
    return made


def stale_refusal(proposal: Proposal, stale: Refusal) -> Refusal:
    return Refusal(
        f"#{proposal.number} is stale: {stale.reason.rstrip('.')}.",
        "Nothing was changed. Reject it, and ask the model to propose it again.",
    )


def perform(
    ctx: Context, proposal: Proposal, state: State, steps: Sequence[Step], message: str
) -> tuple[Proposal, str]:
    """Takes the proposal to `applied` or `undone` by these steps."""

    def record(intent: Intent) -> Proposal:
        done = replace(proposal, remark="")
        if state == "applied":
            done = replace(done, steps=tuple(map(_lean, intent.steps)), backup=intent.backup)
        return settle(ctx, done, state, message, intent.backup)

    rule = target_of(ctx.gate, proposal).rule
    label = proposal.kind if state == "applied" else "undo"
    commit = _begin_commit(ctx, steps) if rule.commit and steps else lambda message: ""
    verify = _read_back(ctx, proposal) if state == "applied" else lambda: None
    done = ctx.journal.perform(proposal.number, label, rule.path, steps, record, verify)
    ctx.changelog.flush()
    moved = [step.source for step in steps if isinstance(step, Rename)]
    ctx.index.touched([step.path for step in steps] + moved)
    if proposal.kind != "edit":
        tool_groups.update(ctx)
    name = proposal.path.relative_to(rule.path).as_posix()
    return done, commit(f"{label.capitalize()}: {name}\n\nsfiles change {proposal.number}")


def settle(
    ctx: Context, proposal: Proposal, state: State, message: str, backup: Path | None = None
) -> Proposal:
    """One transaction holds the new state, the history's entry and the model's news."""
    with ctx.store.transaction():
        settled = ctx.queue.move(proposal, state)
        if state in ("applied", "undone", "ran"):
            ctx.changelog.add(settled, backup)
        if message:
            news.tell(ctx, message)
    return settled


def _news_of(ctx: Context, proposal: Proposal) -> str:
    if not proposal.amends or not (diff := ctx.previews.of(proposal).diff):
        return f"#{proposal.number} was applied."
    return (
        f"#{proposal.number} was applied. It is the user's own version of #{proposal.amends},"
        f" so read the file again before you edit it:\n{shortened(diff.unified(), 800)}"
    )


def _lean(step: Step) -> Step:
    """The record needs no second copy of the new bytes: undo restores from the backup."""
    return replace(step, source=None) if isinstance(step, Put) else step


def _read_back(ctx: Context, proposal: Proposal) -> Callable[[], None]:
    def verify() -> None:
        if isinstance(change := proposal.change, FormFill):
            from sfiles.forms import api

            written = target_of(ctx.gate, proposal).read_bytes(len(change.content))
            api.verify(written, change.values)

    return verify


def _begin_commit(ctx: Context, steps: Sequence[Step]) -> Callable[[str], str]:
    """A commit that fails is reported, and never holds up or takes back the change."""
    try:
        commit = Commit(steps, ctx.settings.commit_author)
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
