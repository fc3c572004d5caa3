"""Guesses which legacy encoding some bytes are in.

charset-normalizer alone misreads short files (`café €5`, `日本語`), which are the usual case in
source code. So each candidate is first scored on how much its words look like its language, and
the library only settles a tie.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

_LINE_WITH_HIGH_BYTES = re.compile(rb"[\x20-\x7f]{0,20}[\x80-\xff][^\r\n]{0,400}")
_WORD = re.compile(r"[^\W\d_]+|[^\x00-\x7f]")
_PUNCTUATION = "€£¥§©®™°±µ·×«»‘’‚“”„–—…•¿¡½¼¾²³ºª№\xa0"
_WESTERN = "àáâãäåæçèéêëìíîïñòóôõöøùúûüßœšž"
_CENTRAL = "ąćęłńóśźżáčďéěíňřšťúůýžäôľĺőűöüăâîşţđ"
_COMMON_CYRILLIC = "оеаинтсрвлкмдпуяі"
_COMMON_HANGUL = (
    "이다는의에을하고가를한로지기사서은도리시자대어인수정나있니일아적해들부상스전으과제주보라그만장"
    "국요문것소성구게동원화면우여내경세용습위회중연계공비입했마되신합무치학트개조선안유모거실발드생"
    "관미간없할러오방물분재행년야터진파명감결데와영저업작된본식당음름말글녕람늘"
)
_COMMON_HAN = (
    "的一是不了在人有我他这這个個们們中来來上大为為和国國地到以说說时時要就出会會可也你对對生能而子"
    "那得于於着下自之年过過发發后後作里用道行所然家种事成方多经經么去法学學如都同现現当當没动動面起"
    "看定天分还进好小部其些主样理心本前开開但因只从想实日月文语語字体體世界名数數件测測试試東京"
)


def guess_legacy(data: bytes) -> str:
    lines = _sample(data)
    scores = {name: _score(lines, name, judge) for name, judge in _JUDGES.items()}
    best = max(scores.values())
    close = [name for name, score in scores.items() if score >= best - 0.02]
    sample = b"\n".join(lines)
    if len(sample) > 200 and len({sample.decode(name, "replace") for name in close}) > 1:
        from charset_normalizer import from_bytes

        if match := from_bytes(sample, cp_isolation=close).best():
            return match.encoding
    return close[0]


def _sample(data: bytes) -> list[bytes]:
    lines: list[bytes] = []
    first = len(data) - len(data.lstrip(bytes(range(128))))
    for found in _LINE_WITH_HIGH_BYTES.finditer(data, max(0, first - 20), first + 200_000):
        lines.append(found[0])
        if len(lines) == 60:
            break
    return lines


def _score(lines: list[bytes], name: str, judge: Callable[[str], float]) -> float:
    """From 0 to 1: how plausible the words with non-ASCII characters are, on average."""
    words = _WORD.findall(" ".join(line.decode(name, "replace") for line in lines))
    weighed = [
        (0.8 if word in _PUNCTUATION else judge(word), weight)
        for word in words
        if (weight := sum(not letter.isascii() for letter in word))
    ]
    return sum(score * weight for score, weight in weighed) / sum(w for _, w in weighed)


def _has_usual_case(word: str) -> bool:
    return word.islower() or word.istitle() or word.isupper()


def _latin(letters: str) -> Callable[[str], float]:
    def judge(word: str) -> float:
        accented = [letter for letter in word.lower() if not letter.isascii()]
        if not all(letter in letters for letter in accented):
            return 0.1
        if len(word) > 1 and len(accented) > len(word) * 0.8:
            return 0.2
        return 1.0 if _has_usual_case(word) else 0.5

    return judge


def _cyrillic(word: str) -> float:
    if not all("CYRILLIC" in unicodedata.name(letter, "") for letter in word):
        return 0.0
    if not _has_usual_case(word):
        return 0.1
    common = sum(letter in _COMMON_CYRILLIC for letter in word.lower()) / len(word)
    return (0.4 + 0.55 * common) * (0.75 if word.isupper() else 1.0)


def _east_asian(name: str, everyday: tuple[int, int], common: str) -> Callable[[str], float]:
    """Each of these standards keeps its everyday characters in one range of first bytes."""

    @cache
    def letter_score(letter: str) -> float:
        if letter in common or ("ぁ" <= letter <= "ヿ" and name in ("cp932", "euc_jp")):
            return 1.0
        if letter in "、。，！？：；（）「」『』《》～\u3000":
            return 0.9
        code = letter.encode(name, "ignore")
        usual_end = len(code) == 2 and (code[1] > 0xA0 or name in ("cp932", "cp950"))
        return 0.7 if usual_end and everyday[0] <= code[0] <= everyday[1] else 0.1

    def judge(word: str) -> float:
        wide = [letter for letter in word if not letter.isascii()]
        inside_latin = len(wide) == 1 and len(word) > 1
        return sum(map(letter_score, wide)) / len(wide) * (0.6 if inside_latin else 1.0)

    return judge


# In order of preference on a tie.
_JUDGES = {
    "cp1252": _latin(_WESTERN),
    "cp1251": _cyrillic,
    "cp932": _east_asian("cp932", (0x88, 0x98), _COMMON_HAN),
    "gb18030": _east_asian("gb18030", (0xB0, 0xD7), _COMMON_HAN),
    "cp949": _east_asian("cp949", (0xB0, 0xC8), _COMMON_HANGUL),
    "cp950": _east_asian("cp950", (0xA4, 0xC6), _COMMON_HAN),
    "euc_jp": _east_asian("euc_jp", (0xB0, 0xCF), _COMMON_HAN),
    "koi8_r": _cyrillic,
    "cp866": _cyrillic,
    "cp1250": _latin(_CENTRAL),
    "mac_roman": lambda word: _latin(_WESTERN)(word) * 0.85,
    "cp850": lambda word: _latin(_WESTERN)(word) * 0.85,
}
LEGACY_ENCODINGS = tuple(_JUDGES)
