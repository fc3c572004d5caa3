"""Finds the passage that a model meant. Each step is exact about something: none uses likeness."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from sfiles.base.display import hidden_characters
from sfiles.base.encoding import split_lines
from sfiles.base.patterns import LOOK_ALIKES
from sfiles.base.regex import lazy_regex

MOST_PLACES = 10_000
LINE_END = r"(?:\r\n|\r(?!\n)|(?<!\r)\n)"
_LINE_START = r"(?<![^\r\n])"
_AT_LINE_END = r"(?![^\r\n])"
_NUMBERED = lazy_regex(r" *(\d{1,9})([|\t→:])(.*)")
_PLAIN_WORD = lazy_regex("[A-Za-z]+(?![\u0300-\u036f])")
_JOINT = lazy_regex(r"[^\W_]_*\0_*[^\W_]|\d(?:\0\.|\.\0)\d")
_SPELLED = lazy_regex(r"[␀-␟]|<(?:U\+)?[0-9A-F]+>")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "'": "'", "\\": "\\", "/": "/"}


@dataclass(frozen=True)
class Place:
    """A span of the file. `old` has its lines, one for one, as the model spelled them."""

    start: int
    end: int
    old: str
    new: str
    repair: str = ""


Search = Callable[[str, str, str], Iterator[Place]]


def find_places(text: str, old: str, new: str) -> list[Place]:
    """Every place that the first fitting step finds, overlapping ones too."""
    for repair, old_text, new_text in _readings(text, old, new):
        # No step changes plain letters, so this spares a large file five slow searches.
        if max(_PLAIN_WORD.findall(old_text), key=len, default="") not in text:
            continue
        for step in (_exact, _trailing_spaces, _line_numbers, _indent, _look_alikes):
            found = step(text, with_newlines(old_text), with_newlines(new_text))
            if places := list(islice(found, MOST_PLACES + 1)):
                return [_keeping_lines_apart(text, _noted(place, repair)) for place in places]
    return []


def _noted(place: Place, repair: str) -> Place:
    return replace(place, repair=" and ".join(filter(None, (repair, place.repair))))


def _keeping_lines_apart(text: str, place: Place) -> Place:
    """A line break at the passage's edge that the new text lacks was dropped by mistake.

    To join two lines on purpose, the passage holds something of both.
    """
    old, new = place.old, place.new
    if not old.strip():
        return place
    before = text[max(0, place.start - 1) : place.start].strip("\r\n")
    after = text[place.end : place.end + 1].strip("\r\n")
    if not new:
        is_joined = before and after and (old.startswith("\n") or old.endswith("\n"))
        new = "\n" if is_joined else ""
    elif new.strip():
        if old.startswith("\n") and not new.startswith("\n") and before:
            new = "\n" + new
        if old.endswith("\n") and not new.endswith("\n") and after:
            new += "\n"
    return place if new == place.new else _noted(replace(place, new=new), "kept the line break")


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def cuts_word(left: str, right: str) -> bool:
    """Whether these two texts meet inside a name or a number, such as `max|_size` or `1|.5`."""
    joint = _JOINT.search(f"{left[-4:]}\0{right[:4]}")
    # Scripts without spaces between words have no letter case, and are left out by that.
    return joint is not None and all(
        letter.isdigit() or letter.lower() != letter.upper()
        for letter in joint[0][0] + joint[0][-1]
    )


def line_number(text: str, offset: int) -> int:
    ends = text.count("\n", 0, offset) + text.count("\r", 0, offset)
    return ends - text.count("\r\n", 0, offset) + 1


def _readings(text: str, old: str, new: str) -> Iterator[tuple[str, str, str]]:
    yield "", old, new
    if (plain := _unescaped(old)) != old:
        yield "removed one level of escaping", plain, _unescaped(new)
    hidden = hidden_characters(text) if _SPELLED.search(old) else {}
    spelled = {name: letter for name, letter in hidden.items() if name in old}
    for name, letter in spelled.items():
        old, new = old.replace(name, letter), new.replace(name, letter)
    if spelled:
        yield "read spelled-out characters as the real ones", old, new


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), text)


def _spans(pattern: str, text: str) -> Iterator[re.Match[str]]:
    compiled, position = re.compile(pattern), 0
    while position <= len(text) and (found := compiled.search(text, position)):
        if found[0]:
            yield found
        position = found.start() + 1


def _exact(text: str, old: str, new: str) -> Iterator[Place]:
    for found in _spans(LINE_END.join(map(re.escape, old.split("\n"))), text):
        yield Place(*found.span(), old, new)


def _loose_ends(old: str, pattern_of: Callable[[str], str]) -> str:
    """A pattern for the lines of `old` in which spaces before a line end do not count."""
    lines = old.split("\n")
    pattern = rf"[ \t]*+{LINE_END}".join(pattern_of(line.rstrip(" \t")) for line in lines)
    if len(lines) > 1 and not lines[0].strip():
        pattern = r"(?<![ \t])" + pattern
    if lines[-1].strip() and lines[-1].endswith((" ", "\t")):
        pattern += rf"[ \t]*+{_AT_LINE_END}"
    elif not lines[-1].strip():
        pattern += re.escape(lines[-1])
    return pattern


def _trailing_spaces(text: str, old: str, new: str) -> Iterator[Place]:
    for found in _spans(_loose_ends(old, re.escape), text) if old.strip() else ():
        yield Place(*found.span(), old, new, "ignored trailing spaces")


def _line_numbers(text: str, old: str, new: str) -> Iterator[Place]:
    """The numbers must be true to the file, so a table or a numbered list is never taken."""
    sent = [_NUMBERED.fullmatch(line) for line in old.removesuffix("\n").split("\n")]
    numbered = [(int(found[1]), found[3]) for found in sent if found]
    if len(numbered) < len(sent) or not sent[0] or (first := numbered[0][0]) < 1:
        return
    plausible = range(first, first + len(sent) + new.count("\n") + 1)
    lines = split_lines(text)
    wanted = lines[first - 1 : first - 1 + len(numbered)]
    true = [(first + index, line.rstrip()) for index, line in enumerate(wanted)]
    for gap in ("", " "):
        if [(number, rest.removeprefix(gap).rstrip()) for number, rest in numbered] == true:
            passage = "".join(wanted)
            if not old.endswith("\n"):
                passage = passage.rstrip("\r\n")
            start = sum(map(len, lines[: first - 1]))
            mark = sent[0][2]
            bare_old, bare_new = (_without_numbers(s, plausible, mark, gap) for s in (old, new))
            if not passage.endswith(("\r", "\n")) and old.endswith("\n"):
                bare_old, bare_new = bare_old[:-1], bare_new.removesuffix("\n")
            yield Place(start, start + len(passage), bare_old, bare_new, "removed line numbers")
            return


def _without_numbers(text: str, plausible: range, mark: str, gap: str) -> str:
    """Any other number at a line's start is data."""
    numbering = rf"(?m)^ *(\d{{1,9}}){re.escape(mark)}(?:{gap})?"
    return re.sub(numbering, lambda found: "" if int(found[1]) in plausible else found[0], text)


