"""Turns answers into the values to store, or refuses them all with the reason for each."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from sfiles.base.display import one_line, shortened, show_numbers
from sfiles.base.refusal import Refusal
from sfiles.forms.fields import Field, Form
from sfiles.forms.fonts import Fonts
from sfiles.forms.markers import brief, some_of
from sfiles.forms.scripts import format_of, printed_format
from sfiles.forms.shaping import undrawable
from sfiles.forms.widgets import Flag, Kind, Widget

_ON = {"on", "x", "yes", "y", "true", "1", "checked", "●", "✓", "✔", "☑", "☒"}
_OFF = {"", "off", "no", "n", "false", "0", "unchecked", "○", "☐"}
_LONGEST_ANSWER = 20_000
_ROOM_FOR_REASONS = 2500
_MOST_NAMED = 6


class _Unfit(Exception):
    """Completes a sentence that starts with the field's number."""


def check(form: Form, answers: dict[int, str], fonts: Fonts) -> dict[int, str]:
    """The values to store, with `off` for each option that another answer displaces."""
    values: dict[int, str] = {}
    faults: dict[int, str] = {}
    for number, answer in answers.items():
        if number not in form.fields:
            faults[number] = f"does not exist: the numbers run from 1 to {len(form.fields)}"
            continue
        try:
            values[number] = _value(form, form.fields[number], answer, fonts)
        except _Unfit as fault:
            faults[number] = str(fault)
    marked = [n for n in values if form.fields[n].widget.kind is Kind.BOX and values[n] == "on"]
    for number in marked:
        rivals = form.rivals(form.fields[number])
        if clash := [rival.number for rival in rivals if rival.number in marked]:
            faults[number] = f"cannot be on together with {show_numbers(clash)}: mark only one"
        values |= {rival.number: "off" for rival in rivals if rival.widget.value == "on"}
    if faults:
        raise Refusal(
            f"Nothing was filled.\n{_listed(form, faults).rstrip()}",
            "Mend these and send all the answers again.",
        )
    return dict(sorted(values.items()))


def doubts(form: Form, values: dict[int, str]) -> Iterator[str]:
    """What the form's issuer may send back. Call it once the values are stored."""
    misshapen = []
    for number, value in values.items():
        field = form.fields[number]
        shape = format_of(field.widget) or printed_format(field.widget, field.label)
        if shape and value and field.widget.kind is Kind.TEXT and not shape.fits(value):
            misshapen.append(f'{_named(field)} wants {shape.shown}, not "{_quoted(value)}"')
    if misshapen:
        yield f"Not in the form's format: {_some(misshapen)}."
    widgets = [field.widget for field in form.fields.values()]
    answered = {widget.group for widget in widgets if widget.is_answered}
    empty = {
        field.widget.group: _named(field)
        for field in form.fields.values()
        if field.widget.has(Flag.REQUIRED) and field.widget.writable
        if field.widget.group not in answered
    }
    if empty:
        yield f"Required, but still empty: {_some(list(empty.values()))}."


def _named(field: Field) -> str:
    return f"#{field.number} ({one_line(brief(field.label, 40))})"


def _some(names: list[str]) -> str:
    more = f"; and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return "; ".join(names[:_MOST_NAMED]) + more


def _listed(form: Form, faults: dict[int, str]) -> str:
    grouped: dict[str, list[int]] = defaultdict(list)
    for number in sorted(faults):
        grouped[faults[number]].append(number)
    text, unexplained = "", []
    for fault, numbers in grouped.items():
        if len(text) > _ROOM_FOR_REASONS:
            unexplained += numbers
        elif len(numbers) == 1 and (field := form.fields.get(numbers[0])):
            text += f"{_named(field)} {fault}.\n"
        else:
            each = "Each of " if len(numbers) > 1 else ""
            text += f"{each}{show_numbers(numbers)} {fault}.\n"
    return text + (f"Also wrong: {show_numbers(unexplained)}.\n" if unexplained else "")


