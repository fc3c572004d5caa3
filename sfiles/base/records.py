"""Frozen dataclasses to JSON and back.

Class and field names are part of the stored format. Add a field with a default; to rename or
remove one, write a migration.
"""

import base64
import dataclasses
import json
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
_CLASSES: dict[str, type] = {}


def stored(kind: type[T]) -> type[T]:
    """Marks a dataclass as one that `load` may build."""
    _CLASSES[kind.__name__] = kind
    return kind


def dump(value: object) -> str:
    return json.dumps(value, default=_to_json, separators=(",", ":"))


def load(text: str) -> Any:
    return _tuples(json.loads(text, object_hook=_from_json))


def _to_json(value: Any) -> dict[str, Any]:
    if isinstance(value, bytes):
        return {"@": "bytes", "value": base64.b64encode(value).decode("ascii")}
    if isinstance(value, Path):
        return {"@": "path", "value": str(value)}
    named = {item.name: getattr(value, item.name) for item in dataclasses.fields(value)}
    return {"@": type(value).__name__, **named}


def _from_json(table: dict[str, Any]) -> Any:
    match table.pop("@", None):
        case None:
            return table
        case "bytes":
            return base64.b64decode(table["value"])
        case "path":
            return Path(table["value"])
        case name:
            return _CLASSES[name](**{key: _tuples(value) for key, value in table.items()})


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
