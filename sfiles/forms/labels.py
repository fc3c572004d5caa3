"""Finds what the page calls each field."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sfiles.forms.layout import Item, Spot, neighbour, split
from sfiles.forms.markers import LONGEST_HINT
from sfiles.forms.printed import Phrase

_LONGEST_MOVED_LABEL = 200
_NEAR = 30  # points between a box and its label
_ASIDE = re.compile(r"[(（].*[)）]")  # speaks of what is above it
_LONGEST_BELOW = 60  # letters; more under a field is as likely a note
_MEANINGLESS = re.compile(
    r"(?i)(undefined|text ?(field|box)?|check ?box|dropdown|radio ?button ?(list|group)?|\w?\w?)"
    r"[\W\d_]*"
)


class _Claim(NamedTuple):
    cost: float  # roughly the distance in points
    spot: Spot
    phrase: Phrase
    moves: bool  # it stands above or below, so it must be moved to the marker

    @property
    def below(self) -> bool:
        return self.moves and self.phrase.box.y > self.spot.box.y


def attach_labels(items: list[Item]) -> list[Item]:
    """Labels every spot, and returns the items without the phrases that moved to a marker."""
    phrases, spots = split(items)
    claims = [claim for spot in spots for claim in _claims(spot, items, phrases, spots)]
    won = _settle(claims)
    won = _settle([claim for claim in claims if not _is_outvoted(claim, won)])
    beside = {claim.phrase for claim in won.values() if not claim.moves}
    headings = [phrase for phrase in phrases if phrase.has_words and phrase not in beside]
    for spot in sorted(spots, key=lambda spot: spot.box.top):
        if claim := won.get(spot):
            spot.label = claim.phrase.text
            spot.lead = spot.label if claim.moves else ""
            spot.is_sure = _is_sure(claim)
            if _is_doubtful(claim) or _starts_table_row(claim, items, won):
                spot.hint = _tooltip(spot, spots) or _column_heading(spot, headings, spots)
        else:
            spot.label = spot.hint = _describe(spot, headings, spots)
            tooltip = meaningful(spot.widget.tooltip)
            spot.is_sure = bool(tooltip) and not _is_copied(tooltip, spot, spots)
        if spot.hint == spot.lead:
            spot.hint = ""
    moved = {claim.phrase for claim in won.values() if claim.moves}
    for spot, claim in won.items():
        if not spot.hint and (caption := _caption(claim, set(headings) - moved)):
            spot.hint = caption.text
            moved.add(caption)
    return [item for item in items if item not in moved]


def _settle(claims: list[_Claim]) -> dict[Spot, _Claim]:
    """The cheapest claims win. Only `☐ Other: ____` lets two fields share a phrase."""
    claims = sorted(claims, key=lambda claim: claim.cost)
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
                yields = other and other.moves and (other.cost > -2 or claim.cost < 2)
                if not other or (yields and shift(other.spot, tried)):
                    won[spot] = holders[claim.phrase] = claim
                    return True
        return False

    for spot in dict.fromkeys(claim.spot for claim in claims if claim.moves):
        if spot not in won:
            shift(spot, set())
    return won


def _is_outvoted(claim: _Claim, won: dict[Spot, _Claim]) -> bool:
    """Labels on one line all name the fields over them, or all those under them."""
    if claim.below or not claim.moves:
        return False
    y, size = claim.phrase.box.y, claim.phrase.size
    votes = [
        other.below
        for other in won.values()
        if other.moves and abs(other.phrase.box.y - y) < 1 and abs(other.phrase.size - size) < 0.3
    ]
    return 0 < len(votes) <= 2 * sum(votes)


def _caption(claim: _Claim, spare: set[Phrase]) -> Phrase | None:
    """Small print in or just under a field that has its label elsewhere, such as a unit."""
    spot, box = claim.spot, claim.spot.box
    found = [
        phrase
        for phrase in spare
        if box.y < phrase.box.y < box.bottom + 9
        and box.shared_width(phrase.box) > phrase.box.width - 4
        and phrase.size < claim.phrase.size * (0.9 if phrase.box.left < box.left + 6 else 0.8)
        and len(phrase.text) <= LONGEST_HINT
    ]
    return found[0] if len(found) == 1 and not spot.is_box else None


def _claims(
    spot: Spot, items: list[Item], phrases: list[Phrase], spots: list[Spot]
) -> Iterator[_Claim]:
    beside = list(_beside_box(spot, items) if spot.is_box else _before_blank(spot, items))
    for claim in (*beside, *_over_and_under(spot, phrases, spots)):
        agreement = _agreement(claim)
        below = claim.below and not (spot.is_box and spot.box.holds(claim.phrase.box))
        far = -spot.box.shared_height(claim.phrase.box) > 16
        if agreement > 0.5 or not (far or (below and (beside or _is_doubtful(claim)))):
            yield claim if spot.is_box else claim._replace(cost=claim.cost - 8 * agreement)


def _agreement(claim: _Claim) -> float:
    """The share of the phrase's words that the field's tooltip or name repeats."""
    words, own = words_in(claim.phrase.text), f"{claim.spot.widget.tooltip} {_name(claim.spot)}"
    return len(words & words_in(own)) / len(words) if words else 0


def _is_doubtful(claim: _Claim) -> bool:
    """The phrase is not close beside the field, and the tooltip says something else."""
    loose = claim.moves or (claim.cost > 3 and not claim.spot.is_box)
    return loose and bool(meaningful(claim.spot.widget.tooltip)) and _agreement(claim) < 0.3


def _is_sure(claim: _Claim) -> bool:
    text, tooltip = claim.phrase.text, claim.spot.widget.tooltip
    if text.replace(" ", "").casefold() in tooltip.replace(" ", "").casefold():
        return True
    may_be_note = claim.below and len(text) > _LONGEST_BELOW and _agreement(claim) < 0.5
    return not may_be_note and not _is_doubtful(claim)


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
            or (phrase.text.endswith(":") if below else _ASIDE.fullmatch(phrase.text))
            or (below and gap > 6 and any(_in_row(phrase, other) for other in spots))
        ):
            continue
        others = [other.box for other in spots if other is not spot and _spans(phrase, other)]
        in_between = any((other.y - box.y) * (text.y - other.y) > 4 for other in others)
        # Text over several fields side by side is their heading, not the label of one.
        if not in_between and not any(other.level_with(box) for other in others):
            offset = min(abs(text.left - box.left), abs(text.x - box.x))
            cost = max(gap, 0) + min(offset / 6, 6) + (2.5 if below else 0)
            if spot.is_box:
                cost = 0 if box.holds(text) else cost + 12
            yield _Claim(cost, spot, phrase, True)


def _in_row(phrase: Phrase, spot: Spot) -> bool:
    return spot.box.height < 40 and spot.box.level_with(phrase.box)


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
    said = _tooltip(spot, spots) or _column_heading(spot, headings, spots) or _name(spot)
    option = widget.option_name.strip() if spot.is_box and widget.is_option else ""
    if re.search(r"[^\W\d]", option) and said != option:
        return f"{said}: {option}" if said else option
    return said


def _name(spot: Spot) -> str:
    return meaningful(re.sub(r"\[\d+\]", "", spot.widget.name).rpartition(".")[2])


def _tooltip(spot: Spot, spots: list[Spot]) -> str:
    """A long one loses the opening sentences that it shares with its neighbours."""
    tooltip = meaningful(spot.widget.tooltip)
    if _is_copied(tooltip, spot, spots):
        return f"{_name(spot)} ({tooltip}?)"
    if len(tooltip) <= 60:
        return tooltip
    others = [other for other in spots if other.widget.tooltip not in (tooltip, "")]
    level = [other for other in others if other.box.level_with(spot.box)]
    for end in reversed(list(re.finditer(r"[.:?] (?=.{8})", tooltip))):
        if any(other.widget.tooltip.startswith(tooltip[: end.end()]) for other in level or others):
            return tooltip[end.end() :]
    return tooltip


def _is_copied(tooltip: str, spot: Spot, spots: list[Spot]) -> bool:
    """An author copied the field City, renamed it Country, and forgot its tooltip."""
    words, own = words_in(tooltip), words_in(_name(spot))
    twins = (other for other in spots if other.widget.tooltip == tooltip)
    return bool(words and own and not words & own) and any(
        words <= words_in(_name(twin)) for twin in twins
    )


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
        if item.label.endswith(":") and not (item.lead or spot.is_box):  # `Address:`, line two
            return item.label
        top = item.box.top
    return ""


def meaningful(name: str) -> str:
    """Form editors make up names such as `Text5` or `f1_37`."""
    return "" if name.isascii() and _MEANINGLESS.fullmatch(name) else name


def words_in(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{2,}", text.casefold()))
