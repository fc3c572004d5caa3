"""What a search asks for, and that as patterns for ripgrep."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from sfiles.base.encoding import LEGACY_ENCODINGS
from sfiles.base.refusal import Refusal
from sfiles.reading.lines import LONGEST_NEEDLE, look_alikes

_REGEX_PIECE = re.compile(r"\[\^?\]?(?:\\.|[^\]\\])*\]|\\r\\n|\\.|\r?\n", re.DOTALL)
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]|\\[pPuU]|\\x\{")
_LEGACY_SIGN = r"|(?-u:[\x80-\xff][\x40-\xff]?)"
# ripgrep skips ahead by the patterns' first bytes, and the `Lo` of a decomposed `Löwis` is common.
_BEFORE_AN_ACCENT = re.compile(r"^[\x00-\x7f]{1,2}(?=[^\W\x00-\x7f].{3})")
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
    def pattern(self) -> str:
        """The regex, with a line end in it standing for any kind of line end."""
        ends = ("\\n", "\\r\\n", "\n", "\r\n")
        return _REGEX_PIECE.sub(lambda x: r"(?:\r\n?|\n)" if x[0] in ends else x[0], self.text)

    def for_documents(self) -> "Query":
        """A PDF breaks its lines anywhere, so the kind of gap between words must not count."""
        if self.regex:
            return self
        words = unicodedata.normalize("NFC", self.needle).split() or [self.needle]
        return replace(self, text=r"\s+".join(map(self._literal, words)), regex=True)

    def sieve(self) -> list[str]:
        """Patterns for files as they lie on disk. A file that holds a match fits at least one."""
        if self.regex:
            return [self.pattern, *([_NOT_UTF8] if _BEYOND_ASCII.search(self.text) else [])]
        line = max(self.needle.split("\n"), key=len)[:100]
        typed = _BEFORE_AN_ACCENT.sub("", line)
        line = "".join(self._alike.get(letter, letter)[0] for letter in typed)
        composed = unicodedata.normalize("NFC", line)
        forms = {typed, composed, unicodedata.normalize("NFD", line)}
        patterns = {self._literal(form, _LEGACY_SIGN) for form in forms}
        if not line.isascii():
            patterns |= {self._as_bytes(composed, name) for name in LEGACY_ENCODINGS}
            patterns.add("".join(map(self._as_in_json, composed)))
        # The last byte of a no-break space. A choice at each space would slow the search by half.
        if later := "|".join(map(self._literal, line.split()[1:])):
            patterns.add(rf"(?-u:[\xa0\xaf])(?:{later})")
        return sorted(filter(None, patterns))

    @cached_property
    def _alike(self) -> dict[str, str]:
        return {x: group for group in look_alikes(self.needle).values() for x in group}

    def _literal(self, text: str, also: str = "") -> str:
        """A quote or a dash fits its look-alikes, and `also`."""
        return "".join(
            f"(?:[{_escaped(self._alike[x])}]{also})"
            if x in self._alike and x != " "
            else _escaped(x)
            for x in text
        )

    def _as_in_json(self, letter: str) -> str:
        if letter.isascii():
            return self._literal(letter)
        codes = sorted({ord(case[0]) for case in (letter, letter.lower(), letter.upper())})
        return rf"\\u(?i:{'|'.join(f'{code:04x}' for code in codes)})"

    def _as_bytes(self, text: str, encoding: str) -> str:
        """Empty if the encoding cannot hold the text."""
        pieces = []
        for letter in text:
            spellings = []
            cases = {letter} if self.match_case else {letter, letter.lower(), letter.upper()}
            for case in cases if letter == " " else self._alike.get(letter, cases):
                with suppress(UnicodeEncodeError):
                    spellings.append("".join(f"\\x{byte:02x}" for byte in case.encode(encoding)))
            if not spellings:
                return ""
            pieces.append(f"(?:{'|'.join(sorted(spellings))})")
        return f"(?-ui:{''.join(pieces)})"


def _escaped(text: str) -> str:
    return "".join(x if x.isascii() and x.isalnum() else f"\\x{{{ord(x):x}}}" for x in text)
