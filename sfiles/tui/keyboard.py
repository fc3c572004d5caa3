"""Tells a key that was meant from typing that was meant for the chat box next door.

Every key passes through here in the order pressed. Textual's own bindings bubble through
several queues, where a quick Backspace or Enter can overtake the letters before it.
"""

import asyncio
import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from textual import events

from sfiles.base.refusal import Refusal
from sfiles.tui.keys import Key, keys_of, show_key

if TYPE_CHECKING:
    from sfiles.tui.app import SfilesApp

ALONE_SECONDS = 0.3
TYPING_SECONDS = 1.0  # people pause between words for longer than between letters
STEADY_SECONDS = 0.6  # about the time it takes to notice a change and hold a finger back
_TYPING_KEYS = ("enter", "backspace", "delete")
_IGNORED = "Ignored, as it looked like typing. Press one key on its own."


class _Held(NamedTuple):
    key: Key
    deed: Callable[[], None]
    timer: asyncio.Task[None]


class Keyboard:
    def __init__(self, app: "SfilesApp") -> None:
        self._app = app
        self._held: _Held | None = None
        self._last_stroke = -math.inf
        self._last_typing = -math.inf
        self._shifted: dict[str, float] = {}

    @property
    def is_holding(self) -> bool:
        return self._held is not None

    @property
    def is_quiet(self) -> bool:
        """Whether a key pressed now would stand alone."""
        return self._is_quiet(time.perf_counter())

    def bound(self) -> Iterator[tuple[object, Key]]:
        """The keys in force, each with its owner. Of two with one name, the first wins."""
        app = self._app
        for owner in [app.dialog] if app.dialog else [app.pane, app.shortcuts]:
            yield from ((owner, key) for key in keys_of(type(owner)))

    async def press(self, event: events.Key) -> None:
        app, now = self._app, event.time  # as it was read, however busy the loop was
        if app.dialog and app.dialog.catching_up:
            await asyncio.wait([app.dialog.catching_up], timeout=1)
        name = event.character if event.is_printable and event.character else event.key
        is_stroke, was_quiet = len(name) == 1 or name in _TYPING_KEYS, self._is_quiet(now)
        if is_stroke:
            self._last_stroke = now
        if self._held and name in self._held.key.leads and len(name) == 1:
            self._release(self._held)
        elif self._held and (is_stroke or name == "escape" or name in self._held.key.names):
            self._drop("" if name == "escape" else _IGNORED)
        owner, key = self._find(name)
        if app.dialog and app.dialog.has_field and (not key or len(name) == 1):
            await app.popup.edit(event)
        elif not key:
            self._explain(name, was_quiet, now)
        elif key.pace == "instant":
            if len(name) > 1 or now - self._last_typing > TYPING_SECONDS:
                self.aimed(owner, key)()
        elif is_stroke and not was_quiet:
            app.say(_IGNORED, "warn")
        elif key.pace == "first":
            self.aimed(owner, key)()
        else:
            self._drop("")
            timer = app.work.spawn(self._release_if_alone)
            self._held = _Held(key, self.aimed(owner, key), timer)

    def paste(self, text: str) -> None:
        self._last_stroke = time.perf_counter()
        self._drop("")
        if self._app.dialog and self._app.dialog.has_field:
            self._app.popup.insert(text)
        else:
            self._last_typing = self._last_stroke
            self._app.say("Ignored a paste.", "warn")

    def click(self, name: str) -> None:
        owner, key = self._find(name)
        if key:
            with self._app.work.catching():
                self.aimed(owner, key)()
            self._app.draw()

    def aimed(self, owner: object, key: Key) -> Callable[[], None]:
        """What the key would do to what is on screen now."""
        try:
            return partial(getattr(owner, key.method), *([key.aim(owner)] if key.aim else []))
        except Refusal as refusal:
            return partial(self._app.say, str(refusal), "warn")

    def note_shift(self, target: str) -> None:
        """Something other than the user has put a new `target` in an old one's place."""
        if not self._app.work.is_acting:
            self._shifted[target] = time.perf_counter()

    def require_steady(self, target: str) -> None:
        if time.perf_counter() - self._shifted.get(target, -math.inf) < STEADY_SECONDS:
            raise Refusal(f"The {target} changed just as you pressed.", "Look, then press again.")

    def _find(self, name: str) -> tuple[object, Key | None]:
        return next((pair for pair in self.bound() if name in pair[1].names), (None, None))

    def _is_quiet(self, now: float) -> bool:
        return now - self._last_stroke > ALONE_SECONDS and now - self._last_typing > TYPING_SECONDS

    def _explain(self, name: str, was_quiet: bool, now: float) -> None:
        app = self._app
        homes = [
            f"{number} {pane.name}"
            for number, pane in enumerate(app.panes, 1)
            if not app.dialog and any(name in key.names for key in keys_of(type(pane)))
        ]
        if len(name) == 1 and not (homes and was_quiet):
            self._last_typing = now
        if not was_quiet:
            app.say(_IGNORED, "warn")
        elif homes:
            app.say(f"{show_key(name)} works in {' and '.join(homes)}.", "warn")
        else:
            way_out = "Esc closes this." if app.dialog else "? lists the keys."
            app.say(f"{show_key(name.replace(' ', 'space'))} does nothing here. {way_out}", "muted")

    async def _release_if_alone(self) -> None:
        held = self._held
        await asyncio.sleep(ALONE_SECONDS)
        # If the loop was held up, keys that came meanwhile are still on their way. They go first.
        await asyncio.sleep(0.005)
        self._app.call_later(self._release, held)

    def _release(self, held: _Held | None) -> None:
        if held and held is self._held:
            self._drop("")
            with self._app.work.catching():
                held.deed()
            self._app.draw()

    def _drop(self, why: str) -> None:
        if self._held:
            self._held.timer.cancel()
            self._held = None
            if why:
                self._app.say(why, "warn")
