"""Repairs an edit whose passage was guessed, where the file leaves it only one meaning."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from sfiles.base.display import one_line
from sfiles.base.words import shared_words, words_of
from sfiles.changes.line_edits import add_line, remove_line
from sfiles.changes.passages import (
    MOST_PLACES,
    Place,
    cuts_word,
    find_places,
    line_number,
    with_newlines,
)
from sfiles.changes.reasons import place_named
from sfiles.changes.replacement import Replacement, Unclear, replacing
from sfiles.changes.setting_lines import settings_in
from sfiles.changes.slips import repeats
from sfiles.changes.values import set_value

_TOKEN = re.compile(r"\d+(?:[.,:]\d+)*\w*|\w+|\s+|.")
_ADDS_BESIDE = re.compile(
    r"(?i)(?:to )?(?:add|insert|put)(?P<added>.*?) "
    r"(?P<side>after|before|below|above) (?P<anchor>.*)"
)
_LITERAL = re.compile(r"""(?i)[-$€£]?\d[\d.,:]*|true|false|"[^"]*"|'[^']*'""")


def repaired(text: str, file: PurePath, old: str, new: str, why: str = "") -> Replacement:
    old, new = with_newlines(old), with_newlines(new)
    if old == new:
        raise Unclear("old_text and new_text are the same.", old)
    if not old.strip() and new.strip():
        return add_line(text, file, new)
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
        return _one_place(text, file, whole[0], is_chosen=len(places) > 1)
    if len(whole) > 1 and not whole[0].repair:
        if (index := place_named(text, file, [place.start for place in whole], why)) is not None:
            chosen = whole[index]
            note = f"Of {len(whole)} places, it changes the one that its reason names."
            return replacing(text, chosen.start, chosen.end, chosen.new, note)
        if re.fullmatch(r"[^\W\d]\w*(?:[ .-]\w+)*", old) and len(places) <= MOST_PLACES:
            return _everywhere(text, whole)
    if len(places) > 1:
        raise Unclear(f"old_text fits {len(places)} places.", old)
    return Replacement(old, new)


def _side_to_add_on(old: str, new: str, why: str) -> str:
    """To add a line after another, a model may send the other as old_text, and leave it out."""
    adding = _ADDS_BESIDE.fullmatch(why)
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
    if not new.strip() and not old.endswith("\n") and not re.search(kept, before + after):
        return remove_line(text, file, old)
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
    if before and after and before[0] == after[0] and "\n" not in new:
        with suppress(Unclear):
            return set_value(text, file, *after, why)
    # Only the words that differ matter, if they can stand for one place alone.
    gone, come = _difference(old, new)
    if sum(map(str.isalnum, gone)) < 3:
        return None
    spaced = r"[ \t]*".join(re.escape(token) for token in _TOKEN.findall(gone) if token.strip())
    found = [f for f in re.finditer(spaced, text, re.IGNORECASE) if _is_whole(text, *f.span())]
    if len(found) != 1:
        return None
    note = f"Repaired: old_text is not in the file, but {found[0][0]} stands there once."
    line = text[text.rfind("\n", 0, found[0].start()) + 1 :].partition("\n")[0]
    real, warning = _as_setting(line), ""
    if before and real and not shared_words(words_of(before[0]), words_of(line)):
        warning = f"The file has no {one_line(before[0])}, so {one_line(real[0])} is set."
    return replacing(text, *found[0].span(), come, note, warning)


def _difference(old: str, new: str) -> tuple[str, str]:
    """The two texts without the words that they start and end with alike."""
    gone, come = _TOKEN.findall(old), _TOKEN.findall(new.replace("\n", "\0"))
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
