"""Holds each call beside what the user asked for, and ends its reply with the step that is next.

Only the chat plugin passes the user's message on. Without it, the model's `why` has to do.
"""

from collections import deque
from dataclasses import dataclass, field, replace
from typing import Any

from sfiles.actions.model import wishes
from sfiles.actions.model.call import Call, Reply
from sfiles.actions.model.submitting import WAIT
from sfiles.base.events import Clock
from sfiles.base.refusal import Refusal
from sfiles.base.words import shared_words, words_of
from sfiles.changes.reasons import telling
from sfiles.changes.replacement import CALL_NOW
from sfiles.reading.wording import NOW_ANSWER, quoted

_SECONDS = 600  # after which a call is taken to come from some other chat
_LONGEST_MESSAGE = 500
_SHORTEST_ECHO = 24
_CUE_WIDTH = 150
_ANSWER = "Now answer the user's question, in one sentence of plain words, not JSON."
_CHANGE = f"Step 1 of 2 is done. Step 2 of 2: make the change that the user asked for. {CALL_NOW}"
_EDITING = frozenset(
    {"edit_file", "set_value", "add_line", "remove_line", "rename_everywhere", "create_file"}
)
_NEW_TEXTS = ("text", "new_text", "value", "new_name", "content")


@dataclass(eq=False, repr=False)
class Conversation:
    clock: Clock
    _message: str = ""
    _heard_at: float = 0
    _done: deque[str] = field(default_factory=lambda: deque(maxlen=200))  # words that were sent
    _led_to: deque[str] = field(default_factory=lambda: deque(maxlen=8))
    _said: deque[str] = field(default_factory=lambda: deque(maxlen=20))

    def hear(self, message: str) -> None:
        """A long message is a paste or a brief, whose words say little about any one call."""
        self._message = message.strip() if len(message) <= _LONGEST_MESSAGE else ""
        self._heard_at = self.clock()
        self._done.clear()
        self._led_to.clear()

    def checked(self, call: Call, tool: str, arguments: dict[str, Any]) -> Call:
        """With the user's message, and a warning if the call goes against it."""
        if call.by_hand:
            return call
        texts = [arguments[name] for name in _NEW_TEXTS if name in arguments]
        if tool in _EDITING and any(line in text for line in list(self._said) for text in texts):
            raise Refusal(
                "That text is a tool's reply, not the user's.", "Stop, and tell the user."
            )
        message = self._message if 0 <= self.clock() - self._heard_at < _SECONDS else ""
        doubts = [_doubt(message, tool, arguments)] if tool in _EDITING else []
        return replace(call, asked=message, warnings=(*call.warnings, *filter(None, doubts)))

    def led_on(self, call: Call, arguments: dict[str, Any], reply: Reply) -> Reply:
        body, _, closing = reply.text.rpartition("\n")
        if closing == WAIT and not call.by_hand:
            self._said.extend(
                line for line in reply.text.split("\n") if len(line) >= _SHORTEST_ECHO
            )
            self._done.extend(words_of(" ".join(str(v)[:200] for v in arguments.values())))
            closing = self._next_job(call.asked or call.why) or closing
        elif closing == NOW_ANSWER:
            closing = self._after_reading(call.asked) or closing
        else:
            return reply
        text = f"{body}\n{closing}"
        return replace(reply, text=text) if len(text) <= call.room else reply

    def _next_job(self, message: str) -> str:
        """Told of its success, a small model stops, though half of the request is left."""
        jobs = wishes.jobs_in(message[:_LONGEST_MESSAGE])
        for job in jobs[1:]:
            words = telling(job.partition(" ")[2])
            missing = set(words) - shared_words(words, list(self._done))
            if len(missing) * 2 > len(set(words)) and job not in self._led_to:
                self._led_to.append(job)
                return f"Step 1 of 2 is done. Step 2 of 2: {quoted(job, _CUE_WIDTH)}. {CALL_NOW}"
        return ""

    def _after_reading(self, message: str) -> str:
        """Shown the message again, a small model takes it for a new one, or for text to edit."""
        if wishes.is_question(message):
            return f"{_ANSWER} Name the file." if wishes.asks_for_file(message) else _ANSWER
        return _CHANGE if wishes.jobs_in(message) and not self._done else ""


def _doubt(message: str, tool: str, arguments: dict[str, Any]) -> str:
    if wishes.is_question(message):
        return "The user asked a question, and for no change."
    old = arguments.get("old_text") or arguments.get("old_name") or ""
    new = arguments.get("new_text") or arguments.get("new_name") or ""
    if (tool == "add_line" or len(new) > len(old)) and wishes.only_removes(message):
        return "The user asked to remove something, and this adds text."
    return ""
