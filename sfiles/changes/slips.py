"""Mends what a model wraps around its text or drops from it, where that has only one meaning."""

import re
from pathlib import PurePath

MARKDOWN = (".md", ".markdown", ".mdx", ".rst", ".qmd", ".rmd", ".ipynb", ".docx")
_HOLDS_BACKSLASHES = (".tex", ".sty", ".bib", ".cls", ".rtf", ".sed", ".awk", ".reg")
_FENCED = re.compile(
    r"\s*(`{3,}|~{3,})[ \t]*([^\s`]*)[^\n`]*\n(.*?\n?)(?<![ \t])[ \t]*+\1\s*", re.DOTALL
)
# Inside a string, a regex or a code span, and after another backslash, `\n` is meant as it is.
_KEPT_OR_BREAK = re.compile(
    r""""(?:[^"\\\n]|\\.)*+"|(?<![^\W\d])[rbf]?'(?:[^'\\\n]|\\.)*+'(?!\w)|`[^`]*`"""
    r"""|(?<=[(=,] )/(?:[^/\\\n]|\\.)++/|(?<=\()/(?:[^/\\\n]|\\.)++/|\\\\"""
    r"""|(?P<escape>\\r\\n|\\[nt"])"""
)
_OTHER_BACKSLASH = re.compile(r"""\b[A-Za-z]:\\(?!n[-*\s\\A-Z\d])|\\[^nrt"'\\]""")
_ESCAPED = {"\\r\\n": "\n", "\\n": "\n", "\\t": "\t", '\\"': '"'}


def mended_file(file: PurePath, content: str) -> tuple[str, list[str]]:
    """A new file's content, and a word on each repair."""
    return _mended(file, content, "", keeps_last_break=True)


def mended_text(file: PurePath, old: str, new: str) -> tuple[str, list[str]]:
    """An edit's new text, and a word on each repair."""
    return _mended(file, new, old, keeps_last_break=old.endswith(("\n", "\r")))


def stray_breaks(file: PurePath, text: str) -> int:
    """How many times `\\n` stands where a line break was probably meant."""
    if file.suffix.lower() in _HOLDS_BACKSLASHES:
        return 0
    outside = _KEPT_OR_BREAK.sub(lambda found: found["escape"] or " ", text)
    if _OTHER_BACKSLASH.search(outside):
        return 0
    # One with a space on each side is being talked about.
    return len(re.findall(r"(?<! )\\n|\\n(?! )", outside))


def repeats(beside: str, old: str, new: str, *, at_start: bool) -> bool:
    """Whether the new text says again the rest of the line, on one side of the passage."""
    has = str.startswith if at_start else str.endswith
    rest = beside.strip()
    return sum(map(str.isalnum, rest)) > 2 and has(new.strip(), rest) and not has(old.strip(), rest)


def _mended(
    file: PurePath, text: str, old: str, *, keeps_last_break: bool
) -> tuple[str, list[str]]:
    repairs = []
    # In an edit, the quotes of a string may lie outside the passage: there it is only warned of.
    is_whole = not old or "\n" in old
    if is_whole and "\n" not in text.strip() and "\\n" not in old and stray_breaks(file, text):
        unescaped = _KEPT_OR_BREAK.sub(lambda f: _ESCAPED.get(f["escape"], f[0]), text.strip("\n"))
        text = unescaped + "\n" if text.endswith("\n") and unescaped[-1] != "\n" else unescaped
        repairs.append("read each \\n as a line break")
    if (fenced := _FENCED.fullmatch(text)) and fenced[1] not in old:
        is_own = file.suffix.lower() not in MARKDOWN and fenced[1] not in fenced[3]
        if is_own or fenced[2].lower() in ("md", "markdown"):
            text = fenced[3] if keeps_last_break else fenced[3].removesuffix("\n")
            repairs.append("removed the code fence around it")
    return text, repairs
