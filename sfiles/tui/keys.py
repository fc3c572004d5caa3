"""Keys are declared on the methods that they call. Help, the palette and the docs list them."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeVar

from sfiles.tui.choice import Choice

F = TypeVar("F", bound=Callable[..., None])
Pace = Literal["instant", "first", "alone", "tap"]
"""When a key acts: at once; at once unless it follows typing; only if it stands alone; or, for
one that changes something, only once it is also known not to be held down."""

_NAMES = {
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "escape": "Esc",
}


class Key(NamedTuple):
    names: tuple[str, ...]
    label: str
    meaning: str
    pace: Pace
    method: str
    aim: Callable[[Any], object] | None
    """Called as the key goes down. The method gets its result, whatever has arrived since."""
    acts_on: str
    """What must not have shifted just before. For a pane's key, that is its selection."""
    in_footer: bool
    leads: str
    """Characters that may follow at once, as they begin the text that the key asks for."""
    in_series: bool
    """It decides on a row of Waiting and moves on, so that the next such key can follow soon."""

    @property
    def shown(self) -> str:
        return show_key(self.names[0])

    def caption(self, target: object) -> str:
        return f"{self.label} {target}" if isinstance(target, Choice) else self.label


_DECLARED: dict[type, tuple[Key, ...]] = {}


def key(
    names: str,
    label: str,
    meaning: str = "",
    *,
    pace: Pace = "tap",
    aim: Callable[[Any], object] | None = None,
    acts_on: str = "",
    footer: bool = False,
    leads: str = "",
    in_series: bool = False,
) -> Callable[[F], F]:
    def declare(method: F) -> F:
        words = tuple(names.split()), label, meaning or label
        declared = Key(*words, pace, method.__name__, aim, acts_on, footer, leads, in_series)
        vars(method)["key"] = declared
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
