"""Puts a page's phrases and fields in reading order: columns, then paragraphs, then rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from sfiles.forms.geometry import Box, around
from sfiles.forms.printed import Phrase
from sfiles.forms.widgets import Kind, Widget

_SHORTEST_COLUMN = 90  # points


@dataclass(eq=False)
class Spot:
    """A widget's place in the text, and what the page calls it."""

    widget: Widget
    box: Box
    label: str = ""
    lead: str = ""  # a label from above or below, moved to stand before the marker
    hint: str = ""  # said inside the marker, when no printed label stands beside it
    is_sure: bool = True  # False if the label is a guess, or the tooltip says something else

    @property
    def is_box(self) -> bool:
        return self.widget.kind is Kind.BOX


Item = Phrase | Spot


def split(items: Sequence[Item]) -> tuple[list[Phrase], list[Spot]]:
    return (
        [item for item in items if isinstance(item, Phrase)],
        [item for item in items if isinstance(item, Spot)],
    )


def neighbour(item: Item, others: Sequence[Item], side: int) -> Item | None:
    """The nearest thing level with `item`, to its left (-1) or right (1)."""
    box = item.box
    beside = (
        other
        for other in others
        if other.box.top < box.bottom  # the cheap test first: this is the hottest loop
        and other.box.bottom > box.top
        and box.level_with(other.box)
        and (other.box.x - box.x) * side > 0
        and box.shared_width(other.box) < min(8, box.width / 2, other.box.width / 2)
    )
    return min(
        beside,
        key=lambda other: abs(other.box.y - box.y) / 4 - box.shared_width(other.box),
        default=None,
    )


def regions(items: list[Item]) -> Iterator[list[Item]]:
    """Parts of the page that are each read from top to bottom."""
    if not items:
        return
    whole = around(item.box for item in items)
    strips = _strips(items)
    starts = {int(item.box.left) - 1 for item in items}
    gutters = [x for x in sorted(starts) if 0.28 < (x - whole.left) / (whole.width or 1) < 0.72]
    bands = [(band, x) for x in gutters for band in _clear_bands(strips, x)]
    for band, x in sorted(bands, key=lambda found: -len(found[0])):
        left = [item for item in band if item.box.x < x]
        right = [item for item in band if item.box.x >= x]
        if _are_columns(left, right):
            top, inside = min(item.box.top for item in band), set(band)
            above = [item for item in items if item not in inside and item.box.y < top]
            below = [item for item in items if item not in inside and item.box.y >= top]
            for part in (above, left, right, below):
                yield from regions(part)
            return
    yield items


def _strips(items: list[Item]) -> list[list[Item]]:
    """Groups with clear paper between them, from the top down."""
    strips: list[list[Item]] = []
    bottom = float("-inf")
    for item in sorted(items, key=lambda item: item.box.top):
        if item.box.top >= bottom - 1:
            strips.append([])
        strips[-1].append(item)
        bottom = max(bottom, item.box.bottom)
    return strips


def _clear_bands(strips: list[list[Item]], x: float) -> Iterator[list[Item]]:
    def is_clear(strip: list[Item]) -> bool:
        return not any(item.box.left < x and item.box.right > x - 4 for item in strip)

    for clear, run in groupby(strips, is_clear):
        if clear:
            yield [item for strip in run for item in strip]


def _are_columns(left: list[Item], right: list[Item]) -> bool:
    """Labels beside their fields, and the halves of a table, have a gutter too."""
    (left_text, left_spots), (right_text, right_spots) = split(left), split(right)
    if min(len(left_text), len(right_text)) < 5:
        return False
    extents = [around(item.box for item in side) for side in (left, right)]
    letters = [sum(len(phrase.text) for phrase in side) for side in (left_text, right_text)]
    if (
        min(extent.height for extent in extents) < _SHORTEST_COLUMN
        or min(extent.width for extent in extents) < 120
        or min(letters) < max(letters) / 6
    ):
        return False
    if not right_spots:
        wide = sum(phrase.box.width > 0.6 * extents[1].width for phrase in right_text)
        return wide > len(right_text) / 3 and not _line_up(left_spots, right_text)
    return bool(left_spots) and not _line_up(left_spots, right_spots)


