"""Guesses which legacy encoding some bytes are in, by how much the words look like a language.

charset-normalizer is not used: it misreads short files (`café €5`, `日本語`), which are the usual
case in source code, and takes long Spanish ones for Central European.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import cache, partial

Judge = Callable[[str], float]

_SAMPLE_BYTES = 3000
_LINE_WITH_HIGH_BYTES = re.compile(rb"[\x20-\x7f]{0,12}[\x80-\xff][^\r\n]{0,300}")
# A sign in the middle of a word is a letter of some other encoding, and so counts against this one.
_WORD = re.compile(r"[^\W\d_]+(?:[¿¡±¶£¥§©®«»][^\W\d_]+)*|[^\x00-\x7f]")
_PUNCTUATION = frozenset("€£¥§©®™°±µ·×÷«»‹›‘’‚“”„–—…•´¿¡½¼¾²³ºª№\xa0")
_WESTERN = ("àâçéèêëîïôùûüœ", "äöüßé", "áéíóúñü", "áàâãçéêíóôõú", "àèéìòù", "åäöæøé", "áðéíóúýþæö")
_CENTRAL = ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíľĺňóôšťúýž", "áéíóöőúüű", "ăâîşţ", "čćđšž")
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
    """`data` must hold a byte that is not ASCII."""
    sample = _sample(data)
    return max(_CANDIDATES, key=lambda name: _score(sample, name))


def _sample(data: bytes) -> bytes:
    """The first stretches with non-ASCII bytes, each starting where a character does."""
    sample = b""
    for found in _LINE_WITH_HIGH_BYTES.finditer(data):
        sample += found[0] + b"\n"
        if len(sample) > _SAMPLE_BYTES:
            break
    return sample


def _score(sample: bytes, name: str) -> float:
    """Up to 1: how plausible the non-ASCII characters are on average, in the best language."""
    doubt, judges = _CANDIDATES[name]
    weights = Counter[str]()
    for word in _WORD.findall(sample.decode(name, "replace")):
        if not word.isascii():
            weights[word] += len(word) - len(word.encode("ascii", "ignore"))
    best = max(
        sum((1.0 if word in _PUNCTUATION else judge(word)) * n for word, n in weights.items())
        for judge in judges
    )
    return (best - doubt) / weights.total()


def _has_usual_case(word: str) -> bool:
    return word.islower() or word.istitle() or word.isupper()


def _latin(alphabets: tuple[str, ...]) -> list[Judge]:
    """A judge for each language. A word from one of its neighbours is only a little less likely."""
    family = frozenset("".join(alphabets))

    def judge(alphabet: frozenset[str], word: str) -> float:
        accented = [letter for letter in word.lower() if not letter.isascii()]
        if not family.issuperset(accented):
            return 0.1
        if len(word) > 1 and len(accented) > len(word) * 0.8:
            return 0.2
        if not _has_usual_case(word):
            return 0.4
        if len(word) == 1 and word.lower() not in "àáåèéí":
            return 0.5
        return 1.0 if alphabet.issuperset(accented) else 0.8

    return [partial(judge, frozenset(alphabet)) for alphabet in alphabets]


def _cyrillic(word: str) -> float:
    if not all("CYRILLIC" in unicodedata.name(letter, "") for letter in word):
        return 0.0
    if not _has_usual_case(word):
        return 0.1
    common = sum(letter in _COMMON_CYRILLIC for letter in word.lower()) / len(word)
    return (0.4 + 0.55 * common) * (0.75 if word.isupper() else 1.0)


def _east_asian(name: str, everyday: tuple[int, int], common: str) -> list[Judge]:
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

    return [judge]


# The number is the doubt that a rarer encoding must overcome. It fades as the sample grows.
_CANDIDATES: dict[str, tuple[float, list[Judge]]] = {
    "cp1252": (0.0, _latin(_WESTERN)),
    "cp1251": (0.05, [_cyrillic]),
    "cp932": (0.05, _east_asian("cp932", (0x88, 0x98), _COMMON_HAN)),
    "gb18030": (0.05, _east_asian("gb18030", (0xB0, 0xD7), _COMMON_HAN)),
    "cp949": (0.05, _east_asian("cp949", (0xB0, 0xC8), _COMMON_HANGUL)),
    "cp950": (0.05, _east_asian("cp950", (0xA4, 0xC6), _COMMON_HAN)),
    "euc_jp": (0.1, _east_asian("euc_jp", (0xB0, 0xCF), _COMMON_HAN)),
    "koi8_r": (0.2, [_cyrillic]),
    "cp866": (0.2, [_cyrillic]),
    "cp1250": (0.25, _latin(_CENTRAL)),
    "iso8859_2": (0.3, _latin(_CENTRAL)),
    "mac_roman": (0.45, _latin(_WESTERN)),
    "cp850": (0.45, _latin(_WESTERN)),
}
LEGACY_ENCODINGS = tuple(_CANDIDATES)
