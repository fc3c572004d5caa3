"""Signs that a proposal is a mistake. A false alarm teaches people to ignore the true ones."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from sfiles.base.display import hidden_characters, shortened
from sfiles.base.encoding import Decoded
from sfiles.changes.diff import shared_start
from sfiles.changes.passages import Place, cuts_word, with_newlines
from sfiles.changes.slips import MARKDOWN, repeats, stray_breaks
from sfiles.code.syntax import fault_brought_by, fault_in_new_file

_COMMENT = r"(?:#|//|/\*|<!--|--|\{/\*|\[|\()[ \t]*"
_DOTS = r"(?:\.\.\.|…)"
_REST = r"(?:the )?(?:rest|remaining|existing|previous|other|same|unchanged|more)\b"
_THINGS = r"(?:code|file|function|class|method|content|text|item|line|import|document)(?:e?s)?"
_LEFT_OUT = rf"(?:unchanged|omitted|as before|(?:remains?|stays?) (?:the same|unchanged)|{_DOTS})"
_PLACEHOLDERS = (
    rf"{_COMMENT}{_DOTS}[ (]*{_REST}.*",  # // ... existing code ...
    rf"{_DOTS} \(?{_REST}[\w .()…]*",  # but not JavaScript's ...rest
    rf"{_COMMENT}{_REST}(?: of(?: the)?)?(?: {_THINGS})? {_LEFT_OUT}\W*",
    rf"{_COMMENT}(?:rest of(?: the)?|existing) {_THINGS}(?: (?:goes )?here)?\W*",
)
_DOTS_COMMENT = rf"(?:#|//|/\*|<!--)[ \t]*{_DOTS}"
_AFTER_CODE = rf"{_DOTS_COMMENT}[ (]*{_REST}.*"  # a();  // ... rest unchanged
_PLACEHOLDER = re.compile(rf"(?im)(?:^[ \t]*(?:{'|'.join(_PLACEHOLDERS)})|{_AFTER_CODE})$")
_BARE_DOTS = re.compile(rf"{_DOTS_COMMENT}[ \t]*(?:\*/|-->|$)", re.MULTILINE)
_LINE_NUMBER = re.compile(r"(?m)^ *(\d{1,9})\|")
_FLAG_EMOJI = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f")
_PATCH_MARKER = re.compile(
    r"(?m)^[ \t]*(?:[<>|]{5,9}(?: *[A-Za-z].*)?|(?:-{5,9}|\+{5,9}) (?:SEARCH|REPLACE)"
    r"|\*\*\* (?:Begin|End|Update|Add) (?:Patch|File|of File).*|@@ -\d.*@@.*|(?:--- a|\+\+\+ b)/.+"
    r"|</?(?:tool_call|old_text|new_text|think)>.*)$|[<>]{7} (?:SEARCH|REPLACE)"
)
_DIVIDER = re.compile(r"(?m)^={7}$")
_UNDERLINED = (*MARKDOWN, ".txt", ".adoc", "")  # where a heading may be underlined like that
_FENCE = re.compile(r"(?m)^```")
_SETTING = re.compile(r"""\s*["']?[\w.-]+["']?\s*[=:]\s*(?P<value>\S)""")
_STRAY_BREAK = "The new text holds \\n where a line break seems to be meant."
_LINE_REACH = 500
_NEARBY = 10_000


def edit_warnings(path: Path, before: Decoded, after: str, places: list[Place]) -> Iterator[str]:
    text, old, new = before.text, places[0].old, places[0].new
    yield from _text_warnings(path, new, old)
    yield from _line_warnings(path, text, places[0])
    lost_lines = (old.count("\n") - new.count("\n")) * len(places)
    lost = len(text) - len(after)
    if (
        lost_lines >= 20
        or lost > 2000
        or (lost > len(text) / 2 and (lost_lines >= 5 or lost > 200))
    ):
        amount = f"{lost_lines} lines" if lost_lines >= 5 else f"{lost:,} characters"
        yield f"It deletes a large part of the file: {amount}."
    elif lost_lines >= 2 and old.strip() == with_newlines(text).strip():
        yield f"It replaces the whole file, with {lost_lines} lines fewer."
    elif lost_lines > 0 and len(_BARE_DOTS.findall(new)) > len(_BARE_DOTS.findall(old)):
        yield "A comment of dots takes the place of real lines, like a placeholder."
    if len(places) == 1 and _doubles_lines(text, after, places[0].start):
        yield "It adds lines that already stand right there, so they would stand twice."
    if word := next(filter(None, (_cut_word(text, place) for place in places)), ""):
        yield f"The passage starts or ends inside a word: {shortened(word, 60)}"
    if _loses_indent(text, places[0]):
        yield "A new line is indented less than the line above it."
    if before.encoding.guessed and not "".join(set(new) - set(old)).isascii():
        yield f"It writes non-ASCII text as {before.encoding.name}, which is only a guess."
    yield from parse_warnings(path, text, after)


def link_warnings(path: Path) -> Iterator[str]:
    if path.is_file() and path.stat().st_nlink > 1:
        yield "The file has hard links: it is written in place, so all its names change."


def parse_warnings(path: Path, before: str, after: str) -> Iterator[str]:
    if fault := fault_brought_by(path, before, after):
        yield f"The file would no longer parse as {fault}."


def new_file_warnings(path: Path, content: str) -> Iterator[str]:
    yield from _text_warnings(path, content, "")
    if "\n" not in content.strip() and stray_breaks(path, content):
        yield _STRAY_BREAK
    if content and (fault := fault_in_new_file(path, content)):
        yield f"The file does not parse as {fault}."


def _line_warnings(path: Path, text: str, place: Place) -> Iterator[str]:
    """Signs that the passage was a guess, which show only beside the rest of its line."""
    old, new = place.old, place.new
    before = re.split("[\r\n]", text[max(0, place.start - _LINE_REACH) : place.start])[-1]
    after = re.split("[\r\n]", text[place.end : place.end + _LINE_REACH])[0]
    if stray_breaks(path, before + new + after) > 0 == stray_breaks(path, before + old + after):
        yield _STRAY_BREAK
    if old.startswith("\n") or old.endswith("\n"):
        return
    if repeats(before, old, new, at_start=True) or repeats(after, old, new, at_start=False):
        yield "The new text repeats the rest of its line, which would then stand twice."
    elif "\n" not in old + new and _spoils_setting(before, old, new, after):
        yield f"The line would read: {shortened((before + new + after).strip(), 80)}"


def _spoils_setting(before: str, old: str, new: str, after: str) -> bool:
    """As when `port` in `port = 80` becomes `90`, or `port = 90`."""
    was, now = (_SETTING.match(before + passage + after) for passage in (old, new))
    if not was or was.start("value") < len(before + old) or not old.strip() or not after.strip():
        return False
    if new.strip().lower() in ("true", "false") or re.fullmatch(r"[\d.]+", new.strip()):
        return bool(re.search(r"[^\W\d]", old))
    return now is not None and now.start("value") < len((before + new).rstrip())


def _text_warnings(path: Path, new: str, old: str) -> Iterator[str]:
    new, suffix = with_newlines(new), path.suffix.lower()
    markers = [marker for marker in _PATCH_MARKER.findall(new) if marker not in old]
    if markers and suffix not in (".patch", ".diff"):
        yield f"The new text holds a patch's marker: {shortened(markers[0], 40)}"
    elif suffix not in _UNDERLINED and _DIVIDER.search(new) and not _DIVIDER.search(old):
        yield "The new text holds a patch's marker: ======="
    elif _is_diff(new, old, suffix):
        yield "The new text looks like a diff, with + and - before its lines."
    if suffix not in MARKDOWN and _FENCE.search(new) and not _FENCE.search(old):
        yield "The new text holds a Markdown code fence."
    if found := next((p for p in _PLACEHOLDER.findall(new) if p.strip() not in old), ""):
        yield f"This looks like a placeholder, not real text: {shortened(found.strip(), 60)}"
    numbers = [int(number) for number in _LINE_NUMBER.findall(new)]
    in_a_row = any(first + 1 == second for first, second in pairwise(numbers))
    if (in_a_row or (old and _LINE_NUMBER.match(new))) and not _LINE_NUMBER.search(old):
        yield "The new text seems to hold line numbers pasted from read_file."
    if hidden := sorted(
        name
        for name, letter in hidden_characters(_FLAG_EMOJI.sub("", new)).items()
        if new.count(letter) > old.count(letter)
    ):
        yield f"The new text holds invisible characters: {' '.join(hidden[:5])}"


def _is_diff(new: str, old: str, suffix: str) -> bool:
    """It removes a line of the passage with `-`, and adds another with `+`."""
    removed = {line.strip() for line in re.findall(r"(?m)^-(.*\S.*)", new)}
    is_marked = not removed.isdisjoint(line.strip() for line in old.split("\n"))
    return is_marked and bool(re.search(r"(?m)^\+", new)) and suffix not in (".patch", ".diff")


def _cut_word(text: str, place: Place) -> str:
    for edge in (place.start, place.end):
        left, right = text[max(0, edge - 30) : edge], text[edge : edge + 30]
        if cuts_word(left, right):
            return re.split(r"\s", left)[-1] + re.split(r"\s", right)[0]
    return ""


def _doubles_lines(before: str, after: str, at: int) -> bool:
    """As when a model sends an insertion a second time, with a little more or less around it."""
    start, grown = max(0, at - _NEARBY), len(after) - len(before)
    old, new = before[start : at + _NEARBY], after[start : at + _NEARBY + grown]
    alike = shared_start(old, new)
    added = new[alike : alike + grown]
    is_insertion = grown > 0 and new[alike + grown :] == old[alike:]
    has_words = "\n" in with_newlines(added) and sum(map(str.isalnum, added)) > 5
    return is_insertion and has_words and old[:alike].endswith(added)


def _loses_indent(text: str, place: Place) -> bool:
    """Whether the passage left out its line's indent, and the next new line lacks it too."""
    left_out = re.split("[\r\n]", text[max(0, place.start - 200) : place.start])[-1]
    if not left_out or left_out.strip() or "\n" in place.old.rstrip():
        return False
    indent = place.old[: len(place.old) - len(place.old.lstrip(" \t"))]
    return bool(re.match(rf"[^\n]+\n{indent}\w", place.new))
