"""Source files by their parts: one definition by name, and the outline of a long file."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from sfiles.access.gate import Checked
from sfiles.base.display import counted, one_line, shortened
from sfiles.base.encoding import decode
from sfiles.base.refusal import Refusal
from sfiles.code.grammars import LARGEST, grammar_of
from sfiles.code.symbols import Symbol, named, symbols_in
from sfiles.reading.lines import Block, blocks_of
from sfiles.reading.paging import PAGE_LINES, Source, Wanted, page
from sfiles.reading.wording import joined, quoted, short_path

_MOST_NAMESAKES = 4
_LEAST_SHARE = 400  # characters for one definition
_OPENING_LINES = 20
_LONGEST_OUTLINE = 3000
_NUMBER_WIDTH = len("123|")


@dataclass(frozen=True)
class SourceCode:
    file: Checked
    text: str
    symbols: list[Symbol]

    @classmethod
    def of(cls, file: Checked) -> "SourceCode | None":
        """None unless it is text in a known language, and defines something."""
        if not grammar_of(file.path):
            return None
        try:
            text = re.sub(r"\r\n?", "\n", decode(file.read_bytes(LARGEST)).text)
        except Refusal:
            return None
        symbols = symbols_in(file.path, text)
        return cls(file, text, symbols) if symbols else None

    def definition(self, name: str, budget: int) -> str:
        """Its numbered lines. Namesakes, such as overloads, are all shown or else listed."""
        found = named(self.symbols, name)
        found = [symbol for symbol in found if not symbol.is_minor] or found
        if not found:
            raise self._not_defined(name, budget)
        if len(found) > min(_MOST_NAMESAKES, max(1, budget // _LEAST_SHARE)):
            heading = f"{self._title(budget)} has {len(found)} of that name. Send one, or lines:"
            rows = [f"{one_line(symbol.name)} {_span(symbol)}" for symbol in found]
            return joined(heading, _cut(rows, budget - len(heading) - 1))
        return joined(*(self._lines_of(symbol, budget // len(found) - 1) for symbol in found))

    def mentioned_in(self, words: str) -> str:
        """The definition that free words name, such as "the total method". Empty if none."""
        spelled = sorted(re.findall(r"[\w$]+(?:(?:\.|::)[\w$]+)*", words[:300]), key=len)
        major = [symbol for symbol in self.symbols if not symbol.is_minor]
        if any(symbol.name == words.strip() for symbol in self.symbols):
            return words.strip()
        found = [symbol for name in reversed(spelled) for symbol in named(major, name)]
        # "total in Cart" means the method, not the whole class.
        return max(found, key=lambda symbol: len(symbol.names)).name if found else ""

    def opening(self, budget: int) -> str:
        """The outline and the first lines. Empty if one page holds the whole file."""
        major = [symbol for symbol in self.symbols if not symbol.is_minor]
        whole = Symbol((), 1, self.text.rstrip("\n").count("\n") + 1)
        if len(major) < 2 or _fits(whole, self.text, budget - len(self._title(budget))):
            return ""
        source = Source(self._title(budget), lambda: blocks_of(self.text))
        outline = _outline(major, 0, budget // 2)
        top = Wanted(last=min(max(major[0].first - 1, 1), _OPENING_LINES))
        return joined(outline, page(source, top, budget - len(outline) - 1))

    def _lines_of(self, symbol: Symbol, budget: int) -> str:
        text = "\n".join(self.text.split("\n")[symbol.first - 1 : symbol.last])
        title = f"{self._title(budget)}, {shortened(one_line(symbol.name), 80)}"
        depth = len(symbol.names)
        members = [
            other
            for other in self.symbols
            if other.names[:depth] == symbol.names and other.names[depth:] and not other.is_minor
        ]
        outline, last = "", symbol.last
        if members and not _fits(symbol, text, budget - len(title)):
            outline = _outline(members, depth, budget // 2)
            last = min(last, symbol.first + _OPENING_LINES)
        source = Source(title, lambda: [Block(symbol.first, symbol.last, text)], [], True)
        return joined(outline, page(source, Wanted(symbol.first, last), budget - len(outline) - 1))

    def _not_defined(self, name: str, budget: int) -> Refusal:
        major = [symbol for symbol in self.symbols if not symbol.is_minor] or self.symbols
        by_own_name = {symbol.names[-1]: symbol.name for symbol in major}
        near = get_close_matches(name[:100].rpartition(".")[2], by_own_name, 5)
        names = [by_own_name[own] for own in near] or [symbol.name for symbol in major]
        listed = shortened(one_line(", ".join(names)), min(budget // 2, 600))
        lead = "Nearest" if near else "It defines"
        return Refusal(f"{self._title(budget)} defines no {quoted(name)}.", f"{lead}: {listed}")

    def _title(self, budget: int) -> str:
        return short_path(self.file.path, budget // 5)


def _fits(symbol: Symbol, text: str, budget: int) -> bool:
    count = symbol.last - symbol.first + 1
    return count <= PAGE_LINES and len(text) + count * _NUMBER_WIDTH + 40 <= budget


def _outline(symbols: list[Symbol], depth: int, room: int) -> str:
    """A row for each outermost name, with its members if there is room for them."""
    heading = "Outline, with lines. To read one part, call read_file with its name as symbol."
    room = min(room, _LONGEST_OUTLINE) - len(heading) - 1
    groups: dict[str, list[Symbol]] = {}
    for symbol in symbols:
        groups.setdefault(symbol.names[depth], []).append(symbol)
    for has_members, has_spans in ((True, True), (True, False), (False, True), (False, False)):
        rows = [_row(group, depth, has_members, has_spans) for group in groups.values()]
        if len("\n".join(rows)) <= room or (len(groups) == 1 and not has_spans):
            break
    return joined(heading, _cut(rows, room))


def _row(group: list[Symbol], depth: int, has_members: bool, has_spans: bool) -> str:
    """Such as `Cart 3-40: add 5-9, total 11-14`. A Go type may stand in another file."""
    own = [_span(symbol) for symbol in group if len(symbol.names) == depth + 1]
    members = [
        ".".join(symbol.names[depth + 1 :]) + (f" {_span(symbol)}" if has_spans else "")
        for symbol in group
        if len(symbol.names) > depth + 1
    ]
    row = " ".join([group[0].names[depth], *(own if has_spans or has_members else [])])
    return one_line(f"{row}: {', '.join(members)}" if members and has_members else row)


def _span(symbol: Symbol) -> str:
    return f"{symbol.first}-{symbol.last}"


def _cut(rows: list[str], room: int) -> str:
    if len(whole := "\n".join(rows)) <= room:
        return whole
    start = shortened(whole, max(room - len("\n[and 99,999 more names]"), 1))
    kept = start.split("\n")[:-1] or [start]
    left = len(rows) - len(kept)
    return joined(*kept, f"[and {counted(left, 'more name')}]" if left else "")
