"""A Jupyter notebook's cells and their text output, without the JSON and the embedded images."""

import json
import re
from typing import Any

from sfiles.base.encoding import decode
from sfiles.base.refusal import Refusal
from sfiles.documents.document import Document, File, Part, damaged

_MOST_OUTPUT_LINES = 40
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def read(file: File) -> Document:
    try:
        cells = json.loads(decode(file.data).text)["cells"]
        return Document([_part(number, cell) for number, cell in enumerate(cells, 1)])
    except (Refusal, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise damaged(file.name) from None


def _part(number: int, cell: dict[str, Any]) -> Part:
    lines = "".join(cell.get("source", "")).splitlines()
    outputs = (_COLOUR.sub("", _output(output)) for output in cell.get("outputs", []))
    if printed := [line for output in outputs for line in output.splitlines()]:
        if (surplus := len(printed) - _MOST_OUTPUT_LINES) > 1:
            half = _MOST_OUTPUT_LINES // 2
            printed[half:-half] = [f"[{surplus} lines of output left out]"]
        lines += ["--- output ---", *printed]
    return Part(f"cell {number}", "\n".join(lines), f": {cell['cell_type']}")


def _output(output: dict[str, Any]) -> str:
    if "ename" in output:
        return f"{output['ename']}: {output.get('evalue', '')}"
    data = output.get("data", {})
    if images := [kind for kind in data if kind.startswith("image/")]:
        return f"[{images[0]}]"
    return "".join(output.get("text") or data.get("text/plain") or [f"[{kind}]" for kind in data])
