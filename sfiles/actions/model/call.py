"""What a tool is given, and what it gives back.

A tool's parameters before the `*` are `call` and the parts it uses, under their names in `Context`.
Those after it are the model's arguments.
"""

import asyncio
import hashlib
import json
import re
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from sfiles.actions.news import News
from sfiles.base.refusal import Refusal

T = TypeVar("T")
# LM Studio gives up on a call after 60 s.
WAIT_SECONDS = 44.0


@dataclass(frozen=True)
class Call:
    threads: Executor
    by_hand: bool  # from `sfiles call`, which must not use up the model's news
    room: int = 0  # characters left for the tool's own text
    digest: str = ""  # of the tool's name and arguments, by which a repeat is known
    was_refused: bool = False  # when it was sent before
    notes: tuple[str, ...] = ()  # these three go into the proposal that it makes
    warnings: tuple[str, ...] = ()
    hold: str = ""
    is_fixed: bool = False  # it was handed on, and is still known by what the model sent
    why: str = ""
    asked: str = ""  # the user's message, if the chat plugin passed it on

    @property
    def reason(self) -> str:
        """All the words that say what the call is for, one source a line."""
        return "\n".join(filter(None, [self.why, self.asked]))

    def meaning(self, *what: object) -> "Call":
        """The same call, known by what it asks for rather than by how that was spelled."""
        if self.is_fixed:
            return self
        spelled = json.dumps(what, sort_keys=True, default=str)
        return replace(self, digest=hashlib.sha256(spelled.encode()).hexdigest()[:24])

    async def in_thread(self, work: Callable[..., T], *given: Any, **named: Any) -> T:
        return await asyncio.wrap_future(self.threads.submit(work, *given, **named))


@dataclass(frozen=True)
class Reply:
    text: str
    is_private: bool = False  # it carries a file's content
    pictures: tuple[bytes, ...] = ()
    is_error: bool = False
    tells: News | None = None  # news that the text itself gives, so it is not added again


@dataclass(frozen=True)
class Forward:
    """A plain tool's answer: the call that does the work."""

    call: Call
    tool: str
    arguments: dict[str, Any]


def whole_number(name: str, text: str) -> int:
    if not (found := re.fullmatch(r"\s*([0-9]{1,9})\s*", text)):
        raise Refusal(f"{name} must be a whole number.", f'Send {name}="2", for example.')
    return int(found[1])


def fitting(lines: list[str], room: int) -> Iterator[str]:
    for line in lines:
        if (room := room - len(line) - 1) < 0:
            return
        yield line
