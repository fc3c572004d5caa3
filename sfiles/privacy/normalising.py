"""Brings every spelling of a detail to one form, its normal form.

That is its last 32 ASCII letters and digits, in lower case, so spacing and punctuation fall away.
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

SHORTEST, _LONGEST = 6, 32
_PUNCTUATION = bytes(code for code in range(256) if not bytes([code]).isalnum())
_LOWER = bytes(range(256)).lower()
_FOREIGN_DIGIT_OR_DASH = re.compile(r"[\d\u2010-\u2015\u2212](?<![0-9])")
_RUN = re.compile(rb"[0-9]+|[a-z]+")
_SPELLED = re.compile(r"\b(?:at|dot)\b", re.IGNORECASE)  # ann at example dot org
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|[nrt])")


def plain(text: str) -> bytes:
    """One byte a character, with ASCII digits, dashes and spaces. Other scripts become `?`."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = _FOREIGN_DIGIT_OR_DASH.sub(lambda found: str(unicodedata.digit(found[0], "-")), text)
    return text.encode("latin-1", "replace")


def normal_form(detail: bytes) -> bytes:
    return detail.translate(_LOWER, _PUNCTUATION)[-_LONGEST:]


def normal_forms(details: list[bytes]) -> list[bytes]:
    """The normal form of each, in half the time. No detail holds a line break."""
    lines = b"\n".join(details).translate(_LOWER, _PUNCTUATION.replace(b"\n", b""))
    return [line[-_LONGEST:] for line in lines.split(b"\n")] if details else []


def possible_normal_forms(text: str) -> Iterator[bytes]:
    """Of every stretch that starts and ends where a run of letters or of digits does."""
    for reading in _readings(text):
        stretches: list[bytes] = []
        for run in _RUN.findall(plain(reading).lower()):
            stretches = [stretch + run for stretch in stretches if len(stretch) < _LONGEST]
            stretches.append(run)
            yield from (each[-_LONGEST:] for each in stretches if len(each) >= SHORTEST)
            if run.isdigit():  # A phone number may have gained a country code or a leading 0.
                yield from (stretches[0][-length:] for length in range(8, 12))


def _readings(text: str) -> set[str]:
    """The text as it stands, and with each layer of escaping taken off."""
    readings = {text}
    for _ in range(3):
        text = _ESCAPE.sub(lambda found: chr(int(found[1] or found[2] or "20", 16)), text)
        # A very long numeric entity would overflow Python's limit on digits.
        text = html.unescape(re.sub(r"&#(?=\d{9})", " ", unquote(text)))
        readings.add(text)
    return readings | {_SPELLED.sub(" ", text)}
