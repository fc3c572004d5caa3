"""What stands for a field in the text: `[#3 text max 9 "Tooltip" = "value"]`."""

import re
from collections.abc import Iterator

from sfiles.base.display import one_line, shortened
from sfiles.forms.layout import Spot
from sfiles.forms.scripts import format_of
from sfiles.forms.widgets import Flag, Kind, Widget

LONGEST_HINT = 72
_VALUE = 200
_CHOICES = 220


def marker(spot: Spot, number: int, listed: dict[str, int]) -> str:
    """`listed` remembers the lists of choices already spelled out, so that each is said once."""
    return f"[#{number} {' '.join(filter(None, _details(spot, number, listed)))}]"


def _details(spot: Spot, number: int, listed: dict[str, int]) -> Iterator[str]:
    widget = spot.widget
    if widget.kind is Kind.BOX:
        yield "●" if widget.value == "on" else "○"
    else:
        yield str(widget.kind)
    if not widget.writable:
        yield "read-only"
    elif widget.kind is not Kind.BOX:
        if widget.has(Flag.REQUIRED):
            yield "required"
        if widget.multiline:
            yield "multiline"
        if shape := format_of(widget):
            yield _inside(shape.shown)
        if widget.max_length:
            yield f"max {widget.max_length}"
    if spot.hint:
        yield f'"{_inside(brief(spot.hint, LONGEST_HINT))}"'
    if widget.writable and widget.kind in (Kind.COMBO, Kind.LIST):
        yield _choices(widget, number, listed)
    if widget.kind is not Kind.BOX and (value := widget.shown(widget.value).strip()):
        hidden = widget.kind is Kind.TEXT and widget.has(Flag.PASSWORD)
        room = _VALUE if widget.kind is Kind.TEXT else LONGEST_HINT
        yield f'= "{_inside(shortened("***" if hidden else value, room))}"'


def _choices(widget: Widget, number: int, listed: dict[str, int]) -> str:
    names = widget.choices
    how = "any of" if widget.has(Flag.MULTI_SELECT) else "one of"
    if widget.has(Flag.EDITABLE) or not names:
        how = "any text, or"
    everything = "|".join(names)
    if len(everything) > 40 and listed.setdefault(everything, number) != number:
        return f"{how} the choices of field {listed[everything]}"
    return f"{how}: {_inside(some_of(names, _CHOICES))}" if names else ""


def some_of(names: list[str], room: int) -> str:
    """As many names as fit, and a count of the rest."""
    kept: list[str] = []
    if sum(map(len, names)) > room:
        cut = [shortened(name, max(30, room // len(names) - 1)) for name in names]
        names = cut if len(set(cut)) == len(set(names)) else names
    for name in names:
        room -= len(name) + 1
        if room < 0 and kept:
            return f"{'|'.join(kept)}|… {len(names) - len(kept)} more"
        kept.append(shortened(name, _CHOICES))
    return "|".join(kept)


def brief(label: str, limit: int) -> str:
    """Long tooltips begin with their section and end with what sets the field apart."""
    if len(label) <= limit:
        return label
    return f"{label[: limit // 3].rstrip()}…{label[limit // 3 + 1 - limit :].lstrip()}"


def plain(text: str) -> str:
    """The form's own text must not pass for a marker."""
    return re.sub(r"\[(?=#)", "[ ", one_line(text))


def _inside(text: str) -> str:
    return one_line(text).replace("[", "(").replace("]", ")")
