"""The user's commands. One grammar serves the command bar, the shell and the chat.

When in doubt it refuses: a misread command changes files.
"""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from sfiles.base.display import one_line, shortened, show_numbers
from sfiles.base.ranges import NUMBERS, ranges_in
from sfiles.base.refusal import Refusal
from sfiles.base.regex import lazy_regex

USAGE = {
    "status": ("status", "Folders, waiting and recent changes, auto-apply, the index"),
    "pending": ("pending", "Each waiting change with its diff"),
    "history": ("history", "Changes made and undone, with their backups"),
    "apply": ("apply [N... | task N | all]", "Make changes in order, or a whole task as one"),
    "reject": ("reject [N... | task N | all] [because TEXT]", "Drop them; the model is told TEXT"),
    "keep": ("keep N... | task N", "Leave them waiting, or bring back a rejected or undone one"),
    "undo": ("undo [N | task N]", "Reverse the last change in effect, or the one named"),
    "grant": (
        "grant FOLDER [read | deny]",
        "Allow reading and proposing, only reading, or nothing",
    ),
    "revoke": ("revoke FOLDER", "Remove a folder's rule"),
    "trust": ("trust FOLDER", "Let checks there run without asking"),
    "untrust": ("untrust FOLDER", "Make checks there ask again"),
    "note": ("note FOLDER: [TEXT]", "Set or clear the note that the model sees for a folder"),
    "check": ("check FOLDER: NAME = [COMMAND]", "Add a check of your own, or remove it"),
    "commits": ("commits FOLDER on | off", "Make each change there a git commit"),
    "memory": ("memory FOLDER on | off", "Make it the folder of the model's own notes"),
    "autoapply": ("autoapply [FOLDER] [TIME] [norun] | off", "Apply changes at once, for a while"),
    "reindex": ("reindex", "Rebuild the name index"),
    "handoff": ("handoff [FOLDER]", "Show the handoff, with the facts as they are now"),
    "resume": ("resume [FOLDER]", "The same, and give it to the model with its next reply"),
    "privacy": ("privacy clear", "Forget the fingerprints of what the model was shown"),
}
DECISIONS = ("apply", "reject", "keep", "undo")
_SWITCHES = ("commits", "memory")
_MARKER = lazy_regex(r"(?<![^\s(,;!?])/files(?=\s|$)", re.IGNORECASE)
_TASK = lazy_regex(r"(?i)task\s*#?([0-9]{1,15})(?![\w#/]|[-–.:][0-9])")
_FILLER = frozenset(
    "please pls thanks thank you it them this that of now ok okay changes change".split()  # noqa: SIM905
)
_EXCEPTION = lazy_regex(
    r"(?i)\b(?:except\w*|but|not|without|apart|aside|besides|other than|save|exclud\w*|minus|skip"
    r"\w*|only|unless|leav\w*|keep\w*|bar|omit\w*|ignor\w*)\b|n['’]t\b|[0-9]"
    r"|\b(?:reject|undo|hold|drop|first|last)\b"
)
_NEGATION = lazy_regex(r"(?i)(?:\bnot|\bnever|n['’]t|\bdont)\s*$")
_FOLDER_CLAUSE = lazy_regex(
    r"(?i)\s*(?:grant|handoff|resume)\b.*?(?=[,.!?]?\s+(?:and|then)\s|[,.!?](?:\s|$))"
)
_TIME = lazy_regex(r"(?i)(?:^|\s)(?:for\s+)?((?:[0-9]{1,6}(?:\.[0-9]+)?\s?[hms][a-z]{0,6}\s?)+)$")
_UNITS = {"h": 3600, "m": 60, "s": 1}
_CONTRARY = ({"apply", "reject"}, {"apply", "keep"}, {"reject", "keep"}, {"apply", "undo"})


class BadUsage(Refusal):
    pass


@dataclass(frozen=True)
class Command:
    """`refused` says why this one will not be carried out; others in its chain still are."""

    verb: str
    numbers: tuple[int, ...] = ()
    all: bool = False
    text: str = ""  # a reason, a note, or a check
    folder: str = ""
    option: str = ""  # read, deny, on, off, norun or json
    seconds: float = 0
    refused: str = ""
    task: int | None = None  # its `numbers`, once they are pinned, are decided all or not at all
    implied: tuple[int, ...] = field(default=(), compare=False)  # only by a range

    @property
    def access(self) -> Literal["write", "read", "deny"]:
        """What a `grant` asks for."""
        return "read" if self.option == "read" else "deny" if self.option == "deny" else "write"


