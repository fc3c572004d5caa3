"""From the previews of a change, or of all in a task, to the page that shows them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from rich.text import Text

from sfiles.actions.user import reports
from sfiles.base.display import counted, show_path, show_time
from sfiles.changes.preview import Preview
from sfiles.changes.proposal import Proposal, show_ranges
from sfiles.tui.drawing.diffs import DiffPage
from sfiles.tui.drawing.pages import Heading, PairsPage, Part, TablePage, banded
from sfiles.tui.drawing.review import ReviewPage, Section
from sfiles.tui.drawing.text import clickable, hint, paragraphs, styled
from sfiles.tui.panes.listed import identity_of, quoted, title_of

ShortPath = Callable[[Path], str]
_CAUTIONS = {"stale": "bad.band", "warning": "warn.band", "note": "band"}


def review_of(previews: Sequence[Preview], split: bool, short_path: ShortPath) -> ReviewPage:
    proposals = [preview.proposal for preview in previews]
    first, cautions = proposals[0], _cautions(previews)
    lines = [banded(styled(text), _CAUTIONS[weight]) for weight, text in cautions]
    if first.why:
        lead = "The model says: " if len(previews) > 1 else f"Task {first.task}. The model says: "
        lines.insert(0, banded(styled((lead, "muted"), quoted(first.why)), "plain"))
    if first.state != "waiting":
        story = f"{first.state.capitalize()} {show_time(first.decided_at)}."
        lines.insert(0, banded(styled((story, "muted")), "band"))
    sections = [Section(Part(lines=lines))]
    is_one_of_many = len(previews) > 1 or len(previews[0].shown.diffs) > 1
    for (kind, has_pairs), alike in groupby(previews, _likeness):
        if has_pairs:
            sections += _pairs(kind, list(alike))
        else:
            for preview in alike:
                sections += _sections(preview, split, short_path if is_one_of_many else None)
    page = ReviewPage(title_of(proposals), sections, identity_of(proposals))
    weights = {weight for weight, _ in cautions if first.state == "waiting"}
    page.tone = "bad" if "stale" in weights else "warn" if "warning" in weights else ""
    return page


def _cautions(previews: Sequence[Preview]) -> list[tuple[str, str]]:
    """A task's all stand at its top, the gravest first, each once with the parts that it is for."""
    if len(previews) == 1:
        return list(reports.cautions(previews[0]))
    own = {preview.proposal.number for preview in previews}
    concerned: dict[tuple[str, str], list[Proposal]] = {}
    for preview in previews:
        outside = tuple(number for number in preview.waits_for if number not in own)
        for caution in reports.cautions(preview._replace(waits_for=outside)):
            concerned.setdefault(caution, []).append(preview.proposal)
    cautions = [(weight, f"{_named(parts)}: {text}") for (weight, text), parts in concerned.items()]
    if any(preview.stale for preview in previews):
        cautions.append(("stale", "The task can be applied once what is stale is rejected."))
    return sorted(cautions, key=lambda caution: list(_CAUTIONS).index(caution[0]))


def _named(parts: Sequence[Proposal]) -> str:
    numbers = show_ranges(part.number for part in parts)
    return numbers if len(parts) > 1 else f"{numbers} {parts[0].path.name}"


def _likeness(preview: Preview) -> tuple[str, bool]:
    return preview.proposal.kind, bool(preview.shown.pairs)


def _pairs(kind: str, previews: Sequence[Preview]) -> Iterator[Section]:
    """Sixty moves of one file each read as one list."""
    pairs = [(each.proposal.number, pair) for each in previews for pair in each.shown.pairs]
    yield Section(Heading(f"{kind.capitalize()} {counted(len(pairs), 'item')}"))
    rows = [(show_path(pair.source), show_path(pair.target), pair.size) for _, pair in pairs]
    yield Section(PairsPage(rows), [(number, pair.target) for number, pair in pairs])


def _sections(preview: Preview, split: bool, label_for: ShortPath | None) -> Iterator[Section]:
    """With `label_for`, each file is headed by its name."""
    proposal, shown = preview.proposal, preview.shown
    if label_for and not shown.diffs:
        heading = Heading(f"{proposal.kind.capitalize()} {label_for(proposal.path)}", is_stop=True)
        yield Section(heading, [(proposal.number, proposal.path)])
    for path, diff in shown.diffs:
        label, file = label_for(path) if label_for else "", [(proposal.number, path)]
        if diff.hunks:
            yield Section(DiffPage(diff, path.name, split, label), file)
        elif label:
            yield Section(Heading(label, is_stop=True), file)
        if not (diff.before or diff.after):
            yield Section(Part(lines=[Text(), styled((" The file is empty.", "muted"))]))
    if shown.table:
        yield Section(TablePage(shown.table, shown.compares))
        if shown.compares and proposal.state == "waiting" and not label_for:
            offer = styled(" ", clickable(hint("o", "shows how it will look"), "o"))
            yield Section(Part(lines=[Text(), offer]))
    if shown.text:
        yield Section(Part(lines=[Text(), *(styled(" ", t) for t in paragraphs(shown.text))]))
