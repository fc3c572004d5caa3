"""Whether auto-apply is on. Turning it on is the user's business."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.base.display import show_path
from sfiles.base.events import Clock, Events
from sfiles.base.records import dump, load
from sfiles.base.refusal import Refusal
from sfiles.base.store import Store
from sfiles.changes.autoapply import BUDGET, AutoApply

_FACT = "auto_apply"
_KEPT_AT = "auto_apply_kept_at"
_DRIFT_SECONDS = 5


@dataclass
class AutoSwitch:
    gate: Gate
    store: Store
    events: Events
    clock: Clock
    _auto: AutoApply | None = None
    _ends: float = 0  # by the monotonic clock, which cannot be set back

    def current(self) -> AutoApply | None:
        """Ends it once its time or budget is used up, or its folder is no longer granted."""
        if not (auto := self._auto):
            return None
        latest = self.clock() + self._ends - time.monotonic()
        if auto.until > latest + _DRIFT_SECONDS:
            self.keep(auto := replace(auto, until=latest))
        rule = self.gate.rules.governing(auto.folder)
        if not rule or rule.access != "write":
            reason = "the folder is no longer granted"
        elif auto.is_on(self.clock()):
            return auto
        else:
            reason = f"it has made {BUDGET} changes" if auto.used >= BUDGET else "its time is up"
        self.keep(None)
        notice = f"Auto-apply in {show_path(auto.folder)} has ended: {reason}."
        self.events.publish("notice", notice)
        return None

    def covering(self, path: Path) -> AutoApply | None:
        auto = self.current()
        return auto if auto and auto.covers(path) else None

    def count_one(self) -> None:
        with suppress(Refusal):  # The change is made, even if it cannot be counted.
            if self._auto:
                self.keep(replace(self._auto, used=self._auto.used + 1))

    def keep(self, auto: AutoApply | None) -> None:
        self._take(auto)
        with self.store.transaction():
            self.store.set_fact(_FACT, dump(auto))
            self.store.set_fact(_KEPT_AT, self.clock())
        self.events.publish("folders")

    def restore(self) -> None:
        """If the clock was set back while sfiles was closed, the time left is not known."""
        if self.clock() + _DRIFT_SECONDS >= self.store.fact(_KEPT_AT, 0):
            self._take(load(self.store.fact(_FACT, "null")))
        else:
            self.keep(None)

    def _take(self, auto: AutoApply | None) -> None:
        if auto:
            self._ends = time.monotonic() + auto.until - self.clock()
        self._auto = auto
