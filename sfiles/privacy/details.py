"""Finding personal details in text.

A detail is reduced to its *core*: its last 32 ASCII letters and digits, in lower case. `details`
is choosy, since whatever it finds is refused later on. `possible_cores` is not: it offers every
stretch of a text, so a detail is recognised however it was spaced or punctuated.
"""

import html
import re
import string
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

EMAIL, PHONE, CARD, ACCOUNT, KEY, ID = KINDS = (
    "email address",
    "phone number",
    "card number",
    "account number",
    "key",
    "ID",
)
Found = Iterator[tuple[str, str]]

_SHORTEST, _LONGEST = 6, 32
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())
_FOREIGN_DIGIT_OR_DASH = re.compile(r"[^\x00-\x7f](?<=[\d\u2010-\u2015\u2212])")
_RUN = re.compile(rb"[0-9]+|[a-z]+")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|[nrt])")

_EMAIL = re.compile(
    r"(?<![\w.+À-ɏ-])(?!git@|no-?reply@)[\w.+À-ɏ-]++@(?!self\.|\dx\.)"
    r"(?:[\wÀ-ɏ-]++\.)+[A-Za-z]{2,}+(?![\w(])",
    re.ASCII,
)

# Starting with a set of characters lets the engine skip quickly over everything else.
_NUMBERS = re.compile(r"[0-9+(][0-9 ()./-]{4,}[0-9]")
_NUMBER = re.compile(
    r"""(?<![A-Za-z0-9])(?<!\d\.)(?:
      (?P<american> (?:1[ .-])? (?:\(\d{3}\)[ -]?|\d{3}[ .-]) \d{3,4}[ .-]\d{4} )
    | (?P<international> (?:\+|00(?=\d{1,3}\ )) [1-9] (?:[ ./-]?\d|\ ?\(\d{1,4}\)){7,14} )
    | (?P<date> (?:19|20)\d\d[./-]\d\d?[./-]\d\d? | \d\d?[./-]\d\d?[./-](?:19|20)\d\d
              | \d{1,3}(?:\.\d{1,3}){3}(?!-) )
    | (?P<id> \d{3}[ -]\d\d[ -]\d{4} | \d\d-\d{7} | \d{3}-\d{3}-\d{3} | \d{3}\.\d{3}\.\d{3}-\d\d )
    | (?P<card> \d{4}(?:[ -]\d{4}){3} | \d{4}[ -]\d{6}[ -]\d{4,5} )
    | (?P<national> (?:\(0\d{1,4}\)\ ?|0[1-9]\d{0,3}(?:[.-]|\ ?/\ ?|\ )) \d(?:[ .-]?\d){5,8} )
    | (?P<other> \d{6,}(?:-\d+)* | \(?\d{1,5}\)?(?:[ -]\d{2,8}(?![./-]\d\d?[./-])){1,5} )
    )(?![A-Za-z0-9]|[.:-]\d)""",
    re.ASCII | re.VERBOSE,
)
_COUNTRY_CODE = re.compile(
    r"^0*(?:[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})0?"
)
_TIMESTAMP = re.compile(r"1\d{9}(?:\d{3}){0,3}|(?:19|20)\d\d[01]\d[0-3]\d(?:\d{4}|\d{6})?")
_LABEL = re.compile(
    r"""(?<![a-z])(?:
      (?P<phone> (?:tele|cell)?phone|tel|tél|telefon|teléfono|mobile?|cell|fax|call )
    | (?P<account> account|acct|a/c|routing|sort\ code|konto|compte|cuenta|card|iban )
    | (?P<id> id|ssn|sin|tin|ein|nhs|mrn|dni|passport|licen[cs]e|policy|member|patient|customer
            | employee|security|insurance|tax )
    )(?:[ _-]?(?:number|nummer|num|no|nr|id))?(?![a-z])[^\d\n,;]{0,16}(?:\#\d+[^\d\n]{1,16})?$""",
    re.VERBOSE,
)
_LABELLED = {"phone": PHONE, "account": ACCOUNT, "id": ID}
_OPERATORS = tuple("=*%^&<>+-/([{")

_LETTERS_AND_DIGITS = re.compile(
    r"(?<![\w-])(?=[\w-]{8})(?=[\d_-]*+[A-Za-z])[A-Za-z_-]*+\d[\w-]*+", re.ASCII
)
_ID = re.compile(
    r"(?!CVE|RFC|ISO|KB|[A-Z]+-?(?:19|20)\d\d-?[01]\d-?[0-3]\d$)"
    r"(?:[A-Z]{1,5}-?(?:\d-?){5,}\d[A-Z]{0,2}|\d{7,8}-?[A-KM-TV-Z]|[A-Z]{5,6}\d{2,6}[A-Z]\w*\d\w*)"
    r"|(?i:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})"
)
_KNOWN_KEY = re.compile(
    r"(?:[spr]k[_-]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|npm_|whsec_|A[KS]IA|AIza|eyJ)"
    r"[\w-]{12,}"
)
_CHARACTER_CLASS = re.compile(r"[0-9]+|[A-Z]?[a-z]+|[A-Z]+")
_IBAN = re.compile(r"[A-Z][A-Z]\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b", re.ASCII)
_BRITISH_ID = re.compile(r"[A-Z][A-Z] \d\d \d\d \d\d [A-D]\b", re.ASCII)
_LETTER_VALUES = {ord(letter): str(int(letter, 36)) for letter in string.ascii_uppercase}
_DOUBLED = bytes.maketrans(b"0123456789", b"0246813579")
# One pattern a word, because a literal start is searched for many times faster than a choice.
_ASSIGNED = [
    re.compile(word + r"""["']?[ \t]*[:=][ \t]*["']?([^\s"'`()\[\]{}<>,;]{8,}+)(?![(\[])""")
    for word in ("key", "token", "secret", "password", "passwd")
] + [re.compile(r"://[\w.-]*:([^\s@/${]{8,})@"), re.compile(r"bearer ([\w.~+/-]{16,})")]
_NAME_IN_CODE = re.compile(r"[a-z_.-]+(?:\d{1,3}(?:[_.-][a-z_.-]+)?)?|[\d.:/-]+|\w+://.*")


