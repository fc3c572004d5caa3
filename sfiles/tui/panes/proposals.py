"""What Waiting and History share: a list of proposals and tasks, and the review of one."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from rich.text import Text

from sfiles.actions import views
from sfiles.actions.user.settings import change_setting
from sfiles.base.refusal import Refusal
from sfiles.changes.diff import CONTEXT
from sfiles.changes.proposal import Proposal
from sfiles.tui.choice import Choice
from sfiles.tui.drawing.pages import Page
from sfiles.tui.drawing.review import ReviewPage
from sfiles.tui.drawing.text import path_line, spread, styled, tail
from sfiles.tui.keys import key
from sfiles.tui.panes.pane import Pane
from sfiles.tui.panes.reviews import identity_of, review_of
from sfiles.tui.ui import Ui
from sfiles.tui.work import Feed

_KINDS = {"edit": "info", "new": "good", "run": "warn", "delete": "bad"}
_ROOMY = 56
_WIDER = 3  # times, with each press
_MOST_CONTEXT = CONTEXT * _WIDER**8


class Listed(NamedTuple):
    """A row: one proposal, or a task's heading, which stands for all of its proposals."""

    proposals: tuple[Proposal, ...]
    version: object  # differs whenever the review might
    stale: tuple[int, ...] = ()
    task: int | None = None

    @property
    def proposal(self) -> Proposal:
        return self.proposals[0]

    @property
    def choice(self) -> Choice:
        return Choice(tuple(proposal.number for proposal in self.proposals), self.task)

    @property
    def name(self) -> str:
        return f"Task {self.task}" if self.task else f"#{self.proposal.number}"

    @property
    def title(self) -> str:
        return f"{self.name} {self.proposal.subject}"


class ProposalPane(Pane[Listed]):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._pages: dict[str, tuple[object, ReviewPage]] = {}
        self._wanted: Sequence[tuple[Listed, object]] = []
        self._loading = Feed(ui.work, self._load_one, self._loaded)
        self._colouring = Feed(ui.work, self._colour_one, self._coloured)

    def identity(self, item: Listed) -> object:
        return item.name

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
            self._pages = {i.name: self._pages[i.name] for i in near if i.name in self._pages}
            self._loading.poke()
        if not (ready := self._pages.get(near[0].name)):
            return Page(near[0].title)
        if (page := ready[1]) is self.ui.pager.page:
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

    def describe(self, item: Listed, state: Text, moment: float, width: int) -> Text:
        proposal = item.proposal
        digits = len(str(max(self.menu.items[end].proposal.number for end in (0, -1))))
        lead = styled(
            (f"#{proposal.number:<{digits}} ", "strong"),
            (f"{proposal.kind:<4} ", _KINDS.get(proposal.kind, "special")),
        )
        right = styled(state, (f" {self.age(moment):>5}" if width > _ROOMY else "", "faint"))
        room = width - lead.cell_len - right.cell_len - 1
        if proposal.launch:
            subject = styled((f"{tail(proposal.path.name, 20)}: ", "muted"), proposal.launch.name)
        else:
            subject = path_line(self.ui.short_path(proposal.path), room)
        return spread(styled(lead, subject), right, width)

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

    def _load_one(self) -> tuple[str, object, ReviewPage] | None:
        ctx, pages = self.ui.ctx, self._pages
        for item, version in self._wanted:
            if item.name not in pages or pages[item.name][0] != version:
                with suppress(Refusal):  # It has gone, and the list is about to say so.
                    previews = [views.preview(ctx, number) for number in item.choice.numbers]
                    split = ctx.settings.side_by_side
                    page = review_of(item.title, previews, split, self.ui.short_path)
                    return item.name, version, page
        return None

    def _loaded(self, loaded: tuple[str, object, ReviewPage] | None) -> None:
        if loaded:
            name, version, page = loaded
            self._pages = self._pages | {name: (version, page)}
            self._loading.poke()
        else:  # The plain diff is painted first, with no other thread in its way.
            self.ui.pager.call_after_refresh(self._coloured, True)

    def _colour_one(self) -> bool:
        pages = self._pages
        return any(pages[i.name][1].colour_more() for i, _ in self._wanted if i.name in pages)

    def _coloured(self, there_may_be_more: bool) -> None:
        if there_may_be_more:
            self._colouring.poke()


def extent_of(extent: str) -> Text:
    text = styled((extent, "muted"))
    text.highlight_regex(r"\+[\d,]+", "good")
    text.highlight_regex(r"-[\d,]+", "bad")
    return text
