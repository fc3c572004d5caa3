"""The user's commands, from the bar or a key, and the second key that some of them need."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from sfiles.actions.context import Context
from sfiles.actions.user import folders
from sfiles.actions.user.grammar import Command
from sfiles.base.display import counted, show_numbers, show_path, show_span
from sfiles.base.refusal import Refusal
from sfiles.changes.autoapply import BUDGET, DEFAULT_SECONDS
from sfiles.changes.proposal import Proposal
from sfiles.tui.choice import Choice
from sfiles.tui.dialogs.basic import Confirm, ConfirmAutoApply, Reader
from sfiles.tui.drawing.text import paragraphs, styled
from sfiles.tui.ui import Ui

if TYPE_CHECKING:
    from sfiles.actions.user import execute

_REPORTS = ("status", "pending", "history", "handoff", "resume")
_DIFF_STYLES = {r"#\d|What .*:$": "strong", r"\+": "good", "-": "bad", "@@": "faint"}


@dataclass
class _Plan:
    commands: list[Command] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    details: list[Text] = field(default_factory=list)


def submit(ui: Ui, given: Sequence[Command], seen: Sequence[int | None] = ()) -> None:
    """`seen` holds the numbers that were on screen, which a bare command may mean unasked."""
    from sfiles.actions.user import execute

    cwd = Path.cwd()

    def carry_out(chosen: list[Command]) -> None:
        ui.act(execute.carry_out, chosen, cwd, then=partial(_report, ui, chosen))

    def plan_or_act(ctx: Context) -> _Plan | execute.Outcome:
        plan = _plan(ctx, given, seen, cwd)
        return plan if plan.questions else execute.carry_out(ctx, plan.commands, cwd)

    def ask(plan: _Plan | execute.Outcome) -> None:
        if isinstance(plan, execute.Outcome):
            _report(ui, given, plan)
            return
        question, yes = " ".join(plan.questions), partial(carry_out, plan.commands)
        without_runs = [replace(c, option="norun") if _starts_auto(c) else c for c in plan.commands]
        if without_runs != plan.commands:
            norun = partial(carry_out, without_runs)
            ui.open(ConfirmAutoApply(ui, question, plan.details, yes, norun))
        else:
            ui.open(Confirm(ui, question, plan.details, yes))

    ui.act(plan_or_act, then=ask)


def decide(ui: Ui, verb: str, choice: Choice, because: str = "") -> None:
    """Changes that are not all on screen are listed and asked about first."""
    given = []
    for task, picks in groupby(choice.picks or [choice], lambda pick: pick.task):
        numbers = tuple(number for pick in picks for number in pick.numbers)
        given.append(Command(verb, numbers, all=bool(choice.picks), text=because, task=task))
    submit(ui, given)


def pause_index(ui: Ui) -> None:
    def pause(ctx: Context, paused: bool) -> str:
        ctx.index.pause(paused)
        ctx.texts.pause(paused)
        return "The indexer is paused." if paused else "The indexer goes on."

    ui.act(pause, not ui.index.paused)


def _plan(ctx: Context, given: Sequence[Command], seen: Sequence[int | None], cwd: Path) -> _Plan:
    from sfiles.actions.user import execute

    plan = _Plan()
    for command in given:
        pinned = execute.pin(ctx, command)
        proposals = []
        for number in pinned.numbers:
            try:
                proposals.append(ctx.queue.get(number))
            except Refusal as refusal:  # Left in, it could be a run by the time of its turn.
                plan.commands.append(Command(command.verb, refused=str(refusal)))
        if pinned.numbers and not proposals:
            continue
        plan.commands.append(pinned := replace(pinned, numbers=tuple(p.number for p in proposals)))
        if pinned.refused:
            continue
        is_named = bool(command.numbers) or command.task is not None
        is_unseen = not is_named and not set(pinned.numbers) <= set(seen)
        runs = command.verb == "apply" and any(p.launch for p in proposals)
        if runs or command.all or is_unseen:
            verb = "Run" if runs and len(proposals) == 1 else command.verb.capitalize()
            plan.questions.append(f"{verb} {_named(pinned)}?")
            plan.details += (line for p in proposals for line in _describe(ctx, p))
        elif command.verb == "trust":
            where = show_path(folders.folder_named(ctx, pinned.folder, cwd))
            plan.questions.append(f"Trust {where}?")
            plan.details.append(styled((folders.TRUST_RISK, "warn")))
        elif _starts_auto(pinned):
            where = show_path(folders.folder_named(ctx, pinned.folder, cwd))
            span = show_span(pinned.seconds or DEFAULT_SECONDS)
            plan.questions.append(f"Turn on auto-apply in {where}?")
            plan.details.append(styled((folders.AUTO_RISK, "warn")))
            plan.details.append(styled(f"It ends after {span} or {BUDGET} changes."))
        elif command.verb == "memory" and command.option == "on":
            plan.questions.append(f"Make {command.folder} the model's memory?")
            risk = "The model will write and change notes there with no key. Each can be undone."
            plan.details.append(styled((risk, "warn")))
        elif command.verb == "privacy":
            plan.questions.append("Clear the fingerprints?")
            risk = "The guard will no longer know the details that the model has been shown."
            plan.details.append(styled((risk, "warn")))
    return plan


def _named(pinned: Command) -> str:
    if pinned.task:
        return f"task {pinned.task}"
    count = len(pinned.numbers)
    return show_numbers(pinned.numbers) if count < 6 else counted(count, "change")


def _starts_auto(command: Command) -> bool:
    return command.verb == "autoapply" and bool(command.folder) and command.option != "off"


def _describe(ctx: Context, proposal: Proposal) -> list[Text]:
    stale = ctx.proposals.why_stale(proposal) if proposal.state == "waiting" else ""
    lines = [styled(str(proposal), (" stale" if stale else "", "bad"))]
    lines += (styled((f"  Warning: {warning}", "warn")) for warning in proposal.warnings)
    if not proposal.can_be_undone:
        lines.append(styled(("  This runs with your rights, and cannot be undone.", "warn")))
    if fine_print := proposal.proposed.fine_print:
        lines += (styled("  ", line) for line in paragraphs(fine_print, "info"))
    return lines


def _report(ui: Ui, given: Sequence[Command], outcome: execute.Outcome) -> None:
    reports = [command.verb for command in given if command.verb in _REPORTS]
    if any("\n" in text for text in outcome.refused):  # such as both sides of an overlap
        ui.host.log_refusal(" ".join(text.partition("\n")[0] for text in outcome.refused))
        lines = [line for text in (*outcome.refused, *outcome.done) for line in paragraphs(text)]
        ui.open(Reader(ui, "Not done", _with_diff_colours(lines)))
        return
    if outcome.done and (
        reports or (len(outcome.done) + len(outcome.refused) > 3 and outcome.refused)
    ):
        lines = [line for text in outcome.refused for line in paragraphs(text, "bad")]
        lines += (line for text in outcome.done for line in paragraphs(text))
        if "pending" in reports:
            lines = _with_diff_colours(lines)
        ui.open(Reader(ui, (reports or ["result"])[0].capitalize(), lines))
        return
    if len(outcome.done) > 3:
        ui.say(f"{outcome.done[-1]} And {len(outcome.done) - 1} more.", "good")
    elif outcome.done:
        said = " ".join(outcome.done)  # without the risks, which the dialog has just told
        ui.say(said.replace(folders.AUTO_RISK, "").replace(folders.TRUST_RISK, ""), "good")
    if outcome.refused:
        ui.refuse(" ".join(outcome.refused), keep=bool(outcome.done))


def _with_diff_colours(lines: list[Text]) -> list[Text]:
    for line in lines:
        for start, style in _DIFF_STYLES.items():
            line.highlight_regex(f"^(?:{start}).*", style)
    return lines
