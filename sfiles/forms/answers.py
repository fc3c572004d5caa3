"""A model's answers, in the shapes that models send, as a mapping from number to text."""

import json
import re
from collections.abc import Iterator

from sfiles.base.display import one_line, shortened
from sfiles.base.refusal import Refusal

_HOW = 'Send one "number: answer" a line, with the numbers from read_form, such as "3: Ada".'
_FENCE = re.compile(r"\A```\w*\n|\n?```\Z")
_NUMBERED = re.compile(
    r"""\s*(?:[-*]\ +)?(?:
      \[\#(\d{1,6})[^\]]*\]\s*[:=]?
    | \#(\d{1,6})\s*[:：=]
    | (?:\*\*)?(?:[Ff]ield\ )?\[?\#?(\d{1,6})\]?(?:\ \([^)]*\))?(?::\*\*|(?:\*\*)?\s*[:：])
    )(.*)""",
    re.VERBOSE,
)
# A JSON string, or what Python and JavaScript write for one.
_LOOSE = re.compile(r"""["](?:\\.|[^"\\])*"?|'((?:\\.|[^'\\])*)'|(\b\d++(?=\s*:)|True|False)""")
_TIME = re.compile(r"\s*[012]?\d:[0-5]\d(?!\d)")
_SPACED = re.compile(r"\s*#?\d+:( |$)")
_NUMBER_KEYS = ("number", "field", "id")
_ANSWER_KEYS = ("answer", "value", "text")


class _Pairs(list[tuple[str, object]]):
    """A JSON object that keeps a repeated key, where a dict would silently drop one answer."""


def parse_answers(text: str) -> dict[int, str]:
    text = _FENCE.sub("", re.sub(r"\r\n?", "\n", text).strip()).strip()
    is_json = text.startswith(("{", "[")) and not _NUMBERED.match(text)
    answers: dict[int, str] = {}
    for number, answer in _from_json(_load(text)) if is_json else _from_lines(text):
        if answers.setdefault(number, answer) != answer:
            raise Refusal(f"#{number} has two different answers.", "Send each number once.")
    if not answers:
        raise Refusal("There are no answers.", _HOW)
    return answers


def _from_lines(text: str) -> Iterator[tuple[int, str]]:
    if "\n" not in text:  # some models escape their newlines twice
        text = re.sub(r"\\n(?=#?\d+:)", "\n", text)
    if "\n" not in text and re.search(r"[,;] #?\d+: ", text):
        raise Refusal("Several answers stand on one line.", _HOW)
    entries: list[tuple[int, list[str]]] = []
    # Among lines written "3: Ada", one that starts "10:30" is a time, not an answer to #10.
    spaced = _SPACED.match(text)
    for line in text.split("\n") if text else ():
        found = _NUMBERED.fullmatch(line)
        if found and not (spaced and _TIME.match(line)):
            entries.append((int(found[1] or found[2] or found[3]), [found[4].strip()]))
        elif entries:
            entries[-1][1].append(line.strip())
        else:
            raise Refusal(f'"{shortened(one_line(line), 40)}" has no field number.', _HOW)
    for number, lines in entries:
        answer = "\n".join(lines).strip()
        quoted = re.fullmatch(r'"([^"]*)"', answer)
        yield number, quoted[1] if quoted else answer


def _load(text: str) -> object:
    try:
        # Numbers stay as typed: 12.50 must not become 12.5.
        return json.loads(
            _LOOSE.sub(_as_json, text),
            object_pairs_hook=_Pairs,
            parse_float=str,
            parse_int=str,
            strict=False,
        )
    except (ValueError, RecursionError):
        raise Refusal("The answers start like JSON but are not valid JSON.", _HOW) from None


def _as_json(found: re.Match[str]) -> str:
    if found.lastindex is None:
        return found[0]
    inner = found[found.lastindex].replace("\\'", "'")
    return '"' + re.sub(r'(?<!\\)"', r'\\"', inner) + '"'


def _from_json(value: object) -> Iterator[tuple[int, str]]:
    if isinstance(value, _Pairs):
        named = dict(value)
        numbers = [named[key] for key in _NUMBER_KEYS if key in named]
        answers = [named[key] for key in _ANSWER_KEYS if key in named]
        if numbers and answers:
            yield _number(numbers[0]), _answer(answers[0])
        elif list(named) == ["answers"]:
            yield from _from_json(named["answers"])
        else:
            yield from ((_number(key), _answer(answer)) for key, answer in value)
    elif isinstance(value, list):
        for item in value:
            if type(item) is list and len(item) == 2:
                yield _number(item[0]), _answer(item[1])
            else:
                yield from _from_json(item)
    else:
        yield from _from_lines(str(value))


def _number(key: object) -> int:
    if found := re.fullmatch(r"\s*#?(\d{1,6})\s*", str(key)):
        return int(found[1])
    raise Refusal(f'"{shortened(one_line(str(key)), 40)}" is not a field number.', _HOW)


def _answer(value: object) -> str:
    if isinstance(value, _Pairs):
        raise Refusal("An answer must be text, not a JSON object.", _HOW)
    if isinstance(value, list):
        return "\n".join(map(_answer, value))
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else str(value).strip()
