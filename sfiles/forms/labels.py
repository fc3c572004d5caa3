"""Finds what the page calls each field."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sfiles.forms.layout import Item, Spot, neighbour, split
from sfiles.forms.printed import Phrase

_LONGEST_MOVED_LABEL = 200


class _Claim(NamedTuple):
    cost: float  # roughly the distance in points
    spot: Spot
    phrase: Phrase
    moves: bool


def attach_labels(items: list[Item]) -> list[Item]:
    """Labels every spot, and returns the items without the phrases that moved to a marker."""
    phrases, spots = split(items)
    claims = [claim for spot in spots for claim in _claims(spot, items, phrases, spots)]
    beside: set[Phrase] = set()
    moved: set[Phrase] = set()
    for _, spot, phrase, moves in sorted(claims, key=lambda claim: claim.cost):
        if spot.label or phrase in moved or (moves and phrase in beside):
            continue
        if spot.is_box and phrase in beside:
            continue
        spot.label = phrase.text
        spot.lead = phrase.text if moves else ""
        (moved if moves else beside).add(phrase)
    for spot in spots:
        if not spot.label:
            spot.label = spot.hint = _describe(spot, phrases, spots)
        elif not spot.lead and _starts_table_row(spot, items):
            spot.hint = spot.widget.tooltip or _column_heading(spot, phrases, spots)
    return [item for item in items if item not in moved]


def _claims(
    spot: Spot, items: list[Item], phrases: list[Phrase], spots: list[Spot]
) -> Iterator[_Claim]:
    tooltip = _words(spot.widget.tooltip)
    for cost, phrase, moves in (*_beside(spot, items), *_over_and_under(spot, phrases, spots)):
        words = _words(phrase.text)
        # The tooltip usually repeats the true label, which settles above against below.
        agreement = len(words & tooltip) / len(words) if words and not spot.is_box else 0
        yield _Claim(cost - 8 * agreement, spot, phrase, moves)


def _beside(spot: Spot, items: list[Item]) -> Iterator[tuple[float, Phrase, bool]]:
    before = neighbour(spot, items, -1)
    while not spot.is_box and isinstance(before, Phrase) and not before.has_words:
        before = neighbour(before, items, -1)
    if isinstance(before, Phrase):
        gap = spot.box.left - before.box.right
        if spot.is_box:
            yield (6 + gap / 20 if before.has_words else 30), before, False
        else:
            cost = -4 if before.text.endswith((":", "：")) else min(1 + gap / 8, 9)
            yield cost, before, False
    after = neighbour(spot, items, 1)
    if spot.is_box and isinstance(after, Phrase) and after.box.left - spot.box.right < 30:
        yield (20 if _labels_come_first(spot, items) else -10), after, False


def _labels_come_first(spot: Spot, items: list[Item]) -> bool:
    """True in `Yes ☐ No ☐`: the run ends with a box that has nothing after it."""
    before = neighbour(spot, items, -1)
    if not isinstance(before, Phrase) or spot.box.left - before.box.right > 30:
        return False
    last: Item = spot
    while (following := neighbour(last, items, 1)) and isinstance(following, Spot) != isinstance(
        last, Spot
    ):
        if isinstance(last, Spot) and following.box.left - last.box.right > 30:
            break
        if isinstance(following, Spot) and following.box.left - last.box.right > 30:
            break
        last = following
    return isinstance(last, Spot) and last.is_box


def _over_and_under(
    spot: Spot, phrases: list[Phrase], spots: list[Spot]
) -> Iterator[tuple[float, Phrase, bool]]:
    box = spot.box
    for phrase in phrases:
        text = phrase.box
        gap = -box.shared_height(text)
        if (
            gap > 16
            or box.shared_width(text) < min(box.width, text.width) * 0.4
            or not (phrase.has_words or (spot.is_box and box.holds(text)))
            or len(phrase.text) > _LONGEST_MOVED_LABEL
        ):
            continue
        under = [other for other in spots if _spans(phrase, other)]
        if any(_is_between(other, spot, phrase) for other in under):
            continue
        # Text over several fields side by side is their heading, not the label of one.
        if any(other is not spot and other.box.level_with(box) for other in under):
            continue
        offset = min(abs(text.left - box.left), abs(text.x - box.x))
        below = text.y > box.y
        if below and phrase.text.endswith(":"):
            continue
        cost = max(gap, 0) + min(offset / 6, 6) + 2.5 * below
        yield cost + (12 if spot.is_box and not box.holds(text) else 0), phrase, True


def _spans(phrase: Phrase, spot: Spot) -> bool:
    return phrase.box.shared_width(spot.box) > min(phrase.box.width, spot.box.width) * 0.4


def _is_between(other: Spot, spot: Spot, phrase: Phrase) -> bool:
    return (other.box.y - spot.box.y) * (phrase.box.y - other.box.y) > 4


def _starts_table_row(spot: Spot, items: list[Item]) -> bool:
    after = neighbour(spot, items, 1)
    return isinstance(after, Spot) and bool(after.hint or not after.label) and not spot.is_box


def _describe(spot: Spot, phrases: list[Phrase], spots: list[Spot]) -> str:
    widget = spot.widget
    said = widget.tooltip or _column_heading(spot, phrases, spots)
    # A field's name can mislead, so it is the last resort.
    said = said or re.sub(r"\[\d+\]", "", widget.name).rpartition(".")[2]
    if spot.is_box and re.search(r"[^\W\d]", option := widget.option_name):
        return said if option in ("Yes", "On") else f"{said}: {option}"
    return said


def _column_heading(spot: Spot, phrases: list[Phrase], spots: list[Spot]) -> str:
    """The first text up the column, past the cells of earlier rows."""
    top = spot.box.top
    column: list[Item] = [phrase for phrase in phrases if phrase.has_words and _spans(phrase, spot)]
    column += [other for other in spots if other.box.shared_width(spot.box) > spot.box.width / 2]
    for item in sorted(column, key=lambda item: -item.box.bottom):
        if item.box.y >= top:
            continue
        if top - item.box.bottom > 40:
            break
        if isinstance(item, Phrase):
            return item.text if item.box.width < spot.box.width + 100 else ""
        if abs(item.box.width - spot.box.width) > 10:
            break
        top = item.box.top
    return ""


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{2,}", text.casefold()))