def parse(line: str) -> list[Command]:
    """A line from the command bar or the shell, where `/files` is optional. Raises BadUsage."""
    if own := re.fullmatch(r"(?is)\s*(?:/files\s+)?(check\s.*)", line):
        return [_parse_one(own[1].strip())[0]]  # Its command line may hold anything, /files too.
    pieces = [piece for piece in _MARKER.split(line) if piece.strip()]
    if not pieces:
        raise BadUsage("Type a command.", f"Commands: {', '.join(USAGE)}.")
    return _without_contradictions([_parse_one(piece.strip())[0] for piece in pieces])


def find_in(message: str) -> tuple[list[Command], str]:
    """The `/files` commands anywhere in a chat message, and the message without them."""
    first, *pieces = _MARKER.split(message)
    commands, rest = [], [first]
    for piece in pieces:
        line, newline, later = piece.partition("\n")
        # In a sentence, a folder's name ends with its clause unless it is quoted.
        named = _FOLDER_CLAUSE.match(line) if not re.search('["“]', line) else None
        line, clause = (named[0], line[named.end() :]) if named else (line, "")
        try:
            command, unused = _parse_one(line.strip(), later)
        except BadUsage as fault:
            is_verb = any(word.lower() in USAGE for word in line.split()[:1])
            if not is_verb and rest[-1].rpartition("\n")[2].strip():  # as in `GET /files fails`
                rest.append(f"/files{piece}")
                continue
            command, unused = Command("unknown", refused=str(fault)), line
        if command.verb in DECISIONS and _NEGATION.search(rest[-1]):
            command = Command(
                command.verb, refused=f"Did not {command.verb}: the message says not to."
            )
        commands.append(command)
        rest.append((unused + clause).lstrip(" ") + newline + later)
    return _without_contradictions(commands), "".join(rest).strip() if commands else message


def join_words(words: list[str]) -> str:
    """A shell's arguments as one line. The shell has taken the quotes off a folder's name."""
    verb, *rest = words
    if verb == "check":
        return " ".join([verb, *_with_quotes_restored(rest)])
    if verb not in DECISIONS and rest and re.search(r"\s", rest[0]) and '"' not in rest[0]:
        rest[0] = f'"{rest[0]}"'
    return " ".join([verb, *rest])


def _with_quotes_restored(words: list[str]) -> list[str]:
    """A check's command line is one word, taken as it is, or several, which stay as they split."""
    start = next((at + 1 for at, word in enumerate(words) if "=" in word), len(words))
    if len(line := words[start:]) == 1 and words[start - 1].endswith("="):
        return words
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return words[:start] + [w if w in ("&&", "||", "|", ";") else join([w]) for w in line]


def _parse_one(text: str, later: str = "") -> tuple[Command, str]:
    """Also returns the words that were no part of the command."""
    word, rest = [*re.split(r"\s+", text, maxsplit=1), ""][:2]
    verb = word.lower().rstrip(".,!?;:").replace("-", "")
    if verb not in USAGE:
        unknown = f"{shortened(one_line(word), 30)} is not a command." if word else "No command."
        raise BadUsage(unknown, f"Commands: {', '.join(USAGE)}.")
    if verb in DECISIONS:
        return _decision(verb, rest, later)
    if verb == "privacy" and rest.lower() != "clear":
        raise _usage(verb)
    if verb in ("status", "pending", "history", "reindex", "privacy"):
        if rest.startswith("-") and (verb, rest) != ("status", "--json"):
            raise _usage(verb)
        return Command(verb, option="json" if rest == "--json" else ""), rest
    return _about_folder(verb, rest), ""


def _decision(verb: str, rest: str, later: str) -> tuple[Command, str]:
    command = Command(verb)
    if verb == "reject" and (because := re.search(r"(?i)\bbecause\b:?", rest)):
        command = replace(command, text=rest[because.end() :].strip())
        rest, later = rest[: because.start()], ""
    if re.search(r"(?i)(?:^|\s)--?[a-z]", rest):  # such as --dry-run, which is no filler
        raise _usage(verb)
    if found := NUMBERS.match(rest):
        return _with_numbers(command, found[0], rest[found.end() :])
    if task := _TASK.match(rest):
        rest = rest[task.end() :]
        if not _is_filler(rest) or _EXCEPTION.search(rest) or _EXCEPTION.match(later.strip()):
            refused = f"`{verb} task` takes one task, whole. For some of it, write: {verb} 7 8"
            return replace(command, refused=refused), rest
        return replace(command, task=int(task[1])), rest
    if every := re.match(r"(?i)(all|everything)\b", rest):
        if verb not in ("apply", "reject"):
            raise _usage(verb)
        rest = rest[every.end() :]
        if not _is_filler(rest) or _EXCEPTION.search(rest) or _EXCEPTION.match(later.strip()):
            refused = f"`{verb} all` takes no exceptions. Give the numbers: {verb} 7 8"
            return replace(command, refused=refused), rest
        return replace(command, all=True), rest
    if verb == "keep" or not _is_filler(rest) or _EXCEPTION.search(rest):
        raise _usage(verb)
    return command, rest


