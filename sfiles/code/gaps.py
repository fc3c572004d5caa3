"""Valid syntax that the grammars do not know, and how to spell it so that they do.

The result is only parsed, never shown or saved, so it need not mean the same.
"""

import re
from functools import partial

_MACRO = re.compile(
    r"\b(?!NULL\b)(?:[A-Z]{2}\w*|[A-Z]\w*_\w+|__\w+|va_arg|typeid)\b|(?i:for_?each)|_(?:of|entry)\("
)

_JAVASCRIPT = [
    (r"""(?<=["']) (?:with|assert) \{[^{}]{0,200}\}""", ""),
    (r"\bimport (?:defer|source) (?!from)", "import "),
    (r"\b(?:await )?using (?=\w+ (?:=|of) )", "const "),
    (r"\baccessor (?=[\w#])", ""),
    (r"(?<![&|])&(?=[\w #])", "|"),  # a bare & in JSX text
    (r" (?:class|for)=", " a="),
    (r"\bas null\b", "as a"),
]
_TYPESCRIPT = [
    (r"\bexport type \*", "export *"),
    (r"(?<=[<,\s])(?:in out|out) (?=[A-Z])|(?<=<)in |(?<=, )in ", ""),
    (r"\babstract override\b", "abstract"),
    (r"""\bimport\(["'][^()\n]{0,200}\)""", "a"),
    (r"(?m)^\s?[ \t]{0,20}global \{|(?<=\{ )global \{", " namespace a {"),
    (r"(?<=\w)<[^<>`]{1,500}>(?=`)", ""),
    (r"\((?:any|string|number|boolean|symbol|object)\)(?= =>)", "(a)"),
    *_JAVASCRIPT,
]
_C = [
    (r"(?ms)^[ \t]{0,20}# *el(?:se|if).{0,5000}?^[ \t]*# *endif", ""),
    (r"(?m)^[ \t]{0,20}#(?:.*\\\n)*.*", ""),
    (r"\b_BitInt\(\d+\)|\bauto(?= \w+ =)", "int"),
    (r"(?<=\w) \.\.\. [\w']+(?=:)", ""),
    (r"\b(enum \w+) ?: ?[\w ]+", r"\1"),
]
_CPP = [
    (r"(?m)^(?:export )?(?:module|import)\b.*;|\bexport |\bextern template .*;", ""),
    (r"(?<=\()this (?=\w)", ""),
    (r"\bif !?consteval\b", "if (1)"),
    (r"= \{\}(?=[,)])", "= 0"),
    (r"->\*", "->"),
    *_C,
]
_GAPS = {
    "JavaScript": _JAVASCRIPT,
    "TypeScript": _TYPESCRIPT,
    "Go": [
        (r"\bnew\((?![\[*]|map\[|chan )", "a("),
    ],
    "Rust": [
        (r"\bsafe (?=fn|static)", ""),
        (r"(?<=[{,\s])#\[cfg\(.{0,200}\)\]", ""),
        (r"\b(?:try|str)!", "a!"),
        (r"~|\$(?![\w(])", "+"),
    ],
    "Java": [
        (r"\bimport module ", "import "),
        (r"\b(?:super|this)\(", "a("),
        (r"\bcase (?:final )?[\w.]+[ (][^;{}\n]{0,200}?(?= ->)", "case 1"),
        (r"@\w+ ?(?=\.\.\.)", ""),
    ],
    "C": _C,
    "C++": _CPP,
    "shell": [
        (r"\{\w+\}(?=[<>])|\b\d+#(?=\$)", ""),
        (r"<>", "<"),
        (r"\$\{[^{}\n]{1,200}\}", "$a"),
        (r"(?<![$\w])[!@+?*]\([^()\n]{1,200}\)|\\[()<>]", "a"),
        (r"`[^`\n]{1,200}`", "a"),
        (r"""(<<-? ?["']?\w+["']?)[^\n;]{0,200};.*""", r"\1"),
        (r"\b(for \w+) do\b", r"\1; do"),
    ],
}


def respelled(language: str, text: str) -> str:
    """Every line keeps its number."""
    for pattern, plain in _GAPS.get(language, []):
        text = re.sub(pattern, partial(_in_place_of, plain), text)
    return text


def may_be_macro(language: str, text: str, line: int) -> bool:
    """Whether a macro could explain an error there. None explains a bracket left open."""
    is_balanced = all(text.count(left) == text.count(right) for left, right in ("{}", "()"))
    nearby = text.split("\n")[max(0, line - 2) : line + 1]
    return language in ("C", "C++") and is_balanced and any(map(_MACRO.search, nearby))


def _in_place_of(plain: str, found: re.Match[str]) -> str:
    return found.expand(plain) + "\n" * found[0].count("\n")
