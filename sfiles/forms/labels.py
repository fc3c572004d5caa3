"""Finds what the page calls each field."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sfiles.forms.layout import Item, Spot, neighbour, split
from sfiles.forms.printed import Phrase

_LONGEST_MOVED_LABEL = 200
_NEAR = 30  # points between a box and its label
_MEANINGLESS = re.compile(r"(?i)(undefined|text ?(field|box)?|check ?box|dropdown|\w?\w?)[\W\d_]*")


class _Claim(NamedTuple):
    cost: float  # roughly the distance in points
    spot: Spot
    phrase: Phrase
    moves: bool  # it stands above or below, so it must be moved to the marker


def attach_labels(items: list[Item]) -> list[Item]:
    """Labels every spot, and returns the items without the phrases that moved to a marker."""
    phrases, spots = split(items)
    claims = [claim for spot in spots for claim in _claims(spot, items, phrases, spots)]
    won = _settle(sorted(claims, key=lambda claim: claim.cost))
    beside = {claim.phrase for claim in won.values() if not claim.moves}
    headings = [phrase for phrase in phrases if phrase.has_words and phrase not in beside]
    for spot in spots:
        if claim := won.get(spot):
            spot.label = claim.phrase.text
            spot.lead = spot.label if claim.moves else ""
            if _is_doubtful(claim) or _starts_table_row(claim, items, won):
                spot.hint = _tooltip(spot, spots) or _column_heading(spot, headings, spots)
        else:
            spot.label = spot.hint = _describe(spot, headings, spots)
        if spot.hint == spot.lead:
            spot.hint = ""
    moved = {claim.phrase for claim in won.values() if claim.moves}
    return [item for item in items if item not in moved]


def _settle(claims: list[_Claim]) -> dict[Spot, _Claim]:
    """The cheapest claims win. Only `☐ Other: ____` lets two fields share a phrase."""
    won: dict[Spot, _Claim] = {}
    holders: dict[Phrase, _Claim] = {}
    for claim in claims:
        other = holders.get(claim.phrase)
        shares = other and not (other.moves or claim.moves) and other.spot.is_box
        if claim.spot not in won and (not other or (shares and not claim.spot.is_box)):
            won[claim.spot] = holders[claim.phrase] = claim

    # In a stack of fields and labels, the ends tell whether labels stand above or below: if the
    # first field has none and the last label is spare, all of them move along by one.
    def shift(spot: Spot, tried: set[Phrase]) -> bool:
        for claim in claims:
            if claim.spot is spot and claim.moves and claim.cost < 9 and claim.phrase not in tried:
                tried.add(claim.phrase)
                other = holders.get(claim.phrase)
                if not other or (other.moves and other.cost > -2 and shift(other.spot, tried)):
                    won[spot] = holders[claim.phrase] = claim
                    return True
        return False

    for spot in dict.fromkeys(claim.spot for claim in claims if claim.moves):
        if spot not in won:
            shift(spot, set())
    return won


def _claims(
    spot: Spot, items: list[Item], phrases: list[Phrase], spots: list[Spot]
) -> Iterator[_Claim]:
    beside = list(_beside_box(spot, items) if spot.is_box else _before_blank(spot, items))
    for claim in (*beside, *_over_and_under(spot, phrases, spots)):
        agreement = _agreement(claim)
        below = claim.moves and claim.phrase.box.y > spot.box.y
        far = -spot.box.shared_height(claim.phrase.box) > 16
        if agreement > 0.5 or not (far or (below and (beside or _is_doubtful(claim)))):
            yield claim._replace(cost=claim.cost - 8 * agreement * (not spot.is_box))


def _agreement(claim: _Claim) -> float:
    """The share of the phrase's words that the field's tooltip or name repeats."""
    words, widget = _words(claim.phrase.text), claim.spot.widget
    return len(words & _words(f"{widget.tooltip} {widget.name}")) / len(words) if words else 0


def _is_doubtful(claim: _Claim) -> bool:
    """The phrase is not close beside the field, and the tooltip says something else."""
    loose = claim.moves or (claim.cost > 3 and not claim.spot.is_box)
    return loose and bool(_meaningful(claim.spot.widget.tooltip)) and _agreement(claim) < 0.3


def _before_blank(spot: Spot, items: list[Item]) -> Iterator[_Claim]:
    before = nearest = neighbour(spot, items, -1)
    while isinstance(before, Phrase) and not before.has_words:  # `Wages . . . 3b $ ____`
        before = neighbour(before, items, -1)
    if nearest and isinstance(before, Phrase):
        gap = spot.box.left - nearest.box.right
        cost = -4 if before.text.endswith((":", "：")) else min(1 + gap / 8, 9)
        yield _Claim(cost, spot, before, False)
    elif isinstance(nearest, Phrase) and re.match(r"\d", nearest.text) and not spot.widget.tooltip:
        yield _Claim(15, spot, nearest, False)


def _beside_box(spot: Spot, items: list[Item]) -> Iterator[_Claim]:
    before, after = neighbour(spot, items, -1), neighbour(spot, items, 1)
    if isinstance(before, Phrase):
        gap = spot.box.left - before.box.right
        yield _Claim(6 + gap / 20 if before.has_words else 30, spot, before, False)
    if isinstance(after, Phrase) and _is_near(spot, after):
        first = isinstance(before, Phrase) and _is_near(before, spot) and _ends_in_box(spot, items)
        yield _Claim(20 if first else -15, spot, after, False)


def _ends_in_box(spot: Spot, items: list[Item]) -> bool:
    """True in `Yes ☐ No ☐`, where each label comes before its box."""
    while isinstance(text := neighbour(spot, items, 1), Phrase):
        following = neighbour(text, items, 1)
        if not (isinstance(following, Spot) and following.is_box and _is_near(text, following)):
            is_label = text.has_words or (text.text.isascii() and text.text.isalnum())
            return not (is_label and _is_near(spot, text))
        spot = following
    return True


def _is_near(left: Item, right: Item) -> bool:
    return right.box.left - left.box.right < _NEAR


def _over_and_under(spot: Spot, phrases: list[Phrase], spots: list[Spot]) -> Iterator[_Claim]:
    box = spot.box
    for phrase in phrases:
        text = phrase.box
        gap, below = -box.shared_height(text), text.y > box.y
        if (
            gap > 28
            or not _spans(phrase, spot)
            or not (phrase.has_words or (spot.is_box and box.holds(text)))
            or len(phrase.text) > _LONGEST_MOVED_LABEL
            or (below and phrase.text.endswith(":"))
        ):
            continue
        others = [other.box for other in spots if other is not spot and _spans(phrase, other)]
        in_between = any((other.y - box.y) * (text.y - other.y) > 4 for other in others)
        # Text over several fields side by side is their heading, not the label of one.
        if not in_between and not any(other.level_with(box) for other in others):
            offset = min(abs(text.left - box.left), abs(text.x - box.x))
            cost = max(gap, 0) + min(offset / 6, 6) + 2.5 * below
            yield _Claim(cost + 12 * (spot.is_box and not box.holds(text)), spot, phrase, True)


def _spans(phrase: Phrase, spot: Spot) -> bool:
    return phrase.box.shared_width(spot.box) > min(phrase.box.width, spot.box.width) * 0.4


def _starts_table_row(claim: _Claim, items: list[Item], won: dict[Spot, _Claim]) -> bool:
    """Its label names the whole row, so it needs its column's name as the other cells do."""
    after = neighbour(claim.spot, items, 1)
    while isinstance(after, Phrase) and not after.has_words:
        after = neighbour(after, items, 1)
    return isinstance(after, Spot) and after not in won and not claim.moves


