"""The function, class or heading under which each hunk of a diff lies."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath

from sfiles.base.display import shortened
from sfiles.changes.diff import Diff
from sfiles.code.grammars import grammar_of

_LONGEST = 60
_PROSE = r"#{1,6} +\S.*|\w.*\n(?:={3,}|-{3,}|~{3,})$"  # after #, or underlined
_HEADINGS = {
    ending: re.compile(pattern)
    for endings, pattern in {
        ".md .markdown .mdx .rst .txt .docx .rtf .ipynb": _PROSE,
        ".toml .ini .cfg .conf .editorconfig .service": r"\[.+\]",
        ".tex": r"\\(?:part|chapter|(?:sub)*section)\b.*",
        ".org": r"\*+ \S.*",
        ".adoc": r"=+ \S.*",
    }.items()
    for ending in endings.split()
}
_OPENS_A_BLOCK = re.compile(r"(?!(?:end|else|fi|done)\b)[\w$.#@<\"-].*")


def headings_of(path: PurePath, diff: Diff) -> list[str]:
    """One for each hunk, empty where there is none."""
    changes = [next(code for code in hunk if not code.same) for hunk in diff.hunks]
    only_removes = [code.new_from == code.new_to for code in changes]
    before = names_of_lines(path, diff.before) if any(only_removes) else []
    after = names_of_lines(path, diff.after)
    return [
        shortened(before[code.old_from] if is_removal else after[code.new_from], _LONGEST)
        for code, is_removal in zip(changes, only_removes, strict=True)
    ]


def names_of_lines(path: PurePath, lines: Sequence[str]) -> list[str]:
    """What each line goes by."""
    bare = [line.rstrip("\r\n") for line in lines]
    if grammar_of(path):
        return _by_symbol(path, bare)
    if pattern := _HEADINGS.get(path.suffix.lower()):
        return list(_by_heading(bare, pattern))
    return list(_by_indentation(bare))


def _by_symbol(path: PurePath, lines: list[str]) -> list[str]:
    from sfiles.code.symbols import symbols_in

    names = [""] * len(lines)
    for symbol in symbols_in(path, "\n".join(lines)):  # An inner one follows its outer one.
        if not symbol.is_minor:
            names[symbol.first - 1 : symbol.last] = [symbol.name] * (symbol.last - symbol.first + 1)
    return names


def _by_heading(lines: list[str], pattern: re.Pattern[str]) -> Iterator[str]:
    heading, is_fenced = "", False
    for line, following in pairwise([*lines, ""]):
        if line.startswith("```"):
            is_fenced = not is_fenced
        elif not is_fenced and (found := pattern.match(f"{line}\n{following}")):
            heading = found[0].partition("\n")[0].strip()
        yield heading


def _by_indentation(lines: list[str]) -> Iterator[str]:
    """As git does by default: an indented line goes by the last one at the margin."""
    opener = ""
    for line in lines:
        if line[:1].strip():
            opener = line.rstrip(" {") if _OPENS_A_BLOCK.match(line) else ""
            yield ""
        else:
            yield opener
