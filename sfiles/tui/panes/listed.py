"""The rows of Waiting and History: proposals, and the tasks that they stand under."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.text import Text

from sfiles.changes.proposal import Proposal, total_extent
from sfiles.tui.choice import Choice
from sfiles.tui.drawing.text import styled


class Listed(NamedTuple):
    """One proposal, or a task's heading, which stands for all of its proposals."""

    identity: object  # by which the selection stays with it
    proposals: tuple[Proposal, ...]
    version: object  # differs whenever the review might
    branch: str = ""  # the line that joins it to its task's heading

    @property
    def proposal(self) -> Proposal:
        return self.proposals[0]

    @property
    def task(self) -> int | None:
        return self.proposal.task if len(self.proposals) > 1 else None

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(proposal.number for proposal in self.proposals)

    @property
    def choice(self) -> Choice:
        return Choice(self.numbers, self.task)

    @property
    def name(self) -> str:
        return f"Task {self.task}" if self.task else f"#{self.proposal.number}"


def rows_of(
    identity: object, proposals: Sequence[Proposal], versions: Sequence[object]
) -> Iterator[Listed]:
    """A lone proposal with a reason is its task's row, so the selection stays as that grows."""
    first = proposals[0]
    if len(proposals) == 1:
        yield Listed(identity if first.why else first.number, (first,), versions[0])
        return
    yield Listed(identity, tuple(proposals), tuple(versions))
    for proposal, version in zip(proposals, versions, strict=True):
        yield Listed(
            proposal.number, (proposal,), version, "└ " if proposal is proposals[-1] else "├ "
        )


def identity_of(proposals: Sequence[Proposal]) -> object:
    return [(proposal.number, proposal.state) for proposal in proposals]


def title_of(proposals: Sequence[Proposal]) -> str:
    first = proposals[0]
    if len(proposals) == 1:
        return f"#{first.number} {first.subject}"
    return f"Task {first.task}: {total_extent(proposals)}"


def quoted(why: str) -> Text:
    """The model's words never look like the app's own."""
    return styled((f"“{why}”", "quote"))


def extent_of(extent: str) -> Text:
    text = styled((extent, "muted"))
    text.highlight_regex(r"\+[\d,]+", "good")
    text.highlight_regex(r"-[\d,]+", "bad")
    return text
