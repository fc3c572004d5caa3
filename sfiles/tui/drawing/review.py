"""One scrolling page for a change or a whole task: its cautions, then every file."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from rich.text import Text

from sfiles.base.display import counted, shortened
from sfiles.changes.diff import CONTEXT
from sfiles.tui.drawing.pages import Page, Part


class Section(NamedTuple):
    part: Part
    files: Sequence[tuple[int, Path]] = ()  # a proposal's number and a path: one, or one a stop


class Stop(NamedTuple):
    line: int
    section: Section
    hunk: int

    @property
    def number(self) -> int:
        return self._file[0]

    @property
    def path(self) -> Path:
        return self._file[1]

    @property
    def is_whole_file(self) -> bool:
        return len(self.section.part.stops) == len(self.section.files)

    @property
    def _file(self) -> tuple[int, Path]:
        files = self.section.files
        return files[self.hunk] if len(files) > 1 else files[0]


class ReviewPage(Page):
    def __init__(self, subject: str, sections: Sequence[Section], identity: object) -> None:
        super().__init__(subject, identity=identity)
        self.sections = sections
        self.context = CONTEXT
        self._subject = subject
        self._files = {
            path: number
            for number, path in enumerate(
                dict.fromkeys(path for section in sections for _, path in section.files), 1
            )
        }
        self._marked = 0
        self._arrange()

    @property
    def span(self) -> range:
        return range(self._starts[-1])

    @property
    def stop(self) -> Stop | None:
        """The marked one."""
        return self._stops[self._marked] if self._stops else None

    @property
    def has_several_files(self) -> bool:
        return len(self._files) > 1

    @property
    def marked_line(self) -> int:
        """Where to scroll to. The first stop has the cautions above it."""
        return self._stops[self._marked].line if self._marked else 0

    @property
    def changed_line(self) -> int:
        """Where the marked stop's context ends."""
        if not (stop := self.stop):
            return 0
        part = stop.section.part
        return stop.line + part.change_in(stop.hunk) - part.stops[stop.hunk]

    def step(self, step: int) -> None:
        self._mark(max(0, min(self._marked + step, len(self._stops) - 1)))

    def step_file(self, step: int) -> None:
        firsts = [
            number
            for number, stop in enumerate(self._stops)
            if not number or stop.path != self._stops[number - 1].path
        ]
        if firsts:
            wanted = bisect_right(firsts, self._marked) - 1 + step
            self._mark(firsts[max(0, min(wanted, len(firsts) - 1))])

    def files_from_mark(self) -> list[Path]:
        """The marked one and those after it, and then those before it, the nearest first."""
        stops = [*self._stops[self._marked :], *reversed(self._stops[: self._marked])]
        return [stop.path for stop in stops]

    def open_at(self, files: Sequence[Path]) -> None:
        """At the first of these that it has."""
        if file := next((file for file in files if file in self._files), None):
            self._mark([stop.path for stop in self._stops].index(file))
            self.opens_at = self.marked_line

    def keep_mark_within(self, shown: range) -> None:
        """The marked stop is always one that is on screen."""
        first, last = (
            max(0, bisect_right(self._stops, line, key=lambda stop: stop.line) - 1)
            for line in (shown.start, shown.stop - 1)
        )
        self._mark(min(max(self._marked, first), last))

    def widen(self, context: int) -> None:
        self.context = context
        for section in self.sections:
            section.part.widen(context)
        self._arrange()

    def colour_more(self) -> bool:
        """Blocks for one file, the marked one first. False once there is none left."""
        near = [self.stop.section] if self.stop else []
        for section in [*near, *self.sections]:
            if not section.part.is_coloured:
                section.part.colour()
                return True
        return False

    def fit(self, width: int, height: int) -> None:
        if self._stops:
            first = self._stops[0]
            above = sum(len(self.rows(line, width)) for line in range(min(first.line, height)))
            first.section.part.fit(width, height - above)
        name = self.stop.section.part.name_of(self.stop.hunk) if self.stop else ""
        is_in_border = name and not self.has_several_files
        self.title = f"{self._subject}  {name}" if is_in_border else self._subject

    def rows(self, index: int, width: int) -> Sequence[Text]:
        at = bisect_right(self._starts, index) - 1
        return self.sections[at].part.rows(index - self._starts[at], width)

    def note(self, above: int, below: int) -> str:
        """The marked hunk's heading may have scrolled away."""
        if not (above or below):
            return "whole change shown"
        rest = f"↓ {counted(below, 'more line')}: PgDn" if below else "end of change"
        if self.stop and self.has_several_files:
            file = f"file {self._files[self.stop.path]} of {len(self._files)}"
            return f"{shortened(self.stop.path.name, 24)}, {file}, {rest}"
        if len(self._stops) > 1:
            return f"hunk {self._marked + 1} of {len(self._stops)}, {rest}"
        return rest

    def _arrange(self) -> None:
        self._starts = [0, *accumulate(len(section.part.span) for section in self.sections)]
        self._stops = [
            Stop(start + line, section, hunk)
            for start, section in zip(self._starts, self.sections, strict=False)
            for hunk, line in enumerate(section.part.stops)
        ]
        self._mark(self._marked)

    def _mark(self, number: int) -> None:
        if self.stop:
            self.stop.section.part.marked = None
            self._marked = number
            self.stop.section.part.marked = self.stop.hunk
