"""Tells a key that was meant from typing that was meant for the chat box next door.

Every key passes through here in the order pressed. Textual's own bindings bubble through
several queues, where a quick Backspace or Enter can overtake the letters before it.
"""

import asyncio
import math
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import NamedTuple

from textual import events

from sfiles.base.refusal import Refusal
from sfiles.base.regex import lazy_regex
from sfiles.tui.keys import Key, keys_of, show_key
from sfiles.tui.panes.listed import Listed
from sfiles.tui.panes.tabs import Tabs
from sfiles.tui.series import HELD_BACK, Series, shortest_gap
from sfiles.tui.ui import Ui

ALONE_SECONDS = 0.3
AIM_SECONDS = 0.2  # the same key sooner than this after it acted was not aimed at anything new
TYPING_SECONDS = 1.0  # people pause between words for longer than between letters
STEADY_SECONDS = 0.6  # about the time it takes to notice a change and hold a finger back
_TYPING_KEYS = ("enter", "backspace", "delete")
# Terminals with kitty's protocol report Shift, Alt and the like as keys of their own.
_MODIFIER = lazy_regex(r"\w+_(shift|control|alt|super|hyper|meta|lock)|<ignore>")
_IGNORED = "Ignored: typing or a held key. Pause, then press once."


class Aimed(NamedTuple):
    deed: Callable[[], None]
    caption: str  # empty if all that it will do is say why it cannot act


class _Pending(NamedTuple):
    key: Key
    aimed: Aimed
    row: Listed | None = None  # for a key of a series: the row of Waiting that it is for


