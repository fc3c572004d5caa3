"""What kind of thing a message asks for. Where its words leave doubt, it is none of these."""

import re

_REMOVE = r"remove|delete|drop|erase|get rid of|take (?:\S+ ){1,4}?(?:off|out)|cross (?:off|out)"
_WRITE = (
    "add|append|bump|change|comment|copy|correct|create|edit|fix|increase|insert|lower|make|mark"
    "|move|put|raise|rename|replace|set|swap|switch|tick|turn|update|write"
)
_LEAD_IN = r"(?:(?:please|also|now|then|just|(?:can|could|would) you) )*"
_ORDER = re.compile(rf"(?i){_LEAD_IN}(?:(?P<removes>{_REMOVE})|{_WRITE})\b")
_QUESTION = re.compile(
    r"(?i)¿?(?:what(?! about| if)|when|where|who|which|how (?:much|many|long|old|often)|is|are"
    r"|does|do (?:i|we)|did|was|wann|wo|wer|welche\w*|wie ?viele?|quel\w*|quand|où|combien"
    r"|qué|cuál\w*|cuándo|dónde|cuánt\w+|quando|dove|quant\w+|qual\w*)\b"
)
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n")
_CLAUSE_END = re.compile(r"(?i)(?<=[.?!])\s+|\n|[,;]? (?:and|then|so|but) |[,;] | - ")
_QUOTED = re.compile(r"\"[^\"\n]*\"|“[^”\n]*”|(?<!\w)'[^'\n]*'(?!\w)")
_NEXT_SETTING = re.compile(r"(?i)(?:the )?[\w.-]+(?: [\w.-]+)? to \S+")
_WHICH_FILE = re.compile(
    r"(?i)\b(?:which|what) (?:\w+ ){0,2}(?:file|document|note)s?\b|\bwhere\b.*\b(?:defined|used)\b"
)
_COUNTS = re.compile(r"(?i)\b(?:how many|number of|count|wie ?viele|combien|cuánt[oa]s|quanti)\b")


def is_question(message: str) -> bool:
    """Whether it asks to be told something, and for nothing else."""
    sentences = _SENTENCE_END.split(message.strip())
    asks = [s for s in sentences if s.endswith("?")] or sentences[:1]
    starts = (part for sentence in asks for part in sentence.split(", ")[:2])
    return any(map(_QUESTION.match, starts)) and not jobs_in(message)


def asks_for_file(message: str) -> bool:
    return bool(_WHICH_FILE.search(message))


def asks_for_count(message: str) -> bool:
    return bool(_COUNTS.search(message))


def jobs_in(message: str) -> list[str]:
    """The changes that it orders, each in its own words: `set a to 1 and b to 2` has two."""
    jobs: list[str] = []
    follows_job = False
    for clause in _clauses(message):
        # The file's name may come first, with no comma after it.
        clause = re.sub(r"(?i)^in (?:my |the )?\S+\.\w+ ", "", clause)
        is_setting = follows_job and " to " in jobs[-1] and _NEXT_SETTING.fullmatch(clause)
        if is_setting and re.match(rf"(?i){_LEAD_IN}(?:set|change)", jobs[-1]):
            clause = f"set {clause}"
        if follows_job := bool(_ORDER.match(clause)):
            jobs.append(clause)
    return jobs


def only_removes(message: str) -> bool:
    orders = [_ORDER.match(job) for job in jobs_in(message)]
    return bool(orders) and all(order and order["removes"] for order in orders)


def _clauses(message: str) -> list[str]:
    """Text in quotes is never cut, as it is to be written and not obeyed."""
    masked = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), message)
    edges = [0, *(at for end in _CLAUSE_END.finditer(masked) for at in end.span()), len(message)]
    spans = zip(edges[::2], edges[1::2], strict=True)
    return [message[start:end].strip(" .?!") for start, end in spans]