def _line_up(spots: list[Spot], others: Sequence[Item]) -> bool:
    def share(some: Sequence[Item], rest: Sequence[Item]) -> float:
        level = sum(any(abs(one.box.y - other.box.y) < 2.5 for other in rest) for one in some)
        return level / len(some)

    return bool(spots) and max(share(spots, others), share(others, spots)) > 0.75


def paragraphs(items: list[Item]) -> list[Item]:
    """Joins the lines of a wrapped label or paragraph, but not the labels of successive fields."""
    phrases, spots = split(items)
    blocks: list[_Block] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.box.top):
        before, after = neighbour(phrase, items, -1), neighbour(phrase, spots, 1)
        if not (isinstance(before, Spot) and phrase.box.left - before.box.right < 20):
            before = None
        own = {side for side in (before, after) if side}
        block = next((block for block in reversed(blocks) if block.takes(phrase, own, spots)), None)
        if block and not _heads_several(block.lines[-1], phrase, phrases):
            block.lines.append(phrase)
            block.fields |= own
        else:
            blocks.append(_Block([phrase], own))
    return [*(block.joined() for block in blocks), *spots]


def _heads_several(above: Phrase, line: Phrase, phrases: list[Phrase]) -> bool:
    """A heading over two columns does not continue into one of them."""
    level = (other for other in phrases if other is not line and abs(other.box.y - line.box.y) < 1)
    return above.box.width < 200 and any(
        other.has_words and above.box.shared_width(other.box) > 10 for other in level
    )


@dataclass
class _Block:
    lines: list[Phrase]
    fields: set[Item]  # those that stand beside its lines

    def takes(self, line: Phrase, own: set[Item], spots: list[Spot]) -> bool:
        last = self.lines[-1]
        size = min(last.size, line.size)
        is_aside = line.text.startswith(("(", "（"))  # often in smaller print
        if not (
            0.7 * size < line.box.y - last.box.y < 1.42 * (last.size if is_aside else size)
            and (is_aside or max(last.size, line.size) < 1.2 * size)
            and (
                abs(line.box.left - last.box.left) < 2.6 * size or abs(line.box.x - last.box.x) < 3
            )
            and line.box.shared_width(last.box) > 0
            and last.has_words
            and (line.has_words or len(line.text) > 4)
        ):
            return False
        if self.fields and not all(field.box.level_with(last.box) for field in own - self.fields):
            return False
        if self.fields and not own and line.text.endswith(":") and line.text[0].isupper():
            return False
        if own and not self.fields and last.text.endswith((":", ".", "?")):
            return False
        # A paragraph's box must not swallow a field, as in a sentence with a blank.
        grown = around(phrase.box for phrase in (*self.lines, line))
        return not any(
            grown.shared_width(spot.box) > 4 and grown.shared_height(spot.box) > 0.45 * size
            for spot in spots
        )

    def joined(self) -> Phrase:
        text = " ".join(line.text for line in self.lines)
        return Phrase(text, around(line.box for line in self.lines), self.lines[0].size)


def rows(items: list[Item]) -> list[list[Item]]:
    """Each item follows its neighbour on the left, unless a nearer one already does."""
    follower: dict[Item, Item] = {}
    links = [(left, item) for item in items if (left := neighbour(item, items, -1))]
    for left, item in sorted(links, key=lambda link: _distance(*link)):
        follower.setdefault(left, item)
    followers = set(follower.values())
    found = []
    for item in items:
        if item not in followers:
            row = [item]
            while row[-1] in follower:
                row.append(follower[row[-1]])
            found.append(row)
    return sorted(found, key=lambda row: (min(item.box.top for item in row), row[0].box.left))


def _distance(left: Item, right: Item) -> float:
    return abs(right.box.top - left.box.top) + (right.box.left - left.box.right) / 4
