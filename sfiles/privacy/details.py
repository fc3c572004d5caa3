"""Finding personal details in a page. It is choosy, since whatever it finds is refused later.

This runs before every reply, so most patterns are matched against the page's *shape*, in which
each digit is `9` and each letter is `A` or `a`. There a pattern can start with a literal, which
is found ten times faster than a class, and numbers that look alike are parsed only once.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits
from urllib.parse import unquote

from sfiles.privacy.cores import SHORTEST, core, plain

EMAIL, PHONE, CARD, ACCOUNT, KEY, ID = KINDS = (
    "email address",
    "phone number",
    "card number",
    "account number",
    "key",
    "ID",
)
Found = Iterator[tuple[str, bytes]]


def _keeping(characters: str) -> bytes:
    """A table that turns every other byte into a space."""
    return bytes(code if chr(code) in characters else ord(" ") for code in range(256))


_SHAPE = bytes.maketrans(
    (digits + ascii_uppercase + ascii_lowercase).encode(), b"9" * 10 + b"A" * 26 + b"a" * 26
)
_DIGITS = digits.encode()

_IN_EMAILS = _keeping(ascii_letters + digits + "@._+-(" + "".join(map(chr, range(0xC0, 0x100))))
_EMAIL = re.compile(
    rb"[ (](?!git@|no-?reply@)([^ (@]++@(?!self\.|\dx\.)(?:[^ (@.+]++\.)+[A-Za-z]{2,}+)(?![\w(])"
)

_NUMBERS = re.compile(rb"9[9 ()./-]{4,}9")
_NUMBER = re.compile(
    rb"""(?<![Aa9])(?<!9\.)(?:
      (?P<american> (?:9[ .-])? (?:\(999\)[ -]?|999[ .-]) 9{3,4}[ .-]9999 )
    | (?P<international> \+9 (?:[ ./-]?9|\ ?\(9{1,4}\)){7,14} )
    | (?P<neither> 9999[./-]99?[./-]99? | 99?[./-]99?[./-]9999 | 9{1,3}(?:\.9{1,3}){3} )
    | (?P<id> 999[ -]99[ -]9999 | 99-9{7} | 999-999-999 | 999\.999\.999-99
            | 9999\ 9999\ 9999(?!\ 9) | 9\ 99\ 99\ 99\ 999\ 999\ 99 )
    | (?P<other> 9999(?:[ -]9999){3} | 9999[ -]9{6}[ -]9{4,5} | 99(?:\.99){4} | 9{6,}(?:-9+)*
               | (?:\(9{2,5}\)\ ?|9{1,5}(?:[ -]|\ ?/\ ?)) 9{2,8} (?:[ -]9{2,8}){0,4} )
    )(?![Aa9]|[.:/-]9)""",
    re.VERBOSE,
)
_COUNTRY_CODE = re.compile(
    rb"^0*(?:[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})0?"
)
_NATIONAL_PHONE = re.compile(rb"0[1-9]\d{7,10}")
_TIMESTAMP = re.compile(rb"1[4-9]\d{8}(?:\d{3}){0,3}|(?:19|20)\d\d[01]\d[0-3]\d(?:\d{4}|\d{6})?")
_LABEL_REACH = 48
_IN_LABELS = bytes.maketrans(b",;" + _DIGITS, b"\n\n" + b"9" * 10).lower()
_LABEL = re.compile(
    rb"""(?<![a-z])(?:
      (?P<phone> (?:tele|cell)?phone|t[e\xe9]l(?:[e\xe9](?:fono?|phone))?|mobile?|fax )
    | (?P<account> account|acct|a/c|routing|sort\ code|konto|compte|cuenta|card|iban )
    | (?P<id> id|ssn|sin|tin|ein|nhs|mrn|dni|passport|licen[cs]e|policy|member|patient|customer
            | employee|security|insurance )
    )(?:[ _-]?(?:number|nummer|num|no|nr|id))?(?![a-z(])[^9]{0,16}(?:\#9+[^9]{1,16})?$""",
    re.VERBOSE,
)
_LABELLED = {"phone": PHONE, "account": ACCOUNT, "id": ID}
_OPERATORS = tuple(bytes([code]) for code in b"=*%^&<>+-/([{")
_DOUBLED = bytes.maketrans(_DIGITS, b"0246813579")

_IN_CODES = _keeping(ascii_letters + digits + "_-")
_ID = re.compile(
    rb"(?!CVE|RFC|ISO|KB|[A-Z]+-?(?:19|20)\d\d-?[01]\d-?[0-3]\d$)"
    rb"(?:[A-Z]{1,5}-?(?:\d-?){5,}\d[A-Z]{0,2}|\d{7,8}-?[A-DGHJKM-TV-Z]|[A-Z]{5,6}\d{2,6}[A-Z]+\d\w*)"
    rb"|(?i:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})"
)
_KNOWN_KEY = re.compile(
    rb"(?:[spr]k-|[spr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|whsec_|A[KS]IA|AIza"
    rb"|eyJ)[\w-]{12,}"
)
_PIECE = re.compile(rb"9+|A?a+|A+")
_IBAN = re.compile(rb"AA99(?: ?[A9]{4}){2,7}(?: ?[A9]{1,3})?\b")
_BRITISH_ID = re.compile(rb"AA 99 99 99 A\b")
_LETTER_VALUES = {ord(letter): str(int(letter, 36)) for letter in ascii_uppercase}
# A pattern for each word, so that each starts with a literal.
_SECRETS = [
    re.compile(word + rb"""["']?[ \t]*[:=][ \t]*["']?([^\s"'`()\[\]{}<>,;]{8,}+)(?![(\[])""")
    for word in (b"key", b"token", b"secret", b"password", b"passwd")
] + [re.compile(rb"://[\w.-]*:([^\s@/${]{8,})@"), re.compile(rb"bearer ([\w.~+/-]{16,})")]
_WORD_AS_PASSWORD = re.compile(
    rb"""password["']?[ \t]*[:=][ \t]*["']?(?!password)([a-z]{5,}\d{1,3})(?![\w.(\[])"""
)
_FORM_MARKER = re.compile(r' ?\[#\d+ [^="\]]*= "')  # between a form's label and its value
_NAME_IN_CODE = re.compile(rb"[a-z_.-]+\d{1,3}(?:[_.-][a-z_.-]+)?|[\d.:/-]+|\w+://.*|\D+")


def details(page: str) -> dict[bytes, str]:
    """The core of each detail in `page`, with its kind."""
    page = _FORM_MARKER.sub(": ", page) if "[#" in page else page
    text = plain(unquote(page) if "%40" in page else page)
    shape = text.translate(_SHAPE)
    found = (
        *_secrets(text.lower()),
        *_codes(text),
        *_numbers(text, shape),
        *_spaced_codes(text, shape),
        *_emails(text),
    )
    return {kept: kind for kind, detail in found if len(kept := core(detail)) >= SHORTEST}


def _emails(text: bytes) -> Found:
    at = ord("@")
    if at in text:
        words = [word for word in text.translate(_IN_EMAILS).split() if at in word]
        yield from zip(repeat(EMAIL), _EMAIL.findall(b" ".join([b"", *words])))


def _numbers(text: bytes, shape: bytes) -> Found:
    for stretch in _NUMBERS.finditer(shape):
        left, right = stretch.span()
        left = left - 2 if left > 2 else 0
        for layout, start, end in _layouts(shape[left : right + 2]):
            written = text[left + start : left + end]
            # Phone numbers are kept without the prefixes that depend on where one dials from.
            if layout == "american":
                yield PHONE, written[2:] if written[1] in b" .-" else written.lstrip(b"(0")
            elif layout == "international":
                yield PHONE, _COUNTRY_CODE.sub(b"", core(written))
            elif layout == "id":
                yield ID, written
            else:
                yield from _other(written, text[max(0, left + start - _LABEL_REACH) : left + start])


@lru_cache(512)
def _layouts(shape: bytes) -> list[tuple[str | None, int, int]]:
    """The numbers in a stretch, apart from dates, versions and short ones."""
    return [
        (number.lastgroup, *number.span())
        for number in _NUMBER.finditer(shape)
        if number.lastgroup != "neither" and number[0].count(b"9") >= SHORTEST
    ]


def _other(written: bytes, before: bytes) -> Found:
    """Where the layout does not tell, a checksum, a label or the length may."""
    number = core(written)
    label = _label(before.translate(_IN_LABELS).rpartition(b"\n")[2])
    if _is_card(number):
        yield CARD, number
    elif label and label != PHONE:
        yield label, number
    elif written.startswith(b"00") and b" " in written[3:6] and 10 <= len(number) <= 16:
        yield PHONE, _COUNTRY_CODE.sub(b"", number)
    elif label or (_NATIONAL_PHONE.fullmatch(number) and written != _DIGITS):
        yield PHONE, number.lstrip(b"0")
    elif 9 <= len(number) <= 20 and b" " not in written and not _is_arithmetic(number, before):
        yield ACCOUNT, number


@lru_cache(512)
def _label(before: bytes) -> str | None:
    found = _LABEL.search(before)
    return _LABELLED[found.lastgroup or ""] if found else None


def _is_arithmetic(number: bytes, before: bytes) -> bool:
    value = int(number)
    return (
        before.rstrip(b" ").endswith(_OPERATORS)
        or b"00000" in number.lstrip(b"0")
        or number == _DIGITS
        or len(set(number)) == 1
        or 1 in (value.bit_count(), (value + 1).bit_count())
        or bool(_TIMESTAMP.fullmatch(number))
    )


def _is_card(number: bytes) -> bool:
    """By its length, its issuer and Luhn's checksum."""
    if not 14 <= len(number) <= 19 or not b"22" <= number < b"7":
        return False
    total = sum(number[::-2]) + sum(number[-2::-2].translate(_DOUBLED))
    return (total - ord("0") * len(number)) % 10 == 0


def _codes(text: bytes) -> Found:
    words = [word for word in text.translate(_IN_CODES).split() if len(word) >= 8]
    for word in {word for word in words if word.isupper() or len(word) >= 16}:
        if word.translate(None, _DIGITS) == word:
            continue
        if _ID.fullmatch(word):
            yield ID, word
        elif _KNOWN_KEY.match(word) or _looks_random(word):
            yield KEY, word


def _looks_random(word: bytes) -> bool:
    """Names are made of words, and checksums have one case. Keys change class all the time."""
    if len(word) < 20 or word in (word.lower(), word.upper()) or word.startswith((b"0x", b"sha")):
        return False
    pieces = _PIECE.findall(word.translate(_SHAPE))
    return sum(map(len, pieces)) < 3.2 * len(pieces)


def _spaced_codes(text: bytes, shape: bytes) -> Found:
    for found in _IBAN.finditer(shape):
        written = text[found.start() : found.end()]
        # A short word in capitals may follow, such as a currency.
        for iban in (written, written.rpartition(b" ")[0]):
            turned = (iban[4:] + iban[:4]).replace(b" ", b"").decode("ascii")
            if iban and int(turned.translate(_LETTER_VALUES)) % 97 == 1:
                yield from ((ACCOUNT, iban), (ACCOUNT, iban[4:]))
    yield from ((ID, text[found.start() : found.end()]) for found in _BRITISH_ID.finditer(shape))


def _secrets(lowered: bytes) -> Found:
    for pattern in _SECRETS:
        values = pattern.findall(lowered)
        yield from ((KEY, value) for value in values if not _NAME_IN_CODE.fullmatch(value))
    yield from ((KEY, value) for value in _WORD_AS_PASSWORD.findall(lowered))
