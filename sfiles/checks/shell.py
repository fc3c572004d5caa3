"""A command line of the model's own, held against the user's allow and deny lists.

This is a guard rail, not a sandbox: a program that is allowed can start any other.
"""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from sfiles.access.gate import Checked
from sfiles.base.display import one_line, shortened
from sfiles.base.refusal import Refusal
from sfiles.base.regex import lazy_regex
from sfiles.checks.commands import Command
from sfiles.checks.shellparts import Part, cmd_parts, sh_parts

_LONGEST = 4000
_KEYWORDS = frozenset("! { } if then elif else fi while until do done esac".split())  # noqa: SIM905
# Programs that run their arguments.
_WRAPPERS = frozenset(
    """
    bash builtin busybox call cmd command dash doas env eval exec find fish for if ksh nice nohup
    npx powershell pwsh setsid sh start stdbuf sudo time timeout watch xargs zsh
    """.split()  # noqa: SIM905
)
_BEFORE_PROGRAM = lazy_regex(r"\w+=.*|\d*[<>].*")


def shell_command(line: str, folder: Checked, allow: Sequence[str], deny: Sequence[str]) -> Command:
    line = line.strip()
    if folder.rule.access != "write":
        raise Refusal(f"{folder} is granted read-only.", "Ask the user to allow changes there.")
    if not line or len(line) > _LONGEST:
        raise Refusal("The command is empty or too long.", "Send one short command line.")
    if one_line(line.expandtabs()) != line.expandtabs():
        raise Refusal(
            "The command has a line break or a hidden character.",
            "Send one line; join commands with &&.",
        )
    if allow or deny:
        for part in _parts(line):
            _require_permitted(part, allow, deny)
    return Command(f"$ {shortened(line, 60)}", folder.path, shell_argv(line), line)


def shell_argv(line: str) -> tuple[str, ...]:
    if sys.platform == "win32":
        return (os.environ.get("COMSPEC", "cmd.exe"), "/d", "/s", "/c", line)
    return ("/bin/sh", "-c", "--", line)


def _parts(line: str) -> list[Part]:
    return cmd_parts(line) if sys.platform == "win32" else sh_parts(line)


def _require_permitted(part: Part, allow: Sequence[str], deny: Sequence[str]) -> None:
    shown = shortened(" ".join(part), 80)
    for reading in _readings(part):
        if pattern := _first_match(reading.casefold(), [entry.casefold() for entry in deny]):
            raise Refusal(
                f"`{shown}` matches `{pattern}` in the user's deny list.",
                "Do not work around it; tell the user what you need.",
            )
    while part and part[0] in _KEYWORDS:
        part = part[1:]
    if allow and part and not _first_match(" ".join(part), allow):
        raise Refusal(
            f"`{shown}` is not in the user's allow list.",
            f"Allowed: {shortened(', '.join(allow), 300)}",
        )


def _readings(part: Part, depth: int = 0) -> Iterator[str]:
    """The ways in which a part may name a program: `sudo /bin/rm x` also reads as `rm x`."""
    anywhere = False
    for start, word in enumerate(part):
        program = re.sub(r"(?i).*[/\\]|\.(exe|cmd|bat|com)$|^@", "", word)
        yield " ".join(part[start:])
        yield " ".join([program, *part[start + 1 :]])
        if anywhere and " " in word and depth < 3:  # the text after `sh -c`
            for inner in _parts(word):
                yield from _readings(inner, depth + 1)
        anywhere |= program.casefold() in _WRAPPERS or word.endswith(("<", ">"))
        if not (anywhere or word in _KEYWORDS or _BEFORE_PROGRAM.fullmatch(word)):
            return


def _first_match(text: str, patterns: Sequence[str]) -> str | None:
    """Only `*` is special, and `git *` also matches a bare `git`."""
    for pattern in patterns:
        shape = re.sub(r"[\[?]", r"[\g<0>]", " ".join(pattern.split()))
        if sys.platform == "win32":
            text, shape = text.casefold(), shape.casefold()
        if fnmatchcase(text, shape) or fnmatchcase(text, shape.removesuffix(" *")):
            return pattern
    return None
