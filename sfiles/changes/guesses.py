"""Repairs an edit whose passage was guessed, where the file leaves it only one meaning."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import PurePath

from sfiles.base.display import one_line, shortened
from sfiles.base.words import shared_words, words_of
from sfiles.changes.lines.adding import add_line
from sfiles.changes.lines.removing import remove_line
from sfiles.changes.look_alikes import edge_of_hours, value_meant
from sfiles.changes.passages import (
    MOST_PLACES,
    Place,
    cuts_word,
    find_places,
    line_number,
    with_newlines,
)
from sfiles.changes.reasons import line_at, place_described, place_named
from sfiles.changes.replacement import Replacement, Unclear, replacing
from sfiles.changes.setting_lines import settings_in
from sfiles.changes.slips import repeats
from sfiles.changes.values import set_value, ticked

_TOKEN = re.compile(r"\d+(?:[.,:]\d+)*\w*|\w+|\s+|.")
_VALUE_OR_WORD = re.compile(r"[\w+]+(?:[.:@-]\w+)*(?: [ap]m\b)?|\s+|.")
_ADDS_BESIDE = re.compile(
    r"(?i)\b(?:add|insert|put)(?P<added>.*?) "
    r"(?P<side>after|before|below|above) (?P<anchor>.*)"
)
_LONGEST_REASON = 800
_ARGUMENTS = re.compile(r"\(.*\);?\s*")
_COMMENT_SIGNS = ("#", "//", "--", ";")
_LITERAL = re.compile(r"""(?i)[-$€£]?\d[\d.,:]*|true|false|"[^"]*"|'[^']*'""")


def repaired(text: str, file: PurePath, old: str, new: str, why: str = "") -> Replacement:
    old, new = with_newlines(old), with_newlines(new)
    if new.strip() in _COMMENT_SIGNS and re.search(r"(?i)\bcomment\w* out\b", why):
        new = re.sub(r"(?m)^([ \t]*)(?=\S)", rf"\1{new.strip()} ", old)
    is_one_time = "\n" not in old + new and len(_difference(old, new)[1].split()) <= 2
    if is_one_time and (found := edge_of_hours(text, file, new, why)):
        return found
    if old == new:
        raise Unclear("old_text and new_text are the same.", old)
    if not old.strip() and new.strip():
        return add_line(text, file, new)
    if found := ticked(text, old, new.strip()):
        return replace(found, note="Repaired: ticked its box.")
    places = find_places(text, old, new)
    if not places:
        if found := _not_found(text, file, old.strip("\n"), new.strip("\n"), why):
            return found
        raise Unclear("old_text is not in the file.", old)
    whole = [place for place in places if _is_whole(text, place.start, place.end)]
    if len(whole) == 1 and not whole[0].repair:
        if side := _side_to_add_on(old, new, why):
            added = add_line(text, file, new, f"{side} {old}")
            return replace(added, note=f"Repaired: added it {side} old_text, as its reason says.")
        found = _one_place(text, file, whole[0], is_chosen=len(places) > 1)
        return replace(found, warning=found.warning or _better_line(text, file, whole[0], why))
    if len(whole) > 1 and not whole[0].repair:
        is_word = re.fullmatch(r"[^\W\d]\w*(?:[ .-]\w+)*", old)
        choose = place_named if is_word else place_described
        if (index := choose(text, file, [place.start for place in whole], why)) is not None:
            chosen = whole[index]
            note = f"Of {len(whole)} places, it changes the one that its reason names."
            return replacing(text, chosen.start, chosen.end, chosen.new, note)
        if is_word and len(places) <= MOST_PLACES:
            return _everywhere(text, whole)
    if len(places) > 1:
        raise Unclear(f"old_text fits {len(places)} places.", old)
    return Replacement(old, new)


def _side_to_add_on(old: str, new: str, why: str) -> str:
    """To add a line after another, a model may send the other as old_text, and leave it out."""
    adding = _ADDS_BESIDE.search(why[:_LONGEST_REASON])
    if not adding or "\n" in old or old.strip() in new:
        return ""
    is_named = old.strip() in adding["anchor"] and new.strip() in adding["added"]
    return adding["side"] if is_named and new.strip() else ""


def _one_place(text: str, file: PurePath, place: Place, *, is_chosen: bool) -> Replacement:
    old, new = place.old, place.new
    line_start = text.rfind("\n", 0, place.start) + 1
    before, after = text[line_start : place.start], text[place.end :].partition("\n")[0]
    # Digits beside some words are their bullet or their value. Beside a number they are others.
    kept = r"[^\W\d]" if re.search(r"[^\W\d]", old) else r"\w"
    is_call = not before.strip() and _ARGUMENTS.fullmatch(after) and re.fullmatch(r"[\w.]+", old)
    is_all = is_call or not re.search(kept, before + after)
    if not new.strip() and not old.endswith("\n") and is_all:
        return remove_line(text, file, (old + after) if is_call else old)
    if "\n" not in old + new:
        names = [words_of(s.key) for s in settings_in(before + old + after) if s.is_assigned]
        if words_of(old) in names and not re.search(r"\w", before) and re.search(r"\w", after):
            if (sent := _as_setting(new)) and words_of(sent[0]) == words_of(old):
                return set_value(text, file, *sent)
            if _LITERAL.fullmatch(new.strip()):
                return set_value(text, file, old, new)
        # The new text is the whole line, though the old one is only a part of it.
        start = line_start + len(before) - len(before.lstrip())
        start = start if repeats(before, old, new, at_start=True) else place.start
        end = place.end + len(after) if repeats(after, old, new, at_start=False) else place.end
        if (start, end) != (place.start, place.end):
            return replacing(text, start, end, new, "Repaired: took new_text as the whole line.")
    if is_chosen:
        note = "Repaired: passed over the places inside longer words."
        return replacing(text, place.start, place.end, new, note)
    return Replacement(old, new, warning=_lost_setting(old, new))