def details(text: str) -> dict[bytes, str]:
    """The core of each detail in `text`, with its kind."""
    text = _plain(unquote(text) if "%40" in text else text)
    long_words = [word for word in text.split() if len(word) >= _SHORTEST]
    found = (
        *_assigned_secrets(text.lower()),
        *_codes(" ".join(long_words)),
        *_numbers(text),
        *_spaced_codes(text),
        *_emails(" ".join([word for word in long_words if "@" in word])),
    )
    return {core: kind for kind, detail in found if len(core := _core(detail)) >= _SHORTEST}


def possible_cores(text: str) -> Iterator[bytes]:
    """Every stretch that starts and ends where a run of letters or of digits does."""
    for reading in _readings(text):
        runs = _RUN.findall(_plain(reading).encode("ascii", "replace").lower())
        stretches: list[bytes] = []
        for run in runs:
            stretches = [stretch + run for stretch in stretches if len(stretch) < _LONGEST]
            stretches.append(run)
            yield from (each[-_LONGEST:] for each in stretches if len(each) >= _SHORTEST)
            if run.isdigit():  # A phone number may have gained a country code or a leading 0.
                yield from (stretches[0][-length:] for length in range(8, 12))


def _readings(text: str) -> set[str]:
    """The text as it stands, and with each layer of escaping taken off."""
    readings = {text}
    for _ in range(3):
        text = _ESCAPE.sub(lambda found: chr(int(found[1] or found[2] or "20", 16)), text)
        # Long numeric entities overflow Python's limit on digits, and mean nothing anyway.
        text = html.unescape(re.sub(r"&#(?=\d{9})", " ", unquote(text)))
        readings.add(text)
    return readings


def _plain(text: str) -> str:
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text)
    return _FOREIGN_DIGIT_OR_DASH.sub(lambda found: str(unicodedata.digit(found[0], "-")), text)


def _core(detail: str) -> bytes:
    return detail.encode("ascii", "ignore").translate(None, _PUNCTUATION).lower()[-_LONGEST:]


def _emails(text: str) -> Found:
    return ((EMAIL, address) for address in _EMAIL.findall(text))


def _numbers(text: str) -> Found:
    for stretch in _NUMBERS.finditer(text):
        for number in _NUMBER.finditer(text, stretch.start(), stretch.end() + 2):
            shape, digits = number.lastgroup, _core(number[0]).decode()
            # Phone numbers are kept without the prefixes that depend on where one dials from.
            if shape == "american":
                yield PHONE, digits[-10:]
            elif shape == "international":
                yield PHONE, _COUNTRY_CODE.sub("", digits)
            elif shape == "national":
                yield PHONE, digits.lstrip("0")
            elif shape == "id":
                yield ID, digits
            elif shape != "date" and len(digits) >= _SHORTEST:
                before = text[max(0, number.start() - 48) : number.start()]
                if kind := _kind_of_number(number[0], digits, before.rpartition("\n")[2]):
                    yield kind, digits.lstrip("0") if kind == PHONE else digits


def _kind_of_number(written: str, digits: str, before: str) -> str | None:
    """For a number whose shape does not tell: its checksum, its label, or its length."""
    if 14 <= len(digits) <= 19 and digits[0] in "23456" and _passes_luhn(digits):
        return CARD
    if label := _LABEL.search(before.lower()):
        return _LABELLED[label.lastgroup or ""]
    if " " in written or not 9 <= len(digits) <= 20 or before.rstrip().endswith(_OPERATORS):
        return None
    value = int(digits)
    is_round = "00000" in digits[1:] or value.bit_count() == 1 or (value + 1).bit_count() == 1
    return None if is_round or _TIMESTAMP.fullmatch(digits) else ACCOUNT


def _passes_luhn(digits: str) -> bool:
    coded = digits.encode()
    total = sum(coded[::-2]) + sum(coded[-2::-2].translate(_DOUBLED))
    return (total - ord("0") * len(coded)) % 10 == 0


def _codes(text: str) -> Found:
    for word in _LETTERS_AND_DIGITS.findall(text):
        if _KNOWN_KEY.match(word):
            yield KEY, word
        elif _ID.fullmatch(word):
            yield ID, word
        elif len(word) >= 20 and _looks_random(word):
            yield KEY, word


def _looks_random(word: str) -> bool:
    """Names are made of words, and checksums have one case. Keys change class all the time."""
    if word.islower() or word.isupper() or word.startswith(("0x", "sha")):
        return False
    pieces = _CHARACTER_CLASS.findall(word)
    return sum(map(len, pieces)) < 3.2 * len(pieces)


def _spaced_codes(text: str) -> Found:
    for written in _IBAN.findall(text):
        # A short word in capitals may follow, such as a currency.
        for iban in (written.replace(" ", ""), written.rpartition(" ")[0].replace(" ", "")):
            if iban and int((iban[4:] + iban[:4]).translate(_LETTER_VALUES)) % 97 == 1:
                yield ACCOUNT, iban
                yield ACCOUNT, iban[4:]
    yield from ((ID, number) for number in _BRITISH_ID.findall(text))


def _assigned_secrets(lowered: str) -> Found:
    for pattern in _ASSIGNED:
        for value in pattern.findall(lowered):
            if not _NAME_IN_CODE.fullmatch(value) and any(map(str.isdigit, value)):
                yield KEY, value
