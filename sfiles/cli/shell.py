"""The user's commands from a shell: sent to the running app, or done on the stored state."""

import os
import sys
import time
from typing import Any

from sfiles.actions.user import grammar
from sfiles.base import endpoint
from sfiles.base.display import visible
from sfiles.base.locations import DataFolder
from sfiles.base.processes import CHILD_MARK
from sfiles.base.refusal import Refusal
from sfiles.control import messages

_PATIENCE_SECONDS = 30
_STYLES = {"+": "green", "-": "red", "@": "cyan", "#": "bold", "!": "yellow"}


def refuse_inside_a_run() -> None:
    if os.environ.get(CHILD_MARK):
        raise Refusal("The user's commands are refused inside a process that sfiles started.")


def command(data: DataFolder, words: list[str]) -> int:
    refuse_inside_a_run()
    try:
        commands = grammar.parse(grammar.join_words(words))
    except grammar.BadUsage as fault:
        print(visible(str(fault)), file=sys.stderr)
        return 2
    # A shell drops `#4` as a comment, so a bare `apply` may not be what was meant.
    may_infer = any(given.verb in (*grammar.DECISIONS, "autoapply") for given in commands)
    if may_infer and _is_at_terminal():
        pinned = send(data, messages.pin(commands))
        if not all(map(_agrees, pinned["questions"])):
            raise Refusal("Nothing was done.")
        commands = list(map(messages.from_json, pinned[messages.COMMANDS]))
    answer = send(data, messages.carry_out(commands))
    return _show(answer, as_diff=commands[0].verb == "pending")


def call(data: DataFolder, tool: str, arguments: dict[str, str]) -> int:
    refuse_inside_a_run()
    return _show(send(data, {"do": "call", "tool": tool, "arguments": arguments}))


def send(data: DataFolder, body: dict[str, Any]) -> dict[str, Any]:
    """Waits out an app that is just starting, or another command that has the stored state."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            answer: dict[str, Any] | None = endpoint.post(data, "control", body)
        except endpoint.NotRunning:
            from sfiles.cli.stored import on_stored_state

            answer = on_stored_state(data, body)
        if answer is not None:
            if "error" in answer:
                raise Refusal(answer["error"])
            return answer
    raise Refusal("Another sfiles has the data folder and does not answer.", "Try again later.")


def _is_at_terminal() -> bool:
    # Windows calls NUL a terminal too, so the output must be one as well.
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def _agrees(question: str) -> bool:
    print(f"{visible(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _show(answer: dict[str, Any], *, as_diff: bool = False) -> int:
    for text in map(visible, answer.get("done", [])):
        if as_diff and sys.stdout.isatty():
            from rich.console import Console
            from rich.text import Text

            lines = (Text(line, _STYLES.get(line[:1], "")) for line in text.split("\n"))
            Console().print(Text("\n").join(lines), soft_wrap=True)
        else:
            print(text)
    for text in answer.get("refused", []):
        print(visible(text), file=sys.stderr)
    return 1 if answer.get("refused") else 0
