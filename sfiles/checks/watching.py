"""A check in watch mode has done its work, but would wait for changes for ever."""

import asyncio

from sfiles.base.regex import lazy_regex
from sfiles.checks.commands import Command
from sfiles.checks.output import Output
from sfiles.checks.verdict import TOTALS

QUIET_SECONDS = 1.0
_LAST_LINES = 15
_WAITING = lazy_regex(r"(?i)\b(?:wait|watch)ing for (?:file )?changes|^Watch Usage")
_WATCH_OPTION = lazy_regex(r"--watch(?:All)?(?![\w=-])")
_FAILED = lazy_regex(r"\b[1-9]\d* (?:fail|error)|\bfail [1-9]|^\W*FAIL|^Failed running")


async def until_watching(command: Command, output: Output) -> None:
    """Returns once the command has given its result and gone quiet."""
    earlier = None
    while True:
        await asyncio.sleep(QUIET_SECONDS)
        ending = _ending(output)
        has_said_so = any(map(_WAITING.search, ending[-8:]))
        was_told_to = _WATCH_OPTION.search(command.shown) and any(map(TOTALS.match, ending))
        if command.role == "check" and ending == earlier and (has_said_so or was_told_to):
            return
        earlier = ending


def reports_failure(output: Output) -> bool:
    """With no exit status, the closing lines must tell."""
    return any(map(_FAILED.search, _ending(output)))


def _ending(output: Output) -> list[str]:
    return [output.plain(index) for index in range(max(0, len(output) - _LAST_LINES), len(output))]