def _with_numbers(command: Command, typed: str, rest: str) -> tuple[Command, str]:
    try:
        ranges = ranges_in(typed)
    except ValueError as fault:
        raise BadUsage(str(fault)) from None
    numbers = tuple(dict.fromkeys(number for span in ranges for number in span))
    named = {number for span in ranges for number in (span[0], span[-1])}
    is_range = any(len(span) > 1 for span in ranges)
    if is_range and _EXCEPTION.match(rest.lstrip(" ,.;(")):
        return replace(command, refused="A range takes no exceptions. Write: 1-2 4-6"), rest
    implied = tuple(number for number in numbers if number not in named)
    return replace(command, numbers=numbers, implied=implied), rest


def _is_filler(rest: str) -> bool:
    """Whether nothing but politeness stands before the next clause."""
    clause = re.split(r"(?i)[.!?;]|\b(?:and|then)\b", rest)[0]
    return _FILLER.issuperset(re.findall(r"[^\s,]+", clause.lower()))


def _about_folder(verb: str, rest: str) -> Command:
    folder = ""
    if quoted := re.match(r"""(["'“])(.+?)["'”](?=$|[\s:])""", rest):
        folder, rest = quoted[2], rest[quoted.end() :].strip()
    if verb in ("note", "check"):
        if not folder:
            head = rest.partition("=")[0] if verb == "check" else rest
            colon = re.search(r":(?:\s|$)", head) or re.search(r"\s|$", rest)
            assert colon is not None
            folder, rest = rest[: colon.start()], rest[colon.end() :]
        return _complete(Command(verb, folder=folder, text=rest.removeprefix(":").strip()))
    command = Command(verb)
    options = {"grant": "read|deny|write", "autoapply": "norun|off|on"}
    options |= dict.fromkeys(_SWITCHES, "on|off")
    rest = re.sub(r"(?i)(?:^|,?\s+)(?:please|thanks)[.!]?$", "", rest)
    for _ in range(2):  # TIME and norun come in either order
        if verb == "autoapply" and not command.seconds and (span := _TIME.search(rest)):
            command, rest = replace(command, seconds=_seconds(span[1])), rest[: span.start()]
        option = re.search(rf"(?i)(?:^|\s)({options.get(verb, '(?!)')})$", rest.strip())
        if option and not command.option and (folder or option.start() or verb == "autoapply"):
            command, rest = (
                replace(command, option=option[1].lower()),
                rest.strip()[: option.start()],
            )
    if folder and rest.strip():
        raise _usage(verb)
    return _complete(replace(command, folder=folder or rest.strip()))


def _complete(command: Command) -> Command:
    needs_folder = command.verb not in ("autoapply", "handoff", "resume")
    if (needs_folder and not command.folder) or (command.verb in _SWITCHES and not command.option):
        raise _usage(command.verb)
    if command.verb == "check" and "=" not in command.text:
        raise _usage(command.verb)
    return command


def _seconds(text: str) -> float:
    parts = re.findall(r"([0-9.]+)\s?([hms])", text.lower())
    seconds: float = sum(float(amount) * _UNITS[unit] for amount, unit in parts)
    if not 0 < seconds <= 24 * 3600:
        raise BadUsage("TIME must be more than nothing, and 24h at most.")
    return seconds


def _usage(verb: str) -> BadUsage:
    return BadUsage("That was not understood.", f"Write: {USAGE[verb][0]}")


def _without_contradictions(commands: list[Command]) -> list[Command]:
    return [checked for command in commands for checked in _checked_against(command, commands)]


def _is_open_ended(*pair: Command) -> bool:
    """A bare `undo` is clear beside a bare `apply`, as they never mean the same change at once."""
    if all(command.task is not None for command in pair):
        return pair[0].task == pair[1].task
    if any(command.verb == "undo" for command in pair):
        return any(command.all for command in pair)
    return any(not command.numbers for command in pair)


def _checked_against(command: Command, commands: list[Command]) -> Iterator[Command]:
    contrary = [other for other in commands if {command.verb, other.verb} in _CONTRARY]
    if any(_is_open_ended(command, other) for other in contrary):
        yield Command(command.verb, refused="These commands may contradict. Give each its numbers.")
        return
    disputed = [n for n in command.numbers if any(n in other.numbers for other in contrary)]
    if disputed:
        refused = f"Did not {command.verb} {show_numbers(disputed)}: your commands contradict."
        yield Command(command.verb, refused=refused)
    if not disputed or len(disputed) < len(command.numbers):
        yield replace(command, numbers=tuple(n for n in command.numbers if n not in disputed))