def _better_line(text: str, file: PurePath, place: Place, why: str) -> str:
    """A warning, if the number that changes also stands on a line that the reason fits better."""
    gone, _ = _difference(place.old, place.new)
    if not re.fullmatch(r"[\d.]+", gone) or "\n" in place.old:
        return ""
    found = islice(re.finditer(rf"(?<![\w.]){re.escape(gone)}(?!\w|\.\d)", text), MOST_PLACES)
    starts = [each.start() for each in found]
    index = place_described(text, file, starts, why) if len(starts) > 1 else None
    if index is None or (line := line_at(text, starts[index])) == line_at(text, place.start):
        return ""
    return f"Its reason fits another line better: {shortened(one_line(line.strip()), 80)}"


def _lost_setting(old: str, new: str) -> str:
    """A model that should add a setting may write it over another."""
    before, after = _as_setting(old), _as_setting(new)
    if (
        before
        and after
        and "\n" not in old + new
        and before[0] != after[0]
        and before[1] != after[1]
    ):
        return f"{one_line(before[0])} is gone, and {one_line(after[0])} takes its place."
    return ""


def _everywhere(text: str, places: list[Place]) -> Replacement:
    start, end, pieces = places[0].start, places[0].start, []
    for place in places:
        if place.start >= end:
            pieces += [text[end : place.start], place.new]
            end = place.end
    lines = ", ".join(dict.fromkeys(str(line_number(text, place.start)) for place in places[:8]))
    warning = f"The text stands in {len(places)} places (line {lines}), and all are changed."
    return replacing(text, start, end, "".join(pieces), warning=warning)


def _not_found(text: str, file: PurePath, old: str, new: str, why: str) -> Replacement | None:
    if "\n" in old:
        return None
    if not new.strip():
        return remove_line(text, file, old)
    before, after = _as_setting(old), _as_setting(new)
    if after and (not before or before[0] == after[0]) and "\n" not in new:
        with suppress(Unclear):
            return set_value(text, file, *after, why)
    # Only the words that differ matter, if they can stand for one place alone.
    gone, come = _difference(old, new)
    return _by_difference(text, gone, come, before) or _by_kind(text, file, old, new, why)


def _by_kind(text: str, file: PurePath, old: str, new: str, why: str) -> Replacement | None:
    guess, value = _difference(old, new, _VALUE_OR_WORD)
    if not (span := value_meant(text, file, guess, value, f"{why} {old.replace(guess, '')}")):
        return None
    note = f"Repaired: took {one_line(guess)} as {text[span[0] : span[1]]}, which the file has."
    return replacing(text, *span, value, note)


def _by_difference(
    text: str, gone: str, come: str, before: tuple[str, str] | None
) -> Replacement | None:
    if sum(map(str.isalnum, gone)) < 3:
        return None
    spaced = r"[ \t]*".join(re.escape(token) for token in _TOKEN.findall(gone) if token.strip())
    found = [f for f in re.finditer(spaced, text, re.IGNORECASE) if _is_whole(text, *f.span())]
    if len(found) != 1:
        return None
    note = f"Repaired: old_text is not in the file, but {found[0][0]} stands there once."
    line = line_at(text, found[0].start())
    real, warning = _as_setting(line), ""
    if before and real and not shared_words(words_of(before[0]), words_of(line)):
        warning = f"The file has no {one_line(before[0])}, so {one_line(real[0])} is set."
    return replacing(text, *found[0].span(), come, note, warning)


def _difference(old: str, new: str, token: re.Pattern[str] = _TOKEN) -> tuple[str, str]:
    """The two texts without the words that they start and end with alike."""
    gone, come = token.findall(old), token.findall(new.replace("\n", "\0"))
    for edge in (0, -1):
        while gone and come and gone[edge] == come[edge]:
            del gone[edge], come[edge]
    return "".join(gone), "".join(come).replace("\0", "\n")


def _as_setting(line: str) -> tuple[str, str] | None:
    settings = [setting for setting in settings_in(line) if setting.is_assigned]
    if len(settings) != 1 or settings[0].start == settings[0].end:
        return None
    return settings[0].key, line[settings[0].start : settings[0].end]


def _is_whole(text: str, start: int, end: int) -> bool:
    return not any(cuts_word(text[max(0, at - 4) : at], text[at : at + 4]) for at in (start, end))
