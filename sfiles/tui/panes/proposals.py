"""What Waiting and History share: a list of proposals and tasks, and the review of one."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from rich.text import Text

from sfiles.actions import views
from sfiles.actions.user.settings import change_setting
from sfiles.base.refusal import Refusal
from sfiles.changes.diff import CONTEXT
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.review import ReviewPage
from sfiles.tui.drawing.text import path_line, spread, styled, tail
from sfiles.tui.keys import key
from sfiles.tui.panes.listed import Listed, identity_of, quoted, title_of
from sfiles.tui.panes.pane import Pane
from sfiles.tui.ui import Ui
from sfiles.tui.work import Feed

_KINDS = {"edit": "info", "new": "good", "run": "warn", "delete": "bad"}
_ROOMY = 56
_LEAST_QUOTED = 12  # columns
_WIDER = 3  # times, with each press
_MOST_CONTEXT = CONTEXT * _WIDER**8


class ProposalPane(Pane[Listed]):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._pages: dict[object, tuple[object, ReviewPage]] = {}
        self._resumes: tuple[object, list[Path]] | None = None
        self._digits = 1
        self.menu.rows_ahead = 2  # so that a task's heading shows with its first parts
        self._wanted: Sequence[tuple[Listed, object]] = []
        self._loading = Feed(ui.work, self._load_one, self._loaded)
        self._colouring = Feed(ui.work, self._colour_one, self._coloured)

    def identity(self, item: Listed) -> object:
        return item.identity

    def nothing(self) -> Page:
        raise NotImplementedError

    def page(self) -> Page:
        """The neighbours are made ready too, so that an arrow key shows its page at once."""
        items, at = self.menu.items, self.menu.cursor
        if not items:
            return self.nothing()
        near = [items[index] for index in (at, at + 1, at - 1) if 0 <= index < len(items)]
        split = self.ui.ctx.settings.side_by_side
        wanted = [(item, (item.version, split)) for item in near]
        if wanted != self._wanted and self.ui.first_frame.is_set():
            self._wanted = wanted
            kept = {item.identity for item in near}
            self._pages = {name: ready for name, ready in self._pages.items() if name in kept}
            self._loading.poke()
        if not (ready := self._pages.get(near[0].identity)):
            return Page(title_of(near[0].proposals))
        page = ready[1]
        if self._resumes and self._resumes[0] != page.identity:
            page.open_at(self._resumes[1])
            self._resumes = None
        if page is self.ui.pager.page:
            page.keep_mark_within(self.ui.pager.shown)
        return page

    def on_screen(self) -> Listed:
        item, pager = self.chosen(), self.ui.pager
        if pager.page.identity != identity_of(item.proposals) or not pager.size.area:
            raise Refusal(f"{item.name} is not on screen yet.", "Look, then press again.")
        return item

    def review(self) -> ReviewPage:
        if not (isinstance(page := self.ui.pager.page, ReviewPage) and page.stop):
            raise Refusal("There is no diff on screen.")
        return page

    def keep_place(self) -> None:
        """The page that replaces this one opens at the same file, or the nearest that is left."""
        if isinstance(page := self.ui.pager.page, ReviewPage):
            self._resumes = page.identity, page.files_from_mark()

    def file(self) -> tuple[int, Path]:
        item, page = self.on_screen(), self.ui.pager.page
        if isinstance(page, ReviewPage) and page.stop:
            return page.stop.number, page.stop.path
        if not item.proposal.paths:
            raise Refusal("A run has no file to open.")
        return item.proposal.number, item.proposal.path

    def describe(self, item: Listed, state: Text, moment: float, width: int) -> Text:
        proposal = item.proposal
        right = styled(state, (f" {self.age(moment):>5}" if width > _ROOMY else "", "faint"))
        if item.task:
            together = styled((f"{len(item.proposals)} changes made together", "muted"))
            reason = quoted(proposal.why) if proposal.why else together
            return spread(styled((f"{item.name} ", "strong"), reason), right, width)
        lead = styled(
            (item.branch, "faint"),
            (f"#{proposal.number:<{self._digits}} ", "muted" if item.branch else "strong"),
            (f"{proposal.kind:<4} ", _KINDS.get(proposal.kind, "special")),
        )
        room = width - lead.cell_len - right.cell_len - 1
        if proposal.launch:
            subject = styled((f"{tail(proposal.path.name, 20)}: ", "muted"), proposal.launch.name)
        else:
            subject = path_line(self.ui.short_path(proposal.path), room)
        if proposal.why and not item.branch and room - subject.cell_len > _LEAST_QUOTED:
            subject = styled(subject, " ", quoted(proposal.why))
        return spread(styled(lead, subject), right, width)

    def fill(self, items: Sequence[Listed]) -> None:
        self._digits = len(str(max((item.proposal.number for item in items), default=0)))
        super().fill(items)

    async def run_editor(self, command: list[str]) -> int:
        with self.ui.host.lend_terminal():
            editor = await asyncio.create_subprocess_exec(*command)
            try:
                return await editor.wait()
            except asyncio.CancelledError:  # The app is ending, and the terminal with it.
                editor.terminate()
                await editor.wait()
                raise

    @key(
        "o",
        "Open",
        "Open the marked file in your editor or viewer; a filled form as a picture",
        aim=file,
        footer=True,
    )
    def open_file(self, file: tuple[int, Path]) -> None:
        from sfiles.actions.user import opening

        def go_on(opened: opening.Opened) -> None:
            if opened.editor:
                self.ui.work.spawn(partial(self.run_editor, opened.editor))
            else:
                self.ui.say(opened.sentence, "good")

        self.ui.act(opening.open_file, *file, then=go_on)

    @key("]", "Next hunk", pace="instant", aim=review)
    def next_hunk(self, page: ReviewPage) -> None:
        page.step(1)
        self.ui.pager.go_to(page.marked_line)

    @key("[", "Previous hunk", pace="instant", aim=review)
    def previous_hunk(self, page: ReviewPage) -> None:
        page.step(-1)
        self.ui.pager.go_to(page.marked_line)

    @key("}", "Next file", pace="instant", aim=review)
    def next_file(self, page: ReviewPage) -> None:
        page.step_file(1)
        self.ui.pager.go_to(page.marked_line)

    @key("{", "Previous file", pace="instant", aim=review)
    def previous_file(self, page: ReviewPage) -> None:
        page.step_file(-1)
        self.ui.pager.go_to(page.marked_line)

    @key("+ =", "More context", "Show more around each change", pace="instant", aim=review)
    def widen(self, page: ReviewPage) -> None:
        self._show_context(page, min(page.context * _WIDER, _MOST_CONTEXT))

    @key("-", "Less context", "Show less of it", pace="instant", aim=review)
    def narrow(self, page: ReviewPage) -> None:
        self._show_context(page, max(page.context // _WIDER, CONTEXT))

    @key("v", "Side by side", "Switch between unified and side-by-side diffs", pace="alone")
    def switch_layout(self) -> None:
        split = not self.ui.ctx.settings.side_by_side
        self.ui.act(change_setting, "app.side_by_side", split, then=lambda _: None)

    def _show_context(self, page: ReviewPage, context: int) -> None:
        page.widen(context)
        # The change stays in sight, with as much above it as half of the window takes.
        self.ui.pager.go_to(
            max(page.marked_line, page.changed_line - self.ui.pager.size.height // 2)
        )
        self.ui.say(f"{context:,} lines of context. + shows more, - less.", "muted")
        self._colouring.poke()

    def _load_one(self) -> tuple[object, object, ReviewPage] | None:
        from sfiles.tui.panes.reviews import review_of

        ctx, pages = self.ui.ctx, self._pages
        for item, version in self._wanted:
            if item.identity not in pages or pages[item.identity][0] != version:
                with suppress(Refusal):  # It has gone, and the list is about to say so.
                    previews = [views.preview(ctx, number) for number in item.numbers]
                    page = review_of(previews, ctx.settings.side_by_side, self.ui.short_path)
                    return item.identity, version, page
        return None

    def _loaded(self, loaded: tuple[object, object, ReviewPage] | None) -> None:
        if loaded:
            name, version, page = loaded
            self._pages = self._pages | {name: (version, page)}
            self._loading.poke()
        else:  # The plain diff is painted first, with no other thread in its way.
            self.ui.pager.call_after_refresh(self._coloured, True)

    def _colour_one(self) -> bool:
        pages = self._pages
        near = (pages[item.identity][1] for item, _ in self._wanted if item.identity in pages)
        return any(page.colour_more() for page in near)

    def _coloured(self, there_may_be_more: bool) -> None:
        if there_may_be_more:
            self._colouring.poke()
