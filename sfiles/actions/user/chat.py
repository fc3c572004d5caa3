"""What the chat plugin's route does with a message."""

from typing import Any

from sfiles.actions.context import Context


def answer_message(ctx: Context, body: Any) -> dict[str, Any]:
    raise NotImplementedError