def _indent(text: str, old: str, new: str) -> Iterator[Place]:
    def pattern_of(line: str) -> str:
        return r"([ \t]*+)" + re.escape(line.lstrip(" \t")) if line else ""

    sent = [_indent_of(line) for line in old.split("\n") if line.strip(" \t")]
    start = "" if old.lstrip(" \t").startswith("\n") else _LINE_START
    for found in _spans(start + _loose_ends(old, pattern_of), text) if sent else ():
        for shift in _shifts(sent[0], found[1]):
            shifted_old, shifted_new = _shifted(old, shift), _shifted(new, shift)
            if (
                tuple(map(shift, sent)) == found.groups()
                and shifted_old
                and shifted_new is not None
            ):
                yield Place(*found.span(), shifted_old, shifted_new, "matched the indentation")
                break


def _indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _shifts(sent: str, real: str) -> Iterator[Callable[[str], str | None]]:
    """Each uniform way from a sent indent to the real one: a tab mapping, then a shift."""
    swaps = [(" " * width, "\t") for width in (4, 2, 8)]
    swaps += [(tab, spaces) for spaces, tab in swaps]
    # With tabs in the file, spaces in the new text's deeper lines are meant as tabs too.
    for swap in [*swaps[:3], ("", "")] if "\t" in real else [("", ""), *swaps]:
        mapped = sent.replace(*swap)
        more = real.removesuffix(mapped) if real.endswith(mapped) else ""
        less = mapped.removesuffix(real) if mapped.endswith(real) else ""

        def shift(
            indent: str, swap: tuple[str, str] = swap, more: str = more, less: str = less
        ) -> str | None:
            indent = indent.replace(*swap)
            return more + indent.removeprefix(less) if indent.startswith(less) else None

        yield shift


def _shifted(text: str, shift: Callable[[str], str | None]) -> str | None:
    lines = []
    for line in text.split("\n"):
        if not line.strip(" \t"):
            lines.append(line)
        elif (indent := shift(_indent_of(line))) is not None:
            lines.append(indent + line.lstrip(" \t"))
        else:
            return None
    return "\n".join(lines)


def _look_alikes(text: str, old: str, new: str) -> Iterator[Place]:
    def either_form(letter: str) -> str:
        alike = next((group for group in LOOK_ALIKES if letter in group), letter)
        forms = {*alike, unicodedata.normalize("NFD", letter)}
        return f"(?:{'|'.join(map(re.escape, sorted(forms)))})"

    def pattern_of(line: str) -> str:
        return "".join(map(either_form, unicodedata.normalize("NFC", line)))

    if old.strip() and not (text.isascii() and old.isascii()):
        for found in _spans(_loose_ends(old, pattern_of), text):
            yield Place(*found.span(), old, new, "matched look-alike quotes, dashes or accents")
