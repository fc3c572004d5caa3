"""Finding personal details in a page. It is choosy, since whatever it finds is refused later.

This runs before every reply, so most patterns are matched against the page's *shape*, in which
each digit is `9` and each letter is `A` or `a`. There a pattern can start with a literal, which
is found ten times faster than a class, and numbers that look alike are parsed only once.
"""

import re
from functools import lru_cache
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits
from urllib.parse import unquote

from sfiles.privacy.labels import (
    ACCOUNT,
    CARD,
    EMAIL,
    ID,
    KEY,
    LABEL_REACH,
    PHONE,
    Found,
    headed_cells,
    label_in,
)
from sfiles.privacy.normalising import SHORTEST, normal_form, normal_forms, plain


def _keeping(characters: str) -> bytes:
    """A table that turns every other byte into a space."""
    return bytes(code if chr(code) in characters else ord(" ") for code in range(256))


_SHAPE = bytes.maketrans(
    (digits + ascii_uppercase + ascii_lowercase).encode(), b"9" * 10 + b"A" * 26 + b"a" * 26
)
_DIGITS = digits.encode()

_NAME_BACKWARD = re.compile(rb"@((?!(?:tig|ylper-?on)(?![\w.+-]))[\w.+\xc0-\xff-]++)?")
_DOMAIN = re.compile(rb"@((?!self\.|\dx\.)(?:[\w\xc0-\xff-]++\.)+[A-Za-z]{2,}+(?![\w(]))?")

_NUMBERS = re.compile(rb"9(?<![Aa9]9)[9 ()./-]{4,}9")
_NUMBER = re.compile(
    rb"""(?<![Aa9])(?<!9\.)(?:
      (?P<american> (?:9[ .-])? (?:\(999\)[ -]?|999[ .-]) 9{3,4}[ .-]9999 )
    | (?P<international> \+9 (?:[ ./-]?9|\ ?\(9{1,4}\)){7,14} )
    | (?P<neither> (?:9\ )?9999[./-]99?[./-]99? | 99?[./-]99?[./-]9999 | 9{1,3}(?:\.9{1,3}){3} )
    | (?P<id> 999[ -]99[ -]9999 | 99-9{7} | 999-999-999 | 999\.999\.999-99
            | 9999\ 9999\ 9999(?!\ 9) | 9\ 99\ 99\ 99\ 999\ 999\ 99 )
    | (?P<other> 9999(?:[ .-]9999){3} | 9999[ -]9{6}[ -]9{4,5} | 99(?:\.99){4} | 9{6,}(?:-9+)*
               | (?:\(9{2,5}\)\ ?|9{1,5}(?:[ -]|\ ?/\ ?)) 9{2,8} (?:[ -]9{2,8}){0,4} )
    )(?![Aa9]|[.:/-]9)""",
    re.VERBOSE,
)
_COUNTRY_CODE = re.compile(
    rb"^0*(?:[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})0?"
)
_NATIONAL_PHONE = re.compile(rb"0[1-9]\d{7,10}")
_TIMESTAMP = re.compile(rb"1[4-9]\d{8}(?:\d{3}){0,3}|(?:19|20)\d\d[01]\d[0-3]\d(?:\d{4}|\d{6})?")
_CELL_START = re.compile(rb'(?:[\w"][,;\t]"?|\w \| |\d\|"?)\Z')
_CELL_END = re.compile(rb'"?(?:[,;\t][\w"]| \| |\n|\Z)')
_OPERATORS = tuple(bytes([code]) for code in b"=*%^&<>+-/([{")
_AMOUNTS = (b"size", b"bytes", b"heap", b"length", b"offset", b"seed")
_DOUBLED = bytes.maketrans(_DIGITS, b"0246813579")

