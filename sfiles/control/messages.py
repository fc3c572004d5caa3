"""The control route's JSON. Its tags and field names are released, so each is spelled out."""

import os
from collections.abc import Iterable
from typing import Any

from sfiles.actions.user.grammar import Command

COMMANDS = "orders"  # the tag of a request to carry commands out, and the key of their list


def carry_out(commands: Iterable[Command]) -> dict[str, Any]:
    return {"do": COMMANDS, COMMANDS: list(map(to_json, commands)), "cwd": os.getcwd()}


def pin(commands: Iterable[Command]) -> dict[str, Any]:
    return {"do": "pin", COMMANDS: list(map(to_json, commands))}


def to_json(command: Command) -> dict[str, Any]:
    sent: dict[str, Any] = {
        "verb": command.verb,
        "numbers": list(command.numbers),
        "all": command.all,
        "text": command.text,
        "folder": command.folder,
        "option": command.option,
        "seconds": command.seconds,
        "refused": command.refused,
    }
    # These came after the first release, so a command without them looks as it did then.
    if command.task is not None:
        sent["task"] = command.task
    if command.implied:
        sent["implied"] = list(command.implied)
    return sent


def from_json(sent: dict[str, Any]) -> Command:
    return Command(
        verb=sent["verb"],
        numbers=tuple(sent.get("numbers", ())),
        all=sent.get("all", False),
        text=sent.get("text", ""),
        folder=sent.get("folder", ""),
        option=sent.get("option", ""),
        seconds=sent.get("seconds", 0),
        refused=sent.get("refused", ""),
        task=sent.get("task"),
        implied=tuple(sent.get("implied", ())),
    )
