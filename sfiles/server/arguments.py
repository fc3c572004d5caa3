"""Repairs a call's arguments. One with no known meaning stops any tool that changes things."""

import json
import re
from typing import Any

from sfiles.base.display import one_line, shortened
from sfiles.base.refusal import Refusal
from sfiles.server.tools import BOOLEANS, Tool

# Other file tools' names for the same things, in lower case and without underscores.
_ALIASES = {
    "path": "filepath file filename folder dir directory dirpath folderpath targetfile pdf form",
    "file": "path filepath filename targetfile source src from folder glob",
    "words": "query text pattern search term keywords word name question",
    "hint": "file filename filepath path",
    "sql": "query statement",
    "sheet": "sheetname worksheet tab",
    "value": "newvalue to",
    "where": "position location",
    "old_name": "old oldtext oldword from",
    "new_name": "new newtext newword to",
    "new_file": "destination dest to target newpath newname newfilename",
    "folder": "path dir directory dirpath folderpath root cwd project",
    "old_text": "oldstring oldstr old oldcontent search find original",
    "new_text": "newstring newstr new newcontent replace replacement",
    "replace_all": "all global",
    "content": "contents text filetext body data",
    "text": "pattern query search searchtext term string content line item note memory fact",
    "query": "pattern name text search filename glob",
    "glob": "include filepattern fileglob",
    "regex": "isregex useregex regexp",
    "match_case": "casesensitive",
    "around": "context contextlines",
    "lines": "range linerange line",
    "containing": "filter contains pattern search",
    "pages": "page",
    "symbol": "symbolname function functionname method class classname",
    "source": "src from path sources sourcepath",
    "destination": "dest dst to target destinationpath newpath",
    "cells": "changes values edits updates",
    "answers": "fields values data",
    "save_as": "output outputpath",
    "name": "key setting script scriptname command target",
    "only": "test testname testfile file filter",
    "command": "cmd",
    "code": "javascript js typescript script source expression",
    "action": "command cmd",
    "next_step": "next nextsteps",
}
# What Python's open() takes. These ask only for what is done anyway.
_IDLE = {("mode", "w"), ("encoding", "utf-8")}
_WRAPPERS = (["arguments"], ["parameters"], ["properties"], ["input"])
_RANGE_KEYS = {"offset", "limit", "head", "tail", "startline", "endline"}
_MAY_BE_EMPTY = {"old_text", "new_text", "content", "tried", "value"}
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def repair(tool: Tool, sent: object) -> dict[str, Any]:
    given = _as_table(tool, sent)
    if "lines" in tool.arguments:
        given = _with_line_range(given)
    arguments: dict[str, Any] = {}
    for key, value in given.items():
        if (key, str(value).lower()) in _IDLE or not (name := _name_for(tool, key)):
            continue
        if value is None or (value == "" and name not in _MAY_BE_EMPTY):
            continue
        value = _flag(name, value) if name in BOOLEANS else _text(name, value)
        if arguments.setdefault(name, value) != value:
            raise Refusal(f"{name} was sent twice, differently.", _usage(tool))
    if missing := [name for name in tool.required if name not in arguments]:
        raise Refusal(f"{' and '.join(missing)} must be sent.", _usage(tool))
    return arguments


def _as_table(tool: Tool, sent: object) -> dict[str, Any]:
    for _ in range(3):  # wrapped in a string, an `arguments` key, or both
        if isinstance(sent, str):
            try:
                sent = json.loads(sent or "{}")
            except (ValueError, RecursionError):
                break
        elif isinstance(sent, dict) and list(sent) in _WRAPPERS:
            (sent,) = sent.values()
    if sent is None or isinstance(sent, dict):
        return sent or {}
    raise Refusal("The arguments are not a JSON object.", _usage(tool))


def _plain(key: str) -> str:
    return re.sub(r"[\s_-]", "", key).lower()


def _name_for(tool: Tool, key: str) -> str:
    exact = [name for name in tool.arguments if _plain(name) == _plain(key)]
    meant = [name for name in tool.arguments if _plain(key) in _ALIASES.get(name, "").split()]
    if not exact + meant:
        if _plain(key) in ("why", "reason") and not tool.only_reads:
            return "why"  # Every tool that proposes takes it, even where it is not listed.
        if tool.only_reads:
            return ""
        raise Refusal(f"{tool.name} has no {shortened(one_line(key), 40)}.", _usage(tool))
    return (exact + meant)[0]


def _with_line_range(given: dict[str, Any]) -> dict[str, Any]:
    others = {key: value for key, value in given.items() if _plain(key) not in _RANGE_KEYS}
    sent = {_plain(k): str(v) for k, v in given.items() if k not in others and v not in (None, "")}
    if not sent:
        return others
    alone = len(sent) == 1 or not {"head", "tail"} & sent.keys()
    if (
        others.get("lines")
        or not alone
        or not all(re.fullmatch("[0-9]{1,9}", v) for v in sent.values())
    ):
        raise Refusal("That range is not clear.", 'Send only lines, such as "1-40" or "last 40".')
    numbers = {key: int(value) for key, value in sent.items()}
    first = max(1, numbers.get("offset", numbers.get("startline", 1)))
    count = numbers.get("limit", numbers.get("head"))
    last = numbers.get("endline", first + count - 1 if count else None)
    if "tail" in numbers:
        return others | {"lines": f"last {numbers['tail']}"}
    return others | {"lines": f"{first}-{last}" if last else str(first)}


def _flag(name: str, value: object) -> bool:
    if (flag := _TRUTH.get(str(value).strip().lower())) is None:
        raise Refusal(f"{name} must be true or false.", f"Send {name}=true, or leave it out.")
    return flag


def _text(name: str, value: object) -> str:
    if isinstance(value, list) and name == "cells" and all(isinstance(v, str) for v in value):
        value = "\n".join(value)
    elif isinstance(value, dict | list) and name in ("value", "cells"):
        value = json.dumps(value, ensure_ascii=False)
    elif isinstance(value, dict | list) and name in ("content", "answers"):
        value = json.dumps(value, indent=2, ensure_ascii=False) + "\n"
    elif isinstance(value, list) and all(isinstance(item, str | int) for item in value):
        joiners = {"source": "\n", "pages": ",", "lines": "-", "tried": "\n", "next_step": "\n"}
        joiners["withdraw"] = ","
        if name in joiners or len(value) == 1:
            value = joiners.get(name, "").join(map(str, value))
    elif isinstance(value, int | float):
        is_count = name not in _MAY_BE_EMPTY and isinstance(value, float) and value.is_integer()
        value = json.dumps(int(value) if is_count else value)
    if not isinstance(value, str):
        raise Refusal(f"{name} must be one string.", "Make one call for each.")
    if re.search("[\ud800-\udfff]", value):
        raise Refusal(f"{name} holds half of a character.", "Send whole characters, not \\u codes.")
    return value


def _usage(tool: Tool) -> str:
    optional = f" Optional: {', '.join(tool.optional)}." if tool.optional else ""
    return (f"Send {', '.join(tool.required)}." if tool.required else "") + optional