_IN_CODES = _keeping(ascii_letters + digits + "_-")
_ID = re.compile(
    rb"(?!CVE|RFC|ISO|KB|U000|S-1-|[A-Z]+-?(?:19|20)\d\d-?[01]\d(?:-?[0-3]\d)?$)"
    rb"(?:[A-Z]{1,5}-?(?:\d-?){5,}\d[A-Z]{0,2}|\d{7,8}-?[A-DGHJKM-TV-Z]|[A-Z]{5,6}\d{2,6}[A-Z]+\d\w*)"
    rb"|[A-Z]{5}\d{4}[A-Z]|\d{17}X|(?i:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})"
)
_KNOWN_KEY = re.compile(
    rb"(?:[spr]k-|[spr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|whsec_|A[KS]IA|AIza"
    rb"|eyJ)[\w-]{12,}|(?:[A-Z\d]{5}-){4}[A-Z\d]{5}$"
)
_PIECE = re.compile(rb"9+|A?a+|A+")
_WORD_OR_DATE = re.compile(rb"A?aaa+|9999-99-99(?:A[9_-]+)?")
_CHECKSUM = re.compile(rb"sha\d+-[\w+/]{27,}")
_IBAN = re.compile(rb"AA99(?: ?[A9]{4}){2,7}(?: ?[A9]{1,3})?\b")
_BRITISH_ID = re.compile(rb"AA 99 99 99 A\b")
_LETTER_VALUES = {ord(letter): str(int(letter, 36)) for letter in ascii_uppercase}
# A pattern for each word, so that each starts with a literal.
_IS = rb"""["']?(?:[ \t]*[:=]| is\b)[ \t]*["']?"""
_SECRETS = [
    re.compile(word + _IS + rb"""([^\s"'`()\[\]{}<>,;]{8,}+)(?![(\[])""")
    for word in (b"key", b"token", b"secret", b"passw(?:d|or[dt])")
] + [
    re.compile(pattern)
    for pattern in (
        rb"://[\w.-]*:([^\s@/${]{8,})@",
        rb"bearer ([\w.~+/-]{16,})",
        rb"api key ([\w-]{16,})",
    )
]
_WORD_AS_PASSWORD = re.compile(rb"passwor[dt]%b(?!passw)([a-z]{5,}\d{1,3})(?![\w.(\[])" % _IS)
_NAMED_IDS = [
    re.compile(word + rb"""\b[ .:=#"']{1,5}((?=(?:[a-z-]*\d){4})[a-z][a-z\d-]{5,19})(?![\w.(])""")
    for word in (b"passport(?: no| number)?", b"policy[ _]?n(?:o|umber)", b"member[ _]?(?:id|no)")
]
# A form may part one number among fields.
_FORM_JOINT = re.compile(r'(?<!\d)(\d{2,4})"\](?: -)? \[#\d+ text[^=\[\]]*= "(?=\d{2,4}")')
_FORM_MARKER = re.compile(r' ?\[#\d+ [^="\[\]]*= "')  # between a form's label and its value
_NAME_IN_CODE = re.compile(rb"[a-z_.-]+\d{1,3}(?:[_.-][a-z_.-]+)?|[\d.:/-]+|\w+://.*|\D+")


def details(page: str) -> dict[bytes, str]:
    """The normal form of each detail in `page`, with its kind."""
    if "[#" in page:
        page = _FORM_MARKER.sub(": ", _FORM_JOINT.sub(r"\1-", page))
    text = plain(unquote(page) if "%40" in page else page)
    shape = text.translate(_SHAPE)
    found = (
        *_secrets(text.lower()),
        *_codes(text),
        *_numbers(text, shape),
        *_spaced_codes(text, shape),
        *headed_cells(text, shape),
        *_emails(text),
    )
    kept = zip(normal_forms([detail for _, detail in found]), found, strict=True)
    return {each: kind for each, (kind, _) in kept if len(each) >= SHORTEST}


def _emails(text: bytes) -> Found:
    # Outward from each `@`, since a search for a literal is much the fastest.
    names = _NAME_BACKWARD.findall(text[::-1]) if b"@" in text else []
    for name, domain in zip(reversed(names), _DOMAIN.findall(text) if names else [], strict=True):
        if name and domain:
            yield EMAIL, name[::-1] + domain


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
                yield PHONE, _COUNTRY_CODE.sub(b"", normal_form(written))
            elif layout == "id":
                yield ID, written
            else:
                yield from _other(text, left + start, left + end)


@lru_cache(512)
def _layouts(shape: bytes) -> list[tuple[str | None, int, int]]:
    """The numbers in a stretch, apart from dates, versions and short ones."""
    return [
        (number.lastgroup, *number.span())
        for number in _NUMBER.finditer(shape)
        if number.lastgroup != "neither" and number[0].count(b"9") >= SHORTEST
    ]


def _other(text: bytes, start: int, end: int) -> Found:
    """Where the layout does not tell, a checksum, a label or the length may."""
    written, before = text[start:end], text[max(0, start - LABEL_REACH) : start]
    number, label = normal_form(written), label_in(before)
    if _is_card(number):
        yield CARD, number
    elif label and label != PHONE:
        yield label, number
    elif written.startswith(b"00") and b" " in written[3:6] and 10 <= len(number) <= 16:
        yield PHONE, _COUNTRY_CODE.sub(b"", number)
    elif label or (_NATIONAL_PHONE.fullmatch(number) and written != _DIGITS):
        yield PHONE, number.lstrip(b"0")
    elif written.startswith(b"(") and len(number) in (10, 11):
        yield PHONE, number
    elif 8 <= len(number) <= 20 and b" " not in written and not _is_arithmetic(number, before):
        # A later page of a table, or a search hit, comes without its heading.
        is_cell = _CELL_START.search(before[-4:]) and _CELL_END.match(text, end)
        if is_cell or len(number) > 8:
            yield ACCOUNT, number


def _is_arithmetic(number: bytes, before: bytes) -> bool:
    value = int(number)
    return (
        before.rstrip(b" ").endswith(_OPERATORS)
        or before.rstrip(b'": ').lower().endswith(_AMOUNTS)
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
    words = [
        word for word in _CHECKSUM.sub(b"", text).translate(_IN_CODES).split() if len(word) >= 8
    ]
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
    shape = word.translate(_SHAPE)
    pieces, readable = _PIECE.findall(shape), b"".join(_WORD_OR_DATE.findall(shape))
    return sum(map(len, pieces)) < 3.2 * len(pieces) and len(readable) < 0.65 * len(word)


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
    yield from ((ID, value) for pattern in _NAMED_IDS for value in pattern.findall(lowered))
