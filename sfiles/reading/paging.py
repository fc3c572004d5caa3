"""One page of numbered lines, and what to send for the next."""

import re
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from sfiles.base.display import counted, shortened
from sfiles.base.refusal import Refusal
from sfiles.reading.lines import LONGEST_NEEDLE, Block, Line, every_line, matching
from sfiles.reading.wording import joined, literal_advice, notices_within, quoted

PAGE_LINES = 300
SECONDS = 30
NO_PAGES = "This file has no pages: use lines."
_END = 10**15
_MATCH_WIDTH = 400
_CUT_WIDTH = 2000
_LONGEST_LINE = 50_000
_CUT_NOTICE = "To see more of a cut line, send containing with words from it."


@dataclass(frozen=True)
class Reading:
    text: str
    pictures: tuple[bytes, ...] = ()


def media_type(picture: bytes) -> str:
    return "image/png" if picture.startswith(b"\x89PNG") else "image/jpeg"


@dataclass(frozen=True)
class Wanted:
    """The lines from `first` to `last`, or else the `tail`, that hold `containing`."""

    first: int = 1
    last: int = _END
    tail: int = 0
    containing: str = ""

    @classmethod
    def parse(cls, lines: str, containing: str) -> "Wanted":
        containing = containing.replace("\r\n", "\n").strip("\n")
        if len(containing) > LONGEST_NEEDLE:
            raise Refusal("containing is too long.", "Send a few words.")
        text = re.sub(r"lines?|\bl(?=\d)|\bthe\b|from|[\[\]()\"'=]", "", lines[:100].lower())
        # `100,200` is a range, but the comma in `1,001` or `900-1,200` only groups digits.
        text = re.sub(r",(?=\d{3})" if re.search(r"[-–a-z]", text) else r",(?=0)", "", text)
        text = " ".join(text.split())
        if text in ("", "all"):
            return cls(containing=containing)
        if found := re.fullmatch(r"(?:last|tail|end|bottom|-)[ :_-]*([1-9]\d*)?", text):
            return cls(tail=int(found[1] or 40), containing=containing)
        if found := re.fullmatch(r"(?:first|head|top|start|:)[ :_-]*([1-9]\d*)?", text):
            return cls(last=int(found[1] or _END), containing=containing)
        between = r" ?(?:[-–—:,+ ]|\.\.+|to|through) ?"
        if found := re.fullmatch(rf"(\d+)(?:\.0)?(?:{between}(?:(\d+)|end|last|-1|\$)?)?", text):
            first, last = max(1, int(found[1])), max(1, int(found[2] or _END))
            if first <= last and not (found[2] and "+" in text):
                return cls(first, last, containing=containing)
        raise Refusal(
            f"{quoted(lines)} is not a range of lines.",
            'Send lines such as "301-600", "301" or "last 40".',
        )


@dataclass(frozen=True)
class Source:
    """Text to page through. `blocks` starts afresh at each call."""

    title: str
    blocks: Callable[[], Iterable[Block]]
    notices: list[str] = field(default_factory=list)
    too_big_to_count: bool = False
    # Arguments to send again for more, and the last line of the reply once nothing is left.
    resend: str = ""
    afterwards: str = ""


def page(source: Source, wanted: Wanted, budget: int) -> str:
    scan = _Scan(source)
    must_count = not wanted.containing and (wanted.tail or not source.too_big_to_count)
    total = scan.count() if must_count else None
    if total == 0:
        return shortened(joined(f"{source.title} is empty.", source.afterwards), budget)
    if wanted.tail:
        first = max(1, total - min(wanted.tail, PAGE_LINES)) if total else 1
        newest = deque(scan.lines(first, _END, wanted.containing), PAGE_LINES + 1)
        lines = list(reversed(newest))[: wanted.tail]
    else:
        found = scan.lines(wanted.first, wanted.last, wanted.containing)
        lines = list(islice(found, PAGE_LINES + 1))
    if not lines and not wanted.containing:
        has = f"{source.title if source.resend else 'the text'} has {counted(scan.reached, 'line')}"
        raise Refusal(
            f"There is no line {wanted.first}: {has}.",
            source.afterwards or 'Send lines="last 40" to see its end.',
        )
    return _Layout(source, wanted, budget, total).reply(lines)


