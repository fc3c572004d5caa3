"""A widget is one place on a page where a field shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntFlag, StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from pypdf import PageObject
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from sfiles.forms.geometry import Box, upright
from sfiles.forms.objects import entry, items, lineage, numbers, text_of, whole

OFF = "/Off"
_HIDDEN_OR_NO_VIEW = 2 | 32


class Kind(StrEnum):
    TEXT = "text"
    BOX = "box"  # a checkbox, or one option of a radio group
    COMBO = "choice"
    LIST = "list"
    SIGNATURE = "signature"


class Flag(IntFlag):
    READ_ONLY = 1
    REQUIRED = 1 << 1
    MULTILINE = 1 << 12
    PASSWORD = 1 << 13
    RADIO = 1 << 15
    PUSH_BUTTON = 1 << 16
    COMBO = 1 << 17
    EDITABLE = 1 << 18
    MULTI_SELECT = 1 << 21
    COMB = 1 << 24


class Option(NamedTuple):
    stored: str
    shown: str


@dataclass(eq=False)
class Widget:
    node: DictionaryObject
    form: DictionaryObject
    page: int
    box: Box

    def inherited(self, key: str) -> Any:
        found = (entry(node, key) for node in (*lineage(self.node), self.form))
        return next((value for value in found if value is not None), None)

    def has(self, flag: Flag) -> bool:
        return bool(whole(self.inherited("/Ff")) & flag)

    @cached_property
    def kind(self) -> Kind | None:
        match self.inherited("/FT"):
            case "/Tx":
                return Kind.TEXT
            case "/Btn" if not self.has(Flag.PUSH_BUTTON):
                return Kind.BOX
            case "/Ch":
                return Kind.COMBO if self.has(Flag.COMBO) else Kind.LIST
            case "/Sig":
                return Kind.SIGNATURE
        return None

    @property
    def writable(self) -> bool:
        return self.kind is not Kind.SIGNATURE and not self.has(Flag.READ_ONLY)

    @cached_property
    def holder(self) -> DictionaryObject:
        """The dictionary in which the value belongs."""
        return next((node for node in lineage(self.node) if "/T" in node), self.node)

    @cached_property
    def name(self) -> str:
        parts = [text_of(entry(node, "/T")) for node in lineage(self.node) if "/T" in node]
        return ".".join(reversed(parts))

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """Widgets of one name share one value, wherever they stand in the file."""
        return self.name or id(self.holder), self.kind

    @cached_property
    def group(self) -> tuple[object, ...]:
        """Forms made from XFA split a choice into boxes `name[0]`, `name[1]`, valued 1, 2."""
        split = re.fullmatch(r"(.+)\[(\d+)\]", self.name) if self.kind is Kind.BOX else None
        is_part = split and self.on_state.lstrip("/") == str(int(split[2]) + 1)
        return (split[1],) if split and is_part and not self.is_option else self.identity

    @cached_property
    def tooltip(self) -> str:
        return " ".join(re.sub(r"[\0-\x1f]", " ", text_of(self.inherited("/TU"))).split())

    @property
    def max_length(self) -> int:
        return max(0, whole(self.inherited("/MaxLen"))) if self.kind is Kind.TEXT else 0

    @property
    def multiline(self) -> bool:
        return self.kind is Kind.TEXT and self.has(Flag.MULTILINE)

    @cached_property
    def options(self) -> list[Option]:
        listed = (items(option) or [option] for option in items(self.inherited("/Opt")))
        return [Option(text_of(pair[0]), text_of(pair[-1])) for pair in listed]

    @property
    def choices(self) -> list[str]:
        return [" ".join(option.shown.split()) for option in self.options if option.shown.strip()]

    @cached_property
    def on_state(self) -> str:
        for look in ("/N", "/D"):
            states = entry(self.node, "/AP", look)
            if isinstance(states, dict) and not isinstance(states, StreamObject):
                for state in states:
                    if state != OFF:
                        return str(state)
        if (state := entry(self.node, "/AS")) not in (None, OFF):
            return str(state)
        # Options that were never drawn have no names, yet must differ from each other.
        kids = items(entry(self.holder, "/Kids")) if self.has(Flag.RADIO) else []
        return next((f"/{at}" for at, kid in enumerate(kids) if kid is self.node), "/Yes")

    @property
    def is_option(self) -> bool:
        """One of several, and not merely one box that shows in several places."""
        kids = (
            kid for kid in items(entry(self.holder, "/Kids")) if isinstance(kid, DictionaryObject)
        )
        return any(replace(self, node=kid).on_state != self.on_state for kid in kids)

    @property
    def option_name(self) -> str:
        """What the file itself calls this box or option."""
        state = text_of(NameObject(self.on_state))
        listed = state.isdecimal() and int(state) < len(self.options)
        return self.options[int(state)].shown if listed else state

    @property
    def value(self) -> str:
        """`on` or `off` for a box; a list's selections stand one a line."""
        stored = self.inherited("/V")
        if self.kind is not Kind.BOX:
            return "\n".join(map(text_of, items(stored) or [stored]))
        state = text_of(entry(self.node, "/AS") if stored is None else stored)
        return "on" if state.removeprefix("/") == text_of(NameObject(self.on_state)) else "off"

    @property
    def is_answered(self) -> bool:
        return self.value == "on" if self.kind is Kind.BOX else bool(self.value.strip())

    @property
    def selected(self) -> list[int]:
        """The places of the chosen options."""
        stored = [option.stored for option in self.options]
        return sorted(stored.index(part) for part in self.value.split("\n") if part in stored)

    def shown(self, value: str) -> str:
        """A stored value in the words that the form shows for it."""
        if self.kind in (Kind.COMBO, Kind.LIST) and value:
            words = dict(reversed(self.options))
            return "\n".join(words.get(part, part) for part in value.split("\n")).strip()
        return value


def page_widgets(page: PageObject, number: int, form: DictionaryObject) -> Iterator[Widget]:
    """Every field's widget on a page, seen or not. Push buttons hold no answer."""
    for node in items(entry(page, "/Annots")):
        corners = numbers(entry(node, "/Rect"))
        if entry(node, "/Subtype") == "/Widget" and len(corners) == 4:
            widget = Widget(node, form, number, upright(rotation_of(page), *corners))
            if widget.kind:
                yield widget


def is_visible(widget: Widget, page: PageObject) -> bool:
    paper = paper_of(page)
    on_paper = min(paper.shared_width(widget.box), paper.shared_height(widget.box)) > 1
    return on_paper and not whole(entry(widget.node, "/F")) & _HIDDEN_OR_NO_VIEW


def paper_of(page: PageObject) -> Box:
    return upright(rotation_of(page), *map(float, page.cropbox))


def rotation_of(page: PageObject) -> int:
    return whole(entry(page, "/Rotate"))
