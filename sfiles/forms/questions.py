"""The words under which the user reviews an answer: a field's label, with its question.

A label such as `Yes` says nothing alone, one row may hold several questions, and one question may
be asked about several people.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from sfiles.forms.labels import meaningful, words_in
from sfiles.forms.layout import Item, Spot, split
from sfiles.forms.markers import brief
from sfiles.forms.printed import Phrase
from sfiles.forms.widgets import Kind, Widget

_SAYS_LITTLE = 16  # letters in a label
_LONGEST = 120
_REACH = 45  # points from a question down to its first answer
_ASKS = ("?", "？", ":", "：")
_YES_OR_NO = re.compile(r"(?i)(?:yes|no|ja|nein|nee|oui|non|s[ií]|sim|não|да|нет|はい|いいえ)\b")


class Caption(NamedTuple):
    text: str
    is_sure: bool


def captions(rows: list[list[Item]]) -> Iterator[tuple[Spot, Caption]]:
    """For each field on a page, in reading order."""
    phrases, spots = split([item for row in rows for item in row])
    labels = {spot.label for spot in spots if not spot.lead and not spot.label.endswith("?")}
    free = [phrase for phrase in phrases if phrase.has_words and phrase.text not in labels]
    before = {item: row[:at] for row in rows for at, item in enumerate(row)}
    first_of_group = {spot.widget.group: spot for spot in reversed(spots)}
    for spot in spots:
        # The options of one group share one question, whatever stands beside the later ones.
        is_shared = spot.is_box and spot.widget.is_option and any(map(str.isalpha, spot.label))
        asker = first_of_group[spot.widget.group] if is_shared else spot
        if _needs_question(spot, before[spot]):
            yield spot, _with_question(spot, _start_of_answers(asker, before[asker], free), free)
        elif spot.label:
            label = full_label(spot)
            yield spot, Caption(brief(label, _LONGEST), spot.is_sure and _stands_alone(label))
        else:
            yield spot, Caption("No label", False)


def told_apart(found: dict[Widget, Caption]) -> dict[Widget, Caption]:
    """Fields that would read alike gain what differs in their tooltips, or else their place."""
    found = dict(found)
    for twins in _twins(found):
        said = [re.split(r"(?<=[\w)]{2}[.?]) ", meaningful(widget.tooltip)) for widget in twins]
        shared = set(said[0]).intersection(*said)
        for widget, sentences in zip(twins, said, strict=True):
            text, is_sure = found[widget]
            if own := " ".join(
                each for each in sentences if each not in shared and each not in text
            ):
                found[widget] = Caption(f"{text} ({brief(own, _LONGEST)})", is_sure)
    for twins in _twins(found):
        twins.sort(key=lambda widget: (widget.page, round(widget.box.y / 6), widget.box.left))
        for page, on_page in groupby(twins, lambda widget: widget.page):
            widgets = list(on_page)
            for place, widget in enumerate(widgets, 1):
                found[widget] = _placed(widget, found[widget], f"page {page}", place, len(widgets))
    return found


def _placed(widget: Widget, caption: Caption, page: str, place: int, count: int) -> Caption:
    text, is_sure = caption
    if count == 1:
        return Caption(f"{text} ({page})", is_sure)
    may_be_copied = widget.tooltip.endswith(text[-40:])
    lacks_question = widget.kind is Kind.BOX and len(text) < _SAYS_LITTLE
    is_sure = is_sure and not may_be_copied and not lacks_question
    return Caption(f"{text} ({place} of {count} on {page})", is_sure)


def full_label(spot: Spot) -> str:
    if spot.is_box or spot.hint in ("", spot.label):
        return spot.label or spot.widget.name
    return spot.hint if spot.label.rstrip(":") in spot.hint else f"{spot.label} ({spot.hint})"


def _twins(found: dict[Widget, Caption]) -> list[list[Widget]]:
    by_text = defaultdict(list)
    for widget, caption in found.items():
        by_text[caption.text].append(widget)
    return [widgets for widgets in by_text.values() if len(widgets) > 1]


def _with_question(spot: Spot, start: Item, free: list[Phrase]) -> Caption:
    label, tooltip = full_label(spot), meaningful(spot.widget.tooltip)
    if tooltip and not spot.is_box:
        return Caption(brief(tooltip, _LONGEST), True)
    if question := _question(tooltip, start, free):
        return Caption(_joined(question.text, label), question.is_sure)
    lacks_question = bool(free) and (spot.widget.is_option or bool(_YES_OR_NO.match(label)))
    return Caption(brief(label, _LONGEST), spot.is_sure and not lacks_question)


def _stands_alone(label: str) -> bool:
    """Not a line's number, an aside, or a scrap of a sentence with a blank in it."""
    is_scrap = re.fullmatch(r"[\W\d]*[A-Za-z]{0,2}[\W\d]*|\([^)]*\)?|[a-z].*\.|,.*", label)
    return not is_scrap and any(map(str.isalpha, label))


