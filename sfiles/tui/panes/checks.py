"""Each project's commands, their last results, and live output."""

from collections import Counter
from functools import partial

from rich.text import Text

from sfiles.actions import views
from sfiles.actions.views import Check
from sfiles.base.display import show_path, show_span
from sfiles.base.events import Event
from sfiles.base.refusal import Refusal
from sfiles.checks.commands import Command
from sfiles.checks.runs import Run
from sfiles.tui.dialogs.basic import Confirm, Prompt
from sfiles.tui.drawing.output import OutputPage, Place
from sfiles.tui.drawing.pages import Page, banded
from sfiles.tui.drawing.text import paragraphs, spread, styled, tail
from sfiles.tui.keys import key
from sfiles.tui.panes.pane import Pane
from sfiles.tui.ui import Ui
from sfiles.tui.work import Feed

_SIDEWAYS = 24  # columns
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
        self._places: dict[int, Place] = {}

    def hear(self, event: Event) -> None:
        if event.topic in ("folders", "settings", "decision") or (
            event.topic == "run" and event.text
        ):
            self._listing.hear()
            self._freshness.hear()

    def poll(self) -> None:
        self._listing.poll()
        self._freshness.poll()

    def identity(self, item: Check) -> object:
        return item.command.folder, item.command.name

    def badge(self) -> tuple[str, str]:
        """A pass never hides a failure."""
        outcomes = Counter(check.run.outcome for check in self.menu.items if check.run)
        if failed := outcomes.total() - outcomes["passed"] - outcomes["running"]:
            return f"✗{failed}●" if outcomes["running"] else f"✗{failed}", "bad"
        return next((_OUTCOMES[each] for each in ("running", "passed") if outcomes[each]), ("", ""))

    def dismiss(self) -> None:
        self._places.clear()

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
            outdated = ", code changed since" if width > 50 else ", code changed"
            changed = outdated if run in self._outdated else ""
            outcome = f"{run.failure_count:,} failed" if run.failure_count else run.outcome
            age = f" {self.age(run.started):>5}" if width > 56 else ""
            result = styled((outcome, style), (changed, "warn"), (age, "faint"))
        project = (f" {tail(command.folder.name, 20)}: ", "muted")
        return spread(styled((mark, style), project, command.name), result, width)

    def page(self) -> Page:
        if not (item := self.menu.selected):
            text = "A project's own tests, linters and scripts show here."
            return Page(self.name, [Text(), styled("  ", (text, "muted"))])
        command, run = item.command, item.run
        title = f"{command.name} in {show_path(command.folder)}"
        if run and run.output is not None:
            return OutputPage(run, run.output, self._place_in(run))
        if run and run is not self._fetching:
            self._fetching = run
            self.ui.work.spawn(partial(self._fetch, run))
        lines = [banded(styled(command.unavailable), "warn.band")] if command.unavailable else []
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

    def failed(self) -> list[Command]:
        checks = (check for check in self.menu.items if check.run and check.run.outcome == "failed")
        if not (commands := [check.command for check in checks]):
            raise Refusal("No check has failed.")
        return commands

    def output(self) -> OutputPage:
        if not isinstance(page := self.ui.pager.page, OutputPage):
            raise Refusal("There is no output on screen.")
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
        question = f"Run {command.name} in {show_path(command.folder)}?"
        self._ask_to_run(question, [command])

    @key(
        "r",
        "Rerun failed",
        "Run the failed checks again; asks first",
        pace="alone",
        aim=failed,
        footer=True,
    )
    def rerun(self, commands: list[Command]) -> None:
        self._ask_to_run(f"Run {', '.join(command.name for command in commands)} again?", commands)

    @key("x", "Stop", "Stop the run and all that it started", aim=going, footer=True)
    def stop(self, run: Run) -> None:
        self.ui.work.spawn(partial(self.ui.ctx.runner.stop, run))

    @key(
        "]",
        "Next failure",
        "Go to the next failure, or the next match of a search",
        pace="instant",
        aim=output,
        footer=True,
    )
    def next_find(self, page: OutputPage) -> None:
        self._go_on(page, 1)

    @key("[", "Previous failure", "Go to the previous one", pace="instant", aim=output)
    def previous_find(self, page: OutputPage) -> None:
        self._go_on(page, -1)

    @key(
        "ctrl+f",
        "Search",
        "Search the output; Esc ends the search",
        pace="instant",
        aim=output,
        footer=True,
    )
    def search(self, page: OutputPage) -> None:
        def seek(text: str) -> None:
            self._places[page.run.id] = Place(text)
            if text and isinstance(now := self.page(), OutputPage):
                self._go_on(now, 1)

        self.ui.open(Prompt(self.ui, "Search the output", seek))

    @key("> shift+right", "Scroll right", pace="instant", aim=output)
    def scroll_right(self, page: OutputPage) -> None:
        place, pager = self._place_in(page.run), self.ui.pager
        if place.column + pager.size.width - 1 < page.widest(pager.shown):
            place.column += _SIDEWAYS

    @key("< shift+left", "Scroll left", pace="instant", aim=output)
    def scroll_left(self, page: OutputPage) -> None:
        place = self._place_in(page.run)
        place.column = max(0, place.column - _SIDEWAYS)

    def _ask_to_run(self, question: str, commands: list[Command]) -> None:
        details = [styled(("This runs with your rights, and cannot be undone.", "warn")), Text()]
        details += (line for command in commands for line in paragraphs(command.shown))
        run = partial(self.ui.work.spawn_lasting, partial(self.ui.ctx.launcher.rerun, commands))
        self.ui.open(Confirm(self.ui, question, details, run))

    def _place_in(self, run: Run) -> Place:
        if run.id not in self._places:
            self._places = {run.id: Place()}
        return self._places[run.id]

    def _go_on(self, page: OutputPage, step: int) -> None:
        place = self._place_in(page.run)
        titles = {failure.at: failure.title for failure in page.run.failures}
        lines = page.matches() if place.sought else sorted(titles)
        if not lines:
            nothing = f"No line holds {place.sought}." if place.sought else "No failure is listed."
            raise Refusal(nothing, "Ctrl+F searches the output.")
        ahead = (index for index in lines[::step] if (index - place.line) * step > 0)
        place.line = next(ahead, lines[::step][0])
        self.ui.pager.go_to(max(0, place.line - 2))
        which = f"{lines.index(place.line) + 1:,} of {len(lines):,}"
        if place.sought:
            self.ui.say(f"Match {which}. ] goes to the next, [ to the previous.", "muted")
        else:
            self.ui.say(f"Failure {which}: {titles[place.line]}", "muted")

    async def _fetch(self, run: Run) -> None:
        await self.ui.ctx.runner.output_of(run)
        self._fetching = None

    def _show(self, checks: list[Check]) -> None:
        self.fill(checks)
        newest = max(checks, key=lambda check: check.run.id if check.run else 0, default=None)
        if newest and newest.run is not self._newest:
            self._newest = newest.run
            if self.is_open and self.menu.selected is not newest:
                self.ui.host.note_shift("selection")
            self.menu.select(self.identity(newest))
            self._freshness.poke()

    def _find_outdated(self) -> set[Run]:
        ended = (c.run for c in self.menu.items if c.run and not c.run.running)
        return {run for run in ended if not self.ui.ctx.runner.is_fresh(run)}

    def _show_outdated(self, runs: set[Run]) -> None:
        self._outdated = runs
