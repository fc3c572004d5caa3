"""Whether auto-apply is on. Turning it on is the user's business."""

from dataclasses import dataclass
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.base.display import show_path
from sfiles.base.events import Clock, Events
from sfiles.base.records import dump, load
from sfiles.base.store import Store
from sfiles.changes.autoapply import BUDGET, AutoApply

_FACT = "auto_apply"


@dataclass
class AutoSwitch:
    gate: Gate
    store: Store
    events: Events
    clock: Clock
    _auto: AutoApply | None = None

    def current(self) -> AutoApply | None:
        """Ends it once its time or budget is used up, or its folder is no longer granted."""
        if not (auto := self._auto):
            return None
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

    def keep(self, auto: AutoApply | None) -> None:
        self._auto = auto
        self.store.set_fact(_FACT, dump(auto))
        self.events.publish("folders")

    def restore(self) -> None:
        self._auto = load(self.store.fact(_FACT, "null"))