def _describe(spot: Spot, headings: list[Phrase], spots: list[Spot]) -> str:
    widget = spot.widget
    # A field's name can mislead, so it is the last resort.
    name = re.sub(r"\[\d+\]", "", widget.name).rpartition(".")[2]
    said = _tooltip(spot, spots) or _column_heading(spot, headings, spots) or _meaningful(name)
    option = widget.option_name.strip() if spot.is_box and widget.has_siblings else ""
    if re.search(r"[^\W\d]", option) and not _words(option) & _words(said):
        return f"{said}: {option}" if said else option
    return said


def _tooltip(spot: Spot, spots: list[Spot]) -> str:
    """A long one loses the opening sentences that it shares with its neighbours."""
    tooltip = _meaningful(spot.widget.tooltip)
    if len(tooltip) <= 60:
        return tooltip
    others = [other for other in spots if other.widget.tooltip not in (tooltip, "")]
    level = [other for other in others if other.box.level_with(spot.box)]
    for end in reversed(list(re.finditer(r"[.:?] (?=.{8})", tooltip))):
        if any(other.widget.tooltip.startswith(tooltip[: end.end()]) for other in level or others):
            return tooltip[end.end() :]
    return tooltip


def _column_heading(spot: Spot, headings: list[Phrase], spots: list[Spot]) -> str:
    """The first text up the column, past the cells of earlier rows."""
    box, top = spot.box, spot.box.top
    column: list[Item] = [phrase for phrase in headings if _spans(phrase, spot)]
    column += [other for other in spots if other.box.shared_width(box) > box.width / 2]
    for item in sorted(column, key=lambda item: -item.box.bottom):
        if item.box.y >= top:
            continue
        if top - item.box.bottom > 40:
            break
        if isinstance(item, Phrase):
            return item.text if item.box.width < box.width + 100 else ""
        if abs(item.box.width - box.width) > 10:
            break
        top = item.box.top
    return ""


def _meaningful(name: str) -> str:
    """Form editors make up names such as `Text5` or `f1_37`."""
    return "" if name.isascii() and _MEANINGLESS.fullmatch(name) else name


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{2,}", text.casefold()))