def _needs_question(spot: Spot, before: list[Item]) -> bool:
    says_little = 0 < len(spot.label) < _SAYS_LITTLE or bool(_YES_OR_NO.match(spot.label))
    if spot.is_box:
        return says_little and not spot.label.endswith("?")
    # As in `☐ Yes: ____`, where the blank shares the box's label.
    return says_little and any(
        box.label == spot.label for box in split(before)[1][-1:] if box.is_box
    )


def _question(tooltip: str, start: Item, free: list[Phrase]) -> Caption | None:
    is_beside = isinstance(start, Phrase)
    printed = start if isinstance(start, Phrase) else _above(start, free)
    if printed and not _is_fragment(printed, free):
        own = words_in(printed.text)
        agrees = len(own & words_in(tooltip)) > len(own) / 2
        if agrees or (is_beside and (printed.text.endswith(_ASKS) or not tooltip)):
            return Caption(printed.text, True)
    if tooltip:
        return Caption(tooltip, True)
    if printed:
        return Caption(printed.text, printed.text.endswith(_ASKS) and not is_beside)
    return None


def _start_of_answers(spot: Spot, before: list[Item], free: list[Phrase]) -> Item:
    """The nearest text on the left that is no label, or else the first of these answers' boxes.

    A label met twice, or an option of another group, shows that another question began.
    """
    start, passed = spot, {spot.label} if spot.is_box else set()
    for item in reversed(before):
        if isinstance(item, Phrase) and item in free:
            return item
        if isinstance(item, Spot) and item.is_box:
            is_other_group = item.widget.is_option and item.widget.group != spot.widget.group
            if item.label in passed or (spot.is_box and is_other_group):
                break
            start = item
            passed.add(item.label)
    return start


def _above(first: Spot, free: list[Phrase]) -> Phrase | None:
    box = first.box
    near = [
        phrase
        for phrase in free
        if -2 < box.top - phrase.box.bottom < _REACH and phrase.box.shared_width(box) > -10
    ]
    return max(near, key=lambda phrase: phrase.box.bottom, default=None)


def _is_fragment(phrase: Phrase, free: list[Phrase]) -> bool:
    """The last line of a sentence that began on the line above."""
    box = phrase.box
    return phrase.text[0].islower() or any(
        abs(box.top - other.box.bottom) < phrase.size / 2
        and abs(box.left - other.box.left) < 3 * phrase.size
        and abs(other.size - phrase.size) < 0.3
        and not re.search(r"[.?:)]$", other.text)
        for other in free
    )


def _joined(question: str, label: str) -> str:
    label = label.rstrip(":")
    question = question.removesuffix(label).rstrip(" :")
    if words_in(question) <= words_in(label):
        return brief(label, _LONGEST)
    if question.endswith(f" {label}."):
        return brief(question, _LONGEST)
    colon = "" if question.endswith(("?", "？", ".")) else ":"
    return f"{brief(question, _LONGEST)}{colon} {brief(label, 60)}"
