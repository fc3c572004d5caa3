"""A Jupyter notebook's cells and their text output, without the JSON and the embedded images."""

import json
import re
from collections.abc import Iterator
from typing import Any

from sfiles.access.gate import Checked
from sfiles.base.encoding import decode
from sfiles.base.refusal import Refusal

_LARGEST = 200 * 10**6
_MOST_OUTPUT_LINES = 40
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def notebook_lines(file: Checked) -> list[str] | None:
    """None if the file is not a notebook after all."""
    try:
        return list(_lines(json.loads(decode(file.read_bytes(_LARGEST)).text)["cells"]))
    except (Refusal, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def _lines(cells: list[Any]) -> Iterator[str]:
    for number, cell in enumerate(cells, 1):
        yield f"--- cell {number}: {cell['cell_type']} ---"
        yield from "".join(cell.get("source", "")).splitlines()
        outputs = (_COLOUR.sub("", _output(output)) for output in cell.get("outputs", []))
        if lines := [line for output in outputs for line in output.splitlines()]:
            if (surplus := len(lines) - _MOST_OUTPUT_LINES) > 1:
                half = _MOST_OUTPUT_LINES // 2
                lines[half:-half] = [f"[{surplus} lines of output left out]"]
            yield from ["--- output ---", *lines]


def _output(output: dict[str, Any]) -> str:
    if "ename" in output:
        return f"{output['ename']}: {output.get('evalue', '')}"
    data = output.get("data", {})
    if images := [kind for kind in data if kind.startswith("image/")]:
        return f"[{images[0]}]"
    return "".join(output.get("text") or data.get("text/plain") or [f"[{kind}]" for kind in data])
