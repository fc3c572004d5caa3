"""Splits a command line into its simple commands, each as words with the quoting taken off."""

import re

from sfiles.base.refusal import Refusal
from sfiles.base.regex import lazy_regex

Part = list[str]

_DEEPEST = 20
_CMD_TOKEN = lazy_regex(r'"([^"]*)"?|\^(.?)|([<>]&|[^&|()\s])|(\s)|.')


def cmd_parts(line: str) -> list[Part]:
    """For cmd.exe, where only `"` quotes and `^` escapes."""
    parts = [[""]]
    for token in _CMD_TOKEN.finditer(line):
        if token.lastindex is None:
            parts.append([""])
        elif token[4]:
            parts[-1].append("")
        else:
            parts[-1][-1] += token[token.lastindex]
    found = _without_blanks(parts)
    # `for /f %x in ('command')` is cmd's substitution.
    inner = re.findall(r"(?i)\bin\s*\(\s*['`](.*?)['`]\s*\)", line)
    return found + [part for command in inner for part in cmd_parts(command)]


def sh_parts(line: str) -> list[Part]:
    """For sh. The commands inside substitutions and subshells are parts too."""
    found: list[Part] = []
    _scan(line, 0, "", found, 0)
    return _without_blanks(found)


def _scan(line: str, at: int, closer: str, found: list[Part], depth: int) -> int:
    """Reads from `at` up to `closer`, and returns the position after that."""
    if depth > _DEEPEST:
        raise _unreadable()
    words, quoted = [""], False
    found.append(words)
    while at < len(line):
        letter, pair = line[at], line[at : at + 2]
        at += 1
        if letter == "\\":
            words[-1] += pair[1:]
            at += 1
        elif letter == '"':
            quoted = not quoted
        elif pair == "$(":
            at = _scan(line, at + 1, ")", found, depth + 1)
            words[-1] += "$()"
        elif letter == "`":
            inner, at = _until(r"((?:\\.|[^\\`])*)`", line, at)
            _scan(re.sub(r"\\([\\`$])", r"\1", inner), 0, "", found, depth + 1)
            words[-1] += "$()"
        elif quoted:
            words[-1] += letter
        elif pair == "$'":  # Shells disagree about where this kind of quote ends.
            raise _unreadable()
        elif letter == "'":
            inner, at = _until(r"([^']*)'", line, at)
            words[-1] += inner
        elif letter == closer:
            return at
        elif pair in (">&", "<&", ">|"):
            words[-1] += pair
            at += 1
        elif letter in "|&;()":
            if letter == "(":
                at = _scan(line, at, ")", found, depth + 1)
            found.append(words := [""])
        elif letter in " \t":
            words.append("")
        elif letter in "<>" and not re.fullmatch(r"[\d<>]*", words[-1]):
            words.append(letter)
        else:
            words[-1] += letter
    if quoted or closer:
        raise _unreadable()
    return at


def _until(pattern: str, line: str, at: int) -> tuple[str, int]:
    if found := re.compile(pattern).match(line, at):
        return found[1], found.end()
    raise _unreadable()


def _without_blanks(parts: list[Part]) -> list[Part]:
    return [words for part in parts if (words := [word for word in part if word])]


def _unreadable() -> Refusal:
    return Refusal(
        "The command's quotes or brackets cannot be followed.", "Send a simpler command line."
    )