class Keyboard:
    def __init__(self, ui: Ui, tabs: Tabs) -> None:
        # The clock with which Textual stamps its events.
        self.now: Callable[[], float] = (
            time.perf_counter if sys.platform == "win32" else time.monotonic
        )
        self.sleep: Callable[[float], Awaitable[None]] = asyncio.sleep
        self.everywhere: object = None  # the owner of the keys that work on every pane
        self._ui, self._tabs = ui, tabs
        self._pending: list[_Pending] = []
        self._timer: asyncio.Task[None] | None = None
        self._series = Series()
        self._last_stroke = self._last_typing = self._last_click = -math.inf
        self._last_tap = "", -math.inf
        self._shifted: dict[str, float] = {}

    @property
    def about_to(self) -> str:
        """What the keys just pressed will do, unless they turn out to be stray."""
        return ", ".join(each.aimed.caption for each in self._pending if each.key.pace == "tap")

    def bound(self) -> Iterator[tuple[object, Key]]:
        """The keys in force, each with its owner. Of two with one name, the first wins."""
        ui, taken = self._ui, set()
        for owner in [ui.dialog] if ui.dialog else [self._tabs.pane, self.everywhere]:
            for key in keys_of(type(owner)):
                if key.names[0] not in taken:
                    taken.add(key.names[0])
                    yield owner, key

    async def press(self, event: events.Key) -> None:
        ui, now = self._ui, event.time  # as it was read, however busy the loop was
        if _MODIFIER.fullmatch(event.key):
            return
        if ui.dialog and ui.dialog.catching_up:
            await asyncio.wait([ui.dialog.catching_up], timeout=1)
        is_letter = event.is_printable and not event.key.startswith("alt+")
        name = event.character if is_letter and event.character else event.key
        is_stroke = len(name) == 1 or name in _TYPING_KEYS
        in_series = bool(self._pending) and self._pending[-1].row is not None
        pause = shortest_gap(ui.ctx.settings.key_seconds) if in_series else ALONE_SECONDS
        was_quiet = now - self._last_stroke > pause and not self._is_typing(now)
        if is_stroke:
            self._last_stroke = now
        if self._pending and len(name) == 1 and name in self._pending[-1].key.leads:
            self._release_all()
        owner, key = self._find("space" if name == " " else name)
        only_moves = bool(key and key.pace == "instant" and len(name) == 1)
        if name == " " and (self._pending or self._is_typing(now)):
            only_moves, key = False, None  # between words, it is no key
        if self._pending and name == "escape":
            self.drop()
            ui.say("Cancelled.", "muted")
        elif in_series and key and key.in_series and was_quiet:
            self._decide(owner, key, now)
        elif self._pending and is_stroke and not (only_moves and was_quiet):
            self.drop()
            self._ignore(typing_at=now)
        elif ui.dialog and ui.dialog.has_field and (not key or len(name) == 1):
            await ui.popup.edit(event)
        elif not key:
            self._explain(name, was_quiet, now)
        elif only_moves and self._is_typing(now):
            self._ignore()
        elif key.pace == "instant":
            self.aimed(owner, key).deed()
        elif is_stroke and (self._is_typing(now) or self._is_repeat(name, now)):
            self._ignore(typing_at=now)
        elif is_stroke and not was_quiet:
            self._ignore()
        elif key.pace == "first":
            self.aimed(owner, key).deed()
        elif key.in_series:
            self._decide(owner, key, now)
        else:
            self.drop()
            is_tap = key.pace == "tap" and is_stroke
            self._last_tap = name if is_tap else "", now
            # A terminal does not say when a key comes up, so a hold shows only once it repeats.
            self._pending = [_Pending(key, self.aimed(owner, key))]
            self._wait(ui.ctx.settings.key_seconds if is_tap else ALONE_SECONDS)

    def paste(self, text: str) -> None:
        self._last_stroke = self.now()
        self.drop()
        if self._ui.dialog and self._ui.dialog.has_field:
            self._ui.popup.insert(text)
        else:
            self._last_typing = self._last_stroke
            self._ui.say("Ignored a paste.", "warn", keep=True)

    def click(self, name: str) -> None:
        """Half of a double click would act on whatever its first half brought up."""
        is_stray = self.now() - self._last_click < STEADY_SECONDS
        owner, key = self._find(name)
        if key and key.pace == "tap" and is_stray:
            text = "Ignored a double click, or one that raised the window."
            self._ui.say(text, "warn", keep=True)
        elif key:
            self.drop()
            with self._ui.work.catching():
                self.aimed(owner, key).deed()
        self.note_click()
        self._ui.host.draw()

    def note_click(self) -> None:
        self._last_click = self.now()

    def aimed(self, owner: object, key: Key) -> Aimed:
        """What the key would do to what is on screen now."""
        try:
            target = key.aim(owner) if key.aim else None
            if key.aim and key.pace == "tap":
                self._require_steady(key, owner)
        except Refusal as refusal:
            return Aimed(partial(self._ui.say, str(refusal), "warn"), "")
        method = getattr(owner, key.method)
        return Aimed(partial(method, target) if key.aim else method, key.caption(target))

    def note_shift(self, target: str) -> None:
        """Something other than the user has put a new `target` in an old one's place."""
        if not self._ui.is_acting:
            self._shifted[target] = self.now()

    def drop(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._pending and self._pending[0].row is not None:
            self._tabs.waiting.come_back_to(self._pending[0].row)
        self._pending, self._timer = [], None

    def _decide(self, owner: object, key: Key, now: float) -> None:
        """The next change shows at once, while this one waits to be known as meant."""
        waiting, aimed = self._tabs.waiting, self.aimed(owner, key)
        self._series.add(now)
        # A held key runs past the end of the list. After a long series, so does a hand.
        is_overrun = waiting.is_decided_here
        if self._series.is_slow_repeat() or (is_overrun and not self._series.is_established):
            self.drop()
            self._ignore(typing_at=now)
            return
        if aimed.caption and not is_overrun:
            self._pending.append(_Pending(key, aimed, waiting.move_on(key.label)))
        elif not self._pending:
            self._pending.append(_Pending(key, aimed))
        elif not is_overrun:
            aimed.deed()  # It only says why it cannot act.
        if len(self._pending) > HELD_BACK:
            self._release(self._pending.pop(0))
        self._wait(self._ui.ctx.settings.key_seconds)

    def _require_steady(self, key: Key, owner: object) -> None:
        target = key.acts_on or ("selection" if owner is self._tabs.pane else "")
        if self.now() - self._shifted.get(target, -math.inf) < STEADY_SECONDS:
            raise Refusal(f"The {target} changed just as you pressed.", "Look, then press again.")

    def _find(self, name: str) -> tuple[object, Key | None]:
        return next((pair for pair in self.bound() if name in pair[1].names), (None, None))

    def _is_typing(self, now: float) -> bool:
        return now - self._last_typing <= TYPING_SECONDS

    def _is_repeat(self, name: str, now: float) -> bool:
        last, pressed = self._last_tap
        return name == last and now - pressed < self._ui.ctx.settings.key_seconds + AIM_SECONDS

    def _ignore(self, typing_at: float = -math.inf) -> None:
        self._last_typing = max(self._last_typing, typing_at)
        self._ui.say(_IGNORED, "warn", keep=True)  # What an earlier key did must stay in sight.

    def _explain(self, name: str, was_quiet: bool, now: float) -> None:
        ui = self._ui
        homes = [
            f"{number} {pane.name}"
            for number, pane in enumerate(self._tabs.panes, 1)
            if not ui.dialog and any(name in key.names for key in keys_of(type(pane)))
        ]
        if len(name) == 1 and not (homes and was_quiet):
            self._last_typing = now
        if not was_quiet:
            self._ignore()
        elif homes:
            ui.say(f"{show_key(name)} works in {' and '.join(homes)}.", "warn")
        else:
            way_out = "Esc closes this." if ui.dialog else "? lists the keys."
            ui.say(f"{show_key(name.replace(' ', 'space'))} does nothing here. {way_out}", "muted")

    def _wait(self, seconds: float) -> None:
        async def wait() -> None:
            await self.sleep(seconds)
            # If the loop was held up, keys that came meanwhile are still on their way.
            await asyncio.sleep(0.005)
            self._ui.pager.app.call_later(release)

        def release() -> None:
            if self._timer is timer:
                self._release_all()
                self._ui.host.draw()

        if self._timer:
            self._timer.cancel()
        self._timer = timer = asyncio.create_task(wait())

    def _release_all(self) -> None:
        pending, self._pending = self._pending, []
        self.drop()
        for each in pending:
            self._release(each)

    def _release(self, pending: _Pending) -> None:
        with self._ui.work.catching():
            pending.aimed.deed()
        if pending.row:
            self._tabs.waiting.settle(pending.row)
