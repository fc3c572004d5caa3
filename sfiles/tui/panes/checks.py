"""Each project's commands, their last results, and live output."""

from functools import partial

from rich.text import Text

from sfiles.actions import views
from sfiles.actions.context import Context
from sfiles.actions.views import Check
from sfiles.base.display import one_line, show_path, show_span
from sfiles.base.events import Event
from sfiles.base.refusal import Refusal
from sfiles.checks.commands import Command
from sfiles.checks.runs import Run
from sfiles.tui.dialogs.basic import Confirm, Prompt
from sfiles.tui.drawing.output import OutputPage
from sfiles.tui.drawing.pages import Page, banded
from sfiles.tui.drawing.text import paragraphs, spread, styled, tail
from sfiles.tui.keys import key
from sfiles.tui.panes.pane import Pane
from sfiles.tui.ui import Ui
from sfiles.tui.work import Feed

_OUTCOMES = {"running": ("●", "warn"), "passed": ("✓", "good"), "failed": ("✗", "bad")}


class Checks(Pane[Check]):
    name = "Checks"
    empty = "No granted folder holds a project"

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._listing = Feed(ui.work, partial(views.checks, ui.ctx), self._show)
        self._freshness = Feed(ui.work, self._find_outdated, self._show_outdated)
        self._outdated: set[Run] = set()
        self._newest: Run | None = None
        self._fetching: Run | None = None
        self._sought = ""
        self._match = -1

    def hear(self, event: Event) -> None:
        if event.topic in ("folders", "settings", "decision") or (
            event.topic == "run" and event.text
        ):
            self._listing.poke()
            self._freshness.poke()

    def poll(self) -> None:
        self._listing.poll()
        self._freshness.poll()

    def identity(self, item: Check) -> object:
        return item.command.folder, item.command.name

    def badge(self) -> tuple[str, str]:
        return _OUTCOMES.get(self._newest.outcome, ("", "")) if self._newest else ("", "")

    def live_line(self) -> Text:
        """For the status line, so that a run shows on every pane."""
        if not (run := next((c.run for c in self.menu.items if c.run and c.run.running), None)):
            return Text()
        last = run.output.plain(len(run.output) - 1)[:200] if run.output else ""
        lead = f"{run.command.name} running {show_span(self.ui.ctx.clock() - run.started)}"
        return styled((lead, "warn"), "  ", (last.expandtabs(1), "muted"))

    def row(self, item: Check, width: int) -> Text:
        command, run = item.command, item.run
        mark, style = _OUTCOMES.get(run.outcome, ("■", "warn")) if run else ("·", "faint")
        result = styled(("cannot run" if command.unavailable else "", "faint"))
        if run and run.running:
            result = styled((f"running {show_span(self.ui.ctx.clock() - run.started)}", style))
        elif run:
            changed = ", code changed" + " since" * (width > 50) if run in self._outdated else ""
            age = f" {self.age(run.started):>5}" if width > 56 else ""
            result = styled((run.outcome, style), (changed, "warn"), (age, "faint"))
        project = (f" {tail(command.folder.name, 20)}: ", "muted")
        return spread(styled((mark, style), project, command.name), result, width)

    def page(self) -> Page:
        if not (item := self.menu.selected):
            text = "A project's own tests, linters and scripts show here."
            return Page(self.name, [Text(), styled("  ", (text, "muted"))])
        command, run = item.command, item.run
        title = f"{command.name} in {show_path(command.folder)}"
        if run and run.output is not None:
            ending = "" if run.running else run.summary().removeprefix(one_line(title)).strip()
            return OutputPage(title, run.output, self._sought, ending)
        if run and run is not self._fetching:
            self._fetching = run
            self.ui.work.spawn(partial(self._fetch, run))
        lines = [banded(styled(command.unavailable), "warn.band")] * bool(command.unavailable)
        lines += [Text(), *(styled(" ", line) for line in paragraphs(command.shown))]
        return Page(title, lines, command)

    def startable(self) -> Command:
        item = self.chosen()
        item.command.require_available()
        if item.run and item.run.running:
            raise Refusal(f"{item.command.name} is still running.")
        return item.command

    def going(self) -> Run:
        if not ((run := self.chosen().run) and run.running):
            raise Refusal("It is not running.")
        return run

    def output(self) -> OutputPage:
        if not isinstance(page := self.ui.pager.page, OutputPage):
            raise Refusal("There is no output to search.")
        return page

    @key(
        "s",
        "Start",
        "Start the command, or run it again; asks first",
        pace="alone",
        aim=startable,
        footer=True,
    )
    def start(self, command: Command) -> None:
        risk = styled(("This runs with your rights, and cannot be undone.", "warn"))
        question = f"Run {command.name} in {show_path(command.folder)}?"
        run = partial(self.ui.act, _start, command, then=lambda _: None)
        self.ui.open(Confirm(self.ui, question, [risk, Text(), *paragraphs(command.shown)], run))

    @key("x", "Stop", "Stop the run and all that it started", aim=going, footer=True)
    def stop(self, run: Run) -> None:
        self.ui.work.spawn(partial(self.ui.ctx.runner.stop, run))

    @key("ctrl+f", "Search", "Search the output", pace="instant", aim=output, footer=True)
    def search(self, _: OutputPage) -> None:
        def seek(text: str) -> None:
            self._sought, self._match = text, -1
            if text and isinstance(page := self.page(), OutputPage):
                self._go_to_match(page, 1)

        self.ui.open(Prompt(self.ui, "Search the output", seek))

    @key("]", "Next match", pace="instant", aim=output)
    def next_match(self, page: OutputPage) -> None:
        self._go_to_match(page, 1)

    @key("[", "Previous match", pace="instant", aim=output)
    def previous_match(self, page: OutputPage) -> None:
        self._go_to_match(page, -1)

    def _go_to_match(self, page: OutputPage, step: int) -> None:
        if not self._sought:
            raise Refusal("Search first, with Ctrl+F.")
        if not (matches := page.matches()):
            raise Refusal(f"No line holds {self._sought}.")
        ahead = (index for index in matches[::step] if (index - self._match) * step > 0)
        self._match = next(ahead, matches[::step][0])
        self.ui.pager.go_to(max(0, self._match - 2))
        place = f"Match {matches.index(self._match) + 1:,} of {len(matches):,}."
        self.ui.say(f"{place} ] goes to the next, [ to the previous.", "muted")

    async def _fetch(self, run: Run) -> None:
        await self.ui.ctx.runner.output_of(run)
        self._fetching = None

    def _show(self, checks: list[Check]) -> None:
        self.fill(checks)
        newest = max(checks, key=lambda check: check.run.id if check.run else 0, default=None)
        if newest and newest.run is not self._newest:
            self._newest = newest.run
            if not self.is_open:  # Opening the pane then shows what ran last.
                self.menu.select(self.identity(newest))
            self._freshness.poke()

    def _find_outdated(self) -> set[Run]:
        ended = (c.run for c in self.menu.items if c.run and not c.run.running)
        return {run for run in ended if not self.ui.ctx.runner.is_fresh(run)}

    def _show_outdated(self, runs: set[Run]) -> None:
        self._outdated = runs


def _start(ctx: Context, command: Command) -> Run:
    """Only what the dialog showed may run."""
    if command not in (check.command for check in views.checks(ctx)):
        raise Refusal(f"{command.name} has changed since it was shown.", "Look, then start again.")
    return ctx.launcher.start(command)
