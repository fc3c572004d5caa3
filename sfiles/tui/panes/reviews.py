"""From the previews of a change, or of all in a task, to the page that shows them."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from rich.text import Text

from sfiles.actions.user import reports
from sfiles.base.display import show_path, show_time
from sfiles.changes.preview import Preview
from sfiles.changes.proposal import Proposal
from sfiles.tui.drawing.diffs import DiffPage
from sfiles.tui.drawing.pages import Part, TablePage, banded
from sfiles.tui.drawing.review import ReviewPage, Section
from sfiles.tui.drawing.text import paragraphs, styled

_CAUTIONS = {"stale": "bad.band", "warning": "warn.band", "note": "band"}


def identity_of(proposals: Sequence[Proposal]) -> object:
    return [(proposal.number, proposal.state) for proposal in proposals]


def review_of(
    title: str, previews: Sequence[Preview], split: bool, short_path: Callable[[Path], str]
) -> ReviewPage:
    preview = previews[0]
    proposal = preview.proposal
    cautions = list(reports.cautions(preview))
    lines = [banded(styled(text), _CAUTIONS[weight]) for weight, text in cautions]
    if proposal.state != "waiting":
        story = f"{proposal.state.capitalize()} {show_time(proposal.decided_at)}."
        lines.insert(0, banded(styled((story, "muted")), "band"))
    sections = [Section(Part(lines=lines)), *_sections(preview, split)]
    page = ReviewPage(title, sections, identity_of([proposal]))
    has_warning = proposal.state == "waiting" and any(w == "warning" for w, _ in cautions)
    page.tone = "bad" if preview.stale else "warn" if has_warning else ""
    return page


def _sections(preview: Preview, split: bool) -> Iterator[Section]:
    shown = preview.shown
    for path, diff in shown.diffs:
        yield Section(DiffPage(diff, path.name, split), preview.proposal.number, [path])
        if not (diff.before or diff.after):
            yield Section(Part(lines=[Text(), styled((" The file is empty.", "muted"))]))
    if shown.pairs:
        rows = [(show_path(a), show_path(b), size) for a, b, size in shown.pairs]
        yield Section(TablePage((("From", "To", "Size"), *rows), False))
    if shown.table:
        yield Section(TablePage(shown.table, shown.compares))
    if shown.text:
        yield Section(Part(lines=[Text(), *(styled(" ", t) for t in paragraphs(shown.text))]))
