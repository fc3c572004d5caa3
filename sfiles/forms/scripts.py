"""What a form's own scripts would do, found by reading them: none is ever run."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from sfiles.forms.objects import entry, items, lineage, put, text_of, whole
from sfiles.forms.widgets import Flag, Kind, Widget

# These tables are indexed by an argument of Acrobat's formatting functions.
_NUMBERED = {
    "Date": "m/d|m/d/yy|mm/dd/yy|mm/yy|d-mmm|d-mmm-yy|dd-mmm-yy|yy-mm-dd|mmm-yy|mmmm-yy"
    "|mmm d, yyyy|mmmm d, yyyy|m/d/yy h:MM tt|m/d/yy HH:MM",
    "Time": "HH:MM|h:MM tt|HH:MM:ss|h:MM:ss tt",
}
_SEPARATORS = [(",", "."), ("", "."), (".", ","), ("", ","), ("'", ".")]
_DIGIT_COUNTS = [(5,), (9,), (7, 10), (9,)]  # ZIP code, ZIP+4, telephone, social security

_DATE_PARTS = {
    **{"yyyy": "%Y", "yy": "%y", "mmmm": "%B", "mmm": "%b", "mm": "%m", "m": "%m"},
    **{"dddd": "%A", "ddd": "%a", "dd": "%d", "d": "%d"},
    **{"HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "MM": "%M", "ss": "%S", "tt": "%p"},
}
_MASK_LETTERS = {"9": r"\d", "A": r"[^\W\d]", "O": r"\w", "X": "."}
_PRINTED_DATE = re.compile(r"(?i)\b(?:(?:dd|mm|tt|jj)[./-]){2}(?:yyyy|jjjj|aaaa)\b|yyyy.mm.dd")


class Format(NamedTuple):
    shown: str
    fits: Callable[[str], object]


def format_of(widget: Widget) -> Format | None:
    """The shape that the field's script demands of an answer."""
    actions = widget.inherited("/AA")
    script = " ".join(text_of(entry(actions, event, "/JS")) for event in ("/F", "/K"))
    if found := re.search(r"""AF(?:Date|Time)_FormatEx\(\s*["']([\w ,./:-]{1,30})["']""", script):
        return _date(found[1], found[1])
    if found := re.search(r"AF(Date|Time)_Format\(\s*(\d\d?)\s*\)", script):
        patterns = _NUMBERED[found[1]].split("|")[int(found[2]) :]
        return _date(patterns[0], patterns[0]) if patterns else None
    if found := re.search(r"AFNumber_(?:Format|Keystroke)\(\s*(\d)\s*,\s*([0-4])", script):
        return _number(int(found[1]), *_SEPARATORS[int(found[2])])
    if found := re.search(r"AFSpecial_(?:Format|Keystroke)\(\s*([0-3])", script):
        return _digits(_DIGIT_COUNTS[int(found[1])])
    if found := re.search(r"""AFSpecial_KeystrokeEx\(\s*["']([ -~]{1,40}?)["']""", script):
        return _mask(found[1])
    return None


def printed_format(widget: Widget, label: str) -> Format | None:
    """As in `Date of birth (mm/dd/yyyy)`, unless the field holds only a part of that."""
    found = _PRINTED_DATE.search(label)
    if not found or widget.kind is not Kind.TEXT or 0 < widget.max_length < len(found[0]):
        return None
    pattern = re.sub("jjjj|aaaa", "yyyy", found[0].lower())
    return _date(found[0], re.sub("tt|jj", "dd", pattern))


def _date(shown: str, pattern: str) -> Format:
    directives = re.sub("|".join(_DATE_PARTS), lambda part: _DATE_PARTS[part[0]], pattern)

    def fits(answer: str) -> bool:
        # With no year of its own, 29 February needs a leap year.
        dated = (answer, directives) if "y" in pattern else (f"{answer} 2000", f"{directives} %Y")
        try:
            datetime.strptime(*dated)
        except (ValueError, re.error):
            return False
        return True

    return Format(shown, fits)


def _number(places: int, thousands: str, point: str) -> Format:
    grouped = rf"|\d{{1,3}}(?:[{thousands}]\d{{3}})+" if thousands else ""
    fraction = rf"(?:[{point}]\d{{1,{places}}})?" if places else ""
    shown = f"number like 0{point}{'0' * places}" if places else "whole number"
    return Format(shown, re.compile(rf"[-+]?(?:\d+{grouped}){fraction}").fullmatch)


def _digits(counts: tuple[int, ...]) -> Format:
    shapes = "|".join(rf"(?:[ ().-]*\d){{{count}}}" for count in counts)
    return Format(f"{' or '.join(map(str, counts))} digits", re.compile(shapes).fullmatch)


def _mask(mask: str) -> Format:
    shape = "".join(_MASK_LETTERS.get(letter) or f"{re.escape(letter)}?" for letter in mask)
    shown = f"{len(mask)} digits" if set(mask) == {"9"} else f"like {mask}"
    return Format(shown, re.compile(shape).fullmatch)


def unlock(widgets: list[Widget], catalog: object) -> None:
    """Frees the read-only fields that a script frees, such as a flat's number once `Apt.` is on."""
    locked = [widget for widget in widgets if widget.has(Flag.READ_ONLY)]
    if not locked:
        return
    xfa = entry(catalog, "/AcroForm", "/XFA")
    template = " ".join(map(text_of, items(xfa) or [xfa]))
    in_xfa = set(re.findall(r"""\b(\w+)["')]*\.access\s*=\s*["'](?:open)?["']""", template))
    in_scripts = {name for script in _scripts(widgets, catalog) for name in _freed_by(script)}
    for widget in locked:
        last_name = widget.name.rpartition(".")[2].partition("[")[0]
        if last_name in in_xfa or widget.name in in_scripts:
            flags = whole(widget.inherited("/Ff")) & ~Flag.READ_ONLY.value
            put(widget.holder, "/Ff", flags)
            put(widget.node, "/Ff", flags)


def _scripts(widgets: list[Widget], catalog: object) -> list[str]:
    actions = items(entry(catalog, "/Names", "/JavaScript", "/Names"))
    for node in (node for widget in widgets for node in lineage(widget.node)):
        events = entry(node, "/AA")
        actions.append(entry(node, "/A"))
        if isinstance(events, dict):
            actions += [entry(events, event) for event in events]
    return list({text_of(entry(action, "/JS")) for action in actions})


def _freed_by(script: str) -> list[str]:
    """`getField("a").readonly = false`, also through a variable or by a condition."""
    field = r"""getField\(\s*["']([^"']+)["']\s*\)"""
    frees = r"\.readonly\s*=(?!=|\s*true\b)"
    freed = set(re.findall(rf"\b(\w+){frees}", script))
    kept = re.findall(rf"\b(\w+)\s*=\s*(?:this\.)?{field}", script)
    return re.findall(field + frees, script) + [name for held, name in kept if held in freed]
