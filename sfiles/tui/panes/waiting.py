"""The changes that wait for a key."""

import asyncio
from functools import partial

from rich.text import Text

from sfiles.actions.user import deciding
from sfiles.actions.user.grammar import Command
from sfiles.actions.views import View
from sfiles.base.refusal import Refusal
from sfiles.changes.proposal import Proposal
from sfiles.tui import commands
from sfiles.tui.dialogs.basic import Prompt
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.text import styled
from sfiles.tui.keys import key
from sfiles.tui.panes.proposals import Listed, ProposalPane, extent_of

_on_screen = ProposalPane.on_screen


class Waiting(ProposalPane):
    name = "Waiting"
    empty = "Nothing is waiting"

    def show(self, view: View) -> None:
        self.fill([Listed(w.proposal, w.stale, w.version) for w in view.waiting])

    def badge(self) -> tuple[str, str]:
        return str(len(self.menu.items) or ""), "warn"

    def row(self, item: Listed, width: int) -> Text:
        proposal = item.proposal
        if item.stale:
            state = styled(("stale", "bad"))
        elif not proposal.can_be_undone:
            state = styled(("cannot be undone" if width > 50 else "no undo", "warn"))
        else:
            state = styled(("! " if proposal.warnings else "", "warn"), extent_of(proposal))
        return self.describe(item, state, proposal.proposed_at, width)

    def nothing(self) -> Page:
        view = self.ui.view
        is_granted = any(folder.rule.access != "deny" for folder in view.folders)
        is_connected = bool(view.connection.client)
        steps = [
            (is_granted, "Grant a folder", ("Press ", "g", ". Nothing is readable until then.")),
            (is_connected, "Connect LM Studio", ("Run ", "sfiles connect", " in another window.")),
            (False, "Ask the model for a change", ("It shows here, and ", "a", " applies it.")),
        ]
        lines = [Text()]
        for number, (is_done, step, (before, word, after)) in enumerate(steps, 1):
            if is_done:
                lines.append(styled(("  ✓ ", "good"), (step, "muted")))
            else:
                lines.append(styled((f"  {number} ", "info"), (step, "strong")))
                lines.append(styled("    ", (before, "muted"), (word, "key"), (after, "muted")))
        if view.folders_fault:
            lines = [styled((view.folders_fault, "bad")), *lines]
        return Page("Ready" if is_granted and is_connected else "Next step", lines)

    def shown_numbers(self) -> tuple[int, ...]:
        changes = (item.proposal for item in self.menu.items)
        if not (numbers := tuple(change.number for change in changes if change.kind != "run")):
            raise Refusal("No change to a file is waiting.")
        return numbers

    def marked_hunk(self) -> tuple[int, int]:
        number, page = self.on_screen().number, self.diff_on_screen()
        if page.hunk_count < 2:
            raise Refusal(f"#{number} has only one hunk.", "Reject it, or edit it with e.")
        return number, page.hunk

    def editable(self) -> int:
        self.diff_on_screen()
        return self.on_screen().number

    @key("a", "Apply", "Apply the change on screen; a run asks first", aim=_on_screen, footer=True)
    def apply(self, proposal: Proposal) -> None:
        commands.submit(self.ui, [Command("apply", (proposal.number,))])

    @key("r", "Reject", "Reject it", aim=_on_screen, footer=True)
    def reject(self, proposal: Proposal) -> None:
        self.ui.act(deciding.reject, proposal.number)

    @key("R", "Reject with note", "Reject it, and tell the model why", aim=_on_screen, footer=True)
    def reject_with_note(self, proposal: Proposal) -> None:
        reject = partial(self.ui.act, deciding.reject, proposal.number)
        self.ui.open(Prompt(self.ui, f"Reject #{proposal.number}: tell the model why", reject))

    @key("e", "Edit", "Edit it in $VISUAL or $EDITOR", aim=editable, footer=True)
    def edit(self, number: int) -> None:
        from sfiles.actions.user import amending

        async def in_editor(scratch: amending.Scratch) -> None:
            with self.ui.host.lend_terminal():
                editor = await asyncio.create_subprocess_exec(*scratch.command)
                try:
                    status = await editor.wait()
                except asyncio.CancelledError:  # The app is ending, and the terminal with it.
                    editor.terminate()
                    await editor.wait()
                    raise
            self.ui.act(amending.close_scratch, scratch, status, then=self._amended)

        spawn = self.ui.work.spawn
        self.ui.act(amending.open_scratch, number, then=lambda s: spawn(partial(in_editor, s)))

    @key("x", "Drop hunk", "Leave the marked hunk out", aim=marked_hunk, footer=True)
    def leave_out(self, target: tuple[int, int]) -> None:
        from sfiles.actions.user import amending

        number, hunk = target
        self.ui.act(amending.leave_out, number, [hunk], then=self._amended)

    @key(
        "A",
        "Apply all",
        "Apply every change listed, but no run; asks first",
        pace="alone",
        aim=shown_numbers,
        footer=True,
    )
    def apply_all(self, numbers: tuple[int, ...]) -> None:
        commands.submit(self.ui, [Command("apply", numbers, all=True)])

    def _amended(self, proposal: Proposal) -> None:
        self.menu.select(proposal.number)
        self.ui.say(f"Your version of #{proposal.amends} waits as #{proposal.number}.", "good")
