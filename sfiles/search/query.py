"""What a search asks for, and that as patterns for ripgrep."""

import re
from dataclasses import dataclass

from sfiles.base.patterns import UNSPACED
from sfiles.base.refusal import Refusal
from sfiles.reading.lines import LONGEST_NEEDLE
from sfiles.search.tokens import plain

_REGEX_PIECE = re.compile(r"\[\^?\]?(?:\\.|[^\]\\])*\]|\\r\\n|\\.|\r?\n", re.DOTALL)
_SEVERAL_WORDS = re.compile(rf"\w\b\S*\s\W*\w|[{UNSPACED}]{{5}}")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]|\\[pPuU]|\\x\{")
_NOT_ASCII = r"[\x80-\xff]|\\u[0-9a-f]{4}"
# What may fold to ASCII or to nothing: Latin letters, accents, punctuation, ligatures, wide forms.
_LATIN = (
    r"(?:(?u-i:[\u00a0-\u036f\u1e00-\u212b\u2212\u3000\ufb00-\ufb06\ufeff-\uff5e])"
    r"|\\u(?:0[0-3]|1e|2[0-2]|30|f[bef])[0-9a-f]{2})"
)
_JOINED_LETTERS = ("ss", "ae", "oe", "ff", "fi", "fl", "st")
_LONGEST_SIEVED = 14
_NOT_UTF8 = r"(?-u:(?:^|[\x00-\x7f])[\x80-\xc1]|[\xf5-\xff]|[\xc2-\xf4](?:[\x00-\x7f\xc0-\xff]|$))"


@dataclass(frozen=True)
class Query:
    text: str
    glob: str = ""
    regex: bool = False
    match_case: bool = False
    around: int = 0
    page: int = 1

    def check(self) -> None:
        if not self.needle:
            raise Refusal("There is no text to search for.", "Send text, such as one word.")
        if len(self.text) > LONGEST_NEEDLE:
            raise Refusal("The text is too long to search for.", "Send a few words of it.")
        if re.search("[\0\ud800-\udfff]", self.text):
            raise Refusal("The text holds a character that is not text.", "Send plain words.")

    @property
    def needle(self) -> str:
        return self.text.replace("\r\n", "\n").replace("\r", "\n").strip("\n")

    @property
    def is_several_words(self) -> bool:
        return not self.regex and bool(_SEVERAL_WORDS.search(self.text))

    @property
    def pattern(self) -> str:
        """The regex, with a line end in it standing for any kind of line end."""
        ends = ("\\n", "\\r\\n", "\n", "\r\n")
        return _REGEX_PIECE.sub(lambda x: r"(?:\r\n?|\n)" if x[0] in ends else x[0], self.text)

    def sieve(self) -> list[str]:
        """ripgrep's options for files as they lie on disk. They fit any that holds a match."""
        if self.regex:
            other_encodings = [_NOT_UTF8] if _BEYOND_ASCII.search(self.text) else []
            return self.options([self.pattern, *other_encodings])
        line = plain(max(self.needle.split("\n"), key=len))[:_LONGEST_SIEVED]
        pattern = f"{_loosely(line)}|{_NOT_UTF8}" if line and line.isascii() else _NOT_ASCII
        return ["--ignore-case", "--no-unicode", f"--regexp={pattern}"]

    def options(self, patterns: list[str]) -> list[str]:
        return [
            "--case-sensitive" if self.match_case else "--ignore-case",
            *("--multiline", "--crlf"),
            *(f"--regexp={pattern}" for pattern in patterns),
        ]


def _loosely(line: str) -> str:
    """Any letter may have an accent, and a hyphen may end the line after it."""
    pattern = ""
    for at in reversed(range(len(line))):
        letter = rf"(?:\x{ord(line[at]):02x}|{_LATIN})"
        if line[at - 1 : at + 1] in _JOINED_LETTERS:
            letter += "?"
        rest = rf"{_LATIN}*(?:(?:-|\xc2\xad)(?:\r|$)|{pattern})" if pattern else ""
        pattern = letter + rest
    return pattern
