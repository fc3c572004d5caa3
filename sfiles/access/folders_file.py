"""The `[[folder]]` blocks of `folders.toml`, read and rewritten with the comments kept."""

import re
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import Any

from sfiles.base.app_files import parse_toml, toml_text, toml_value, write_toml
from sfiles.base.refusal import Refusal
from sfiles.base.regex import lazy_regex

Entry = dict[str, Any]

_STRING = r""""{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"(?:\\.|[^"\\\n])*"|'[^'\n]*?[']"""
_COMMENT = lazy_regex(rf"{_STRING}|(#.*\n)")
_HEADER = lazy_regex(rf"{_STRING}|#.*|(^[ \t]*\[\[[ \t\"']*folder[ \t\"']*\]\])", re.MULTILINE)


def read_entries(file: Path) -> list[Any]:
    # The first release wrote `folder = [...]`, after which TOML allows no [[folder]] block.
    # So the top of the file is parsed apart from the blocks.
    top, *blocks = _pieces(file)
    entries = []
    for text in (top, "\n" * top.count("\n") + "".join(blocks)):
        table = parse_toml(file, text)
        found = table.pop("folder", [])
        if table or not isinstance(found, list):
            raise Refusal(f"{file} may hold only [[folder]] tables.", "Mend it.")
        entries += found
    return entries


def write_entries(file: Path, entries: list[Entry | None]) -> None:
    """Each replaces the entry read at its position, or with None removes it. The rest are added."""
    text, *blocks = _pieces(file)
    if (inline := parse_toml(file, text).get("folder")) is not None:
        text = _comments(text)
        blocks = [""] * len(inline) + blocks
    for block, entry in zip_longest(blocks, entries):
        if not entry:
            text += _comments(block or "")
        elif block:
            text += _changed(block, entry)
        else:
            text = text.rstrip("\n") + "\n\n" + _new_block(entry)
    write_toml(file, text)


def _pieces(file: Path) -> list[str]:
    """The text above the first block, then each block."""
    text = toml_text(file) + "\n"
    starts = [found.start() for found in _HEADER.finditer(text) if found[1]]
    return [text[start:end] for start, end in pairwise([0, *starts, len(text)])]


def _comments(text: str) -> str:
    return "".join(_COMMENT.findall(text))


def _new_block(entry: Entry) -> str:
    import tomli_w

    return "[[folder]]\n" + tomli_w.dumps({key: value for key, value in entry.items() if value})


def _changed(block: str, entry: Entry) -> str:
    import tomlkit

    document: Any = tomlkit.parse(block)
    table = document["folder"][0]
    for key, value in entry.items():
        if value != table.get(key) and (value or key in table):
            table[key] = toml_value(value)
    return tomlkit.dumps(document)