def _value(form: Form, field: Field, answer: str, fonts: Fonts) -> str:
    widget = field.widget
    answer = unicodedata.normalize("NFC", answer).replace("\t", " ").strip()
    answer = re.sub(r"\r\n?|[\x85\u2028\u2029]", "\n", answer)
    if not widget.writable:
        raise _Unfit("is read-only: leave it out, and tell the user if it needs an answer")
    if len(answer) > _LONGEST_ANSWER:
        raise _Unfit(f"cannot hold {len(answer):,} characters")
    if widget.kind is Kind.BOX:
        return _box_value(form, field, answer)
    value = _text_value(widget, answer) if widget.kind is Kind.TEXT else _chosen(widget, answer)
    if missing := fonts.missing(widget.shown(value)):
        codes = ", ".join(f"U+{ord(letter):04X}" for letter in missing[:5])
        raise _Unfit(
            f"holds {codes}, which no font on this computer can draw: write it another way"
        )
    if undrawable(widget.shown(value)):
        raise _Unfit("is in a script that cannot be drawn on Windows on ARM: tell the user")
    return value


def _box_value(form: Form, field: Field, answer: str) -> str:
    # The label comes first, so that "no" marks the box labelled "No".
    if answer and _names(field, answer):
        return "on"
    if answer.casefold() in _ON | _OFF:
        return "on" if answer.casefold() in _ON else "off"
    for rival in form.rivals(field):
        if _names(rival, answer):
            raise _Unfit(f'takes on or off. For "{_quoted(answer)}" send "{rival.number}: on"')
    raise _Unfit("takes on or off")


def _names(field: Field, answer: str) -> bool:
    if answer.casefold() in ("on", "off"):
        return False
    own_name = field.widget.option_name
    known = [field.label] if own_name.casefold() in _ON | _OFF else [field.label, own_name]
    return _folded(answer) in filter(None, map(_folded, known))


def _text_value(widget: Widget, answer: str) -> str:
    if "\n" in answer and not widget.multiline:
        raise _Unfit("takes one line of text")
    if 0 < widget.max_length < len(answer):
        fits = len(re.sub(r"[ ()./-]", "", answer)) <= widget.max_length
        remedy = ": leave out spaces and separators" if fits and answer[-1].isdigit() else ""
        raise _Unfit(f"takes at most {widget.max_length} characters, not {len(answer)}{remedy}")
    return answer


def _chosen(widget: Widget, answer: str) -> str:
    if not answer:
        return ""
    if (stored := _option(widget, answer)) is not None:
        return stored
    several = widget.kind is Kind.LIST and widget.has(Flag.MULTI_SELECT)
    # Options can hold commas, so the surer separators are tried first.
    for separator in ("[\n␊]", "[|]", ";", "[,、،]") if several else ():
        found = {_option(widget, part) for part in re.split(separator, answer) if part.strip()}
        if found and None not in found:
            return "\n".join(dict.fromkeys(o.stored for o in widget.options if o.stored in found))
    names = widget.choices
    if widget.has(Flag.EDITABLE) or not names:
        return _text_value(widget, answer)
    # Of a list too long to show, the likeliest come first.
    if sum(map(len, names)) > 250:
        names.sort(key=lambda name: -difflib.SequenceMatcher(None, name, answer[:80]).ratio())
    raise _Unfit(f"takes {'any' if several else 'one'} of: {one_line(some_of(names, 320))}")


def _option(widget: Widget, answer: str) -> str | None:
    for same in (str.strip, _folded):
        for side in (1, 0):  # what is shown, then what is stored
            for option in widget.options:
                if same(option[side]) == same(answer) != "":
                    return option.stored
    if answer.isdecimal():  # `5` for `05`, or for `5. Other`
        shape = re.compile(rf"0*{answer}(?:[.)]?\s+[^\d\s].*)?")
        numbered = {o.stored for o in widget.options if shape.fullmatch(o.shown.strip())}
        if len(numbered) == 1:
            return numbered.pop()
    # A long choice is listed by its beginning.
    start = _folded(answer.rstrip("…"))
    begun = {option.stored for option in widget.options if _folded(option.shown).startswith(start)}
    return begun.pop() if len(begun) == 1 and len(answer) > 20 else None


def _folded(text: str) -> str:
    """Without case, spacing, brackets or the punctuation that ends a label."""
    return re.sub(r"[\s()\[\]\"]|[.:]+$", "", unicodedata.normalize("NFKC", text).casefold())


def _quoted(answer: str) -> str:
    return one_line(shortened(answer, 40))
