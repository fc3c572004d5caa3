"""What a tool is given, and what it gives back."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from sfiles.actions.context import Context
from sfiles.actions.news import News

T = TypeVar("T")
# LM Studio gives up on a call after 60 s.
WAIT_SECONDS = 44.0


@dataclass(frozen=True)
class Call:
    ctx: Context
    room: int  # characters left for the tool's own text
    digest: str  # of the tool's name and arguments, by which a repeat is known
    by_hand: bool = False  # from `sfiles call`, which must not use up the model's news

    def meaning(self, *what: object) -> "Call":
        """The same call, known by what it asks for rather than by how that was spelled."""
        spelled = json.dumps(what, sort_keys=True, default=str)
        return replace(self, digest=hashlib.sha256(spelled.encode()).hexdigest()[:24])

    async def in_thread(self, work: Callable[..., T], *given: Any, **named: Any) -> T:
        return await self.ctx.loop.run_in_executor(
            self.ctx.tool_threads, partial(work, *given, **named)
        )


@dataclass(frozen=True)
class Reply:
    text: str
    is_private: bool = False  # it carries a file's content
    pictures: tuple[bytes, ...] = ()
    is_error: bool = False
    tells: News | None = None  # news that the text itself gives, so it is not added again
