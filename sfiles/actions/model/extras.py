"""`run_javascript` and `media_control`, which act at once, as they reach no file of the user's."""

import re

from sfiles.actions.model.call import Call, Reply
from sfiles.base.refusal import Refusal
from sfiles.extras import javascript, media

_FENCED = re.compile(r"\s*```\w*\r?\n(.*?)```\s*", re.DOTALL)
_GAP = "\n[… cut: print less]\n"


async def run_javascript(call: Call, *, code: str) -> Reply:
    if not code.strip():
        raise Refusal("code is empty.", "Send, for example: console.log(17 * 23)")
    fenced = _FENCED.fullmatch(code)
    result = await javascript.run(fenced[1] if fenced else code)
    output, room = result.output.rstrip(), call.room - len(result.fault) - 1
    if len(output) > room:  # A result or an error comes last.
        half = max(1, (room - len(_GAP)) // 2)
        output = output[:half] + _GAP + output[-half:]
    text = "\n".join(filter(None, [result.fault, output]))
    silent = "The code ran and printed nothing. Print the result with console.log."
    return Reply(text or silent, is_error=bool(result.fault))


def media_control(*, action: str) -> Reply:
    return Reply(media.control(media.PLAYER, action))
