"""Keys are declared on the methods that they call. Help, the palette and the docs list them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

F = TypeVar("F", bound=Callable[..., None])
Pace = Literal["instant", "first", "alone"]
"""When a key acts: at once; at once unless it follows typing; or only if it stands alone."""

_NAMES = {
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "escape": "Esc",
}


@dataclass(frozen=True)
class Key:
    names: tuple[str, ...]
    label: str
    meaning: str
    pace: Pace
    method: str
    aim: Callable[[Any], object] | None
    """Called as the key goes down. The method gets its result, whatever has arrived since."""
    in_footer: bool
    leads: str
    """Characters that may follow at once, as they begin the text that the key asks for."""

    @property
    def shown(self) -> str:
        return show_key(self.names[0])


_DECLARED: dict[type, tuple[Key, ...]] = {}


def key(
    names: str,
    label: str,
    meaning: str = "",
    *,
    pace: Pace = "alone",
    aim: Callable[[Any], object] | None = None,
    footer: bool = False,
    leads: str = "",
) -> Callable[[F], F]:
    def declare(method: F) -> F:
        vars(method)["key"] = Key(
            tuple(names.split()), label, meaning or label, pace, method.__name__, aim, footer, leads
        )
        return method

    return declare


def keys_of(owner: type) -> tuple[Key, ...]:
    """A class's own keys first, in the order written."""
    if owner not in _DECLARED:
        members = (member for base in owner.__mro__ for member in vars(base).values())
        found = (getattr(member, "key", None) for member in members)
        _DECLARED[owner] = tuple(key for key in found if isinstance(key, Key))
    return _DECLARED[owner]


def show_key(name: str) -> str:
    return name if len(name) == 1 else "+".join(_NAMES.get(p, p.title()) for p in name.split("+"))
