"""What a tool is given, and what it gives back."""

from dataclasses import dataclass

from sfiles.actions.context import Context

# LM Studio gives up on a call after 60 s.
WAIT_SECONDS = 44.0


@dataclass(frozen=True)
class Call:
    ctx: Context
    room: int  # characters left for the tool's own text
    digest: str  # of the tool's name and arguments, by which a repeat is known
    by_hand: bool = False  # from `sfiles call`, which must not use up the model's news


@dataclass(frozen=True)
class Reply:
    text: str
    is_private: bool = False  # it carries a file's content
    pictures: tuple[bytes, ...] = ()
    is_error: bool = False
