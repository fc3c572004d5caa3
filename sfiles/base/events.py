"""How state below the screen says that something happened."""

import time
from collections.abc import Callable
from typing import Literal, NamedTuple

Clock = Callable[[], float]
Topic = Literal[
    "call", "refusal", "proposal", "decision", "folders", "settings", "run", "index", "notice"
]


class Event(NamedTuple):
    """With `text`, a line for the activity log. Without, only a hint to look again."""

    topic: Topic
    text: str
    time: float


class Events:
    """Listeners are called on the publisher's thread, so they must be quick and thread-safe."""

    def __init__(self, clock: Clock = time.time) -> None:
        self._clock = clock
        self._listeners: list[Callable[[Event], object]] = []

    def subscribe(self, listener: Callable[[Event], object]) -> Callable[[], None]:
        """Returns the function that unsubscribes."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def publish(self, topic: Topic, text: str = "") -> None:
        event = Event(topic, text, self._clock())
        for listener in tuple(self._listeners):
            listener(event)
