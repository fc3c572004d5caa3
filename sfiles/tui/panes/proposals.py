"""What Waiting and History share: a list of proposals, and the preview of one."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from rich.text import Text

from sfiles.actions import views
from sfiles.actions.user import reports
from sfiles.actions.user.settings import change_setting
from sfiles.base.display import show_time
from sfiles.base.refusal import Refusal
from sfiles.changes.preview import Preview
from sfiles.changes.proposal import Launch, Proposal
from sfiles.tui.drawing.diffs import DiffPage
from sfiles.tui.drawing.pages import ChangePage, Page, TablePage, banded
from sfiles.tui.drawing.text import paragraphs, path_line, spread, styled, tail
from sfiles.tui.keys import key
from sfiles.tui.panes.pane import Pane
from sfiles.tui.ui import Ui
from sfiles.tui.work import Feed

_KINDS = {"edit": "info", "new": "good", "run": "warn", "delete": "bad"}
_CAUTIONS = {"stale": "bad.band", "warning": "warn.band", "note": "band"}
_ROOMY = 56


class Listed(NamedTuple):
    proposal: Proposal
    stale: str = ""
    version: object = None  # differs whenever the preview might


class ProposalPane(Pane[Listed]):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._pages: dict[int, tuple[object, Page]] = {}
        self._wanted: Sequence[tuple[int, object]] = []
        self._loading = Feed(ui.work, self._load_one, self._loaded)
        self._colouring = Feed(ui.work, self._colour_one, self._coloured)

    def identity(self, item: Listed) -> object:
        return item.proposal.number

    def nothing(self) -> Page:
        raise NotImplementedError

    def page(self) -> Page:
        """The neighbours are made ready too, so that an arrow key shows its page at once."""
        items, at = self.menu.items, self.menu.cursor
        if not items:
            return self.nothing()
        near = [items[index] for index in (at, at + 1, at - 1) if 0 <= index < len(items)]
        split = self.ui.ctx.settings.side_by_side
        wanted = [(item.proposal.number, (item.version, split)) for item in near]
        if wanted != self._wanted and self.ui.first_frame.is_set():
            self._wanted = wanted
            self._pages = {n: self._pages[n] for n, _ in wanted if n in self._pages}
            self._loading.poke()
        if not (ready := self._pages.get(wanted[0][0])):
            return Page(_title(near[0].proposal))
        if isinstance(page := ready[1], DiffPage) and page is self.ui.pager.page:
            page.keep_hunk_within(self.ui.pager.shown)
        return page

    def on_screen(self) -> Proposal:
        proposal = self.chosen().proposal
        pager = self.ui.pager
        if pager.page.identity != (proposal.number, proposal.state) or not pager.size.area:
            raise Refusal(f"#{proposal.number} is not on screen yet.", "Look, then press again.")
        return proposal

    def diff_on_screen(self) -> DiffPage:
        if not isinstance(page := self.ui.pager.page, DiffPage):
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
        if isinstance(proposal.change, Launch):
            subject = styled((f"{tail(proposal.path.name, 20)}: ", "muted"), proposal.change.name)
        else:
            subject = path_line(self.ui.short_path(proposal.path), room)
        return spread(styled(lead, subject), right, width)

    @key("]", "Next hunk", pace="instant", aim=diff_on_screen)
    def next_hunk(self, page: DiffPage) -> None:
        self._go_to_hunk(page, page.hunk + 1)

    @key("[", "Previous hunk", pace="instant", aim=diff_on_screen)
    def previous_hunk(self, page: DiffPage) -> None:
        self._go_to_hunk(page, page.hunk - 1)

    @key("v", "Side by side", "Switch between unified and side-by-side diffs", pace="alone")
    def switch_layout(self) -> None:
        split = not self.ui.ctx.settings.side_by_side
        self.ui.act(change_setting, "app.side_by_side", split, then=lambda _: None)

    def _go_to_hunk(self, page: DiffPage, hunk: int) -> None:
        page.hunk = max(0, min(hunk, page.hunk_count - 1))
        self.ui.pager.go_to(page.start_of(page.hunk))

    def _load_one(self) -> tuple[int, object, Page] | None:
        ctx, pages = self.ui.ctx, self._pages
        for number, version in self._wanted:
            if number not in pages or pages[number][0] != version:
                with suppress(Refusal):  # It has gone, and the list is about to say so.
                    shown = views.preview(ctx, number)
                    return number, version, page_of(shown, ctx.settings.side_by_side)
        return None

    def _loaded(self, loaded: tuple[int, object, Page] | None) -> None:
        if loaded:
            number, version, page = loaded
            self._pages = self._pages | {number: (version, page)}
            self._loading.poke()
        else:  # The plain diff is painted first, with no other thread in its way.
            self.ui.pager.call_after_refresh(self._coloured, True)

    def _colour_one(self) -> bool:
        pages = self._pages
        for number, _ in self._wanted:
            page = pages[number][1] if number in pages else None
            if isinstance(page, DiffPage) and not page.is_coloured:
                page.colour()
                return True
        return False

    def _coloured(self, there_may_be_more: bool) -> None:
        if there_may_be_more:
            self._colouring.poke()


def page_of(shown: Preview, side_by_side: bool) -> Page:
    proposal = shown.proposal
    cautions = list(reports.cautions(shown))
    lines = [banded(styled(text), _CAUTIONS[weight]) for weight, text in cautions]
    if proposal.state != "waiting":
        story = f"{proposal.state.capitalize()} {show_time(proposal.decided_at)}."
        lines.insert(0, banded(styled((story, "muted")), "band"))
    page: Page
    if shown.diff:
        page = DiffPage(shown.diff, proposal.path.name, side_by_side)
        if not (shown.diff.before or shown.diff.after):
            lines += [Text(), styled((" The file is empty.", "muted"))]
    elif shown.table:
        styles = ("", "bad", "good") if proposal.kind == "form" else ("", "", "muted")
        page = TablePage(shown.table, styles)
    else:
        page = ChangePage()
        lines += [Text(), *(styled(" ", line) for line in paragraphs(shown.text))]
    page.title, page.lines = _title(proposal), lines
    page.identity = proposal.number, proposal.state
    has_warning = proposal.state == "waiting" and any(w == "warning" for w, _ in cautions)
    page.tone = "bad" if shown.stale else "warn" if has_warning else ""
    return page


def extent_of(proposal: Proposal) -> Text:
    extent = styled((proposal.extent, "muted"))
    extent.highlight_regex(r"\+\d+", "good")
    extent.highlight_regex(r"-\d+", "bad")
    return extent


def _title(proposal: Proposal) -> str:
    return f"#{proposal.number} {proposal.subject}"
