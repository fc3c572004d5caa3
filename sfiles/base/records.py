"""Dataclasses to JSON and back, under tags and field names that outlive a renaming in the code."""

import base64
import dataclasses
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, overload

T = TypeVar("T")
_LONGEST_INLINE = 1024


class _Format(NamedTuple):
    tag: str
    kind: type
    attributes: dict[str, str]  # by stored name


_BY_TAG: dict[str, _Format] = {}
_BY_CLASS: dict[type, _Format] = {}


@overload
def stored(tag: type[T]) -> type[T]: ...
@overload
def stored(tag: str, names: str, **renamed: str) -> Callable[[type[T]], type[T]]: ...
def stored(tag: Any, names: str = "", **renamed: str) -> Any:
    """`@stored("Put", "path before after")` lets `load` build a dataclass.

    The tag and the names are the stored format. A new field needs a default, and one that is
    renamed is listed as `stored_name="new_name"`. Bare `@stored` uses those in the code.
    """

    def register(kind: Any) -> Any:
        attributes = {name: renamed.get(name, name) for name in names.split()}
        if differing := set(attributes.values()) ^ set(_field_names(kind)):
            raise TypeError(f"@stored and {kind.__name__} disagree about {sorted(differing)}")
        _BY_TAG[tag] = _BY_CLASS[kind] = _Format(tag, kind, attributes)
        return kind

    if isinstance(tag, str):
        return register
    return stored(tag.__name__, " ".join(_field_names(tag)))(tag)


def dump(value: object, keep: Callable[[bytes], str] | None = None) -> str:
    """`keep` takes long bytes out of the record, and returns the digest that stands for them."""
    return json.dumps(value, default=partial(_to_json, keep), separators=(",", ":"))


def load(text: str, fetch: Callable[[str], bytes] | None = None) -> Any:
    return _tuples(json.loads(text, object_hook=partial(_from_json, fetch)))


def _field_names(kind: type) -> list[str]:
    return [field.name for field in dataclasses.fields(kind)]


def _to_json(keep: Callable[[bytes], str] | None, value: Any) -> dict[str, Any]:
    if isinstance(value, bytes):
        if keep and len(value) > _LONGEST_INLINE:
            return {"@": "kept", "value": keep(value)}
        return {"@": "bytes", "value": base64.b64encode(value).decode("ascii")}
    if isinstance(value, Path):
        return {"@": "path", "value": str(value)}
    tag, _, attributes = _BY_CLASS[type(value)]
    return {"@": tag} | {name: getattr(value, attribute) for name, attribute in attributes.items()}


def _from_json(fetch: Callable[[str], bytes] | None, table: dict[str, Any]) -> Any:
    match table.pop("@", None):
        case None:
            return table
        case "bytes":
            return base64.b64decode(table["value"])
        case "kept" if fetch:
            return fetch(table["value"])
        case "path":
            return Path(table["value"])
        case tag:
            _, kind, attributes = _BY_TAG[tag]
            return kind(**{attributes[name]: _tuples(value) for name, value in table.items()})


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