class _Scan:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._deadline = time.monotonic() + SECONDS
        self.reached = 0

    def count(self) -> int:
        deque(self._blocks(), 0)
        return self.reached

    def lines(self, first: int, last: int, containing: str) -> Iterator[Line]:
        """A filter stops at `last`. Without one, the line after it shows that there is more."""
        last += not containing
        for block in self._blocks():
            if block.number > last:
                return
            if block.last >= first:
                for line in matching(block, containing) if containing else every_line(block):
                    if first <= line.number <= last:
                        first = line.number + 1
                        yield line.trimmed(_LONGEST_LINE + 1)

    def _blocks(self) -> Iterator[Block]:
        for block in self._source.blocks():
            if time.monotonic() > self._deadline:
                raise Refusal(
                    f"The file is too big to go through in {SECONDS} s.",
                    f'Send lines="1-{max(1, self.reached // 2)}", or call search_in_files.',
                )
            self.reached = block.last
            yield block


@dataclass(frozen=True)
class _Layout:
    source: Source
    wanted: Wanted
    budget: int
    total: int | None

    def reply(self, lines: list[Line]) -> str:
        """`lines` holds one more than can be shown, if there is one. A tail comes last first."""
        notices = notices_within(self.source.notices, self.budget // 3)
        if not lines:
            nothing = f"{self.source.title}: no line contains {quoted(self.wanted.containing)}"
            where = " in that range." if (self.wanted.first, self.wanted.last) != (1, _END) else "."
            closing = literal_advice(self.wanted.containing) or self.source.afterwards
            return shortened(joined(nothing + where, notices, closing), self.budget)
        widest = max(lines[0], lines[-1]).number
        closing = max(self._more(widest), self.source.afterwards, key=len)
        frame = joined(self._heading(widest, widest, PAGE_LINES), notices, closing)
        if len(frame) > self.budget - 50:
            frame, notices = frame.replace(notices, ""), ""
        rows, was_cut = self._rows(lines, self.budget - len(frame) - 8)
        shown, left = sorted(lines[: len(rows)]), lines[len(rows) :]
        heading = self._heading(shown[0].number, shown[-1].number, len(rows))
        closing = self._more(left[0].number) if left else self.source.afterwards
        body = rows[::-1] if self.wanted.tail else rows
        reply = joined(heading, notices, *body, closing)
        if was_cut and len(reply) + len(_CUT_NOTICE) < self.budget:
            return joined(heading, notices, _CUT_NOTICE, *body, closing)
        return shortened(reply, self.budget)

    def _rows(self, lines: list[Line], room: int) -> tuple[list[str], bool]:
        """A line is cut only if no page could hold it, or if it is long and was only matched."""
        rows: list[str] = []
        was_cut = False
        longest = min(room - 12, _LONGEST_LINE)
        if self.wanted.containing:
            longest = min(longest, _MATCH_WIDTH)
        # A file that is one long line, such as minified JSON, may have the whole page.
        cut_width = longest if len(lines) == 1 else min(longest, _CUT_WIDTH)
        for line in lines[:PAGE_LINES]:
            if line.number > self.wanted.last:
                break
            text = line.shown(max(longest, 24))
            if is_cut := len(line.text) > longest or line.column > 0:
                text = line.shown(max(cut_width - (len(_CUT_NOTICE) if longest > 500 else 0), 24))
            room -= len(row := f"{line.number}|{text}") + 1
            if room < 0 and rows:
                break
            rows.append(row)
            was_cut |= is_cut
        return rows, was_cut

    def _heading(self, first: int, last: int, count: int) -> str:
        if self.wanted.containing:
            words = quoted(self.wanted.containing, max(12, self.budget // 40))
            return f"{self.source.title}: {counted(count, 'line')} containing {words}"
        total = f" of {self.total}" if self.total else ""
        return f"{self.source.title}: lines {first}-{last}{total}"

    def _more(self, number: int) -> str:
        wanted = self.wanted
        same = " and the same containing" if wanted.containing else ""
        if wanted.tail:
            word, span = "Earlier", f"{1 if same else max(1, number - PAGE_LINES + 1)}-{number}"
        else:
            word = "More"
            span = f"{number}-{wanted.last}" if number <= wanted.last < _END else str(number)
        return f'{word}: call read_file with {self.source.resend}lines="{span}"{same}.'
